"""The built-in services together, and a learner who has used each of them."""

from studybus import sample
from studybus.registry import find_service, registered


def every_service(without=("gateway",)):
    return [find_service(name)() for name in sorted(registered()) if name not in without]


async def study_a_little(client, days=30):
    await client.add(sample.CHAPTER)
    end = await client.ask("I am a beginner. Explain osmosis, then quiz me on it", id="first", thread="t")
    quiz = end.artifacts[1]
    await client.study.answer(quiz.id, 1, "ABCD"[quiz.questions[0].answer_index - 1])
    assert (await client.ask(id="plan", steps=[{"agent": "planner", "days": days}])).status == "done"


async def all_that_is_kept(client):
    threads, documents = await client.threads(), await client.documents.list()
    return {
        "threads": [await client.thread(thread.id) for thread in threads],
        "documents": [await client.documents.show(document.name) for document in documents],
        "originals": [b"".join([part async for part in client.documents.original(each)]) for each in documents],
        "found": [hit.passage for hit in (await client.documents.search("aquaporin")).hits],
        "cards": await client.study.cards(),
        "plans": await client.plans.current(),
        "memory": await client.memory(),
    }
