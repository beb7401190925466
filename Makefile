PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install -q
PYTEST := HYPOTHESIS_PROFILE=quick $(BIN)/pytest -q -m "not slow"
# Several times quicker than pip, which takes over where uv cannot reach an index.
UV := $(PIP) uv && $(BIN)/uv pip install -q --python $(BIN)/python

.PHONY: demo test lint docs conformance no-kernel test-oldest

# The tests' libraries are installed uncompiled, so let Python keep what it compiles.
unexport PYTHONDONTWRITEBYTECODE

demo: $(VENV)/.product
	$(BIN)/rulelearn fit --domain mushroom

# The conformance tests compile most kernels. Run first, they do it once for both workers.
# The other core meanwhile takes the linters, the docs and the tests that need no kernel.
CONFORMANCE := tests/policies/testing/test_testing.py
NO_KERNEL := tests/rulelearn/io tests/evaluators/costs tests/rulelearn/notation tests/rulelearn/data \
	tests/rulelearn/rules tests/rulelearn/scorecards tests/evaluators/publishing tests/policies/drift \
	tests/released/test_pickles.py
test: $(VENV)/.dev
	$(MAKE) --no-print-directory -j 2 conformance lint docs no-kernel
	$(PYTEST) -n 2 --dist worksteal $(addprefix --ignore ,$(CONFORMANCE) $(NO_KERNEL))

conformance: $(VENV)/.dev
	$(PYTEST) $(CONFORMANCE)

no-kernel: $(VENV)/.dev
	$(PYTEST) $(NO_KERNEL)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual, in site/. A broken link or anchor fails it.
docs: $(VENV)/.dev
	$(BIN)/zensical build --clean --strict

# The tests on the oldest version of each library that pyproject.toml allows.
OLDEST := $(VENV)-oldest
test-oldest: $(VENV)/.dev
	$(PYTHON) -m venv --clear $(OLDEST)
	sed -n '/^dependencies/,/^dask/s/.*"\([a-z0-9-]*\).*>=\(.*\)".*/\1==\2/p' pyproject.toml > $(OLDEST)/pins.txt
	$(BIN)/uv pip install -q --python $(OLDEST)/bin/python -c $(OLDEST)/pins.txt -e ".[test]"
	NUMBA_CACHE_DIR=$(OLDEST)/kernels $(OLDEST)/bin/pytest -q -m "not slow" -n 2 --dist worksteal

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(UV) --compile-bytecode -e . || $(PIP) -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(UV) -e ".[dev]" || $(PIP) -e ".[dev]"
	touch $@ $(VENV)/.product
