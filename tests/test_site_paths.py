"""The reference-path method, on trees small enough to work out on paper."""

import pytest

import unhusk
from tests.newsroom import lines_of
from unhusk.page.walk import read
from unhusk.site import explain

FIRST_SET_ONLY = unhusk.Options(first_set_only=True)


def page(inner):
    return f"<nav><b>Home</b><br><b>Help</b></nav>{inner}<footer>Legal</footer>"


def sets(template):
    """The last two steps of the paths in the first set, and of those in the second."""
    tails = [(" > ".join(place.path.split(" > ")[-2:]), place) for place in template.places]
    return {tail for tail, place in tails if place.varying}, {tail for tail, place in tails if place.repeats}


def lines(inner, template, options=None):
    document = unhusk.extract(page(inner), method="paths", template=template, options=options)
    assert document.template_fits
    return lines_of(document.text)


@pytest.fixture(scope="module")
def template():
    """main > p has varying text and a repeated line; aside > p only varies; main > small only repeats."""
    return unhusk.learn(
        page(f"<main><p>one {n}</p><p>Share</p><p>two {n}</p><small>Ad</small></main><aside><p>tip {n}</p></aside>")
        for n in "abc"
    )


def test_paths_fall_into_the_two_sets(template):
    assert sets(template) == ({"main > p", "aside > p"}, {"nav > b", "body > footer", "main > p", "main > small"})


def test_a_pattern_is_a_path_and_a_text_together():
    template = unhusk.learn([page("<main><p>same</p></main>"), page("<aside><p>same</p><p>other</p></aside>")])
    assert sets(template) == ({"main > p", "aside > p"}, {"nav > b", "body > footer"})


def test_a_refrain_within_one_page_is_not_furniture():
    template = unhusk.learn([page("<main><p>la</p><p>la</p><p>la</p></main>"), page("<main><p>do</p></main>")])
    assert "main > p" not in sets(template)[1]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [(None, None, (False, True)), (None, 3, (True, False)), (2, 3, (False, False)), (3, 2, (True, True))],
)
def test_thresholds(first, second, expected):
    """Each text on main > p is in two of the four samples."""
    pages = [page(f"<main><p>{text}</p></main><i>{n}</i>") for n, text in enumerate("aabb")]
    template = unhusk.learn(pages, first_threshold=first, second_threshold=second)
    assert tuple("main > p" in paths for paths in sets(template)) == expected


def test_the_longest_content_node_wins(template):
    inner = "<main><p>{}</p><p>{}</p></main><aside><p>{}</p><p>{}</p></aside>"
    assert lines(inner.format("aaaa", "bbbb", "ccc", "ddd"), template) == ["aaaa", "bbbb"]
    assert lines(inner.format("aaa", "bbb", "cccc", "dddd"), template) == ["cccc", "dddd"]


def test_a_node_of_content_nodes_is_content(template):
    inner = "<div><section><p>aa</p><p>bb</p></section><section><p>cc</p><p>dd</p></section></div>"
    assert lines(inner, template) == ["aa", "bb", "cc", "dd"]


def test_repeated_lines_and_links_among_paragraphs_are_pruned(template):
    inner = "<main><p>aaaa</p><p>Share</p><p><a href=/>Read this</a></p><p>bbb</p><small>Ad</small></main>"
    assert lines(inner, template) == ["aaaa", "bbb"]


def test_new_text_on_a_furniture_path_disqualifies_the_node_around_it(template):
    assert lines("<main><p>aaaa</p><p>bbb</p><small>Another ad</small></main>", template) == ["aaaa"]


def test_an_unknown_path_is_content_only_by_the_second_test(template):
    inner = "<article><p>a new layout</p><p>for the story</p></article><aside><p>tip</p></aside>"
    assert lines(inner, template) == ["a new layout", "for the story"]
    assert lines(inner, template, FIRST_SET_ONLY) == ["tip"]


def test_a_body_in_sections_is_taken_whole(template):
    sections = "".join(f"<section><p>part {n}</p><p><a href=#top>Top</a></p></section>" for n in range(5))
    assert lines(f"<div>{sections}</div>", template) == [f"part {n}" for n in range(5)]


def test_a_page_of_furniture_has_no_body(template):
    document = unhusk.extract(page(""), method="paths", template=template)
    assert (document.text, document.status) == ("", "empty")


def test_samples_without_furniture_still_give_paths():
    template = unhusk.learn(f"<main><p>one {n}</p><p>two {n}</p></main>" for n in "ab")
    document = unhusk.extract("<main><p>three</p><p>four</p></main>", method="paths", template=template)
    assert (lines_of(document.text), document.template_fits) == (["three", "four"], True)
    assert not unhusk.extract("<ul><li>three<li>four</ul>", template=template).template_fits


def test_explain_gives_each_block_its_path(template):
    assert explain(template, read(page("<main><p>new</p><p>Share</p></main>")))[2:4] == [
        ("html > body > main > p", False),
        ("html > body > main > p", True),
    ]


def test_a_path_starts_at_its_second_named_element():
    inner = '<div id="a"><div class="c b"><div><div class="d post-{0}"><p>{0}</p></div></div></div></div>'
    template = unhusk.learn(page(inner.format(n)) for n in range(2))
    assert [place.path for place in template.places if place.varying] == ["div.b.c > div > div.d > p"]


def test_paths_needs_a_template():
    with pytest.raises(unhusk.UnhuskError, match="needs a template"):
        unhusk.extract(page(""), method="paths")
