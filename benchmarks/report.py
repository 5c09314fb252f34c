"""Time `spacy-absa report` on made-up results, weigh the page, and time opening it.

Usage: python benchmarks/report.py [REVIEWS [CASE...]]
It needs `chromium` on the path.
"""

import json
import os
import random
import shutil
import string
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

ENTITIES = ["FOOD", "DRINKS", "SERVICE", "AMBIENCE", "LOCATION", "RESTAURANT"]
ATTRIBUTES = ["GENERAL", "QUALITY", "PRICES", "STYLE_OPTIONS"]
# Branches, distinct terms, and words of padding in one review out of a hundred.
CASES = {
    "typical": (12, 5_000, 0),
    "a branch for each review": (None, 5_000, 0),
    "few terms repeat": (12, 1_000_000, 0),
    "long reviews, 50 branches": (50, 5_000, 20_000),
}


def word(number: int) -> str:
    return "".join(string.ascii_lowercase[int(digit)] for digit in f"{number:05}")


def review(rng, number, branches, vocabulary, padding):
    """Four sentences, each with a term, a triple and an opinion."""
    text, terms, triples, opinions = "", [], [], []
    for _ in range(4):
        rank = rng.random() ** (0.3 if vocabulary > 5_000 else 1)
        name, reason = word(int(vocabulary**rank)), word(rng.randrange(300))
        name += rng.choice(["", "", "s"])
        start = len(text)
        text += f"The {name} was {reason}, as it was the last time that we came. "
        sentence = {"start": start, "end": len(text) - 1}
        term = {"start": start + 4, "end": start + 4 + len(name)}
        words = {"start": term["end"] + 5, "end": term["end"] + 5 + len(reason)}
        polarity = rng.choice(["positive", "positive", "negative", "neutral"])
        verdict = {"polarity": polarity, "score": round(rng.random(), 4)}
        category = {"entity": rng.choice(ENTITIES), "attribute": rng.choice(ATTRIBUTES)}
        evidence = [{**span, "weight": 0.3} for span in (term, words, term)]
        terms.append({**term, **verdict, "text": name, "evidence": evidence})
        triples.append({**sentence, **category, **verdict, "evidence": evidence})
        opinions.append(
            {"term": term, "opinion": words, **sentence, **category, **verdict}
        )
    if number % 100 == 0:
        text += '"more" ' * padding
    written = datetime(2023, 1, 1) + timedelta(seconds=rng.randrange(730 * 86_400))
    branch = rng.randrange(branches) if branches else number
    meta = {"branch": f"Branch {branch}", "date": f"{written:%d/%m/%Y %H:%M:%S}"}
    meta["rating"] = rng.randint(1, 5)
    labels = {"terms": terms, "triples": triples, "opinions": opinions}
    return {"id": number, "text": text, "meta": meta, **labels}


def open_page(path: Path) -> list[float]:
    """The CPU time of the page's main thread to load, and to open the first list."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def spent() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(m["value"] for m in metrics if m["name"] == "ThreadTime")

        page.goto(path.as_uri())
        loaded = spent()
        page.click(".rank > a")
        page.wait_for_selector("#reviews blockquote")
        return [loaded, spent() - loaded]


def measure(folder: Path, reviews: int, case: str) -> str:
    results, page = folder / "results.jsonl", folder / "report.html"
    rng = random.Random(0)
    with results.open("w", encoding="utf-8") as file:
        for number in range(reviews):
            print(json.dumps(review(rng, number, *CASES[case])), file=file)
    command = [sys.executable, "-m", "spacy_absa", "report", results, "--output", page]
    command += ["--by", "branch", "--date", "date", "--rating", "rating"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The report failed on: {case}")
    figures = (
        f"{results.stat().st_size / 1e6:.0f} MB",
        f"{usage.ru_utime + usage.ru_stime:.1f} s",
        f"{usage.ru_maxrss / 1e3:.0f} MB",
        f"{page.stat().st_size / 1e6:.1f} MB",
        *(f"{seconds:.2f} s" for seconds in open_page(page)),
    )
    return f"| {case} | {' | '.join(figures)} |"


if __name__ == "__main__":
    reviews = int(sys.argv[1]) if sys.argv[1:] else 20_000
    print("| results | input | CPU time | memory | page | opening | first list |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for case in sys.argv[2:] or CASES:
            print(measure(Path(folder), reviews, case), flush=True)
