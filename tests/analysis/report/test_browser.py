import shutil

import pytest

from spacy_absa.analysis.report import write_report

sync_api = pytest.importorskip("playwright.sync_api")

MARKUP = "<img src=x.png><b id=injected>"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def report(review, results_file, tmp_path):
    cold = "pizza|cold|FOOD#QUALITY|negative"
    rows = [
        review("😀 The pizza was cold.", cold, shop="North", day="2024-01-05"),
        review("Another cold pizza.", cold, shop="Hà Nội", day="2024-09-05"),
        review("Great pizza.", "pizza|Great||positive"),
        review("Phục vụ rất chậm.", "Phục vụ|chậm||negative", shop="Hà Nội"),
        review("这里的饺子很好吃。", "饺子|好吃||positive", shop="北京"),
        review("x" * 300, "x" * 300 + "|||positive", shop="y" * 300),
        review(MARKUP, f"{MARKUP}|{MARKUP}|{MARKUP}|positive", shop=MARKUP, day=MARKUP),
        {"id": MARKUP, "text": "", "error": MARKUP},
    ]
    path = tmp_path / "report.html"
    write_report(results_file(rows), path, by="shop", date="day", title=MARKUP)
    return path


@pytest.mark.parametrize("width", [1280, 360])
def test_reading_the_report(browser, report, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(report.as_uri())

    rows = page.locator("#terms .complaints .rank")
    assert rows.locator(".name").all_inner_texts() == ["pizza", "Phục vụ"]
    assert rows.first.locator(".reasons").inner_text().split() == ["cold", "2"]
    longer, shorter = (
        bar.bounding_box()["width"] for bar in rows.locator("rect").all()
    )
    assert longer == pytest.approx(2 * shorter, rel=0.01)
    assert page.locator("#trend circle").count() == 4

    panel = page.locator("aside:visible")
    assert panel.count() == 0
    for side, name, opinion in (
        ("complaints", "pizza", "cold"),
        ("praise", "pizza", "Great"),
        ("praise", "饺子", "好吃"),
    ):
        page.locator(f"#terms .{side} .rank", has_text=name).click()
        first = panel.locator("section").first
        assert set(first.locator("mark.term").all_inner_texts()) == {name}
        assert set(first.locator("mark.evidence").all_inner_texts()) == {opinion}
        assert panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth")
        panel.get_by_text("Close").click()
        assert panel.count() == 0

    assert page.inner_text("h1") == MARKUP
    assert page.locator("#injected, img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (requests, messages) == ([report.as_uri()], [])
