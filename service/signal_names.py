"""What the pages, the report and the figures call the engine's signals."""

_NAMES = {
    "linear": "Words and characters",
    "style": "Style alone",
    "perplexity": "Character trigrams",
    "synonyms": "Synonym choice",
    "meta": "Meta features",
}


def signal_name(key: str) -> str:
    return _NAMES.get(key) or key[:1].upper() + key[1:].replace("_", " ")
