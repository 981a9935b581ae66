"""Any input gives a document or an UnhuskError, from any number of threads."""

import gc
import json
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from benchmarks.shapes import SHAPES
from unhusk.page.images import largest
from unhusk.page.styles import Styles, inline_flags

TAGS = "p div a b pre code table tr td th ul ol li h1 h2 br img nav noscript iframe template math script style svg time"
ATTRIBUTES = (
    *("", "hidden", "class=menu", "class=katex", "id=comments", "href=//[x", "style=display:block", "colspan=9"),
    *("class=syntaxhighlighter", "style=visibility:hidden", "type=math/tex", "src=a.png", "rel=author", "start=x"),
)
tag = st.sampled_from(TAGS.split())
soup = st.lists(
    st.one_of(
        st.builds("<{} {}>".format, tag, st.sampled_from(ATTRIBUTES)),
        tag.map("</{}>".format),
        st.text(st.characters(), max_size=8),
        st.sampled_from(["A sentence of some length, as in a story. ", "作者：张三 2020年1月2日", "\\(x\\)", "\ud800"]),
    ),
    max_size=40,
).map("".join)


def everything(page, method="auto"):
    document = unhusk.extract(page, url="https://example.com/", method=method)
    json.dumps(document.to_dict(), ensure_ascii=False, allow_nan=False).encode()
    assert all(0 <= block.score <= 1 for block in document.blocks)
    assert document.status == "ok" or not document.text
    return document


@given(
    st.builds(
        bytes.__add__,
        st.sampled_from([b"", b"\x1f\x8b", b"\xff\xfe", b"Content-Type: multipart/related\n"]),
        st.binary(),
    )
)
@settings(max_examples=200)
def test_any_bytes(data):
    with suppress(unhusk.UnhuskError):
        everything(data)


@given(soup, st.sampled_from(["auto", "blocks"]))
@settings(max_examples=300)
def test_any_markup(html, method):
    everything(html, method)


@given(st.lists(st.sampled_from([*"{};:,* .#a", "/*", "*/", "display", "visibility", "none", "@media"])).map("".join))
def test_any_style_sheet(sheet):
    assert all(f".{name}" in sheet for name in Styles([sheet]).classes)
    assert not inline_flags(sheet) or "display" in sheet


@given(st.text(" ,12wx.a/("))
def test_any_srcset(srcset):
    assert (largest(srcset) or "") in srcset


@pytest.mark.parametrize("shape", SHAPES)
def test_awkward_shapes_give_output_in_proportion(shape):
    page = SHAPES[shape](1200)
    assert len(everything(page).markdown) < 20 * len(page)


def test_threads_agree_with_one_thread():
    pages = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("cases/*.html"))] * 4
    assert pages
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda page: unhusk.extract(page).to_dict(), pages))
    assert together == [unhusk.extract(page).to_dict() for page in pages]


def test_a_document_is_freed_without_the_garbage_collector():
    """A cycle would keep the parsed tree, whose size the collector cannot see, alive for a long time."""
    pages = [path.read_bytes() for path in Path(__file__).parent.glob("cases/*.html")]
    for page in pages:  # lets imports and caches settle
        everything(page)
    gc.collect()
    gc.disable()
    try:
        documents = [weakref.ref(everything(page)) for page in pages]
        assert not any(document() for document in documents)
        assert gc.collect() == 0
    finally:
        gc.enable()
