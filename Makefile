# Every target does its own set-up. docs/install.md explains the variables, for example
#   make fly ARGS="--wind 4@270 --turbulence light"
#   make check SITL=path/to/arduplane
#   make fly WITH=builtin

VENV := .venv
BIN := $(VENV)/bin
SCRIPTS := bridge/airpath/report/view/static
# The versions that constraints.txt's pins have wheels for.
SUITS := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))'
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name $(SUITS) 2>/dev/null && echo $$name && break; done)

# Not every shell expands the tilde in `SITL=~/arduplane`.
ifdef SITL
export AIRPATH_SITL := $(patsubst ~/%,$(HOME)/%,$(SITL))
endif

.PHONY: help fly check live image install test lint bench evidence
MAKEFLAGS += --no-print-directory

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' Makefile

fly: ## Fly a mission and write its report
check: ## Fly the trim check: flown beside predicted
live: ## Fly in real time, for a ground station on TCP port 5760
image: ## Build the container image without running it
fly check live image:
	@python3 docker/launch.py $@ $(ARGS)

install: $(VENV)/runtime.stamp ## Install the airpath command as .venv/bin/airpath
	@:

test: $(VENV)/dev.stamp ## Run the tests; with SITL=path, those that need ArduPilot too
	@$(BIN)/python -m compileall -q bridge
	$(BIN)/pytest -n auto $(ARGS)

lint: $(VENV)/dev.stamp ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/oxlint $(SCRIPTS)
	$(BIN)/oxfmt --check $(SCRIPTS)
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/dev.stamp ## Measure speed and memory
	$(BIN)/python benchmarks/run.py $(ARGS)

evidence: $(VENV)/runtime.stamp ## Set the model beside the measurements in DATA=folder
	@test -n "$(DATA)" || { echo "error: name the measurements with DATA=folder" >&2; exit 2; }
	@$(BIN)/python -m benchmarks.evidence "$(patsubst ~/%,$(HOME)/%,$(DATA))" $(ARGS)

$(BIN)/pip:
	@$(or $(PYTHON),false) $(SUITS) || { \
		echo "error: Airpath needs Python 3.11 to 3.14; name one with PYTHON=path" >&2; exit 2; }
	@$(PYTHON) -m venv $(VENV) >&2

$(VENV)/runtime.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Airpath into $(VENV)" >&2
	@$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable . >&2
	@touch $@

$(VENV)/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Airpath and its test tools into $(VENV)" >&2
	@$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]' >&2
	@touch $@ $(VENV)/runtime.stamp
