import pytest
from documents import questioned, saved, upload, word_document

from quillprint.service.readers import read_known

OWN, THEIRS = "These five words are mine.", "Somebody else wrote these words. " * 3


def in_word():
    document = word_document([OWN])
    document.add_paragraph(THEIRS, "Quote")
    return saved(document)


FILES = {
    "a.eml": (f"From: a@example.org\n\n{OWN}\n> {THEIRS}", "quoted or forwarded messages"),
    "a.html": (f'<script>a b c</script><main>{OWN}</main><div class="x">{THEIRS}</div>', "menus, running heads and"),
    "a.md": (f"{OWN}\n\n> {THEIRS}", "block quotations"),
    "a.docx": (in_word(), "block quotations"),
    "a.rtf": (rf"{{\rtf1 {OWN}{{\v {THEIRS}}}}}", "deleted or hidden text"),
    "a.xml": (f"<TEI><text><stage>{THEIRS}</stage><p>{OWN}</p></text></TEI>", "stage directions"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_which_much_is_left_out_says_how_much_and_why(name):
    content, reason = FILES[name]
    [text] = questioned(name, content)
    assert text.text == OWN
    assert text.omitted.startswith(f"{name} has 20 words, of which 15 were left out: {reason}")
    notes = []
    list(read_known([upload(name, content)], author="Ann", noted=notes.append))
    assert notes == [text.omitted]


@pytest.mark.parametrize(
    "body",
    [
        f"\n{OWN}\n\nFrom: Bob\nSent: Monday\nTo: Ann\n\n{THEIRS}\n[Ann] I agree.",
        f'Content-Type: text/html\n\n<p>{OWN}<div id="divRplyFwdMsg">From: Bob</div><p>{THEIRS}<p>[Ann] I agree.',
    ],
)
def test_answers_typed_into_an_unmarked_quotation_are_not_lost_in_silence(body):
    [text] = questioned("a.eml", f"From: ann@example.org\n{body}")
    assert text.text == OWN
    assert "with any answers typed into them" in text.omitted


def test_a_little_goes_without_saying():
    assert questioned("a.md", f"{OWN} " * 20 + f"\n\n> {THEIRS}")[0].omitted is None


def test_a_mailbox_of_known_texts_gets_one_note():
    mailbox = f"From - 10:02\nFrom: a@example.org\n\n{OWN}\n> {THEIRS}\n" * 30
    notes = []
    list(read_known([upload("a.mbox", mailbox)], noted=notes.append))
    assert notes == ["a.mbox has 600 words, of which 450 were left out: quoted or forwarded messages (450)."]
