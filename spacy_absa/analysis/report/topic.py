"""What the reviews say of one topic, category or term. Reviews are given by number."""

from collections import Counter
from dataclasses import dataclass, field

from .names import clip, fold, is_overall, slide_name
from .sides import COMPLAINTS, PRAISE

# The user's own topics, the pipeline's categories, and the things that reviews name.
TOPICS, CATEGORIES, TERMS = KINDS = ("topics", "categories", "terms")


@dataclass(slots=True, eq=False)
class Topic:
    kind: str
    spellings: Counter[str] = field(default_factory=Counter)
    reviews: dict[str, set[int]] = field(
        default_factory=lambda: {COMPLAINTS: set(), PRAISE: set()}
    )
    # The reviews that give each reason, by side and by the reason's key.
    reasons: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    given_name: str | None = None
    merged_into: "Topic | None" = None

    @property
    def name(self) -> str:
        if self.given_name:
            return self.given_name
        if self.kind == CATEGORIES:
            return slide_name(self._spelling)
        return clip(self._spelling) if self.kind == TERMS else self._spelling

    @property
    def other_names(self) -> list[str]:
        """The terms that were merged into this one, the commonest first."""
        if self.kind != TERMS:
            return []
        names = {fold(name): None for name, _ in self.spellings.most_common()}
        return [clip(name) for name in names if clip(name) != fold(self.name)]

    @property
    def is_overall(self) -> bool:
        return self.kind in (TOPICS, CATEGORIES) and is_overall(self._spelling)

    @property
    def _spelling(self) -> str:
        return max(self.spellings, key=lambda s: (self.spellings[s], s.islower()))

    def count(self, side: str) -> int:
        return len(self.reviews[side])

    def on_either_side(self) -> set[int]:
        return self.reviews[COMPLAINTS] | self.reviews[PRAISE]

    def absorb(self, other: "Topic") -> None:
        other.merged_into = self
        self.spellings.update(other.spellings)
        for side, reviews in other.reviews.items():
            self.reviews[side] |= reviews
        for reason, giving in other.reasons.items():
            self.reasons.setdefault(reason, []).extend(giving)
