"""The topics that a user asks about: names, each with an optional description."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from reprlib import repr as short

from .limits import MAX_TOPIC_LENGTH, MAX_TOPICS

Topics = Iterable[str] | Mapping[str, str | None]

NO_TOPIC_HEAD = (
    "This pipeline cannot judge topics, as it has no absa_categories. Use the "
    "ready-made pipeline `en`, or train one with that component."
)


def check_topics(topics: Topics) -> dict[str, str | None]:
    if isinstance(topics, str | bytes) or not isinstance(topics, Iterable):
        raise ValueError(
            "Topics are a list of names, or a dict from name to description, "
            f"not {short(topics)}."
        )
    pairs = (
        topics.items() if isinstance(topics, Mapping) else ((t, None) for t in topics)
    )
    checked: dict[str, str | None] = {}
    for name, description in pairs:
        if not isinstance(name, str) or not any(map(str.isalnum, name)):
            raise ValueError(f"The topic {short(name)} has no word in its name.")
        if not isinstance(description, str | None):
            raise ValueError(f"The description of {short(name)} is not a string.")
        if len(name) + len(description or "") > MAX_TOPIC_LENGTH:
            raise ValueError(
                f"The topic {short(name)} is over {MAX_TOPIC_LENGTH:,} characters "
                "long. Give a short name, and at most a sentence of description."
            )
        checked[name] = description or None
        if len(checked) > MAX_TOPICS:
            raise ValueError(f"There are over {MAX_TOPICS:,} topics. Ask for fewer.")
    return checked


def read_topics(path: Path) -> dict[str, str | None]:
    """One a line, as `name` or `name: description`. A line that starts with # is a
    comment, unless it goes on as "#1 fit" does."""
    import chardet

    data = path.read_bytes()
    text = data.decode(chardet.detect(data)["encoding"] or "utf-8")
    topics: dict[str, str | None] = {}
    for line in map(str.strip, text.removeprefix("\ufeff").splitlines()):
        if line and not re.match(r"#(?!\d)", line):
            # Before a digit, a colon is part of a name, as in "1:1 meetings".
            name, *description = re.split(r":(?!\d)|：", line, maxsplit=1)
            topics[name.strip()] = "".join(description).strip()
    if not topics:
        raise ValueError(f"{path} has no topics. Write one on each line.")
    return check_topics(topics)
