"""study.html for studies unlike the sample. The stages are called here, on fictional interviews."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from episodica import artifacts
from episodica.cli import app
from episodica.corpus import corpus_table
from episodica.corpus.clean import lines
from episodica.corpus.read import pages
from episodica.corpus.sheet import list_transcripts
from episodica.encoder.settings import MEANINGS_ENCODER, REVISIONS
from episodica.experiments.iat import iat_fit, iat_times
from episodica.experiments.study import comparisons, selves, sentences, study_page
from episodica.experiments.study.settings import narrator_rows
from episodica.experiments.study.summary import group_results
from episodica.report import figures, tables
from episodica.report.page import Rerun, load_references
from episodica.report.parts import figures_of
from episodica.runs.config import Config
from episodica.runs.manifest import Provenance
from episodica.tables import write_csv
from tests.report.browser import dead_links, too_wide
from tests.study import career
from tests.workflow.driver import CHECKOUT, new_study

pytestmark = pytest.mark.xdist_group("study page")

MANUAL = (CHECKOUT / "docs/study.md").read_text(encoding="utf-8")
CONFIG = yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
DESIGN = CONFIG["design"]
NO_TARGETS = {"attributes": DESIGN["attributes"]}
ENCODER = {
    "name": MEANINGS_ENCODER,
    "revision": REVISIONS[MEANINGS_ENCODER],
    "precision": "float32",
    "device": "cpu",
}
PROVENANCE = dict(Provenance(episodica="1", meanings=ENCODER))


@pytest.fixture(scope="module")
def data(tmp_path_factory, vocabulary):
    """The manual's files, each with its lines and sentences beside it."""
    folder, settings = tmp_path_factory.mktemp("data"), Config().corpus
    career.write_files(folder)
    for file in list(folder.glob("interviews/*")):
        pages.run(file, ".txt", "eng", settings.pages, 1, file.with_suffix(".pages"))
        lines.run(file.with_suffix(".pages"), "", "", settings.cleaning, file.with_suffix(".lines"))
        sentences.run(file.with_suffix(".lines"), vocabulary, None, file.with_suffix(".sentences"))
    return folder


@pytest.fixture
def study(data, vocabulary, tmp_path):
    """Makes the page. `sheet` edits each transcript's row, and `edit` the tables."""

    def made(design, *, sheet=lambda row: row, effects=None, iat=None, edit=None, draws=False, left_out=()):
        config = Config(design=design, iat=CONFIG["iat"] | (iat or {}) if effects else iat or {})
        design, iat = config.design, config.iat
        rows = [row for row in map(sheet, list_transcripts(data / "interviews.csv")) if row]
        described, (said, compared, times, fitted) = (
            [row.description for row in rows],
            (tmp_path / n for n in "abcd"),
        )
        spoken, split = ([row.path.with_suffix(kind) for row in rows] for kind in (".lines", ".sentences"))
        selves.run(spoken, split, described, narrator_rows(rows, design), design, said)
        comparisons.run(said, vocabulary, None, 2000, compared)
        if trials := effects and tmp_path / "iat.csv":
            career.trials(effects).to_csv(trials, index=False)
        means = [tmp_path / name for name in iat.means]
        iat_times.run(
            trials, means, None, iat.group_column, None, "trials", iat.reading, iat.scoring, design, times
        )
        iat_fit.run(said, vocabulary, times, None, design, 3, 200, 200, 0, fitted)

        for folder in ("tables", "figures"):
            (tmp_path / folder).mkdir(exist_ok=True)
        listed = [tmp_path / f"tables/{name}.csv" for name in ("corpus", "left_out")]
        corpus_table.run(spoken, described, design.self_words, left_out, listed)
        for path in (said, compared, times, fitted):
            stored = artifacts.read(path, None)
            for name in set(stored.table_names) - {"covariates"}:
                write_csv(
                    (edit or {}).get(name, lambda table: table)(stored.table(name)),
                    tmp_path / f"tables/{name}.csv",
                )
        files, images = list(tmp_path.glob("tables/*")), []
        for part in ("study", "iat"):
            own = [tmp_path / f"figures/{name}.png" for name in figures_of(part, f"{part}_figures")]
            figures.run(part, files, own) if draws else [image.touch() for image in own]
            images += own
        rerun = Rerun(
            targets=["study"], config=config.model_dump(), moved=False, commit=None, code_digest="0"
        )
        page, summary = tmp_path / "study.html", tmp_path / "study.txt"
        study_page.run(files, images, False, rerun, PROVENANCE, [page, summary])

        html = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
        for hidden in html.select("pre"):
            hidden.decompose()
        text, methods = (
            " ".join(part.get_text(" ").split()) for part in (html.body, html.select_one(".methods"))
        )
        assert re.findall(r"\bnan\b|\bcoast|pleasant| [,.;)] |\( ", methods + summary.read_text()) == []
        assert re.findall(r"\bnan\b|\bcoast|pleasant", text) == []
        cited = [work for work in load_references().values() if f"{work.cited_as}, {work.year}" in methods]
        assert [
            work.title in item.text for work, item in zip(cited, html.select(".references li"), strict=True)
        ] == [True] * len(cited)
        return SimpleNamespace(
            file=page,
            text=text,
            methods=methods,
            results=summary.read_text(encoding="utf-8").splitlines(),
            shown=[table["id"].removeprefix("table-") for table in html.select(".published")],
            tables=tables.read_tables(files),
        )

    return made


def test_the_manuals_study_gives_what_the_manual_prints(study, data):
    page = study(DESIGN, effects=career.EFFECTS_MS)
    printed = re.search(r"```text\n(.*?)```", MANUAL, re.DOTALL)[1]
    results = [" ".join(result.split()) for result in printed.partition("\nOpen")[0].split("\n- ")[1:]]
    assert [re.sub(r"\d", "", line) for line in results] == [re.sub(r"\d", "", line) for line in page.results]
    for name, shown in zip(("interviews", "iat"), re.findall(r"```csv\n(.*)", MANUAL), strict=True):
        assert (data / f"{name}.csv").read_text().startswith(shown)

    row = page.tables["comparisons"].iloc[0]
    for figure in (
        f"{row.effect_size:.2f}",
        f"{row.detectable_effect:.2f}",
        f"{row.p_narrators:.3f}"[1:],
        f"{row.p_words:.3f}"[1:],
    ):
        assert (figure in page.results[0], figure in page.text.partition("Table 3.")[2]) == (True, True)
    assert " ".join(page.shown) == "groups words comparisons unadjusted times differences_in_d prediction fit"
    for phrase in (
        "the group and age as terms",
        "algorithm D4",
        "plus 600 ms",
        "(0 of 24)",
        "speech swapped",
    ):
        assert phrase in page.methods
    assert not re.search("Holm|within pairs|optical|Dialect", page.methods)


@pytest.mark.parametrize("order", [1, -1])
def test_a_difference_is_stated_the_right_way_round(study, order):
    design = NO_TARGETS | {"groups": [{"name": "men"}, {"name": "women"}][::order]}
    found = {"comparisons": lambda table: table.assign(verdict="the groups differ")}
    page = study(design, edit=found, left_out=[("<b>silent.txt", "men")])
    assert "The sheet leaves out 1 transcript: <b>silent.txt." in page.text
    assert len(page.results) == 1
    assert "“men” lean more to “career”, and less to “family”, than “women”." in page.results[0]
    assert (page.shown, "IAT" in page.text) == (["groups", "words", "comparisons"], False)


@pytest.mark.parametrize(
    ("p_narrators", "p_words", "reading"),
    [(0.01, 0.3, "often do on random ones."), (0.03, 0.04, "is allowed for."), (0.3, 0.01, "are excluded.")],
)
def test_a_difference_that_is_not_found_says_why(p_narrators, p_words, reading):
    numbers = dict.fromkeys(["effect_size", "effect_size_low", "effect_size_high", "detectable_effect"], 1.0)
    row = {"group": "a", "other": "b", "primary": True, "verdict": "no difference found", "p": 0.3}
    table = pd.DataFrame([row | numbers | {"narrators": 12, "p_narrators": p_narrators, "p_words": p_words}])
    groups = pd.DataFrame({"group": ["a", "b"], "narrators": [6, 9]})
    (result,) = group_results(Config().design, {"comparisons": table, "groups": groups})
    assert "Of 15 narrators, the 12 matched with the other group inform it." in result.detail
    assert result.detail.endswith(reading)


def test_one_group_is_described_and_not_compared(study):
    design = DESIGN | {"groups": [{"name": "women", "target": "female", "participants": "all"}]}
    scoring = {"algorithm": "D5", "exclusions": "paper", "deviation": "before"}
    page = study(
        design, sheet=lambda row: row.group == "women" and row, effects={"any": 100}, iat={"scoring": scoring}
    )
    assert "“women” says of itself leans more to “family”" in page.results[0]
    assert page.results[-1].startswith("The prediction has the direction of the IAT.")
    assert page.shown == ["groups", "words", "times", "prediction", "fit"]
    for phrase in ("or under 400 ms", "two standard deviations", "taken before", "any trial under 300 ms"):
        assert phrase in page.methods
    assert not re.search("linear model|swapped", page.methods)


def test_pairs_and_dialect_enter_the_methods_and_targets_alone_give_a_prediction(study):
    page = study(DESIGN | {"covariates": ["Dialect"]}, sheet=lambda row: replace(row, pair=row.narrator[1:]))
    assert "the group, Dialect and the narrator's pair as terms" in page.methods
    assert "within pairs" in page.methods
    assert (page.shown[-1], "a prediction alone" in page.text, "We scored" in page.methods) == (
        "prediction",
        True,
        False,
    )


@pytest.mark.slow
def test_many_small_groups_with_awkward_names_stay_text_and_fit(study, visit):
    names = [
        "<b>Zoë & co</b>",
        "007",
        "$x^$ =1",
        "Donaudampfschifffahrtskapitänswitwen" * 2,
        "NA",
        "Ελληνίδες",
    ]
    attributes = [
        DESIGN["attributes"][0] | {"name": "<i>métier</i>"},
        DESIGN["attributes"][1] | {"name": "1"},
    ]
    groups = [{"name": name, "participants": "all"} for name in names]

    def sheet(row):
        return row.narrator != "M06" and replace(row, group=names[int(row.narrator[1:]) - 1])

    page = study(
        DESIGN | {"attributes": attributes, "groups": groups}, sheet=sheet, effects={"any": 90}, draws=True
    )
    assert page.results[0].startswith("None of the 15 comparisons between groups can be tested. ")
    assert [name for name in [*names, "<i>métier</i>"] if f"“{name}”" not in page.methods] == []
    assert "Holm" in page.methods
    tab = visit(page.file)
    assert (dead_links(tab), too_wide(tab)) == ([], {})


@pytest.mark.parametrize(
    ("effects", "result"),
    [
        ({"female": 0, "male": 0}, "The prediction is neither supported nor contradicted by the IAT."),
        ({"female": -150, "male": -150}, "The prediction fails on the IAT."),
        ({"female": 300, "male": -100}, "The prediction from “men” has the wrong direction."),
    ],
)
def test_the_fit_is_stated_as_it_falls(study, effects, result):
    page = study(DESIGN, effects=effects)
    assert result in page.results[-1]
    assert ("showed no clear effect" in page.results[1]) == (effects["male"] == 0)


def test_published_means_have_no_d_and_a_vast_effect_is_not_identified(study, tmp_path):
    times = [(group, *cell) for group in ("male", "female") for cell in (("male", 100), ("female", 90_000))]
    pd.DataFrame(times, columns=["group", "pairing", "ms"]).to_csv(tmp_path / "2019.csv", index=False)
    page = study(DESIGN, iat={"means": ["2019.csv"]})
    assert page.results[1].startswith("In “2019”, “male” participants took 100 ms for “male with career”")
    assert page.results[-1].startswith("The fit to the IAT is not identified.")
    assert ("mean latencies from 2019" in page.methods, "We scored" in page.methods) == (True, False)


@pytest.mark.slow
def test_the_manuals_commands_lead_from_init_to_the_page(tmp_path):
    study = new_study(tmp_path)
    career.write_files(study.folder / "data")
    (study.folder / "config/career.yaml").write_text(yaml.safe_dump(CONFIG))
    for command in re.findall(r"^(?:snakemake|episodica iat) .*", MANUAL, re.MULTILINE):
        output = study.call(*command.split())
    assert output.endswith("Open results/career/study.html\n")
    assert "table-power" in (study.folder / "results/career/study.html").read_text(encoding="utf-8")


def test_init_leads_to_the_studys_page(tmp_path):
    printed = CliRunner().invoke(app, ["init", str(tmp_path)]).output
    assert ("snakemake --cores 2 study\n" in printed, "results/default/study.html" in printed) == (True, True)
