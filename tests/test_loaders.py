"""The LangChain and LlamaIndex loaders and the Scrapy example, against the real libraries."""

import asyncio
import json
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import unhusk
from tests.service import EXAMPLES, story
from unhusk.inputs.reading import Reading

PAGE = (EXAMPLES / "page.html").read_text(encoding="utf-8")
CHINESE = (EXAMPLES / "page-zh.html").read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "site").mkdir()
    (folder / "a.html").write_text(PAGE, encoding="utf-8")
    (folder / "b.html").write_bytes(CHINESE.encode("gbk"))  # its <meta> still says UTF-8
    (folder / "c.html").write_text("<html></html>")
    return folder


@pytest.fixture
def address(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def loader():
    pytest.importorskip("langchain_core")
    from unhusk.integrations.langchain import UnhuskLoader

    return UnhuskLoader


@pytest.fixture
def reader():
    pytest.importorskip("llama_index.core")
    from unhusk.integrations.llamaindex import UnhuskReader

    return UnhuskReader


def test_langchain_loads_a_folder_into_a_vector_store(loader, folder, caplog):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    english, chinese = loader(folder).load()
    assert english.page_content == unhusk.extract(PAGE).markdown
    assert chinese.page_content == unhusk.extract(CHINESE).markdown
    assert english.metadata["source"] == str(folder / "a.html")
    assert english.metadata["site_name"] == "The Saltmere Post"
    assert {type(value) for value in english.metadata.values()} <= {str, float}
    assert caplog.messages == [f"Skipped {folder / 'c.html'}: its status is empty"]
    store = InMemoryVectorStore.from_documents([english, chinese], DeterministicFakeEmbedding(size=16))
    assert store.similarity_search(chinese.page_content, k=1)[0].metadata == chinese.metadata


def test_langchain_loads_again_and_asynchronously(loader, folder):
    pages = loader(folder.glob("a.*"), format="text")
    assert [document.page_content for document in pages.load()] == [unhusk.extract(PAGE).text]
    assert asyncio.run(pages.aload()) == pages.load()


def test_addresses_are_fetched_also_inside_an_event_loop(loader, address):
    pytest.importorskip("httpx2")
    pages = loader([address + "a.html", address + "gone.html"], reading=Reading(delay=0))

    async def as_in_a_notebook():
        return pages.load()

    (document,) = asyncio.run(as_in_a_notebook())
    assert document.metadata["source"] == address + "a.html"
    with pytest.raises(unhusk.UnhuskError, match=r"no page could be read.*404"):
        loader(address + "gone.html", reading=Reading(delay=0)).load()


def test_settings_reach_the_extraction(loader, tmp_path):
    (tmp_path / "page.html").write_text(story(3), encoding="utf-8")
    settings = {
        "method": "paths",
        "template": unhusk.learn(map(story, range(3))),
        "options": unhusk.Options(keep="footer"),
    }
    (document,) = loader(tmp_path / "page.html", format="html", **settings).load()
    assert document.page_content == unhusk.extract(story(3), **settings).html
    assert "All rights reserved" in document.page_content


def test_bad_settings_and_strict_loading_raise(loader, folder):
    with pytest.raises(unhusk.UnhuskError, match="format must be"):
        loader(folder, format="json")
    with pytest.raises(unhusk.UnhuskError, match="needs a template"):
        loader(folder, method="paths")
    with pytest.raises(unhusk.UnhuskError, match=r"c\.html: its status is empty"):
        loader(folder, strict=True).load()
    with pytest.raises(unhusk.UnhuskError, match="over the limit"):
        loader(folder / "a.html", options=unhusk.Options(max_bytes=100)).load()
    assert loader(folder / "c.html").load() == []


def test_llamaindex_documents_can_be_indexed_in_small_chunks(reader, folder):
    from llama_index.core import MockEmbedding, VectorStoreIndex
    from llama_index.core.node_parser import TokenTextSplitter

    (folder / "a.html").write_text(PAGE.replace("Volunteers have", "A long summary. " * 50), encoding="utf-8")
    documents = reader(format="text").load_data(folder, extra_info={"batch": "one"})
    assert [document.text for document in documents] == [unhusk.extract(PAGE).text, unhusk.extract(CHINESE).text]
    assert documents[0].metadata["batch"] == "one"
    splitter = TokenTextSplitter(chunk_size=100, chunk_overlap=0, tokenizer=str.split)
    index = VectorStoreIndex(splitter(documents), embed_model=MockEmbedding(embed_dim=4))
    found = index.as_retriever(similarity_top_k=20).retrieve("mill")
    assert {node.metadata["site_name"] for node in found} == {"The Saltmere Post", "澄溪日报"}


def test_llamaindex_reads_for_a_directory_reader_on_any_file_system(reader, folder):
    from fsspec.implementations.memory import MemoryFileSystem
    from llama_index.core import SimpleDirectoryReader

    memory = MemoryFileSystem()
    memory.put(str(folder), "/remote", recursive=True)
    for where in ({"input_dir": folder}, {"input_dir": "/remote", "fs": memory}):
        documents = SimpleDirectoryReader(**where, file_extractor={".html": reader()}, raise_on_error=True).load_data()
        assert [document.metadata["file_name"] for document in documents] == ["a.html", "b.html"]
        assert documents[1].text == unhusk.extract(CHINESE).markdown


@pytest.mark.parametrize(("extra", "library"), [("langchain", "langchain_core"), ("llamaindex", "llama_index")])
def test_a_missing_extra_is_named(extra, library, monkeypatch):
    for name in list(sys.modules):
        if name.startswith((library, f"unhusk.integrations.{extra}")):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(unhusk.UnhuskError, match=rf"unhusk\[{extra}\]"):
        __import__(f"unhusk.integrations.{extra}")


def test_the_spider_crawls_a_site(folder, address, tmp_path):
    pytest.importorskip("scrapy")
    command = [sys.executable, "-m", "scrapy", "runspider", EXAMPLES / "spider.py", "-a", f"start={address}"]
    quick = ["-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DEPTH_LIMIT=1", "-s", "TELNETCONSOLE_ENABLED=0"]
    result = subprocess.run([*command, *quick, "-O", "pages.jsonl"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0
    assert "ERROR" not in result.stderr
    items = [json.loads(line) for line in (tmp_path / "pages.jsonl").read_text(encoding="utf-8").splitlines()]
    bodies = {item["title"]: item["markdown"] for item in items}
    for name, page in (("a.html", PAGE), ("b.html", CHINESE)):
        expected = unhusk.extract(page, address + name)
        assert bodies[expected.title] == expected.markdown
