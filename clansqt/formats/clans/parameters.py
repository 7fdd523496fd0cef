"""`<param>` and `<rotmtx>`, and the blocks that are only passed on.

A block that stands for one setting is treated as a parameter, with its tag as the key.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clansqt.formats.clans.blocks import Line
from clansqt.formats.clans.checking import is_rotation
from clansqt.formats.clans.listing import listed_cutoff
from clansqt.formats.clans.values import Remarks, colour, colour_text, number, one_line, option_value, truth
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.forces import Forces
from clansqt.model.pairs import Kind
from clansqt.model.style import EdgeBin, Style

Parameters = Mapping[str, Line]

RECORD_LIST = "clansqt_records"
SCORES = "usescval"
ROTATION = "<rotmtx>"
PASSED_BLOCKS = ("<function>", "<affyfiles>")

_FORCES = {
    "attfactor": "attraction",
    "attvalpow": "attraction_exponent",
    "repfactor": "repulsion",
    "repvalpow": "repulsion_exponent",
    "minattract": "gravity",
    "maxmove": "max_move",
    "dampening": "dampening",
    "cooling": "cooling",
    "currcool": "temperature",
}
_BLACK = (0, 0, 0, 255)
_STYLE: dict[str, tuple[str, Any]] = {
    "dotsize": ("point_size", 2),
    "ovalsize": ("selection_size", 4),
    "nodes_size": ("point_size", None),
    "nodes_color": ("point_colour", _BLACK),
    "nodes_outline_color": ("outline_colour", _BLACK),
    "nodes_outline_width": ("outline_width", 0.5),
}
"""The field, and the program's default. That was nobody's choice, so it leaves the field automatic."""
_BIN_KEYS = ("colorarr", "colorcutoffs")
_GREY_BINS = tuple(EdgeBin(step / 10, (*[230 - 23 * step] * 3, 255)) for step in range(10))  # type: ignore[arg-type]
_UNDERSTOOD = {
    *_FORCES,
    *_STYLE,
    *_BIN_KEYS,
    "pval",
    "cluster2d",
    "rounds_done",
    SCORES,
    ROTATION,
    RECORD_LIST,
}

_TEXT, _WHOLE = r"[^=]+", r"-?[0-9]{1,9}"
_PASSED = {
    **dict.fromkeys(("blastpath", "formatdbpath", "namesdmp_file", "nodesdmp_file"), _TEXT),
    **dict.fromkeys(("functionmapfile", "functionlookupfile", "usefoldchange", "avgfoldchange"), _TEXT),
    **dict.fromkeys(("complexatt", "showinfo"), _TEXT),
    **dict.fromkeys(("autosaveinterval", "groupsize"), _WHOLE),
}
"""Java CLANS's own settings, which it gets back if it can read them."""
_BREAKS_A_BLOCK = re.compile(r"(?m)[\0\r\ud800-\udfff]|^[^\S\n]*</?\w+>[ \t]*$")


def with_parameters(document: Document, given: Parameters, remarks: Remarks) -> Document:
    """What is not given stays as it is. `pval` is taken to be in the pairs' own units."""
    foreign = {key: line.text for key, line in given.items() if key not in _UNDERSTOOD}
    given = {key: line for key, line in given.items() if line.text}
    forces = {field: option_value(Forces, field, given[key], remarks) for key, field in _FORCES.items() if key in given}
    if "cluster2d" in given:
        forces["dims"] = 2 if truth(given["cluster2d"]) else 3
    changes: dict[str, Any] = {
        "forces": replace(document.forces, **forces),
        "style": _style(document, given, remarks),
        "foreign": {**document.foreign, **foreign},
    }
    if "pval" in given:
        changes["rule"] = replace(document.rule, cutoff=_cutoff(document, given["pval"], remarks), strongest=0)
    if "rounds_done" in given:
        changes["rounds_done"] = min(max(int(number(given["rounds_done"])), 0), 2**31 - 1)
    if ROTATION in given:
        changes["cameras"] = _cameras(document, given[ROTATION], remarks)
    return document.changed(**changes)


def _cutoff(document: Document, line: Line, remarks: Remarks) -> float | None:
    cutoff = number(line)
    if cutoff < 0 and document.pairs.kind is Kind.EVALUE:
        remarks.add(line, f"The cutoff cannot be {cutoff:g}; all pairs are used.")
        return None
    return cutoff


def _style(document: Document, given: Parameters, remarks: Remarks) -> Style:
    changes: dict[str, Any] = {}
    for key, (field, default) in _STYLE.items():
        if key in given:
            is_colour = default == _BLACK
            value = colour(given[key]) if is_colour else option_value(Style, field, given[key], remarks)
            if key == "nodes_size":
                default = 10 - 2 * sum(document.size > bound for bound in (1000, 4000, 10_000))
            changes[field] = None if value == default else value
    if any(key in given for key in _BIN_KEYS):
        bins = _edge_bins(_ten_bins(document.style), given, remarks)
        changes["edge_bins"] = None if bins == _GREY_BINS else bins
    return replace(document.style, **changes)


def _edge_bins(bins: tuple[EdgeBin, ...], given: Parameters, remarks: Remarks) -> tuple[EdgeBin, ...]:
    for key, field, read, separator in (
        ("colorarr", "colour", colour, ":"),
        ("colorcutoffs", "above", number, ";"),
    ):
        if line := given.get(key):
            parts = [part.strip("() ") for part in line.text.split(separator) if part.strip()]
            if len(parts) != len(bins):
                remarks.add(line, f"{key} should have {len(bins)} entries and was skipped.")
                continue
            changes: list[dict[str, Any]] = [{field: read(line.part(part))} for part in parts]
            bins = tuple(replace(each, **change) for each, change in zip(bins, changes, strict=True))
    return bins


def _ten_bins(style: Style) -> tuple[EdgeBin, ...]:
    bins = style.edge_bins or _GREY_BINS
    return tuple(bins[step * len(bins) // 10] for step in range(10))


def _cameras(document: Document, block: Line, remarks: Remarks) -> Mapping[str, Camera]:
    cells = [number(block.part(cell)) for cell in block.text.replace(";", " ").split()]
    rotation = np.reshape(cells, (3, 3)) if len(cells) == 9 else np.zeros((3, 3))
    if not is_rotation(rotation):
        remarks.add(block, "<rotmtx> does not hold a rotation and was skipped.")
        return document.cameras
    old = document.cameras.get("map", Camera())
    rows: Any = tuple(map(tuple, rotation.tolist()))
    return document.cameras if rows == old.rotation else {**document.cameras, "map": replace(old, rotation=rows)}


def parameters_of(document: Document) -> dict[str, str]:
    """In a form that both programs accept."""
    forces, style, bins = document.forces, document.style, _ten_bins(document.style)
    listed = {
        "pval": repr(listed_cutoff(document.pairs, document.rule.cutoff)),
        "cluster2d": "true" if forces.dims == 2 else "false",
        "rounds_done": str(min(document.rounds_done, 2**31 - 1)),
        **{key: str(Forces.options()[field].type(getattr(forces, field))) for key, field in _FORCES.items()},
        "colorarr": "".join(f"({colour_text(each.colour[:3])}):" for each in bins),
        "colorcutoffs": "".join(f"{float(each.above)};" for each in bins),
    }
    for key, (field, default) in _STYLE.items():
        if (value := getattr(style, field)) is not None:
            listed[key] = colour_text(value) if default == _BLACK else str(Style.options()[field].type(value))
    for key, text in document.foreign.items():
        if key in PASSED_BLOCKS and not _BREAKS_A_BLOCK.search(text):
            listed[key] = text
        elif key in _PASSED and re.fullmatch(_PASSED[key], one_line(text)):
            listed[key] = one_line(text)
    rotation = document.cameras.get("map", Camera()).rotation
    listed[ROTATION] = "\n".join("".join(f"{float(cell)};" for cell in row) for row in rotation)
    return listed
