"""Title, authors, date and the other fields, on small invented pages."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from unhusk.metadata import Hints, Metadata
from unhusk.options import Options
from unhusk.page.walk import read
from unhusk.select.body import find_body

ENGLISH = """
<p>The building has stood empty since the crew moved out on 3 March 2009, and its slipway is covered in weed.</p>
<p>A local trust has been given a long lease and plans to show the old rowing lifeboat, which saved forty lives.</p>
<p>Doors should open on 1 May 2024, provided the roof turns out to be no worse than the surveyor has said it is.</p>"""
CHINESE = """
<p>全校只有二十七名学生的石坪小学组建了一支乐队，乐器是城里一家琴行捐来的旧货，鼓架还是老师自己焊的。</p>
<p>孩子们每天午饭后排练四十分钟，从认识音符学起，半年下来已经能够完整地演奏五首曲子。</p>
<p>首场演出定在村里的晒谷场，不少在外打工的家长专门请了假，准备赶回来坐在第一排。</p>"""
HEADLINE = "Lifeboat house to become a museum"
URL = "https://fennmoor.example/news/lifeboat-house-museum"


def page(top="", *, head="", body=ENGLISH, bottom="", title=f"{HEADLINE} | Fennmoor Courier", h1=HEADLINE, lang="en"):
    heading = f"<h1>{h1}</h1>" if h1 else ""
    return f"""<!DOCTYPE html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>
    <header><a href="/">Fennmoor Courier</a><nav><a href="/a">Town affairs</a> <a href="/b">Sport</a></nav></header>
    <main><article>{heading}{top}{body}{bottom}</article></main>
    <footer><p>All rights reserved.</p></footer></body></html>"""


def english(top="", url=URL, **parts):
    return unhusk.extract(page(top, **parts), url)


def chinese(top="", **parts):
    headline = "山村小学有了第一支乐队"
    return english(top, **{"body": CHINESE, "title": f"{headline}_栈桥笔记", "h1": headline, "lang": "zh-CN"} | parts)


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    "headline",
    [
        "Lifeboat house: a slow rescue for an old shed - and for the town",
        "Review: The Lifeboat House – A Museum at Last",
        "Opinion | Save the lifeboat house",
        "Fennmoor 2 - 1 Harrowtide: lifeboat crew take the cup",
        "Why read_csv is slow",
        "Slipway",
    ],
)
@pytest.mark.parametrize("form", ["{} – Heritage – Fennmoor Courier", "Fennmoor Courier | {}", "{}"])
def test_a_headline_keeps_its_punctuation_and_loses_the_site(headline, form):
    assert english(title=form.format(headline), h1=headline).title == headline


@pytest.mark.parametrize(
    "title",
    ["{} | Fennmoor Courier", "{} - Fennmoor Courier", "Fennmoor Courier: {}", "Fennmoor Courier » {}", "{}"],
)
def test_the_title_without_a_heading(title):
    headline = "Lifeboat house: a museum at last"
    document = english(title=title.format(headline), h1="", head=meta("og:site_name", "Fennmoor Courier"))
    assert document.title == headline


@pytest.mark.parametrize("title", ["{}_教育频道_栈桥网", "{}-栈桥网", "{}--教育--栈桥网", "{} | 栈桥网"])
@pytest.mark.parametrize("shown", [True, False])
def test_chinese_titles(title, shown):
    headline = "石坪：山村小学有了第一支乐队"
    assert chinese(title=title.format(headline), h1=headline if shown else "").title == headline


def test_a_logo_in_h1_is_not_the_title():
    assert english(f"<h2>{HEADLINE}</h2>", h1='<a href="/">Fennmoor Courier</a>').title == HEADLINE


def test_the_heading_is_the_title_when_the_title_element_names_only_the_site():
    assert english(title="Fennmoor Courier").title == HEADLINE


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("<p>By Maren Oakhollow</p>", ["Maren Oakhollow"]),
        ("<p>By Maren Oakhollow, Senior Reporter | 8 November 2021</p>", ["Maren Oakhollow"]),
        (
            "<p>By Maren Oakhollow, Tobin Quell and Ida van der Sluis</p>",
            ["Maren Oakhollow", "Tobin Quell", "Ida van der Sluis"],
        ),
        ("<p>By Maren Oakhollow. Edited by Tobin Quell. Photographs by Ida Sluis</p>", ["Maren Oakhollow"]),
        ("<p>Photographs by Ida Sluis | Words by Maren Oakhollow</p>", ["Maren Oakhollow"]),
        ("<p>Posted on May 3, 2021 by <a href='/author/mo'>mo</a></p>", ["mo"]),
        ("<div>By</div><div>April O'Quell</div><div>May 3, 2021</div>", ["April O'Quell"]),
        ("<div class='byline'><a rel='author' href='/m'>Maren Oakhollow</a></div>", ["Maren Oakhollow"]),
        ("<p itemprop='author'><span itemprop='name'>Maren Oakhollow</span></p>", ["Maren Oakhollow"]),
        ("<p>Von Jördis Altmühl und Tobin Quell</p>", ["Jördis Altmühl", "Tobin Quell"]),
        ("<p>Publié le 3 mai 2021 par Élodie de Varenne</p>", ["Élodie de Varenne"]),
        ("<p>Автор: Ирина Соколова</p>", ["Ирина Соколова"]),
        ("<p>Edited by Tobin Quell</p>", []),
        ("<p class='byline'>Editor: Tobin Quell</p>", []),
        ("<p class='byline'>Reviewed by <a href='/author/tq'>Tobin Quell</a></p>", []),
        ("<p>Photo by Ida Sluis</p>", []),
        ("<p>Local History</p>", []),
        ("<p>Used by cormorants</p>", []),
        ("<p>The old slipway is now used only by cormorants.</p>", []),
        ("<p>The old lifeboat was restored last year by Tobin Quell.</p>", []),
        ("<pre>author: seen</pre>", []),
        ("<p>By the time the tide turns, the slipway is under water.</p>", []),
        ("", []),
    ],
)
def test_bylines(byline, names):
    assert list(english(byline).authors) == names


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("2023-10-17 14:02　来源：县融媒体中心　作者：闻栖桐", ["闻栖桐"]),
        ("作者：闻栖桐 来源：县融媒体中心 编辑：郗砚秋", ["闻栖桐"]),
        ("作者：闻栖桐责任编辑：郗砚秋", ["闻栖桐"]),
        ("<span>作者：</span><span>闻栖桐、冼望岚</span><span>浏览：12</span>", ["闻栖桐", "冼望岚"]),
        ("本报记者 闻栖桐 冼望岚 通讯员 郗砚秋", ["闻栖桐", "冼望岚"]),
        ("作者：闻桐 冼岚", ["闻桐", "冼岚"]),
        ("<span class='author'>郗砚秋</span>", []),
        ("文/闻栖桐 图/冼望岚", ["闻栖桐"]),
        ("闻栖桐/文 冼望岚/摄", ["闻栖桐"]),
        ("栈桥社石坪10月17日电（记者闻栖桐）山里的孩子第一次摸到了架子鼓。", ["闻栖桐"]),
        ("執筆者：山田 花子", ["山田 花子"]),
        ("김하늘 기자", ["김하늘"]),
        ("作者： 来源：县融媒体中心", []),
        ("来源：县融媒体中心 编辑：郗砚秋", []),
        ("记者了解到，乐队已经排练半年。", []),
    ],
)
def test_bylines_without_spaces(line, names):
    document = chinese(f"<div>{line}</div>", bottom="<div>责任编辑：郗砚秋　摄影：冼望岚</div>")
    assert list(document.authors) == names


def test_an_editor_in_the_author_tag_is_not_the_author():
    parts = {"head": meta("author", "郗砚秋"), "bottom": "<div>责任编辑：郗砚秋</div>"}
    assert chinese(**parts).authors == ()
    assert chinese("<div>作者：闻栖桐</div>", **parts).authors == ("闻栖桐",)


@pytest.mark.parametrize(
    ("head", "names"),
    [
        (
            json_ld({"@type": "NewsArticle", "author": "By Maren Oakhollow and Tobin Quell"}),
            ["Maren Oakhollow", "Tobin Quell"],
        ),
        (
            json_ld(
                {
                    "@graph": [
                        {"@type": "Article", "author": {"@id": "#m"}},
                        {"@type": "Person", "@id": "#m", "name": "Maren O&#39;Quell"},
                    ]
                }
            ),
            ["Maren O'Quell"],
        ),
        (
            meta("citation_author", "Oakhollow, Maren") + meta("citation_author", "Quell, Tobin"),
            ["Maren Oakhollow", "Tobin Quell"],
        ),
        (meta("author", "Maren Oakhollow"), ["Maren Oakhollow"]),
        (meta("article:author", "https://social.example/maren"), []),
        (json_ld({"@type": "Comment", "author": "Tobin Quell"}), []),
    ],
)
def test_declared_authors(head, names):
    assert list(english(head=head).authors) == names


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "<p>Updated 19 January 2022. First published 8 November 2021</p>"},
        {"top": "<p>Today is 5 June 2023</p><p>Published 8 November 2021</p>"},
        {"top": "<p>Published: Nov. 8, 2021 | Last modified: Jan. 19, 2022</p>"},
        {"top": "<div>Last updated</div><div>19 January 2022</div><div>Published</div><div>8 November 2021</div>"},
        {"top": "<p><time datetime='2021-11-08T23:30:00-08:00'>Two days ago</time></p>"},
        {"top": "<p>Veröffentlicht am 08.11.2021, aktualisiert am 19.01.2022</p>", "lang": "de"},
        {"top": "<p>Publié le 08/11/2021</p>", "lang": "fr"},
        {"top": "<p>Posted 08/11/2021</p>", "lang": "en-GB"},
        {"top": "<p>Posted 11/08/2021</p>", "lang": "en-US"},
        {"top": "<p>更新时间：2022-01-19 发布时间：2021年11月8日</p>"},
        {"top": "<p>2021年11月8日 公開　2022年1月19日 更新</p>"},
        {"top": "<p>Updated 19 January 2022</p>", "head": meta("article:published_time", "2021-11-08T09:30:00Z")},
        {"head": json_ld({"@type": "Article", "dateModified": "2022-01-19", "datePublished": "2021-11-08"})},
        {"url": "https://fennmoor.example/2021/11/08/lifeboat-house"},
    ],
)
def test_the_date_is_that_of_publication(parts):
    assert english(**parts).date == date(2021, 11, 8)


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"top": "<p>Updated 19 January 2022</p>"},
        {"top": "<p>Posted on November 8</p>"},
        {"head": meta("article:modified_time", "2022-01-19T10:00:00Z")},
        {"head": json_ld({"@type": "Article", "datePublished": "1970-01-01T00:00:00Z"})},
        {"bottom": "<div class='comment'><b class='author'>Tobin Quell</b> <time>2 May 2022</time><p>Good.</p></div>"},
    ],
)
def test_no_date_or_author_is_guessed(parts):
    document = english(**parts)
    assert (document.date, document.authors) == (None, ())


def metadata_of(html, hints=None):
    flat = read(html, URL)
    return flat, Metadata(flat, find_body(flat, "auto", Options()), Options(), hints)


def test_the_blocks_that_show_declared_values():
    head = json_ld({"@type": "Article", "author": "Maren Oakhollow", "datePublished": "2021-11-08"})
    flat, found = metadata_of(page("<p>Maren Oakhollow</p><p>8 November 2021</p>", head=head))
    assert (flat.text(found.author_block), flat.text(found.date_block)) == ("Maren Oakhollow", "8 November 2021")
    found = metadata_of(page(head=head))[1]
    assert (found.authors, found.author_block, found.date_block) == (("Maren Oakhollow",), None, None)


def test_hints_point_to_values_that_nothing_else_marks():
    filler = "".join(f"<p><a href='/{number}'>Another story</a></p>" for number in range(30))
    html = page(
        bottom=f"{filler}<p>Maren Oakhollow</p>{filler}<p>8 November 2021</p>", title=f"{HEADLINE}, Quay Post", h1=""
    )
    flat, found = metadata_of(html)
    assert (found.authors, found.date) == ((), None)
    blocks = {flat.text(block): block for block in range(len(flat))}
    found = metadata_of(html, Hints("Quay Post", [blocks["Maren Oakhollow"]], [blocks["8 November 2021"]]))[1]
    assert (found.authors, found.date, found.site_name) == (("Maren Oakhollow",), date(2021, 11, 8), "Quay Post")


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("2023-10-17 14:02　来源：县融媒体中心　作者：闻栖桐", "县融媒体中心"),
        ("来源：<a href='/x'>栈桥日报</a>作者：闻栖桐", "栈桥日报"),
        ("来源：栈桥日报作者：闻栖桐", "栈桥日报"),
        ("Source: Harbour News Agency | Editor: Tobin Quell", "Harbour News Agency"),
        ("Quelle: dpa", "dpa"),
        ("图片来源：栈桥图库", None),
        ("Image source: Harbour Pictures", None),
        ("来源： 作者：闻栖桐", None),
    ],
)
def test_source(line, source):
    assert chinese(f"<div>{line}</div>").source == source


@pytest.mark.parametrize(
    ("lang", "body", "language"),
    [
        ("en_gb", ENGLISH, "en-GB"),
        ("", ENGLISH, "en"),
        ("de-DE", ENGLISH, "en"),
        ("en-US", CHINESE, "zh"),
        ("zh-hans-cn", CHINESE, "zh-Hans-CN"),
        (
            "en",
            "<p>用 Kubernetes 和 PostgreSQL 部署 application server 的时候，需要先修改配置文件，再重新启动服务。</p>",
            "zh",
        ),
        ("en", "<p>村の小学校に初めての楽団ができました。子どもたちは毎日昼休みに練習をしています。</p>", "ja"),
        ("de", "<p>Hotel Europa</p>", "de"),
    ],
)
def test_the_text_outranks_a_wrong_language(lang, body, language):
    assert english(lang=lang, body=body, h1="", title="").language == language


def test_site_name_and_description():
    document = english(head=meta("description", "A shed  &amp;amp; its boat."))
    assert (document.site_name, document.description) == ("Fennmoor Courier", "A shed & its boat.")
    assert english(head=meta("og:site_name", "The Courier")).site_name == "The Courier"
    document = english(title=HEADLINE)
    assert (document.site_name, document.description) == (None, None)


@pytest.mark.parametrize(
    ("head", "url"),
    [
        ('<link rel="canonical" href="/n/7">', "https://fennmoor.example/n/7"),
        (meta("og:url", "https://www.fennmoor.example/n/7"), "https://www.fennmoor.example/n/7"),
        ('<link rel="canonical" href="https://fennmoor.example/">', URL),
        ('<link rel="canonical" href="javascript:void(0)">', URL),
        ('<link rel="canonical" href="http://[">', URL),
    ],
)
def test_canonical_address(head, url):
    assert english(head=head).url == url


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ({"head": meta("og:image", "/i/boat.jpg")}, "boat.jpg"),
        ({"head": json_ld({"@type": "Article", "image": [{"url": "/i/boat.jpg"}]})}, "boat.jpg"),
        ({"head": meta("og:image", "/i/logo.png"), "top": "<img src='/i/boat.jpg'>"}, "boat.jpg"),
        ({"top": "<img src='/i/m.jpg' width='40'><p><img src='data:,' data-src='/i/boat.jpg'></p>"}, "boat.jpg"),
        ({"head": meta("og:image", "javascript:void(0)")}, None),
    ],
)
def test_lead_image(parts, name):
    assert english(**parts).image == (name and f"https://fennmoor.example/i/{name}")


@pytest.mark.parametrize(
    ("here", "href", "label", "follows"),
    [
        ("/news/lifeboat", "/news/lifeboat?page=2", "Next", True),
        ("/news/lifeboat/", "/news/lifeboat/2/", "2", True),
        ("/news/old-lifeboat-house/2", "/news/old-lifeboat-house/3", "›", True),
        ("/a/70332.html", "/a/70332_2.html", "下一页", True),
        ("/thread-81-1-1.html", "/thread-81-2-1.html", "下一页", True),
        ("/news/lifeboat?page=3", "/news/lifeboat?page=2", "2", False),
        ("/news/41", "/news/42", "Next", False),
        ("/?p=41", "/?p=42", "Next", False),
        ("/a/70332.html", "/a/70333.html", "下一页", False),
        ("/news/lifeboat", "/news/bakery-queue", "Next", False),
        ("/news/lifeboat/", "/news/lifeboat/comment-page-2/", "2", False),
    ],
)
def test_the_next_page_is_not_the_next_article(here, href, label, follows):
    site = "https://fennmoor.example"
    document = english(url=site + here, bottom=f"<p><a href='{href}'>{label}</a></p>")
    assert document.next_page == (site + href if follows else None)


FIELDS = (
    "title",
    "authors",
    "date",
    "source",
    "site_name",
    "description",
    "language",
    "image",
    "url",
    "next_page",
    "comments",
)
KEYS = (
    "@type @graph @id @value author name headline datePublished dateModified publisher image url mainEntity description"
)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12)
VALUES = st.recursive(
    SCALARS | st.sampled_from(["Article", "WebSite", "Product", "2021-11-08", "A \ud800 B", "http://["]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS.split()[1:]), VALUES))
def test_any_json_ld_gives_fields_that_can_be_written(item):
    record = english(head=json_ld({"@type": "Article"} | item)).to_dict(FIELDS)
    assert json.loads(json.dumps(record, ensure_ascii=False).encode()) == record


WORDS = """By by von and , : ： | - _ ( ) / . Maren Oakhollow Jr. Editor Source
作者 记者 来源 文 기자 闻栖桐 May 8 2021 11/08/21 ²"""
PIECES = [
    *WORDS.split(),
    *(
        "<p>",
        "<br>",
        "<h1>",
        "</h1>",
        "<b class=author>",
        "</b>",
        "<time datetime=0>",
        "<div class=comment>",
        " ",
        "\xa0",
    ),
    *("<a href=/author/x>", "<a href='?page=2'>", "</a>", "<title>", "</title>", "<img src=x width=²>"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["", " "]), st.sampled_from([None, URL, "http://["])
)
def test_any_byline_gives_clean_names(pieces, joint, url):
    text = joint.join(pieces)
    for html in (text, page(text, title=text)):
        record = unhusk.extract(html, url).to_dict(FIELDS)
        assert all(name and name == name.strip() and name.isprintable() for name in record["authors"])
        assert record["title"] != ""


def test_deep_json_ld_is_skipped():
    head = '<script type="application/ld+json">' + '{"@graph":' * 200_000 + "</script>"
    assert english("<p>By Maren Oakhollow</p>", head=head).authors == ("Maren Oakhollow",)
