PYTHON ?= python3
BIN := .venv/bin
PAGE ?= examples/page.html
CORPUS ?= ../shared/corpus
SOURCE := setup.py $(shell find src -name '*.py')

.PHONY: example test test-uncompiled lint benchmarks weights

example: .venv/built
	$(BIN)/unhusk $(PAGE) --format markdown

test: .venv/group-test .venv/built
	$(BIN)/python -m pytest

# The core tests again, on a copy of the source without the compiled modules.
test-uncompiled: .venv/group-test .venv/built
	rm -rf build/uncompiled
	$(BIN)/python -c "import shutil; shutil.copytree('src/unhusk', 'build/uncompiled/unhusk', ignore=shutil.ignore_patterns('*.so'))"
	PYTHONPATH=build/uncompiled $(BIN)/python -c "import unhusk.page.walk as walk; assert walk.__file__.endswith('.py')"
	PYTHONPATH=build/uncompiled $(BIN)/python -m pytest $(addprefix tests/test_,$(addsuffix *.py,$(CORE)))
CORE := auto cases decode line_blocks metadata page render site_paths

lint: .venv/group-test .venv/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

benchmarks: .venv/built .venv/group-benchmarks
	$(BIN)/python -m benchmarks.accuracy $(CORPUS)
	$(BIN)/python -m benchmarks.speed $(CORPUS)
	$(BIN)/python -m benchmarks.plot

weights: .venv/built .venv/group-training
	$(BIN)/python -m training.model $(CORPUS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# An editable install compiles the hot modules in place, so it is redone when the source changes.
.venv/built: pyproject.toml $(SOURCE) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/group-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --group $*
	touch $@

.venv/group-test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[all]' --group test
	touch $@ .venv/built
