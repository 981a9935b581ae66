"""Pages as people save and serve them."""

import base64
import codecs
import gzip
import quopri

import pytest

import unhusk

CHINESE = "文物部门在修缮古桥时发现了一块清代石碑，碑文记载了当年村民集资建桥的经过，字迹至今清晰可辨。"
FRENCH = "Le bac a quitté le port à l’aube, et le quai est resté désert jusqu’à la fin de l’après-midi."


def page(text, head=""):
    return f"<html><head>{head}</head>\n<body>\n<p>{text}</p>\n</body></html>"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030")),
        (FRENCH, "cp1252"),
        ("町の小さな駅で、ツバメが子どもを育てています。駅員は巣の下に板を付けました。", "shift_jis"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_undeclared_charsets(text, encoding, line_end):
    assert unhusk.extract(page(text).replace("\n", line_end).encode(encoding)).text == text


def test_utf8_that_starts_after_a_long_script():
    assert unhusk.extract(page(CHINESE, f"<script>{'x = 1; ' * 50_000}</script>").encode()).text == CHINESE


def test_the_header_is_read_by_the_standards_labels():
    assert unhusk.extract(page(FRENCH).encode("cp1252"), content_type="text/html; charset=ISO-8859-1").text == FRENCH
    assert unhusk.extract(page("镕" + CHINESE).encode("gbk"), content_type='text/html;charset="gb2312"').text[0] == "镕"


def test_a_byte_order_mark_outranks_the_header_and_an_unknown_label_is_ignored():
    data = page(CHINESE).encode()
    assert unhusk.extract(codecs.BOM_UTF8 + data, content_type="text/html; charset=gbk").text == CHINESE
    assert unhusk.extract(data, content_type="text/html; charset=none").text == CHINESE


def test_half_a_surrogate_pair_in_bytes_is_replaced():
    data = page(FRENCH + " \ud800", '<meta charset="utf-7">').encode("utf-7")
    assert unhusk.extract(data).text == FRENCH + " \ufffd"


def test_gzip():
    data = gzip.compress(page(CHINESE).encode())
    assert unhusk.extract(data).text == CHINESE
    with pytest.raises(unhusk.UnhuskError, match="gzip"):
        unhusk.extract(data[:-20])


@pytest.mark.parametrize(
    ("name", "encode"), [("quoted-printable", quopri.encodestring), ("base64", base64.encodebytes)]
)
def test_mhtml(name, encode):
    archive = (
        'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="B"\n\n'
        f"--B\nContent-Type: text/html\nContent-Transfer-Encoding: {name}\nContent-Location: https://example.com/a\n\n"
        f"{encode(page(CHINESE).encode()).decode()}\n--B\nContent-Type: text/css\n\np {{}}\n--B--\n"
    ).replace("\n", "\r\n")
    for given in (archive, archive.encode()):
        document = unhusk.extract(given)
        assert (document.text, document.url) == (CHINESE, "https://example.com/a")


@pytest.mark.parametrize("data", [b"%PDF-1.7\n1 0 obj\n", "%PDF-1.7\n1 0 obj\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
@pytest.mark.parametrize("content_type", [None, "text/html; charset=utf-8"])
def test_other_files_are_not_html(data, content_type):
    document = unhusk.extract(data, content_type=content_type)
    assert (document.status, document.text, document.to_dict()["title"]) == ("not_html", "", None)


@pytest.mark.parametrize("empty", [b"", "", " \n", "<html><body></body></html>"])
def test_empty_pages(empty):
    assert unhusk.extract(empty).status == "empty"


@pytest.mark.parametrize("large", [b"a" * 1001, "字" * 400, gzip.compress(b"a" * 1001)])
def test_the_limit_counts_bytes_after_decompression(large):
    with pytest.raises(unhusk.LimitError, match="1,000 bytes"):
        unhusk.extract(large, options=unhusk.Options(max_bytes=1000))
    assert unhusk.extract(large, options=unhusk.Options(max_bytes=1200)).blocks
