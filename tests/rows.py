"""The synthetic writers' texts as the API takes them."""

from functools import cache

from writers import Writer

AUTHORS = ("Ash", "Birch", "Cedar")
_writer = cache(Writer)


def text_by(author, seed, words=250):
    return _writer(author).write(words, seed)


def known_rows(authors=AUTHORS, seed="known", each=6):
    """Another `seed` makes another corpus, and so another model."""
    return [
        {"author": author, "id": f"{author}-{number}", "text": text_by(author, f"{seed} {number}")}
        for author in authors
        for number in range(each)
    ]


def questioned_rows(count, words=40):
    return [{"id": f"q{number}", "text": text_by(AUTHORS[number % 3], number, words)} for number in range(count)]
