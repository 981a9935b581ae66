"""The walk: what becomes a block, and what a reader cannot see."""

import pytest

import unhusk
from unhusk.page import roles
from unhusk.page.walk import read

STORY = "<p>The ferry left at dawn, and the harbour was quiet for the rest of the day.</p>"


def lines(html, **arguments):
    page = read(html, **arguments)
    return [page.text(block) for block in range(len(page))]


def test_blocks_are_laid_out_lines():
    assert lines("<div>one <b>tw</b>o<p>three</p>four<br>five</div><table><td>a<td>b") == [
        *("one two", "three", "four", "five", "a", "b")
    ]


def test_counts_of_a_line():
    page = read("<p>ab <a href=x>c d</a> e <a href=y><b>f</b>g</a></p>")
    assert (page.sizes, page.link_sizes, page.link_counts) == ([7], [4], [2])


def test_owner_is_the_deepest_element_around_all_of_the_text():
    page = read("<p><a><b>x</b> y</a></p><p><b>x</b>y</p>")
    assert [page.tags[owner] for owner in page.owners] == ["a", "p"]


def test_a_source_line_break_is_no_space_between_chinese_characters():
    assert lines("<p>中文\n  句子 and\nEnglish</p>") == ["中文句子 and English"]


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>secret</span>",
        '<span style="color: red; DISPLAY : none !important">secret</span>',
        '<p style="visibility:hidden">secret</p>',
        '<style>.a, .b { color: red; display: none }</style><i class="x b">secret</i>',
        "<style>/* } */ @import 'x'; span#gone{display:none}</style><span id=gone>secret</span>",
        "<style>@media print { p { color: red } } .b{visibility:hidden}</style><i class=b>secret</i>",
        '<div style="display:none"><p>secret</p></div>',
        '<div class="login-modal" hidden><p>secret</p></div>',
        '<span class="sr-only">secret</span>',
        "<dialog>secret</dialog><template>secret</template><select><option>secret</select>",
    ],
)
def test_hidden_text_is_left_out(hidden):
    assert "secret" not in " ".join(lines(STORY + hidden))


@pytest.mark.parametrize(
    "shown",
    [
        "<style>@media (max-width: 9px) { .a { display: none } }</style><p class=a>shown</p>",
        "<style media=print>.a { display: none }</style><p class=a>shown</p>",
        "<style>.a { display: none } .open .a { display: block }</style><p class=a>shown</p>",
        "<style>.b .a { display: none } .a { font-display: none }</style><p class=a>shown</p>",
        "<style>/* .a { display: none } */</style><p class=a>shown</p>",
        '<style>.a { display: none }</style><p class=a style="display: block">shown</p>',
        "<div role=tabpanel hidden><p>shown</p></div>",
        '<div class="faq-answer" style="display:none">shown</div>',
        '<p class="faq-answer" style="display:none">shown</p>',
        "<div hidden=until-found>shown</div>",
        "<details><summary>Question</summary>shown</details>",
        "<div><template shadowrootmode=open><p>shown</p></template></div>",
    ],
)
def test_text_that_a_reader_can_reach_stays(shown):
    assert "shown" in lines(STORY + shown)


@pytest.mark.parametrize(
    ("panel", "count"),
    [
        ("<div>Does it run in winter?</div><div class=x1 hidden>", 7),
        ("<div>冬天开船吗？</div><div class=x1 hidden>", 7),
        ("<div>Winter</div><div class=x1 data-part=accordion-body hidden>", 7),
        ("<div>Winter</div><div class=x1 hidden>", 6),
        ("<div>Want our news?</div><div class=popup hidden>", 6),
    ],
)
def test_an_answer_with_generated_class_names_stays(panel, count):
    assert len(lines(f"{STORY * 5}{panel}{STORY}</div>")) == count


@pytest.mark.parametrize("style", ["visibility: hidden; opacity: 0", "display: none"])
def test_a_body_that_a_script_reveals_stays(style):
    html = f'<h1>Title</h1><div id="js_content" style="{style}">{STORY * 2}</div><p>Footer</p>'
    assert len(lines(html)) == 4


def test_content_in_noscript_is_read_only_when_the_page_has_little_else():
    noscript = f"<noscript><div>{STORY * 5}</div></noscript>"
    assert len(lines(f"<body><div id=app></div>{noscript}")) == 5
    assert len(lines(STORY * 9 + noscript)) == 9


@pytest.mark.parametrize("frame", ["<iframe src=x />", "<noscript><iframe src=x></noscript>"])
def test_an_unclosed_frame_does_not_swallow_the_page(frame):
    assert len(lines(f"<body>{frame}{STORY * 5}")) == 5


def test_a_menu_is_one_block_unless_the_caller_wants_part_of_it():
    html = "<nav><ul>" + "".join(f"<li><a href=/{name}>{name}</a>" for name in "abcdefgh") + "</ul></nav>"
    assert lines(html) == ["a b c d e f g h"]
    assert lines(html, keep="li") == list("abcdefgh")


def test_a_wrapper_named_like_a_menu_is_entered():
    assert len(lines('<div class="has-nav">' + "<a href=x>a</a>" * 8 + STORY * 2 + "</div>")) == 3


@pytest.mark.parametrize("tag", ["html", "body", "main"])
def test_a_page_of_links_is_no_menu_whatever_its_class(tag):
    assert len(lines(f'<{tag} class="has-menu">' + "<p><a href=x>Mower</a>" * 8)) == 8


@pytest.mark.parametrize("tag", ["html", "body"])
def test_a_library_class_on_the_whole_page_changes_nothing(tag):
    for name in roles.CLASSES:
        assert lines(f'<{tag} class="{name}">{STORY * 2}') == lines(STORY * 2), name


@pytest.mark.parametrize("selector", ["html", "*"])
def test_dropping_everything_gives_an_empty_document(selector):
    record = unhusk.extract(f"<html lang=fr>{STORY}", options=unhusk.Options(drop=selector)).to_dict()
    assert (record["status"], record["text"], record["language"]) == ("empty", "", "fr")


def test_every_block_has_a_selector_and_a_line():
    html = "<body>\n<div><p>one</p>\n<p hidden>x</p><p>two</p></div>\n<o:p><p>three</p></o:p>"
    blocks, tree = unhusk.extract(html).blocks, read(html).tree
    assert [[node.text for node in tree.select(block.selector)] for block in blocks] == [["one"], ["two"], ["three"]]
    assert [block.line for block in blocks] == [2, 3, 4]
