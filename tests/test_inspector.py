"""The report and the service's page, in headless Chromium."""

import json
import select
import shutil
import socket
import subprocess
import sys

import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from tests.service import EXAMPLES, serving, story
from unhusk.inspector import report

PAGE = (EXAMPLES / "page.html").read_text(encoding="utf-8")
CHINESE = (EXAMPLES / "page-zh.html").read_text(encoding="utf-8")
FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*FLAGS.split(), "--disable-sync"])


@pytest.fixture
def tab(browser):
    """A tab on which any script error, or anything that the policy had to block, fails the test."""
    tab = browser.new_page(viewport={"width": 1200, "height": 760})
    tab.set_default_timeout(180_000)  # a guard against hanging, not a measure of speed
    problems = []
    tab.on("console", lambda message: message.type == "error" and problems.append(message.text))
    tab.on("pageerror", problems.append)
    yield tab
    tab.close()
    assert [problem for problem in problems if "status of 413" not in str(problem)] == []


@pytest.fixture
def show(tab, tmp_path):
    def show(page, **arguments):
        (tmp_path / "report.html").write_text(report(unhusk.extract(page, **arguments)), encoding="utf-8")
        tab.goto((tmp_path / "report.html").as_uri())

    return show


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def press(tab, group, value):
    tab.click(f'#{group} [value="{value}"]')


def findings_in(html):
    return json.loads(turbohtml.parse(html).select_one("#findings").text)


@pytest.mark.parametrize("page", [PAGE, CHINESE], ids=["english", "chinese"])
def test_each_method_shows_the_librarys_blocks_and_result(tab, show, page):
    show(page)
    for method in ("blocks", "auto"):
        press(tab, "methods", method)
        document = unhusk.extract(page, method=method)
        blocks = document.blocks
        assert texts(tab, "#blocks .text") == [block.text for block in blocks]
        assert texts(tab, "#blocks .kept .text") == [block.text for block in blocks if block.kept]
        assert texts(tab, "#blocks .where") == [block.selector for block in blocks]
        assert texts(tab, "#blocks .line") == [f"line {block.line}" for block in blocks]
        assert list(map(float, texts(tab, ".score"))) == pytest.approx([block.score for block in blocks], abs=0.006)
        assert texts(tab, "#metadata .title") == [document.title]
        press(tab, "views", "rendered")
        assert document.text[:20] in tab.text_content("#result p")
        press(tab, "views", "markdown")
        assert tab.text_content("#result") == document.markdown
    assert tab.is_disabled('#methods [value="paths"]')


def test_filters_and_search(tab, show):
    show(PAGE)
    model, lines = (unhusk.extract(PAGE, method=method).blocks for method in ("auto", "blocks"))
    press(tab, "filters", "disputed")
    assert texts(tab, ".text") == [one.text for one, other in zip(model, lines, strict=True) if one.kept != other.kept]
    press(tab, "filters", "dropped")
    assert texts(tab, ".text") == [block.text for block in model if not block.kept]
    tab.fill("#search", "GEESE")
    assert texts(tab, ".text") == ["Geese arrive three weeks early"]
    tab.fill("#search", "no such words")
    assert tab.is_visible("#no-blocks")


def test_a_template_shows_its_furniture(tab, show):
    template = unhusk.learn(map(story, range(3)))
    show(story(3), method="paths", template=template)
    assert tab.text_content('#methods [aria-pressed="true"]') == "Paths"
    assert "lighthouse" in tab.text_content("#result")
    assert not tab.is_visible("#note")
    press(tab, "filters", "furniture")
    paths = dict(zip(texts(tab, ".text"), texts(tab, ".where"), strict=True))
    assert paths["The Saltmere Post"].endswith("header > a.logo")
    assert not any("lighthouse" in text for text in paths)
    show(CHINESE, template=template)
    assert "does not fit" in tab.text_content("#note")


def test_the_plot_draws_three_series_and_leads_to_a_block(tab, show):
    show(PAGE)
    colors = """() => {
        const { data } = plot.getContext("2d").getImageData(0, 0, plot.width, plot.height);
        const found = new Set();
        for (let at = 0; at < data.length; at += 4) found.add(`rgb(${data[at]}, ${data[at + 1]}, ${data[at + 2]})`);
        return [...lanes.children].map((lane) => found.has(getComputedStyle(lane).color));
    }"""
    assert tab.evaluate(colors) == [True] * 3
    tab.emulate_media(color_scheme="dark")
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert tab.evaluate(colors) == [True] * 3
    press(tab, "filters", "kept")
    tab.click("#plot", position={"x": tab.locator("#plot").bounding_box()["width"] - 2, "y": 30})
    assert tab.text_content("[aria-current] .text").startswith("© 2026")
    assert tab.text_content("[aria-current] .selector") == "html > body > footer > p"


def test_the_factors_are_the_line_block_methods():
    page = "<p>aaaa bbbb</p><p>bbbb cccc <a href=/>dd</a></p><p>eee</p>"
    assert findings_in(report(unhusk.extract(page)))["factors"]["gravity"] == [8 * 8, 8 * 3, 0]
    options = unhusk.Options(line_blocks=unhusk.LineBlocks(beta=100))
    assert findings_in(report(unhusk.extract(page, options=options)))["factors"]["relatedness"] == [25, 0, 0]


def test_the_keyboard_reaches_everything(tab, show):
    show(PAGE)
    for key in ("/", "Tab", "Home", "ArrowDown", "j", "2"):
        tab.keyboard.press(key)
    assert tab.text_content("[aria-current] .text") == "We use cookies to count our readers. Accept"
    assert tab.text_content('#methods [aria-pressed="true"]') == "Line blocks"
    for key in ("k", "Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    assert tab.text_content("[aria-current] .text") == "News Sport Weather Subscribe"
    assert tab.text_content('#views [aria-pressed="true"]') == "Markdown"


def test_a_narrow_screen_does_not_scroll_sideways(tab, show):
    tab.set_viewport_size({"width": 340, "height": 640})
    show(PAGE.replace("green oak", "o" * 500), url="https://example.com/" + "a" * 300)
    tab.click("#blocks .kept")
    assert tab.evaluate("document.documentElement.scrollWidth") == 340


def test_nothing_in_the_page_runs_or_loads(tab, show, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        quoted = "&lt;/script&gt;&lt;/title&gt;&lt;!--&lt;script&gt;window.ran=1&lt;/script&gt;"
        page = f"""<title>{quoted}</title><base href="{url}"><meta property="og:image" content="{url}lead.png">
            <link rel="stylesheet" href="{url}a.css"><script>window.ran = 1</script>
            <article class="{quoted}"><p>Before {quoted} <a href="{url}link">and</a> after.</p>
            <p><img src="{url}a.png" alt="A wheel" width="600" height="400" onerror="window.ran = 1"> turns.</p>
            <iframe src="{url}frame"></iframe></article>"""
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        show(page, url=url, options=unhusk.Options(keep="article"))
        assert "<script>window.ran=1</script>" in tab.text_content("#result")
        assert "<script>window.ran=1</script>" in tab.text_content("#blocks")
        assert texts(tab, "#result .picture") == ["Image: A wheel"]
        tab.click("#result a")
        tab.click("#blocks li")
        assert tab.evaluate("window.ran") is None
        assert requests == [(tmp_path / "report.html").as_uri()]
        assert select.select([listener], [], [], 0)[0] == []
    assert tab.get_attribute("[http-equiv]", "content").startswith("default-src 'none'; script-src 'sha256-")


@pytest.mark.parametrize(("page", "note"), [("", "no content"), (b"%PDF-1.7\n\x00", "not an HTML page")])
def test_a_page_without_content_says_why(tab, show, page, note):
    show(page)
    assert note in tab.text_content("#note")
    tab.click("#plot")


def test_a_body_from_json_ld_is_shown_beside_the_pages_own_blocks(tab, show):
    article = json.dumps({"@type": "NewsArticle", "articleBody": unhusk.extract(PAGE).text})
    show(f'<script type="application/ld+json">{article}</script><nav><a href="/">Home</a></nav><div id="app"></div>')
    assert "JSON-LD" in tab.text_content("#note")
    assert "turned its stones" in tab.text_content("#result")
    assert texts(tab, ".dropped .text") == texts(tab, ".text") == ["Home"]


def test_100_000_blocks_are_shown_a_thousand_at_a_time(tab, show):
    show("".join(f"<p>Line {number}.</p>" for number in range(100_000)), options=unhusk.Options(keep="p"))
    assert tab.text_content("#range") == "1–1,000 of 100,000"
    assert tab.evaluate("document.querySelectorAll('*').length") < 15_000
    tab.click("#later")
    assert tab.text_content(".text") == "Line 1000."
    tab.locator("#blocks li").first.press("End")
    assert tab.text_content("[aria-current] .selector") == "html > body > p:nth-of-type(100000)"
    tab.fill("#search", "line 54321")
    assert texts(tab, ".text") == ["Line 54321."]
    shown = tab.locator("#result p").count()
    tab.click("#more")
    assert tab.locator("#result p").count() > 3 * shown


def test_the_reports_size_does_not_multiply_depth_by_length():
    lines = "<p>One more line.</p>" * 3000
    flat, deep = (len(report(unhusk.extract("<div class=wrap>" * depth + lines))) for depth in (1, 400))
    assert deep < 1.2 * flat


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["<p>", "<title>", "</title>", "<b class=", ">", "<table>", "<td>", "<br>", "<pre>", "<x:y>"])
        | st.sampled_from(["&lt;/script>", "&lt;!--", "&lt;script>", "水车", "\u2028", "\\"])
        | st.text(max_size=8)
    ).map("".join)
)
def test_any_pages_text_survives_as_data(page):
    document = unhusk.extract(page)
    html = report(document)
    assert findings_in(html)["texts"] == [block.text for block in document.blocks]
    assert len(turbohtml.parse(html).select("script")) == 2


def inspect(*arguments, **options):
    command = [sys.executable, "-m", "unhusk", "inspect", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_the_command_writes_a_file_or_stdout(tmp_path):
    assert (
        inspect(EXAMPLES / "page-zh.html", "--output", tmp_path / "report.html", "--method", "blocks").returncode == 0
    )
    expected = report(unhusk.extract(CHINESE, method="blocks"))
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == expected
    assert inspect("-", "--method", "blocks", input=CHINESE).stdout == expected


def test_the_command_will_not_overwrite_the_page(tmp_path):
    (tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
    result = inspect("page.html", "--output", tmp_path / "page.html", cwd=tmp_path)
    assert result.returncode == 1
    assert "would overwrite" in result.stderr
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == PAGE


def test_the_services_page_takes_pasted_chosen_and_dropped_pages(tab, tmp_path):
    pytest.importorskip("fastapi")
    unhusk.learn(map(story, range(3))).save(tmp_path / "a<b>.json")
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    with serving("--workers", 1, "--templates", tmp_path, "--max-bytes", 100_000) as service:
        address = f"http://127.0.0.1:{service.port}/"
        tab.goto(address + "docs")
        frame = tab.frame_locator("#report")

        tab.fill("#html", story(3))
        tab.select_option("#template", "a<b>")
        tab.click("#inspect")
        frame.locator('#methods [value="paths"]').click()
        assert "lighthouse" in frame.locator("#result").text_content()
        assert frame.locator("body").evaluate("() => origin") == "null"
        with tab.expect_download() as saved:
            tab.click("#save")
        assert (
            "lighthouse"
            in findings_in(saved.value.path().read_text(encoding="utf-8"))["methods"]["paths"]["document"]["text"]
        )

        tab.click("#back")
        tab.set_input_files("#file", {"name": "a.html", "mimeType": "text/html", "buffer": CHINESE.encode("gbk")})
        frame.locator("#result", has_text="老水车").wait_for()

        tab.click("#back")
        files = "(page) => { const data = new DataTransfer(); data.items.add(new File([page], 'a.html')); return data }"
        tab.dispatch_event("#html", "drop", {"dataTransfer": tab.evaluate_handle(files, PAGE)})
        frame.locator("#result", has_text="turned its stones").wait_for()

        tab.click("#back")
        tab.dispatch_event("#html", "drop", {"dataTransfer": tab.evaluate_handle(files, PAGE * 50)})
        tab.locator("#problem", has_text="100,000 bytes").wait_for()
    assert all(url.startswith(address) for url in requests)
