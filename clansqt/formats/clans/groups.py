"""`<seqgroups>`: Java CLANS's groups, and CLANS 2's categories of them."""

from collections.abc import Iterable, Iterator
from typing import Any

from clansqt.formats.clans.blocks import Line
from clansqt.formats.clans.values import Remarks, colour, colour_text, members, one_line, option_value, truth
from clansqt.model.arrays import NO_ROWS
from clansqt.model.groups import Group, GroupLook, GroupSet, palette_colour

_NUMBERS = {"type": "shape", "size": "size", "name_size": "label_size"}
_COLOURS = {"color": "colour", "outline_color": "outline"}
_TRUTHS = {"hide": "hidden", "is_bold": "bold", "is_italic": "italic"}
_LISTED_SIZE = 8

Entries = dict[str, Line]


def read_group_sets(lines: Iterable[Line], size: int, remarks: Remarks) -> tuple[GroupSet, ...]:
    """At least one set."""
    categories: list[tuple[str, Entries, list[Entries]]] = [(GroupSet().name, {}, [])]
    for line in lines:
        key, value = line.setting()
        _, category, groups = categories[-1]
        if "=" not in line.text:
            remarks.add(line, "Lines in <seqgroups> that are not key=value were skipped.")
        elif key == "category":
            categories.append((value.text, {}, []))
        elif key == "name":
            groups.append({key: value})
        elif key == "numbers" and (not groups or key in groups[-1]):
            raise line.error("These members belong to no group. A group begins with a line name=…")
        else:
            (groups[-1] if groups else category)[key] = value
    if len(categories) > 1 and not categories[0][2]:
        del categories[0]
    return tuple(
        GroupSet(
            name,
            tuple(_group(place, entries, size, remarks) for place, entries in enumerate(groups)),
            {key: value.text for key, value in category.items()},
        )
        for name, category, groups in categories
    )


def _group(place: int, entries: Entries, size: int, remarks: Remarks) -> Group:
    look: dict[str, Any] = {"colour": palette_colour(place)}
    for key, value in entries.items():
        if not value.text:
            continue
        if key in _NUMBERS:
            look[_NUMBERS[key]] = option_value(GroupLook, _NUMBERS[key], value, remarks)
        elif key in _COLOURS:
            look[_COLOURS[key]] = colour(value)
        elif key in _TRUTHS:
            look[_TRUTHS[key]] = truth(value)
        elif key not in ("name", "numbers"):
            remarks.add(value, f"The group setting “{key[:40]}” is unknown and was skipped.")
    rows = members(entries["numbers"], size, remarks) if "numbers" in entries else NO_ROWS
    return Group(entries["name"].text, rows, GroupLook(**look))


def group_lines(groups: GroupSet) -> Iterator[bytes]:
    """Only what both programs accept: no empty group or name, and exactly these keys."""
    for place, group in enumerate(groups.groups, 1):
        if len(group.rows):
            look = group.look
            yield (
                f"name={one_line(group.name) or f'Group {place}'}\n"
                f"type={look.shape}\n"
                f"size={_LISTED_SIZE if look.size is None else round(look.size)}\n"
                f"hide={int(look.hidden)}\n"
                f"color={colour_text(look.colour)}\n"
                f"numbers={';'.join(map(str, group.rows.tolist()))};\n"
            ).encode()
