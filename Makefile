# Every target installs what it needs, into .tools and .venv.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
DATA ?=

.PHONY: demo up test test-browser lint eval test-models check-deploy check-platforms chaos bench lock

demo: .venv/runtime
	$(BIN)/studybus demo

up: .venv/runtime
	$(BIN)/studybus up

test: .venv/dev
	scripts/test-tools.sh
	$(BIN)/pytest -n auto --dist worksteal --ignore tests/browser $(ARGS)

test-browser: .venv/dev
	scripts/test-tools.sh
	$(BIN)/pytest -n auto --dist worksteal tests/browser $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

eval: .venv/dev
	$(BIN)/python -m evaluation $(DATA) $(ARGS)

test-models: .venv/dev
	scripts/test-models.sh

check-deploy: .venv/dev
	scripts/check-deploy.sh

check-platforms: .venv/dev
	scripts/check-platforms.sh

chaos: .venv/dev
	$(BIN)/python -m tests.chaos $(ARGS)

bench: .venv/dev
	$(UV) pip install --quiet --python .venv --group bench --constraints requirements-dev.lock
	$(BIN)/python -m benchmarks $(ARGS)

lock: $(UV)
	$(UV) pip compile --quiet --universal --generate-hashes --no-header --no-annotate --python-version 3.11 pyproject.toml --group dev -o requirements-dev.lock
	$(UV) pip compile --quiet --universal --generate-hashes --no-header --no-annotate --python-version 3.11 pyproject.toml --constraints requirements-dev.lock -o requirements.lock

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv

$(BIN)/python: | $(UV)
	$(UV) venv --quiet --python .tools/bin/python .venv

.venv/runtime: requirements.lock pyproject.toml | $(BIN)/python
	$(UV) pip install --quiet --python .venv --compile-bytecode -r requirements.lock
	$(UV) pip install --quiet --python .venv --no-deps -e .
	@touch $@

.venv/dev: requirements-dev.lock pyproject.toml | $(BIN)/python
	$(UV) pip install --quiet --python .venv --compile-bytecode -r requirements-dev.lock
	$(UV) pip install --quiet --python .venv --no-deps -e .
	@touch $@ .venv/runtime
