"""Which terms count together: forms of a word, synonyms, and the user's own rules."""

import re
from collections.abc import Collection
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

import inflection

from ...data.tables.lines import numbered_lines
from .names import clip, fold, tidy

IGNORE = "ignore"
# Inflecting is slow, so only terms that might be English plurals are tried.
PLURAL_ENDINGS = ("s", "men", "children", "people", "mice")

# For each folded term, the name that it counts under, or None to ignore it.
Rules = dict[str, str | None]


class Merger(NamedTuple):
    """Terms that count as one, and their name if the user chose it."""

    name: str | None
    terms: list[str]


def read_rules(path: Path) -> Rules:
    """Lines such as `staff: crew, cabin crew` and `ignore: thing, Amazon`."""
    rules: Rules = {}
    for number, line in numbered_lines(path):
        if line.lstrip().startswith("#"):
            continue
        place = f"{path}, line {number}"
        first, *rest = map(tidy, re.split("[:：]", line, maxsplit=1))
        if not first or ("," in first and not rest):
            raise ValueError(
                f"{place}: expected `name: term, term` or `ignore: term, term`."
            )
        name = None if fold(first) == IGNORE else first
        terms = map(tidy, re.split("[,;，、]", "".join(rest)))
        for term in filter(None, (name, *terms)):
            earlier = rules.setdefault(fold(term), name)
            if fold(earlier or "") != fold(name or ""):
                raise ValueError(
                    f"{place}: {clip(term)!r} is already under "
                    f"{clip(earlier or IGNORE)!r}. Keep it on one of the lines."
                )
    return rules


def merge_terms(terms: Collection[str], rules: Rules) -> list[Merger]:
    """Divide folded terms into those that count as one, less the ignored ones."""
    with as_file(files(__package__) / "synonyms.txt") as path:
        usual = read_rules(path)
    known = {*terms, *rules, *usual}
    # A rule for `stewards` covers `steward`, unless that has a rule of its own.
    rules = {_base_form(term, known): name for term, name in rules.items()} | rules
    mergers: dict[tuple[bool, str], Merger] = {}
    for term in terms:
        base = _base_form(term, known)
        synonym = usual.get(base) or base
        ruled = next((form for form in (term, base) if form in rules), None)
        # A name that the user keeps or gives takes its usual synonyms along.
        if ruled is None and rules.get(synonym):
            ruled = synonym
        if ruled is None:
            mergers.setdefault((False, synonym), Merger(None, [])).terms.append(term)
        elif name := rules[ruled]:
            mergers.setdefault((True, fold(name)), Merger(name, [])).terms.append(term)
    return list(mergers.values())


def _base_form(term: str, known: Collection[str]) -> str:
    """`pizza` for `pizzas` and `delay` for `delayed`, only where that is known too.

    Inflection rules misfire (olives, olife), but rarely onto another real term.
    """
    stems = [stem for stem in (term[:-1], term[:-2]) if stem in known]
    # Shorter words, such as `feed` and `seed`, are seldom participles.
    if term.endswith("ed") and len(term) > 5:
        plurals = (f"{stem}s" for stem in (term[:-1], term[:-2]))
        return next((form for form in (*stems, *plurals) if form in known), term)
    if not term.endswith(PLURAL_ENDINGS):
        return term
    regular = (stem for stem in stems if inflection.pluralize(stem) == term)
    singular = next(regular, None) or inflection.singularize(term)
    return singular if singular in known else term
