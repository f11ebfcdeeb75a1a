"""Each peer solves the same trials as `resonate`, on one thread, in sets of 100 that share codebooks.

torchhd 5.8.4 runs the original rule at the fastest of six batch sizes. It has no stopping rule, so it is
stopped once a whole batch has settled. HoloVec 1.0.2 runs the attention rule a trial at a time, on FHRR
vectors. It takes one codebook for all factors and updates sequentially, so those rows do the same here, and
accept the factors in any order. Each side's time is the best of two, after imports. Success counts as equal
unless ours is lower by two standard errors. The tables' errors are the worst of three seeds, at 1,000 trials
a cell.
"""

import importlib.util
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, seconds, usage
from episodica.experiments.sweeps import Point, equal_sizes, sweep
from episodica.experiments.sweeps.sweep_trials import TrialSet, trial_sets
from episodica.report.published import published_table
from episodica.resonator.network import resonate
from episodica.resonator.rules import Attention, Original, Rule
from episodica.vsa.common import bind_rows

TABLE_1 = [Point("bipolar", equal_sizes(f, 5000), terms=k) for f in (2, 4, 6) for k in (1, 3, 9)]
LARGE = [
    Point("bipolar", (40,) * 3, dimension=1500, max_iterations=64),
    Point("bipolar", (15,) * 4, dimension=2048, max_iterations=51),
]
BATCHES = (1, 4, 12, 25, 50, 100)
Solver = Callable[[TrialSet, int], np.ndarray]


def ours(rule: Rule, schedule: str = "synchronous") -> Solver:
    return lambda trial_set, cap: (
        resonate(*trial_set[:2], rule, max_iterations=cap, schedule=schedule).indices
    )


def torchhd_solver(batch: int) -> Solver:
    import torch
    import torchhd

    def solve(trial_set: TrialSet, cap: int) -> np.ndarray:
        domains = torchhd.MAPTensor(np.stack(trial_set.codebooks))
        answers = []
        for vectors in torchhd.MAPTensor(trial_set.vectors).split(batch):
            estimates = torchhd.multiset(domains).normalize().expand(len(vectors), -1, -1)
            for _ in range(cap):
                previous, estimates = estimates, torchhd.resonator(vectors, estimates, domains)
                if torch.equal(previous, estimates):
                    break
            answers.append(
                torchhd.dot_similarity(estimates.unsqueeze(-2), domains).squeeze(-2).abs().argmax(-1)
            )
        return torch.cat(answers).numpy()

    return solve


def holovec_solver(trial_set: TrialSet, cap: int) -> np.ndarray:
    from holovec import VSA
    from holovec.utils.cleanup import AttentionResonatorCleanup

    book = {str(index): entry for index, entry in enumerate(trial_set.codebooks[0])}
    model = VSA.create("FHRR", dim=trial_set.vectors.shape[1])
    network = AttentionResonatorCleanup(beta=250, max_iterations=cap)
    labels = [
        network.factorize(vector, book, model, len(trial_set.codebooks))[0] for vector in trial_set.vectors
    ]
    return np.array(labels, int)


def with_one_codebook(trial_set: TrialSet) -> TrialSet:
    books = [trial_set.codebooks[0]] * len(trial_set.codebooks)
    return TrialSet(bind_rows(books, trial_set.truth[:, 0]), books, trial_set.truth)


class Lap(NamedTuple):
    seconds: float
    successes: int
    trials: int

    def __str__(self) -> str:
        return (
            f"{self.seconds / self.trials * 1e6:,.0f} µs a trial, success {self.successes / self.trials:.2f}"
        )


def race(solver: Solver, trials: list[TrialSet], cap: int, any_order: bool = False) -> Lap:
    answers: list[np.ndarray] = []

    def work() -> None:
        answers[:] = [solver(trial_set, cap) for trial_set in trials]

    elapsed = seconds(work, 2)
    order = np.sort if any_order else np.asarray
    found = np.concatenate(
        [(order(a)[:, None] == order(b.truth)).all(2).any(1) for a, b in zip(answers, trials, strict=True)]
    )
    return Lap(elapsed, found.sum(), len(found))


def compare(what: str, mine: Lap, peer: str, theirs: Lap) -> Row:
    ratio = theirs.seconds / mine.seconds
    error = np.sqrt(sum(lap.successes * (1 - lap.successes / lap.trials) for lap in (mine, theirs)))
    met = ratio >= 10 and mine.successes >= theirs.successes - 2 * error
    beside = f"{peer}: {theirs}; {ratio:.1f} times as long"
    return Row(what, str(mine), beside, "10 times faster, at equal accuracy", met)


def beside_torchhd() -> Iterator[Row]:
    if not importlib.util.find_spec("torchhd"):
        yield Row("Original rule beside torchhd", "torchhd is not installed")
        return
    import torch

    torch.set_num_threads(1)

    def both(points: list[Point]) -> tuple[Lap, str, Lap]:
        trials = [trial_set for point in points for trial_set in islice(trial_sets(point, 1), 3)]
        cap = points[0].max_iterations
        rounds = {size: race(torchhd_solver(size), trials, cap) for size in BATCHES}
        batch = min(rounds, key=rounds.__getitem__)
        return race(ours(Original()), trials, cap), f"torchhd in batches of {batch}", rounds[batch]

    laps = {f: both([point for point in TABLE_1 if len(point.sizes) == f]) for f in (2, 4, 6)}
    mine, theirs = (Lap(*np.sum([lap[side] for lap in laps.values()], axis=0)) for side in (0, 2))
    yield compare("Original rule, Table 1's nine cells", mine, "torchhd", theirs)
    for factors, lap in laps.items():
        yield compare(f"Those with F={factors}", *lap)
    for point in LARGE:
        what = f"F={len(point.sizes)}, M={point.search_space:,}, D={point.dimension}"
        yield compare(f"Original rule, {what}", *both([point]))


def beside_holovec() -> Iterator[Row]:
    if not importlib.util.find_spec("holovec"):
        yield Row("Attention rule beside HoloVec", "HoloVec is not installed")
        return
    for factors, size in ((2, 71), (3, 17), (4, 8), (2, 224)):
        trials = [with_one_codebook(next(trial_sets(Point("fhrr", (size,) * factors, trials=500), 1)))]
        # Equal estimates would stay equal under synchronous updates. HoloVec's are sequential too.
        mine = race(ours(Attention(), "sequential"), trials, 10, any_order=True)
        theirs = race(holovec_solver, trials, 10, any_order=True)
        yield compare(f"Attention rule, FHRR, F={factors}, one codebook of {size}", mine, "HoloVec", theirs)


def share_of_peak() -> Row:
    """Eq. 10 on a problem too hard to end early, against NumPy's best float32 matrix product."""
    point = Point("fhrr", (200, 200, 200), max_iterations=20, trials=500)
    trial_set, square = next(trial_sets(point, 0)), np.ones((1500, 1500), np.float32)
    operations = len(trial_set.vectors) * point.max_iterations * sum(point.sizes) * 8 * point.dimension
    rate = operations / seconds(lambda: ours(Original())(trial_set, point.max_iterations)) / 1e9
    peak = 2 * 1500**3 / seconds(lambda: square @ square) / 1e9
    return Row(
        "Eq. 10's loop, F=3, n=200", f"{rate:.0f} GFLOP/s", f"{rate / peak:.0%} of NumPy's {peak:.0f} GFLOP/s"
    )


def tables() -> Iterator[Row]:
    for name, algebra in (("attention", "bipolar"), ("attention", "fhrr"), ("original", "bipolar")):
        paper = published_table("resonator").query("rule == @name and algebra == @algebra").reset_index()
        points = [replace(point, algebra=algebra) for point in TABLE_1]
        rule = Attention() if name == "attention" else Original()
        runs = [sweep(points, {name: rule}, seed=seed) for seed in range(3)]
        errors = np.abs([run.success - paper.success for run in runs])
        mean, worst = errors.mean(axis=1).max(), errors.max()
        yield Row(
            f"Table 1's error, {name} rule, {algebra}",
            f"mean {mean:.3f}, worst cell {worst:.3f}",
            target="at most .03 and .07",
            met=mean <= 0.03 and worst <= 0.07,
        )
        if name == "attention":
            mean = max((run.complexity / paper.complexity - 1).abs().mean() for run in runs)
            yield Row(
                f"Table 2's error, {name} rule, {algebra}", f"mean {mean:.1%}", "", "within 15%", mean <= 0.15
            )


def sweeps() -> Iterator[Row]:
    for what, arguments in {
        "1,000 trials": "(23,) * 3",
        "10,000 trials": "(23,) * 3, trials=10_000",
        "100,000 trials": "(23,) * 3, trials=100_000",
        "codebooks near the limit": "(12_500,) * 2, 2000, max_iterations=1, trials=1",
    }.items():
        script = (
            "from episodica.experiments.sweeps import Point, sweep; from episodica.resonator.rules import *;"
            f"sweep([Point('fhrr', {arguments})], {{'attention': Attention()}})"
        )
        used = usage([sys.executable, "-c", script])
        yield Row(
            f"A sweep in a new process, {what}", str(used), target="under 2 GB", met=used.megabytes < 2000
        )


def measure() -> Iterator[Row]:
    with threadpool_limits(1):
        yield from sweeps()
        yield from beside_torchhd()
        yield from beside_holovec()
        yield share_of_peak()
        yield from tables()
