"""Rebuilds resources/examples from public data: python packaging/build_examples.py DATA

docs/measures.md says what the folder DATA must hold.
"""

import argparse
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.recipe import Note
from clansqt.workflows.attributes import grouped_by
from clansqt.workflows.figures import export_figure
from clansqt.workflows.layout import settle
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "examples"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    description: str
    credit: str
    source: str
    choices: Mapping[str, Any]
    groupings: tuple[str, ...]
    """The columns to group by. The last is shown."""
    columns: tuple[str, ...]
    """The other attributes that are kept."""
    rule: EdgeRule


_EURASIA = ("Turkic", "Uralic", "Dravidian", "Nakh-Daghestanian", "Tungusic", "Mongolic", "Kartvelian")

EXAMPLES = (
    Example(
        "indo-european-cognates",
        "Indo-European cognates",
        "160 languages, linked by the cognates that they share among 170 meanings.",
        "Data: IE-CoR 1.2, by Paul Heggarty, Cormac Anderson, Matthew Scarborough et al. (CC BY 4.0).",
        "cognates/iecor/cldf-metadata.json",
        {},
        ("Clade 2", "Clade"),
        ("Glottocode", "Latitude", "Longitude"),
        EdgeRule(cutoff=0.72),
    ),
    Example(
        "eurasian-word-lists",
        "Eurasian word lists",
        "Seven language families, told apart by nothing but the sounds of 40 words.",
        "Data: the ASJP Database 18, edited by Søren Wichmann, Eric W. Holman and Cecil H. Brown (CC BY 4.0).",
        "asjp/listss18.txt.xz",
        {"where": [("Glottolog", family) for family in _EURASIA]},
        ("Genus", "Glottolog"),
        ("ISO code", "Latitude", "Longitude", "Speakers"),
        EdgeRule(strongest=8),
    ),
    Example(
        "world-typology",
        "The world's grammars",
        "The 133 best-described languages of WALS. The map follows word order, not descent.",
        "Data: WALS Online 2020, edited by Matthew S. Dryer and Martin Haspelmath (CC BY 4.0).",
        "wals/StructureDataset-metadata.json",
        {"top": 133},
        ("Family", "81A", "85A", "83A"),
        ("Genus", "Glottocode", "Latitude", "Longitude"),
        EdgeRule(strongest=6),
    ),
)


def map_of(example: Example, data: Path) -> Document:
    document = open_document(data / example.source, group_by=example.groupings[0], **example.choices)
    for column in example.groupings[1:]:
        document = grouped_by(document, column)
    document = document.changed(
        attributes=tuple(map(document.attribute, (*reversed(example.groupings), *example.columns))),
        rule=replace(example.rule, cutoff=example.rule.cutoff or document.rule.cutoff),
        # The source data is not shipped, so there is nothing to recompute from.
        recipe=None,
        notes=(Note(example.description), Note(example.credit)),
    )
    return landscape(settle(document, seed=0))


def landscape(document: Document) -> Document:
    """Turned so that the map's longest extent runs across the screen."""
    assert document.positions is not None
    centred = document.positions - document.positions.mean(axis=0)
    centred[:, :2] = centred[:, :2] @ np.linalg.svd(centred[:, :2])[2].T
    return document.moved(centred)


def build(data: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    listed = []
    for example in EXAMPLES:
        document, file, picture = map_of(example, data), f"{example.name}.clans", f"{example.name}.png"
        save(document, folder / file)
        captioned = document.changed(style=replace(document.style, labels="groups"))
        export_figure(captioned, folder / picture, width=528, height=352, legend=False, magnify=1.3)
        about = {"title": example.title, "description": example.description, "credit": example.credit}
        listed.append({"file": file, **about, "picture": picture})
    (folder / "examples.json").write_text(json.dumps(listed, indent=2, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public data sets")
    parser.add_argument("--into", type=Path, default=FOLDER, help="another folder for the examples")
    arguments = parser.parse_args()
    build(arguments.data, arguments.into)
