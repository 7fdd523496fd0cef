"""The options of the aligner."""

from dataclasses import dataclass

from clansqt.core.settings import Settings, option


@dataclass(frozen=True)
class AlignerSettings(Settings):
    stem_letters: int = option(
        4,
        "Letters in a stem",
        "Words that start with this many equal letters share what is learnt about them.",
        limits=(1, 50),
    )
    alignment_passes: int = option(
        4,
        "Training passes",
        "Passes of the aligner's hidden Markov model over the verses.",
        limits=(1, 50),
    )
    longest_verse: int = option(
        400,
        "Longest verse",
        "Verses with more words than this in either text are skipped.",
        limits=(1, 500),
    )
