"""report.html and study.html of the quick run, as a browser shows and prints them."""

import base64
import json
import re
import shutil

import pandas as pd
import pypdfium2
import pytest
import yaml
from bs4 import BeautifulSoup

from episodica.paths import bundled
from episodica.report import report
from episodica.report.layout import display_table
from episodica.report.page import Rerun, load_references
from episodica.report.parts import load_parts
from episodica.report.published import published_table
from episodica.report.tables import read_tables
from episodica.runs.config import Config
from episodica.runs.keys import Receipt
from episodica.runs.manifest import without_paths
from episodica.tables import write_csv
from tests.report.browser import PAPER, dead_links, too_wide
from tests.workflow.driver import QUICK

PAGES = ["report", "study"]


@pytest.fixture
def run(quick_study):
    return quick_study.folder / "results/quick"


def parsed(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


def text_of(element):
    return " ".join(element.get_text().split())


def written_again(run, folder, changed, page="report", parts=None, **config):
    """The report's stage, with some other tables, parts or settings."""
    key = Receipt.load(run, "report.html").key
    shutil.copytree(run / "tables", folder / "tables")
    for name, table in changed.items():
        write_csv(table, folder / f"tables/{name}.csv")
    rerun = key.arguments["rerun"]
    report.run(
        parts or key.arguments["parts"],
        [folder / name for name in key.inputs["tables"]],
        [run / name for name in key.inputs["figures"]],
        Rerun(**rerun | {"config": rerun["config"] | config}),
        json.loads((run / "manifest.json").read_text()),
        "digraph {}",
        [folder / name for name in (f"{page}.html", "claims.csv", "findings.csv")],
    )
    return folder / f"{page}.html"


@pytest.mark.parametrize("page", PAGES)
def test_a_page_alone_is_whole_on_a_screen_a_phone_and_paper(run, visit, tmp_path, page):
    tab = visit(shutil.copy(run / f"{page}.html", tmp_path / "alone.html"))
    widths = tab.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == (len(list(run.glob("figures/*.png"))) if page == "report" else 3)
    assert min(widths) > 500
    assert (dead_links(tab), too_wide(tab)) == ([], {})


@pytest.mark.slow
def test_the_papers_whole_tables_and_every_rule_are_printed(run, visit, tmp_path):
    published = published_table("resonator").assign(
        cell=lambda t: t.factors.map("F={} k=".format) + t.terms.astype(str)
    )
    wide = published.pivot(index=["rule", "algebra"], columns="cell", values="complexity").reset_index()
    wide = wide.assign(rule=wide.rule + "_unconjugated")
    wide.insert(2, "source", ["measured", "paper"] * 2)
    tab = visit(
        written_again(run, tmp_path, {"resonator_table_2": wide}, "resonator", ["sweeps", "decoding"])
    )
    assert "role-former" not in tab.inner_text("body").partition("How to run this again")[0]
    tab.check("#only-reproduced")
    wanted = [" ".join(wide.columns), *pd.read_csv(tmp_path / "claims.csv").rule]
    for paper in PAPER:
        printed = "".join(
            sheet.get_textpage().get_text_bounded() for sheet in pypdfium2.PdfDocument(tab.pdf(format=paper))
        )
        letters = re.sub(r"\W", "", printed)
        assert [text for text in wanted if re.sub(r"\W", "", text) not in letters] == []
    assert too_wide(tab) == {}


def test_the_filter_shows_one_verdict_and_any_claim_that_is_linked_to(run, visit):
    tab, claims = visit(run / "report.html"), pd.read_csv(run / "claims.csv")

    def shown():
        return {
            name.removeprefix("claim-")
            for name in tab.locator(".claim:visible").evaluate_all("all => all.map(c => c.id)")
        }

    assert shown() == set(claims.id)
    for verdict, rows in claims.groupby("verdict"):
        tab.check(f"#only-{verdict.replace(' ', '-')}")
        assert (shown(), tab.locator(".finding:visible").count()) == (set(rows.id), rows.finding.nunique())
    hidden = claims[(claims.verdict != verdict) & claims.evidence.str.contains("figures/")].id.iloc[0]
    tab.locator(f'figure a[href="#claim-{hidden}"]').first.click()
    assert shown() == {*rows.id, hidden}


def test_table_opens_a_table_that_can_be_saved(run, visit):
    tab = visit(run / "report.html")
    opened = tab.locator('[id="file-tables/resonator_noise.csv"]')
    assert not opened.locator("table").first.is_visible()
    tab.locator('.claim a[href="#file-tables/resonator_noise.csv"]', has_text="Table").first.click()
    opened.locator("table").first.wait_for(timeout=5000)
    assert "accuracy: The share of factors" in opened.inner_text()
    with tab.expect_download() as saving:
        opened.locator("a[download]").click()
    assert saving.value.path().read_bytes() == (run / "tables/resonator_noise.csv").read_bytes()


def test_every_table_on_the_page_has_a_caption_and_a_whole_key(run):
    tables, missing = read_tables(run.glob("tables/*.csv")), []
    shown = {
        link["download"].removesuffix(".csv")
        for link in parsed(run / "report.html").select(".table a[download]")
    }
    for part in load_parts().values():
        for name in shown & {*part.tables, *part.data}:
            key = display_table(name, tables[name], part.columns).key
            missing += [f"{name}.{heading}" for heading, meaning in key.items() if not meaning]
            shown.remove(name)
    assert (shown, missing) == (set(), [])


def test_the_first_screen_counts_the_verdicts_of_both_papers(run, visit):
    tab, findings = visit(run / "report.html"), pd.read_csv(run / "findings.csv").query("kind == 'empirical'")
    tab.set_viewport_size({"width": 1280, "height": 720})
    assert set(findings.paper) == {"resonator", "roleformer"}
    for paper, own in findings.groupby("paper"):
        tally = tab.locator(f'.tally:has([href="#paper-{paper}"])')
        counts = {text.strip(" .,") for text in tally.locator(".count").all_inner_texts()}
        assert counts == {f"{verdict} {count}" for verdict, count in own.verdict.value_counts().items()}
        assert tally.evaluate("tally => tally.getBoundingClientRect().bottom") < 720


def test_the_report_opens_with_the_findings_and_names_the_papers(run):
    opening = text_of(parsed(run / "report.html").body).partition("What was run")[0]
    findings = pd.read_csv(run / "findings.csv").fillna("")
    wanted = [
        *findings.statement,
        *findings.sentence,
        "Implicit Association Test (IAT)",
        "reduced representations (FHRR)",
    ]
    assert [text for text in wanted if text not in opening] == []
    credited = {
        work.get("url"): work for work in yaml.safe_load(bundled("CITATION.cff").read_bytes())["references"]
    }
    for paper in ("resonator", "roleformer"):
        work = credited[load_references()[paper].url]
        authors = [f"{author['family-names']}, {author['given-names'][0]}." for author in work["authors"]]
        facts = [*authors, f"({work['year']})", work["title"], work["url"]]
        assert [fact for fact in facts if fact.lower() not in opening.lower()] == []


def test_each_figure_links_to_its_claims_and_its_data(run):
    page, claims = parsed(run / "report.html"), pd.read_csv(run / "claims.csv")
    for part in load_parts().values():
        for name, text in part.figures.items():
            links = {link["href"] for link in page.find(id=f"file-figures/{name}.png").select("a")}
            own = claims[claims.evidence.str.contains(f"figures/{name}.png")].id
            assert links == {*("#claim-" + own), *(f"#file-tables/{table}.csv" for table in text.table)}


@pytest.mark.parametrize("page", PAGES)
def test_a_page_agrees_with_the_manifest_and_its_command_makes_the_same_run(run, quick_study, tmp_path, page):
    html, manifest = parsed(run / f"{page}.html"), json.loads((run / "manifest.json").read_text())
    encoders = [manifest[name] for name in (["meanings"] if page == "study" else ["meanings", "encoder"])]
    facts = [manifest["code_digest"], manifest["commit"] or "None"]
    facts += [f"{encoder['revision']}, in {encoder['precision']}" for encoder in encoders]
    assert [fact for fact in facts if fact not in text_of(html.find(id="versions"))] == []

    link = html.select_one('a[download$=".yaml"]')
    (tmp_path / link["download"]).write_bytes(base64.b64decode(link["href"].partition(",")[2]))
    assert text_of(html.find(id="command")) == f"snakemake --cores 2 {page} --configfile {link['download']}"
    if page == "report":
        assert "Nothing to be done" in quick_study.snakemake(
            page, "--dry-run", QUICK[0], tmp_path / link["download"]
        )


def test_a_shared_config_names_no_path_outside_the_study():
    given = {
        "about": "/r/AskHistorians",
        "transcripts": "/mnt/lab/sheet.csv",
        "mirror": "../copies",
        "meanings": {"name": "~/models/mini"},
        "iat": {"trials": "./data/iat", "means": ["/tmp/a.csv", "episodica:data/b.csv"]},
        "corpus": {"cleaning": {"drop": ["/unclear/"]}},
    }
    config = Config(**given).model_dump(mode="json")
    shared = without_paths(config)
    assert (shared["transcripts"], shared["mirror"], shared["meanings"]["name"]) == (
        "data/sheet.csv",
        None,
        "data/mini",
    )
    assert shared["iat"] == config["iat"] | {"means": ["data/a.csv", "episodica:data/b.csv"]}
    assert (shared["about"], shared["corpus"], shared["encoder"]) == (
        given["about"],
        config["corpus"],
        config["encoder"],
    )


def test_a_users_text_stays_text(run, tmp_path):
    markup, tables = "<marquee>", read_tables(run.glob("tables/*.csv"))
    changed = {name: tables[name].assign(group=markup) for name in ("corpus", "groups", "word_counts")}
    html = written_again(run, tmp_path, changed, about=markup).read_text(encoding="utf-8")
    assert (markup in html, "&lt;marquee&gt;" in html) == (False, True)
