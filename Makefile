PYTHON ?= python3
BIN := .venv/bin
CATALOGUES := $(shell find orders supportbot -name '*.po')

.PHONY: run install dev test test-postgres check translations model

run: install
	$(BIN)/python manage.py serve --demo

install: .venv/installed $(CATALOGUES:.po=.mo)

dev: install .venv/installed-dev

test: dev
	$(BIN)/python -m pytest

# Again, on a throwaway PostgreSQL, every test that uses the database in its own process.
test-postgres: dev
	$(BIN)/python -m benchmarks.postgres $(BIN)/python -m pytest -m database

check: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Fits the fast planner's heads from training/ again.
model: install
	$(BIN)/python -m training

# Collects new strings into each app's Vietnamese catalogue. Needs GNU gettext.
translations: install
	for app in $(CATALOGUES:/locale/vi/LC_MESSAGES/django.po=); do \
		(cd $$app && $(abspath $(BIN))/django-admin makemessages -l vi --no-location --no-obsolete --no-wrap); done

# PyPI's torch for Linux is a CUDA build of several GB, so the CPU build goes in first and alone.
.venv/installed: pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-deps --no-index 'torch==2.13.0+cpu' 2>/dev/null \
		|| $(BIN)/pip install --no-deps --index-url https://download.pytorch.org/whl/cpu 'torch==2.13.0'
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -e '.[dev]'
	touch $@

%.mo: %.po | .venv/installed
	$(BIN)/pybabel -q compile -f -i $< -o $@
