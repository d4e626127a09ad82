"""Published methods that can rank alone, each a signal faithful to its source."""

from ..options import Method
from ..signals.language_models import Perplexity
from ..signals.signal import Signal

METHODS: dict[Method, type[Signal]] = {"perplexity": Perplexity}
