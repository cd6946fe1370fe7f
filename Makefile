PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint messages

run: .venv/synced
	$(BIN)/venus serve $(ARGS)

test: .venv/synced
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/synced
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/synced
	$(BIN)/python -m tests.pages.catalogues

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

# --inexact leaves uv itself in the environment.
.venv/synced: $(BIN)/uv pyproject.toml uv.lock
	$(BIN)/uv sync --frozen --inexact --python $(BIN)/python
	touch $@
