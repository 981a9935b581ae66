"""One small page for each kind of fault that users of extractors report. The pages are invented and model-written.

`cases/KIND.html` is stored as UTF-8 and passed in the `encoding` that `cases/KIND.json` names. The lists in the JSON
file hold exact substrings, and `title`, `author` and `date` are exact values.
"""

import json
from pathlib import Path

import pytest

import unhusk

PAGES = sorted((Path(__file__).parent / "cases").glob("*.html"))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_case(path):
    case = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    page = path.read_text(encoding="utf-8").encode(case.pop("encoding", "utf-8"))
    doc = unhusk.extract(page, url=case.pop("url"))

    assert [part for part in case.pop("text_has") if part not in doc.text] == []
    assert [part for part in case.pop("text_lacks") if part in doc.text] == []
    assert [part for part in case.pop("text_once") if doc.text.count(part) != 1] == []
    assert [part for part in case.pop("markdown_has", ()) if part not in doc.markdown] == []
    fields = {"title": doc.title, "author": "; ".join(doc.authors), "date": str(doc.date)}
    assert {name: fields[name] for name in case} == case
