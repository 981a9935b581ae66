"""Learning from samples as crawls really deliver them, and reading pages with the result."""

import gzip
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from tests.newsroom import DISCLAIMER, SIGN_UP, WRITERS, article, frame, headline, home, lines_of, redesigned, story
from unhusk.site import counting, samples

both_methods = pytest.mark.parametrize("method", ["auto", "paths"])


@pytest.fixture(scope="module")
def template():
    return unhusk.learn(map(article, range(5)))


def lines(page, template, method="auto"):
    document = unhusk.extract(page, template=template, method=method)
    assert document.template_fits
    return lines_of(document.text)


@pytest.mark.parametrize("method", ["auto", "paths", "blocks"])
def test_a_long_disclaimer_and_a_sign_up_line_go(template, method):
    assert len(DISCLAIMER) > len(" ".join(story(9, 2)))
    assert lines(article(9, story(9, 2)), template, method) == story(9, 2)


@both_methods
@pytest.mark.parametrize("extra", [[], [home(range(2))]], ids=["alone", "with a home page"])
def test_two_samples_are_enough_however_long_the_disclaimer(method, extra):
    template = unhusk.learn([article(n, story(n, 1), disclaimer=DISCLAIMER * 5) for n in range(2)] + extra)
    assert lines(article(9, story(9, 1), disclaimer=DISCLAIMER * 5), template, method) == story(9, 1)


@both_methods
def test_a_site_whose_pages_all_have_one_title(method):
    def page(number):
        return article(number, story(number, 1)).replace(f"{headline(number)} | ", "").replace("h1>", "div>")

    template = unhusk.learn(map(page, range(3)))
    assert template.samples == 3
    found = lines(page(9), template, method)
    assert story(9)[0] in found
    assert DISCLAIMER not in found


def test_untitled_pages_that_differ_in_one_short_line_are_different_pages():
    assert unhusk.learn(f"<p>Lot {number} is sold.</p><p>{DISCLAIMER}</p>" for number in range(3)).samples == 3


def test_a_short_brief_on_the_body_path_is_trusted(template):
    assert lines(article(9, ["Road closed.", "More soon."]), template) == ["Road closed.", "More soon."]


def test_comments_longer_than_the_story_stay_out():
    def page(number, paragraphs, comments):
        said = "".join(
            f'<div class="entry"><b>reader{n}</b><p>{line}</p><a href="#{n}">Reply</a></div>'
            for n, line in enumerate(story(number + 500, comments))
        )
        return article(number, story(number, paragraphs)).replace(
            '<div class="sidebar">', f'<div class="comments">{said}</div><div class="sidebar">'
        )

    template = unhusk.learn(page(number, 6, 1) for number in range(4))
    assert lines(page(9, 1, 12), template) == story(9, 1)


def test_text_that_trails_the_story_in_its_element_goes_if_the_samples_mostly_dropped_it():
    def page(number):
        said = "".join(f"<p>{line}</p>" for line in story(number + 500, 9))
        return article(number, disclaimer=None).replace("</p></div>", f'</p><div class="k2">{said}</div></div>', 1)

    learned = unhusk.learn(map(page, range(4)))

    def scored(body):
        places = (p._replace(body=body, main=False) if "k2" in p.path else p for p in learned.places)
        return replace(learned, places=tuple(p._replace(main=p.path.endswith("story > p")) for p in places))

    assert lines(page(9), scored(0.45)) == story(9)
    assert lines(page(9), scored(0.95)) == story(9) + story(509, 9)


def test_a_second_part_that_no_sample_had_is_kept(template):
    more = "".join(f"<p>{line}</p>" for line in story(50))
    page = article(9, disclaimer=None).replace("</p></div></div>", f'</p></div><div id="part2">{more}</div></div>', 1)
    assert lines(page, template) == story(9) + story(50)


def test_headings_and_cells_that_every_story_has_are_kept():
    def page(number):
        second = story(number)[1]
        table = f"<table><thead><th>What<th>Count<tbody><tr><td>Seats<td>{number}7<tr><td>Votes<td>{number}85</table>"
        return article(number).replace(f"<p>{second}</p>", f"<h2>Background</h2><p>{second}</p>{table}")

    found = lines(page(9), unhusk.learn(map(page, range(4))))
    assert found == [story(9)[0], "Background", story(9)[1], "What\tCount", "Seats\t97", "Votes\t985", story(9)[2]]


@both_methods
@pytest.mark.parametrize(
    "box",
    [
        'div class="story css-{0}" id="n{0}"',
        'div class="story-{0}"',
        'div class="x{0}" id="{0}"',
        'div class="story category-{1}"',
    ],
)
def test_generated_names(method, box):
    def page(number):
        token = random.Random(number).randbytes(4).hex()
        topic = "sport" if number < 5 else "weather"
        return article(number, box=box.format(token, topic)).replace("<body>", f'<body class="page-{token}">')

    assert lines(page(9), unhusk.learn(map(page, range(4))), method) == story(9)


@both_methods
def test_several_layouts(method):
    boxes = ['div class="story"'] * 10 + ['section class="feature"'] * 2 + ['article class="column"'] * 3
    template = unhusk.learn(article(number, box=box) for number, box in enumerate(boxes))
    for box in set(boxes):
        assert lines(article(20, box=box), template, method) == story(20)


@both_methods
def test_a_layout_that_no_sample_had(template, method):
    page = article(9, box='section class="feature"')
    assert lines(page, template, method) == story(9)


@both_methods
@pytest.mark.parametrize(
    "copy",
    [
        article(0),
        article(0, sidebar=300),
        article(0, title="Another headline for the same story", sidebar=300),
        article(0, [*story(0), "This story was updated on Tuesday to correct the cost of the repairs."]),
    ],
    ids=["exact", "other sidebar", "other headline", "updated"],
)
@pytest.mark.parametrize("others", [1, 4])
def test_the_same_article_twice_is_not_furniture(method, copy, others):
    template = unhusk.learn([copy, *map(article, range(others + 1))])
    assert template.samples == others + 1
    assert lines(article(0), template, method) == story(0)


@both_methods
def test_a_home_page_among_the_samples(method):
    template = unhusk.learn([home(range(4)), home(range(1, 5)), *map(article, range(3))])
    for number in (1, 9):
        assert lines(article(number), template, method) == story(number)


@both_methods
def test_after_a_redesign_the_result_is_that_of_the_page_alone(template, method):
    alone, guided = unhusk.extract(redesigned(9)), unhusk.extract(redesigned(9), template=template, method=method)
    assert lines_of(alone.text) == story(9)
    assert alone.to_dict()["template_fits"] is None
    assert guided.to_dict() == alone.to_dict() | {"template_fits": False}


@both_methods
def test_samples_from_before_and_after_a_redesign(method):
    template = unhusk.learn([*map(article, range(3)), *map(redesigned, range(3, 6))])
    assert lines(article(9), template, method) == lines(redesigned(9), template, method) == story(9)


def test_a_page_whose_whole_text_is_repeated_elsewhere_keeps_it(template):
    about = frame("About | Valley Post", f'<h1>About</h1><div class="story"><p>{DISCLAIMER}</p></div>', 100)
    document = unhusk.extract(about, template=template)
    assert (document.text, document.template_fits) == (DISCLAIMER, False)


@pytest.mark.parametrize("form", ["{} | Valley Post", "Valley Post - {}", "{}_山谷日报"])
def test_the_sites_name_is_learned_and_leaves_the_title(form):
    def page(number):
        titled = article(number).replace(f"{headline(number)} | Valley Post", form.format(headline(number)))
        return titled.replace(f"<h1>{headline(number)}</h1>", "")

    document = unhusk.extract(page(9), template=unhusk.learn(map(page, range(3))))
    assert (document.title, document.site_name) == (headline(9), form.format("").strip(" |-_"))


def test_a_bare_name_is_the_author_where_other_pages_have_their_bylines():
    def page(number, line):
        return article(number).replace(f'<div class="writer">By {WRITERS[number % 6]}', f'<div class="k7">{line}')

    template = unhusk.learn(page(number, f"By {WRITERS[number]}") for number in range(4))
    flagged = {place.path: (place.author, place.date) for place in template.places if place.author or place.date}
    assert flagged == {"div.credit > div.k7": (True, False), "div.credit > div.day": (False, True)}
    document = unhusk.extract(page(9, "Ansel Quill"), template=template)
    assert (document.authors, str(document.date)) == (("Ansel Quill",), "2026-05-10")


def test_keep_outranks_the_template(template):
    document = unhusk.extract(article(9), template=template, options=unhusk.Options(keep=".story"))
    assert SIGN_UP in document.text


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ([], "no HTML page"),
        (["", b"%PDF-1.7"], "no HTML page"),
        ([article(0)], "only one"),
        (article(0), "list of pages"),
        ([article(0), article(0, sidebar=300), article(0)], "3 copies of one article"),
    ],
)
def test_too_few_samples(pages, message):
    with pytest.raises(unhusk.UnhuskError, match=f"at least two different pages.*{message}"):
        unhusk.learn(pages)


def test_wrong_arguments(tmp_path):
    with pytest.raises(TypeError, match="bytes or str"):
        unhusk.learn([tmp_path, tmp_path])
    with pytest.raises(TypeError, match=r"Template\.load"):
        unhusk.extract(article(0), template="site.json")
    with pytest.raises(unhusk.UnhuskError, match="2 or more"):
        unhusk.learn(map(article, range(2)), second_threshold=1)
    with pytest.raises(unhusk.LimitError):
        unhusk.learn(map(article, range(2)), unhusk.Options(max_bytes=100))


def test_any_form_of_the_same_pages_gives_the_same_template():
    pages = [article(number).replace("Weather", "Погода") for number in range(4)]
    served = SimpleNamespace(content=pages[3].encode("koi8-r"), content_type="text/html; charset=koi8-r")
    forms = [pages[0].encode(), gzip.compress(pages[1].encode()), pages[2].replace("\n", "\r\n"), served, b"", pages[0]]
    assert unhusk.learn(forms) == unhusk.learn(pages)


MIXED = [*map(article, range(12)), article(0, sidebar=300), article(1, box="div"), home(range(3)), redesigned(30)]


@pytest.mark.parametrize(
    ("name", "limit", "most"), [("MAX_SAMPLES", 500, 14), ("MAX_SAMPLES", 8, 8), ("MAX_BLOCKS", 180, 10)]
)
def test_order_does_not_matter(monkeypatch, name, limit, most):
    monkeypatch.setattr(samples, name, limit)
    templates = {unhusk.learn(random.Random(seed).sample(MIXED, len(MIXED))) for seed in range(8)}
    assert len(templates) == 1
    assert 5 < templates.pop().samples <= most


def test_a_template_at_its_limits_keeps_what_most_samples_have(monkeypatch):
    monkeypatch.setattr(counting, "MAX_PATHS", 11)
    monkeypatch.setattr(counting, "MAX_REPEATS", 11)
    template = unhusk.learn([*map(article, range(5)), redesigned(30), home(range(3))])
    assert len(template.places) == 11
    assert sum(len(place.repeats) for place in template.places) == 11
    assert lines(article(9), template) == story(9)


def test_templates_and_their_documents_pickle(template):
    document = unhusk.extract(article(9), template=template)
    assert document.text
    assert pickle.loads(pickle.dumps(template)) == template
    assert pickle.loads(pickle.dumps(document)).to_dict() == document.to_dict()


def test_threads_share_a_template():
    template, pages = unhusk.learn(map(article, range(3))), list(map(article, range(10, 50)))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda page: lines(page, template), pages)) == list(map(story, range(10, 50)))


SOUP = st.lists(
    st.sampled_from(
        [
            *("<div>", "</div>", "<p>", "<br>", "<a href=/>", "</a>", "<h1>", "<table><td>", "<pre>", "<frameset>"),
            *(
                '<div class="a.b #c">',
                '<p id="x" class="s-1 \x00">',
                "<a.b>",
                "<title>a | \ud800</title>",
                "<div hidden>",
            ),
            *("one", "two", "三", " ", "…", '"\\', SIGN_UP),
        ]
    ),
    max_size=25,
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(SOUP, min_size=2, max_size=4), SOUP)
def test_any_samples_give_a_template_that_reads_any_page(tmp_path_factory, pages, page):
    try:
        template = unhusk.learn(pages)
    except unhusk.UnhuskError as error:
        assert "two different pages" in str(error)
        return
    assert unhusk.learn(pages[::-1]) == template
    template.save(path := tmp_path_factory.getbasetemp() / "soup.json")
    assert unhusk.Template.load(path) == template
    for html in (page, pages[0]):
        for method in ("auto", "paths"):
            document = unhusk.extract(html, template=template, method=method)
            assert all(0 <= block.score <= 1 for block in document.blocks)
            assert document.template_fits or document.text == unhusk.extract(html).text
