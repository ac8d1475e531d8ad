"""Numbered questions, as past papers and the ends of chapters set them."""

import re
from collections.abc import Sequence

from studybus.contracts.parts import Exercise, Part, Sentence
from studybus.text.plain import plain_sentence

NUMBER = re.compile(
    r"\W{0,3}(?:(?P<named>(?i:question|exercise|problem|task)|Q)\.? ?(?P<label>\d{1,3}(?:\.\d{1,3})?)\b[.):*]*"
    r"|(?P<number>\d{1,3})[.)]\**(?=\s)|(?P<card>Q:))\s*"
)
OPTION = re.compile(r"(?:^|(?<=\s))(?:[-*] )?(?:\(([a-hA-H])\)|([a-hA-H])[.)])\s+")
ANSWER = re.compile(r"(?:^|(?<=\s))\**(?:Answer|Ans|(?<![^\n])A)\**: *\**")
_SETS_TASK = re.compile(
    r"\?|_{3}|(?:^|[.:)] )(?:Calculate|Compare|Compute|Define|Derive|Describe|Discuss|Estimate|Evaluate|Explain|Name"
    r"|Outline|Prove|Show that|Sketch|State|Find|Determine|Solve|Write down|Which|What)\b"
)
_SECTION = re.compile(r"\b(?:exercises|problems|questions|quiz|exam|homework|worksheet)\b", re.IGNORECASE)
_MARKS = re.compile(r"[(\[](\d{1,3}) ?(?:marks?|points?|pts?)\.?[)\]]", re.IGNORECASE)


def read_exercise(quote: str, section: str | None) -> dict[str, object] | None:
    """The fields of the exercise that `quote` is, if it is one."""
    number = NUMBER.match(quote)
    body, *answer = ANSWER.split(quote[number.end() if number else 0 :], 1)
    stem, options = _options(body)
    marks = [int(each) for each in _MARKS.findall(body)]
    is_set = bool(number and (number["named"] or number["card"])) or bool(marks or answer) or len(options) > 2
    is_set = is_set or body.casefold().startswith("true or false")
    asks = "?" in body or "___" in body or (_SETS_TASK.search(body) and (options or _SECTION.search(section or "")))
    if not (is_set or asks) or not (stem.strip() or options):
        return None
    return {
        "number": number and (number["label"] or number["number"]),
        "stem": plain_sentence(_MARKS.sub("", stem)),
        "options": options,
        "marks": sum(marks) or None,
        "answer": plain_sentence(answer[0]) if answer else None,
    }


def rejoined(before: list[Part], after: list[Part]) -> tuple[list[Part], list[Part]]:
    """Two passages' parts, where the second opens with options of the exercise that ends the first."""
    if not before or not isinstance(exercise := before[-1], Exercise):
        return before, after
    options, taken = list(exercise.options), 0
    for part in after:
        lead, more = _options(part.quote, len(options), least=1)
        if lead.strip() or not more or not isinstance(part, Sentence):
            break
        options, taken = options + more, taken + 1
    text = " ".join([exercise.text, *(part.quote for part in after[:taken])])
    return [*before[:-1], exercise.model_copy(update={"options": options, "text": text})], after[taken:]


def _options(body: str, skipped: int = 0, least: int = 2) -> tuple[str, list[str]]:
    """The text before the options, and the options. Their letters must follow the alphabet."""
    marks: list[re.Match[str]] = []
    for mark in OPTION.finditer(body):
        if ord((mark[1] or mark[2]).lower()) == ord("a") + skipped + len(marks):
            marks.append(mark)
    if len(marks) < least:
        return body, []
    ends: Sequence[int] = [*(mark.start() for mark in marks[1:]), len(body)]
    return body[: marks[0].start()], [
        plain_sentence(body[mark.end() : end]) for mark, end in zip(marks, ends, strict=True)
    ]
