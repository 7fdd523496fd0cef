"""Runs every `sh` and `python` block of the manual, page by page, and follows every link."""

import lzma
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import clansqt
from clansqt.cli.main import main
from tests.support.parallel_texts import write_translations
from tests.support.proteins import fasta_file, protein_families, taxdump

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FEW_BIBLES = ("Danish", "Norwegian", "Hebrew", "Arabic")


def blocks(page, languages):
    return re.findall(rf"```({languages})\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def write_proteins(folder):
    names, sequences = protein_families(members=7)
    names = [name.replace("Organism 0", "Homo sapiens").replace("Organism 1", "Bacillus subtilis") for name in names]
    fasta_file(folder / "new.fasta", names[-2:], sequences[-2:])
    document = clansqt.settle(clansqt.open_document(fasta_file(folder / "proteins.fasta", names[:-2], sequences[:-2])))
    for name in ("map.clans", "proteins.clans", "Cereblon_829_seq_legacy.clans"):
        clansqt.save(document, folder / name)
    pairs = [(names[row // 7 * 7].split()[0], names[row].split()[0]) for row in range(19)]
    (folder / "result_cluster.tsv").write_text("".join(f"{head}\t{member}\n" for head, member in pairs))
    hit = "80.0\t90\t18\t0\t1\t90\t1\t90\t1e-30\t120"
    (folder / "hits.m8").write_text("".join(f"{head}\t{member}\t{hit}\n" for head, member in pairs))
    shutil.make_archive(folder / "taxdump", "gztar", taxdump(folder / "dump"))


def write_languages(folder):
    ((_, table),) = blocks(ROOT / "docs/first-map-linguist.md", "csv")
    (folder / "words.csv").write_text(table, "utf-8")
    words = clansqt.open_document(folder / "words.csv", measure="ldn")
    clansqt.save(words, folder / "distances.csv")
    (folder / "about.csv").write_text("Name,Branch\nEnglish,Germanic\nGerman,Germanic\nSpanish,Romance\n")
    (folder / "pairs.csv").write_text("A,B,Distance\nEnglish,German,0.4\nEnglish,Dutch,0.3\nGerman,Dutch,0.2\n")
    spanish, english, _ = write_translations(folder / "bibles")
    for text, short, long in (spanish, "a", "Spanish-RV1909"), (english, "b", "English-ASV"):
        text.with_name(f"{long}.txt.xz").write_bytes(lzma.compress(text.read_bytes()))
        text.rename(folder / f"{short}.txt")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Small made-up files under the names that the manual uses."""
    folder = tmp_path_factory.mktemp("inputs")
    write_proteins(folder)
    write_languages(folder)
    shutil.copytree(ROOT / "resources/examples", folder / "resources/examples")
    return folder


def with_data(text, data):
    """All 41 translations would take minutes."""
    Path("few").mkdir(exist_ok=True)
    for name in FEW_BIBLES:
        shutil.copyfile(data / f"bibles/{name}.txt.xz", f"few/{name}.txt.xz")
    return text.replace("$DATA/bibles", "few").replace("$DATA", shlex.quote(str(data)))


def run_line(line):
    program, *words = shlex.split(line)
    if "--program" in words and not shutil.which(words[words.index("--program") + 1]):
        return
    if program == "clansqt":
        assert main(words) == 0, line
    elif shutil.which("sh"):
        subprocess.run(["sh", "-c", line], check=True)
    for flag in {"-o", "-saveto"}.intersection(words):
        assert Path(words[words.index(flag) + 1]).stat().st_size > 50, line


@pytest.mark.parametrize("page", [each for each in PAGES if blocks(each, "sh|python")], ids=lambda page: page.stem)
def test_the_commands_and_snippets_run(page, inputs, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "work"))
    variables = {}
    for language, text in blocks(page, "sh|python"):
        if language == "python":
            exec(text, variables)
            continue
        for line in (with_data(text, request.getfixturevalue("data")) if "$DATA" in text else text).splitlines():
            run_line(line)


def test_the_linguists_first_table_shows_its_branches(inputs):
    document = clansqt.open_document(inputs / "words.csv")
    assert document.groups.name == "Branch"
    branch = document.attribute("Branch").values
    for row in range(document.size):
        others = [other for other in range(document.size) if other != row]
        assert branch[max(others, key=lambda other: document.pairs.value(row, other))] == branch[row]


def test_the_python_page_names_all_that_is_offered():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    for name in clansqt.__all__:
        assert getattr(clansqt, name).__name__ == name
        assert re.search(rf"[`.]{name}\b", page), name


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
