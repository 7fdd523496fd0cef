"""The commands that make a new set of groups from something else."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clansqt.core.errors import UserError
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.file_dialogs import ask_open_paths
from clansqt.gui.toolkit.forms import confirmed
from clansqt.gui.toolkit.preferences import set_preference
from clansqt.model.document import Document

if TYPE_CHECKING:
    from clansqt.workflows.grouping import Grouping

_MENU = "Groups/New set from"
_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
_CLUSTERS = "CD-HIT or MMseqs2 clusters (*.clstr *.tsv *.gz);;All files (*)"
_MAPS = "Maps and group files (*.clans *.zip *.gz *.txt);;All files (*)"


def install(shell: Shell) -> None:
    def command(name: str, title: str, run: Callable[[Shell], None], tip: str, needs: Any = "document") -> Command:
        return Command(f"groups.from_{name}", title, _MENU, lambda: run(shell), tip=tip, needs=needs, section=60)

    shell.add_commands(
        command(
            "column",
            "Column…",
            _from_column,
            "A group for each value of an attribute, or for ranges of a number.",
            lambda: bool(shell.workbench.document.attribute_names),
        ),
        command(
            "table",
            "Table…",
            _from_table,
            "Attach a CSV, TSV or Excel table and group by one of its columns.",
        ),
        command("pattern", "Pattern in the names…", _from_pattern, "Group by a part of each name."),
        command(
            "clusters",
            "CD-HIT or MMseqs2 clusters…",
            _from_clusters,
            "Read a .clstr file or a cluster table.",
        ),
        command("map", "Another map…", _from_map, "Take over another map's groups, matching items by name."),
        command("taxonomy", "NCBI taxonomy…", _from_taxonomy, "Group by phylum, class or another rank."),
    )


def _run(shell: Shell, work: Callable[[Document], "Grouping"]) -> None:
    from clansqt.workflows.grouping import summary_of

    workbench = shell.workbench

    def apply(result: "Grouping") -> None:
        made, notes = result
        fields = {name: getattr(made, name) for name in ("group_sets", "active_set", "attributes")}
        workbench.change("New set of groups", **fields)
        workbench.tell(summary_of(made))
        workbench.note(notes)

    workbench.run("Making groups", work, apply, inputs=("names", "group_sets", "attributes"))


def _from_column(shell: Shell) -> None:
    from clansqt.gui.grouping.forms import ColumnForm
    from clansqt.workflows.grouping import grouped_by_column

    document = shell.workbench.document
    form = ColumnForm(shell.workbench.jobs, document, document.attribute_names)
    if confirmed(shell, "New set from a column", form):
        column, ranges = form.choice()
        _run(shell, lambda document: grouped_by_column(document, column, ranges))


def _from_table(shell: Shell) -> None:
    from clansqt.gui.grouping.forms import ColumnForm
    from clansqt.workflows.attributes import attach_table
    from clansqt.workflows.grouping import grouped_by_column

    workbench, before = shell.workbench, shell.workbench.document

    def choose(result: "Grouping") -> None:
        attached, notes = result
        new = [each for each in attached.attributes if each not in before.attributes]
        form = ColumnForm(workbench.jobs, attached, [each.name for each in new])
        if confirmed(shell, "New set from a table", form):
            column, ranges = form.choice()

            def work(document: Document) -> "Grouping":
                grouped, remarks = grouped_by_column(document.with_attributes(*new), column, ranges)
                return grouped, notes or remarks

            _run(shell, work)

    for path in ask_open_paths(shell, "Choose a table about the items", _TABLES):
        workbench.run("Reading the table", partial(attach_table, path=path), choose, inputs=("names",))


def _from_pattern(shell: Shell) -> None:
    from clansqt.gui.grouping.forms import PatternForm
    from clansqt.workflows.grouping import grouped_by_pattern

    form = PatternForm(shell.workbench.jobs, shell.workbench.document.names)
    if confirmed(shell, "New set from a pattern in the names", form):
        _run(shell, partial(grouped_by_pattern, pattern=form.pattern.text()))


def _from_clusters(shell: Shell) -> None:
    from clansqt.workflows.grouping import grouped_by_clusters

    for path in ask_open_paths(shell, "Choose a file of clusters", _CLUSTERS):
        _run(shell, partial(grouped_by_clusters, path=path))


def _from_map(shell: Shell) -> None:
    from clansqt.workflows.grouping import grouped_like

    for path in ask_open_paths(shell, "Choose the map that has the groups", _MAPS):
        _run(shell, partial(grouped_like, path=path))


def _from_taxonomy(shell: Shell) -> None:
    from clansqt.gui.grouping.forms import TaxonomyForm
    from clansqt.workflows.taxonomy import grouped_by_taxonomy

    form = TaxonomyForm(shell)
    if confirmed(shell, "New set from NCBI taxonomy", form):
        if not (place := form.place.text().strip()):
            raise UserError("Choose NCBI's taxdump first: the archive, or names.dmp in its folder.")
        set_preference("taxdump", place)
        choices = {"rank": form.rank.currentData(), "column": form.source.currentData()}
        _run(shell, partial(grouped_by_taxonomy, taxdump=Path(place).expanduser(), **choices))
