"""Growing a home quickly: what the product stored once is copied, straight into its tables and its events stream."""

import contextlib
import datetime as dt

from studybus.bus import subjects
from studybus.bus.streams import EVENTS
from studybus.contracts.records import derived_id
from studybus.storage.database import engine_for_owner
from studybus_services.history import tables as history
from studybus_services.library import tables as library
from studybus_services.reviewer import tables as reviewer

_ROWS_AT_ONCE = 1000


@contextlib.contextmanager
def _database(product, owner):
    engine = engine_for_owner(product.settings, owner)
    yield engine
    engine.dispose()


def _rows(engine, table, **where):
    with engine.connect() as connection:
        return [dict(row) for row in connection.execute(table.select().filter_by(**where)).mappings()]


def _insert(engine, table, count, row_of):
    for start in range(0, count, _ROWS_AT_ONCE):
        with engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            connection.execute(table.insert(), list(map(row_of, range(start, min(start + _ROWS_AT_ONCE, count)))))


def copy_book(product, owner, learner, copies):
    """Gives `learner` that many copies of the one document of `owner`. Returns the number of passages."""
    with _database(product, "library") as engine:
        [document], passages = (_rows(engine, table, learner=owner) for table in (library.documents, library.passages))

        def document_of(number):
            return document | {"learner": learner, "id": derived_id(number), "name": f"book{number}.pdf"}

        def passage_of(number):
            copy, at = divmod(number, len(passages))
            return passages[at] | {"learner": learner, "id": derived_id(number), "document": derived_id(copy)}

        _insert(engine, library.documents, copies, document_of)
        _insert(engine, library.passages, copies * len(passages), passage_of)
    return copies * len(passages)


def copy_card(product, owner, learner, count, due):
    """The first `due` of them are due today, and the others over the next year."""
    with _database(product, "reviewer") as engine:
        card = _rows(engine, reviewer.cards, learner=owner)[0]

        def card_of(number):
            day = card["due"] + dt.timedelta(days=0 if number < due else 2 + number % 365)
            names = dict.fromkeys(("id", "fingerprint"), derived_id(number))
            return card | names | {"learner": learner, "due": day, "wanted": day}

        _insert(engine, reviewer.cards, count, card_of)


def add_threads(product, learner, count):
    def thread_of(number):
        updated = dt.datetime.now(dt.UTC) - dt.timedelta(hours=1, seconds=number)
        return {"learner": learner, "id": _thread(number), "title": f"Thread {number}", "updated": updated}

    with _database(product, "history") as engine:
        _insert(engine, history.threads, count, thread_of)


def copy_request(product, learner, request, count, threads):
    """Its row and its artifact, as that learner's own past, dealt out among the threads of `add_threads`."""
    with _database(product, "history") as engine:
        [row] = _rows(engine, history.requests, learner=learner, id=request)
        [artifact] = _rows(engine, history.artifacts, learner=learner, request=request)

        def request_of(number):
            received = row["received"] - dt.timedelta(hours=1, seconds=number)
            return row | {"id": past_request(number), "thread": _thread(number % threads), "received": received}

        def artifact_of(number):
            return artifact | {"id": derived_id("artifact", number), "request": past_request(number)}

        _insert(engine, history.requests, count, request_of)
        _insert(engine, history.artifacts, count, artifact_of)


async def copy_events(client, request, count):
    """Every stored event of the request, under the ids of `copy_request`. Returns the stream's state."""
    events = [(event.type, event.model_dump_json(exclude={"seq"}).encode()) for event in await client.replay(request)]
    for number in range(count):
        for at, (kind, body) in enumerate(events, 1):
            subject = subjects.stored_events(client.learner, past_request(number), kind)
            # An ack now and then keeps the server's queue short.
            acked = at == len(events) and (number % 200 == 0 or number == count - 1)
            await (client.link.js if acked else client.link.connection).publish(subject, body)
    state = (await client.link.js.stream_info(EVENTS)).state
    if state.messages < count * len(events):
        raise RuntimeError(f"The events stream holds {state.messages} of {count * len(events)} messages.")
    return state


def past_request(number):
    return derived_id("request", number)


def _thread(number):
    return derived_id("thread", number)
