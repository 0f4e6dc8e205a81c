# Every target sets up what it needs. The lab's targets need root and Debian; see docs/lab.md.
PYTHON ?= python3
VENV := .venv
# A file's tests share their nodes, so a file stays with one worker.
PARALLEL ?= --numprocesses=2 --dist=loadfile
INTERFACE := tests/unit/release/interface.txt
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
export PYTHONPATH := $(CURDIR)/tests

.PHONY: test quick python-checks lint unit scenarios test-full test-gpu demo bench generated system-packages

test: lint unit scenarios

quick: python-checks
	pytest -q tests/unit -m "not system" --numprocesses=2 --dist=worksteal

python-checks: $(VENV)/ready
	ruff check .
	ruff format --check .
	mypy

lint: python-checks
	python tools/findings_page.py --check
	python tools/variables_page.py --check
	ANSIBLE_COLLECTIONS_PATH=$(CURDIR)/collections ansible-lint

unit: $(VENV)/ready system-packages
	pytest -q tests/unit $(PARALLEL)

scenarios: $(VENV)/ready system-packages
	pytest tests/scenarios -m "not full" --durations=10 $(PARALLEL)

test-full: test
	pytest tests/scenarios -m full --durations=10 $(PARALLEL)

test-gpu: $(VENV)/ready
	pytest tests/gpu -m gpu

bench: $(VENV)/ready system-packages
	python tests/bench/run_all.py

demo: $(VENV)/product
	tools/install-system-packages tests/requirements/lab.apt
	python -m lab.demo

# Files that are written from the argument specs and the catalog. make test fails when one is out of date.
generated: $(VENV)/ready
	python tools/role_defaults.py
	python tools/findings_page.py
	python tools/variables_page.py
	python tools/public_interface.py | sort -u - $(INTERFACE) -o $(INTERFACE)

$(VENV)/product: requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	touch $@

$(VENV)/ready: $(VENV)/product $(wildcard tests/requirements/*.txt)
	$(VENV)/bin/pip install --quiet $(addprefix -r ,requirements.txt $(filter %.txt,$^))
	touch $@

system-packages:
	tools/install-system-packages tests/requirements/*.apt
