PYTHON ?= python3
BIN := .venv/bin
APT := $(if $(filter 0,$(shell id -u)),,sudo) apt-get

.PHONY: verify test kernel lint docs bench

verify: .venv/installed
	$(BIN)/infogap verify

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2 -m "not kernel"
	@echo "The kernel check and its tests were left out. To install Coq and run them: make kernel"

kernel: .venv/installed-dev
	@test -d "$$(coqc -where 2>/dev/null)/user-contrib/Coquelicot" || \
		{ $(APT) update -qq && $(APT) install -y -qq --no-install-recommends coq libcoq-coquelicot; }
	$(BIN)/infogap verify --kernel
	$(BIN)/pytest -q -n 2 -m kernel tests/proofs/kernel

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	for script in docs/generate/*.py; do $(BIN)/python $$script || exit 1; done

bench: .venv/installed-dev
	for script in benchmarks/[a-z]*.py; do $(BIN)/python $$script || exit 1; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
