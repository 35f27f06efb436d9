"""A first policy: a starter that fits a repository, or the rules of another tool, converted."""
