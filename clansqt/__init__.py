"""Live cluster maps from pairwise similarities. The manual's page on Python describes these names."""

from importlib import import_module

from clansqt.core.version import VERSION

_OFFERED = {
    "core.errors": ["UserError"],
    "model.document": ["Document"],
    "workflows.opening": ["open_document"],
    "workflows.arrays": ["from_matrix", "from_pairs"],
    "workflows.recompute": ["recompute"],
    "workflows.extending": ["extended"],
    "workflows.evidence": ["evidence"],
    "workflows.aligning": ["align", "save_links"],
    "measures.distributed": ["on_cluster"],
    "workflows.summary": ["summary"],
    "workflows.layout": ["with_layout", "settle", "run_rounds"],
    "workflows.stability": ["with_stability"],
    "workflows.selecting": ["leaving_out"],
    "workflows.representatives": ["one_for_each"],
    "workflows.attributes": ["attach_table", "grouped_by", "with_column"],
    "workflows.grouping": ["grouped_by_pattern", "grouped_by_clusters", "grouped_like"],
    "workflows.taxonomy": ["grouped_by_taxonomy"],
    "workflows.clusters": ["with_clusters"],
    "workflows.views": ["with_view"],
    "workflows.bootstrap": ["with_support"],
    "analysis.scaling": ["scaling_of"],
    "analysis.separation": ["separation_of"],
    "workflows.saving": ["save"],
    "workflows.phylogenies": ["save_tree", "save_network"],
    "workflows.figures": ["with_style", "export_figure"],
    "formats.proteins.fasta": ["write_fasta", "write_fasta_by_group"],
    "formats.item_table": ["write_item_table"],
}
"""By module. Each is imported when it is first used, so that a command loads only what it needs."""

_HOMES = {name: module for module, names in _OFFERED.items() for name in names}
__all__ = sorted(_HOMES)
__version__ = VERSION


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'clansqt' has no attribute {name!r}")
    return getattr(import_module(f"clansqt.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
