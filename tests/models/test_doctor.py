import json
import os

import pytest
from click.testing import CliRunner

from studybus_services.cli.main import studybus
from tests.support.model_servers import ClaudeServer, anything


@pytest.fixture
def install(tmp_path):
    def program(name, output):
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '{output}'\n")
        (tmp_path / name).chmod(0o755)

    program("nats-server", "nats-server: v2.10.1")
    return program


@pytest.fixture
def doctor(tmp_path, monkeypatch, install):
    monkeypatch.chdir(tmp_path)
    usual = {"STUDYBUS_HOME": str(tmp_path / "home"), "STUDYBUS_EMBEDDINGS": "off", "PATH": str(tmp_path)}

    def run(*options, **env):
        return CliRunner().invoke(studybus, ["doctor", *options], env=usual | env, catch_exceptions=False)

    return run


def finding(result, check):
    return next(each for each in json.loads(result.stdout)["checks"] if each["check"] == check)


def test_a_missing_extra_is_a_warning_and_the_home_is_not_created(doctor, tmp_path):
    result = doctor(STUDYBUS_OCR_LANGUAGES="rus")
    assert result.exit_code == 0
    assert [line.split()[:2] for line in result.stdout.splitlines()] == [
        ["ok", "home"],
        ["ok", "nats"],
        ["ok", "embeddings"],
        ["warning", "ocr"],
        ["ok", "model"],
    ]
    assert not (tmp_path / "home").exists()


def test_a_wrong_key_is_a_fault_that_does_not_show_the_key(doctor):
    with ClaudeServer(otherwise=anything).in_thread() as server:
        assert doctor(**server.env).exit_code == 0
        result = doctor("--json", **server.env | {"ANTHROPIC_API_KEY": "wrong-secret"})
    assert result.exit_code == 1
    assert "ANTHROPIC_API_KEY" in finding(result, "model")["message"]
    assert "wrong-secret" not in result.output


def test_every_fault_is_told_in_one_run(doctor, install):
    install("nats-server", "nats-server: v2.8.4")
    install("tesseract", "List of languages:\\neng\\n")
    wrong = {"STUDYBUS_ENGINE": "openai", "STUDYBUS_CONTEXT_TOKENS": "4k", "STUDYBUS_OCR_LANGUAGES": "eng+deu"}
    result = doctor("--json", STUDYBUS_HOME=os.devnull, **wrong)
    assert [finding(result, check)["state"] for check in ("home", "nats", "model")] == ["fault"] * 3
    assert "cannot read deu" in finding(result, "ocr")["message"]


def test_a_search_model_that_does_not_load_is_a_warning(doctor, tmp_path):
    result = doctor("--json", STUDYBUS_EMBEDDINGS="on", STUDYBUS_EMBEDDING_MODEL_DIR=str(tmp_path))
    assert result.exit_code == 0
    assert "tokenizer.json" in finding(result, "embeddings")["message"]
