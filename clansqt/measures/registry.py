"""The measures by name. A measure's module is imported when it is asked for."""

from importlib import import_module

from clansqt.core.errors import UserError
from clansqt.measures.measure import Measure

MODULES = {
    "cognates": "lexical.cognates",
    "features": "features",
    "features-sum": "features",
    "words": "lexical.words",
    "ldn": "lexical.levenshtein",
    "ldnd": "lexical.levenshtein",
    "digrams": "signatures",
    "odds": "signatures",
    "alignment-edits": "word_order",
    "alignment-bigrams": "word_order",
    "sequences": "sequences",
}
"""Each module lists its measures in `MEASURES`."""


def measure_named(name: str) -> Measure:
    if name not in MODULES:
        raise UserError(f"There is no measure “{name}”. The measures are: {', '.join(MODULES)}.")
    module = import_module(f"clansqt.measures.{MODULES[name]}")
    return next(measure for measure in module.MEASURES if measure.name == name)
