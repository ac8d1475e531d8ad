import json
import shutil

import pytest
from click.testing import CliRunner

from evaluation.__main__ import main
from studybus import sample
from tests.support.material import KEYWORDS_ONLY
from tests.support.model_servers import ClaudeServer, HttpError, schema_of
from tests.support.teacher import teacher

TIDES = "The Moon pulls the sea into two bulges. A spring tide comes when the Sun and the Moon are in line."
ROWS = {
    "retrieval/questions.jsonl": [
        {"question": "When does a spring tide come?", "answers": ["in line"]},
        {"question": "What pulls the sea into bulges?", "answers": ["not in the article"]},
    ],
    "retrieval/offtopic.jsonl": [{"question": "Who composed the Goldberg Variations?"}],
    "retrieval/unanswerable.jsonl": [{"question": "When does a spring tide come on Mars?"}],
    "routing/requests.jsonl": [
        {"text": "Explain osmosis, then quiz me on it", "steps": ["tutor", "quiz"]},
        {"text": "Explain osmosis, then quiz me on it", "steps": ["quiz", "tutor"]},
    ],
    "grounding/claims.jsonl": [
        {"source": TIDES, "claim": "The Moon pulls the sea into two bulges.", "supported": True, "set": "copied"},
        {"source": TIDES, "claim": "The Moon pulls the sea into two bulges.", "supported": False, "set": "mislabelled"},
        {"source": TIDES, "claim": "Our satellite heaps up the oceans.", "supported": True, "set": "reworded"},
    ],
}


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = {"key_terms": [{"term": "aquaporin"}, {"term": "zeppelin"}], "summary": sample.CHAPTER.read_text()[:3000]}
    files = {name: "\n".join(map(json.dumps, rows)) for name, rows in ROWS.items()}
    files |= {"retrieval/tides.md": TIDES, "course/cells.md": sample.CHAPTER.read_text()}
    for name, text in (files | {"course/cells.gold.json": json.dumps(gold)}).items():
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_text(text)
    return tmp_path / "data"


def evaluate(*arguments, **settings):
    return CliRunner().invoke(main, list(map(str, arguments)), env=KEYWORDS_ONLY | settings, catch_exceptions=False)


def values(report):
    return {figure["name"]: figure["value"] for part in report["parts"].values() for figure in part["figures"]}


def test_every_part_is_scored_offline_and_the_learners_own_data_is_left_alone(data, tmp_path):
    own = {"STUDYBUS_HOME": str(tmp_path / "own"), "STUDYBUS_DATABASE_URL": f"sqlite:///{tmp_path}/own.sqlite3"}
    report = json.loads(evaluate(data, "--json", **own).stdout)
    found = values(report)
    assert (report["engine"], report["usage"]["model_calls"]) == ("offline", 0)
    assert found["Answer in the first 80 words"] == found["Routed exactly"] == 0.5
    assert found["Off-topic questions given no answer"] == 1
    assert found["Authors' key terms tested"] == 0.5
    assert 0.25 <= found["Score of the best fixed letter"] < 0.5
    assert 0.2 < found["ROUGE-2 F1 against the authors' summary"] < 1
    assert found["copied: false refusals"] == 0
    assert found["mislabelled: false approvals"] == found["reworded: false refusals"] == 1
    assert not list(tmp_path.glob("own*"))


def test_topics_are_scored_against_the_authors_definitions(data):
    terms = {
        "tides": {"spring tide": "comes when Moon and Sun stand in line", "bulges": "lumps seen under wet carpets"},
        "cells": {"moon tide": "absent from both chapters"},
    }
    (data / "course/tides.md").write_text(f"# Tides\n\n{TIDES}")
    for name, meanings in terms.items():
        gold = {
            "key_terms": [{"term": term, "definition": text} for term, text in meanings.items()],
            "summary": "None.",
        }
        (data / f"course/{name}.gold.json").write_text(json.dumps(gold))
    found = values(json.loads(evaluate(data, "--json", "--only", "topics").stdout))
    assert (found["Key terms defined in the first 60 words"], found["Absent terms not explained"]) == (0.5, 1)


def test_a_missing_subfolder_is_skipped_with_a_notice_and_a_miss_is_named(data):
    shutil.rmtree(data / "course")
    done = evaluate(data, "--only", "quizzes", "--only", "answers")
    assert done.exit_code == 0
    assert "Skipping quizzes: there is no course/*.md" in done.stderr
    assert "MISSED: at least 80.0%" in done.stdout
    assert "routing" not in done.stdout


def test_a_model_gets_only_the_rows_within_the_limit_and_its_cost_is_reported(data):
    with ClaudeServer(otherwise=teacher).in_thread() as server:
        report = json.loads(evaluate(data, "--json", "--only", "grounding", "--limit", 2, **server.env).stdout)
    assert report["engine"] == "claude"
    assert report["usage"]["model_calls"] == len(server.requests) == 2
    assert report["usage"]["cost_usd"] > 0


def test_a_models_answer_from_general_knowledge_counts_as_owning_up(data):
    def agreeable(body):
        finding = {"number": 1, "evidence": [], "finding": "supported", "problem": ""}
        return {"findings": [finding]} if schema_of(body) else "Bach wrote them."

    with ClaudeServer(otherwise=agreeable).in_thread() as server:
        report = json.loads(evaluate(data, "--json", "--only", "answers", **server.env).stdout)
    assert values(report)["Off-topic questions given no answer"] == 1


def test_answers_made_offline_for_want_of_the_model_are_pointed_out(data):
    with ClaudeServer(otherwise=HttpError(500)).in_thread() as server:
        done = evaluate(data, "--only", "summaries", STUDYBUS_MODEL_ATTEMPTS="1", **server.env)
    assert "Made offline" in done.stdout


def test_a_wrong_key_ends_the_run(data):
    with ClaudeServer().in_thread() as server:
        done = evaluate(data, "--only", "grounding", **server.env | {"ANTHROPIC_API_KEY": "another-dummy-key"})
    assert done.exit_code == 1
    assert "ANTHROPIC_API_KEY" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"), [((), "make eval DATA=folder"), (("nowhere",), "does not exist"), ((".",), "nothing to")]
)
def test_no_data_is_a_usage_error(data, arguments, cause):
    done = evaluate(*arguments)
    assert done.exit_code == 2
    assert cause in done.stderr


def test_a_malformed_row_is_named_before_anything_runs(data):
    with (data / "grounding/claims.jsonl").open("a") as claims:
        claims.write('\n{"claim": "No source.", "supported": true}')
    done = evaluate(data)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "grounding/claims.jsonl, line 4: source: Field required" in done.stderr
