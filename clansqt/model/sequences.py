"""Protein sequences."""

from dataclasses import dataclass

from clansqt.model.dataset import Dataset


@dataclass(frozen=True, eq=False, kw_only=True)
class Sequences(Dataset):
    sequences: tuple[str, ...]
    """One an item, in capitals and without gaps; "" for a record without residues."""

    @property
    def measures(self) -> tuple[str, ...]:
        return ("sequences",)

    @property
    def summary(self) -> str:
        return f"{len(self.names):,} sequences, {sum(map(len, self.sequences)):,} residues"
