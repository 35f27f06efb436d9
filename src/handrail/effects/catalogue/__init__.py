"""What programs do with their words. The knowledge is in `programs/`; this package reads it."""

from handrail.effects.catalogue.engine import Catalogue
from handrail.effects.catalogue.variables import watches_variable

__all__ = ["Catalogue", "watches_variable"]
