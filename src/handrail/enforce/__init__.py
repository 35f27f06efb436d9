"""Enforcement: agent hooks, the CI guard and the sandbox."""
