"""What requests cost through the whole product: their rate offline, the wait for a first token, and model usage."""

import time

from benchmarks.findings import Finding, interleaved, percentile, sized, spread
from benchmarks.product.installed import done, running
from benchmarks.product.material import add_chapter, questions
from benchmarks.product.model import PacedModel
from benchmarks.runtime.stage import drive

ROUNDS, REQUESTS, AT_ONCE, FIRST_TOKENS = sized((3, 64, 16, 40), (1, 4, 2, 2))
MAIN_JOB = "Explain osmosis, then quiz me on it"
KINDS = {
    "A question in plain text": {"text": next(questions())},
    "The main job in plain text": {"text": MAIN_JOB},
    "tutor": {"steps": [{"agent": "tutor", "topic": "osmosis"}]},
    "quiz, 5 questions": {"steps": [{"agent": "quiz"}]},
    "analyst": {"steps": [{"agent": "analyst"}]},
    "planner, 14 days": {"steps": [{"agent": "planner"}]},
    "researcher, 3 subtasks": {"steps": [{"agent": "researcher", "topic": "osmosis"}]},
    "reviewer, 10 cards": {"steps": [{"agent": "reviewer", "action": "make-cards"}]},
    "chat": {"steps": [{"agent": "chat", "message": "Hello"}]},
}


async def measure():
    async with running() as product:
        rates = await _rates(product)
    async with PacedModel() as model, running(**model.env) as product:
        [client] = await add_chapter(product, 1)
        usage = [_usage(name, done(await client.ask(**request))) for name, request in KINDS.items()]
        return [*rates, *await _first_tokens(client), *usage]


async def _rates(product):
    clients, asking = await add_chapter(product, AT_ONCE), questions()

    async def load(text, requests):
        async def one(worker):
            done(await clients[worker].ask(text or next(asking)))

        before = product.cpu()
        return *await drive(one, requests, AT_ONCE), product.cpu_since(before, requests)

    await interleaved(1, lambda: load(None, AT_ONCE), lambda: load(MAIN_JOB, AT_ONCE))
    sides = await interleaved(ROUNDS, lambda: load(None, REQUESTS), lambda: load(MAIN_JOB, REQUESTS // 2))
    findings = []
    for name, rounds in zip(("questions", "explanations with a quiz"), sides, strict=True):
        rates, latencies, cpu = zip(*rounds, strict=True)
        slow = 1000 * percentile([seconds for each in latencies for seconds in each], 0.95)
        figure = f"{spread(rates)} requests/s; p95 {slow:.0f} ms; {cpu[-1]}"
        findings.append(Finding(f"Offline {name}, {AT_ONCE} at once", figure))
    return findings


async def _first_tokens(client):
    """The model answers at once, so all of the wait is ours."""
    asking = questions()

    async def wait(**request):
        began, deltas = time.perf_counter(), []

        def note(event):
            if event.type == "delta":
                deltas.append(1000 * (time.perf_counter() - began))

        done(await client.ask(**request, on_event=note))
        return deltas[0]

    routed, typed = await interleaved(
        FIRST_TOKENS, lambda: wait(text=next(asking)), lambda: wait(steps=[{"agent": "tutor", "topic": next(asking)}])
    )
    return [
        Finding("First token beyond the model's, plain text", f"{spread(routed, 0)} ms"),
        Finding("First token beyond the model's, typed step", f"{spread(typed, 0)} ms"),
    ]


def _usage(name, end):
    """Tokens are counted at four characters each. The material is the sample chapter, and nothing needs revising."""
    used, verdicts = end.usage, ", ".join(artifact.verdict.status for artifact in end.artifacts)
    tokens = f"{used.input_tokens:,} tokens in, {used.output_tokens:,} out"
    return Finding(name, f"model calls {used.model_calls}; {tokens}; ${used.cost_usd:.4f}; {verdicts}")
