"""The options of cluster detection."""

from dataclasses import dataclass

from clansqt.core.settings import Settings, option

METHODS = {"leiden": "Leiden", "convex": "Convex", "linkage": "Linkage", "network": "Network"}

METHOD_OF = {
    "resolution": "leiden",
    "spread": "convex",
    "links": "linkage",
    "offset": "network",
    "max_rounds": "network",
}
"""For the options that only one method reads."""


@dataclass(frozen=True)
class ClusterSettings(Settings):
    method: str = option(
        "leiden",
        "Method",
        "Leiden finds densely linked clusters of any size. The others are the methods of Java CLANS.",
        choices=METHODS,
    )
    resolution: float = option(
        1.0, "Resolution", "Leiden: larger values give more and smaller clusters.", limits=(0.001, 1000)
    )
    spread: float = option(
        0.5,
        "Deviations",
        "Convex: an item joins if its mean attraction to the members is this many deviations above that of all pairs.",
        limits=(-1000, 1000),
    )
    links: int = option(
        1, "Links needed", "Linkage: an item joins with this many edges into the cluster.", limits=(0, 10_000)
    )
    offset: str = option(
        "edges",
        "Offset",
        "Network: what is taken off each attraction, so that weak edges count against joining.",
        choices={"edges": "Mean of the edges", "pairs": "Mean of all pairs", "none": "None"},
    )
    max_rounds: int = option(100, "Most rounds", "Network: labels spread for at most this long.", limits=(0, 100_000))
    min_size: int = option(2, "Smallest cluster", "Smaller clusters are not reported.", limits=(0, 10_000_000))
    name_by: str | None = option(
        None,
        "Name after",
        "The column whose values name the clusters; by default the one that fits them best.",
        of=str,
        control="attribute",
    )
    replicates: int = option(
        0,
        "Jackknife runs",
        "Repeat this often without some edges, to see which clusters and members hold. 100 is usual.",
        limits=(0, 100_000),
    )
    dropped: float = option(0.1, "Edges dropped", "Jackknife: the share that each replicate lacks.", limits=(0, 1))
    seed: int = option(0, "Seed", "For Leiden and the jackknife: one seed, one result.", limits=(0, 2**31 - 1))
