"""Each document's role and source folder, its figures, and the version that it replaced."""

import json

import sqlalchemy as sa
from alembic import op

from studybus_services.library.roles import guess_role

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("library_documents", sa.Column("role", sa.String(16), nullable=False, server_default="material"))
    op.add_column("library_documents", sa.Column("origin", sa.String(16)))
    _guess_roles(op.get_bind())


def _guess_roles(connection: sa.Connection) -> None:
    documents = sa.table("library_documents", *map(sa.column, ("learner", "id", "name", "role", "record")))
    texts = sa.table("library_texts", *map(sa.column, ("learner", "document", "text")))
    for row in connection.execute(sa.select(documents)).all():
        text = connection.scalar(sa.select(texts.c.text).filter_by(learner=row.learner, document=row.id))
        role = guess_role(row.name, text or "")
        record = json.dumps(json.loads(row.record) | {"role": role})
        connection.execute(
            documents.update().filter_by(learner=row.learner, id=row.id).values(role=role, record=record)
        )
