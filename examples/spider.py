"""A Scrapy spider that follows one site's links and keeps the content of each page.

scrapy runspider examples/spider.py -a start=https://example.com/ -O pages.jsonl
"""

from collections.abc import Iterator
from typing import Any, ClassVar
from urllib.parse import urlsplit

import scrapy
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor

import unhusk

FIELDS = ("url", "title", "authors", "date", "language", "kind", "confidence", "markdown")


class ContentSpider(scrapy.Spider):
    """Give it `-a start=URL`, and `-a template=site.json` if you have learned one."""

    name = "content"
    custom_settings: ClassVar[dict[str, Any]] = {
        "ROBOTSTXT_OBEY": True,
        "AUTOTHROTTLE_ENABLED": True,
        "DEPTH_LIMIT": 2,
        "FEED_EXPORT_ENCODING": "utf-8",
    }

    def __init__(self, start: str, template: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.start_urls = [start]
        self.allowed_domains = [urlsplit(start).hostname]
        self.template = unhusk.Template.load(template) if template else None
        self.links = LinkExtractor()

    def parse(self, response: Response) -> Iterator[dict[str, Any] | scrapy.Request]:
        """Extract a page, and follow its links."""
        if not isinstance(response, HtmlResponse):
            return
        # Pass the bytes and the header, not `response.text`: Scrapy trusts a stale <meta charset>.
        content_type = response.headers.get("Content-Type", b"").decode("latin-1")
        document = unhusk.extract(response.body, response.url, content_type, template=self.template)
        if document.status == "ok":
            yield document.to_dict(FIELDS)
        else:
            self.crawler.stats.inc_value(f"unhusk/{document.status}")
        yield from response.follow_all(self.links.extract_links(response))
