"""Opens a .clans file, Java CLANS's matrix file, or a file with only names and groups."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.formats.clans import annotations, grids
from clansqt.formats.clans.blocks import EDGE_BLOCKS, KNOWN_BLOCKS, OUTSIDE, Line, Piece, Scanner, lines_of
from clansqt.formats.clans.edge_lines import EdgeLines
from clansqt.formats.clans.groups import read_group_sets
from clansqt.formats.clans.items import read_items
from clansqt.formats.clans.parameters import PASSED_BLOCKS, RECORD_LIST, ROTATION, SCORES, with_parameters
from clansqt.formats.clans.records import MARK, Digest, RecordReader
from clansqt.formats.clans.session import SUBJECTS
from clansqt.formats.clans.values import Remarks, truth
from clansqt.formats.files import InputFile
from clansqt.formats.reader import Reading
from clansqt.model.attributes import with_attributes
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note

_MOST_REMARKS = 12


def read_clans(file: InputFile) -> Reading:
    parts = _Parts(file)
    parameters = parts.parameters()
    document = with_parameters(parts.document(parameters), parameters, parts.remarks)
    is_own = parts.records.found_any or RECORD_LIST in parameters
    document = document.changed(laid_out=_is_laid_out(document, parts.records.found_any))
    set_aside = parts.unused_blocks()
    if is_own:
        from clansqt.formats.clans.restoring import restored

        digests = {block: str(digest) for block, digest in parts.digests.items()}
        if document.pairs.kind is Kind.SCORE:
            # clansqt never writes usescval, so an edit has given the same lines another meaning.
            digests["hsp"] = SCORES
        folder = file.path.resolve().parent
        document, unused = restored(document, parts.records, digests, parameters, folder, parts.remarks)
        set_aside += unused
    elif _has_placeholder_cutoff(document):
        document = document.changed(rule=replace(document.rule, cutoff=None))
        parts.remarks.add(
            parameters["pval"], "This cutoff would leave almost no edge. As in Java CLANS, all pairs count."
        )
    notes = tuple(map(Note, parts.remarks.texts()[:_MOST_REMARKS]))
    return Reading(document, notes, is_session="seqs" not in parts.pieces, set_aside=tuple(set_aside))


def _has_placeholder_cutoff(document: Document) -> bool:
    """Java CLANS saves an imported matrix with pval=1, and never applies that to attractions on loading."""
    pairs = document.pairs
    if pairs.kind is not Kind.ATTRACTION or document.rule.cutoff != 1 or not pairs.count:
        return False
    weakest, strongest = pairs.closeness_range
    return weakest < 1 and strongest <= 1


def _is_laid_out(document: Document, has_records: bool) -> bool:
    """Other programs' random starts lie within -1 and 1."""
    if document.positions is None:
        return False
    return has_records or document.rounds_done > 0 or bool(np.abs(document.positions).max() > 1)


class _Parts:
    """One pass over the file. Edge lines and records are read on the way, the rest is kept as text."""

    def __init__(self, file: InputFile):
        self.path = file.path
        self.remarks = Remarks()
        self.records = RecordReader(SUBJECTS, limits.most_unpacked(file.stored_bytes))
        self.pieces: defaultdict[str, list[Piece]] = defaultdict(list)
        self.digests: defaultdict[str, Digest] = defaultdict(Digest)
        self._header: Line | None = None
        self._edge_lines: defaultdict[str, EdgeLines] = defaultdict(EdgeLines)
        self._edge_block = "hsp"
        scanner = Scanner(file)
        for piece in scanner.pieces():
            self._take(piece)
            last_line = Line("", self.path, piece.first_line + piece.line_count - 1)
        self.records.finish()
        if scanner.open_block:
            remark = f"The file ends without </{scanner.open_block}>. It may have been cut short."
            self.remarks.add(last_line, remark)
        elif self._header and not any(block in self.digests for block in EDGE_BLOCKS):
            self.remarks.add(last_line, "The file ends without any pairs: it has no <hsp> or <att> block.")

    def _take(self, piece: Piece) -> None:
        if piece.block == OUTSIDE:
            return self._take_outside(piece)
        if piece.block in EDGE_BLOCKS:
            self._edge_block = piece.block
        else:
            piece = piece.in_utf8()
        self.digests[piece.block].add(piece.data)
        if piece.block in ("hsp", "att"):
            return self._edge_lines[piece.block].add(piece)
        return self.pieces[piece.block].append(piece)

    def _take_outside(self, piece: Piece) -> None:
        for number, data in enumerate(map(bytes.strip, piece.data.split(b"\n")), piece.first_line):
            if data.startswith((MARK + b" ", MARK + b"+")):
                self.records.add(data)
            elif data and not data.startswith(b"#"):
                line = Line(data.decode(errors="replace"), self.path, number)
                key, value = line.setting()
                if key != "sequences":
                    self.remarks.add(line, "Text outside the blocks was skipped.")
                elif self._header:
                    raise line.error("A second map begins here. Keep each map in a file of its own.")
                elif not value.text.isdecimal() or len(value.text) > 100:
                    raise line.error(f"{line.quoted} should give the number of items, as in sequences=120.")
                else:
                    limits.check_items(int(value.text), self.path, number)
                    self._header = value

    def parameters(self) -> dict[str, Line]:
        parameters = dict(line.setting() for line in lines_of(self.pieces.get("param", ())))
        # Only a block may have a tag as its key.
        parameters = {key: line for key, line in parameters.items() if not key.startswith("<")}
        for block, pieces in self.pieces.items():
            if block not in KNOWN_BLOCKS or f"<{block}>" in (ROTATION, *PASSED_BLOCKS):
                text = "".join(piece.text for piece in pieces).strip("\n")
                parameters[f"<{block}>"] = Line(text, self.path, pieces[0].first_line)
        return parameters

    def document(self, parameters: dict[str, Line]) -> Document:
        """What the standard blocks hold, the parameters aside."""
        pieces, remarks = dict(self.pieces), self.remarks
        names, sequences = read_items(pieces.get("seq") or pieces.get("seqs", ()))
        size = len(names)
        self._check_size(size)
        sets = read_group_sets(lines_of(pieces.get("seqgroups", ())), size, remarks)
        ranks = list(annotations.read_taxonomy(lines_of(pieces.get("taxonomy", ())), size, remarks))
        columns = [*annotations.read_features(lines_of(pieces.get("seqparams", ())), size), *ranks]
        if "weight" in pieces:
            columns.append(annotations.read_weights(lines_of(pieces["weight"]), names, remarks))
        return Document(
            names=names,
            sequences=sequences if any(sequences) else None,
            pairs=self._pairs(size, SCORES in parameters and truth(parameters[SCORES])),
            positions=grids.read_positions(pieces.get("pos", ()), size),
            attributes=with_attributes((), columns),
            group_sets=(*sets, *annotations.taxonomy_sets(ranks, sets)),
        )

    def _check_size(self, size: int) -> None:
        header = self._header
        if not size:
            raise UserError("The file has no items: its <seq> block is missing or empty.", self.path)
        if header and int(header.text) != size:
            disagreement = f"The file announces {int(header.text):,} items but names {size:,}."
            # A lost name would shift every later item. Positions for just the named ones rule that out.
            if sum(1 for _ in lines_of(self.pieces.get("pos", ()))) != size:
                raise header.error(f"{disagreement} Restore the names, or correct this line.")
            self.remarks.add(header, disagreement)

    def _pairs(self, size: int, has_scores: bool) -> PairList:
        block = self._edge_block
        if block == "mtx":
            return grids.read_matrix(self.pieces[block], size, normalised="seqs" in self.pieces)
        kind = Kind.ATTRACTION if block == "att" else Kind.SCORE if has_scores else Kind.EVALUE
        return self._edge_lines[block].pairs(size, kind)

    def unused_blocks(self) -> list[str]:
        used = self._edge_block
        unused = (block for block in EDGE_BLOCKS if block in self.digests and block != used)
        return [f"Set aside, because the later <{used}> block holds the pairs: <{block}>." for block in unused]
