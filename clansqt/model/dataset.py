"""Raw data about items, before a measure has compared them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from clansqt.model.attributes import Attribute


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(ABC):
    names: tuple[str, ...]
    attributes: tuple[Attribute, ...] = ()

    @property
    @abstractmethod
    def measures(self) -> tuple[str, ...]:
        """The names of the measures that fit this data, the default first."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """What is in it, such as "160 languages, 170 meanings, 25,731 forms"."""
