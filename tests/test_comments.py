"""Readers' comments."""

import pytest

import unhusk
from unhusk.metadata import Metadata
from unhusk.options import Options
from unhusk.page.walk import read
from unhusk.select.body import find_body

ARTICLE = """<title>Lifeboat house to become a museum</title><article class="post has-comments">
<h1>Lifeboat house to become a museum</h1>
<p>The building has stood empty since the crew moved out, and its slipway is covered in weed and broken glass.</p>
<p>A local trust has been given a long lease and plans to show the old rowing lifeboat, which saved forty lives.</p>
<p>Doors should open next spring, provided the roof turns out to be no worse than the surveyor has said it is.</p>
<p>Volunteers will meet every Saturday until then, and the trust is asking for photographs of the crews.</p>
</article>"""
TEXTS = ["My grandfather rowed in that boat, and I still have his cork jacket.", "About time!"]
FORM = """<div id="respond"><h3>Leave a Reply</h3><form><p>Your email address will not be published.</p>
<textarea></textarea><button>Post comment</button></form></div>"""

BLOG = """<li class="comment byuser comment-author-tq"><article class="comment-body"><footer class="comment-meta">
<div class="comment-author"><b class="fn">Tobin</b> says:</div>
<a href="#c"><time>2 May 2022 at 10:15</time></a></footer>
<div class="comment-content"><p>{}</p></div><div class="reply"><a href="#r">Reply</a></div></article></li>"""
PLAIN = (
    "<div><p><b>Tobin</b> 3 hours ago</p><p>{}</p><p>12</p><p><a href='#r'>Reply</a> <a href='#f'>Report</a></p></div>"
)
PORTAL = """<div class="cmt-item"><div class="cmt-user">山风</div><div class="cmt-text">{}</div>
<div class="cmt-time">3小时前</div><div>回复(2) 举报</div></div>"""


def thread(wrapper, item, texts=TEXTS):
    return ARTICLE + wrapper.format("".join(map(item.format, texts)))


def comments_below_the_article(html):
    """The comments when the body is the article's four paragraphs, whatever the learned model makes of the page."""
    page = read(html)
    body = find_body(page, "auto", Options())
    body.kept = [1, 2, 3, 4]
    body.selection.keep[5:] = False
    return Metadata(page, body, Options()).comments.split("\n\n")


@pytest.mark.parametrize(
    ("wrapper", "item", "texts"),
    [
        (
            f'<div id="comments" class="form-below"><h2>2 Comments</h2><ol class="comment-list">{{}}</ol>{FORM}</div>',
            BLOG,
            TEXTS,
        ),
        ('<section class="comments">{}</section>', PLAIN, TEXTS),
        ("<section><h2>2 comments</h2>{}</section>", PLAIN, TEXTS),
        ('<div class="cmt-list"><h3>网友评论</h3>{}</div>', PORTAL, ["我爷爷当年就划过这条船。", "支持你们！"]),
    ],
)
def test_comments_are_their_text_alone(wrapper, item, texts):
    assert comments_below_the_article(thread(wrapper, item, texts)) == texts


def test_replies_nested_in_a_comment():
    nested = BLOG.format(TEXTS[0]).replace("</li>", f'<ol class="children">{BLOG.format(TEXTS[1])}</ol></li>')
    assert comments_below_the_article(f'{ARTICLE}<ol class="commentlist">{nested}</ol>') == TEXTS


@pytest.mark.parametrize(
    "rest",
    [
        "",
        f'<div id="comments"><p>Be the first to tell us what you think about this story.</p>{FORM}</div>',
        f'<aside class="widget_recent_comments"><ul>{BLOG.format(TEXTS[0])}</ul></aside>',
        '<div class="commentary"><p class="author">Tobin Quell</p><p>Our columnist on the harbour.</p></div>',
    ],
)
def test_what_is_not_a_comment(rest):
    assert unhusk.extract(ARTICLE + rest).comments == ""


def test_comments_never_repeat_the_body():
    document = unhusk.extract(thread("<ol>{}</ol>", BLOG), options=Options(keep="li:first-child"))
    assert TEXTS[0] in document.text
    assert document.comments == TEXTS[1]


def test_a_forum_has_no_comments():
    page = read(thread("<ol>{}</ol>", BLOG))
    body = find_body(page, "auto", Options())
    assert Metadata(page, body, Options()).comments
    body.selection.kind = "forum"
    assert Metadata(page, body, Options()).comments == ""
