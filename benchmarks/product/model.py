"""A loopback Claude that does each agent's job from the sources in its prompt, at a set pace."""

import html
import itertools
import json
import re
from collections import Counter

from studybus.text.sentences import sentences
from tests.support.model_servers import ClaudeServer, Reply, schema_of, text_of
from tests.support.teacher import teacher

PIECES = 20
_EXPLANATION_WORDS, _SUMMARY_WORDS = 120, 350


class PacedModel(ClaudeServer):
    """Every reply takes `seconds`, and comes in `PIECES` pieces spread evenly over them."""

    def __init__(self):
        super().__init__(otherwise=self._reply)
        self.seconds = 0
        self.prompts = Counter()

    def _reply(self, body):
        self.requests.clear()
        self.prompts[hash(json.dumps(body))] += 1
        written = _written(body)
        text = written if isinstance(written, str) else json.dumps(written)
        cuts = [len(text) * number // PIECES for number in range(PIECES + 1)]
        pieces = [text[start:end] for start, end in itertools.pairwise(cuts)]
        # The server also pauses after the events that open and close a block.
        return Reply(pieces, chunk_seconds=self.seconds / (PIECES + 2), output_tokens=len(text) // 4)


def _written(body):
    prompt, fields = text_of(body), (schema_of(body) or {}).get("properties", {})
    sources = re.findall(r'<source number="(\d+)"[^>]*>\n(.*?)\n</source>', prompt, re.DOTALL)
    said = [(int(number), each) for number, text in sources for each in sentences(html.unescape(text))]
    if "steps" in fields:
        return _route(html.unescape(re.findall(r"<request>\n(.*?)\n</request>", prompt, re.DOTALL)[-1]))
    if "subtasks" in fields:
        return {"subtasks": [{"title": part, "query": part} for part in ("diffusion", "osmosis", "active transport")]}
    if "insights" in fields:
        sections = [{"title": "Findings", "text": _prose(said[2:], _SUMMARY_WORDS)}]
        return {"summary": _prose(said, 1), "sections": sections, "insights": [_prose(said[1:], 1)]}
    if "findings" in fields:
        asked = fields["findings"]["items"]["properties"]
        if "quote" in asked:
            return {"findings": [{"source": number, "quote": quote} for number, quote in said[:4]]}
        if "finding" in asked:
            return _review(prompt, said, fields)
    if said and not fields:
        # The request's own number makes each draft, and so each prompt of the critic's, unlike any other.
        sign = "".join(f" Now try {own} again." for own in re.findall(r"experiment \d+", prompt)[:1])
        return _prose(said, _EXPLANATION_WORDS if sign else _SUMMARY_WORDS) + sign
    return teacher(body)


def _route(request):
    topic, _, then = request.partition(", then ")
    agents = ["tutor", "quiz"] if then else ["tutor"]
    topic = [{"name": "topic", "value": topic.removeprefix("Explain ")}]
    return {"steps": [{"agent": agent, "fields": topic, "follows_up": False} for agent in agents], "facts": []}


def _prose(said, words):
    text = ""
    for number, sentence in said:
        if len(text.split()) < words:
            text += f"{sentence} [{number}] "
    return text.strip()


def _review(prompt, said, fields):
    findings = []
    for number, item in re.findall(r'^(\d+)\. (".*")$', prompt, re.MULTILINE):
        text = json.loads(item)
        evidence = [{"source": source, "quote": quote} for source, quote in said if quote in text][:1]
        finding = "supported" if evidence else "no_claim"
        findings.append({"number": int(number), "evidence": evidence, "finding": finding, "problem": ""})
    more = {"suggestions": [], "needs_more_research": False} if "suggestions" in fields else {}
    return {"findings": findings, **more}
