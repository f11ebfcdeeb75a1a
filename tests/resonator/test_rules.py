import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from episodica.errors import DivergenceError, InputError
from episodica.resonator import factorize
from episodica.resonator.hopfield import classical_hopfield, modern_hopfield
from episodica.resonator.network import resonate
from episodica.resonator.rules import Attention, Original, Rule, Unconjugated
from episodica.vsa import bipolar, fhrr, hrr
from tests.resonator import reference_rules

RULES = {"original": Original(), "attention": Attention(), "unconjugated": Unconjugated()}


def plant(algebra, sizes, dimension, trials, terms=1, seed=0):
    rng = np.random.default_rng(seed)
    books = [algebra.random(size, dimension, rng=rng) for size in sizes]
    truth = rng.integers(sizes, size=(terms, trials, len(sizes)))
    bound = algebra.identity(dimension)
    for factor, book in enumerate(books):
        bound = algebra.bind(bound, book[truth[..., factor]])
    return algebra.bundle(bound), books, truth[0]


@pytest.mark.parametrize("schedule", ["synchronous", "sequential"])
@pytest.mark.parametrize("terms", [1, 2, 9])
@pytest.mark.parametrize("algebra", [bipolar, fhrr], ids=["bipolar", "fhrr"])
@pytest.mark.parametrize("name", RULES)
def test_each_step_follows_the_printed_equations(name, algebra, terms, schedule):
    vectors, books, _ = plant(algebra, (6, 9, 4), 203, 8, terms)
    found = resonate(vectors, books, RULES[name], max_iterations=3, schedule=schedule, trace=True)
    for trial, vector in enumerate(vectors):
        indices, iterations, history = reference_rules.resonate(
            name, vector, books, 3, schedule == "sequential"
        )
        assert (list(found.indices[trial]), found.iterations[trial]) == (indices, iterations)
        history += history[-1:] * (3 - iterations)
        for factor, book in enumerate(books):
            expected = [(book.conj() @ step[factor]).real / 203 for step in history]
            assert_allclose(found.trace[factor][trial], expected, atol=2e-3)


@pytest.mark.parametrize("cap", [60, 61, 63])
@pytest.mark.parametrize(
    ("name", "sizes", "dimension"), [("original", (4, 5, 3), 24), ("attention", (30, 40), 65)]
)
def test_a_limit_cycle_ends_where_running_to_the_cap_would(name, sizes, dimension, cap, monkeypatch):
    vectors, books, _ = plant(bipolar, sizes, dimension, 150)
    rule, rows = RULES[name], []
    weigh = type(rule).weigh
    monkeypatch.setattr(type(rule), "weigh", lambda *a: rows.append(len(a[1])) or weigh(*a))
    short = resonate(vectors, books, rule, max_iterations=cap)
    shortened = sum(rows)
    full = resonate(vectors, books, rule, max_iterations=cap, trace=True)
    assert shortened < 0.75 * (sum(rows) - shortened)
    assert_array_equal(short.iterations, full.iterations)
    assert_array_equal(short.indices, full.indices)


@pytest.mark.parametrize("algebra", [bipolar, fhrr, hrr], ids=["bipolar", "fhrr", "hrr"])
@pytest.mark.parametrize("name", ["original", "attention"])
def test_planted_factors_are_recovered(name, algebra):
    vectors, books, truth = plant(algebra, (5, 12, 7), 1501, 140)
    found = resonate(vectors, books, RULES[name], schedule="sequential")
    assert (found.indices == truth).all(axis=1).mean() > 0.97
    alone = resonate(vectors[135], books, RULES[name], schedule="sequential", trace=True)
    assert_array_equal(alone.indices, truth[135])
    assert [steps.shape for steps in alone.trace] == [(101, 5), (101, 12), (101, 7)]


def test_a_users_rule_runs():
    class Rectified(Original):
        def weigh(self, dots, dimension):
            return np.maximum(dots, 0)

    vectors, books, truth = plant(bipolar, (20, 20, 20), 500, 100)
    ours, papers = (resonate(vectors, books, rule, max_iterations=10) for rule in (Rectified(), Original()))
    assert (ours.indices == truth).mean() > (papers.indices == truth).mean() + 0.05


def test_a_users_rule_is_not_assumed_to_repeat_itself():
    class Counting(Original):
        rows = 0

        def weigh(self, dots, dimension):
            type(self).rows += len(dots)
            return dots

    vectors, books, _ = plant(bipolar, (4, 5, 3), 24, 50)
    found = resonate(vectors, books, Counting(), max_iterations=60)
    assert not found.converged.all()
    assert Counting.rows == 3 * found.iterations.sum()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_runaway_rule_is_stopped():
    vectors, books, _ = plant(bipolar, (5, 5, 5), 100, 3)
    with pytest.raises(DivergenceError, match="finite"):
        resonate(vectors, books, Rule())


SIGNS = bipolar.random(3, 8, rng=0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"codebooks": []}, "no codebook"),
        ({"codebooks": [SIGNS, SIGNS[:0]]}, "Codebook 1 is empty"),
        ({"codebooks": [SIGNS, SIGNS[:, :7]]}, r"Codebook 1 has shape \(3, 7\)"),
        ({"codebooks": SIGNS}, r"Codebook 0 has shape \(8,\)"),
        ({"codebooks": [SIGNS * np.nan]}, "NaN"),
        ({"vectors": SIGNS * np.inf}, "infinity"),
        ({"vectors": SIGNS * 1j}, "one algebra"),
        ({"vectors": 1.0}, "must have shape"),
        ({"rule": Attention}, "instance of Rule"),
        ({"schedule": "random"}, "no schedule"),
        ({"algebra": "binary"}, "no algebra"),
        ({"max_iterations": 0}, "max_iterations"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        resonate(**{"vectors": SIGNS, "codebooks": [SIGNS, SIGNS], "rule": Original(), **changes})


def test_the_modern_hopfield_network_stores_more_than_the_classical_one():
    patterns = bipolar.random(400, 200, rng=0)
    queries = patterns[:5] * np.where(np.arange(200) < 30, -1, 1)
    assert_array_equal(classical_hopfield(queries, patterns[:5]), patterns[:5])
    assert not np.array_equal(classical_hopfield(queries[0], patterns), patterns[0])
    assert_allclose(modern_hopfield(queries, patterns), patterns[:5], atol=1e-6)


def test_one_hopfield_step_is_the_printed_one():
    X, query = np.random.default_rng(0).normal(size=(7, 11)), np.linspace(-1, 1, 11)
    weights = np.exp(0.3 * X @ query)
    assert_allclose(modern_hopfield(query, X, beta=0.3, max_iterations=1), weights @ X / weights.sum())
    assert_array_equal(classical_hopfield(query, X, max_iterations=1), np.sign(X.T @ X @ query))


@pytest.mark.parametrize("rule", [Original(), Attention()])
def test_resonate_and_factorize_agree_about_bits(rule):
    first, second = bipolar.random((2, 12), 600, rng=3) < 0
    vector = first[4] ^ second[9]
    assert resonate(vector, [first, second], rule).indices.tolist() == [4, 9]
    assert factorize(vector, [first, second]).indices.tolist() == [[4, 9]]
