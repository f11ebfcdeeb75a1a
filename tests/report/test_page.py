"""The report as a browser shows it."""

import json
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

from episodica.report.parts import load_parts
from episodica.report.report import render_page
from episodica.report.tables import read_tables

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"

# The report allows no script, so a frame around it takes the measurements.
FRAME = """<iframe src="report.html" style="width: 1100px" onload="
  const page = this.contentDocument, links = [...page.querySelectorAll('a')].map(a => a.getAttribute('href'));
  document.body.textContent = JSON.stringify({
    figures: [...page.images].filter(image => image.naturalWidth > 500).length,
    claims: page.querySelectorAll('.claims tbody tr').length,
    dead_links: links.filter(to => !to.startsWith('data:') && !page.getElementById(to.slice(1))),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  })"></iframe>"""


def measured_in_chromium(html, folder):
    (folder / "report.html").write_text(html, encoding="utf-8")
    (folder / "frame.html").write_text(FRAME)
    flags = f"--headless --disable-gpu --no-first-run --allow-file-access-from-files {OFFLINE}".split()
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [CHROMIUM, *flags, f"--user-data-dir={folder}/profile", "--dump-dom", folder / "frame.html"]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(re.search(r"\{.*\}", shown)[0])


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_page_alone_shows_every_claim_and_figure(quick_study, tmp_path):
    run = quick_study.folder / "results/quick"
    assert measured_in_chromium((run / "report.html").read_text(encoding="utf-8"), tmp_path) == {
        "figures": len(list(run.glob("figures/*.png"))),
        "claims": len(pd.read_csv(run / "claims.csv")),
        "dead_links": [],
        "overflow": 0,
    }


def test_a_users_text_stays_text(quick_study):
    run, markup = quick_study.folder / "results/quick", "<marquee>"
    manifest = json.loads((run / "manifest.json").read_text())
    tables = read_tables(run.glob("tables/*.csv"))
    html = render_page(
        list(load_parts()),
        pd.read_csv(run / "claims.csv").assign(note=markup),
        {name: table.assign(group=markup, attribute=markup) for name, table in tables.items()},
        files=[*run.glob("tables/*.csv"), *run.glob("figures/*.png")],
        config=manifest["config"] | {"about": markup},
        provenance=manifest,
        diagram="",
    )
    assert markup not in html
    assert "&lt;marquee&gt;" in html
