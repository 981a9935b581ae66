"""What a tag or a class name tells the walk about an element, as bit flags."""

import re

BLOCK = 1
"""Starts and ends a line."""
SKIP = 2
"""Holds nothing for a reader."""
LINK = 4
MENU = 1 << 20
"""May be a menu: see `menus`."""
PRE = 8
BREAK = 16
IMAGE = 32
MATHS = 64
SPACED = 128
"""An inline box, such as a button, whose text does not run into its neighbours'."""
HIDDEN = 256
"""Not shown when the page loads."""
CONTAINER = 512
"""May hold a whole body or a collapsed panel, so it is read even when hidden, and judged afterwards."""
CHECK = 1024
"""Its attributes decide whether it is read."""
FIELD = 2048
"""A form control."""
STRONG = 4096
EMPHASIS = 8192
HEADING = 16384
CODE_CHROME = 32768
"""Inside code, this is a gutter or a toolbar."""
STRUCTURE = 65536
"""A list, quotation, figure or table, or a part of one that the output marks."""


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
    (BLOCK | CONTAINER, "html body main article section div form details dl dd ul ol table tbody tr td blockquote"),
    (BLOCK, "p li dt th thead tfoot caption figure figcaption header footer nav aside address center hr summary"),
    (BLOCK, "fieldset legend hgroup menu dir search marquee"),
    (STRUCTURE, "ul ol menu dir li dl dt dd blockquote figure figcaption table"),
    (BLOCK | HEADING, "h1 h2 h3 h4 h5 h6"),
    (BLOCK | PRE, "pre xmp listing plaintext"),
    (BLOCK | CHECK, "dialog"),
    (MENU, "nav footer"),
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

CODE_CHROME_CLASS = re.compile(
    r"(?:^|[\s_-])(?:gutter|line-?num(?:ber(?:s|ing)?)?|linenos?|copy|clipboard|toolbar)(?:$|[\s_-])"
    r"|(?:^|\s)ln(?:$|\s)",
    re.IGNORECASE,
)
