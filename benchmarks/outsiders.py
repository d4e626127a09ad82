"""How often texts by outsiders get a name with default options, once their authors are taken out of the corpus."""

from collections.abc import Iterator
from random import Random

from corpora import Row, as_known, as_questioned, grouped, parser, print_table, read

from quillprint.models import engine
from quillprint.models.options import Options

NOVEL_CHARACTERS = 300_000  # The start of each novel is as hard to place as the whole, and quicker.


def measure(case: str, problems: list[tuple[list[Row], list[Row]]]) -> list[object]:
    outsiders, insiders = [], []
    for known, questioned in problems:
        authors = grouped(known)
        results = engine.answer(
            "attribute", engine.train(as_known(known), Options()), as_questioned(questioned), Options()
        )
        for row, result in zip(questioned, results, strict=True):
            if row["author"] in authors:
                insiders.append(result.author == row["author"])
            else:
                outsiders.append(result.author is None)
    return [case, *(f"{sum(found)} of {len(found)}" for found in (outsiders, insiders))]


def subsets(known: list[Row], questioned: list[Row], candidates: int, draws: int) -> list[tuple[list[Row], list[Row]]]:
    """Each draw asks about its candidates' texts and those of up to six outsiders."""
    problems, random = [], Random(0)
    for _ in range(draws):
        authors = random.sample(sorted(grouped(known)), len(grouped(known)))
        inside, asked = set(authors[:candidates]), set(authors[: candidates + 6])
        problems.append(
            ([row for row in known if row["author"] in inside], [row for row in questioned if row["author"] in asked])
        )
    return problems


def cases(sets: dict[str, tuple[list[Row], list[Row]]]) -> Iterator[list[object]]:
    known, disputed = sets["federalist"]
    held_out = grouped(known)["Hamilton"][::4]
    others = [row for row in known if row["author"] != "Madison" and row not in held_out]
    yield measure("The Federalist without Madison", [(others, held_out + grouped(known)["Madison"] + disputed)])
    known, questioned = ([row | {"text": row["text"][:NOVEL_CHARACTERS]} for row in rows] for rows in sets["novels-en"])
    for candidates, draws in (3, 5), (15, 3):
        # A novelist has one questioned book, so the outsiders' other two are asked about as well.
        problems = [
            (inside, asked + [row for row in known if row not in inside and row["author"] in grouped(asked)])
            for inside, asked in subsets(known, questioned, candidates, draws)
        ]
        yield measure(f"English novels, {candidates} candidates", problems)
    yield measure("German passages, 3 candidates", subsets(*sets["novels-de"], 3, 5))
    yield measure("German passages, 18 candidates", subsets(*sets["novels-de"], 18, 1))
    yield measure("PAN 2011 Small, 3 candidates", subsets(*sets["pan11-small"], 3, 8))


def main() -> None:
    corpora = parser(__doc__).parse_args().corpora
    names = "federalist", "novels-en", "novels-de", "pan11-small"
    sets = {name: (read(corpora, name), read(corpora, name, "questioned")) for name in names}
    print_table(["Case", "Outsiders' texts with no name", "Candidates' texts rightly named"], cases(sets))


if __name__ == "__main__":
    main()
