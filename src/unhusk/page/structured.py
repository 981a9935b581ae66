"""A page's JSON-LD."""

import json
import re
from typing import Any

from unhusk.page.model import Page

# Pages wrap the JSON in comments or CDATA, and leave line breaks in its strings, which `tree.json_ld()` rejects.
_START = re.compile(r"\{|\[\s*+[{\[]")
_TYPE = re.compile(r'@type"\s*+:[\s[]*+"(\w++)')
_DECODER = json.JSONDecoder(strict=False)


def json_ld_items(page: Page) -> list[dict[str, Any]]:
    """The page's JSON-LD objects in order, flattened through lists and `@graph`. A damaged script is skipped.

    Values are as the page gives them: any may be of any type, and a string may hold a lone surrogate.
    """
    items = []
    for text in page.json_ld:
        if not (start := _START.search(text)):
            continue
        try:
            waiting = [_DECODER.raw_decode(text, start.start())[0]]
        except ValueError, RecursionError:
            continue
        while waiting:
            value = waiting.pop()
            if isinstance(value, list):
                waiting.extend(reversed(value))
            elif isinstance(value, dict):
                if "@graph" not in value or "@type" in value:
                    items.append(value)
                waiting.append(value.get("@graph"))
    return items


def declared_types(page: Page) -> list[str]:
    """Every `@type` near the start of the page's JSON-LD, found without parsing it."""
    return [name for text in page.json_ld[:8] for name in _TYPE.findall(text, 0, 6000)]


def types_of(item: dict[str, Any]) -> str:
    """An object's `@type`, or its types joined by spaces, in lower case."""
    types = item.get("@type")
    if isinstance(types, list):
        return " ".join([name for name in types if isinstance(name, str)]).lower()
    return types.lower() if isinstance(types, str) else ""
