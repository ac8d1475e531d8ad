"""A scripted reviewer that reads the critic's prompts, and a way to show the critic one draft."""

import html
import json
import re

from studybus.contracts.checking import Review
from studybus.contracts.library import Passage
from studybus.testing import Harness
from studybus.text.sentences import sentences
from studybus.text.words import terms
from studybus_services.critic.agent import Critic


def passage(text, number=1, **fields):
    return Passage(**{"id": f"p{number}", "document": "cells.md", "document_id": "d1", "text": text} | fields)


async def review(draft, model=None, **harness):
    async with Harness(Critic(), model=model, **harness) as bus:
        await bus.run("critic", **draft.model_dump(mode="json"))
    return bus.results[0].read(Review)


def items(request):
    """The numbered sentences or questions of a review's prompt."""
    return {int(n): json.loads(text) for n, text in re.findall(r'^(\d+)\. (".*")$', request.prompt.user, re.MULTILINE)}


def shown(request):
    """Each sentence of the sources in a prompt, with its source's number."""
    sources = re.findall(r'<source number="(\d+)"[^>]*>\n(.*?)\n</source>', request.prompt.material, re.DOTALL)
    return [(int(number), sentence) for number, text in sources for sentence in sentences(html.unescape(text))]


def finding(number, kind="supported", *quotes, source=1, problem=""):
    evidence = [{"source": source, "quote": quote} for quote in quotes]
    return {"number": number, "finding": kind, "evidence": evidence, "problem": problem}


def careful(request):
    """Supports what shares most of its words with a source's sentence. Picks the option that the sources bear out."""
    fields, source_sentences = request.schema.model_fields, shown(request)

    def nearest(text):
        wanted = set(terms(text))
        scored = ((len(wanted & set(terms(said))) / max(len(wanted), 1), n, said) for n, said in source_sentences)
        return max(scored, default=(1, 1, ""))

    def judge(number, text):
        if "Solution" in request.schema.__name__:
            stem, *options = re.split(r" \([A-D]\) ", text)
            best = max(range(4), key=lambda place: nearest(f"{stem} {options[place]}")[0])
            return {"number": number, "correct": ["ABCD"[best]], "problem": ""}
        if text.startswith("#"):
            return finding(number, "no_claim")
        share, source, quote = nearest(text.rpartition(" Explanation: ")[2])
        if share < 0.5:
            return finding(number, "unsupported", problem="The sources do not say so.")
        return finding(number, "supported", *filter(None, [quote]), source=source)

    more = {"suggestions": [], "needs_more_research": False} if "suggestions" in fields else {}
    return {"findings": [judge(number, text) for number, text in items(request).items()], **more}
