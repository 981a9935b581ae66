"""Page text stays text, whatever it says and however it is marked up."""

import re
from html import escape

import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from unhusk.page.images import largest
from unhusk.page.walk import read
from unhusk.render.html import to_html
from unhusk.render.markdown import to_markdown
from unhusk.render.text import to_text

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
RENDERER.validateLink = lambda address: True  # the writer must not rely on the renderer's own guard

SIGNS = [
    *"ab1中 \n*_`~[]()<>!#&;:|-+=.\"'“”。€",
    *("1. ", "- ", "# ", "```", "---", "&amp;", "<b>", "<!--", "](javascript:x)", "<javascript:x>", "[a]: ", "\\*"),
]
MATHS = ["$", "$$", "\\(", "\\)", "\\[", "\\]", "\\", "x^2", "<img src=x onerror=y>"]
ADDRESSES = [
    "/a",
    "b c)",
    "#n",
    "javascript:x",
    "\x01 JaVa\tScript:x",
    "javascript&colon;x",
    "data:text/html,x",
    '"><b>`',
]
INLINE = ["b", "i", "s", "code", "span"]
BLOCKS = ["p", "h2", "ul", "ol", "li", "blockquote", "pre", "dl", "dt", "dd", "table", "tr", "td", "th", "caption"]
ALLOWED = {
    *("p", "h2", "ul", "ol", "li", "blockquote", "pre", "code", "dl", "dt", "dd", "div", "hr", "br", "a", "img"),
    *("table", "caption", "thead", "tbody", "tr", "th", "td", "strong", "em", "del", "s", "sup", "sub"),
}


def tags(names):
    return st.sampled_from([f"<{slash}{name}>" for name in names for slash in ("", "/")])


def texts(signs):
    return st.lists(st.sampled_from(signs), min_size=1, max_size=4).map("".join).map(escape)


def pages(*parts):
    return st.lists(st.one_of(*parts), max_size=30).map("".join)


ADDRESS = st.sampled_from(ADDRESSES).map(escape)
COMMON = [
    texts(SIGNS),
    tags(INLINE),
    tags(BLOCKS),
    ADDRESS.map('<a href="{}">'.format),
    st.sampled_from(["</a>", "<br>", "<hr>", "<ol start=3><li>", "<table><tr><th>a<th>b<tr><td>"]),
]
HOSTILE = texts(SIGNS + MATHS)
PROSE = pages(*COMMON)
ANYTHING = pages(
    *COMMON,
    HOSTILE,
    HOSTILE.map('<math alttext="{}"></math>'.format),
    HOSTILE.map("<math><mi>{}</mi></math>".format),
    HOSTILE.map('<pre data-lang="{0}" class="language-{0}">a</pre>'.format),
    st.builds('<img src="{}" alt="{}" onerror=x>'.format, ADDRESS, HOSTILE),
    st.sampled_from(["<script>x</script>", "<p onclick=x>", "<sup><a href=#n>1</a></sup>", "<li id=n>javascript:x"]),
)


def everything(html):
    page = read(f"<body>{html}")
    return page, list(range(len(page)))


def letters(text):
    return "".join(text.split())


def said(page, blocks):
    return letters("".join(map(page.text, blocks)))


def assert_harmless(html):
    for element in turbohtml.parse(f"<body>{html}").select("body *"):
        assert element.tag in ALLOWED
        assert set(element.attrs) <= {"href", "src", "alt", "title", "class", "id", "start", "value", "style"}
        for name in ("href", "src"):
            assert not re.match(r"javascript:|data:", re.sub(r"[\x00-\x20]", "", element.attr(name) or "").lower())


@SEEDED
@given(PROSE)
def test_rendered_markdown_and_html_say_what_the_page_says(html):
    page, blocks = everything(html)
    expected = said(page, blocks)
    for result in (RENDERER.render(to_markdown(page, blocks)), to_html(page, blocks)):
        found = letters(turbohtml.parse(f"<body>{result}").select_one("body").text)
        if "#n" in html:  # a link within the page may be an anchor sign
            found, expected = found.replace("#", ""), expected.replace("#", "")
        assert sorted(found) == sorted(expected) if "<caption" in html else found == expected


@SEEDED
@given(pages(texts(SIGNS), tags(INLINE), st.just("<br>")))
def test_no_space_is_invented_or_lost(html):
    page, blocks = everything(html)
    words = " ".join(map(page.text, blocks)).split()
    assert to_text(page, blocks).split() == words
    assert turbohtml.parse(f"<body>{RENDERER.render(to_markdown(page, blocks))}").text.split() == words


@SEEDED
@given(ANYTHING)
def test_nothing_on_a_page_becomes_markup(html):
    page, blocks = everything(html)
    markdown = to_markdown(page, blocks)
    for token in RENDERER.parse(markdown):
        assert token.type != "html_block"
        assert {child.content for child in token.children or () if child.type == "html_inline"} <= {"<br>"}
    assert_harmless(RENDERER.render(markdown))
    assert_harmless(to_html(page, blocks))


@SEEDED
@given(st.text("a/, \n.12wx()"))
def test_any_srcset_gives_one_of_its_own_words(srcset):
    address = largest(srcset)
    assert address in srcset if srcset.strip(", \n") else address is None
