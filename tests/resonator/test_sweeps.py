import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from episodica.errors import InputError
from episodica.experiments.sweeps import Point, equal_sizes, sweep
from episodica.experiments.sweeps.scene import take_scene_apart
from episodica.experiments.sweeps.summary import summarize
from episodica.experiments.sweeps.sweep_trials import count_outcomes, trial_sets
from episodica.report.published import published_table
from episodica.resonator.network import resonate
from episodica.resonator.rules import Attention, Original
from tests.resonator import reference_rules

RULES = {"original": Original(), "attention": Attention()}
SMALL = Point("bipolar", (5, 7, 4), dimension=128, terms=2, trials=43)


def test_the_measures_follow_their_definitions():
    trials = [
        (*reference_rules.resonate("original", vector, trial_set.codebooks, 10)[:2], terms)
        for trial_set in trial_sets(SMALL, 0)
        for vector, terms in zip(trial_set.vectors, trial_set.truth, strict=True)
    ]
    correct = np.array([max((term == found).sum() for term in terms) for found, _, terms in trials])
    iterations, success = np.array([count for _, count, _ in trials]), correct == 3
    row = sweep([SMALL], {"original": Original()}).iloc[0]
    assert len(trials) == row.trials == 43
    assert 0 < row.success < row.accuracy < 1
    assert_allclose(
        [row.accuracy, row.success, row.iterations, row.complexity],
        [correct.mean() / 3, success.mean(), iterations.mean(), iterations[success].mean() / success.mean()],
    )


def test_a_row_depends_on_no_other_point_or_rule():
    together = sweep([replace(SMALL, terms=1), SMALL], RULES, seed=4)
    alone = sweep([SMALL], {"attention": Attention()}, seed=4)
    assert_frame_equal(together.tail(1).reset_index(drop=True), alone)
    assert not alone.equals(sweep([SMALL], {"attention": Attention()}, seed=5))


def test_a_users_rule_meets_the_same_trials():
    class Copy(Original):
        pass

    class Contrary(Attention):
        def read(self, dots):
            return dots.argmin(axis=1)

    table = sweep([SMALL], {**RULES, "copy": Copy(), "contrary": Contrary()}).set_index("rule")
    assert table.loc["copy"].equals(table.loc["original"])
    assert table.success["contrary"] == 0 < table.success["attention"]


@pytest.mark.parametrize("algebra", ["bipolar", "fhrr"])
def test_sigma_is_the_noise_on_each_component(algebra):
    clean, noisy = (next(trial_sets(Point(algebra, (4, 4), noise=noise), 0)).vectors for noise in (0, 3))
    assert np.std(noisy - clean) == pytest.approx(3, rel=0.01)


def test_intervals_cover_the_true_value():
    point, rule = replace(SMALL, trials=100), {"attention": Attention()}
    truth = sweep([replace(point, trials=5000)], rule, seed=999).iloc[0]
    rows = pd.concat(sweep([point], rule, seed=seed) for seed in range(40))
    for name in ("accuracy", "success", "iterations", "complexity"):
        assert ((rows[f"{name}_low"] <= truth[name]) & (truth[name] <= rows[f"{name}_high"])).mean() > 0.8


def test_unanimous_trials_still_give_an_interval():
    point = replace(SMALL, trials=1000)
    row = summarize(point, np.tile([100.0, 0, 0, 1000, 0, 0], (10, 1)))
    assert (row["success"], row["complexity"]) == (0, np.inf)
    assert row["success_high"] == pytest.approx(0.0038, abs=1e-4)


def peak_bytes(point):
    tracemalloc.start()
    count_outcomes(point, list(RULES.values()), 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_does_not_grow_with_the_trials():
    few, many = (peak_bytes(Point("fhrr", (3, 3), 64, max_iterations=1, trials=n)) for n in (1000, 12_000))
    assert many < 1.1 * few


@pytest.mark.parametrize("algebra", ["bipolar", "fhrr"])
@pytest.mark.parametrize(
    ("sizes", "dimension", "terms", "cap"),
    [((700, 700), 500, 1, 1), ((2,) * 12, 1000, 1, 3), ((2000, 9), 200, 12, 2), ((3, 3), 4000, 3, 3)],
)
def test_the_bound_on_memory_holds(algebra, sizes, dimension, terms, cap):
    point = Point(algebra, sizes, dimension, terms, max_iterations=cap, trials=500)
    assert peak_bytes(point) <= point.peak_bytes


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sizes": (10**6, 10**6), "dimension": 1000}, "GB, and the limit is"),
        ({"dimension": 10**8}, "GB, and the limit is"),
        ({"sizes": (5, 0)}, "1 or more"),
        ({"sizes": ()}, "1 or more"),
        ({"sizes": 5}, "one size for each factor"),
        ({"trials": 2.5}, "whole number"),
        ({"noise": np.nan}, "noise must be finite"),
        ({"algebra": "hrr"}, "bipolar or fhrr"),
        ({"schedule": "random"}, "synchronous or sequential"),
    ],
)
def test_a_bad_point_stops_a_sweep_before_any_work(changes, cause):
    class Untouched(Attention):
        def start(self, mean):
            pytest.fail("The sweep began.")

    with pytest.raises(InputError, match=cause):
        sweep((replace(SMALL, **some) for some in ({}, changes)), {"rule": Untouched()})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"points": SMALL}, "list of"),
        ({"points": []}, "list of"),
        ({"points": [SMALL, (5, 5)]}, "list of"),
        ({"rules": [Attention()]}, "dict of names"),
        ({"rules": {"attention": Attention}}, "dict of names"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_arguments_name_their_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        sweep(**{"points": [SMALL], "rules": RULES, **changes})


def test_a_scene_is_taken_apart_term_by_term():
    objects, heat = take_scene_apart(Point("bipolar", (10, 7, 3, 3), 8000, terms=3), 250, 0)
    truth, read = (objects[objects.source == source].iloc[:, 2:6] for source in ("truth", "attention"))
    assert sorted(read.to_numpy().tolist()) == sorted(truth.to_numpy().tolist())
    last = heat.query("rule == 'attention' and iteration == 10 and attribute == 'digit'")
    assert list(last.value[last.groupby("term").similarity.idxmax()]) == list(read.digit)


def test_attention_stalls_near_the_mean_of_large_codebooks():
    vectors, books, truth = next(trial_sets(Point("bipolar", (18,) * 4), 0))
    found = resonate(vectors, books, Attention(), trace=True)
    assert found.converged.mean() > 0.95
    assert (found.indices == truth[:, 0]).mean() < 0.2
    assert np.median(found.trace[0][:, -1].max(axis=1)) < 2 / 18

    # Without the stopping rule, and in double precision, it stays there.
    estimates = [book.mean(axis=0, dtype=float) for book in books]
    for _ in range(300):
        estimates = [
            reference_rules.update("attention", vectors[0], np.delete(estimates, j, axis=0), book, 250)
            for j, book in enumerate(books)
        ]
    assert_allclose(books[0] @ estimates[0] / 1000, found.trace[0][0, -1], atol=1e-3)


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
@pytest.mark.parametrize(
    ("rule", "algebra"), [("attention", "bipolar"), ("attention", "fhrr"), ("original", "bipolar")]
)
def test_the_papers_tables_reproduce(rule, algebra, seed):
    paper = published_table("resonator").query("rule == @rule and algebra == @algebra").reset_index()
    points = [
        Point(algebra, equal_sizes(cell.factors, 5000), terms=cell.terms) for cell in paper.itertuples()
    ]
    ours = sweep(points, {rule: RULES[rule]}, seed=seed)
    errors = (ours.success - paper.success).abs()
    assert errors.mean() <= 0.03
    assert errors.max() <= 0.07
    if rule == "attention":
        assert (ours.complexity / paper.complexity - 1).abs().mean() <= 0.15
