"""The structure of each format. The blocks are chosen by hand here, so no test depends on a selection method."""

import pytest

from unhusk.page.walk import read
from unhusk.render.html import to_html
from unhusk.render.markdown import to_markdown
from unhusk.render.text import to_text

URL = "https://example.com/a/page"


def render(write, html, url=URL):
    """Write every block but the headline and those that say DROP."""
    page = read(f"<!doctype html><body>{html}", url)
    blocks = [b for b in range(len(page)) if "DROP" not in page.text(b) and page.tags[page.boxes[b]] != "h1"]
    return write(page, blocks)


def table(rows):
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def each(**cases):
    return pytest.mark.parametrize(("html", "expected"), cases.values(), ids=cases)


@each(
    paragraphs=("<h2>Head</h2><p>one\n two<p>three<br>four<br><br>five", "Head\n\none two\n\nthree\nfour\n\nfive"),
    mid_word=("<p><b>T</b>wenty H<sub>2</sub>O m<sup>2</sup>", "Twenty H2O m2"),
    chinese=("<p>第一行\n<b>第二</b>\n行 and <i>so</i>", "第一行第二行 and so"),
    power=("<p>10<sup>6</sup> and 10<sup>-3</sup> in 1740<sup><a href=#n>1</a></sup>", "10⁶ and 10⁻³ in 1740¹"),
    split_number=("<p>20<span>24</span>", "2024"),
    lists=("<ul><li>a<ul><li>b</ul><li>c<br>d</ul><ol start=3><li>e</ol>", "- a\n  - b\n- c\n  d\n\n3. e"),
    terms=("<dl><dt>a<dd>b<dt>c<dd>d</dl>", "a\nb\n\nc\nd"),
    quote=("<blockquote><p>a<p>b</blockquote>", "a\n\nb"),
    code_in_list=("<ul><li>a<pre>if x:\n  y</pre></ul>", "- a\n\nif x:\n  y"),
    table=(table(["<th>a<th>b", "<td rowspan=2>c<td>d<br>e", "<td>f"]), "a\tb\nc\td e\n\tf"),
    tex=(r"<p>so \(x^2\) but <code>\(a_b\)</code>", r"so $x^2$ but \(a_b\)"),
    anchor=("<h2>Usage<a href=#usage>¶</a></h2><p>C<b>#</b>", "Usage\n\nC#"),
    no_image=("<p>a <img src=x.jpg alt=photo> b<p><img src=y.jpg alt=photo><p>c", "a b\n\nc"),
)
def test_text(html, expected):
    assert render(to_text, html) == expected


@each(
    heading=("<h3><b>A</b> <i>b</i><br>c #</h3>", r"### A *b* c \#"),
    heading_anchor=("<h2><a href=#a>Usage</a></h2>", "## Usage"),
    breaks=("<p>a<br>- b<br><br>1. c", "a  \n\\- b\n\n1\\. c"),
    rule=("<p>a<hr><p>b", "a\n\n---\n\nb"),
    escapes=(
        "<p>*a* [b](c) &lt;i&gt; snake_case _d_ &amp;amp;",
        r"\*a\* \[b\](c) \<i> snake_case \_d\_ \&amp;",
    ),
    entity=("<p>Q&amp;A<p>&amp;lt<sub>;</sub>", "Q&A\n\n&lt\\;"),
    less=("<p>1 &lt; 2 &amp; 3", "1 < 2 & 3"),
    emphasis=("<p><b>a <i>b</i> c </b>d <s>e</s> <b><i>f</i></b>", "**a *b* c** d ~~e~~ ***f***"),
    mid_word=("<p>un<b>believ</b><b>ab</b>le", "un**believab**le"),
    chinese_punctuation=("<p><b>注意：</b>这是<b>“重点”</b>内容", "**注意**：这是“**重点**”内容"),
    styled=('<b style="font-weight:normal"><span style="font-weight: 700">a</span> b</b>', "**a** b"),
    scripts=("<p>H<sub>2</sub>O, 10<sup>-3</sup>, 1<sup>st</sup>, e<sup>x+y</sup>", "H₂O, 10⁻³, 1st, e^(x+y)"),
    code_span=("<p><code>a*<b>b</b></code> <code>`x`</code>", "`a*b` `` `x` ``"),
    link=('<p>Go!<a href="../b c(1"><b>x</b> y </a>z', r"Go\![**x** y](https://example.com/b%20c%281) z"),
    link_around_blocks=("<a href=/x><h2>a</h2><p>b</a>", "## [a](https://example.com/x)\n\n[b](https://example.com/x)"),
    base=("<base href=//example.org/d/><p><a href=e>x</a>", "[x](https://example.org/d/e)"),
    script_link=('<p><a href=" java\nscript:go()">x</a> <a href=mailto:a@b.c>y</a>', "x [y](mailto:a@b.c)"),
    numbers=("<ol start=9><li>a<li>DROP<li>b<ul><li>c</ul><li value=2>d</ol>", "9. a\n11. b\n    - c\n2. d"),
    reversed=("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
    inner_start=("<ul><li>a<ol start=4><li>b</ol></ul>", "- a\n\n  4. b"),
    list_in_list=("<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
    stray_items=("<div><li>a<li>b</div>", "- a\n- b"),
    long_item=("<ol><li><p>a<pre>b\n\n c</pre><li>d</ol>", "1. a\n\n   ```\n   b\n\n    c\n   ```\n2. d"),
    posts=("<ol><li class=post><p>a<p>b<blockquote class=messageText>c</blockquote></ol>", "a\n\nb\n\nc"),
    quotes=("<blockquote><p>a<blockquote>b</blockquote><p>c</blockquote>", "> a\n>\n> > b\n>\n> c"),
    terms=("<dl><div><dt>a<dd>b</div></dl>", "**a**\n\nb"),
    footnotes=(
        "<p>a<sup><a href=#n1>1</a></sup> b<a href=#n2><sup>[2]</sup></a>: c<hr>"
        "<ol><li id=n1><p>One note. <a href=#r1>↩</a><li id=n2>Two notes.</ol>",
        "a[^1] b[^2]\\: c\n\n[^1]: One note.\n\n[^2]: Two notes.",
    ),
    footnote_not_kept=("<p>a<sup><a href=#n>1</a></sup><p id=n>DROP", f"a[\\[1\\]]({URL}#n)"),
)
def test_markdown(html, expected):
    assert render(to_markdown, html) == expected


CODE = "if a:\n    b\n\nc"
LINES = CODE.split("\n")


def lines(template):
    return "".join(template.format(n=n, line=line) for n, line in enumerate(LINES, 1))


@pytest.mark.parametrize(
    "html",
    [
        f"<pre>\n{CODE}\n\n</pre>",
        f"<div><button>Copy code</button><pre><code>{CODE}</code></pre></div>",
        f"<pre>{CODE.replace('\n', '<br>').replace(' ', '&nbsp;')}</pre>",
        f"<p><code>{CODE.replace('\n', '<br>').replace(' ', '&nbsp;')}</code></p>",
        f"<div><code class=block>{CODE}</code></div>",
        f"<pre>{lines('<div>{line}<br></div>')}</pre>",
        f"<pre>{lines('<div>{line}</div>')}</pre>",
        f"<pre><code>{lines('<span class=line>{line}</span>')}</code></pre>",
        f"<pre><code>{lines('<span class=line>{line}</span>\n')}</code></pre>",
        f"<pre>{lines('<code>{line}</code>')}</pre>",
        f"<pre><ol>{lines('<li>{line}</li>')}</ol></pre>",
        f"<pre>{lines('<span class=n>{n}</span>{line}\n')}</pre>",
        f"<pre>{lines('<span class=line-number>{n}</span>{line}\n')}</pre>",
        f"<pre>{lines('<div><div class=x>{n}</div><div>{line}</div></div>')}</pre>",
        f"<pre><ol class=hljs-ln>{lines('<li><div class=hljs-ln-code>{line}</div></li>')}</ol></pre>",
        f"<table>{lines('<tr><td>{n}</td><td class=line><code>{line}</code></td></tr>')}</table>",
        f"<div style='font-family: Menlo, monospace; white-space: pre'>{lines('<div>{line}</div>')}</div>",
        table([f"<td><pre>1\n2\n3\n4</pre><td><pre>{CODE}</pre>"]),
        table([f"<td class=nums>1<br>2<br>3<br>4<td><pre>{CODE}</pre>"]),
        f"<pre><table>{lines('<tr>\n<td class=hljs-ln-numbers></td><td><div>{line}</div></td></tr>\n')}</table></pre>",
        f"<table>{lines('<tr><td>{n}</td><td><pre>{line}</pre></td></tr>')}</table>",
        f"<div class=syntaxhighlighter>{table(['<td class=gutter>1<td>' + lines('<div>{line}</div>')])}</div>",
        f"<div class=CodeMirror-code>{lines('<pre>{line}&#8203;</pre>')}</div>",
    ],
)
def test_code_is_exact_however_it_is_marked_up(html):
    assert render(to_text, html) == CODE
    assert render(to_markdown, html) == f"```\n{CODE}\n```"


@each(
    code=("<pre><code class='hljs language-C++'>x</code></pre>", "c++"),
    label=("<div>JS</div><pre class=lang-js>x</pre>", "js"),
    pre=("<pre data-lang=rust>x</pre>", "rust"),
    brush=("<pre class='brush: js; gutter: false'>x</pre>", "js"),
    pandoc=("<pre class='sourceCode haskell'>x</pre>", "haskell"),
    sphinx=("<div class='highlight-python3 notranslate'><div class=highlight><pre>x</pre></div></div>", "python3"),
    hexo=(f"<figure class='highlight bash'>{table(['<td class=code><pre>x</pre>'])}</figure>", "bash"),
    none=("<div class=highlight-default><pre>x</pre></div>", ""),
    human=("<div class=lang-en><pre>x</pre></div>", ""),
    markup=("<pre data-lang='a`&lt;b'>x</pre>", ""),
)
def test_language(html, expected):
    assert render(to_markdown, html) == f"```{expected}\nx\n```"


@pytest.mark.parametrize("line", ["<span class=mi>{n}</span> a\n", "{n}<b> a</b>\n", "{n} a<br>"])
def test_numbers_that_are_part_of_the_code_stay(line):
    assert render(to_text, f"<pre>{lines(line)}</pre>") == "1 a\n2 a\n3 a\n4 a"


def test_code_cannot_close_its_fence():
    assert render(to_markdown, "<pre>```\n1\n````</pre>") == "`````\n```\n1\n````\n`````"


HEAD = "| a | b |\n| --- | --- |\n"


@each(
    cells=(table(["<th>a<th>b", "<td>c|d<td><p>e<p><code>f|</code>"]), HEAD + r"| c\|d | e<br>`f\|` |"),
    row_span=(table(["<th>a<th>b", "<td rowspan=0>c<td>d", "<td>e"]), HEAD + "| c | d |\n| c | e |"),
    label=(table(["<th>a<th>b", "<td colspan=2>c"]), HEAD + "| c |  |"),
    column_span=(
        table(["<td>a<td colspan=2>b", "<td>c<td>d<td>e"]),
        "| a | b | b |\n| --- | --- | --- |\n| c | d | e |",
    ),
    huge_span=(table(["<th>a<th colspan=999999999>b", "<td rowspan=65534>c<td>d"]), HEAD + "| c | d |"),
    short_row=(table(["<th>a<th>b", "<td>c", "<td><td>d"]), HEAD + "| c |  |\n|  | d |"),
    empty_column=(table(["<th>a<th><th>b", "<td>c<td>DROP<td>d", "<td><td><td>"]), HEAD + "| c | d |"),
    figures=(table(["<td>a<td>b", "<td>c<td>1"]), HEAD + "| c | 1 |"),
    no_header=(table(["<th>a<td>b", "<th>c<td>d"]), "|  |  |\n| --- | --- |\n| a | b |\n| c | d |"),
    caption=("<table><caption>T</caption><tr><th>a<th>b<tr><td>c<td>d</table>", f"T\n\n{HEAD}| c | d |"),
    in_caption=(f"<table><caption>{table(['<td>T'])}</caption><tr><th>a<th>b", f"T\n\n{HEAD}".strip()),
    nested=(table(["<th>a<th>b", "<td>c<td>" + table(["<td>d<td>e"])]), HEAD + "| c | d<br>e |"),
    in_layout=(table(["<td>x<td>" + table(["<th>a<th>b", "<td>c<td>d"])]), f"x\n\n{HEAD}| c | d |"),
    one_column=(table(["<td>a<td>DROP", "<td>b<td>DROP"]), "a\n\nb"),
    presentation=("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
    tick=(
        table(["<th>a<th>b", "<td>c<td><img src=y.png width=16 alt=Yes>", "<td>d<td>e"]),
        HEAD + "| c | Yes |\n| d | e |",
    ),
)
def test_tables(html, expected):
    assert render(to_markdown, html) == expected


def katex(inside):
    return f"<span class=katex><span class=katex-html aria-hidden=true>{inside}</span></span>"


def stack(kind, *terms):
    inside = "".join(f"<span><span class=pstrut></span><span>{term}</span></span>" for term in terms)
    return f"<span class={kind}><span class=vlist-t><span class=vlist>{inside}</span></span></span>"


SQUARE = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"


@each(
    katex=(
        "<span class=katex><math><annotation encoding=application/x-tex>a_1*b</annotation></math>a1b</span>",
        "$a_1*b$",
    ),
    katex_html=(katex("α" + stack("msupsub", "2") + stack("mfrac", "b", "", "a")), r"$\alpha^2\frac{a}{b}$"),
    katex_display=(f"<span class=katex-display>{katex('x')}</span>", "$$x$$"),
    mathjax_2=(
        f"<span class=MathJax_Preview>x2</span><div class=MathJax_Display><span class=MathJax>x2{SQUARE}</span></div>"
        "<script type='math/tex; mode=display'>x^{2} % note\n+1</script>",
        "$$x^{2} +1$$",
    ),
    mathjax_2_alone=(f"<span class=MathJax data-mathml='{SQUARE}'>x2</span>", "$x^2$"),
    mathjax_3=(f"<mjx-container display=true><mjx-math></mjx-math>{SQUARE}</mjx-container>", "$$x^2$$"),
    mathjax_3_html=(
        "<mjx-container><mjx-math><mjx-msup><mjx-mi><mjx-c class='mjx-c1D465 TEX-I'></mjx-c></mjx-mi><mjx-script>"
        "<mjx-mn><mjx-c class=mjx-c32></mjx-c></mjx-mn></mjx-script></mjx-msup></mjx-math></mjx-container>",
        "$x^2$",
    ),
    mathjax_3_svg=(
        "<mjx-container><svg><g data-mml-node=math><g data-mml-node=mfrac><g data-mml-node=mn><use data-c=31 /></g>"
        "<g data-mml-node=mi><use data-c=1D70B /></g><rect /></g></g></svg></mjx-container>",
        r"$\frac{1}{\pi}$",
    ),
    mathml=(
        "<math display=block><munderover><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></munderover>"
        "<mi>sin</mi><mi>x</mi><mo>≤</mo><mroot><mover><mi>y</mi><mo>^</mo></mover><mn>3</mn></mroot></math>",
        r"$$\sum_{i=1}^n\sin x\leq\sqrt[3]{\hat{y}}$$",
    ),
    matrix=(
        "<math><mfenced><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable></mfenced>",
        r"$(\begin{matrix}1 & 2 \\ 3 & 4\end{matrix})$",
    ),
    wikipedia=(
        r"<span class=mwe-math-element><span style='display: none'><math alttext='{\displaystyle E=mc^{2}}'></math>"
        r"</span><img src=/m.svg alt='{\displaystyle E=mc^{2}}'></span>",
        "$E=mc^{2}$",
    ),
    image=(r"<p>so <img class=latex src=/l.png alt='\pi r^2'>", r"so $\pi r^2$"),
    service=(r"<p>so <img src='/svg.latex?x' alt='\pi r^2'>", r"so $\pi r^2$"),
    attribute=("<span class=ztext-math data-tex='a_b'>ab</span>", "$a_b$"),
    raw=(r"<p>\(a_1\), $b_*$ and $$c^*$$ \[ d<br>= e \]", "$a_1$, $b_*$ and $$c^*$$ $$d = e$$"),
    chinese=(r"<p>设$x_*$为根", "设$x_*$为根"),
    environment=(r"<p>\begin{align*}a &amp;= b\\c\end{align*}", r"$$\begin{align*}a &= b\\c\end{align*}$$"),
    less=(r"<p>\(0&lt;x\)<p>\(a&lt;b&gt;c\)", "$0<x$\n\n$a< b>c$"),
    prices=("<p>$5* or $10*, US$3-$4, $$ to $$$", r"$5\* or $10\*, US$3-$4, $$ to $$$"),
    not_maths=(r"<p>s/\(.*\)/ \[1\]", r"s/\\(.\*\\)/ \\\[1\\\]"),
)
def test_maths(html, expected):
    assert render(to_markdown, html) == expected


PHOTO = "https://example.com/p.jpg"


@pytest.mark.parametrize(
    "image",
    [
        "<img src=/p.jpg alt=A>",
        "<img src='data:image/gif;base64,AA' data-src=/p.jpg alt=A width=1 height=1>",
        "<img src=/small.jpg data-lazy-src=/p.jpg data-lazy=true alt=A>",
        "<img src=/static/none.gif zoomfile=/p.jpg alt=A>",
        "<img data-srcset='/w_1,h_1.jpg 100w,/p.jpg 900w, /m.jpg 400w' alt=A>",
        "<picture><source srcset='/s.jpg, /p.jpg 2x'><img src=/blank.gif alt=A></picture>",
        "<img src=/lazy-placeholder.png alt=A><noscript><img src=/p.jpg alt=A></noscript>",
        "<div class=lazy><noscript><img src=/p.jpg alt=A></noscript></div>",
        "<figure><img src=/p.jpg alt=A><figcaption>DROP</figcaption></figure>",
        "<img src=/p.jpg alt=A><img src=/p.jpg alt=A>",
    ],
)
def test_a_picture_in_the_body_stays(image):
    assert render(to_markdown, f"<div><p>a</p>{image}<p>b</div>") == f"a\n\n![A]({PHOTO})\n\nb"


@pytest.mark.parametrize(
    "image",
    [
        "<img src=/t.gif width=1 height=1>",
        "<img src=/i.png style='width: 24px'>",
        "<img src=/u.jpg class='avatar photo'>",
        "<img src=/b.gif width=728 height=90>",
        "<div class=ad-slot><img src=/p.jpg></div>",
        "<div><a href=/other><img src=/p.jpg></a><p><a href=/other>DROP</a></div>",
        "<img src='javascript:go()'>",
        "<img src='{{ photo }}'>",
    ],
)
def test_furniture_images_go(image):
    assert render(to_markdown, f"<div><p>a</p>{image}<p>b</div>") == "a\n\nb"


def test_the_lead_image_stays_and_those_outside_the_body_go():
    html = (
        "<img src=/top.jpg><p>DROP<header><h1>T</h1><p>DROP</p><img src=/p.jpg></header><div><p>a<p>b</div>"
        "<div><img src=/next.jpg></div><p>DROP<p>DROP<p>DROP"
    )
    assert render(to_markdown, html) == f"![]({PHOTO})\n\na\n\nb"


def test_a_saved_page_resolves_links_against_its_stated_address():
    html = "<link rel=canonical href=https://example.org/x/y><p><a href=z>a</a>"
    assert render(to_markdown, html, None) == "[a](https://example.org/x/z)"
    assert render(to_markdown, "<p><a href=z>a</a>", None) == "[a](z)"


@each(
    inline=(
        "<p onclick=x() class=c>a &lt; <b>b<br>c</b> <a href='/?a&b\"' target=_top>d<sup>2</sup></a>",
        '<p>a &lt; <strong>b</strong><br><strong>c</strong> <a href="https://example.com/?a&amp;b&quot;">d<sup>2</sup></a></p>',
    ),
    lists=(
        "<ol start=2 type=a><li>a<ul><li>b</ul><li value=7><p>c<p>d</ol>",
        '<ol start="2" type="a">\n<li>a\n<ul>\n<li>b</li>\n</ul></li>\n<li value="7"><p>c</p>\n<p>d</p></li>\n</ol>',
    ),
    figure=(
        "<figure><img src=/p.jpg alt='\"'><figcaption>a</figcaption></figure>",
        f'<figure><p><img src="{PHOTO}" alt="&quot;"></p>\n<figcaption>a</figcaption></figure>',
    ),
    code=("<pre class=language-c>a &lt;\n b</pre>", '<pre><code class="language-c">a &lt;\n b</code></pre>'),
    table=(
        table(["<th>a<th>b", "<th>c<td>d"]),
        "<table>\n<thead><tr><th>a</th><th>b</th></tr></thead>\n<tr><th>c</th><td>d</td></tr>\n</table>",
    ),
    footnote=(
        "<p>a<sup><a href=#f>1</a></sup><ol><li id=f>b</ol>",
        '<p>a<sup><a href="#note-1">1</a></sup></p>\n<ol>\n<li id="note-1">b</li>\n</ol>',
    ),
)
def test_html(html, expected):
    assert render(to_html, html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li>a" * 2000,
        "<blockquote>a" * 2000,
        "<table><tr><td>a<td>" * 1000,
        table(["<th>a" * 1000] + ["<td>a<td>a"] * 1000),
        table(["<td rowspan=9999 colspan=999>a<td>a"] * 1000),
        table([f"<th rowspan=0>{'x' * 2000}<th>a"] + ["<td>a"] * 1000),
        f"<a href=/{'x' * 50_000}>" + "<p>a" * 1000,
        "<math>" + "<mfrac><mi>a</mi>" * 2000,
    ],
    ids=range(8),
)
@pytest.mark.parametrize("write", [to_text, to_markdown, to_html])
def test_no_shape_blows_up_the_output(html, write):
    assert 1000 <= len(render(write, html)) < 10 * len(html)
