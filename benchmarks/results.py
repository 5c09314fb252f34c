"""Keeps what the benchmarks measured, and writes the docs' tables from it.

    python benchmarks/results.py

`results/TABLE.json` has one entry for each run, with its commit and seed. In a page,
`<!-- rows: TABLE -->` or `<!-- columns: TABLE -->` stands above the table, which has a
row or a column for each run.
"""

import json
import re
import subprocess
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks" / "results"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_TABLE = re.compile(r"(<!-- (rows|columns): ([\w-]+) -->\n\n)(?:\|.*\n)*")


def save(table, run, figures, seed=0):
    """Record a run's figures, by the headings that they have in the docs."""
    command = ["git", "rev-parse", "--short", "HEAD"]
    commit = subprocess.check_output(command, cwd=ROOT, text=True).strip()
    figures = {
        k: round(x, 1) if isinstance(x, float) else x for k, x in figures.items()
    }
    print(run, json.dumps(figures, ensure_ascii=False), flush=True)
    path = RESULTS / f"{table}.json"
    with FileLock(RESULTS / ".lock"):
        runs = read(table) if path.exists() else {}
        runs[run] = {"commit": commit, "seed": seed, "figures": figures}
        path.write_text(json.dumps(runs, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read(table):
    return json.loads((RESULTS / f"{table}.json").read_text("utf-8"))


def markdown(table, layout):
    runs = {name: run["figures"] for name, run in read(table).items()}
    headings = list(dict.fromkeys(key for figures in runs.values() for key in figures))
    grid = [["", *headings]]
    grid += [[name, *(own.get(x, "") for x in headings)] for name, own in runs.items()]
    header, *body = zip(*grid) if layout == "columns" else grid
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(map(str, x))} |\n" for x in (header, rule, *body))


def with_tables(text):
    return _TABLE.sub(lambda found: found[1] + markdown(found[3], found[2]), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_tables(page.read_text("utf-8")), "utf-8")
