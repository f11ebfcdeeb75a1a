"""What a run prints at the terminal, among Snakemake's own lines."""

import csv
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from episodica.errors import EpisodicaError

FAILED = "FAILED: "  # in a job's log, the cause follows this


def say(message: object) -> None:
    """Print a message on standard error, marked as episodica's."""
    print(f"episodica: {message}", file=sys.stderr)


@contextmanager
def stopping_plainly() -> Iterator[None]:
    """End the program with the message alone, and no traceback, if a user can correct the error."""
    try:
        yield
    except (EpisodicaError, OSError) as error:
        say(error)
        raise SystemExit(getattr(error, "exit_code", 1)) from None


def closing_message(made: list[Path]) -> str:
    """Count the verdicts and name the pages to open, among the files that a run needed."""
    lines = []
    for claims in (file for file in made if file.name.endswith("claims.csv")):
        with claims.open(encoding="utf-8", newline="") as file:
            verdicts = Counter(row["verdict"] for row in csv.DictReader(file))
        lines.append(
            f"{verdicts.total()} claims: " + ", ".join(f"{n} {name}" for name, n in verdicts.most_common())
        )
    pages = sorted((file for file in made if file.suffix == ".html"), key=lambda file: file.stem == "report")
    return "\n".join([*lines, *(f"Open {page}" for page in pages)]) or "Done."
