policy: python.handrail
files: [src/app.py, src/__pycache__/app.pyc, src/old.pyc]
cases:
  - {command: .venv/bin/pytest -q, expect: allow, preapproved: true}
  - {command: python3 -m pytest -k parser, expect: allow, preapproved: true}
  - {command: ruff check src, expect: allow, preapproved: true}
  - {command: ruff format --check ., expect: allow, preapproved: true}
  - {command: black --diff src, expect: allow, preapproved: true}
  - {command: uv run mypy src, expect: allow, preapproved: true}
  - {command: uv run ruff check ., expect: allow, preapproved: true}
  - {command: poetry run ruff format --check ., expect: allow, preapproved: true}
  - {command: python --version, expect: allow, preapproved: true}
  - {command: pip show httpx, expect: allow, preapproved: true}
  - {command: python -m ruff check src, expect: allow, preapproved: true}
  - {command: uv run python -m pytest, expect: allow, preapproved: true}
  - {command: uv run --frozen pytest -q, expect: allow, preapproved: true}
  - {command: python -m pip list, expect: allow, preapproved: true}
  - {command: uv pip list, expect: allow, preapproved: true}
  - {command: pytest, mode: review, expect: allow}

  - {command: python script.py, expect: allow, preapproved: false}
  - {command: uv run python script.py, expect: allow, preapproved: false}
  - {command: uv run --with other pytest, expect: allow, preapproved: false}
  - {command: ruff format ., mode: review, expect: deny}
  - {command: ruff check --fix ., mode: review, expect: deny}
  - {command: pytest --snapshot-update, mode: review, expect: deny}
  - {command: flake8 --output-file report.txt, mode: review, expect: deny}
  - {command: pip install httpx, mode: review, expect: deny}

  - {command: rm -rf src/__pycache__, expect: allow}
  - {command: rm src/old.pyc, expect: allow}
  - {command: rm -rf src, expect: ask}
  - {command: rm -rf ../other/__pycache__, expect: ask}

  - {command: python -m twine upload dist/app.whl, expect: ask}
  - {command: uv publish, expect: ask}
  - {command: pip install httpx --break-system-packages, expect: ask}
  - {command: "uv publish --dry-run", expect: allow}
