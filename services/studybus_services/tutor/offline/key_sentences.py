"""Offline: which sentences define a topic, show how it works, and illustrate it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from studybus.text.definitions import Definition, definitions_in
from studybus.text.words import query_terms, terms
from studybus_services.tutor.offline.lines import Line

EXAMPLE = re.compile(
    r"\b[Ff]or (?:example|instance)\b|\b(?:[Aa]n|[Oo]ne|[Aa]nother) example\b|^(?:Suppose|Consider|Imagine)\b"
)
COMPARISON = re.compile(
    r"\b(?:(?:is|are|acts?|works?|behaves?|much|just|rather|bit) like an?|analog(?:y|ous)|think of .{3,50} as|"
    r"compared? (?:it|this|them) to|likened to|thought of as|similar to an?|metaphor)\b|^(?:Like an?|Just as)\b",
    re.IGNORECASE,
)
_SEQUENCE = re.compile(
    r"^\W*(?:\d+[.)]|(?:First|Second|Third|Next|Then|Finally|Once|After|During|In (?:the )?\w+ (?:step|stage|phase))\b)"
    r"|\b(?:begins?|steps?|stages?|followed by)\b"
)
_FIGURES = re.compile(r"[=∝≈]|\d ?(?:%|percent|[a-zA-Z]{1,3}\b)")
_OVERVIEW = re.compile(r"\b(?:two|three|four|five|six) (?:\w+ ){0,2}\w+s\b|\b(?:consists? of|divided into|involves)\b")
_PREAMBLE = re.compile(r"^The (?:idea|goal|aim|purpose|role|function) (?:of|behind) ")
_SURENESS = {"listed": 3.0, "stated": 3.0, "named": 2.5, "apposed": 1.0}


def definition_of(subject: str, lines: Sequence[Line]) -> Line | None:
    wanted = frozenset(query_terms(subject))

    def worth(line: Line, found: Definition) -> float:
        under_own_heading = wanted <= line.heading_terms
        return _SURENESS[found.cue] + 1.5 * under_own_heading - 2 * line.is_caption - 0.5 * line.leans_back

    candidates = [
        (worth(line, found), line)
        for line in lines
        if wanted <= line.terms
        for found in definitions_in(line.text)
        if any(wanted == frozenset(terms(name)) for name in (found.term, *found.aliases))
    ]
    if candidates:
        return max(candidates, key=lambda candidate: candidate[0])[1]
    return next((line for line in lines if wanted and _stands_under_its_name(line, wanted)), None)


def introduction(subject: str, lines: Sequence[Line], relevance: Mapping[str, float]) -> Line:
    """Where nothing defines the subject: the first sentence to name it, in the passages most about it."""
    wanted = frozenset(query_terms(subject))
    top = max(relevance.get(line.passage.id, 1) for line in lines)

    def worth(line: Line) -> float:
        central = relevance.get(line.passage.id, 1) >= 0.85 * top
        opens_with_it = bool(wanted) and wanted == set(terms(_PREAMBLE.sub("", line.text))[: len(wanted)])
        return 2 * line.teaches + 1.5 * central + _naming(wanted, line) + 0.3 * opens_with_it - 0.4 * line.leans_back

    return max(lines, key=worth)


def main_points(
    subject: str, lines: Sequence[Line], relevance: Mapping[str, float], approach: str, budget: int
) -> list[Line]:
    """About `budget` words that say the most, spread over the passages, in reading order."""
    wanted = frozenset(query_terms(subject))
    frequency = Counter(term for line in lines for term in line.terms)
    spans_documents = not wanted and len({line.passage.document_id for line in lines}) > 1
    firsts = {line.passage.section: line.passage.position for line in reversed(lines)}
    typical = {line: sum(min(frequency[term], 8) for term in line.terms) / (8 * len(line.terms) + 16) for line in lines}

    def worth(line: Line) -> float:
        defines = any(found.cue != "apposed" for found in definitions_in(line.text))
        in_style = {"step-by-step": _SEQUENCE, "technical": _FIGURES}.get(approach, _OVERVIEW).search(line.text)
        heading = line.heading_terms
        opens_section = (
            line.passage.position == firsts[line.passage.section] and bool(heading) and heading <= line.terms
        )
        personal = re.search(r"\b(?:[Yy]our?|I|we (?:can|start|see|find))\b", line.text) or EXAMPLE.search(line.text)
        return (
            3 * relevance.get(line.passage.id, 1)
            + 1.5 * _naming(wanted, line)
            + 1.0 * (bool(wanted) and wanted <= heading)
            + 2 * typical[line]
            + 1.2 * defines
            + (1.5 if approach == "step-by-step" else 0.7) * bool(in_style)
            + 0.4 * line.opens_paragraph
            + 1.0 * opens_section
            + 1.0 * any("=" in each.text for each in line.introduced())
            - 0.8 * (line.is_item and line.words > 12 and approach != "step-by-step")
            - 0.7 * line.leans_back
            - 1.2 * bool(personal)
            - max(0, line.words - 35) / 20
        )

    waiting = {line: worth(line) for line in lines if line.teaches and not _dangles(line)}
    floor, chosen = max(waiting.values(), default=0) - 3.5, set[Line]()
    while waiting and sum(line.words for line in chosen) < budget:
        best = max(waiting, key=waiting.__getitem__)
        if waiting.pop(best) < floor:
            break
        chosen.update(best.with_context())
        for line in waiting:
            same_section = line.passage.section == best.passage.section
            waiting[line] -= 2 * line.overlaps(best) + 0.2 * (line.passage is best.passage) + 0.12 * same_section
            waiting[line] -= 0.6 * (spans_documents and line.passage.document_id == best.passage.document_id)
    return [line for line in lines if line in chosen]


def illustration(cue: re.Pattern[str], subject: str, lines: Sequence[Line]) -> list[Line]:
    """The example or comparison that is most about the subject, with the sentence that it illustrates."""
    wanted = frozenset(query_terms(subject))

    def aboutness(line: Line) -> float:
        nearby = line.terms | line.heading_terms | (line.before.terms if line.before else frozenset())
        return _naming(wanted, line) + len(wanted & nearby) / max(len(wanted), 1)

    fitting = [line for line in lines if cue.search(line.text) and line.teaches and not _dangles(line)]
    best = max(fitting, key=aboutness, default=None)
    if best is None or aboutness(best) < (1 if len(wanted) <= 3 else 0.6):
        return []
    run = best.with_context()
    if best.before and not best.opens_paragraph and best.text.startswith("For "):
        run = [*best.before.with_context(), *run]
    if best.text.startswith(("Suppose", "Consider", "Imagine")) and best.after and not best.after.is_question:
        run.append(best.after)
    return run


def _stands_under_its_name(line: Line, wanted: frozenset[str]) -> bool:
    """As a law does in a textbook's box, where the statement itself never names it."""
    title = line.before
    if not (title and title.is_title and line.teaches) or ":" in title.text:
        return False
    return any(wanted == frozenset(terms(name)) for name in (title.text, title.text.rpartition(" of ")[0]))


def _dangles(line: Line) -> bool:
    """Whether what it leans on, or leads to, cannot be quoted with it."""
    if line.leans_back and (not line.before or line.before.leans_back or not line.before.teaches):
        return True
    in_prose = line.passage.text.count(". ") > 1 and not line.is_item
    unfinished = line.text[-1] == ":" or (in_prose and (line.text[-1].isalnum() or line.text[-1] == ","))
    return (unfinished and not line.introduced()) or (in_prose and line.text.split()[0].islower())


def _naming(wanted: frozenset[str], line: Line) -> float:
    return (len(wanted & line.terms) / len(wanted)) ** 2 if wanted else 0
