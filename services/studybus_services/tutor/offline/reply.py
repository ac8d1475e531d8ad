"""The tutor's page, which never says a thing twice, and knows whether it answered."""

from collections.abc import Iterable

from studybus.agents.lines import Line
from studybus.agents.offline.page import Page
from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Citation, Explanation, Lesson
from studybus.contracts.checking import Draft
from studybus.contracts.library import Found, Material, Passage
from studybus.text.plain import plain_sentence
from studybus.text.words import respell
from studybus_services.tutor import topics


class Reply(Page):
    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []
        self.answered = True
        self.lesson: Lesson | None = None
        self._respelt: dict[str, str] = {}

    def note(self, source: Found | Material) -> None:
        self._respelt |= source.respelt
        self.notices += [*source.notices, *(f"“{typed}” was read as “{x}”." for typed, x in source.respelt.items())]

    def doubt(self, line: str, nearest: Iterable[Line] = ()) -> None:
        """Says that there is no answer to give, and shows what comes nearest."""
        self.answered = False
        self.say(line)
        self.quote(nearest)

    def quote(self, lines: Iterable[Line], heading: str = "") -> None:
        # Each look-up reads its own lines, so they are told apart by their parts.
        said, new = [line.part for line in self.quoted], list[Line]()
        for line in (each for each in lines if each.part not in [*said, *(x.part for x in new)]):
            # What it stands under or leans on is given again if other lines have come between.
            before = [line.before] if line.before and line.leans and [line.before] != [*self.quoted, *new][-1:] else []
            new += [*(x for x in dict.fromkeys([*line.outer, *before]) if x.part in said and x not in new), line]
        # A note is about what its title names, and must not pass for a fact about something else.
        self.is_titled |= any(line.is_terse and line.is_item for line in new)
        self.heading(heading if new else "", "### {}")
        self.write(new)

    def point(self, label: str, citation: Citation, source: Passage) -> None:
        """Quoted words after a label of our own."""
        self.say(label)
        self._blocks.append(f"{escaped(plain_sentence(citation.quote))} {self._marker(citation, source)}")

    def on(self, topic: str | None) -> Draft:
        title, notices = topics.title_for(topic and respell(topic, self._respelt)), [*dict.fromkeys(self.notices)]
        return self.draft(
            Explanation(title=title, text="", notices=notices, answered=self.answered, lesson=self.lesson)
        )
