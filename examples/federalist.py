"""Turn Project Gutenberg's The Federalist Papers (e-book 1404) into a corpus.

    uv run python examples/federalist.py 1404-8.txt federalist

writes `federalist/known/AUTHOR/*.txt` and the twelve papers that both Hamilton and Madison claimed as
`federalist/disputed/*.txt`. The joint papers are left out, and so are headings, by-lines, signatures and footnotes.
"""

import argparse
import re
from pathlib import Path

import chardet

JAY = {2, 3, 4, 5, 64}
MADISON = {10, 14, *range(37, 49)}
JOINT = {18, 19, 20}
DISPUTED = {*range(49, 59), 62, 63}


def papers(book: str) -> dict[int, str]:
    """Each paper from after its salutation up to its signature."""
    _, *parts = re.split(r"^FEDERALIST\.? No\. (\d+).*$", book.replace("\r\n", "\n"), flags=re.MULTILINE)
    found = {}
    for number, paper in zip(parts[::2], parts[1::2], strict=True):
        body = re.split(r"To the People of the State of New York[:.,]?", paper, maxsplit=1)[-1]
        body = re.split(r"^\s*PUBLIUS\b", body, maxsplit=1, flags=re.MULTILINE)[0]
        found[int(number)] = re.sub(r"\((?:E?\d+)\)", "", body).strip() + "\n"
    return found


def folder_of(number: int) -> str:
    if number in DISPUTED:
        return "disputed"
    return "known/" + ("Jay" if number in JAY else "Madison" if number in MADISON else "Hamilton")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path, help="the plain text of e-book 1404")
    parser.add_argument("folder", type=Path, help="where to write the corpus")
    arguments = parser.parse_args()
    if not arguments.book.is_file():
        parser.error(f"there is no file {arguments.book}")
    saved = arguments.book.read_bytes()
    found = papers(saved.decode(chardet.detect(saved)["encoding"] or "utf-8"))
    if sorted(found) != list(range(1, 86)):
        parser.error(
            f"{arguments.book} has {len(found)} of the 85 papers; it should be Project Gutenberg's e-book 1404"
        )
    for number in sorted(found.keys() - JOINT):
        path = arguments.folder / folder_of(number) / f"federalist-{number:02}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(found[number], encoding="utf-8")
    print(f"Wrote {85 - len(JOINT | DISPUTED)} known and {len(DISPUTED)} disputed papers to {arguments.folder}.")


if __name__ == "__main__":
    main()
