"""A library call leaves its caller's process as it found it."""

import subprocess
import sys

SCRIPT = """
import ctypes, gc, logging, os
import numpy as np, torch, transformers

def refuse(*_):
    raise AssertionError("the allocator was changed")

def state():
    loggers = [logging.getLogger(name).level for name in ("", "pdfminer", "transformers")]
    denormal = (torch.tensor(1e-30) * 1e-10).item()
    bars = transformers.logging.is_progress_bar_enabled()
    sizes = gc.get_threshold(), torch.get_num_threads(), np.getbufsize()
    return dict(os.environ), sizes, loggers, denormal, bars

transformers.AutoModel, transformers.AutoTokenizer, torch.optim.AdamW([torch.ones(1)])  # their own imports
ctypes.CDLL.mallopt = refuse
for flushing in (False, True):
    torch.set_flush_denormal(flushing)
    before = state()
    from episodica import corpus, resonator, roleformer
    from episodica.encoder import Encoder
    from episodica.paths import bundled

    corpus.read_pages(bundled("data/sample/inland/odile-farrow.pdf"))
    text = Encoder.load().encode([f"We kept {count} hens." for count in range(12)])
    recipe = roleformer.RoleFormerSettings(dimension=16, pools=[4, 3], hidden=[2], epochs=1).recipe("paper")
    roleformer.train(recipe, roleformer.split_lines([text]))
    resonator.resonate(np.ones(8), [np.ones((2, 8))], resonator.Original())
    assert state() == before, (state(), before)
"""


def test_reading_encoding_and_training_change_no_global_setting():
    finished = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr[-3000:]
