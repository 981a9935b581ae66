"""The built-in word vectors, and a user's own."""

import gzip
import struct

import numpy as np
import pytest

import unhusk
from unhusk import Options, UnhuskError
from unhusk.metadata.vectors import load_vectors
from unhusk.page.words import scan_texts

WORDS = {"Boat": (1, 0, 0), "harbour": (1, 0.1, 0), "bread": (0, 1, 0), "oven": (0.1, 1, 0), "乐队": (0, 0, 1)}
TEXT = "5 3\n" + "".join(f"{word} {' '.join(map(str, vector))} \n" for word, vector in WORDS.items())
ENTRIES = [word.encode() + b" " + struct.pack("<3f", *vector) for word, vector in WORDS.items()]
BINARY = b"5 3\n" + b"\n".join(ENTRIES) + b"\n"


def cosines(vectors, *texts):
    words = scan_texts(list(texts))
    embedded = vectors.embed(words.hashes, words.offsets)
    return embedded[1:] @ embedded[0]


@pytest.mark.parametrize(
    "texts",
    [
        ("doctors treat patients", "hospital medicine", "football league"),
        ("经济增长", "企业投资", "孩子妈妈"),
    ],
)
def test_the_built_in_table_relates_texts_that_share_no_word(texts):
    related, unrelated = cosines(load_vectors(None), *texts)
    assert related > unrelated + 0.05


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("windows.txt", b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode() + b"\r\n"),
        ("tabs.vec", TEXT.replace(" ", "\t").encode()),
        ("original.bin", BINARY),
        ("unbroken.bin", b"5 3\n" + b"".join(ENTRIES)),
        ("packed.bin.gz", gzip.compress(BINARY)),
    ],
)
def test_every_form_of_a_file_gives_the_same_table(tmp_path, name, data):
    (tmp_path / "plain.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / name).write_bytes(data)
    plain, other = load_vectors(tmp_path / "plain.txt"), load_vectors(tmp_path / name)
    assert np.array_equal(plain.rows, other.rows) and np.array_equal(plain.hashes, other.hashes)
    assert cosines(other, "boat", "harbour")[0] > 0.9
    assert cosines(other, "一支乐队", "乐队")[0] > 0.9
    assert load_vectors(tmp_path / name) is other


def test_the_vectors_decide_between_two_candidates(tmp_path):
    body = "<p>The boat is back in the harbour after a long winter, and the boat will sail again in spring.</p>" * 4
    html = f"<meta property='og:title' content='Xxxx yyyy'><h1>Wwww zzzz</h1><article>{body}</article>"
    for title, other in (("Xxxx yyyy", "Wwww zzzz"), ("Wwww zzzz", "Xxxx yyyy")):
        path = tmp_path / f"{title}.txt"
        path.write_text(f"4 2\nboat 1 0\nbread -1 0\n{title[:4]} 1 0\n{other[:4]} -1 0\n")
        assert unhusk.extract(html, options=Options(vectors=path)).title == title


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "first line"),
        (b"boat 1 0 0\n", "first line"),
        (b"2 3\nboat 1 0 0\nbread 1 0\n", "line 3"),
        (b"2 3\nboat 1 0 0\nbread 1 0 0 1\n", "line 3"),
        (b"1 3\nboat 0,5 0 0\n", "line 2"),
        (b"2 3\nboat 1 0 0\nbread nan 0 0\n", "not a number"),
        (BINARY[:-6], "ends after 4 of its 5 words"),
        (b"1 99999999999\n", "size"),
        (b"0 3\n", "no vector"),
        (None, "cannot read"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, data, cause):
    path = tmp_path / "vectors.txt"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(UnhuskError, match=cause) as error:
        _ = unhusk.extract("<h1>Boats</h1>", options=Options(vectors=path)).title
    assert "vectors.txt" in str(error.value)
