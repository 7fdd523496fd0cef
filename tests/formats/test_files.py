import base64
import gzip
import lzma
import os
import random
import subprocess
import sys
import zipfile
import zlib

import pytest

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile, decode, gather
from tests.formats.clans.maps import PLAIN

TEXT = "Müller’s café\n" * 9000


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_packing_and_encoding_are_found_by_content(tmp_path, pack, encoding):
    (tmp_path / "plain").write_bytes(pack(TEXT.encode(encoding)))
    for file in gather([tmp_path / "plain", zipped(tmp_path / "a.zip", {"x": pack(TEXT.encode(encoding))})]):
        assert file.text == TEXT and file.utf8 == TEXT.encode() and file.head.startswith("Mller")
        with file.open() as stream:
            assert stream.read() == TEXT.encode(encoding)


def test_utf8_is_never_taken_for_something_else(tmp_path):
    draw = random.Random(0)
    for _ in range(500):
        text = "".join(draw.choices("a>\néÃ©ʃ中😀\x01ا€ˈ\u0301я°", k=draw.randint(1, 9)))
        assert decode(text.encode(), tmp_path) == text
    assert decode("# coding: cp1252\né".encode(), tmp_path).endswith("é")


def test_folders_and_zips_give_their_data_files_in_order(tmp_path):
    members = {"b.txt": "b", "a.txt.gz": "a", "README.md": "", ".hidden": "", "__MACOSX/b.txt": "", "~$b.xlsx": ""}
    for name, content in {**members, "deeper/c.txt": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    assert [(file.name, file.text) for file in gather([tmp_path])] == [("a.txt", "a"), ("b.txt", "b")]
    assert [file.name for file in gather([zipped(tmp_path / "x.zip", members)])] == ["a.txt", "b.txt"]
    assert len(gather([tmp_path / "README.md"] * 2)) == 1


def test_what_cannot_be_opened_is_explained(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.gz").write_bytes(gzip.compress(TEXT.encode())[:-30])
    (tmp_path / "no.zip").write_text("text")
    (tmp_path / "binary").write_bytes(b"\x81\x8d\x90")
    zipped(tmp_path / "bzip.zip", {"a": "a"}, zipfile.ZIP_BZIP2)
    for name, words in {
        "missing": "no such file",
        "empty": "no data files",
        "cut.gz": "damaged or incomplete",
        "no.zip": "damaged or incomplete",
        "binary": "not text",
        "bzip.zip": "unusual method",
    }.items():
        with pytest.raises(UserError, match=words) as caught:
            _ = gather([tmp_path / name])[0].text
        assert caught.value.path == tmp_path / name


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_instead_of_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="pipe"):
        gather([tmp_path / "pipe"])


@pytest.mark.parametrize("suffix", [".zip", ".gz", ".xz"])
def test_a_damaged_archive_gives_its_content_or_an_error(tmp_path, suffix):
    path, content, draw = tmp_path / f"a{suffix}", TEXT[:200].encode(), random.Random(0)
    packers = {".gz": gzip.compress, ".xz": lzma.compress, ".zip": lambda data: zipped(path, {"é": data}).read_bytes()}
    packed = packers[suffix](content)
    for at in range(6, len(packed)):
        for byte in (0, 255, draw.randrange(256)):
            path.write_bytes(packed[:at] + bytes([byte]) + packed[at + 1 :])
            try:
                assert [file.data for file in gather([path])] == [content]
            except UserError as error:
                assert error.path


def test_no_reader_sees_much_of_an_archive_that_unpacks_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 8 << 20)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"\n" * (4 << 20)))
    assert len(InputFile(tmp_path / "a.gz").data) == 4 << 20
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"\n" * (1 << 20)) * 200)
    seen = []
    with pytest.raises(UserError, match="100 times its size"):
        seen.extend(InputFile(tmp_path / "a.gz").chunks(16 << 20))
    assert not seen


def _packed_without_bound(start, line, pack=gzip.compress):
    return pack(start) + pack(line * ((4 << 20) // len(line))) * 500


def _record_without_bound():
    body = b'{"needs":{},"bytes":260000000,"crc":"0","value":null}'
    piece = b"#clansqt+ %b\n" % base64.b64encode(zlib.compress(bytes(1 << 16)))
    names = [b"attributes", b"pairs", b"sets", b"scope", b"groups", b"notes"]
    heads = [b"#clansqt 1 %b %08x %b\n" % (name, zlib.crc32(name + body), body) for name in names]
    return PLAIN.encode() + b"".join(head + piece * 4000 for head in heads)


HOSTILE = {
    "billions of items": (lambda: b"sequences=9000000000\n<seq>\n>a\n</seq>\n", "more than the limit"),
    "an endless line": (lambda: _packed_without_bound(b"sequences=1\n<seq>\n>", b"a"), "line is longer"),
    "endless pairs": (lambda: _packed_without_bound(b"sequences=2\n<hsp>\n", b"0 1:1\n"), "100 times"),
    "endless blank lines": (lambda: _packed_without_bound(b"sequences=2\n", b"\n", lzma.compress), "100 times"),
    "endless blocks": (lambda: b"sequences=2\n" + b"<a>\n</a>\n" * 10**6, "10,000 blocks"),
    "endless records": (_record_without_bound, "damaged"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs working resource limits")
@pytest.mark.parametrize("case", HOSTILE)
def test_refusals_come_within_a_cap_on_memory_and_processor_time(tmp_path, case):
    make, words = HOSTILE[case]
    (tmp_path / "map.clans").write_bytes(make())
    script = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_AS, (900 << 20, 900 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
runpy.run_module("clansqt", run_name="__main__")
"""
    few_threads = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    command = [sys.executable, "-c", script, "info", tmp_path / "map.clans"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | few_threads)
    assert words in done.stderr and "Traceback" not in done.stderr
    assert done.returncode == (case != "endless records")
