"""A script for a model server that does honest work from the sources in each prompt, and never says the same twice."""

import html
import json
import re
import secrets

from studybus.text.sentences import sentences
from tests.support.model_script import anything, schema_of, text_of


def teacher(body):
    prompt, schema = text_of(body), schema_of(body)
    sources = re.findall(r'<source number="(\d+)"[^>]*>\n(.*?)\n</source>', prompt, re.DOTALL)
    said = [(int(number), sentences(html.unescape(text))[0]) for number, text in sources]
    fields = schema["properties"] if schema else {}
    if not said or (schema and not {"questions", "findings"} & set(fields)):
        return anything(body)
    if schema is None:
        return f"{said[0][1]} [{said[0][0]}] Remember it as {_nonsense()}."
    if "questions" in fields:
        count = int(re.search(r"Write (\d+) questions", prompt)[1])
        return {"questions": [_question(said[number % len(said)][1]) for number in range(count)]}
    items = {int(n): json.loads(text) for n, text in re.findall(r'^(\d+)\. (".*")$', prompt, re.MULTILINE)}
    if "correct" in fields["findings"]["items"]["properties"]:
        return {"findings": [_solution(number, text) for number, text in items.items()]}
    more = {"suggestions": [], "needs_more_research": False} if "suggestions" in fields else {}
    return {"findings": [_finding(number, text, said) for number, text in items.items()], **more}


def _nonsense():
    return "".join(secrets.choice("bdfgkmnprt") + secrets.choice("aiou") for _ in range(6))


def _question(quote):
    wrong = [f"wrong {_nonsense()}" for _ in range(3)]
    stem = f"Which {_nonsense()} is {_nonsense()} of {_nonsense()}?"
    return {
        "quote": quote,
        "question": stem,
        "correct": f"right {_nonsense()}",
        "distractors": wrong,
        "explanation": quote,
    }


def _solution(number, text):
    return {"number": number, "correct": re.findall(r"\(([A-D])\) right", text), "problem": ""}


def _finding(number, text, said):
    evidence = [{"source": source, "quote": quote} for source, quote in said if quote in text][:1]
    return {"number": number, "evidence": evidence, "finding": "supported" if evidence else "no_claim", "problem": ""}
