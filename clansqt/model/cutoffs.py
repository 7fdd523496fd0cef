"""Cutoffs as one would type them."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from clansqt.model.pairs import Kind


def rounded_looser(kind: Kind, value: float, digits: int) -> float:
    """The value with `digits` decimal places, such that all pairs that passed still do."""
    exact = Decimal(repr(float(value)))
    if not exact.is_finite() or int(exact.as_tuple().exponent) >= -digits:
        return value
    direction = ROUND_CEILING if kind in (Kind.EVALUE, Kind.DISTANCE) else ROUND_FLOOR
    return float(exact.quantize(Decimal(1).scaleb(-digits), direction))
