"""The questions that can be asked, and their options: one definition for every interface."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Kind = Literal["attribute", "verify", "rolling", "evaluate", "map"]
Method = Literal["fusion", "perplexity", "synonym1", "synonym2", "synonym3", "flf", "msmf", "delta", "cosine-delta"]
Modality = Literal["stylistic", "lexical", "perplexity", "syntactic"]


class Options(BaseModel):
    """How to answer. An option that does not concern a kind of job has no effect on it."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    closed_set: bool = Field(default=False, description="The writer is certainly one of the candidates.")
    keep_typography: bool = Field(
        default=False, description="Use quotes, dashes and spacing as evidence: for texts that their authors typed."
    )
    mask_content: bool = Field(default=False, description="Mask content words and names, so that only style counts.")
    method: Method = Field(default="fusion", description="Rank by one published method instead of all the signals.")
    mfw: int = Field(default=2000, ge=2, le=20000, description="How many of the most frequent words Delta uses.")
    culling: int = Field(
        default=0, ge=0, le=100, description="Delta uses only words found in at least this percentage of the texts."
    )
    top: int = Field(default=10, ge=1, le=10000, description="How many candidates to list.")
    together: bool = Field(default=False, description="Treat the questioned texts as one writer's, with one result.")
    explain: bool = Field(default=False, description="Add the evidence to each result.")
    against: str | None = Field(default=None, description="The rival in the evidence; by default the runner-up.")
    author: str | None = Field(default=None, description="The author to verify; by default each text's own claim.")
    modality: Modality | None = Field(default=None, description="Map by one modality instead of Cosine Delta.")

    def for_training(self) -> "Options":
        """Only the options that change the trained model."""
        delta = {"mfw", "culling"} if self.method in ("delta", "cosine-delta") else set()
        return Options(**self.model_dump(include={"keep_typography", "mask_content", "method"} | delta))


def answers_each_text(kind: Kind, options: Options) -> bool:
    """Whether every questioned text gets its own result, so that a job can be shared out in chunks."""
    return kind == "rolling" or (kind in ("attribute", "verify") and not options.together)
