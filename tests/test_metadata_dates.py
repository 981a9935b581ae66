"""The date parser."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unhusk.metadata.cues import CUES, MONTHS
from unhusk.metadata.dates import address_date, find_dates, stamp

DATES = st.dates(date(1971, 1, 1), date(2069, 12, 31))
FORMS = [
    *("{y}-{m:02}-{d:02}", "{y}-{m:02}-{d:02}T23:59:00-08:00", "{y}/{m}/{d} 10:30", "{y}.{m:02}.{d:02}"),
    *("{y}年{m}月{d}日", "{y} 年 {m} 月 {d} 日10:30", "{y}년 {m}월 {d}일", "{y}-{m:02}-{d:02}10:30"),
    *("{d}.{m}.{y}", "{d:02}.{m:02}.{yy:02}", "{d}/{m}/{y}", "{d}. {m}. {y}"),
    *("{d} {name} {y}", "{d}. {name} {y}", "{d}th of {name}, {y}", "{d} de {name} de {y}", "{d}-{name}-{y}"),
    *("{name} {d}, {y}", "{name}. {d}th {y}", "Tue {name} {d} 10:30:00 UTC {y}", "{y}. {name} {d}."),
]


@settings(derandomize=True, max_examples=700, deadline=None)
@given(DATES, st.sampled_from(FORMS), st.sampled_from(["{}", "Posted: {} | 12 comments", "10:15, {}"]), st.data())
def test_a_written_date_reads_back(day, form, line, data):
    name = data.draw(st.sampled_from(sorted(CUES[str(day.month)])))
    name = data.draw(st.sampled_from([name, name.capitalize()]))
    text = line.format(form.format(y=day.year, yy=day.year % 100, m=day.month, d=day.day, name=name))
    assert [found.date for found in find_dates(text)] == [day]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from([*"0123-/.:, 年月T²٣", "2021", "31", "May", "th"]) | st.text(max_size=3), max_size=16))
def test_any_text_gives_dates_that_lie_in_it(pieces):
    text = "".join(pieces)
    for found in find_dates(text):
        assert 0 <= found.start < found.stop <= len(text)
    for day in (stamp(text), address_date(text)):
        assert day is None or 1900 <= day.year < 2100


def test_no_month_name_stands_for_two_months():
    assert len(MONTHS) == sum(len(CUES[str(month)]) for month in range(1, 13))


@pytest.mark.parametrize(
    "text",
    ["30 February 2021", "version 3.1.12", "10.10.10.10", "May 2021", "Top 10 2021", "021-12-2345678", "2021-13-01"],
)
def test_what_is_not_a_date(text):
    assert find_dates(text) == []


def test_the_order_of_day_and_month():
    assert find_dates("03/04/2021", month_first=True)[0].date == date(2021, 3, 4)
    assert find_dates("03/04/2021")[0].date == date(2021, 4, 3)
    assert find_dates("03.04.2021", month_first=True)[0].date == date(2021, 4, 3)
    assert find_dates("25/04/2021", month_first=True)[0].date == date(2021, 4, 25)


@pytest.mark.parametrize(
    "value",
    [
        "20211108",
        "20211108093000",
        1636363800,
        "1636363800000",
        ["2021-11-08"],
        {"@value": "Mon, 08 Nov 2021 09:30 GMT"},
    ],
)
def test_machine_readable_dates(value):
    assert stamp(value) == date(2021, 11, 8)


@pytest.mark.parametrize(
    "path", ["/2021/11/08/a", "/2021/nov/08/a", "/2021-11/08/c_1.htm", "/t20211108_1.html", "/2021/1108/a"]
)
def test_dates_in_addresses(path):
    assert address_date("https://example.com" + path) == date(2021, 11, 8)
    assert address_date("https://example.com/2021/11/a-story") is None
