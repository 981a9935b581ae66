"""The default method, through the public interface."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import unhusk
from unhusk import Options
from unhusk.page.walk import read
from unhusk.select.auto import decide
from unhusk.select.status import status_of
from unhusk.select.wording import Wording

PAGE = (Path(__file__).parent.parent / "examples/page.html").read_text(encoding="utf-8")


def kept(html, scores, favor="balance"):
    page = read(html)
    return decide(page, Wording(page), np.array(scores, float), favor).nonzero()[0].tolist()


def test_the_example_page():
    document = unhusk.extract(PAGE)
    assert document.text.startswith("The tide mill at the head of the creek")
    assert document.text.endswith("a mill loaf from Easter.")
    assert "When to visit" in document.text
    assert "Saturday\t09:10\t12:00" in document.text
    assert (document.status, document.kind) == ("ok", "article")
    assert 0.8 < document.confidence < 1
    assert "grandfather" in document.comments


def test_the_cut_maximises_expected_f1():
    # Keeping the first gives 2·0.9 / (1 + 1.4) = 0.75; two give 2·1.3 / (2 + 1.4) = 0.76; all give 2·1.4 / 4.4 = 0.64.
    assert kept("<p>a<p>b<p>c", [0.9, 0.4, 0.1]) == [0, 1]
    assert kept("<p>a<p>b<p>c", [0.9, 0.4, 0.1], "precision") == [0]
    assert kept("<p>a<p>b<p>c", [0.9, 0.4, 0.2], "recall") == [0, 1, 2]


@pytest.mark.parametrize(
    ("inside", "blocks"),
    [("<h2>Heading</h2>", 1), ("<pre>x = 1</pre>", 1), ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", 4)],
)
def test_structure_inside_the_body_stays_with_it(inside, blocks):
    long = "<p>" + "word " * 50 + "</p>"
    assert kept(long + inside + long, [1, *[0.2] * blocks, 1]) == list(range(blocks + 2))


def test_a_question_stays_with_its_answer_but_another_button_does_not():
    long = "<p>" + "word " * 50 + "</p>"
    assert kept(f"{long}<button>Is it safe?</button>{long}<button>Share</button>{long}", [1, 0, 1, 0, 1]) == [
        0,
        1,
        2,
        4,
    ]


def test_a_heading_after_the_body_is_not_part_of_it():
    assert kept("<p>" + "word " * 50 + "</p><h2>Most read</h2>", [1, 0.2]) == [0]


def test_a_huge_page_is_scored_in_stretches(monkeypatch):
    story = "".join(
        f"<p>Paragraph {number} goes on for a while, as stories do, and stops.</p>" for number in range(300)
    )
    page = PAGE.replace("<h2>When", story + "<h2>When")
    whole = unhusk.extract(page).text
    for module in ("scorer", "windows"):
        monkeypatch.setattr(f"unhusk.select.model.{module}.WINDOW", 120)
    assert unhusk.extract(page).text == whole
    assert whole.count("Paragraph ") == 300


def test_keep_and_drop():
    text = unhusk.extract(PAGE, options=Options(keep="footer, table", drop="table, em")).text
    assert "All rights reserved" in text
    assert "09:10" not in text
    assert "three hours" not in text


@pytest.mark.parametrize("bad", [{"keep": "p["}, {"drop": ""}, {"favor": "speed"}, {"max_bytes": 0}])
def test_bad_options(bad):
    with pytest.raises(unhusk.UnhuskError):
        Options(**bad)


def test_to_dict_takes_one_field_or_several():
    document = unhusk.extract(PAGE)
    assert document.to_dict("date") == document.to_dict(["date"]) == {"date": "2026-03-14"}
    with pytest.raises(unhusk.UnhuskError, match="no field 'body'"):
        document.to_dict(["body"])


def test_an_unknown_method():
    with pytest.raises(unhusk.UnhuskError, match="auto, blocks, paths"):
        unhusk.extract(PAGE, method="best")


@pytest.mark.parametrize(
    ("html", "status"),
    [
        (
            "<title>Just a moment...</title><h1>example.com</h1><p>Verifying you are human. This may take a while.",
            "blocked",
        ),
        (
            "<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access this server.",
            "blocked",
        ),
        ("<title>安全验证</title><p>请完成下方验证后继续操作</p>", "blocked"),
        (
            "<noscript>Please enable JavaScript.</noscript><div id=root></div><script src=a.js></script>",
            "needs_javascript",
        ),
        ("<div id=app><p>Loading…</p></div><script src=a.js></script>", "needs_javascript"),
        ("<div id=root></div><footer>© 2026 Example</footer><script src=a.js></script>", "needs_javascript"),
        ("<title>Access denied to the harbour</title><p>The harbour road is closed today after a landslip.", "ok"),
        (PAGE.replace("The first sacks", "Verify you are human, said the miller. The first sacks"), "ok"),
    ],
)
def test_status(html, status):
    document = unhusk.extract(html)
    assert document.status == status
    assert bool(document.text) == bool(document.markdown) == (status == "ok")


def with_json_ld(html, body):
    data = json.dumps({"@graph": [{"@type": "NewsArticle", "articleBody": body}]}).replace("</", "<\\/")
    return f'<script type="application/ld+json">{data}</script>{html}'


@pytest.mark.parametrize(
    "body", ["First part, 1 < 2.\nSecond part.", "<p>First part, 1 &lt; 2.</p><p>Second part.</p>"]
)
def test_a_body_only_in_json_ld(body):
    document = unhusk.extract(with_json_ld("<div id=root></div>", body))
    assert (document.status, document.text) == ("ok", "First part, 1 < 2.\n\nSecond part.")
    assert [block.text for block in document.blocks if block.kept] == ["First part, 1 < 2.", "Second part."]


def test_json_ld_does_not_replace_a_body_that_the_page_shows():
    plain = unhusk.extract(PAGE)
    assert unhusk.extract(with_json_ld(PAGE, plain.text)).markdown == plain.markdown


def test_documents_pickle_before_and_after_use():
    document = unhusk.extract(PAGE)
    fresh = pickle.loads(pickle.dumps(document))
    fields = document.to_dict()
    used = pickle.loads(pickle.dumps(document))
    assert fresh.to_dict() == used.to_dict() == json.loads(json.dumps(fields))
    assert used.blocks == document.blocks


def test_a_stray_label_among_menus_is_no_body():
    links = "".join(f"<li><a href=/{number}>Department number {number}</a>" for number in range(30))
    page = read(f"<nav>{links}</nav><div>I'm shopping for...</div>")
    assert status_of(page, [1], doubted=True) == "empty"
    assert status_of(page, [1], doubted=False) == "ok"
    assert status_of(read("<div>I'm shopping for...</div>"), [0], doubted=True) == "ok"


STORY = PAGE[PAGE.index("<p>The tide mill") : PAGE.index("<h2>When")]


def times_told(name, second):
    layouts = f'<div class="wide">{STORY}</div><div class="{name}">{second}</div>'
    return unhusk.extract(PAGE.replace(STORY, layouts)).text.count("The tide mill at the head")


def test_a_story_laid_out_once_for_each_screen_is_kept_once():
    assert times_told("narrow", STORY) == 1


def test_a_refrain_and_a_near_copy_stay():
    assert times_told("wide", STORY) == 2
    assert times_told("narrow", STORY.replace("creek", "river")) == 2
