"""Frozen settings that describe themselves, so that forms and flags are made from one definition."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Real
from typing import Any, Literal

from clansqt.core.errors import UserError

Control = Literal["colour", "attribute", "numeric attribute", "item", "font", "folder"]


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    type: type
    limits: tuple[float, float] | None
    choices: Mapping[Any, str] | None
    control: Control | None
    flag: str | None
    unset: str


def option(
    default: Any,
    label: str,
    help: str,
    *,
    of: type | None = None,
    limits: tuple[float, float] | None = None,
    choices: Mapping[Any, str] | None = None,
    control: Control | None = None,
    flag: str | None = None,
    unset: str = "Automatic",
) -> Any:
    """A field that users can set.

    A default of None needs the type in `of`, and is shown as `unset`. `choices` maps values to
    their labels. `flag` replaces the command-line flag made from the field's name.
    """
    described = Option(label, help, of or type(default), limits, choices, control, flag, unset)
    return field(default=default, metadata={"option": described})


@dataclass(frozen=True)
class Settings:
    """Refuses values outside an option's limits or choices."""

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    def __post_init__(self) -> None:
        for name, described in self.options().items():
            value = getattr(self, name)
            if value is None:
                continue
            if described.type in (int, float):
                # Scripts pass numpy's scalars and whole floats, which kernels and files must not see.
                value = _number(value, described)
                object.__setattr__(self, name, value)
            if described.limits and not described.limits[0] <= value <= described.limits[1]:
                low, high = described.limits
                raise UserError(f"{described.label} must be between {low:g} and {high:g}, not {value}.")
            if described.choices and value not in described.choices:
                allowed = ", ".join(map(str, described.choices))
                raise UserError(f"{described.label} must be one of {allowed}, not {value}.")


def _number(value: Any, described: Option) -> float:
    is_whole = described.type is int
    if not isinstance(value, Real) or (is_whole and not float(value).is_integer()):
        raise UserError(f"{described.label} must be a {'whole ' * is_whole}number, not {value!r}.")
    return described.type(value)
