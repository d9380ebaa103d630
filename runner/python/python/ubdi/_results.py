"""What a model's methods return."""

from typing import NamedTuple


class Translation(NamedTuple):
    """A word of the other language."""

    word: str
    score: float
    """Its CSLS with the query."""
    mutual: bool
    """Whether the query is in turn this word's best translation."""
    confidence: float
    """The estimated chance that it is right."""


class Scores(NamedTuple):
    """Scores against known translations, over the source words that the vocabularies cover. Shares are in [0, 1]."""

    p_at_1: float
    p_at_5: float
    p_at_10: float
    mrr: float
    coverage: float
    """The share of the gold source words that have a pair in both vocabularies."""
    queries: int
    """How many source words were scored."""
    candidates: int
    """How many target words each could choose from."""
    p_at_1_interval: tuple[float, float]
    """Wilson's 95% interval."""
    identical: int
    """How many of the scored words have themselves among their translations."""
    p_at_1_without_identical: float | None
    p_at_1_with_uncovered: float
    """Over all the gold words, with each uncovered one counted wrong."""
