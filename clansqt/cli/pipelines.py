"""The calls of Java CLANS and CLANS 2, with only the program's name changed.

  clansqt -load IN -saveto OUT -dorounds N [-pval X] [-initialize t] [-clusterConvex t]
  clansqt -infile FASTA -saveto OUT [-eval X] [-pval X | -scval X] [-dorounds N]
  clansqt -olddata MAP -newseqs FASTA -saveto OUT [-exhaustive 2] [-dorounds N]
  clansqt -nogui (-load IN | -infile FASTA) -saveto OUT [-dorounds N] [-cluster2d] [--att_val X ...]

-nogui selects CLANS 2's defaults and E-values; otherwise Java's defaults and P-values apply.
Without -saveto, -nogui or -nographics t, the result opens in the window.
"""

import os
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clansqt.cli.classic_flags import FLAGS, Call, say
from clansqt.cli.inputs import print_notes
from clansqt.cli.terminal import showing_progress
from clansqt.core.errors import UserError
from clansqt.core.progress import core_count
from clansqt.core.wording import counted
from clansqt.formats.outputs import check_not_input, check_not_source
from clansqt.formats.questions import Question
from clansqt.model.document import Document
from clansqt.model.pairs import Kind
from clansqt.workflows import layout
from clansqt.workflows.opening import make_recipe, open_recipe

_FORCES = {
    "att_val": "attraction",
    "rep_val": "repulsion",
    "att_exp": "attraction_exponent",
    "rep_exp": "repulsion_exponent",
    "cooling": "cooling",
    "maxmove": "max_move",
    "dampening": "dampening",
    "gravity": "gravity",
}
_CHANGING = (*_FORCES, "pval", "cluster2d", "initialize", "clusterConvex")
_SEARCH_RESULT = "tmpblasthsp.clans"
_UNTIL_COLD = 2**31 - 1


def run(words: Sequence[str]) -> None:
    call = Call(words)
    if call.take("help"):
        flags = ", ".join(flag.spellings.split()[0] for flag in FLAGS)
        print(f"{__doc__}\n{textwrap.fill(f'Flags: {flags}.', 100)}")
        return
    if call.configuration:
        say(f"Flags were read from {call.configuration}.")
    _limit_cores(call)
    verbose, source = call.take("verbose", 1) > 0, _source(call)
    if call.take("nographics") or call.is_clans2 or call.has("saveto"):
        _headless(call, source, verbose)
    else:
        _in_window(call, source)


def _headless(call: Call, source: str | None, verbose: bool) -> None:
    if source is None:
        raise UserError("There is no input. Give -load MAP, -infile FASTA, or -olddata MAP with -newseqs FASTA.")
    target = _target(call, source)
    is_delimited, rounds = call.take("output_format") == "delimited", call.take("dorounds", -1)
    with showing_progress():
        document = _prepared(call, source)
        check_not_source(target, document.recipe)
        _write(_laid_out(document, rounds, call.is_clans2), target, is_delimited)
    if verbose:
        print(f"Saved {counted(document.size, 'item')} and {counted(document.pairs.count, 'pair')} to {target}")


def _prepared(call: Call, source: str) -> Document:
    document = _with_clusters(_adjusted(_obtained(call, source), call), call)
    say(*call.unused())
    return document


def _limit_cores(call: Call) -> None:
    if call.has("cpu"):
        if (cores := call.take("cpu")) > 0:
            os.environ["CLANSQT_CORES"] = str(min(cores, core_count()))
        else:
            say(f"-cpu or -cores must be 1 or more to have an effect, not {cores}.")


def _source(call: Call) -> str | None:
    """Which flag names the input, by each program's own precedence."""
    order = ("infile", "load", "olddata") if call.is_clans2 else ("load", "olddata", "infile")
    searches = call.take("docalc", True)
    return next((name for name in order if call.has(name) and (searches or name == "load")), None)


def _target(call: Call, source: str) -> Path:
    if not call.has("saveto"):
        if call.is_clans2 or source == "load":
            raise UserError("A run without the window needs -saveto FILE.")
        say(f"Without -saveto, the map goes to {_SEARCH_RESULT}. No tmpblasthsp.txt is written.")
    target = Path(call.take("saveto", _SEARCH_RESULT))
    if target.is_dir() or not target.absolute().parent.is_dir():
        raise UserError("-saveto needs the name of a file in a folder that exists.", target)
    fasta = call.take("infile") if source == "infile" else call.take("newseqs") if source == "olddata" else None
    check_not_input(target, filter(None, (fasta, call.configuration)))
    if call.take("output_format") == "delimited" or target.suffix.lower() == ".zip":
        check_not_input(target, [call.take(source)])
    return target


def _in_window(call: Call, source: str | None) -> None:
    from clansqt.gui.application import has_display, run_window

    if not has_display():
        raise UserError("There is no display to open the window on. Add -saveto FILE to run without one.")
    if source is None or (source == "load" and not any(map(call.has, (*_CHANGING, "input_format")))):
        paths = [call.take("load")] if source else []
        say(*call.unused())
        run_window(paths)
        return
    with showing_progress():
        document = _prepared(call, source)
    run_window([], document=document, title=Path(call.take(source)).name)


def _obtained(call: Call, source: str) -> Document:
    if source == "infile":
        from clansqt.cli.classic_search import searched

        return searched(call)
    document = _loaded(call, call.take(source))
    if source == "olddata" and call.has("newseqs"):
        from clansqt.workflows.extending import ForeignScale, extended

        # Alignments are exact and symmetric, so Java's one-way search and its check are one and the same.
        afresh = call.take("exhaustive", 1) == 2
        try:
            document, notes = extended(document, [call.take("newseqs")], afresh=afresh, max_evalue=call.take("eval"))
        except ForeignScale as error:
            raise UserError(f"{error} For that, add -exhaustive 2.", call.take(source)) from None
        print_notes(notes)
    return document


def _loaded(call: Call, path: str) -> Document:
    """A file's own cutoff stands. One without gets the program's."""
    is_network = call.take("input_format") == "delimited"
    try:
        opened = open_recipe(make_recipe(path))
    except Question as question:
        if question.option != "values":
            raise
        # CLANS 2 takes a bare list of pairs for E-values, and Java for attractions.
        kind = Kind.EVALUE if call.is_clans2 or is_network else Kind.ATTRACTION
        opened = open_recipe(make_recipe(path, values=kind))
        say(f"The file does not say what its values are. They are read as {kind.label}s, as CLANS does.")
    print_notes(opened.remarks)
    # What was set aside is only in the old file.
    if opened.source.reading.set_aside and call.has("saveto"):
        check_not_input(Path(call.take("saveto")), [path])
    document = opened.document
    if document.rule.cutoff is None and not document.rule.strongest:
        defaults = {Kind.EVALUE: 1e-4, Kind.ATTRACTION: 0.1} if call.is_clans2 else {Kind.EVALUE: 0.1}
        document = document.changed(rule=replace(document.rule, cutoff=defaults.get(document.pairs.kind)))
    return document


def _adjusted(document: Document, call: Call) -> Document:
    options = {field: call.take(flag) for flag, field in _FORCES.items() if call.has(flag)}
    if call.take("cluster2d"):
        options["dims"] = 2
    by_score = document.pairs.kind is Kind.SCORE and call.take("scval", -1) >= 0
    if (cutoff := call.take("scval" if by_score else "pval", -1)) >= 0:
        options["cutoff"] = cutoff
    document = layout.with_layout(document, **options)
    if call.take("initialize") or document.positions is None:
        document = layout.scattered(document)
    return document


def _with_clusters(document: Document, call: Call) -> Document:
    """Java adds them to the groups that the map has."""
    if not call.take("clusterConvex"):
        return document
    from clansqt.workflows.clusters import ClusterSettings, with_clusters

    settings = ClusterSettings(
        method="convex", spread=call.take("stdevCutoff", 0.5), min_size=call.take("minClusterSeqNum", 2)
    )
    found = with_clusters(document, settings).groups.groups
    named = (replace(group, name=f"Cluster {index}") for index, group in enumerate(found))
    return document.regrouped(replace(document.groups, groups=(*document.groups.groups, *named)))


def _laid_out(document: Document, rounds: int, is_clans2: bool) -> Document:
    cools = document.forces.cooling < 1
    if rounds > 0:
        if is_clans2 and cools:
            say("As in CLANS 2, cooling makes the rounds go on until the map is cold, whatever -dorounds says.")
        return layout.run_rounds(document, _UNTIL_COLD if is_clans2 and cools else rounds)
    if rounds < 0 or is_clans2:
        return document
    if cools:
        return layout.run_rounds(document, _UNTIL_COLD)
    say("-dorounds 0 means no limit, and Java CLANS would never stop. The map is settled instead.")
    return layout.settle(document)


def _write(document: Document, target: Path, is_delimited: bool) -> None:
    if is_delimited:
        from clansqt.formats.proteins.clans2_network import write_clans2_network

        write_clans2_network(document, target)
    else:
        from clansqt.formats.clans.writing import write_clans

        write_clans(document, target)
