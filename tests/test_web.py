"""Fetching: against a server on loopback, and, for the guard, against mocks that open no socket."""

import asyncio
import base64
import email.utils
import gzip
import json
import time
from itertools import pairwise
from unittest.mock import AsyncMock, Mock

import httpx2
import pytest
from crawl import CHINESE, HTML, errors_in, http, number_in, numbers_in, page, records_in, web_server

from unhusk import RawPage, read_pages
from unhusk.inputs.pages import FetchError
from unhusk.inputs.reading import Reading
from unhusk.inputs.web.crawler import Address, Crawler
from unhusk.inputs.web.guard import Guard
from unhusk.inputs.web.manners import retry_after


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server():
    with web_server() as server:
        yield server


def redirect(to, *headers):
    return http("", f"Location: {to}", *headers, status="302 Found")


def sitemap(*paths):
    return http(f"<urlset>{''.join(f'<url><loc>{path}</loc></url>' for path in paths)}</urlset>", "Server: x")


def summary(urls, **reading):
    pages = read_pages(urls, Reading(**{"delay": 0} | reading))
    return [number_in(page.content) if isinstance(page, RawPage) else page.outcome for page in pages]


def test_one_url(command, server):
    html = page(1, f"<p>{CHINESE * 3} <a href='more'>More</a> of it.</p>").encode("gbk")
    found = http(gzip.compress(html), "Content-Type: text/html; charset=gbk", "Content-Encoding: gzip")
    server.routes["/old"] = redirect("/news/1", "Set-Cookie: seen=1")
    server.routes["/news/1"] = lambda request: request.headers["Cookie"] == "seen=1" and found
    printed = command(f"{server.url}/old", "--format", "markdown").out
    assert CHINESE in printed
    assert f"{server.url}/news/more" in printed
    assert [path for path, _ in server.requests] == ["/old", "/news/1"]


def test_an_error_page_is_never_content(command, server):
    assert command(f"{server.url}/x") == (1, "", f"unhusk: {server.url}/x: the server answered HTTP 404 Not Found\n")


def drip(start):
    def answer(request):
        request.wfile.write(start)
        while True:
            request.wfile.write(b"x")
            time.sleep(0.02)

    return answer


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (drip(b"HTTP/1.1 200 OK\r\nX-Slow: "), "timeout"),
        (drip(http("")), "timeout"),
        (http(gzip.compress(bytes(10**7)), HTML, "Content-Encoding: gzip"), "too_large"),
        (http(gzip.compress(b"<urlset>" + bytes(10**7)), "Content-Type: application/gzip"), "too_large"),
        (http(page(1), HTML, "Content-Length: 99999"), "unreachable"),
        (redirect("/page"), "redirect"),
        (sitemap(), "no_pages"),
    ],
    ids=["slow-headers", "slow-body", "bomb", "sitemap-bomb", "cut-short", "loop", "empty-sitemap"],
)
def test_limits(server, answer, outcome):
    server.routes["/page"] = answer
    timeout = 0.5 if outcome == "timeout" else 30
    assert summary(f"{server.url}/page", timeout=timeout, max_bytes=10**5, retries=0) == [outcome]


def test_retries_honour_retry_after(server):
    server.routes["/1"] = [http("", "Retry-After: 1", status="429 Slow Down"), http(page(1))]
    server.routes["/2"] = http("", "Retry-After: 86400", status="503 Away")
    assert summary([f"{server.url}/{number}" for number in (1, 2, 3)]) == [1, "http_error", "rate_limited"]
    paths, times = zip(*server.requests, strict=True)
    assert paths == ("/robots.txt", "/1", "/1", "/2")
    assert times[2] - times[1] >= 1
    assert 50 < retry_after(email.utils.formatdate(time.time() + 60, usegmt=True)) <= 60
    assert retry_after("soon") == 0


def test_robots_and_pace(server):
    server.routes = {f"/{number}": http(page(number)) for number in range(4)} | {"/sly": redirect("/3")}
    server.routes["/robots.txt"] = http("\ufeffUser-agent: unhusk\nDisallow: /3\nCrawl-delay: 0.3", "Server: x")
    assert summary([f"{server.url}/{path}" for path in (0, 1, 2, 3, "sly")]) == [0, 1, 2, "robots", "robots"]
    paths, times = zip(*server.requests, strict=True)
    assert paths == ("/robots.txt", "/0", "/1", "/2", "/sly")
    assert all(later - earlier > 0.1 for earlier, later in pairwise(times[1:]))


def test_a_failing_robots_file_allows_nothing(server):
    server.routes = {"/robots.txt": http("", status="500 Oops"), "/1": http(page(1))}
    assert summary(f"{server.url}/1", retries=0) == ["http_error"]
    assert [path for path, _ in server.requests] == ["/robots.txt"]


def test_endless_sitemaps_end(server):
    server.routes = {f"/map{depth}": sitemap("/map0", f"/map{depth + 1}") for depth in range(9)}
    assert summary(f"{server.url}/map0") == ["too_deep"]


def test_follow_joins_the_parts(command, server):
    for number in (1, 2, 3, 7):
        pager = "" if number == 3 else f"<a href='/report?page={number + 1}'>Next page</a>"
        server.routes[f"/report?page={number}"] = http(page(number, pager))
    assert "Report 2" not in command(f"{server.url}/report?page=1").out
    document = json.loads(command(f"{server.url}/report?page=1", "--follow", "--format", "json").out)
    for form in ("text", "markdown", "html"):
        assert [document[form].count(f"Report {number} ") for number in (1, 2, 3)] == [4, 4, 4]
    assert document["next_page"] is None
    assert "lacks its end: part 2" in command(f"{server.url}/report?page=7", "--follow").err


def test_follow_stops_when_a_part_redirects_to_the_first(command, server):
    server.routes["/report?page=1"] = http(page(1, "<a href='/report?page=2'>Next page</a>"))
    server.routes["/report?page=2"] = redirect("/report?page=1")
    assert command(f"{server.url}/report?page=1", "--follow").out.count("Report 1 ") == 4


def test_batch_of_a_sitemap_and_a_list(command, server, tmp_path):
    server.routes = {f"/{number}": http(page(number)) for number in range(6)}
    server.routes |= {"/map": sitemap("/0", "/1", "/map", "/inner", "/gone"), "/inner": sitemap("/1", "/2", "/3")}
    server.routes["/moved"] = redirect("/4")
    login = "Basic " + base64.b64encode(b"me:sesame").decode()
    server.routes["/5"] = lambda request: request.headers["Authorization"] == login and http(page(5))
    lines = [f"{server.url}/0", f"{server.url}/moved", server.url.replace("//", "//me:sesame@") + "/5", "oops"]
    (tmp_path / "urls.txt").write_text("\n".join(lines))
    out = tmp_path / "out"
    arguments = ["batch", f"{server.url}/map", tmp_path / "urls.txt", "-o", out, "--delay", 0, "--shard-size", 4]
    assert command(*arguments).status == 0
    assert numbers_in(out) == [0, 1, 2, 3, 4, 5]
    assert sorted(error["outcome"] for error in errors_in(out)) == ["bad_address", "http_error"]
    [moved] = [record for record in records_in(out) if record["origin"]["input"].endswith("/moved")]
    assert moved["url"] == f"{server.url}/4"
    assert not any(b"sesame" in path.read_bytes() for path in out.rglob("*") if path.is_file())
    asked = len(server.requests)
    assert (command(*arguments).status, len(server.requests)) == (0, asked)


HOSTS = {
    "news.example": ["93.184.216.34"],
    "other.example": ["93.184.216.35"],
    "wiki.example": ["10.0.0.5"],
    "files.example": ["192.168.1.9"],
    "mixed.example": ["93.184.216.36", "127.0.0.1"],
    "mapped.example": ["::ffff:10.0.0.5"],
    "nat64.example": ["64:ff9b::a00:5"],
    "link.example": ["169.254.7.7"],
}


@pytest.mark.parametrize("by", ["redirect", "sitemap"])
@pytest.mark.parametrize(
    ("start", "target", "outcome"),
    [
        ("news", "http://other.example/page", None),
        ("wiki", "http://files.example/page", None),
        ("news", "http://wiki.example/page", "private_address"),
        ("news", "http://mixed.example/page", "private_address"),
        ("news", "http://mapped.example/page", "private_address"),
        ("news", "http://nat64.example/page", "private_address"),
        ("mixed", "http://wiki.example/page", "private_address"),
        ("wiki", "http://link.example/page", "private_address"),
        ("news", "file:///page", "bad_address"),
        ("news", "ftp://other.example/page", "bad_address"),
    ],
)
def test_guard(monkeypatch, by, start, target, outcome):
    monkeypatch.setattr("unhusk.inputs.web.guard.resolve", AsyncMock(side_effect=HOSTS.get))
    asked = []

    def answer(request):
        asked.append(request.url.host)
        if request.url.path != "/start":
            return httpx2.Response(200, html=page(1))
        if by == "redirect":
            return httpx2.Response(302, headers={"Location": target})
        return httpx2.Response(200, text=f"<urlset><url><loc>{target}</loc></url></urlset>")

    with Crawler(Reading(delay=0), transport=httpx2.MockTransport(answer)) as crawler:
        [(_, result)] = crawler.crawl([Address(f"http://{start}.example/start")])
        if by == "sitemap":
            [(_, result)] = crawler.crawl(result)
    assert getattr(result, "outcome", None) == outcome
    assert len(set(asked)) == (1 if outcome else 2)


def test_guard_sees_a_name_that_changes_its_address():
    stream = Mock(aclose=AsyncMock(), get_extra_info=Mock(return_value=("10.0.0.5", 80)))
    guard = Guard(httpx2.URL("http://news.example/"), "public")
    asyncio.run(guard.check_name(AsyncMock(side_effect=HOSTS.get)))
    with pytest.raises(FetchError, match="private address"):
        asyncio.run(guard.check_peer("connection.connect_tcp.complete", {"return_value": stream}))
    stream.aclose.assert_awaited_once()


def test_the_guard_is_shown_each_real_connection(server, monkeypatch):
    monkeypatch.setattr(Guard, "check_name", AsyncMock())
    with Crawler(Reading(), polite=False) as crawler:
        [(_, result)] = crawler.crawl([Address(f"{server.url}/1", "public")])
    assert (result.outcome, server.requests) == ("private_address", [])
