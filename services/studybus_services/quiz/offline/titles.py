"""Which note stands under which title, for notes that define nothing."""

import random
from collections.abc import Iterator

from studybus.contracts.parts import Sentence
from studybus.text.words import count_words, terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary

ASKS = "do your notes say"
NOTICE = "Your notes define few terms here, so questions ask where things stand in them. Written ones would test more."
_NEARBY = 20


def choices(glossary: Glossary) -> Iterator[Candidate]:
    """The stem speaks of the notes, as one may be true of another title as well."""
    every = [
        (title, item, glossary.passages[item.passage].document_id)
        for (_, title), items in glossary.lists.items()
        for item in items
        if len(items) > 1 and 0 < count_words(title) <= 3 and _can_be_asked(item, title)
    ]
    for at, (title, item, document) in enumerate(every):
        own, wrong = set(terms(f"{title} {item.text}")), dict[str, str]()
        # The nearest titles are likeliest to be of one kind. A note that shares a word may say the same.
        for place in sorted(range(max(0, at - _NEARBY), min(at + _NEARBY, len(every))), key=lambda x: abs(x - at)):
            other, rival, where = every[place]
            if other != title and where == document and own.isdisjoint(terms(rival.text)):
                wrong.setdefault(other, rival.text)
        for stem, key, others, quality in (
            (f"Under which title {ASKS} “{item.text.rstrip('.')}”?", title, [*wrong], 0.25),
            (f"Which of these {ASKS} under “{title}”?", item.text, [*wrong.values()], 0.2),
        ):
            question = paper.choice(stem, key, others[:3], f"{title}: {item.text}", [glossary.cite(item)])
            # A little chance, or every quiz would ask the first titles.
            yield Candidate(question, item, quality + random.Random(item.text).random() / 50)


def _can_be_asked(item: Sentence, title: str) -> bool:
    is_a_note = (item.is_note or not item.is_item) and not item.leans and 4 <= count_words(item.text) <= 20
    # Under a label or another item, it stands under two titles.
    has_one_title = not item.depth and not (item.lead or "").endswith(":")
    return is_a_note and has_one_title and set(terms(title)).isdisjoint(terms(item.text))
