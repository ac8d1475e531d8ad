"""Statements that every request runs. On SQLite, SQLAlchemy's work on a call is several times the database's own."""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

Values = Mapping[str, Any]
_SQLITE = sqlite.dialect(paramstyle="named")


class Prepared:
    """Compiled once for each set of names that it is given, and then run on SQLite's own connection.

    The columns' types and constant defaults apply as usual. PostgreSQL goes through SQLAlchemy, which minds its pool.
    """

    def __init__(self, statement: sa.Select[*tuple[Any, ...]] | sa.Insert | sa.Update | sa.Delete) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def run(self, connection: sa.Connection, values: Values) -> Sequence[Any]:
        """A query's rows, with their columns as attributes."""
        if connection.dialect.name != "sqlite":
            result = connection.execute(self._statement, values)
            return result.all() if result.returns_rows else ()
        compiled = self._compiled.get(names := tuple(values))
        if compiled is None:
            compiled = self._compiled[names] = _Compiled(self._statement, names)
        return compiled.run(driver(connection), values)


def driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


class _Compiled:
    def __init__(self, statement: Any, names: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=_SQLITE, column_keys=list(names))
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._sql = compiled.string
        self._fixed = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._fixed |= {column.key: column.default.arg for column in compiled.insert_prefetch}
        writers = {name: bind.type.dialect_impl(_SQLITE).bind_processor(_SQLITE) for name, bind in binds.items()}
        self._writers = [(name, write) for name, write in writers.items() if write]
        columns = statement.selected_columns if statement.is_select else {}
        readers = [column.type.dialect_impl(_SQLITE).result_processor(_SQLITE, None) for column in columns]
        self._readers = [(at, read) for at, read in enumerate(readers) if read]
        self._row: Callable[[Any], Any] = namedtuple("Row", columns.keys(), rename=True)._make  # type: ignore[attr-defined]

    def run(self, connection: sqlite3.Connection, values: Values) -> list[Any]:
        given = {**self._fixed, **values}
        for name, write in self._writers:
            given[name] = write(given[name])
        rows = connection.execute(self._sql, given).fetchall()
        for number, row in enumerate(rows):
            cells = list(row)
            for at, read in self._readers:
                cells[at] = read(cells[at])
            rows[number] = self._row(cells)
        return rows
