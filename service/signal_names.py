"""What the pages, the report and the figures call the engine's signals."""

_NAMES = {
    "linear": "Words and characters",
    "style": "Style alone",
    "perplexity": "Character trigrams",
    "long_ngrams": "Longer character runs",
    "synonyms": "Synonym choice",
    "meta": "Meta features",
    "delta": "Cosine Delta",
    "cosine_delta": "Cosine Delta, nearest text",
    "burrows_delta": "Burrows's Delta",
    "synonym1": "Synonym model 1",
    "synonym2": "Synonym model 2",
    "synonym3": "Synonym model 3",
    "word_pairs": "Word pairs",
    "edges": "Openings and closings",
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
