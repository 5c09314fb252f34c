"""Draw the plots of docs/benchmarks.md from what accuracy.py left under metrics/.

python benchmarks/plots.py
"""

from pathlib import Path
from statistics import fmean

import pygal
import srsly
from accuracy import read_runs
from pygal.style import Style
from tables import CHINESE, DEPTHS

STYLE = Style(
    background="white",
    font_family="sans-serif",
    label_font_size=12,
    major_label_font_size=12,
    title_font_size=13,
    legend_font_size=13,
    colors=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555"),
    opacity=1,
)


def plot(name, lines, **options):
    chart = pygal.XY(
        width=720,
        height=320,
        style=STYLE,
        js=[],
        no_prefix=True,
        truncate_legend=-1,
        **options,
    )
    for label, points in lines.items():
        chart.add(label, [(x, round(100 * y, 1)) for x, y in points])
    chart.render_to_file(Path("docs", f"{name}.svg"))


def by_depth(corpus, score):
    runs = {n: read_runs("depth", f"{corpus}-{n}") for n in DEPTHS}
    return [(n, fmean(run[score] for run in own)) for n, own in runs.items() if own]


def by_step(row):
    log = srsly.read_jsonl(Path("metrics", "dqn", row, "0.jsonl"))
    return [(entry["step"], entry["absa_triples_f"]) for entry in log]


if __name__ == "__main__":
    depths = {corpus: by_depth(corpus, "absa_term_acc") for corpus in CHINESE}
    depths["rest15 categories"] = by_depth("rest15", "absa_categories_acc")
    plot("depth", depths, x_title="layers", y_title="test accuracy")
    rows = ("policy", "dense-reward", "f1-reward", "as-in-the-paper")
    curves = {row: by_step(row) for row in rows}
    plot("convergence", curves, x_title="steps", y_title="dev triple F1")
