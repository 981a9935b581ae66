"""Tell data tables from layout, and lay a data table out as a rectangle."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import cython

from unhusk.page import roles
from unhusk.page.model import Page

_SPAN = re.compile(r"\s*\+?([0-9]{1,9})")
_DIGIT = re.compile(r"\d")
_MAX_REPEATED = 300
"""A longer cell is written once, however far it spans."""


class Table:
    """A data table. Cells are known by their elements."""

    def __init__(self, page: Page, element: int) -> None:
        self.page = page
        self.element = element
        self.rows: list[list[int]] = []
        """For each row that has a cell of its own, the cell that covers each column, or -1."""
        self.caption: list[int] = []
        self.lines: dict[int, list[int]] = {}
        """The chosen lines of each cell that has any."""

    def add(self, line: int, element: int) -> None:
        """Put a line that is inside `element` into its cell."""
        cell = _cell_of(self.page, self.element, element)
        if cell < 0:
            self.caption.append(line)
        else:
            self.lines.setdefault(cell, []).append(line)

    def grid(self, write: Callable[[list[int]], str], repeat: bool) -> list[list[tuple[int, str]]]:
        """Each place's cell and what `write` makes of its lines, without the rows and columns that stay empty.

        With `repeat`, a spanning cell fills every place that it covers, unless it is a label that opens its row.
        """
        texts: dict[int, str] = {cell: write(lines) for cell, lines in self.lines.items()}
        seen: set[int] = set()
        used: set[int] = set()
        grid: list[list[tuple[int, str]]] = []
        row: list[int]
        for row in self.rows:
            line: list[tuple[int, str]] = []
            filled: cython.bint = False
            for column, cell in enumerate(row):
                text: str = texts.get(cell, "")
                if text and cell not in seen:
                    seen.add(cell)
                    used.add(column)
                    filled = True
                elif not repeat or len(text) > _MAX_REPEATED or (column and cell == row[0]):
                    text = ""
                line.append((cell, text))
            if filled:
                grid.append(line)
        if grid and len(used) < len(grid[0]):
            columns = sorted(used)
            grid = [[line[column] for column in columns] for line in grid]
        return grid

    def has_header(self, grid: list[list[tuple[int, str]]]) -> bool:
        """Whether the first row names the columns. Many authors mark that in bold, or not at all."""
        page, row = self.page, grid[0]
        cells = [cell for cell, text in row if text]
        headers = [page.tags[cell] == "th" for cell in cells]
        if all(headers) or page.tags[page.parents[page.parents[cells[0]]]] == "thead":
            return True
        if any(headers):
            return False
        if len(row) > 2 or all(page.nodes[cell].select_one("b, strong") is not None for cell in cells):
            return True
        # Two columns are names and values, unless a word stands above figures.
        figures = [_DIGIT.search(page.nodes[line[-1][0]].text) is not None for line in grid[:6] if line[-1][1]]
        return len(figures) > 1 and not figures[0] and all(figures[1:])


def read_table(page: Page, element: int, blocks: list[int]) -> Table | None:
    """The table at `element`; None if it only lays out the chosen `blocks`."""
    if "presentation" in page.marks.get(element, "") or not _holds_data(page, element, blocks):
        return None
    rows = _place_cells(page, element)
    if rows is None:
        return None
    table = Table(page, element)
    table.rows = rows
    return table


@cython.cfunc
def _cell_of(page: Any, table: cython.Py_ssize_t, element: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The cell of `table` itself that holds `element`, or -1."""
    tags: list[str] = page.tags
    parents: list[int] = page.parents
    cell: cython.Py_ssize_t = -1
    while element > table:
        if tags[element] in ("td", "th") and parents[parents[parents[element]]] == table:
            cell = element
        element = parents[element]
    return cell


@cython.cfunc
def _holds_data(page: Any, table: cython.Py_ssize_t, blocks: list[int]) -> cython.bint:
    """Data has short cells side by side in several rows. Header cells buy some tolerance."""
    cell: cython.Py_ssize_t = -1
    end: cython.Py_ssize_t = 0
    size: cython.Py_ssize_t = 0
    lines: cython.Py_ssize_t = 0
    rows: cython.Py_ssize_t = 0
    wide_rows: cython.Py_ssize_t = 0
    width: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t
    row = -1
    headed: cython.bint = False
    rich: cython.bint = False
    for index in range(bisect_left(blocks, page.first_block[table]), bisect_left(blocks, page.end_block[table])):
        block = blocks[index]
        box = page.boxes[block]
        if block >= end:
            cell = _cell_of(page, table, box)
            if cell < 0:
                headed = True  # a caption
                continue
            end, size, lines = page.end_block[cell], 0, 0
            headed = headed or page.tags[cell] == "th" or page.tags[page.parents[page.parents[cell]]] == "thead"
            if page.parents[cell] != row:
                row, width = page.parents[cell], 0
                rows += 1
            width += 1
            wide_rows += width == 2
        size += page.sizes[block]
        lines += 1
        if size > 2500 or lines > 40 or (page.flags[box] & roles.PRE and "\n" in page.text(block)):
            return False
        rich = rich or size > 600 or lines > 8 or (box != cell and _in_inner_table(page, cell, box))
        if rich and not headed:
            return False
    if headed and not rich:
        return wide_rows > 0
    return wide_rows > 1 and wide_rows * 3 > rows


@cython.cfunc
def _in_inner_table(page: Any, cell: cython.Py_ssize_t, element: cython.Py_ssize_t) -> cython.bint:
    while element > cell and page.tags[element] != "table":
        element = page.parents[element]
    return element > cell


@cython.cfunc
def _rows(page: Any, table: cython.Py_ssize_t) -> list[list[int]]:
    """The cells of each row of `table` itself."""
    tags: list[str] = page.tags
    parents: list[int] = page.parents
    rows: list[list[int]] = []
    row: cython.Py_ssize_t = -1
    element: cython.Py_ssize_t
    for element in range(table + 1, len(tags)):
        parent: cython.Py_ssize_t = parents[element]
        if parent < table:
            break
        if parent == row:
            rows[-1].append(element)
        elif tags[element] == "tr" and parents[parent] == table:
            row = element
            rows.append([])
    return rows


@cython.cfunc
def _span(node: Any, name: str) -> cython.Py_ssize_t:
    value = node.attr(name)
    return int(match[1]) if value and (match := _SPAN.match(value)) else 1


@cython.cfunc
def _place_cells(page: Any, table: cython.Py_ssize_t) -> object:
    """Follow https://html.spec.whatwg.org/multipage/tables.html#forming-a-table, but count only the columns in which a
    cell starts. None if the rectangle would still be many times the size of the markup."""
    nodes: list[Any] = page.nodes
    parents: list[int] = page.parents
    rows: list[list[int]] = _rows(page, table)
    budget: cython.Py_ssize_t = 200 + 8 * sum(map(len, rows))
    placed: list[list[tuple[int, int, int, int]]] = []
    starts: set[int] = set()
    above: list[tuple[int, int, int, int]] = []
    """The first column, end column, end row and element of each cell that reaches down from earlier rows."""
    section = -1
    number: cython.Py_ssize_t
    for number in range(len(rows)):
        cells: list[int] = rows[number]
        if not cells:
            continue
        if parents[parents[cells[0]]] != section:
            section, above = parents[parents[cells[0]]], []
        here: list[tuple[int, int, int, int]] = [entry for entry in above if entry[2] > number]
        budget -= len(here)
        if budget < 0:
            return None
        taken: dict[int, int] = {entry[0]: entry[1] for entry in here}
        above = here.copy()
        column = 0
        for cell in cells:
            while column in taken:
                column = taken[column]
            down: cython.Py_ssize_t = _span(nodes[cell], "rowspan") or len(rows)
            entry = (column, column + min(_span(nodes[cell], "colspan") or 1, 1000), number + down, cell)
            here.append(entry)
            if down > 1:
                above.append(entry)
            starts.add(column)
            column = entry[1]
        placed.append(here)
    if len(starts) * len(placed) > budget:
        return None
    columns = sorted(starts)
    grid = []
    for here in placed:
        line = [-1] * len(columns)
        for first, end, _, cell in here:
            left: cython.Py_ssize_t = bisect_left(columns, first)
            line[left] = cell
            while end - first > 1 and (left := left + 1) < len(columns) and columns[left] < end and line[left] < 0:
                line[left] = cell
        grid.append(line)
    return grid
