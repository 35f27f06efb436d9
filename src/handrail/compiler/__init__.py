"""From a resolved policy to an OPA bundle: a fixed Rego library, and the rules as indexed data."""
