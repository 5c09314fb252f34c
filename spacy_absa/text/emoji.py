"""Emoji and emoticons as words, since most encoders have no piece for them."""

import re
from functools import lru_cache
from itertools import groupby

from emoji import EMOJI_DATA, STATUS

_EMOTICONS = {
    "smiling face": r"[:;=]-?[)\]D]+|\(+-?:|\^_*\^",
    "frowning face": r">?[:;=]'?-?[(\[]+|\)+-?:|:-?/|-_+-",
    "red heart": r"<3+",
    "broken heart": r"</3+",
}
_STARS = frozenset("⭐★🌟")
# They are emoji by name only.
_SIGNS = frozenset("©®™")


@lru_cache(maxsize=1 << 13)
def emoji_name(word: str) -> str | None:
    """Empty for a part of an emoji, such as a skin tone. None for anything else."""
    if word in _STARS:
        return "star"
    if word in EMOJI_DATA and word not in _SIGNS:
        entry = EMOJI_DATA[word]
        is_part = entry["status"] == STATUS["component"]
        return "" if is_part else entry["en"].strip(":").replace("_", " ")
    names = (name for name, shape in _EMOTICONS.items() if re.fullmatch(shape, word))
    return next(names, None)


def name_emoji(words: list[str]) -> list[str]:
    """The words, with each run of one emoji named once, at its start."""
    named: list[str] = []
    for name, group in groupby(words, emoji_name):
        run = list(group)
        if name is None:
            named += run
        else:
            phrase = f"{len(run)} stars" if name == "star" else name
            named += [f" {phrase} "] + [" "] * (len(run) - 1)
    return named
