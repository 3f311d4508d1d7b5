PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs benchmarks bytecode

demo: .venv/core
	$(BIN)/aslib-mip evaluate synthetic-mix

# The tests start many small processes, whose idle threads would only spin. A file's tests share slow fixtures.
test: .venv/dev bytecode
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile

# ECOLE names a Python that has Ecole, and ASLIB_MIP_MIRROR a directory of the outside data.
benchmarks: .venv/dev bytecode
	for name in reading runner with_cutoff generators beside_asf prediction commands scale site_build dgcac; do echo "== $$name"; $(BIN)/python benchmarks/timing/$$name.py || exit; done
	$(BIN)/python benchmarks/timing/beside_ecole.py $(ECOLE)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir build/doctrees . build/manual

# As pip does on installation. Otherwise, with PYTHONDONTWRITEBYTECODE set, each process compiles the package again.
bytecode: | $(BIN)/pip
	$(BIN)/python -m compileall -q aslib_mip

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
