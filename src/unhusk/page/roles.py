"""What a tag or a class name tells the walk about an element, as bit flags."""

import re

# The commonest come first, because Python need not allocate an integer below 257.
BLOCK = 1 << 0
"""Starts and ends a line."""
CONTAINER = 1 << 1
"""May hold a whole body or a collapsed panel, so it is read even when hidden, and judged afterwards."""
LINK = 1 << 2
STRUCTURE = 1 << 3
"""A list, quotation, figure or table, or a part of one that the output marks."""
MENU = 1 << 4
"""May be a menu: see `menus`."""
IMAGE = 1 << 5
HEADING = 1 << 6
STRONG = 1 << 7
EMPHASIS = 1 << 8
SKIP = 1 << 9
"""Holds nothing for a reader."""
PRE = 1 << 10
BREAK = 1 << 11
MATHS = 1 << 12
SPACED = 1 << 13
"""An inline box, such as a button, whose text does not run into its neighbours'."""
HIDDEN = 1 << 14
"""Not shown when the page loads."""
CHECK = 1 << 15
"""Its attributes decide whether it is read."""
FIELD = 1 << 16
"""A form control."""
CODE_CHROME = 1 << 17
"""Inside code, this is a gutter or a toolbar."""
FOLDED = 1 << 18
"""A menu that was taken as one block."""
COMMENTS = 1 << 19
"""Named as a thread of readers' comments."""


def name_set(names: str) -> frozenset[str]:
    """The words of `names`."""
    return frozenset(names.split())


def _table(*rows: tuple[int, str]) -> dict[str, int]:
    table: dict[str, int] = {}
    for flags, names in rows:
        for name in names.split():
            table[name] = table.get(name, 0) | flags
    return table


# https://html.spec.whatwg.org/multipage/rendering.html
TAGS = _table(
    (BLOCK | CONTAINER, "html body main article section div form details dl dd ul ol table tbody tr td blockquote p"),
    (BLOCK, "li dt th thead tfoot caption figure figcaption header footer nav aside address center hr summary"),
    (BLOCK, "fieldset legend hgroup menu dir search marquee"),
    (STRUCTURE, "ul ol menu dir li dl dt dd blockquote figure figcaption table"),
    (BLOCK | HEADING, "h1 h2 h3 h4 h5 h6"),
    (BLOCK | PRE, "pre xmp listing plaintext"),
    (BLOCK | CHECK, "dialog"),
    (MENU, "nav header footer"),
    (BLOCK | CONTAINER | HIDDEN | CHECK, "noscript"),
    (CHECK, "script template"),
    (SKIP, "head title meta link base style svg iframe object embed canvas video audio source track map"),
    (SKIP, "rt rp rtc datalist noframes noembed frameset col colgroup wbr progress meter"),
    (SKIP | FIELD, "input select textarea"),
    (LINK, "a"),
    (LINK | SPACED | CODE_CHROME, "button"),
    (SPACED, "label"),
    (BREAK, "br"),
    (IMAGE, "img amp-img"),
    (MATHS, "math mjx-container"),
    (STRONG, "b strong"),
    (EMPHASIS, "i em"),
)

# Class names of widely used libraries, whose style sheets a page does not carry itself.
CLASSES = _table(
    (COMMENTS, "comments comment-list commentlist comments-area comments-list comments-section comment-section"),
    (COMMENTS, "comment_list comment-box reader-comments disqus_thread kommentare commentaires comentarios"),
    (MATHS, "katex mwe-math-element"),
    (SKIP, "MathJax_Preview"),
    (MATHS, "MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display"),
    (MATHS, "latex tex math ztext-math ee_img mathcode ql-img-inline-formula ql-img-displayed-equation"),
    (MATHS, "inline-equation block-equation"),
    (BLOCK | PRE, "syntaxhighlighter crayon-pre urvanov-syntax-highlighter-pre js-file-line-container"),
    (BLOCK | PRE, "CodeMirror-code cm-content ace_text-layer"),
    (SKIP, "urvanov-syntax-highlighter-nums CodeMirror-linenumber CodeMirror-gutter-wrapper code-snippet__line-index"),
    (SKIP, "mw-cite-backlink footnote-backref footnote-back reversefootnote"),
    (SKIP, "linenos lineno lnt rouge-gutter hljs-ln-numbers blob-num crayon-nums line-numbers-rows pre-numbering"),
    (SKIP, "headerlink hash-link mw-editsection copybtn copy-button copy-btn copy-code-button"),
    (HIDDEN, "sr-only visually-hidden visuallyhidden screen-reader-text element-invisible"),
)

KEEPS_SPACE = re.compile(r"white-space: ?pre(?!-line)")
"""With a monospaced font, this style marks code that was pasted from an editor."""

# Frameworks hide an element with one of these, unless another class shows it at some width or in some state.
HIDING = frozenset(("hidden", "d-none", "is-hidden"))
RESPONSIVE = re.compile(r":(?:block|flex|grid|inline|table|contents)|\bd-(?:sm|md|lg|x+l)-|visible|show")

CODE_CHROME_CLASS = re.compile(
    r"(?:^|[\s_-])(?:gutter|line-?num(?:ber(?:s|ing)?)?|linenos?|copy|clipboard|toolbar)(?:$|[\s_-])"
    r"|(?:^|\s)ln(?:$|\s)",
    re.IGNORECASE,
)
