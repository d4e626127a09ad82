from email.message import EmailMessage

import pytest
from documents import fault_in, pairs_in, text_in

OWN = "Thanks, Zoë.\n\nFrom here it looks fine."


def message(body, sender="Ann Lee <Ann@example.org>", **content):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "bob@example.org", "Re: plans"
    mail.set_content(body, **content)
    return mail


@pytest.mark.parametrize(
    "body",
    [
        OWN,
        f"{OWN}\n\nOn Mon, 3 May 2021 at 10:02, Bob <bob@example.org>\nwrote:\n\n> Quoted.\n>> Older.",
        f"Am 03.05.21 um 10:02 schrieb Bob:\n> Quoted.\n\n{OWN}",
        OWN.replace("\n\n", "\n\n> Quoted.\n\n"),
        f"{OWN}\n\n-----Original Message-----\nFrom: Bob\n\nQuoted.",
        f"{OWN}\n\n________________________________\nFrom: Bob\nSent: Monday\nTo: Ann\n\nQuoted.",
        f"{OWN}\n\n---------- Forwarded message ---------\nQuoted.",
        f"{OWN}\n\nOn 3 May 2021, at 10:02, Bob wrote:\n\nQuoted without marks.",
        f"{OWN}\n\n-- \nAnn Lee, Sales",
        f"{OWN}\n\nSent from my iPhone",
    ],
)
def test_a_message_loses_its_headers_quotations_and_signature(body):
    assert pairs_in("Re_ plans.eml", bytes(message(body))) == [("ann@example.org", OWN)]


@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("latin-1", "quoted-printable"), ("utf-8", "8bit")])
def test_transfer_encodings_are_undone_and_attachments_left(charset, cte):
    mail = message(OWN, charset=charset, cte=cte)
    mail.add_alternative("<p>The same in HTML.</p>", subtype="html")
    mail.add_attachment("Somebody else's file.", filename="notes.txt")
    assert text_in("a.eml", bytes(mail)) == OWN


def test_a_message_in_html_alone_loses_its_quotation():
    body = '<p>Thanks, Zoë.<p>From here it looks fine.</p><div class="gmail_quote">Bob wrote:<blockquote>Quoted.'
    assert text_in("a.eml", bytes(message(body, subtype="html"))) == OWN


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_a_mailbox_is_a_corpus_of_its_senders(name):
    messages = [
        message(OWN),
        message("> Only quoted.", "bob@example.org"),
        message("Later.", "A. Lee <ann@example.org>"),
    ]
    mailbox = b"".join(b"From - Mon May  3 10:02:00 2021\n" + bytes(mail) + b"\n" for mail in messages)
    told = []
    assert pairs_in(name, mailbox, skipped=told.append) == [("ann@example.org", OWN), ("ann@example.org", "Later.")]
    assert told == [f"{name}, message 2, has no words of its own and was left out."]


def test_an_encrypted_message_says_so():
    assert "encrypted" in fault_in("a.eml", "From: a@example.org\nContent-Type: application/pkcs7-mime\n\nAAAA")
