"""The page in Chromium and Firefox, driven by real clicks and keys."""

import base64
import csv
import json
import re
import shutil
import socket
import subprocess
import time

import pytest

from spacy_absa.analysis import report
from spacy_absa.analysis.report import write_report
from spacy_absa.data.tables.formulas import escape

COLUMNS = {"by": "shop", "date": "day", "rating": "stars"}
MARKUP = "</script><img src=x.png><b id=injected>"
FORMULAS = '=1+1, "cold" pizza;=2+2\n- again\n-3*3'
IS_OPEN = "document.querySelector('dialog').open"


class Browser:
    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"{found}.map(e => e.textContent.trim())")

    def wait_for(self, check):
        deadline = time.monotonic() + 20
        while not check():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def open_panel(self, selector):
        self.click(selector)
        self.wait_for(lambda: self.run(IS_OPEN))

    def wait_for_report(self):
        self.wait_for(lambda: self.run(f"!{IS_OPEN} && !location.hash"))


class Chromium(Browser):
    def __init__(self, browser):
        self.browser = browser
        self.page, self.requests, self.errors = browser.new_page(), [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.run, self.click = self.page.evaluate, self.page.click
        self.press, self.pdf = self.page.keyboard.press, self.page.pdf

    def open(self, path, width=1280):
        self.page.goto("about:blank")
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.goto(path.as_uri())

    def type(self, selector, text):
        self.page.fill(selector, text)

    def choose(self, name, value):
        self.page.select_option(f"[name={name}]", value)

    def download(self, selector):
        with self.page.expect_download() as event:
            self.click(selector)
        return event.value.path()


class Firefox(Browser):
    """Playwright cannot drive Debian's Firefox, so this uses Mozilla's own client."""

    def __init__(self, client, downloads):
        self.client, self.downloads = client, downloads

    def open(self, path, width=1280):
        self.client.navigate("about:blank")
        # A window cannot be as narrow as a phone, but the page's frame within it can.
        with self.client.using_context("chrome"):
            self.client.execute_script(
                "gBrowser.selectedBrowser.style.maxWidth = arguments[0]", [f"{width}px"]
            )
        self.client.navigate(path.as_uri())
        self.wait_for(lambda: self.run("innerWidth") == width)

    def run(self, script):
        return self.client.execute_script(f"return {script}")

    def click(self, selector):
        self.client.find_element("css selector", selector).click()

    def type(self, selector, text):
        self.client.find_element("css selector", selector).send_keys(text)

    def choose(self, name, value):
        self.click(f"[name={name}] option[value='{value}']")

    def press(self, key):
        code = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c"}[key]
        self.client.actions.sequence("key", "keys").send_keys(code).perform()

    def pdf(self):
        return base64.b64decode(
            self.client._send_message("WebDriver:Print", {}, "value")
        )

    def download(self, selector):
        self.click(selector)
        path = self.downloads / "reviews.csv"
        self.wait_for(lambda: path.exists() and path.stat().st_size)
        return path


def chromium(folder):
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = Chromium(playwright.chromium.launch(executable_path=path))
        yield browser
        outside = [url for url in browser.requests if not url.endswith("report.html")]
        assert (outside, browser.errors) == ([], [])


def firefox(folder):
    marionette = pytest.importorskip("marionette_driver.marionette")
    if not (path := shutil.which("firefox-esr")):
        pytest.skip("needs firefox-esr on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = marionette.Marionette(
        app="fxdesktop",
        bin=path,
        port=port,
        headless=True,
        gecko_log=str(folder / "gecko.log"),
        prefs={"browser.download.folderList": 2, "browser.download.dir": str(folder)},
    )
    try:
        client.start_session()
        client.set_window_rect(width=1366, height=768)
        yield Firefox(client, folder)
    finally:
        client.cleanup()


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    yield from request.param(tmp_path_factory.mktemp("browser"))


@pytest.fixture
def page_of(results_file, tmp_path):
    def write(records, **options):
        write_report(results_file(records), tmp_path / "report.html", **options)
        return tmp_path / "report.html"

    return write


@pytest.fixture
def awkward(review, page_of):
    cold, long_name = "pizza|cold|FOOD#QUALITY|negative", "Wolverhampton Interchange"
    rows = [
        review("😀 The pizza was cold.", cold, shop=long_name, day="2024-01-05"),
        review(FORMULAS, cold, shop=long_name, day="2024-09-05"),
        review("Great pizza.", "pizza|Great||positive", stars=5),
        review("这里的饺子很好吃。", "饺子|好吃||positive", shop="北京"),
        review("x" * 300, "x" * 300 + "|||positive", shop="y" * 300),
        review(MARKUP, f"{MARKUP}|{MARKUP}|{MARKUP}|positive", shop=MARKUP, day=MARKUP),
        {"id": MARKUP, "text": "", "error": MARKUP},
    ]
    return page_of(rows, **COLUMNS, title=MARKUP)


@pytest.mark.parametrize("width", [1280, 320])
def test_reading_awkward_reviews(browser, awkward, width):
    browser.open(awkward, width)
    assert browser.run("document.documentElement.scrollWidth") <= width
    browser.open_panel("#terms .complaints .rank > a")
    assert browser.texts("dialog mark.term") == ["pizza", "pizza"]
    assert browser.texts("dialog mark.reason") == ["cold", "cold"]
    browser.choose("topic", "0")
    browser.choose("side", "")
    browser.click("#by-group summary")
    assert MARKUP in browser.texts("#reviews p") and browser.texts("h1") == [MARKUP]
    assert browser.texts("#injected, img") == []
    assert browser.run(
        "(d => d.scrollWidth <= d.clientWidth)(document.querySelector('dialog'))"
    )


def test_a_phone(browser, awkward):
    browser.open(awkward, 320)
    heights = "[...document.querySelectorAll('.chip')].map(e => e.offsetHeight)"
    assert min(browser.run(heights)) >= 44
    name = "document.querySelectorAll('#groups th bdi')[1]"
    assert browser.run(f"{name}.innerText") == "Wolverhampton Interchange"
    assert browser.run(f"{name}.getClientRects().length") == 1
    browser.open_panel("#groups .chip")
    browser.click("#reasons a")
    browser.run("history.back()")
    browser.wait_for_report()
    assert browser.run("location.href") == awkward.as_uri()


def test_the_keyboard(browser, awkward):
    browser.open(awkward)
    browser.run("document.querySelector('.rank > a').focus()")
    for _ in range(2):
        browser.press("Enter")
        browser.wait_for(lambda: browser.run(IS_OPEN))
        browser.press("Tab")
        assert browser.run("document.activeElement.name") == "topic"
        browser.press("Escape")
        browser.wait_for_report()
        assert browser.run("document.activeElement.matches('.rank > a')")


def test_saving_a_list(browser, awkward):
    browser.open(awkward)
    browser.open_panel("#terms .complaints .rank > a")
    with browser.download("#save").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["id", "shop", "date", "rating", "text", "complaints", "praise"]
    assert [row[2:6] for row in rows] == [
        ["2024-09-05", "", escape(FORMULAS), "pizza"],
        ["2024-01-05", "", "😀 The pizza was cold.", "pizza"],
    ]


@pytest.mark.parametrize("held", [400, 100, 0])
def test_every_count_opens_that_many(browser, planted, page_of, monkeypatch, held):
    monkeypatch.setattr(report, "MAX_HELD", held)
    browser.open(page_of(planted(400), **COLUMNS))
    pairs = browser.run(
        """[...document.querySelectorAll('.chip, td > a, .rank > a')].map(a => {
            history.replaceState(null, "", a.hash);
            dispatchEvent(new HashChangeEvent("hashchange"));
            const count = (a.querySelector("b") ?? a).textContent;
            return [count, document.querySelector("#status b").textContent];
        })"""
    )
    assert len(pairs) > 50
    assert [shown for shown, _ in pairs] == [opened.split()[0] for _, opened in pairs]
    [status] = browser.texts("#status")
    assert ("random sample" in status, "left out" in status) == (held == 100, held == 0)


def test_narrowing_down(browser, planted, page_of):
    records = planted(400)
    browser.open(page_of(records, **COLUMNS))
    browser.open_panel("#standouts a")
    assert browser.texts("#heading") == ["bags: complaints"]
    assert browser.texts("#by-group th")[0].startswith("Store 10")
    browser.choose("from", "6")
    browser.type("[name=search]", "DELAYS")
    expected = [
        r["text"]
        for r in records
        if "Bad bags" in r["text"] and "delays" in r["text"]
        if r["meta"]["shop"] == "Store 10" and int(r["meta"]["day"].split("-")[1]) > 6
    ]
    assert sorted(browser.texts("#reviews p")) == sorted(expected) != []
    assert set(browser.texts("dialog mark")) == {"Bad bags."}


def test_a_review_of_several_columns_names_them(browser, review, page_of):
    record = review("The tea\n\nThe pay", "pay|||negative")
    spans = {"title": (0, 0), "pros": (0, 7), "cons": (9, 16)}
    record["source_columns"] = {
        n: {"start": s, "end": e} for n, (s, e) in spans.items()
    }
    browser.open(page_of([record]))
    browser.open_panel(".rank > a")
    assert browser.texts("#reviews p") == ["pros: The tea\n\ncons: The pay"]


def test_finding_a_rare_term(browser, review, page_of):
    terms = [f"dish{n}" for n in range(30)] * 2 + ["staff", "stewardess"]
    browser.open(page_of([review(term, f"{term}|||negative") for term in terms]))
    assert browser.texts("#terms summary") == ["12 more, of 31 in all"]
    browser.type("#wanted", "steward")
    browser.open_panel("#matches a")
    assert sorted(browser.texts("#reviews p")) == ["staff", "stewardess"]


def test_printing(browser, planted, page_of):
    def printed():
        command = ["pdftotext", "-", "-"]
        return subprocess.check_output(command, input=browser.pdf()).decode()

    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on PATH")
    browser.open(page_of(planted(400), **COLUMNS))
    assert browser.texts("figure:first-child .x text")[-1] == "Dec 2024"
    assert printed().count("What complaints cost") == 1
    browser.open_panel(".rank > a")
    text = printed()
    flights = re.findall(r"Flight \d+", text)
    assert len(flights) == len(set(flights)) == 50 and "What complaints" not in text


def test_the_summary_reads_with_scripts_off(browser, planted, page_of):
    if not isinstance(browser, Chromium):
        pytest.skip("one browser is enough")
    page = browser.browser.new_page(java_script_enabled=False)
    page.goto(page_of(planted(400), **COLUMNS).as_uri())
    text = page.inner_text("main")
    assert "The costliest complaint is about delays" in text and "Bad delays." in text
