PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install demo test fix experiments

install: .venv/.wslabel .venv/.pipeline

demo: .venv/.wslabel
	$(BIN)/wslabel demo

test: .venv/.dev .venv/.pipeline
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

fix: .venv/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Installs the peers that experiments/ measures against.
experiments: .venv/.pipeline
	$(PIP) --editable '.[experiments]'

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.wslabel: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/.dev: .venv/.wslabel
	$(PIP) --editable '.[dev]'
	touch $@

# spaCy's English pipeline is not on PyPI. conda-forge packages the same files.
.venv/.pipeline: | .venv/.wslabel
	if $(BIN)/python -m pip show --quiet en_core_web_sm 2>/dev/null; then :; \
	elif command -v micromamba >/dev/null; then \
		rm -rf .venv/conda && \
		micromamba create --yes --quiet --no-deps --prefix "$(CURDIR)/.venv/conda" \
			--channel conda-forge spacy-model-en_core_web_sm && \
		find .venv/conda -name 'en_core_web_sm*' -prune -exec cp -RL {} .venv/lib/python*/site-packages \; && \
		rm -rf .venv/conda; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	touch $@
