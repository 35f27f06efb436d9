"""Suites of cases: writing them, running them against OPA, and measuring what they cover."""

SUFFIXES = (".handrail.yaml", ".handrail.yml")
