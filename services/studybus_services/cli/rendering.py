"""Artifacts, outcomes and waterfalls, as a terminal shows them."""

from markdown_it import MarkdownIt
from rich.console import Console, Group, RenderableType
from rich.markdown import Markdown
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from studybus.client.waterfall import Waterfall
from studybus.contracts.artifacts import Artifact, ChatReply, Quiz
from studybus.contracts.events import Finished
from studybus.contracts.records import Usage
from studybus.exports.labels import verdict_label
from studybus.exports.markdown import place_of
from studybus.text.fitting import clipped
from studybus_services.cli.formulas import readable
from studybus_services.cli.invocation import printable

_VERDICTS = {
    "verified": ("✓", "green"),
    "flagged": ("⚠", "yellow"),
    "unsourced": ("○", "yellow"),
    "unchecked": ("?", "red"),
}
_QUOTED = ("❝", "cyan")
_BAR = 30
_QUOTE_CHARACTERS = 110


def console() -> Console:
    return Console(width=min(Console().width, 100), highlight=False, markup=False, emoji=False)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def with_formulas(text: str, style: str = "") -> Text:
    return plain(readable(text), style)


def markdown(text: str) -> Markdown:
    shown = Markdown("", hyperlinks=False)
    # Rich drops what looks like an HTML tag, and `a<b` in a learner's notes is no tag.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    shown.parsed = parser.parse(readable(printable(text), in_markdown=True))
    return shown


def artifact_view(artifact: Artifact, *, body: bool = True) -> RenderableType:
    parts: list[RenderableType] = [Rule(plain(artifact.title, "bold"), align="left"), ""]
    if isinstance(artifact, ChatReply) and artifact.thinking:
        parts += [plain("Thinking", "dim bold"), Padding(plain(artifact.thinking, "dim"), (0, 0, 1, 2))]
    if body:
        parts += [_questions(artifact) if isinstance(artifact, Quiz) else markdown(artifact.text), ""]
    # A quiz's quotations would give its answers away.
    if artifact.citations and not isinstance(artifact, Quiz):
        parts += [_sources(artifact), ""]
    parts += [plain(f"Note: {notice}", "italic") for notice in artifact.notices]
    if label := verdict_label(artifact):
        is_quoted = artifact.verdict.status == "verified" and artifact.engine == "offline"
        sign, colour = _QUOTED if is_quoted else _VERDICTS[artifact.verdict.status]
        parts.append(
            Text.assemble((f"{sign} {label}", colour), (f" · {artifact.engine} engine · {artifact.id}", "dim"))
        )
    for issue in artifact.verdict.issues:
        parts.append(Padding(plain(issue.message + (f" “{_clipped(issue.quote)}”" if issue.quote else "")), (0, 2)))
    return Group(*parts, "")


def how_to_answer(quiz: Quiz) -> RenderableType:
    choices = sum(question.form == "choice" for question in quiz.questions)
    given = "LETTER" if choices else '"TEXT"'
    lines = [f"Answer with: studybus answer {quiz.id} NUMBER {given}"]
    if 0 < choices < len(quiz.questions):
        lines.append(f'Or, with no options: studybus answer {quiz.id} NUMBER --written "TEXT"')
    if quiz.minutes:
        lines.append(f"Your {quiz.minutes} minutes start with the first answer. Then: studybus hand-in {quiz.id}")
    return plain("\n".join(lines) + "\n")


def answer_key(quiz: Quiz) -> RenderableType:
    if not all(question.key for question in quiz.questions):
        return plain("A timed exam shows no key until it is handed in. To sit one, start with `studybus up`.\n")
    grid = Table.grid(padding=(0, 1))
    for number, question in enumerate(quiz.questions, 1):
        source = "; ".join(dict.fromkeys(map(place_of, question.citations)))
        letter = f"{'ABCD'[question.answer_index]}) " if question.options else ""
        key = with_formulas(f"{letter}{question.key.rstrip('.')}. ", "bold")
        grid.add_row(
            f"{number}.",
            Text.assemble(key, with_formulas(question.explanation), plain(source and f" ({source})", "dim")),
        )
    return Group(plain("Answer key", "bold"), grid, "")


def closing_view(end: Finished) -> RenderableType:
    parts = [plain("Try next:", "bold"), *(plain(f"  {each}") for each in end.suggestions)] if end.suggestions else []
    details = [f"request {end.request}", f"thread {end.thread}" if end.thread else "", usage_line(end.usage)]
    return Group(*parts, plain(" · ".join(filter(None, details)), "dim"))


def waterfall_view(trace: Waterfall) -> RenderableType:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in ("Hop", "Agent", "", "Time", "Model"):
        table.add_column(heading, justify="right" if heading in ("Hop", "Time") else "left", no_wrap=True)
    scale, top = _BAR / max(trace.seconds, 1e-6), min((hop.depth for hop in trace.hops), default=0)
    for hop in trace.hops:
        offset = min(int(hop.start * scale), _BAR - 1)
        length = max(1, min(round((hop.seconds or 0) * scale), _BAR - offset))
        name = Text("  " * (hop.depth - top) + hop.agent)
        name.append(
            ("" if hop.stage == "handle" else f" {hop.stage}") + f" (attempt {hop.attempt})" * (hop.attempt > 1), "dim"
        )
        bar = Text(" " * offset + "█" * length + " " * (_BAR - offset - length), "cyan")
        took = "…" if hop.seconds is None else _duration(hop.seconds)
        table.add_row(str(hop.hop), name, bar, took, usage_line(hop.usage) if hop.usage else "")
    totals = (trace.status or "running", _duration(trace.seconds), usage_line(trace.usage), f"trace {trace.trace_id}")
    body = table if trace.hops else plain("No handoff is stored for this request.")
    return Group(body, plain(" · ".join(filter(None, totals)), "dim"))


def usage_line(usage: Usage) -> str:
    if not usage.model_calls:
        return ""
    calls = f"{usage.model_calls} call{'s' * (usage.model_calls != 1)}"
    cost = "" if usage.cost_usd is None else f", ${usage.cost_usd:.4f}"
    return f"{calls}, {usage.input_tokens + usage.output_tokens:,} tokens{cost}"


def _questions(quiz: Quiz) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(justify="right")
    for number, question in enumerate(quiz.questions, 1):
        grid.add_row(
            f"{number}.", with_formulas(question.question + f" [{question.marks} marks]" * (question.marks > 1), "bold")
        )
        for letter, option in zip("ABCD", question.options, strict=False):
            grid.add_row("", with_formulas(f"{letter}) {option}"))
        if number < len(quiz.questions):
            grid.add_row()
    return grid


def _sources(artifact: Artifact) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    # An offline text is its quotations already: each place is named once, with its numbers.
    places: dict[str, list[str]] = {}
    for number, citation in enumerate(artifact.citations, 1):
        quote = "" if artifact.engine == "offline" else f": “{_clipped(readable(citation.quote))}”"
        places.setdefault(place_of(citation) + quote, []).append(str(number))
    for place, numbers in places.items():
        grid.add_row(plain(f"[{', '.join(numbers)}] {place}", "dim"))
    return grid


def _clipped(text: str) -> str:
    text = " ".join(text.split())
    return clipped(text, _QUOTE_CHARACTERS)


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
