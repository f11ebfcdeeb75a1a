"""Ways to save the `table` fixture as IAT software would, and compare scores with the plain reference."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.plain_d import plain_d
from episodica.iat import Reading, read_trials, score

DEFINITIONS = {"congruent": "Rose/Good,Wasp/Bad", "incongruent": "Wasp/Good,Rose/Bad"}


def assert_same_d(path, table, algorithm="D4", **reading):
    result = score(read_trials(path, Reading(**reading)))
    expected = {who: plain_d(person, algorithm) for who, person in table.groupby("participant")}
    assert result.algorithm == algorithm
    assert dict(zip(result.table["participant"], result.table["d"], strict=True)) == pytest.approx(expected)


def notes_on(path, **reading):
    return " ".join(read_trials(path, Reading(**reading)).notes)


def block_numbers(table):
    """Count each person's blocks from 1."""
    return table.groupby("participant")["block"].transform(lambda b: (b != b.shift()).cumsum())


def with_reverse_effect(table):
    """The same people's trials of another IAT, on which they are faster in the incongruent pairing."""
    return table.assign(latency=table["latency"] + np.where(table["pairing"] == "congruent", 450, 0))


def iatgen_blocks(table):
    """A row for each person, with their blocks under iatgen's names. The second starts incongruent."""
    rows = []
    for (_, own), order in zip(table.groupby("participant", sort=False), ["RP", "RN", "LP"], strict=True):
        trials = "7" + own["correct"].map({1: "C", 0: "X"}) + own["latency"].astype(str) + ","
        blocks = trials.groupby([own["pairing"], own["block"]], sort=False).sum() + "END"
        rows.append({f"Q{n} {order}{n}": block for n, block in zip("3467", blocks, strict=True)})
    return pd.DataFrame(rows)


def minno_record(own):
    """One person's trials, as the text that minno.js writes."""
    columns = {
        "block": block_numbers(own).map({1: 3, 2: 4, 3: 6, 4: 7}),
        "trial": range(len(own)),
        "cond": own["pairing"].map(DEFINITIONS),
        "comp": own["pairing"].str.replace("congruent", "compatible"),
        "type": "cat1left",
        "cat": "Rose",
        "stim": own["stimulus"],
        "resp": "left",
        "err": 1 - own["correct"],
        "rt": own["latency"],
    }
    trials = pd.DataFrame(columns).assign(d="", fb="", bOrd="").to_csv(index=False, lineterminator="\n")
    return f'{trials}9,999,end,,,,,,,,0.5,"A slight preference, it seems.","{DEFINITIONS["congruent"]}"'


def minno_records(table):
    return [minno_record(own) for _, own in table.groupby("participant", sort=False)]


def survey(table, answers):
    """A Qualtrics export, with its three rows of headers."""
    body = pd.concat([pd.DataFrame({"ResponseId": table["participant"].unique()}), answers], axis=1)
    headers = [["Response ID", *["Sort the words"] * answers.shape[1]], ['{"ImportId":"x"}'] * body.shape[1]]
    return pd.DataFrame([*headers, *body.to_numpy()], columns=body.columns)
