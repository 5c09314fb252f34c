"""Inline SVG from pygal, coloured by the page's style sheet.

Names stay outside the SVG, where the browser can wrap them and pick their font.
"""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import pygal
from markupsafe import Markup
from pygal.etree import etree
from pygal.style import Style

from .sides import SIDES
from .summary import Part

X_LABELS = 4
_UNUSED = ("background", "titles", "text-overlay", "tooltip-overlay")


def bar(value: float, most: float) -> Markup:
    """One bar of a chart whose full width is `most`."""
    return _bar(round(value / most, 3) if most else 0.0)


@cache
def _bar(fraction: float) -> Markup:
    chart = pygal.HorizontalBar(
        width=104,
        height=10,
        margin=0,
        spacing=0,
        range=(0, 1),
        show_x_labels=False,
        show_y_labels=False,
        show_legend=False,
    )
    chart.add("", [fraction])
    # The view leaves out pygal's padding, and stretches to the width of the row.
    view = {"viewBox": "2 2 100 6", "preserveAspectRatio": "none"}
    return _inline(chart, {"class": "meter", "aria-hidden": "true", **view})


def trend(periods: Sequence[Part]) -> Markup:
    """A line for each side: its share of the reviews of each period."""
    highest = max(period.share(side) for period in periods for side in SIDES)
    step = next(step for step in (1, 2, 5, 10, 25) if 4 * step >= 100 * highest)
    chart = pygal.Line(
        width=420,
        height=280,
        margin=8,
        margin_right=34,
        style=Style(label_font_size=12, major_label_font_size=12),
        range=(0, 4 * step),
        y_labels=[{"value": i * step, "label": f"{i * step}%"} for i in range(5)],
        x_labels=[period.label for period in periods],
        x_labels_major_every=math.ceil(len(periods) / X_LABELS),
        show_minor_x_labels=False,
        truncate_label=-1,
        show_legend=False,
        allow_interruptions=True,
        dots_size=3,
    )
    for side in SIDES:
        chart.add(side, [100 * p.share(side) if p.size else None for p in periods])
    label = "Share of reviews with complaints and with praise, as in the table"
    return _inline(chart, {"class": "trend", "role": "img", "aria-label": label})


def _inline(chart: Any, attributes: dict[str, str]) -> Markup:
    """The chart without pygal's script, styles and tooltips, or needless decimals."""
    root = chart.render_tree()
    for parent in list(root.iter()):
        for child in list(parent):
            tag = str(child.tag).rpartition("}")[2]
            drawn = tag in ("g", "path", "rect", "circle", "text")
            if not drawn or child.get("class", "").endswith(_UNUSED):
                parent.remove(child)
    view = root.get("viewBox")
    root.attrib.clear()
    root.attrib.update({"viewBox": view, **attributes})
    return Markup(re.sub(r"(\.\d)\d+", r"\1", etree.tostring(root, encoding="unicode")))
