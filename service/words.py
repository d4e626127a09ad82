"""Words, as the service counts them. The engine has finer tokens of its own."""

import re

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def split_words(text: str) -> list[str]:
    """In scripts that are written without spaces, each character counts as a word."""
    return (text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)).split()


def count_words(text: str) -> int:
    return len(split_words(text))
