"""Inline SVG from pygal, coloured by the page's style sheet."""

import math
import re
from collections.abc import Callable, Sequence

import pygal
from markupsafe import Markup
from pygal.etree import etree
from pygal.style import Style

from .summary import Part

# Characters that fit along the axis, with three between each label and the next.
X_ROOM = 46
Y_STEPS = 4
_UNUSED = ("background", "titles", "text-overlay", "tooltip-overlay")


def trend(
    periods: Sequence[Part],
    values: Sequence[float | None],
    label: str,
    spell: Callable[[float], str] = "{:g}".format,
    least_range: float = 1,
) -> Markup:
    """One line, so that it needs no colour. Small samples get hollow dots."""
    ticks = _ticks([value for value in values if value is not None], least_range)
    labels = [period.label for period in periods]
    room = X_ROOM // (max(map(len, labels)) + 3)
    chart = pygal.Line(
        width=420,
        height=220,
        margin=8,
        margin_right=44,
        style=Style(label_font_size=14, major_label_font_size=14),
        range=(ticks[0], ticks[-1]),
        y_labels=[{"value": tick, "label": spell(tick)} for tick in ticks],
        x_labels=labels,
        # Counted from the end, since the latest period matters most.
        x_labels_major=labels[:: -math.ceil(len(labels) / room)],
        show_minor_x_labels=False,
        truncate_label=-1,
        show_legend=False,
        allow_interruptions=True,
        dots_size=3.5,
    )
    points = [
        {"value": value, "node": {"data-small": ""} if period.is_small_sample else {}}
        for period, value in zip(periods, values)
    ]
    chart.add("", points)
    return _inline(chart, {"class": "trend", "role": "img", "aria-label": label})


def _ticks(values: list[float], least_range: float) -> list[float]:
    """Round numbers that span the values. `least_range` keeps noise looking small."""
    low, high = min(values, default=0), max(values, default=0)
    rough = max(high - low, least_range) / Y_STEPS
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough)
    first, last = math.floor(low / step), math.ceil(high / step)
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [round(n * step, 6) for n in range(first, last + 1)]


def _inline(chart: pygal.Line, attributes: dict[str, str]) -> Markup:
    """The chart without pygal's script, styles and tooltips, or needless decimals."""
    root = chart.render_tree()
    for parent in list(root.iter()):
        for child in list(parent):
            tag = str(child.tag).rpartition("}")[2]
            drawn = tag in ("g", "path", "circle", "text")
            if not drawn or child.get("class", "").endswith(_UNUSED):
                parent.remove(child)
    view = root.get("viewBox")
    root.attrib.clear()
    root.attrib.update({"viewBox": view, **attributes})
    svg = etree.tostring(root, encoding="unicode")
    return Markup(re.sub(r"(\.\d\d)\d+", r"\1", svg))
