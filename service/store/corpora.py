"""A workspace's corpora and their known texts."""

from collections.abc import Iterable

from ...models.texts import KnownText
from ..schemas import Corpus, CorpusSummary, KnownTextPage, KnownTextQuery, KnownTextRead, TextsAdded


class Corpora:
    def add(self, name: str, texts: Iterable[KnownText]) -> TextsAdded:
        """Adds all of the texts or none, creating the corpus. Those that it already has are not added again."""
        raise NotImplementedError

    def all(self) -> list[CorpusSummary]:
        """By name."""
        raise NotImplementedError

    def describe(self, name: str) -> Corpus:
        """With each author's amount of text, and what would mislead."""
        raise NotImplementedError

    def erase(self, name: str) -> None:
        """Cancels the unfinished jobs that need it; finished ones keep their rankings and lose their evidence."""
        raise NotImplementedError

    def texts(self, name: str, query: KnownTextQuery) -> KnownTextPage:
        """By author, then id."""
        raise NotImplementedError

    def text(self, name: str, key: str) -> KnownTextRead:
        raise NotImplementedError

    def erase_text(self, name: str, key: str) -> None:
        """Has the same effect as `erase` on the jobs that were asked of this text. The corpus stays, even if empty."""
        raise NotImplementedError
