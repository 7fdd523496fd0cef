"""Commands for trees and split networks: rooting, bootstrap and files for other programs."""

from dataclasses import replace
from functools import partial

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.file_dialogs import ask_save_path
from clansqt.gui.toolkit.forms import SettingsForm, confirmed
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.views import BootstrapSettings, Support, Views

_VALUES = ("names", "pairs", "scope")


def phylogeny_commands(shell: Shell) -> list[Command]:
    export = partial(Command, menu="File/Export", icon="mdi6.file-export-outline", section=70)
    return [
        Command(
            "views.root",
            "Root the tree on the selection",
            "Analyse",
            partial(_root, shell),
            icon="mdi6.source-branch",
            tip="Make the selected items the outgroup. A click on a branch selects its clade.",
            needs="selection",
            section=30,
        ),
        Command(
            "views.bootstrap",
            "Bootstrap support…",
            "Analyse",
            partial(_bootstrap, shell),
            icon="mdi6.dice-multiple-outline",
            tip="How often each branch appears when the meanings or features are drawn anew.",
            section=30,
        ),
        export("views.newick", "Tree as Newick…", run=partial(_export, shell, "tree")),
        export("views.splits", "Split network as NEXUS…", run=partial(_export, shell, "network")),
    ]


def _show_tree(shell: Shell, label: str, views: Views) -> None:
    shell.workbench.change(label, views=replace(views, open=tuple(dict.fromkeys((*views.open, "tree")))))
    shell.show_view("tree")


def _root(shell: Shell) -> None:
    document, chosen = shell.workbench.document, set(shell.workbench.selection.tolist())
    in_scope = set(document.rows.tolist())
    groups = (each.name for each in document.groups.groups if in_scope.intersection(each.rows.tolist()) == chosen)
    names = [document.names[row] for row in sorted(chosen)]
    outgroup = next(groups, "") or ("\n" if any(";" in name for name in names) else "; ").join(names)
    _show_tree(shell, "Root the tree", document.views.adjusted("tree", outgroup=outgroup))


def _bootstrap(shell: Shell) -> None:
    from clansqt.workflows.bootstrap import resampled_recipe, with_support

    resampled_recipe(shell.workbench.document)
    workbench, form = shell.workbench, SettingsForm(BootstrapSettings())
    if not confirmed(shell, "Bootstrap support", form):
        return
    settings = form.settings

    def work(document: Document) -> Support | None:
        return with_support(document, settings.replicates, settings.seed).views.support

    def done(support: Support) -> None:
        _show_tree(shell, "Bootstrap support", replace(workbench.document.views, support=support))

    workbench.run("Bootstrap", work, done, inputs=_VALUES)


def _export(shell: Shell, what: str) -> None:
    document = shell.workbench.document
    kinds = {".nwk": "Newick tree"} if what == "tree" else {".nex": "NEXUS splits"}
    if not (path := ask_save_path(shell, f"Export the {what}", kinds, what)):
        return

    def work() -> list[Note]:
        from clansqt.workflows.phylogenies import save_network, save_tree

        return [note for note in (save_tree if what == "tree" else save_network)(document, path) if note.items]

    shell.workbench.write(path, work)
