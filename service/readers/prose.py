"""Takes out of a document what is plainly not its author's prose, whatever its format was."""

import re
from itertools import pairwise

_GUTENBERG_START = re.compile(
    r"\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END\*? ?THE SMALL PRINT![^\r\n]{0,200}"
)
_GUTENBERG_END = re.compile(r"\*{3} ?END OF (?:THE|THIS) PROJECT GUTENBERG|End of (?:[Tt]he |this )?Project Gutenberg")
_GUTENBERG_CREDIT = re.compile(
    r"\s*(?:Produced by|E-?text prepared by|This e-?(?:book|text) was (?:produced|prepared))"
    r"(?:[^\r\n]+\r?\n){1,6}(?=\r?\n)",
    re.IGNORECASE,
)
_REFERENCES = (
    "references|reference list|list of references|(?:selected |select )?bibliography|works cited|works consulted|"
    "literature cited|sources|literatur|literaturverzeichnis|quellenverzeichnis|bibliogra(?:ph|f)ie|références|"
    "références bibliographiques|bibliograf[ií]a|referencias|referências|riferimenti bibliografici|literatuurlijst|"
    "литература|список литературы|βιβλιογραφία|المراجع|参考文献"
)
_REFERENCES_HEADING = re.compile(
    r"\n[ \t#*]{0,60}+(?=[^\r\n]{4,40}+[\r\n])"  # Passes over most lines quickly.
    rf"(?:[\dIVX]{{1,4}}\.?[ \t]+)?(?:{_REFERENCES})[ \t:*]*(?=\r?\n)",
    re.IGNORECASE,
)
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_CITATION_MARK = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?://|\bdoi\b|\bn\.\s?d\.")
_LONGEST_GAP = 200


def own_words(text: str) -> str:
    return _without_references(_without_gutenberg(text))


def _without_gutenberg(text: str) -> str:
    if "Gutenberg" not in text and "GUTENBERG" not in text:  # Many times quicker than the patterns.
        return text
    if start := _GUTENBERG_START.search(text):
        credit = _GUTENBERG_CREDIT.match(text, start.end())
        text = text[(credit or start).end() :].lstrip()
    if end := _GUTENBERG_END.search(text):
        text = text[: end.start()].rstrip()
    return text


def _without_references(text: str) -> str:
    """A heading alone is not enough: the list ends where its entries do, and an appendix after it stays."""
    kept, position = [], 0
    for heading, following in pairwise([*_REFERENCES_HEADING.finditer(text), None]):
        if heading and (end := _end_of_citations(text, heading.end(), following.start() if following else len(text))):
            kept.append(text[position : heading.start()].rstrip())
            position = end
    return "".join([*kept, text[position:]]).rstrip() if kept else text


def _end_of_citations(text: str, start: int, stop: int) -> int | None:
    end = None
    for paragraph in _PARAGRAPH.finditer(text, start, stop):
        if _is_citation(paragraph[0]):
            end = paragraph.end()
        elif paragraph.end() - (end or start) > _LONGEST_GAP:
            break
    return end


def _is_citation(paragraph: str) -> bool:
    """An entry has a year or an address, and about twice the punctuation of prose."""
    marks = len(_CITATION_MARK.findall(paragraph))
    punctuation = sum(map(paragraph.count, ".,:;()[]/，。"))
    return marks * 600 >= len(paragraph) and punctuation * 5 >= len(paragraph.split())
