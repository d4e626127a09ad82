"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from .. import limits
from .reading import UnreadableError, check_size

_SAMPLE_BYTES = 1 << 16


@contextmanager
def open_text(stream: IO[bytes]) -> Iterator[IO[str]]:
    """The stream as text, with its line ends as they were saved."""
    import chardet

    encoding = chardet.detect(_telling_sample(stream), prefer_superset=True, compat_names=False)["encoding"]
    if encoding is None:
        raise UnreadableError("is not text or a kind of document that can be read. Save it as .txt, .docx or .pdf.")
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        yield text
    except UnicodeDecodeError:
        raise UnreadableError("is cut short or mixes encodings. Save it again as UTF-8.") from None
    finally:
        text.detach()


def read_text(stream: IO[bytes]) -> str:
    check_size(stream.seek(0, io.SEEK_END))
    with open_text(stream) as text:
        return text.read()


def lines_of(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.FILE_BYTES + 1):
        check_size(len(line))
        yield line


def _telling_sample(stream: IO[bytes]) -> bytes:
    """The start of the file and its first lines beyond ASCII, which in a long table may come very late."""
    stream.seek(0)
    sample = stream.read(_SAMPLE_BYTES)
    if sample.isascii() and b"\0" not in sample:
        sample = sample[:1000]
        stream.seek(0)
        while len(sample) < _SAMPLE_BYTES and (block := stream.read(_SAMPLE_BYTES)):
            if not block.isascii():
                block += stream.readline(_SAMPLE_BYTES)
                sample += b" ".join(word for word in block.split(b". ") if not word.isascii())
        return sample
    return sample + stream.read(_SAMPLE_BYTES * 3)
