import datetime as dt

import pytest

from studybus.agents.service import Service, answers
from studybus.contracts.documents import LIST_DOCUMENTS, Document, DocumentList
from tests.router.bench import Bench

MIXED = ("biology/cells.md", "history.md", "paper.pdf")


class Names(Service):
    name = "library"

    def __init__(self, names):
        self.names = names

    @answers(LIST_DOCUMENTS)
    async def listed(self, learner, query):
        rest = {"version": 1, "format": "text", "size": 1, "words": 1, "added": dt.datetime.now(dt.UTC)}
        courses = self.names if isinstance(self.names, dict) else dict.fromkeys(self.names)
        return DocumentList(documents=[Document(id=x, name=x, course=courses[x], **rest) for x in courses])


@pytest.mark.parametrize(
    ("names", "text", "topic"),
    [
        (MIXED, "I have a big biology exam next Friday, make me flashcards", "biology"),
        (MIXED, "I have a biology test tomorrow, quiz me", "biology"),
        (MIXED, "I have a biology test tomorrow, quiz me on everything", None),
        (MIXED, "I have a biology test tomorrow, quiz me on enzymes", "enzymes"),
        (MIXED, "I have a chemistry exam next Friday, make me flashcards", None),
        ({"cells.md": "Biology", "rome.md": "History"}, "am i ready for the bio exam?", "Biology"),
        ({"cells.md": "Biology", "atp.md": "Biochemistry"}, "am i ready for the bio exam?", None),
        (MIXED, "summarise the PDF", "paper.pdf"),
        (MIXED, "quiz me with my history past exam", "my history past exam"),
        ((*MIXED, "other.pdf"), "summarise the PDF", None),
        (("cells.md", "genes.md"), "I have a biology exam next Friday, make me flashcards", None),
    ],
)
async def test_a_step_keeps_to_the_documents_that_were_plainly_meant(names, text, topic):
    async with Bench(Names(names)) as bench:
        ((_, task),) = await bench.route(text)
    assert task.get("topic") == topic


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        ("explain tides, then give me 100 questions on them", [None, "You asked for 100 (count), but 40 is the most"]),
        ("a 9 hour mock exam", ["You asked for 540 (minutes), but 240 is the most"]),
        ("give me 40 questions on tides", [None]),
        ("quiz me on the ones I got wrong", ["These are new questions."]),
        ("quiz me for my biology test", ["This keeps to your material on biology."]),
    ],
)
async def test_the_step_that_was_changed_says_so(text, notices):
    async with Bench(Names(MIXED)) as bench:
        end = await bench.say(text)
    for artifact, notice in zip(end.artifacts, notices, strict=True):
        assert [each[: len(notice or "")] for each in artifact.notices] == ([notice] if notice else [])
