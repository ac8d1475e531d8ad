# `make lint` first, which installs these tools; then `.venv/bin/pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^(shared|services)/
        pass_filenames: false
      - id: import-rules
        name: import rules
        entry: .venv/bin/lint-imports
        language: system
        files: ^(shared|services)/
        pass_filenames: false
