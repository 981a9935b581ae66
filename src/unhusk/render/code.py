"""Blocks of code: their exact text, their language, and the furniture that highlighters put around them."""

import re
from itertools import pairwise

from unhusk.page import roles
from unhusk.page.model import Page

_BUTTON = re.compile(
    r"(?:[\w+#-]{1,12} ?)??"
    r"(?:(?:copy(?: ?code(?: block)?| to clipboard)?|copied!?|select all"
    r"|(?:登录后|一键)?复制(?:代码)?|複製|コピー) ?){1,2}"
    r"|code:(?: select all)?",
    re.IGNORECASE,
)
_LINE = re.compile(r"(?:^|\s)(?:\w+[-_]{1,2})?(?:line|codeLine)(?:$|[\s_])")
_CODE_CELL = re.compile(r"\b(?:code|line|source)\b")
_NUMBER_TOKEN = re.compile(r"\b(?:m|mi|mf|il|dv|lit|hljs-number|token number|cm-number|pl-c1)\b")
_NAME = r"([A-Za-z][\w+#.-]{0,23})"
_LANGUAGE = re.compile(rf"(?:^|\s)(?:language-|lang[-:]|highlight-(?:source-)?|brush: ?){_NAME}")
_HIGHLIGHTER = re.compile(r"code|hljs|highlight", re.IGNORECASE)
_KNOWN = roles.name_set(
    "bash c clojure cpp cs csharp css dart diff dockerfile elixir go haskell html ini java javascript js json jsx "
    "julia kotlin lisp lua makefile markdown matlab nginx objectivec perl php powershell py python r ruby rust "
    "scala scss sh shell sql swift toml ts tsx typescript xml yaml"
)
_NO_LANGUAGE = frozenset(("none", "default", "undefined", "auto", "plain", "plaintext", "text", "nohighlight"))
_GRID = ("table", "tbody", "tr", "ol", "ul")


def is_block_of_code(page: Page, element: int, block: int) -> bool:
    """Whether a `<code>` that makes up a whole block is styled to keep the line ends in its text."""
    styled = page.class_of(element) or "pre" in (page.nodes[element].attr("style") or "")
    return bool(styled) and "\n" in "".join(page.runs[page.starts[block] : page.stops[block]]).strip()


def is_toolbar(page: Page, block: int) -> bool:
    """Whether a block beside code only offers to copy it, or repeats its language."""
    box, text = page.boxes[block], page.text(block)
    if page.flags[box] & roles.HEADING:
        return False
    if page.tags[box] == "div" and text.lower() in _KNOWN and block + 1 < len(page):
        return text.lower() == language(page, page.boxes[block + 1])
    return _BUTTON.fullmatch(text) is not None


def numbered_code(page: Page, table: int) -> set[int]:
    """The blocks of code in a table that holds nothing else but their line numbers; empty for any other table."""
    code: set[int] = set()
    numbers: list[str] = []
    for block in page.blocks_in(table):
        row = box = page.boxes[block]
        while row > table and page.tags[row] != "tr":
            row = page.parents[row]
        if numbers and block == page.end_block[row] - 1 and _is_code_cell(page, box):
            code.add(block)
        elif "".join(words := page.text(block).split()).isdecimal():
            numbers += words
        else:
            return set()
    return code if _counts_up(numbers) else set()


def _is_code_cell(page: Page, box: int) -> bool:
    if page.flags[box] & roles.PRE:
        return True
    return page.tags[box] == "td" and _CODE_CELL.search(page.class_of(box)) is not None


def code_text(page: Page, lines: list[int]) -> str:
    """Code with its white space as written."""
    pieces = []
    for index, line in enumerate(lines):
        box = page.boxes[line]
        is_pre = page.flags[box] & roles.PRE
        if index:  # between rows of numbered code, an empty line has only its number
            pieces.append("\n" * (page.breaks[line] or max(line - lines[index - 1] - 1, 1)))
        runs = page.runs[page.starts[line] : page.stops[line]]
        if len(runs) > 1 and is_pre:
            elements = page.run_elements[page.starts[line] : page.stops[line]]
            runs = [run for run, _ in _without_numbers(page, _with_line_ends(page, runs, elements))]
        text = "".join(runs)
        if not is_pre and page.tags[box] == "td" and len(page.blocks_in(box)) == 1:
            source = page.nodes[box].text  # the walk drops white space that opens a line outside a <pre>
            text = source[: len(source) - len(source.lstrip())].rpartition("\n")[2] + text.strip()
        pieces.append(text.strip("\n") if len(lines) > 1 else text)
    text = "".join(pieces).replace("\xa0", " ").replace("\u200b", "").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def _with_line_ends(page: Page, runs: list[str], elements: list[int]) -> list[tuple[str, int]]:
    """End the lines that only a style sheet ends, and drop the white space that only indents a highlighter's markup."""
    tags, parents = page.tags, page.parents
    if "\n" in "".join(runs).strip():
        return [pair for pair in zip(runs, elements, strict=True) if tags[pair[1]] not in _GRID or pair[0].strip()]
    first = min(elements)
    while not page.flags[first] & roles.PRE:
        first = parents[first]
    line_of, count = {first: 0}, 0
    code_per_line = page.nodes[first].select_one("code + code") is not None and first not in elements
    for element in range(first + 1, max(elements) + 1):
        line_of[element] = line_of.get(parents[element], 0)
        in_a_row = code_per_line and tags[element] == "code" and parents[element] == first
        if not line_of[element] and (in_a_row or _LINE.search(page.class_of(element))):
            line_of[element] = count = count + 1
    ended, current = [], 1
    for run, element in zip(runs, elements, strict=True):
        if line_of[element] > current:
            ended.append(("\n" * (line_of[element] - current), first))
            current = line_of[element]
        ended.append((run, element))
    return ended


def _without_numbers(page: Page, runs: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Leave out a gutter that has no telling class: every line opens with the next number, in an element of its own."""
    numbers: list[str] = []
    rest = []
    at_start, number_element = True, -1
    for run, element in runs:
        if at_start and (word := run.strip()):
            is_code = page.tags[element] in ("pre", "code") or _NUMBER_TOKEN.search(page.class_of(element)[:100])
            if is_code or not word.isdecimal() or word == "0" or "\n" in run:
                return runs
            numbers.append(word)
            at_start, number_element = False, element
        elif element != number_element or not page.flags[element] & roles.BLOCK:  # or else it ends the number's box
            rest.append((run, element))
            at_start = at_start or "\n" in run
            if "\n" in run.rstrip():  # the next line opens within this run
                return runs
    return rest if len(numbers) > 1 and _counts_up(numbers) and any(run.strip() for run, _ in rest) else runs


def _counts_up(words: list[str]) -> bool:
    return all(word.isdecimal() and len(word) < 8 for word in words) and all(
        int(one) + 1 == int(other) for one, other in pairwise(words)
    )


def language(page: Page, element: int) -> str:
    """The language named on the code, its `<pre>` or a wrapper; "" if there is none. It needs no escaping."""
    inner = range(element + 1, min(element + 4, len(page.tags)))
    candidates = [child for child in inner if page.parents[child] == element and page.tags[child] == "code"][:1]
    size = len(page.blocks_in(element))
    for _ in range(8):
        candidates.append(element)
        element = page.parents[element]
        if element < 2 or len(page.blocks_in(element)) > size + 3:
            break
    for candidate in candidates:
        node, names = page.nodes[candidate], page.class_of(candidate)
        is_code = page.tags[candidate] in ("pre", "code")
        stated = node.attr("data-language") or node.attr("data-lang") or node.attr("data-code-language")
        match = re.fullmatch(_NAME, stated or "") or _LANGUAGE.search(names)
        if match and match[1].lower() in _NO_LANGUAGE:
            return ""
        # On a wrapper, two letters are more likely a human language.
        if match and (is_code or len(match[1].partition("-")[0]) > 2 or match[1].lower() in _KNOWN):
            return match[1].lower()
        if is_code or _HIGHLIGHTER.search(names):
            for word in (*names.lower().split(), (node.attr("lang") or "").lower()):
                if word in _KNOWN:
                    return word
    return ""
