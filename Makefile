PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt
CLIENTS := claude codex gemini copilot opencode
OPA = $(shell $(BIN)/python -c 'from handrail.model.binary import find_opa; print(find_opa())')
REGAL = $(shell $(BIN)/python -c 'from handrail.model.binary import fetch; print(fetch("regal", "0.39.0"))')

.PHONY: demo test lint format generate fuzz e2e bench vsix

demo: $(READY)  ## Compile the founding example and run its boundary cases on a real OPA
	$(BIN)/handrail build examples/founding/policy.handrail -o build/founding.tar.gz
	$(BIN)/handrail test --verbose examples/founding/policy.handrail.yaml

test: $(READY)
	"$(OPA)" test rego
	"$(OPA)" test --coverage --threshold 100 rego >/dev/null
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal --ignore tests/e2e

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	"$(OPA)" check --strict rego
	"$(OPA)" fmt --list --fail rego
	"$(REGAL)" lint rego

format: $(READY)
	$(BIN)/ruff check --fix --quiet
	$(BIN)/ruff format
	"$(OPA)" fmt --write rego

generate: $(READY)  ## Rewrite the schemas, the Rego tests' data and the examples' boundaries
	$(BIN)/python scripts/generate.py
	for policy in examples/*/policy.handrail; do \
	  $(BIN)/handrail generate $$policy -o $$(dirname $$policy)/boundaries.handrail.yaml || exit; \
	done

fuzz: $(READY)  ## Compare OPA with the semantics, at length
	HANDRAIL_FUZZ=200000 $(BIN)/pytest -s --timeout 7200 tests/testing/test_differential.py tests/testing/test_laws.py

e2e: $(READY)  ## Run the hooks in all five real clients
	.ci/install-clients $(CLIENTS)
	HANDRAIL_TEST_CLIENTS="$(CLIENTS)" $(BIN)/pytest -n auto --maxprocesses 4 tests/e2e

bench: $(READY)
	$(PIP_INSTALL) -e '.[bench]'
	for name in scale steps suite shell boundaries analysis trees startup replay lsp; do $(BIN)/python benchmarks/$$name.py || exit; done
	for mode in "" --conditions --layers; do $(BIN)/python benchmarks/hook.py $$mode || exit; done

vsix:  ## Pack the VS Code extension into dist/handrail.vsix; needs npm
	rm -rf build/vscode && mkdir -p build dist && cp -r editors/vscode build/vscode && cp LICENSE build/vscode
	cd build/vscode && npm install --no-audit --no-fund && npx vsce package --allow-missing-repository --out ../../dist/handrail.vsix

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) -e '.[test,lint]'
	touch $@
