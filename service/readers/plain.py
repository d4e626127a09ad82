"""Plain text, as it was saved."""

from .decoding import read_text as text_of

__all__ = ["text_of"]
