# Each target sets up what it needs from uv.lock, in .tools and .venv inside this folder.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked --python .tools/bin/python

.PHONY: install start author test lint integration exercises lock book bench

install: $(UV)  ## Install the coursekit command in .venv, and say how to reach it.
	$(UV) sync --locked --inexact --python .tools/bin/python --no-default-groups
	@echo 'For the coursekit command in a terminal, type:  source "$(CURDIR)/.venv/bin/activate"'

start: install  ## Open the course in a work folder. Options go in ARGS="FOLDER --port 9000".
	.venv/bin/coursekit start $(ARGS)

author: $(UV)  ## Open the sources themselves.
	$(RUN) jupyter lab --allow-root lessons/00_start_here.ipynb --ServerApp.root_dir=. $(ARGS)

test: $(UV)
	$(RUN) pytest -n 2 --dist loadscope $(ARGS)

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

# nbgrader adds menus to JupyterLab, so it gets an environment of its own.
integration: book  ## Test the book, the wheel, Binder's steps and the real nbgrader.
	UV_PROJECT_ENVIRONMENT=.tools/nbgrader $(RUN) --group nbgrader pytest tests/integration $(ARGS)

exercises: $(UV)  ## Clear the notebooks' outputs, and generate exercises/, footers and tables of contents.
	$(RUN) python -m coursekit.course.exercises

lock: $(UV)  ## After a change to the dependencies.
	$(UV) lock
	$(UV) export -q --no-default-groups --no-emit-project --no-hashes --no-annotate --no-header -o binder/requirements.txt

book: $(UV)  ## Build the static site in build/book.
	$(RUN) --group book python -m coursekit.course.book

bench: $(UV)  ## Time ours beside the peers. ARGS may name one table: see docs/performance.md.
	$(RUN) --group bench python -m benchmarks $(ARGS)

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv==0.14.0
