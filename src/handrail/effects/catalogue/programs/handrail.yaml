# Handrail itself. Only a person changes the guardrails.
version: 1
programs:
  handrail|handrail.cli:
    does: none
    options: -p|--policy= --root= --agent= --space= --mode= --command= --format=
    with: {-o|--output=: output}
    commands:
      install uninstall init: protected
      gate: {does: none, commands: {stop: protected}}
      ui: {does: none, with: {--edit: protected}}
      fmt: {with: {--check --diff: dry-run}, operands: write-tree..., default: policy.handrail}
      run: {operands: command}
      probe test check lint diff build import generate: {operands: text...}
