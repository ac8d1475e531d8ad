"""What the reviewer stores."""

import sqlalchemy as sa

from studybus.storage.columns import Instant, Words, format_column, learner_column

TABLES = sa.MetaData()

cards = sa.Table(
    "reviewer_cards",
    TABLES,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("course", Words),
    sa.Column("document", Words),
    sa.Column("section", Words),
    sa.Column("front", Words, nullable=False),
    sa.Column("back", Words, nullable=False),
    sa.Column("fingerprint", sa.String(64), nullable=False),
    sa.Column("citations", sa.JSON, nullable=False),
    sa.Column("origin", sa.String(16), nullable=False),
    sa.Column("edited", sa.Boolean, nullable=False),
    sa.Column("suspended", sa.Boolean, nullable=False),
    sa.Column("created", Instant, nullable=False),
    sa.Column("reviews", sa.Integer, nullable=False),
    sa.Column("lapses", sa.Integer, nullable=False),
    # From `wanted` to `difficulty`: the fields of a Memory.
    sa.Column("wanted", sa.Date, nullable=False),
    sa.Column("seen", sa.Date),
    sa.Column("days_seen", sa.Integer, nullable=False),
    sa.Column("stability", sa.Double),
    sa.Column("difficulty", sa.Double),
    sa.Column("due", sa.Date, nullable=False),
    # The question that it came from, unless that was a choice: for marking it, and for fresh numbers.
    sa.Column("question", sa.JSON(none_as_null=True)),
    sa.Index("reviewer_cards_due", "learner", "suspended", "due"),
    sa.Index("reviewer_cards_created", "learner", "created", "id"),
    sa.Index("reviewer_cards_fingerprint", "learner", "fingerprint"),
)

# Every answer to a quiz's question, and every review of a card. `item` is the id of the card that holds, or would
# hold, what was asked. `rating` is set where the try moved that card's schedule.
tries = sa.Table(
    "reviewer_tries",
    TABLES,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("item", sa.String(64), nullable=False),
    sa.Column("quiz", sa.String(64)),
    sa.Column("number", sa.Integer),
    sa.Column("chosen", sa.Integer),
    sa.Column("correct", sa.Boolean, nullable=False),
    sa.Column("rating", sa.String(8)),
    sa.Column("counts", sa.Boolean, nullable=False),
    sa.Column("course", Words),
    sa.Column("document", Words),
    sa.Column("section", Words),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("at", Instant, nullable=False),
    # Of the question's marks. Where it is null, `correct` says all or none.
    sa.Column("share", sa.Double),
    sa.Column("given", Words),
    sa.Column("remarks", Words),
    sa.Index("reviewer_tries_quiz", "learner", "quiz"),
    sa.Index("reviewer_tries_item", "learner", "item"),
)

withdrawals = sa.Table(
    "reviewer_withdrawals",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    format_column(),
)

# The exams that the cards' due days were last fitted to, and on which day.
fittings = sa.Table(
    "reviewer_fittings",
    TABLES,
    learner_column(),
    format_column(),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("exams", sa.JSON, nullable=False),
)

# The cards that an order touched, so that its repeat gives the same answer and changes nothing.
receipts = sa.Table(
    "reviewer_receipts",
    TABLES,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("cards", sa.JSON, nullable=False),
)

# Timed exams, with their keys. `ends` is set when the clock starts.
papers = sa.Table(
    "reviewer_papers",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("paper", sa.JSON, nullable=False),
    sa.Column("course", Words),
    sa.Column("timezone", sa.String(64)),
    sa.Column("ends", Instant),
    sa.Column("handed_in", Instant),
)

# Answers that are not marked yet: an exam's until it is handed in, and written ones until someone reads them.
responses = sa.Table(
    "reviewer_responses",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    format_column(),
    sa.Column("chosen", sa.Integer),
    sa.Column("given", Words),
    sa.Column("at", Instant),
)

# The latest ruling on each disputed question.
rulings = sa.Table(
    "reviewer_rulings",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    format_column(),
    sa.Column("ruling", sa.JSON, nullable=False),
)

# A teacher's quiz for a class, with its keys: as it was written, and as the teacher has edited it.
assignments = sa.Table(
    "reviewer_assignments",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("class_id", sa.String(64), nullable=False),
    sa.Column("state", sa.String(16), nullable=False),
    sa.Column("original", sa.JSON, nullable=False),
    sa.Column("paper", sa.JSON, nullable=False),
    # The teacher's note, by the number of each question that is withdrawn.
    sa.Column("upheld", sa.JSON, nullable=False),
    sa.Column("due", Instant),
    sa.Column("created", Instant, nullable=False),
    sa.Index("reviewer_assignments_quiz", "quiz"),
    sa.Index("reviewer_assignments_class", "class_id"),
)

# The assignments that a member has opened. Their answers are in the tables above, as for a quiz of their own.
sittings = sa.Table(
    "reviewer_sittings",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    format_column(),
    sa.Index("reviewer_sittings_quiz", "quiz"),
)

# A member's latest dispute of an assigned question.
objections = sa.Table(
    "reviewer_objections",
    TABLES,
    learner_column(),
    sa.Column("quiz", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    format_column(),
    sa.Column("attempt", sa.String(64), nullable=False),
    sa.Column("answer", Words, nullable=False),
    sa.Column("reason", Words, nullable=False),
    sa.Column("waiting", sa.Boolean, nullable=False),
)
