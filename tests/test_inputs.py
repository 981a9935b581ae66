"""Folders, WARC files, tables and lists, as `read_pages` reads them."""

import bz2
import gzip
import io
import json
import random
import zlib
from compression import zstd

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from crawl import CHINESE, HTML, folder_of, http, number_in, page, warc_record, warc_records
from fastwarc.stream_io import BrotliWriter
from hypothesis import given, settings
from hypothesis import strategies as st

import unhusk
from unhusk import RawPage, UnhuskError, read_pages
from unhusk.inputs.entries import START
from unhusk.inputs.find import find_inputs
from unhusk.inputs.lists import listed_urls, read_url_list
from unhusk.inputs.reading import Reading
from unhusk.inputs.warc import read_warc

BODY = page(1).encode()
PACKINGS = {"plain": bytes, "gzip": gzip.compress, "zstd": zstd.compress}


def summary(pages):
    return [number_in(page.content) if isinstance(page, RawPage) else page.outcome for page in pages]


def from_warc(data, **reading):
    return [entry.load() for entry in read_warc(io.BytesIO(data), "x.warc", Reading(**reading), START)]


def chunked(body):
    parts = [body[at : at + 100] for at in range(0, len(body), 100)]
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in [*parts, b""])


def brotli(body, tmp_path):
    with BrotliWriter(str(tmp_path / "br")) as writer:
        writer.write(body)
    return (tmp_path / "br").read_bytes()


def test_a_folder_gives_each_page_once(tmp_path):
    top = folder_of(tmp_path / "site [old]", 2)
    (top / "news").mkdir()
    (top / "news" / "index.php?id=2").write_text(page(2))
    (top / "news" / "THREE.HTM.gz").write_text(page(3))
    (top / "news" / "loop").symlink_to(top)
    (top / "twin.html").symlink_to(top / "0000.html")
    (top / "0001_files").mkdir()
    for other in ("logo.png", "style.css?v=2", "README.txt", "._0000.html", "0001_files/advert.html"):
        (top / other).write_text(page(99))
    assert sorted(summary(read_pages([top, top / "0001.html", f"{tmp_path}/*/000?.html"]))) == [0, 1, 2, 3]


def test_what_cannot_be_read_is_a_failure(tmp_path):
    top = folder_of(tmp_path / "site", 1)
    (top / "broken.html").symlink_to(top / "gone")
    (top / "large.html").write_text(page(1) * 9)
    assert summary(read_pages(top, Reading(max_bytes=5000))) == [0, "unreadable", "too_large"]


def test_a_missing_input_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        list(read_pages(tmp_path / "gone"))
    with pytest.raises(UnhuskError, match="no file matches"):
        list(read_pages(f"{tmp_path}/*.html"))


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    (tmp_path / "a.warc").touch()
    monkeypatch.setattr("unhusk.extras.find_spec", lambda name: None)
    with pytest.raises(UnhuskError, match=r"unhusk\[warc\]"):
        list(read_pages(tmp_path))


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("name", ["crawl.warc.gz", "download"])
def test_warc_is_found_by_name_or_content(tmp_path, packing, name):
    (tmp_path / name).write_bytes(b"".join(map(PACKINGS[packing], warc_records(range(3)))))
    pages = list(read_pages(tmp_path / name))
    assert summary(pages) == [0, 1, 2]
    assert (pages[2].url, pages[2].origin.position) == ("http://quay.example/2", 3)


def test_warc_bodies_are_unpacked(tmp_path):
    bodies = [
        (chunked(BODY), "Transfer-Encoding: chunked"),
        (chunked(gzip.compress(BODY)), "Transfer-Encoding: Chunked", "Content-Encoding: gzip"),
        (zlib.compress(BODY), "Content-Encoding: deflate"),
        (zlib.compress(BODY, wbits=-15), "Content-Encoding: deflate"),
        (zstd.compress(gzip.compress(BODY)), "Content-Encoding: gzip, zstd"),
        (brotli(BODY, tmp_path), "Content-Encoding: br"),
        # Stored unpacked, under the old headers.
        (BODY, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        (BODY, "Content-Encoding: br"),
        (BODY, "Content-Encoding: utf-8"),
    ]
    pages = from_warc(b"".join(warc_record("http://a.example/", http(body, HTML, *rest)) for body, *rest in bodies))
    assert [(page.content, page.origin.truncated) for page in pages] == [(BODY, None)] * len(bodies)


def test_warc_header_charset_beats_the_page():
    html = page(1, f"<p>{CHINESE * 3}</p>", "<meta charset='windows-1252'>").encode("gbk")
    [raw] = from_warc(warc_record("<http://a.example/>", http(html, "Content-Type: text/html; charset=gb2312")))
    assert raw.url == "http://a.example/"
    assert CHINESE in unhusk.extract(raw.content, content_type=raw.content_type).text


def test_warc_responses_that_are_no_pages():
    blocks = [
        http(BODY, status="404 Not Found"),
        http(BODY, "Location: /new", status="301 Moved"),
        http(b"\x89PNG", "Content-Type: image/png"),
        http(b"User-agent: *", "Content-Type: text/plain"),
        http(gzip.compress(bytes(10**7)), HTML, "Content-Encoding: gzip"),
        http(BODY, "Server: no type"),
    ]
    records = [warc_record("http://a.example/", block) for block in blocks]
    records += [warc_record("http://a.example/", BODY, "resource"), warc_record("http://a.example/", b"", "revisit")]
    records += [warc_record("dns:a.example", b"a.example. 60 IN A")]
    expected = ["http_error", "redirect", "not_html", "not_html", "too_large", 1, 1, "revisit"]
    assert summary(from_warc(b"".join(records), max_bytes=10**5)) == expected


def test_warc_truncated_bodies_are_kept_and_marked():
    long = BODY + random.Random(0).randbytes(40_000).hex().encode()
    cut = [
        warc_record("http://a.example/", http(BODY[:500]), "response", "WARC-Truncated: length"),
        warc_record("http://a.example/", http(chunked(BODY)[:700], HTML, "Transfer-Encoding: chunked")),
        warc_record("http://a.example/", http(gzip.compress(long)[:30_000], HTML, "Content-Encoding: gzip")),
    ]
    pages = from_warc(b"".join(cut))
    assert summary(pages) == [1, 1, 1]
    assert all(page.origin.truncated for page in pages)


@pytest.mark.parametrize("packing", PACKINGS)
def test_warc_goes_on_after_damage(packing):
    records = [PACKINGS[packing](record) for record in warc_records(range(4))]
    records[3] = records[3][:4] + b"\xff" * 60 + records[3][64:]
    assert summary(from_warc(b"".join(records))) == [0, "damaged", 2, 3]


@settings(max_examples=150)
@given(st.sampled_from(list(PACKINGS)), st.integers(0, 5), st.floats(0.02, 0.9))
def test_a_warc_cut_anywhere_keeps_its_whole_pages_and_says_so(packing, whole, share):
    records = [PACKINGS[packing](record) for record in warc_records(range(3))]
    data = b"".join(records[:whole]) + records[whole][: int(len(records[whole]) * share)]
    assert summary(from_warc(data)) == [*range(whole // 2), "damaged"]


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress)])
def test_json_lines(tmp_path, suffix, pack):
    rows = [json.dumps({"html": page(0), "url": "http://a.example/", "id": 7}), "", "{broken", "[1]", '{"html": null}']
    rows += ['{"body": "x"}', json.dumps({"html": page(1)})]
    (path := tmp_path / f"pages.jsonl{suffix}").write_bytes(pack("\r\n".join(rows).encode("utf-8-sig")))
    pages = list(read_pages(path))
    assert summary(pages) == [0, *["unreadable"] * 4, 1]
    assert (pages[0].url, pages[0].origin.id, pages[-1].origin.position) == ("http://a.example/", "7", 7)
    assert "choose one of body" in pages[-2].reason


def test_parquet(tmp_path):
    table = pa.table({"raw": [page(0).encode(), None, page(2).encode()], "link": ["http://a.example/", None, None]})
    pq.write_table(table, path := tmp_path / "pages.parquet", row_group_size=2)
    pages = list(read_pages(path, Reading(html_column="raw", url_column="link")))
    assert (summary(pages), pages[0].url) == ([0, "unreadable", 2], "http://a.example/")
    assert ["choose one of raw, link" in failure.reason for failure in read_pages(path)] == [True]
    path.write_bytes(path.read_bytes()[:-20])
    assert summary(read_pages(path)) == ["unreadable"]


URLS = ["http://a.example/1,2;3", "https://b.example/页"]


@pytest.mark.parametrize(
    "data",
    [
        "\n".join(URLS).encode(),
        f"# mine\r\n\r\n  {URLS[0]} \r\n{URLS[1]}  # second\r\n".encode("utf-16"),
        f'name,url\r"<b>One</b>, two","{URLS[0]}"\rThree,{URLS[1]}\r,\r'.encode("utf-8-sig"),
        f'url;seen\n"{URLS[0]}";yes\n{URLS[1]};no\n'.encode(),
        f"{URLS[0]}\tOne\n{URLS[1]}\tTwo\n".encode(),
    ],
)
def test_lists_of_urls_as_people_save_them(tmp_path, data):
    (tmp_path / "urls.txt").write_bytes(data)
    assert [found.location for found in find_inputs([tmp_path / "urls.txt"])] == URLS


def test_a_line_without_an_address_is_reported(tmp_path):
    (tmp_path / "urls.txt").write_text("url\nwww.a.example/1\n")
    assert summary(read_pages(tmp_path / "urls.txt")) == ["bad_address"]
    assert list(read_url_list(b"www.a.example/1\nhttp://a.example/2\n")) == [(1, None), (2, "http://a.example/2")]


@pytest.mark.parametrize(
    "text",
    [
        """<?xml version="1.0"?><!-- <html> --><urlset><url><loc> http://a.example/1?a&amp;copy=2 </loc>
           <image:image><image:loc>http://a.example/p.png</image:loc></image:image></url>
           <url><loc><![CDATA[http://a.example/2]]></loc></url></urlset>""",
        "<s:sitemapindex><s:loc>http://a.example/1?a&copy=2</s:loc><s:loc>/2</s:loc></s:sitemapindex>",
        """<rss version='0.91'><channel><link>http://a.example/</link><item><link>http://a.example/1?a&amp;copy=2</link></item>
           <item><link><![CDATA[http://a.example/2]]></link></item></channel></rss>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/1?a&amp;copy=2"/></entry>
           <entry><link rel="edit" href="/e"/><link rel="alternate" href="/2"/></entry></feed>""",
        "http://a.example/1?a&copy=2\nhttp://a.example/2\n",
    ],
)
def test_sitemaps_and_feeds(text):
    for data in (text.encode("utf-8-sig"), gzip.compress(text.encode())):
        assert listed_urls(data, "http://a.example/x", None, 10**6) == [
            "http://a.example/1?a&copy=2",
            "http://a.example/2",
        ]
