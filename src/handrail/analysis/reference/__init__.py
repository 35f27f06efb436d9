"""A second, plain reading of the language, against which bundles are checked.

It reads the fields of patterns and calls none of their methods, and uses nothing of the compiler
or the Rego: otherwise their agreement would prove nothing. It is never used to enforce.
"""

from handrail.analysis.reference.evaluator import Outcome, Reference

__all__ = ["Outcome", "Reference"]
