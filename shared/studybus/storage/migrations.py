"""Bringing one owner's tables up to this release. A script is named `NNNN_what.py`, and NNNN is its revision."""

import threading
from pathlib import Path

import sqlalchemy as sa

from studybus.errors import Misconfigured

_ALEMBIC = threading.Lock()  # Alembic keeps its context in module globals.


def migrate(connection: sa.Connection, owner: str, scripts: Path) -> None:
    revisions = sorted(script.name[:4] for script in scripts.glob("[0-9][0-9][0-9][0-9]_*.py"))
    version_table = f"{owner}_version"
    if connection.dialect.name == "postgresql":
        # Replicas start together; one migrates while the others wait.
        connection.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext(:name))"), {"name": version_table})
    current = None
    if sa.inspect(connection).has_table(version_table):
        current = connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(version_table)))
    if current == revisions[-1]:
        return
    if current is not None and current not in revisions:
        raise Misconfigured(
            f"The {owner} database was written by a newer studybus (revision {current}; this one knows up to "
            f"{revisions[-1]}). It was left untouched. Upgrade studybus."
        )
    # Importing Alembic takes longer than the rest of a start, and is seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": version_table})
    config.set_main_option("script_location", str(Path(__file__).with_name("alembic")).replace("%", "%%"))
    config.set_main_option("path_separator", "newline")
    config.set_main_option("version_locations", str(scripts).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, "head")
