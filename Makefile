PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint benchmark

demo: $(READY)
	$(BIN)/autograder demo

# The suite starts Python hundreds of times, which is slow where bytecode is not kept.
test: $(READY)
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(TEST_OPTIONS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Otter has an environment of its own: beside nbgrader's libraries it runs at half its speed.
benchmark: $(READY)
	$(PYTHON) -m venv .venv/otter
	.venv/otter/bin/python -m pip install --quiet --constraint constraints.txt \
		otter-grader hypothesis ipykernel matplotlib scipy tqdm
	$(BIN)/python -m benchmarks $(ONLY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,dask]"
	touch $@
