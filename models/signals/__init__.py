"""The signals, one module each."""

from .delta import Delta
from .language_models import Greetings, LongNgrams, Perplexity, WordPairs
from .linear import Linear, Style
from .meta import Meta
from .signal import Signal
from .synonyms import Synonyms

FUSED: tuple[type[Signal], ...] = (Linear, Synonyms, Meta, Style, Perplexity, LongNgrams, WordPairs, Greetings, Delta)
"""Every job computes these. Threads take them in this order, so the slow ones come first."""
