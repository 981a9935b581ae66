"""Pages of an invented news site, for the site-mode tests. A page's number decides its words."""

import random

WHO = ["The council", "A local farmer", "The head teacher", "The harbour board", "A retired nurse", "The fire chief"]
DID = ["said that", "told the meeting that", "warned on Monday that", "wrote in a letter that", "now expects that"]
WHAT = ["the old mill", "the river path", "the night bus", "the market hall", "the north quay", "the village school"]
FATE = ["will close for repairs", "needs a new roof", "could reopen", "must be sold", "will get a grant", "has flooded"]
WHEN = ["before the winter", "within two years", "after the election", "by next spring", "despite the protests"]
WRITERS = ["Marta Okafor", "Jonas Lindqvist", "Priya Raman", "Tomas Herrera", "Ingrid Bauer", "Samuel Adeyemi"]

SIGN_UP = "Our morning letter brings the news of the valley to your inbox every weekday, and it costs you nothing."
DISCLAIMER = (
    "The paper is owned by its readers and takes no money from parties or councils. We check every story before it "
    "appears, but we cannot promise that it is complete or still current when you read it. Nothing here is legal, "
    "medical or financial advice, and the opinions of the people we quote are their own. Our reporters follow the "
    "code that the members agreed at their first meeting, and they declare any interest in the stories they write. "
    "Prices and times were right on the day of publication, and may have changed since then."
)
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("News", "Sport", "Weather", "Letters", "Jobs"))


def sentence(seed):
    pick = random.Random(seed).choice
    return f"{' '.join(map(pick, (WHO, DID, WHAT, FATE, WHEN)))}, at a cost of {pick(range(99, 999))} pounds."


def headline(number):
    return f"{WHAT[number % 6].capitalize()} {FATE[number // 6 % 6]} in week {number}"


def story(number, paragraphs=3):
    return [f"{sentence(f'{number} {line} a')} {sentence(f'{number} {line} b')}" for line in range(paragraphs)]


def frame(title, main, sidebar):
    links = "".join(f'<li><a href="/{other}">{headline(other)}</a></li>' for other in range(sidebar, sidebar + 3))
    return f"""<!doctype html><html lang="en"><head><title>{title}</title></head><body>
<div class="masthead"><a href="/">Valley Post</a><ul class="menu">{MENU}</ul></div>
<div class="main">{main}</div>
<div class="sidebar"><h3>Most read</h3><ul>{links}</ul></div>
<div class="footer"><p>All rights reserved by the Valley Post.</p><p><a href="/privacy">Privacy</a></p></div>
</body></html>"""


def article(number, lines=None, *, title=None, sidebar=None, box='div class="story"', disclaimer=DISCLAIMER):
    """A story with a sign-up line inside it and a disclaimer after it, both marked up like its paragraphs."""
    first, *rest = lines or story(number)
    body = "".join(f"<p>{line}</p>" for line in (first, SIGN_UP, *rest, disclaimer) if line)
    main = f"""<h1>{title or headline(number)}</h1>
<div class="credit"><div class="writer">By {WRITERS[number % 6]}</div>
<div class="day">{number % 28 + 1} May 2026</div></div>
<{box}>{body}</{box.split()[0]}>"""
    return frame(f"{title or headline(number)} | Valley Post", main, 100 + number if sidebar is None else sidebar)


def home(numbers):
    teasers = "".join(
        f'<div class="teaser"><h2><a href="/{n}">{headline(n)}</a></h2><p>{story(n)[0]}</p></div>' for n in numbers
    )
    return frame("Valley Post", teasers, 100)


def redesigned(number):
    body = "".join(f"<p>{line}</p>" for line in story(number))
    return f"""<html lang="en"><head><title>{headline(number)} | Valley Post</title></head><body>
<header class="top"><nav>{MENU}</nav></header><article class="piece"><h1>{headline(number)}</h1>{body}</article>
<footer class="end"><small>All rights reserved by the Valley Post.</small></footer></body></html>"""


def lines_of(text):
    return [line for line in text.splitlines() if line]
