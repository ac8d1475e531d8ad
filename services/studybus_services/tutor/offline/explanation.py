"""Teaching with no model: the material's own sentences, chosen and set in order."""

import re

from studybus.agents.context import Context
from studybus.agents.lines import terse_share
from studybus.agents.treatment import is_heading_for
from studybus.agents.turns import latest_quiz
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material
from studybus.contracts.tasks import TutorTask
from studybus.exports.markdown import literal
from studybus.text.words import holds_name, query_terms
from studybus_services.tutor import topics
from studybus_services.tutor.offline import answers, asking, chances, follow_ups, hints, lesson, papers
from studybus_services.tutor.offline.candidates import look_up
from studybus_services.tutor.offline.reply import Reply
from studybus_services.tutor.offline.subjects import COMPARISON, EXAMPLE, Subject, read_subject

_NO_ANALOGY = "Your material offers no analogy for this, and inventing one needs a language model."
_SAME_AGAIN = "This is the same as before. Ask for more, for an example, or about the part that is unclear."
_COMPARES = re.compile(r"(?i)\b(?:vs|versus|differ\w*|compare)\b")
_KINDS_OF = re.compile(r"(?i)(?:\w+ ){0,2}(?:types|kinds|sorts) of (.+)")
_MOST_KINDS = 12
_EXAMPLE_WANTED = re.compile(r"(?i)\b(?:an|another|some|me|with|more) examples?\b")


async def quote(ctx: Context, task: TutorTask) -> Draft:
    reply, asked = Reply(), asking.tidied(task.topic)
    if task.follow_up == "mistake" and task.number and (item := await follow_ups.listed_item(ctx, task.number)):
        task, asked = TutorTask(topic=item), item
    # With no quiz in the thread, "why not?" is about its subject.
    if task.follow_up == "mistake" and (task.number or not asked or latest_quiz(ctx)):
        await follow_ups.explain_mistake(ctx, reply, task.number)
    elif task.approach == "lesson":
        await lesson.take_turn(ctx, reply, asked, task.work)
    elif task.approach == "feedback":
        await hints.set_beside(ctx, reply, task.work)
    elif task.approach == "hints" and not hints.gives_up(task.work):
        await hints.give_hints(ctx, reply, asked, task.work)
    elif task.follow_up:
        await follow_ups.go_on(ctx, reply, asked, task)
    elif not await papers.show_exercise(ctx, reply, asked) and not await papers.from_syllabus(ctx, reply, asked):
        name = asking.subject_of(asked)
        if name is None or not await _explain(ctx, reply, asked, await read_subject(ctx, name), task.approach):
            await answers.answer(ctx, reply, asked, name)
            reply.notices += [_NO_ANALOGY] * (task.approach == "analogy" and reply.answered)
        said = [made.text.rstrip("… ") for turn in ctx.turns[-1:] for made in turn.artifacts]
        reply.notices += [_SAME_AGAIN for each in said if each and reply.text.startswith(each)]
        if _EXAMPLE_WANTED.search(ctx.request.text or "") and not EXAMPLE.search(reply.text):
            reply.notices.append(follow_ups.NO_EXAMPLE)
    return reply.on(task.topic)


async def _explain(ctx: Context, reply: Reply, asked: str, subject: Subject, approach: str) -> bool:
    """False where it may only look like a subject, as in "What is the heart made of?"."""
    if (kinds := _KINDS_OF.fullmatch(subject.name)) and _list_kinds(reply, await read_subject(ctx, kinds[1])):
        return True
    reply.note(subject.material)
    is_one_name = not _COMPARES.search(asked) and any(x.is_terse and subject.opens(x) for x in subject.mentions)
    sides = [] if subject.definitions or is_one_name else asking.listed_subjects(subject.name)
    if len(sides) in (2, 3, 4) and await _compare(ctx, reply, sides, f"{asked} {ctx.request.text}"):
        return True
    if not subject.lines and (topics.names_a_part(subject.name) or not query_terms(subject.name)):
        raise ctx.library.lacks(asked or None, empty=subject.material.empty)
    is_topic = not topics.is_question(asked.rstrip("? ")) and not asking.asks_facet(subject.name)
    if not subject.is_treated and not (subject.is_named and is_topic):
        return False
    if not subject.is_treated and not await _is_explained(ctx, reply, subject):
        mentioned = f"Your material only mentions “{literal(subject.name)}”, and does not seem to explain it."
        reply.doubt(mentioned, subject.opening(40))
        return True
    steps = subject.steps() if approach == "step-by-step" else []
    reply.quote(subject.opening(1 if steps or approach == "analogy" else 55))
    is_set_out = subject.material.is_part or any(line.is_terse or subject.heads(line) for line in reply.quoted)
    if not subject.definitions and not is_set_out and not asking.asks_facet(subject.name):
        reply.notices.append(f"No definition of “{subject.name[:80]}” was found. These sentences speak of it.")
    if approach == "analogy":
        reply.quote(comparison := subject.illustration(COMPARISON, ()), "A comparison")
        reply.notices += [] if comparison else [_NO_ANALOGY]
    example = subject.illustration(EXAMPLE, reply.quoted)
    if steps:
        reply.heading("Step by step", "### {}")
        reply.items([[line] for line in steps], "numbers")
    else:
        budget = 220 if approach in ("technical", "step-by-step") else 110
        reply.quote(subject.main_points([*reply.quoted, *example], approach, budget), "Main points")
    reply.quote(example, "An example")
    return True


def _list_kinds(reply: Reply, subject: Subject) -> bool:
    """The first note under each of the titles that stand under the subject's own."""
    under = [line for line in subject.lines if subject.heads(line) and not is_heading_for(subject.name, line.heading)]
    firsts = {line.heading: line for line in reversed(under) if line.teaches}
    if is_a_list := 1 < len(firsts) <= _MOST_KINDS and terse_share(under) > 0.5:
        reply.is_titled = True
        reply.notices.append(f"These are the titles under “{subject.name[:80]}”, each with its first note.")
        reply.quote(line for line in under if line in firsts.values())
    return is_a_list


async def _is_explained(ctx: Context, reply: Reply, subject: Subject) -> bool:
    """Whether the reader finds what it is. It need be less sure of one that is named often, or seems defined."""
    if not subject.definitions and not subject.is_spoken_of:
        return False
    opening = [line.text + "." * line.is_terse for line in sorted(subject.opening(60), key=subject.lines.index)]
    span = await chances.read(ctx, reply, subject.name, opening)
    return span is None or span.margin + len(subject.mentions) > (-2 if subject.definitions else 5)


async def _compare(ctx: Context, reply: Reply, names: list[str], asked: str) -> bool:
    """What each side is. Half of a comparison must not pass for the whole."""
    sides, noun = [], names[-1].split()[-1]
    for name in names:
        # The first of "positive and negative charge" is positive charge.
        side = await read_subject(ctx, name if " " in name or " " not in names[-1] else f"{name} {noun}")
        if not any(holds_name(line.text, side.name) or side.heads(line) for line in side.lines):
            side = await read_subject(ctx, name)
        # Notes give the second of two like names only in part.
        if not side.is_named and (noted := await look_up(ctx, name)).is_noted:
            side = Subject(side.name, Material(passages=[], is_part=True), [noted.best])
        sides.append(side)
    named = [side for side in sides if side.is_named]
    if not any(side.definitions for side in named) and not (_COMPARES.search(asked) and len(named) == len(sides)):
        return False
    reply.quote(line for side in named for line in side.opening(6))
    both = [line for line in named[0].mentions if all(line.terms >= {*query_terms(x)} for x in names) and line.teaches]
    reply.quote((each for line in both[:2] for each in line.run()), "Together")
    reply.notices += [f"Nothing that was found speaks of “{side.name[:80]}”." for side in sides if side not in named]
    return True
