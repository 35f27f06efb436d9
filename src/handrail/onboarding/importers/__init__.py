"""Other tools' rules, converted so that the result is never looser than the source."""
