"""Markdown, by way of HTML."""

import re
from typing import IO

from markdown_it import MarkdownIt

from . import plain
from .html import html_text

# Common extensions that the parser does not know, and would leave in the text.
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,100}?(?:---|\.\.\.)[ \t]*\n")
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:.*(?:\n\n? {2,}\S.*)*|\[\^[^\]\s]{1,40}\]", re.MULTILINE)


def text_of(stream: IO[bytes]) -> str:
    source = re.sub(r"\r\n?", "\n", plain.text_of(stream))
    source = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", source))
    # Writers indent the first line of a paragraph far more often than they mean a block of code by it.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    return html_text(parser.render(source))
