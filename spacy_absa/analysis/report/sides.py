"""Which polarities are complaints, and which are praise."""

from collections.abc import Collection

from ...records import CONFLICT

COMPLAINTS, PRAISE = SIDES = ("complaints", "praise")

_KNOWN: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        ("negative", "neg", "very negative", "tiêu cực", "负面", "消极"), (COMPLAINTS,)
    ),
    **dict.fromkeys(
        ("positive", "pos", "very positive", "tích cực", "正面", "积极"), (PRAISE,)
    ),
    **dict.fromkeys((CONFLICT, "mixed"), SIDES),
    **dict.fromkeys(("neutral", "neu", "trung lập", "trung tính", "中性"), ()),
}


class Sides(dict[str | None, tuple[str, ...]]):
    """The sides that each polarity counts for. `unknown` collects unexplained ones."""

    def __init__(self, complaints: Collection[str], praise: Collection[str]) -> None:
        super().__init__({None: ()})
        self.unknown: set[str] = set()
        self._named = {
            COMPLAINTS: {_key(name) for name in complaints},
            PRAISE: {_key(name) for name in praise},
        }

    def __missing__(self, polarity: str) -> tuple[str, ...]:
        key = _key(polarity)
        named = tuple(side for side in SIDES if key in self._named[side])
        if not named and key not in _KNOWN:
            self.unknown.add(str(polarity))
        self[polarity] = named or _KNOWN.get(key, ())
        return self[polarity]


def _key(polarity: str) -> str:
    return " ".join(str(polarity).lower().replace("_", " ").split())
