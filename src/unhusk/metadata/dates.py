"""Find calendar dates in a text."""

import datetime
import re
from typing import NamedTuple

from unhusk.metadata.cues import MONTHS

YEARS = range(1900, 2100)
"""Fixed, so that a page reads the same on any day."""

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"[^\W\d_][^\s\d.,/-]{2,11}+"
_ORDINAL = r"(?:\s?(?:st|nd|rd|th)\b|er\b|º)?"
_DATE = re.compile(
    rf"""(?=\d)(?<!\d)(?:
    (?P<y1>{_YEAR}) \s?(?P<mark1>[-/.年년])\s? (?P<m1>\d\d?) \s?(?:(?P=mark1)|[月월])\s? (?P<d1>\d\d?)(?=\D|$|\d\d:\d\d)
    | (?P<y2>{_YEAR}) [.,]?[\s-] (?P<m2>{_MONTH}) \.?[\s-] (?P<d2>\d\d?)(?![\d:]|,?\s{_YEAR})
    | (?<!\d\.)(?P<a3>\d\d?) \s?(?P<mark3>[-/.|])\s? (?P<b3>\d\d?) \s?(?P=mark3) (?P<y3>\s?{_YEAR}|\d\d(?![.\-/]?\d|:))
    | (?P<d4>\d\d?) {_ORDINAL} \.?[\s/-]?(?:de\s|of\s)? (?P<m4>{_MONTH}) \.?,?[\s/-]?(?:del?\s)? (?P<y4>{_YEAR})(?!\d)
    | (?P<d5>\d\d?) {_ORDINAL} (?:\s?[,.]\s?|\s)(?:\d\d:\d\d:\d\d\s(?:\S{{3,5}}\s)?)? (?P<y5>{_YEAR})(?!\d)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_ISO = re.compile(rf"({_YEAR})-?(\d\d)-?(\d\d)(?:[T ]|\d{{4}}|$)")
_BEFORE_WORD = re.compile(r"[\s\d!-/:-@\[-`{-~–—·•，：（【]")
_IN_ADDRESS = re.compile(rf"[/_=t-]({_YEAR})([/_-]?)(\d\d?|[a-z]{{3}})([/_-]?)(\d\d?)(?=[/_.-]|$)")


class Found(NamedTuple):
    """A date at `text[start:stop]`."""

    date: datetime.date
    start: int
    stop: int
    swapped: datetime.date | None = None
    """The other reading of a date such as 03/04/2021."""


def _date(year: int, month: int | None, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day) if month and year in YEARS else None
    except ValueError:
        return None


def _month(name: str) -> int | None:
    return MONTHS.get(name.lower())


def find_dates(text: str, month_first: bool = False) -> list[Found]:
    """The dates that have a day, a month and a year, in a text whose white space is folded.

    `month_first` says how to read 03/04/2021. With dots the day comes first.
    """
    found = []
    at = 0
    while match := _DATE.search(text, at):
        start, swapped = match.start(), None
        if match["y1"]:
            date = _date(int(match["y1"]), int(match["m1"]), int(match["d1"]))
        elif match["y2"]:
            date = _date(int(match["y2"]), _month(match["m2"]), int(match["d2"]))
        elif match["y3"]:
            year, first, second = int(match["y3"]), int(match["a3"]), int(match["b3"])
            if year < 100:
                year += 2000 if year < 70 else 1900
            date, swapped = _date(year, second, first), _date(year, first, second)
            if match["mark3"] == "." and len(match["y3"]) == 2 and len(match[0]) < 8:  # a version number
                date = swapped = None
            elif not date or (swapped and month_first and match["mark3"] != "."):
                date, swapped = swapped, date
        elif match["y4"]:
            date = _date(int(match["y4"]), _month(match["m4"]), int(match["d4"]))
        else:
            before = text[max(start - 16, 0) : start].rstrip(" .,")
            name = _BEFORE_WORD.split(before)[-1]
            date = _date(int(match["y5"]), _month(name), int(match["d5"]))
            start = max(start - 16, 0) + len(before) - len(name)
        if date:
            found.append(Found(date, start, match.end(), swapped if swapped != date else None))
        at = match.end() if date else match.start() + 1
    return found


def stamp(value: object, month_first: bool = False) -> datetime.date | None:
    """The date in an attribute or a JSON value, in the page's own time zone. It may be compact, or a Unix time."""
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = value.get("@value")
    if isinstance(value, int) and 0 < value < 10**14:
        value = str(value)
    if not isinstance(value, str):
        return None
    text = " ".join(value[:100].split())
    date = None
    if match := _ISO.match(text):
        date = _date(int(match[1]), int(match[2]), int(match[3]))
    elif len(text) in (10, 13) and text.isdecimal() and text[0] == "1":
        date = datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC).date()
    elif found := find_dates(text, month_first):
        date = found[0].date
    return date if date and not is_placeholder(date) else None


def is_placeholder(date: datetime.date) -> bool:
    """Whether this is what software writes for a missing date, in some time zone."""
    return (date.year, date.month, date.day) in ((1970, 1, 1), (1969, 12, 31), (1900, 1, 1))


def address_date(address: str) -> datetime.date | None:
    """The date in an address such as `/2021/11/08/story` or `/20211108/`."""
    for year, mark, month, second_mark, day in _IN_ADDRESS.findall(address[:500]):
        if (mark and second_mark) or len(month + day) == 4:
            date = _date(int(year), int(month) if month.isdecimal() else _month(month), int(day))
            if date and date.year > 1990:
                return date
    return None
