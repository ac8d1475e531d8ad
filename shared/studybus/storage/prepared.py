"""Statements that every request runs. SQLAlchemy's work on a call is several times SQLite's own, and on PostgreSQL a
statement that is not prepared takes three round trips.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Mapping, Sequence
from typing import Any, cast

import sqlalchemy as sa

Values = Mapping[str, Any]


class Prepared:
    """Compiled once for each set of names that it is given, and then run on the driver's own connection.

    The columns' types and constant defaults apply as usual.
    """

    def __init__(self, statement: sa.Select[*tuple[Any, ...]] | sa.Insert | sa.Update | sa.Delete) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def run(self, connection: sa.Connection, values: Values) -> list[Any]:
        """A query's rows, with their columns as attributes."""
        database = connection.dialect.name
        compiled = self._compiled.get(key := (database, *values))
        if compiled is None:
            compiled = self._compiled[key] = _Compiled(self._statement, connection.dialect, list(values))
        given = compiled.arguments(values)
        if database == "sqlite":
            return compiled.rows(driver(connection).execute(compiled.sql, given).fetchall())
        return compiled.rows(_run_on_postgresql(connection, compiled.sql, given))


def driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


class _Compiled:
    def __init__(self, statement: Any, dialect: Any, names: list[str]) -> None:
        compiled = statement.compile(dialect=type(dialect)(paramstyle="named"), column_keys=names)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.sql: str = compiled.string
        self._fixed = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._fixed |= {column.key: column.default.arg for column in compiled.insert_prefetch}
        writers = {name: bind.type.dialect_impl(dialect).bind_processor(dialect) for name, bind in binds.items()}
        self._writers = [(name, write) for name, write in writers.items() if write]
        columns = statement.selected_columns if statement.is_select else {}
        readers = [column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns]
        self._readers = [(at, read) for at, read in enumerate(readers) if read]
        self._row: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]

    def arguments(self, values: Values) -> dict[str, Any]:
        given = {**self._fixed, **values}
        for name, write in self._writers:
            given[name] = write(given[name])
        return given

    def rows(self, found: Sequence[Sequence[Any]]) -> list[Any]:
        rows = []
        for row in found:
            cells = list(row)
            for at, read in self._readers:
                cells[at] = read(cells[at])
            rows.append(self._row._make(cells))
        return rows


def _run_on_postgresql(connection: sa.Connection, sql: str, given: Values) -> Any:
    """Fails as SQLAlchemy would: with its errors, and with a lost connection out of the pool."""
    pooled: Any = connection.connection
    errors: Any = connection.dialect.dbapi
    try:
        if sql not in pooled.info:
            pooled.info[sql] = pooled.dbapi_connection.prepare(sql)
        return pooled.info[sql].run(**given)
    except (errors.InterfaceError, OSError) as error:
        connection.invalidate()
        raise sa.exc.InterfaceError(sql, None, error) from error
    except errors.Error as error:
        raise sa.exc.DatabaseError(sql, None, error) from error
