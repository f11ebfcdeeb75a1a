"""D is compared with the scores that each public export's own tool gave, to the precision printed there.
Timed exports repeat the simulated trials, with three decimals added to each time. The baseline scores a
person at a time in pandas; the peer pyiat 0.2 did not run under pandas 3. The intervals are tried on
simulated people who differ in pace, with 60 trials a block. Memories hold random vectors of 1,024 numbers.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from subprocess import DEVNULL

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, Row, seconds, usage
from benchmarks.plain_d import plain_d
from benchmarks.studies import new_study, snakemake
from data.sample.simulate_iat import simulate
from episodica.actr.settings import BUNDLED_MODEL, Task
from episodica.iat import Reading, Scoring, Times, fit_latency, read_trials, score
from episodica.memory.activation import activation_of, retrieval_time
from episodica.memory.declarative import DeclarativeMemory
from episodica.paths import locate
from episodica.report.published import published_table

_COMMAND = [sys.executable, "-c", "from episodica.cli import main; main()", "iat", "score"]
_TRIALS_EACH = 120


def measure() -> Iterator[Row]:
    yield from _oracles()
    with tempfile.TemporaryDirectory() as folder:
        yield from _scoring(Path(folder))
    yield _arithmetic()
    yield _coverage()
    yield from _retrieval()
    yield from _actr()


def _oracles() -> Iterator[Row]:
    for folder, congruent, columns, target in [
        ("inquisit", [], {"D1": "d"}, 1e-6),
        ("implicitmeasures", ["Milkbad"], {f"D{n}": f"d{n}" for n in range(1, 7)}, 1e-6),
        ("iatgen", [], {"D1": "d"}, 1e-6),
        ("psychopy", [], {"D1": "d_order_corrected"}, 0.005),
    ]:
        what, path = f"{', '.join(columns)} against the {folder} export's own", SHARED_DATA / "iat" / folder
        if not path.is_dir():
            yield Row(what, "the export is not here")
            continue
        trials = read_trials(path, Reading(congruent=congruent))
        expected = pd.read_csv(path / "expected.csv", dtype={"participant": str}, index_col=0)
        errors = []
        for algorithm, column in columns.items():
            scores = score(trials, Scoring(algorithm=algorithm, exclusions="none")).table
            errors.extend(scores.set_index("participant")["d"] - expected[column])
        error = np.abs(errors).max()
        yield Row(what, f"off by {error:.1g} at most", target=f"{target:g}", met=bool(error <= target))


def _arithmetic() -> Row:
    paper = published_table("paper_table1").dropna()
    ms = 1000 * retrieval_time(activation_of(paper["similarity"]), paper["factor_s"], paper["exponent"])
    printed = ", ".join(map(str, paper["ms"]))
    measured, met = ", ".join(f"{time:.1f}" for time in ms), bool((ms.round() == paper["ms"]).all())
    return Row("The paper's four retrieval times, ms", measured, f"printed: {printed}", "round to those", met)


def _export(trials: int) -> pd.DataFrame:
    sample = simulate(seed=1)
    table = sample.iloc[np.arange(trials) % len(sample)].assign(participant=np.arange(trials) // _TRIALS_EACH)
    return table.assign(latency=table["latency"] + np.random.default_rng(0).random(trials).round(3))


def _surveys(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The same trials as iatgen and minno.js store them, with a row for each person."""
    table = table.reset_index(drop=True)
    who, ms = table["participant"].rename("ResponseId"), table["latency"].round().astype(int).astype(str)
    is_congruent = table["pairing"] == "congruent"
    block = (np.where(is_congruent, 3, 6) + (table["block"] == "test")).astype(str)
    iatgen = "7" + table["correct"].map({1: "C", 0: "X"}) + ms + ","
    pairing = is_congruent.map({True: '"A/Good,B/Bad",compatible', False: '"B/Good,A/Bad",incompatible'})
    errors = (1 - table["correct"]).astype(str)
    minno = (
        block + ",1," + pairing + ",cat1left,A," + table["stimulus"] + ",left," + errors + "," + ms + ",,,\n"
    )
    header, end = "block,trial,cond,comp,type,cat,stim,resp,err,rt,d,fb,bOrd\n", "9,999,end,,,,,,,,,,"
    return {
        "iatgen": iatgen.groupby([who, "Q RP" + block]).agg("".join).unstack() + "END",
        "minno.js": (header + minno.groupby(who).agg("".join) + end).to_frame("Q3"),
    }


def _scoring(folder: Path) -> Iterator[Row]:
    path = folder / "trials.csv"
    _export(100_080).to_csv(path, index=False)
    ours = seconds(lambda: score(read_trials(path)))
    plain = seconds(lambda: [plain_d(own, "D4") for _, own in pd.read_csv(path).groupby("participant")], 1)
    beside = f"pandas, a person at a time, D alone: {plain:.3g} s ({plain / ours:.0f} times)"
    yield Row("Read and score 100,000 trials, Python", f"{ours:.3g} s", beside)
    yield Row("100,000 trials, command line", str(usage([*_COMMAND, path], stderr=DEVNULL)))

    million = _export(1_000_080)
    million.to_csv(path, index=False)
    used = usage([*_COMMAND, path], stderr=DEVNULL)
    met = used.seconds < 5 and used.megabytes < 1000
    yield Row("A million trials, command line", str(used), target="5 s, 1 GB", met=met)

    for software, survey in _surveys(million).items():
        survey.to_csv(folder / "survey.csv")
        used = usage([*_COMMAND, folder / "survey.csv"], stderr=DEVNULL)
        met = used.seconds < 5 and used.megabytes < 1000
        yield Row(f"A million trials of {software} in Qualtrics", str(used), target="5 s, 1 GB", met=met)

    study = new_study("iat")
    (study / "mine.yaml").write_text(json.dumps({"iat": {"trials": str(path), "group_column": "home"}}))
    target = "results/default/artifacts/iat_times.episodica"
    yield Row("A million trials, workflow", str(snakemake(study, "--configfile", "mine.yaml", "--", target)))

    (folder / "people").mkdir()
    for who, own in million[: 500 * _TRIALS_EACH].groupby("participant"):
        own.to_csv(folder / "people" / f"{who}.csv", index=False)
    yield Row("A folder of 500 people's files", str(usage([*_COMMAND, folder / "people"], stderr=DEVNULL)))


def _coverage(runs: int = 1000, people: int = 30) -> Row:
    rng, activation, truth = np.random.default_rng(0), np.array([-1.0, -2.5]), (0.9, 0.1)
    hits = []
    for _ in range(runs):
        scatter = rng.gamma(50, 1 / 50, (people, 1, 1)) * rng.gamma(16, 1 / 16, (people, 2, 60))
        ms = 1000 * retrieval_time(activation, *truth) * scatter.mean(axis=2)
        fit = fit_latency([activation], [Times.of_people(ms, rng=rng)])
        hits.append(
            [i.low <= value <= i.high for i, value in zip([*fit.factors, fit.exponent], truth, strict=True)]
        )
    factor, exponent = np.mean(hits, axis=0)
    what = f"95% intervals that hold the true F and f, in {runs:,} runs of {people} people"
    met = bool(min(factor, exponent) >= 0.93 and max(factor, exponent) <= 0.97)
    return Row(what, f"{factor:.1%} and {exponent:.1%}", target="about 95%", met=met)


def _retrieval() -> Iterator[Row]:
    for chunks in (1000, 10_000):
        vectors = np.random.default_rng(0).standard_normal((chunks, 1024))
        memory = DeclarativeMemory({str(number): vector for number, vector in enumerate(vectors)})
        for word in memory.words:
            memory.add(word)
        time = seconds(partial(memory.retrieve, "0"), 10)
        yield Row(f"A retrieval among {chunks:,} chunks", f"{1000 * time:.2g} ms")


def _actr() -> Iterator[Row]:
    if not find_spec("pyactr"):
        yield Row("The five-block IAT", "not installed")
        return
    from episodica.actr.task import load_productions, take_test, take_test_with_pyactr_memory

    productions, task = load_productions(locate(BUNDLED_MODEL)), Task(participants=5)
    words = dict(zip(["pleasant", "unpleasant", "coast", "inland"], np.eye(4) + 0.3, strict=True))
    memories = [
        DeclarativeMemory(
            words,
            {liked: words[liked] + words["pleasant"]},
            targets=["coast", "inland"],
            latency_factor=0.3,
            latency_exponent=0.6,
        )
        for liked in ("coast", "inland")
    ]
    planted, reverse = (score(take_test(productions, memory, task)).table["d"].mean() for memory in memories)
    what = "The pyactr model's D with a planted association, then its reverse"
    yield Row(what, f"{planted:+.2f}, {reverse:+.2f}", target="changes sign", met=bool(planted > 0 > reverse))
    ours = seconds(lambda: take_test(productions, memories[0], task), 2) / task.participants
    plain = seconds(lambda: take_test_with_pyactr_memory(productions, 0.5, 0.3, task), 2) / task.participants
    yield Row(
        "One simulated participant's 100 trials", f"{ours:.2f} s", f"pyactr's own memory: {plain:.2f} s"
    )
