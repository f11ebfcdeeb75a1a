import numpy as np
import pytest

from episodica.actr.calibration import refit
from episodica.actr.procedure import block_activations
from episodica.actr.settings import BUNDLED_MODEL, Task
from episodica.errors import InputError
from episodica.experiments.iat.simulator import Simulator
from episodica.iat import Scoring, score
from episodica.memory import DeclarativeMemory
from episodica.paths import locate

pyactr = pytest.importorskip("pyactr")

from episodica.actr import attach, take_test  # noqa: E402
from episodica.actr.task import load_productions  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:.unquoteResults")  # pyactr's use of pyparsing

SCRIPT = locate(BUNDLED_MODEL)


def run_model(memory, chunks, productions, finst=0, **parameters):
    """What a model retrieves, and when."""
    pyactr.chunktype("fact", "word number")
    pyactr.chunktype("step", "at")
    model = pyactr.ACTRModel(**parameters)
    model.retrieval.finst = finst
    for chunk in chunks:
        model.decmem.add(pyactr.chunkstring(string=f"isa fact {chunk}"))
    for at, request in enumerate(productions):
        step = f"=g> isa step at {at} ?retrieval> state free ==> =g> isa step at {at + 1} {request}"
        model.productionstring(f"step{at}", step)
    model.goal.add(pyactr.chunkstring(string="isa step at 0"))
    if memory:
        attach(model, memory)
    simulation, found = model.simulation(trace=False, gui=False), []
    while len(found) < len(productions):
        simulation.step()
        if simulation.current_event.action.startswith("RETRIEVED"):
            found.append((simulation.current_event.action, simulation.show_time()))
    return found


@pytest.mark.parametrize("parameters", [{}, {"subsymbolic": True, "retrieval_threshold": -2}])
def test_requests_without_known_words_get_pyactrs_own_chunks_and_times(planted, parameters):
    chunks = ["word a number 1", "word b number 2", "word b number 3"]
    requests = [
        "+retrieval> isa fact number 2",
        "?retrieval> recently_retrieved False +retrieval> isa fact word b",
        "+retrieval> isa fact word ~b",
        "+retrieval> isa fact number 4",
    ]
    ours, theirs = (run_model(m, chunks, requests, finst=2, **parameters) for m in (planted(), None))
    assert ours == theirs
    assert len({what for what, _ in ours}) == 4


def test_finsts_and_negation_hold_beside_a_match_by_meaning(planted):
    chunks = ["word coast number 1", "word inland number 1", "word pleasant number 2"]
    request = "?retrieval> recently_retrieved False +retrieval> isa fact word pleasant number ~2"
    first, second, third = (what for what, _ in run_model(planted(), chunks, [request] * 3, finst=2))
    assert ("coast" in first, "inland" in second, third) == (True, True, "RETRIEVED: None")


@pytest.mark.parametrize("liked", ["coast", "inland"])
def test_known_words_are_matched_by_meaning_in_the_memorys_time(planted, liked):
    memory = planted(liked)
    chunks = [
        "word coast number 1",
        "word inland number 1",
        "word pleasant number 2",
        "word unknown number 1",
    ]
    [(what, when)] = run_model(memory, chunks, ["+retrieval> isa fact word pleasant number 1"])
    memory.add(liked)
    assert liked in what
    assert when == pytest.approx(0.05 + memory.retrieve("pleasant").latency, abs=1e-4)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(("liked", "sign"), [("a=b", 1), ("~c", -1)])
def test_d_changes_sign_with_the_planted_association(planted, liked, sign):
    memory = planted(liked, ("a=b", "~c"), latency_factor=0.3, latency_exponent=0.6)
    scores = score(take_test(load_productions(SCRIPT), memory, Task(participants=2))).table
    assert (sign * scores["d"] > 0.2).all()


@pytest.mark.parametrize("agent", ["episodica", "plain ACT-R"])
def test_a_refitted_model_takes_the_times_that_it_was_fitted_to(planted, agent):
    memory, ms = planted("inland"), [840, 600]  # as fast, and as far apart, as in a flower-insect IAT
    simulator = Simulator(SCRIPT, Task(participants=4), Scoring(), seed=0)
    assert simulator.outside == pytest.approx(0.385)
    factor, exponent, outcome = refit(block_activations(memory), simulator.net_seconds(ms), simulator.task)
    memory.configure(latency_factor=factor, latency_exponent=exponent)
    [row] = simulator.with_memory(memory) if agent == "episodica" else simulator.with_plain_memory(ms)
    assert outcome == "fitted"
    assert [row["congruent_ms"], row["incongruent_ms"]] == pytest.approx(ms, abs=40)
    assert row["congruent_errors"] > row["incongruent_errors"]


@pytest.mark.parametrize(
    ("net", "outcome"),
    [
        ([0.3, 0.2], "failed prediction"),
        ([-0.1, 0.2], "not fitted: people are faster"),
        ([0.05, 0.5], "not fitted: no f"),
    ],
)
def test_what_cannot_be_fitted_says_so(planted, net, outcome):
    assert refit(block_activations(planted("coast")), np.array(net), Task()).outcome.startswith(outcome)


def test_an_absurd_factor_is_not_identified_and_no_effect_is_no_failure(planted):
    memory, net = planted("coast", episodic_weight=0.001, formula="signed"), np.array([0.2, 0.3])
    assert refit(block_activations(memory), net, Task())[1:] == (0.025, "not identified")
    assert refit(block_activations(memory), net[::-1], Task(), False).outcome == "no clear human effect"


@pytest.mark.parametrize(
    ("attributes", "sign"), [(["leader", "unpleasant"], 1), (["unpleasant", "leader"], -1)]
)
def test_the_bundled_model_takes_a_test_on_any_attributes(attributes, sign):
    words = dict(zip(["leader", "unpleasant", "men", "women"], np.eye(4) + 0.3, strict=True))
    parameters = {"targets": ["men", "women"], "latency_factor": 0.3, "latency_exponent": 0.6}
    memory = DeclarativeMemory(
        words, {"men": words["men"] + words["leader"]}, attributes=attributes, **parameters
    )
    assert sign * score(take_test(load_productions(SCRIPT), memory, Task(participants=1))).table["d"][0] > 0.2
    assert not memory.knows("pleasant")


def test_a_seed_fixes_the_trials_of_both_memories(planted):
    def both(seed):
        simulator = Simulator(SCRIPT, Task(participants=1, block_trials=4), Scoring(algorithm="D1"), seed)
        return [
            row["d"] for row in simulator.with_memory(planted()) + simulator.with_plain_memory([900, 950])
        ]

    first = both(1)
    assert first == both(1)
    assert not set(first) & set(both(2))


@pytest.mark.parametrize(
    ("code", "message"),
    [("x = (", "gives no working add_productions"), ("def add_productions(model): pass", "pressed no key")],
)
def test_a_broken_script_is_reported(tmp_path, code, message):
    (tmp_path / "model.py").write_text(code)
    with pytest.raises(InputError, match=message):
        Simulator(tmp_path / "model.py", Task(), Scoring(), seed=0)
