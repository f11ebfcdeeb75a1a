"""An ACT-R model that takes the IAT with a run's memory: python actr_model.py results/default coast

Edit it freely. To have the workflow refit and report your version, set `actr: {model: actr_model.py}`.
The goal is a `trial` with its block's `pairing`, and the screen shows a stimulus as its category. Memory
holds a `rule` for each pairing and category: its `key`, and the targets that go with the first and
the second attribute. Whatever the study calls those, the model knows them as `pleasant` and `unpleasant`.
"""

import sys

from episodica import actr
from episodica.iat import score
from episodica.memory.declarative import DeclarativeMemory
from episodica.runs.folders import find_run
from episodica.runs.terminal import stopping_plainly

PRODUCTIONS = {
    "attend": """
        =g> isa trial state look
        =visual_location> isa _visuallocation
        ==>
        =g> isa trial state recall
        +visual> isa _visual cmd move_attention screen_pos =visual_location
    """,
    # The memory knows the words pleasant and unpleasant, so it matches those two slots by meaning.
    "recall": """
        =g> isa trial state recall pairing =pairing
        =visual> isa _visual value =category
        ==>
        =g> isa trial state respond
        +retrieval> isa rule pairing =pairing category =category pleasant pleasant unpleasant unpleasant
    """,
    "respond": """
        =g> isa trial state respond
        =retrieval> isa rule key =key
        ==>
        =g> isa trial state done
        +manual> isa _manual cmd press_key key =key
        ~retrieval>
    """,
}


def add_productions(model):
    # Fingers rest on the two keys. Planning each press would add 250 ms, which fast people have not got.
    model.model_parameters["motor_prepared"] = True
    for name, production in PRODUCTIONS.items():
        model.productionstring(name, production)


def main(run="results/default", group=None):
    memory = DeclarativeMemory.load(find_run(run), group)
    scores = score(actr.take_test(add_productions, memory)).table
    print(scores[["participant", "d", "congruent_ms", "incongruent_ms"]].round(2).to_string(index=False))


if __name__ == "__main__":
    with stopping_plainly():
        main(*sys.argv[1:])
