from concurrent.futures import ThreadPoolExecutor

import pytest
from documents import KNOWN, demo_paragraphs, fault_in, pdf_of, text_in, typeset

FULL = "and the line runs on as far as the right margin of this page allows it to go"


def page_text(*lines):
    """A line is a string at the margin, or (x, string)."""
    placed = [line if isinstance(line, tuple) else (72, line) for line in lines]
    return text_in("a.pdf", pdf_of([[(x, 690 - 13 * at, 10, line) for at, (x, line) in enumerate(placed)]]))


@pytest.mark.parametrize("path", sorted(KNOWN.glob("*/The storm.txt")), ids=lambda path: path.parent.name)
def test_paragraphs_come_back_without_running_heads_or_page_numbers(path):
    paragraphs = demo_paragraphs(path)
    pages = typeset(paragraphs)
    assert len(pages) > 1
    assert text_in("a.pdf", pdf_of(pages)) == "\n\n".join(paragraphs)


def test_ligatures_and_the_typesetters_hyphens_are_undone_but_not_the_writers():
    text = page_text("The \x01rst attri-", "bution was well-", "known, as well as known to be Anglo-", "Saxon.")
    assert text == "The first attribution was well-known, as well as known to be Anglo-Saxon."


def test_an_indented_quotation_goes():
    quotation = [(108, "somebody else wrote these words, which stand in from both sides")] * 2 + [(108, "like this.")]
    text = page_text(
        FULL, FULL, "as she says:", *[(108, "Somebody" + quotation[0][1][8:]), *quotation[1:]], "So it is,", FULL
    )
    assert "else" not in text
    assert text.count(FULL) == 3


def test_a_footnote_and_its_mark_go():
    body = [(72, 300, 10, FULL), (72, 287, 10, "until it ends."), (156, 291, 6, "1"), (166, 287, 10, "Then more.")]
    note = [(72, 103, 5, "1"), (78, 100, 8, "A note in small type.")]
    assert text_in("a.pdf", pdf_of([body + note])) == f"{FULL} until it ends. Then more."


def test_a_page_without_text_is_taken_for_a_scan():
    assert "OCR" in fault_in("a.pdf", pdf_of([[]]))


def test_an_encrypted_file_says_so():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<00> <00>]"
    assert "encrypted" in fault_in("a.pdf", pdf_of([[(72, 700, 10, FULL)]], lock))


def test_many_threads_read_at_once():
    source = pdf_of(typeset(demo_paragraphs(next(KNOWN.glob("*/*.txt")))))
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(text_in, ["a.pdf"] * 24, [source] * 24)) == {text_in("a.pdf", source)}
