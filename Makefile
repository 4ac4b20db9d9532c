PYTHON ?= python3
BIN := .venv/bin
INSTALL := install --quiet --no-compile --constraint constraints.txt
# The tests start surefoot, and Playwright's Node.js, hundreds of times.
unexport PYTHONDONTWRITEBYTECODE
export NODE_COMPILE_CACHE := $(CURDIR)/.venv/node-cache

.PHONY: demo quick test long check browser

demo: browser
	$(BIN)/surefoot demo

test: .venv/.dev browser node_modules
	@scripts/install-test-servers
	$(BIN)/pytest -q -n 3 --dist worksteal -m "not long"

long: .venv/.dev browser node_modules
	$(BIN)/pytest -q -n 2 -m long

quick: .venv/.dev
	$(BIN)/pytest -q -n 2 -m "not slow and not long"

check: .venv/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports
	npm run --silent check

browser: .venv/.installed
	@scripts/install-browser $(BIN)/python

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip $(INSTALL) --editable '.[all]'
	touch $@

.venv/.dev: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip $(INSTALL) uv
	$(BIN)/uv pip $(INSTALL) --python $(BIN)/python --editable '.[all,dev]'
	touch .venv/.installed $@

node_modules: package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@
