"""What the pages, the report and the figures call the engine's signals."""

_NAMES = {
    "linear": "Words and characters",
    "style": "Style alone",
    "perplexity": "Character trigrams",
    "long_ngrams": "Longer character runs",
    "synonyms": "Synonym choice",
    "meta": "Meta features",
    "delta": "Cosine Delta",
    "prior": "Number of known texts",
    "stylistic": "Stylistic modality",
    "lexical": "Lexical modality",
    "perplexity_modality": "Perplexity modality",
    "syntactic": "Syntactic modality",
    "flf": "First-level features",
    "msmf": "Modality meta features",
}


def signal_name(key: str) -> str:
    return _NAMES.get(key) or key[:1].upper() + key[1:].replace("_", " ")
