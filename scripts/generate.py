"""Rewrites the checked-in files that are derived from the source. A test holds them current."""

import json
from pathlib import Path

from handrail.compiler.data import policy_data
from handrail.compiler.vocabulary import vocabulary
from handrail.language.loader import load_policy
from handrail.model import schemas
from handrail.testing.suites import SUITE_SCHEMA

ROOT = Path(__file__).resolve().parent.parent


def generated():
    fixture = policy_data(load_policy(ROOT / "rego/testdata/policy/policy.handrail"))
    del fixture["profile"]
    documents = {
        "schemas/input.schema.json": schemas.INPUT,
        "schemas/verdict.schema.json": schemas.VERDICT,
        "schemas/request.schema.json": schemas.REQUEST,
        "schemas/suite.schema.json": SUITE_SCHEMA,
        "rego/handrail/vocabulary/data.json": vocabulary(),
        "rego/testdata/policy/data.json": {**fixture, "revision": "fixture"},
    }
    return {
        ROOT / name: json.dumps(value, indent=2, sort_keys=name.startswith("rego")) + "\n"
        for name, value in documents.items()
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
