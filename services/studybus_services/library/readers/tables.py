"""Tables as Markdown's rows, the header first, with every value under the name of its column."""

from collections.abc import Iterable
from dataclasses import dataclass

LONGEST_CELL = 1500
"""A table with more in a cell only lays out the page."""
_WIDEST, _TALLEST = 64, 500
_LONGEST_REPEATED = 80


@dataclass(eq=False, slots=True)
class Cell:
    """In a grid, the same cell stands in every place that it covers."""

    text: str
    across: int = 1
    down: int = 1


def table_text(rows: Iterable[Iterable[str]]) -> str:
    cleaned = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in cleaned if any(cells))


def spread(rows: list[list[Cell]]) -> list[list[Cell]]:
    """The grid of a table whose rows list only the cells that start in them."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        at = 0
        for cell in row:
            while at in places[number]:
                at += 1
            for covered in places[number : number + max(1, min(cell.down, _TALLEST))]:
                covered |= dict.fromkeys(range(at, at + max(1, min(cell.across, _WIDEST))), cell)
    return [[row.get(at) or Cell("") for at in range(max(row, default=-1) + 1)] for row in places]


def title_and_rows(grid: list[list[Cell]]) -> tuple[str, list[list[str]]]:
    """A first row that is one wide cell is the title. A header of several rows becomes one, as in "Mass: before"."""
    grid = [row for row in grid if any(cell.text.strip() for cell in row)]
    has_title = len(grid) > 2 and len(grid[0]) > 1 and len(set(grid[0])) == 1
    title, grid = (grid[0][0].text, grid[1:]) if has_title else ("", grid)
    depth = 1
    while depth < min(3, len(grid) - 1) and _divides(grid[depth - 1], grid[depth]):
        depth += 1
    rows = [_texts(row) for row in grid[depth if depth > 1 else 0 :]]
    if depth > 1:
        columns = zip(*grid[:depth], strict=True)
        names = (dict.fromkeys(cell.text.strip() for cell in column if cell.text.strip()) for column in columns)
        rows.insert(0, [": ".join(parts) for parts in names])
    return " ".join(title.split()), rows


def _divides(upper: list[Cell], lower: list[Cell]) -> bool:
    """Whether the lower row names the parts of a wide cell above it, and is no row of values."""
    if len(upper) != len(lower):
        return False
    is_wide = [upper.count(cell) > 1 for cell in upper]
    parts = {cell for cell, under_wide in zip(lower, is_wide, strict=True) if under_wide and cell.text.strip()}
    has_value = any(
        not wide and cell is not above and cell.text.strip() and above.text.strip()
        for above, cell, wide in zip(upper, lower, is_wide, strict=True)
    )
    return len(parts - set(upper)) > 1 and not has_value


def _texts(row: list[Cell]) -> list[str]:
    """A value that spans columns holds for each of them. A label across the whole row is said once."""
    is_label = len(set(row)) == 1
    return [
        "" if at and cell is row[at - 1] and (is_label or len(cell.text) > _LONGEST_REPEATED) else cell.text
        for at, cell in enumerate(row)
    ]
