PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
OPA = $(shell $(BIN)/python -c 'from handrail.opa.binary import find_opa; print(find_opa())')
REGAL = $(shell $(BIN)/python -c 'from handrail.opa.binary import fetch; print(fetch("regal", "0.39.0"))')

.PHONY: demo test lint format generate fuzz e2e bench

demo: $(READY)  ## Compile the founding example and run its boundary cases on a real OPA
	$(BIN)/handrail build examples/founding/policy.handrail -o build/founding.tar.gz
	$(BIN)/handrail test --verbose examples/founding/policy.handrail.yaml

test: $(READY)
	$(OPA) test rego
	$(BIN)/pytest -n auto --maxprocesses 4

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(OPA) check --strict rego
	$(OPA) fmt --list --fail rego
	$(REGAL) lint rego

format: $(READY)
	$(BIN)/ruff check --fix --quiet
	$(BIN)/ruff format
	$(OPA) fmt --write rego

generate: $(READY)  ## Rewrite the schemas and the Rego tests' data
	$(BIN)/python scripts/generate.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[test,lint]'
	touch $@
