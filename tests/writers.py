"""Seeded nonsense by invented writers, each with their own taste in common words. For tests of the service."""

import random

AUTHORS = ("Ash", "Birch", "Cedar")
_WORDS = (  # noqa: SIM905
    "the of and to a in that it was he for on is with as his at by had not but from this they which or were all "
    "upon while whilst there when would been their so if no what some very more then than into such only must "
    "house river letter morning garden window road winter friend table great little old quiet walked said found"
).split()


def text_by(author, seed, words=250):
    taste = random.Random(author)
    weights = [taste.random() ** 3 + 0.02 for _ in _WORDS]
    chance = random.Random(f"{author} {seed}")
    drawn = chance.choices(_WORDS, weights, k=words)
    length = taste.randint(8, 16)
    return " ".join(" ".join(drawn[at : at + length]).capitalize() + "." for at in range(0, words, length))


def known_rows(authors=AUTHORS, seed="known", each=6):
    """Another `seed` makes another corpus, and so another model."""
    return [
        {"author": author, "id": f"{author}-{number}", "text": text_by(author, f"{seed} {number}")}
        for author in authors
        for number in range(each)
    ]


def questioned_rows(count, words=40):
    return [{"id": f"q{number}", "text": text_by(AUTHORS[number % 3], number, words)} for number in range(count)]
