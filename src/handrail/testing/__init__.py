"""Suites of cases, and running them against OPA."""
