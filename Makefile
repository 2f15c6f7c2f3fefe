PYTHON ?= python3
UV ?= .venv/bin/uv
COMPILE = $(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header
# Tests often wait for a server, so it takes two of them to keep a core busy.
WORKERS ?= $(shell expr $$(nproc) \* 2)

# Programs that scripts/provide took from conda-forge.
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: install run test lint lock

install: .venv/installed

run: install
	@scripts/provide git $(if $(TERCET_DATABASE_URL),,postgresql)
	@.venv/bin/tercet $(if $(REPO),serve --repo "$$REPO",demo)

test: install
	@scripts/provide git postgresql
	@scripts/provide gitea || echo "The tests that need Gitea will be SKIPPED." >&2
	@scripts/provide pgbouncer || echo "The tests that need PgBouncer will be SKIPPED." >&2
	@scripts/provide bubblewrap || echo "The tests that need bubblewrap will be SKIPPED." >&2
	@$(MAKE) --silent .venv/vitest || echo "The test that needs Vitest will be SKIPPED." >&2
	@# Many tests start the daemon, which would otherwise compile it anew wherever bytecode is not written.
	@.venv/bin/python -m compileall -q agents checks cli codemap graph integrations memory proofs reports review service
	.venv/bin/pytest -n $(WORKERS) --maxprocesses 8 --dist worksteal

lint: install
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

lock: $(filter .venv/bin/uv,$(UV))
	$(COMPILE) --all-extras pyproject.toml -o requirements.lock
	echo uv | $(COMPILE) - -o scripts/uv.lock

.venv/vitest:
	@scripts/provide nodejs npm
	npm install --prefix $@.partial --silent --no-audit --no-fund --ignore-scripts vitest@3.2.4 vite@6.4.1
	@mv $@.partial $@

.venv/bin/uv:
	@PYTHON="$(PYTHON)" scripts/bootstrap

# The editable install holds a copy of main.py.
.venv/installed: requirements.lock scripts/uv.lock pyproject.toml main.py | .venv/bin/uv
	@scripts/install
	@touch $@
