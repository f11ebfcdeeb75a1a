"""A PDF or Word file gives what a person sees in it, and its type tells who is speaking."""

import io
from itertools import count

import pypdfium2
import pytest
from rapidfuzz.distance import LCSseq

from episodica.corpus import read_pages
from tests.corpus import archives
from tests.corpus.interview import (
    ASKER,
    CASES,
    SPEECH,
    TELLER,
    TURNS,
    as_pdf,
    as_text,
    run,
    save_word,
    speech_of,
    words_of,
)

SECRET = "My cousin stole the takings."


def white(canvas):
    canvas.setFillGray(1)
    canvas.drawString(120, 100, SECRET)


def invisible(canvas):
    canvas.drawString(120, 100, SECRET, mode=3)


def covered(canvas, grey=0):
    canvas.drawString(120, 100, SECRET)
    canvas.setFillGray(grey)
    canvas.rect(120, 97, canvas.stringWidth(SECRET), 11, stroke=0, fill=1)


def clipped(canvas):
    window = canvas.beginPath()
    window.rect(0, 0, 10, 10)
    canvas.clipPath(window, stroke=0)
    canvas.drawString(120, 100, SECRET)


def struck(canvas):
    canvas.drawString(120, 100, SECRET)
    canvas.line(120, 103, 120 + canvas.stringWidth(SECRET), 103)


def watermark(canvas, angle=40):
    canvas.setFillGray(0.5, 0.3)
    canvas.setFont("Helvetica", 50)
    canvas.translate(150, 400)
    canvas.rotate(angle)
    canvas.drawString(0, 0, "Not for quotation")


UNSEEN = {
    **{extra.__name__: extra for extra in (white, invisible, covered, clipped, struck, watermark)},
    "whited out": lambda canvas: covered(canvas, 1),
    "level watermark": lambda canvas: watermark(canvas, 0),
}


def underlined(canvas, x, y, row):
    canvas.drawString(x, y, row)
    canvas.line(x, y - 1.5, x + canvas.stringWidth(row), y - 1.5)


def letter_by_letter(canvas, x, y, row):
    for letter in row:
        canvas.drawString(x, y, letter.strip())
        x += canvas.stringWidth(letter) + 2.2


def every_fifth(x):
    numbers = count(1)

    def draw(canvas, left, y, row):
        canvas.drawString(left, y, row)
        if not (number := next(numbers)) % 5:
            canvas.drawString(x, y, str(number))

    return draw


def with_headings(font, size):
    def draw(canvas, x, y, row):
        if row.startswith("Unit"):
            canvas.setFont(font, size)
        canvas.drawString(x, y, row)

    labelled = [(name, f"{name}: {text}") for name, text in TURNS]
    return as_pdf(
        label="", draw=draw, turns=[*labelled[:6], ("", "Unit two, on leaving home"), *labelled[6:]]
    )


def low(rows):
    return lambda name, _: (name.split()[1], rows)


def timed(_, number):
    return f"{number * 37 // 60}.{number * 37 % 60:02}", 0


PDFS = {
    "underlined": lambda: as_pdf(draw=underlined),
    "letter by letter": lambda: as_pdf(draw=letter_by_letter),
    "every fifth line, left": lambda: as_pdf(draw=every_fifth(60)),
    "every fifth line, right": lambda: as_pdf(draw=every_fifth(560)),
    "large heading": lambda: with_headings("Times-Roman", 15),
    "bold heading": lambda: with_headings("Times-Bold", 11),
    "italic": lambda: as_pdf(label="", asks_in="Times-Italic"),
    "bold with times": lambda: as_pdf(label="", asks_in="Helvetica-Bold", margin=timed),
    "bold and labelled": lambda: as_pdf(asks_in="Times-Bold"),
    "labels half a row low": lambda: as_pdf(label="", margin=low(0.6)),
    "labels a row low": lambda: as_pdf(label="", margin=low(1)),
    "labels a row low, no gaps": lambda: as_pdf(label="", margin=low(1), gap=0),
    "italic, labels a row low": lambda: as_pdf(label="", asks_in="Times-Italic", margin=low(1.1)),
    "italic, labels missing": lambda: as_pdf(
        label="", asks_in="Times-Italic", margin=lambda name, n: (name.split()[1] * (n not in {4, 9}), 0)
    ),
}


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "a.pdf").write_bytes(content)
        return tmp_path / "a.pdf"

    return saved


@pytest.mark.parametrize("extra", UNSEEN.values(), ids=UNSEEN)
def test_what_a_page_does_not_show_is_not_read(extra, saved):
    (page,) = read_pages(saved(as_pdf(extra=extra)))
    assert (page.method, page.text.split()) == ("layer", as_text("{name}: {text}").split())


@pytest.mark.parametrize("make", PDFS.values(), ids=PDFS)
def test_a_pdf_gives_the_narrators_words(make, saved):
    speech = speech_of(saved(make()))
    assert (words_of(speech), speech.doubts) == (SPEECH, ())


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_blacked_out_name_stays_out_however_the_page_is_turned_and_cropped(rotation, saved):
    document = pypdfium2.PdfDocument(CASES / "blacked-out.pdf")
    document[0].set_rotation(rotation)
    document[0].set_cropbox(30, 20, 560, 780)
    document.save(content := io.BytesIO())
    assert words_of(speech_of(saved(content.getvalue()))) == [
        w for w in SPEECH if w not in {"Bettany", "Crowe"}
    ]


@pytest.mark.parametrize("name", ["italic", "italic, labels a row low"])
def test_italic_type_shows_on_a_scan(name, saved):
    speech = speech_of(saved(archives.wrapped(archives.images(PDFS[name](), 150), 150)))
    found, truth = (archives.words(" ".join(words)) for words in (words_of(speech), SPEECH))
    assert LCSseq.similarity(found, truth) >= 0.97 * max(len(found), len(truth))


def test_a_scans_own_layer_is_used_but_for_a_blacked_out_word(saved):
    scan = archives.images((CASES / "blacked-out.pdf").read_bytes())[0]
    document = pypdfium2.PdfDocument(CASES / "blacked-out.pdf")
    page = document[0]
    for text in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]):
        pypdfium2.raw.FPDFTextObj_SetTextRenderMode(text, pypdfium2.raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    image = pypdfium2.PdfImage.new(document)
    image.set_bitmap(pypdfium2.PdfBitmap.from_pil(scan))
    image.set_matrix(pypdfium2.PdfMatrix().scale(*page.get_size()))
    page.insert_obj(image)
    page.gen_content()
    document.save(content := io.BytesIO())
    file = saved(content.getvalue())
    assert read_pages(file)[0].method == "layer"
    assert words_of(speech_of(file)) == [word for word in SPEECH if word not in {"Bettany", "Crowe"}]


def test_the_config_can_say_which_type_is_the_interviewers(saved):
    remarks = [
        (name, text if name == TELLER else "I see, and so it was for my own people.") for name, text in TURNS
    ]
    file = saved(as_pdf(label="", asks_in="Times-Italic", turns=remarks))
    assert any("in another type" in doubt for doubt in speech_of(file).doubts)
    assert words_of(speech_of(file, interviewer_type="italic")) == SPEECH


def labelled(after=""):
    return lambda name, text: run(f"{name}: {text}") + after


def stressed(name, text):
    if name == ASKER:
        return '<w:pPr><w:pStyle w:val="Question"/></w:pPr>' + run(text)
    first, second, rest = text.split(" ", 2)
    return run(f"{first} ") + run(second, "<w:i/>") + run(f" {rest}", '<w:i w:val="0"/>')


def boxed(name, text):
    box = f"<w:txbxContent><w:p>{run(f'{name}: {text}')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


STYLES = """<w:style w:styleId="Aside"><w:rPr><w:i/></w:rPr></w:style>
<w:style w:styleId="Question"><w:basedOn w:val="Aside"/></w:style>
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>"""
WORD_FILES = {
    "struck": labelled(run(SECRET, "<w:strike/>")),
    "white": labelled(run(SECRET, '<w:color w:val="ffffff"/>')),
    "blacked out": labelled(run(SECRET, '<w:highlight w:val="black"/>')),
    "hidden by a style": labelled(run(SECRET, '<w:rStyle w:val="Secret"/>')),
    "note's marker": labelled(run("12", '<w:vertAlign w:val="superscript"/>')),
    "empty control": labelled(f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here.')}</w:sdt>"),
    "heading": labelled('</w:p><w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr>' + run("My years at sea.")),
    "italic by a style": stressed,
    "text boxes": boxed,
}


@pytest.mark.parametrize("paragraph", WORD_FILES.values(), ids=WORD_FILES)
def test_a_word_file_gives_the_narrators_words(paragraph, tmp_path):
    speech = speech_of(save_word(tmp_path / "a.docx", paragraph, STYLES))
    assert (words_of(speech), speech.doubts) == (SPEECH, ())
