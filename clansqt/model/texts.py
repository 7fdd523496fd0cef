"""Running texts, one an item."""

from dataclasses import dataclass

from clansqt.model.dataset import Dataset


@dataclass(frozen=True, eq=False, kw_only=True)
class Texts(Dataset):
    texts: tuple[str, ...]
    """Whole, with their line breaks."""

    @property
    def measures(self) -> tuple[str, ...]:
        return ("digrams", "odds", "alignment-edits", "alignment-bigrams")

    @property
    def summary(self) -> str:
        return f"{len(self.names):,} texts, {sum(map(len, self.texts)):,} characters"
