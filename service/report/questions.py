"""The questions and their options in readers' words, and which options concern which question."""

from typing import NamedTuple

from ...models.options import Kind, Method, Modality, Options


class Wording(NamedTuple):
    name: str
    question: str
    answer: str


KINDS: dict[Kind, Wording] = {
    "attribute": Wording("Attribution", "Who wrote this?", "A ranking of the authors, or none of them."),
    "verify": Wording("Verification", "Did this person write it?", "A likelihood ratio, for one text or a class."),
    "rolling": Wording("Rolling attribution", "Where does the hand change?", "The author of each passage."),
    "map": Wording("Map", "Who writes like whom?", "A dendrogram and a map of the texts."),
    "evaluate": Wording("Evaluation", "How reliable is this corpus?", "Error rates on texts held out."),
}

METHODS: dict[Method, str] = {
    "fusion": "All signals together",
    "perplexity": "Character-trigram perplexity",
    "synonym1": "Synonyms, Clark and Hannon's model 1",
    "synonym2": "Synonyms, Clark and Hannon's model 2",
    "synonym3": "Synonyms, Clark and Hannon's model 3",
    "flf": "First-level features (Solorio et al.)",
    "msmf": "Modality meta features (Solorio et al.)",
    "delta": "Burrows's Delta",
    "cosine-delta": "Cosine Delta",
}

MODALITIES: dict[Modality, str] = {
    "stylistic": "Twelve stylistic measures",
    "lexical": "Words",
    "perplexity": "Character-trigram perplexities",
    "syntactic": "Syntax",
}

_TRAINED: tuple[Kind, ...] = ("attribute", "verify", "rolling", "evaluate")
KINDS_WITH: dict[str, tuple[Kind, ...]] = {
    "author": ("verify",),
    "reference": ("verify",),
    "method": _TRAINED,
    "modality": ("map",),
    "mfw": tuple(KINDS),
    "culling": tuple(KINDS),
    "closed_set": ("attribute", "rolling", "evaluate"),
    "together": ("attribute", "verify"),
    "mask_content": tuple(KINDS),
    "keep_typography": tuple(KINDS),
    "top": ("attribute",),
}


def settings(kind: Kind, options: Options) -> list[tuple[str, str, bool]]:
    """The options that bear on an answer: each one's name, its value, and whether that is not the default."""
    by_delta = options.modality is None if kind == "map" else options.method in ("delta", "cosine-delta")
    worded = {
        "method": ("Method", METHODS[options.method]),
        "modality": ("Distance", MODALITIES[options.modality] if options.modality else METHODS["cosine-delta"]),
        "mfw": by_delta and ("Most frequent words", f"{options.mfw:,}"),
        "culling": by_delta and ("Culling", f"{options.culling}%"),
        "closed_set": ("Writer", "one of the candidates" if options.closed_set else "may be none of the candidates"),
        "together": options.together and ("Texts", "taken together, as one writer's"),
        "mask_content": ("Content words", "masked" if options.mask_content else "used"),
        "keep_typography": ("Typography", "kept" if options.keep_typography else "made uniform"),
    }
    return [
        (*words, getattr(options, name) != Options.model_fields[name].default)
        for name, words in worded.items()
        if words and kind in KINDS_WITH[name]
    ]
