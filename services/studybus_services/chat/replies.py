"""A model's answer as an artifact, with an honest verdict."""

from studybus.agents.context import Context
from studybus.contracts.artifacts import ChatReply, Citation, Verdict
from studybus.contracts.library import Passage
from studybus.text.quotes import replace_markers
from studybus.text.sentences import sentences
from studybus.text.words import terms
from studybus.tools.loop import Answer

TITLE = "Reply"
_WEATHER_CREDIT = "\n\nWeather data by [Open-Meteo.com](https://open-meteo.com/)."
"""Its licence requires the link."""


def model_reply(ctx: Context, answer: Answer) -> ChatReply:
    cited: list[int] = []

    def renumber(numbers: list[int]) -> str:
        known = [number for number in dict.fromkeys(numbers) if 0 < number <= len(answer.sources)]
        cited.extend(number for number in known if number not in cited)
        return f" [{', '.join(str(cited.index(number) + 1) for number in known)}]" if known else ""

    text = replace_markers(answer.text, renumber) if answer.sources else answer.text
    return ChatReply(
        title=TITLE,
        text=text.strip() + (_WEATHER_CREDIT if "weather" in answer.used else ""),
        engine=ctx.engine,
        citations=[_citation(answer.sources[number - 1], text) for number in cited],
        verdict=Verdict(status="unchecked" if cited or answer.used else "unsourced"),
        notices=answer.notices,
    )


def _citation(source: Passage, text: str) -> Citation:
    """Quotes the sentence that shares the most words with the reply."""
    said = set(terms(text))
    whole = [each for each in sentences(source.text) if each in source.text] or [source.text]
    return source.cite(max(whole, key=lambda sentence: len(said.intersection(terms(sentence)))))
