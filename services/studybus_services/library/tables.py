"""The library's tables. A document outside any course has the course ''."""

import sqlalchemy as sa

from studybus.storage.columns import Instant, Words, format_column, learner_column

metadata = sa.MetaData()

shelves = sa.Table(
    "library_shelves",
    metadata,
    learner_column(),
    # Random, not counted, so that it cannot come round again after an erasure or a restore.
    sa.Column("revision", sa.String(32), nullable=False),
    format_column(),
)

documents = sa.Table(
    "library_documents",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("course", Words, nullable=False),
    sa.Column("name", Words, nullable=False),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("embedded", sa.Boolean, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("record", sa.Text, nullable=False),
    format_column(),
    sa.Column("role", sa.String(16), nullable=False, server_default="material"),
    # A digest of the path that the file was taken from, where that is known.
    sa.Column("origin", sa.String(16)),
)

texts = sa.Table(
    "library_texts",
    metadata,
    learner_column(),
    sa.Column("document", sa.String(16), primary_key=True),
    sa.Column("text", Words, nullable=False),
    format_column(),
)

originals = sa.Table(
    "library_originals",
    metadata,
    learner_column(),
    sa.Column("document", sa.String(16), primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
    format_column(),
)

passages = sa.Table(
    "library_passages",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("document", sa.String(16), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("page", sa.Integer),
    sa.Column("section", Words),
    sa.Column("words", sa.Integer, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("vector", sa.LargeBinary),
    sa.Column("text", Words, nullable=False),
    format_column(),
    sa.Index("library_passages_in_order", "learner", "document", "position"),
)

figures = sa.Table(
    "library_figures",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("document", sa.String(16), primary_key=True),
    sa.Column("position", sa.Integer, nullable=False),
    # The positions of the passages that it stands by.
    sa.Column("first_passage", sa.Integer, nullable=False),
    sa.Column("last_passage", sa.Integer, nullable=False),
    sa.Column("page", sa.Integer),
    sa.Column("caption", Words, nullable=False),
    sa.Column("media_type", sa.String(32), nullable=False),
    sa.Column("width", sa.Integer, nullable=False),
    sa.Column("height", sa.Integer, nullable=False),
    format_column(),
    sa.Column("picture", sa.LargeBinary, nullable=False),
    sa.Index("library_figures_in_order", "learner", "document", "position"),
)

# The version that each document last replaced. `undone` is its number, where an undo put it here.
earlier = sa.Table(
    "library_earlier",
    metadata,
    learner_column(),
    sa.Column("document", sa.String(16), primary_key=True),
    sa.Column("undone", sa.Integer),
    format_column(),
    sa.Column("state", sa.Text, nullable=False),
)

# What other services have still to be told.
moves = sa.Table(
    "library_moves",
    metadata,
    learner_column(),
    sa.Column("service", sa.String(32), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("made", Instant, nullable=False),
    sa.Column("move", sa.Text, nullable=False),
    format_column(),
)

# Under the teacher, whose documents in `course` are its material.
classes = sa.Table(
    "library_classes",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("course", Words, nullable=False),
    sa.Column("teacher_name", Words, nullable=False),
    sa.Column("code", sa.String(16), nullable=False),
    sa.Column("exam_date", sa.Date),
    sa.Column("hints_only", sa.Boolean, nullable=False),
    format_column(),
    sa.Index("library_classes_by_id", "id", unique=True),
    sa.Index("library_classes_by_code", "code", unique=True),
)

# Under the member, who has the class as `course`. A row outlasts an erased teacher, and then stands for nothing.
members = sa.Table(
    "library_members",
    metadata,
    learner_column(),
    sa.Column("class_id", sa.String(16), primary_key=True),
    sa.Column("course", Words, nullable=False),
    sa.Column("name", Words, nullable=False),
    sa.Column("joined", Instant, nullable=False),
    # For one who was removed, the code of that time, which does not let them back in.
    sa.Column("barred_code", sa.String(16)),
    format_column(),
    sa.Index("library_members_by_class", "class_id"),
)

uploads = sa.Table(
    "library_uploads",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("upload", sa.Text, nullable=False),
    sa.Column("received", Instant, nullable=False),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("held_until", Instant),
    sa.Column("progress", sa.Text, nullable=False),
    sa.Column("problem", sa.Text),
    format_column(),
    info={"backup": False},
)
