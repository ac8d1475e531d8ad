"""What the model may call: a calculator, and ways into the parts of the course that it was not shown."""

from studybus.agents.context import Context
from studybus.calculation import shown
from studybus.calculation.steps import Step, worked_out
from studybus.errors import Invalid
from studybus.text.plain import heading_of
from studybus.text.quotes import fold
from studybus.tools.tool import ToolReply, tool

_HITS = 6
_SECTION_WORDS = 3000


@tool(repeatable=True)
def calculate(steps: list[Step]) -> str:
    """Works out arithmetic with units, and converts them. Give all of a problem's steps in one call."""
    return "\n".join(f"{name} = {shown(value)}" for name, value in worked_out(steps).items())


@tool(repeatable=True)
async def search_material(ctx: Context, query: str) -> ToolReply:
    """Searches the whole course for one subject. Word the query in the material's own language and terms."""
    found = await ctx.library.search(query[:1000], _HITS)
    passages = [hit.passage for hit in found.hits]
    return ToolReply("The nearest passages, which may not answer:" if passages else "Nothing.", sources=passages)


@tool(repeatable=True)
async def read_section(ctx: Context, document: str, heading: str = "") -> ToolReply:
    """Reads a section of the course, named as in the contents. With no heading, it reads the document."""
    sections = [each for each in await ctx.library.outline() if fold(each.document) == fold(document)]
    wanted = fold(heading_of(heading))
    under = [each for each in sections if not wanted or wanted in map(fold, (each.section or "").split(" > "))]
    if not under:
        raise Invalid(f"There is no such {'heading' if sections else 'document'}. Copy its name from the contents.")
    material = await ctx.library.read(under[0].document_id, [each.section or "" for each in under], _SECTION_WORDS)
    note = "" if material.complete else "It is long, so parts are left out. Read a heading under it for all."
    return ToolReply(note, sources=material.passages)


@tool(repeatable=True)
async def read_past_papers(ctx: Context, about: str) -> str:
    """Finds questions in the learner's past exam papers. They show what is asked, and are no source of facts."""
    found = await ctx.library.search(about[:1000], _HITS, roles=["exam"])
    passages = sorted((hit.passage for hit in found.hits), key=lambda each: (each.document, each.position))
    return "\n\n".join(f"From {each.document}:\n{each.text}" for each in passages) or "None were found."


TOOLS = (calculate, search_material, read_section, read_past_papers)
