"""One short fictional interview, and ways to save it. The files in cases/ hold the same interview."""

import textwrap
import zipfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from episodica.corpus import CleaningSettings, find_speech, read_pages

CASES = Path(__file__).with_name("cases")
ASKER, TELLER = "Nessa Varrow", "Orrin Teague"
TURNS = [tuple(row.split(": ", 1)) for row in (CASES / "control.txt").read_text().splitlines() if row]
SPEECH = (CASES / "narrator.txt").read_text().split()


def speech_of(path, speaker="", **settings):
    return find_speech(read_pages(path, threads=1), speaker, CleaningSettings(**settings))


def words_of(speech):
    return " ".join(line.text for line in speech.lines()).split()


def as_text(form, between="\n"):
    """`form` may use {name}, {text}, {n}, and the time as {m} and {s}."""
    rows = (
        form.format(name=name, text=text, n=n + 1, m=n * 37 // 60, s=n * 37 % 60)
        for n, (name, text) in enumerate(TURNS)
    )
    return between.join(rows) + "\n"


def draw_row(canvas, x, y, row):
    canvas.drawString(x, y, row)


def as_pdf(
    *, label="{}: ", margin=None, asks_in="Times-Roman", draw=draw_row, extra=None, turns=TURNS, gap=1
):
    """`margin(name, n)` gives a label and how many rows below its turn's first it stands."""
    canvas, y = Canvas(None, (612, 792), invariant=True), 750
    for number, (name, text) in enumerate(turns):
        if margin:
            beside, drop = margin(name, number)
            canvas.setFont("Times-Roman", 11)
            canvas.drawString(40, y - 13 * drop, beside)
        canvas.setFont(asks_in if name == ASKER else "Times-Roman", 11)
        for row in textwrap.wrap(label.format(name) + text, 66):
            draw(canvas, 120, y, row)
            y -= 13
        y -= 13 * gap
    if extra:
        extra(canvas)
    canvas.showPage()
    return canvas.getpdfdata()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def save_word(path, paragraph, styles="", extra=""):
    """`paragraph(name, text)` gives the XML within each turn's paragraph."""
    spaces = 'xmlns:w="urn:w" xmlns:mc="urn:mc"'
    body = "".join(f"<w:p>{paragraph(*turn)}</w:p>" for turn in TURNS)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr(
            "word/document.xml", f"<w:document {spaces}><w:body>{body}{extra}</w:body></w:document>"
        )
        package.writestr("word/styles.xml", f"<w:styles {spaces}>{styles}</w:styles>")
    return path
