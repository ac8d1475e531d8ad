"""Spreadsheets and CSV files. A sheet is a section, and an empty row ends a table."""

import csv
import datetime
import io
from itertools import groupby

from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.tables import Cell
from studybus_services.library.reading import Reading

_SAMPLE_ROWS = 200


def read_sheets(source: Source) -> Reading:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        with source.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise source.locked() from None
    blocks, length = Blocks(), 0
    for listing in book.sheets_metadata:
        if listing.visible != SheetVisibleEnum.Visible:
            blocks.notice("Hidden sheets were left out.")
        elif listing.typ == SheetTypeEnum.WorkSheet and (sheet := book.get_sheet_by_name(listing.name)).start:
            # A place in a table takes three characters, even when it is empty.
            source.check_text(length := length + 3 * sheet.height * sheet.width)
            grid = [[Cell(_shown(value)) for value in row] for row in sheet.to_python()]
            source.check_text(length := length + sum(len(cell.text) for row in grid for cell in row))
            top, left = sheet.start
            for (first_row, first), (last_row, last) in sheet.merged_cell_ranges or ():
                if 0 <= first_row - top < len(grid) and 0 <= first - left < sheet.width:
                    cell, places = grid[first_row - top][first - left], slice(first - left, last - left + 1)
                    for row in grid[first_row - top : last_row - top + 1]:
                        row[places] = [cell] * len(row[places])
            blocks.heading(1, listing.name)
            _write(grid, blocks)
    return (
        blocks.reading("spreadsheet") if any(not block.is_heading for block in blocks.found) else Blocks().reading("")
    )


def read_csv(text: str) -> Reading:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    first, _, rest = text.partition("\n")
    # Excel takes a first line such as "sep=;" to name the separator.
    marks, text = (first[4], rest) if len(first) == 5 and first.startswith("sep=") else ("\t;,|", text)
    mark = max(marks, key=lambda mark: _fit(text, mark))
    rows = list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True))
    blocks = Blocks()
    _write([[Cell(value) for value in row] for row in rows], blocks)
    return blocks.reading("text")


def _fit(text: str, mark: str) -> int:
    """How many rows have the commonest number of cells, if this is the separator."""
    rows = csv.reader(text.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS], delimiter=mark, skipinitialspace=True)
    widths = [len(row) for row in rows if len(row) > 1]
    return max(map(widths.count, widths), default=0)


def _write(grid: list[list[Cell]], blocks: Blocks) -> None:
    """Lone cells above a table are its title. Rows as wide as the table before them go on with it, past a gap."""
    tables: list[list[list[Cell]]] = []
    for is_filled, group in groupby(grid, lambda row: bool(_filled(row))):
        rows = list(group) if is_filled else []
        while rows and len({rows[0][at] for at in _filled(rows[0])}) == 1 and not _is_header(rows):
            tables.append([rows.pop(0)])
        if rows and tables and len(_filled(tables[-1][0])) > 1 and _filled(tables[-1][0]) >= _filled(rows[0]):
            tables[-1] += rows
        elif rows:
            tables.append(rows)
    for rows in tables:
        used = sorted({at for row in rows for at in _filled(row)})
        cells = [[row[at] if at < len(row) else Cell("") for at in used] for row in rows]
        if len(cells) == 1 and len(set(cells[0])) == 1:
            blocks.add(cells[0][0].text.strip())
        else:
            blocks.table(cells)


def _is_header(rows: list[list[Cell]]) -> bool:
    """A merged cell over only some of the columns names those."""
    over, under = _filled(rows[0]), {at for row in rows[1:3] for at in _filled(row)}
    return len(over) > 1 and bool(under) and min(over) > min(under)


def _filled(row: list[Cell]) -> set[int]:
    return {at for at, cell in enumerate(row) if cell.text.strip()}


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value.replace(microsecond=0)).removesuffix(":00")
    return str(value)
