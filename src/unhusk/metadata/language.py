"""The page's language: what the text shows, with the region or script that the page declares if they agree."""

import re

from turbohtml.detect import detect_language

from unhusk.metadata.clues import Clues
from unhusk.page.roles import PRE

# The detector answers in ISO 639-3, and BCP 47 requires the two-letter code where there is one.
_PAIRS = """
afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de ell:el eng:en epo:eo
est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko
lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl nob:nb ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru
sin:si slk:sk slv:sl sna:sn spa:es srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi
yid:yi zul:zu
"""
_CODES = {pair[:3]: pair[4:] for pair in _PAIRS.split()}
# Declared languages that the detector lacks or confuses with a neighbour, under the script that they are written in.
_BEYOND_DETECTION = {
    "Latin": "no nn bs sr cnr ms gl eu is fo lb ga gd sq sw so ha yo ig mt fy oc br ku fil ceb mi xh rw ht mg rm se",
    "Cyrillic": "kk ky mn tg tt ba cv uz bs cnr",
    "Arabic": "ps ku ckb ug sd",
    "Devanagari": "sa kok mai bho",
    "Bengali": "as",
    "Ethiopic": "ti",
    "Mandarin": "yue lzh",
}
_TAG = re.compile(r"\s*([a-z]{2,3})(?![a-z])(?:[-_]([a-z]{4})\b)?(?:[-_]([a-z]{2}|\d{3})\b)?", re.IGNORECASE)
_WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
_SAMPLE = 1500
_ENOUGH = 60
"""Fewer bytes of text than this do not outrank a declaration."""


def _declared(clues: Clues) -> str | None:
    page = clues.page
    root, meta = page.root_attribute, page.meta
    for value in (root("lang"), root("xml:lang"), meta.get("content-language"), meta.get("og:locale")):
        if value and (match := _TAG.match(value[:40])) and match[1].lower() not in ("und", "zxx", "mul"):
            language, script, region = match.groups("")
            return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
    return None


def _sample(clues: Clues) -> tuple[str, bool]:
    """The start of the body, and whether it is prose. Menus and labels are too terse to tell Latin languages apart."""
    page = clues.body.page
    texts, size = [], 0
    blocks = [
        block
        for block in clues.body.kept[:200] or range(min(len(page), 200))
        if not page.flags[page.boxes[block]] & PRE
    ]
    prose = [block for block in blocks if page.sizes[block] - page.link_sizes[block] > 30]
    for block in prose or blocks:
        texts.append(page.text(block)[:_SAMPLE])
        if (size := size + len(texts[-1])) > _SAMPLE:
            break
    text = " ".join(texts) or clues.page.title[:_SAMPLE]
    # The detector counts letters, so a few Latin terms would outweigh the Chinese sentence around them.
    wide = "" if text.isascii() else "".join(_WIDE.findall(text))
    return wide if 6 * len(wide) > len(text) else text, bool(prose)


def find_language(clues: Clues) -> str | None:
    """A BCP 47 tag; None if the page declares none and its text is too short to tell."""
    declared, (text, is_prose) = _declared(clues), _sample(clues)
    match = detect_language(text)
    if not match.language:
        return declared
    found = _CODES.get(match.language, match.language)
    is_sure = match.confidence > 0.8 and len(text.encode(errors="replace")) >= _ENOUGH
    is_sure &= is_prose or match.script != "Latin"
    if declared is None:
        return found if match.confidence > 0.5 or match.script != "Latin" else None
    language = declared.partition("-")[0]
    if language == found or language in _BEYOND_DETECTION.get(match.script or "", "").split():
        return declared
    return found if is_sure else declared
