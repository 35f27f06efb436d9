"""The permissions page."""
