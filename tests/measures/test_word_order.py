"""Folders of translations compared through the command line's own functions: values, cache and Dask."""

import os
import socket
from importlib import import_module

import numpy as np
import pytest

from clansqt.cli.main import main
from clansqt.core.errors import UserError
from clansqt.core.folders import own_folder
from clansqt.core.progress import Cancelled, watched
from clansqt.measures.alignment import pair
from clansqt.measures.distributed import on_cluster, spread
from clansqt.model.arrays import as_rows
from clansqt.workflows.aligning import align
from clansqt.workflows.opening import make_recipe, open_recipe
from clansqt.workflows.representatives import one_for_each
from tests.support.metrics import matrix_document
from tests.support.parallel_texts import Parcel, arrivals_here, write_translations, write_verses


def compared(folder, **options):
    return open_recipe(make_recipe([folder], **options)).document


def values(folder, **options):
    return compared(folder, **options).pairs.condensed().tolist()


def notes(document):
    return " ".join(f"{note.text} {' '.join(note.items)}" for note in document.notes)


@pytest.fixture
def folder(tmp_path):
    write_translations(tmp_path / "texts", 4)
    return tmp_path / "texts"


@pytest.fixture
def aligned_pairs(monkeypatch):
    """Gets an entry for each pair that is really aligned."""
    calls, real = [], pair.aligned
    monkeypatch.setattr(pair, "aligned", lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def test_a_folder_of_verse_files_is_compared_by_edits(folder):
    document = compared(folder)
    assert (document.recipe.measure, document.names) == ("alignment-edits", ("text0", "text1", "text2", "text3"))
    assert 1 > document.pairs.value(0, 1) > document.pairs.value(0, 2) > document.pairs.value(0, 3)
    score = align(folder / "text3.txt", folder / "text0.txt").score
    assert document.pairs.value(0, 3) == pytest.approx(score.edits)
    assert compared(folder, measure="alignment-bigrams").pairs.value(0, 3) == pytest.approx(score.bigrams)


def test_only_new_content_or_settings_cost_alignments(folder, aligned_pairs):
    def cost(**options):
        aligned_pairs.clear()
        compared(folder, **options)
        return len(aligned_pairs)

    assert cost() == 6
    (folder / "text0.txt").rename(folder / "z.txt")
    assert cost() == cost(measure="alignment-bigrams") == 0
    with (folder / "text1.txt").open("a") as text:
        text.write("GEN.2.1 more\n")
    assert cost() == 3
    assert cost(stem_letters=3) == 6


def test_a_cancelled_run_resumes(folder, aligned_pairs):
    def cancel(stage, share):
        if stage == "Aligning translations" and share >= 0.5:
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        compared(folder)
    aligned_pairs.clear()
    assert np.isfinite(values(folder)).all()
    assert len(aligned_pairs) == 3


@pytest.mark.parametrize(
    "damage", [lambda old: old[:-3], lambda old: old.replace(b" 0.", b" 1."), lambda _: b"\xff\0 "]
)
def test_damaged_cache_entries_are_computed_again_once(folder, aligned_pairs, damage):
    expected = values(folder)
    for path in (own_folder("cache") / "alignments").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert values(folder) == expected
    aligned_pairs.clear()
    assert (values(folder), aligned_pairs) == (expected, [])


def test_a_cache_that_cannot_be_written_costs_only_a_note(folder):
    own_folder("cache").write_text("a file in the folder's place")
    assert "could not be kept" in notes(compared(folder))


def test_the_number_of_cores_changes_nothing(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("CLANSQT_CORES", "1")
    expected = values(folder)
    monkeypatch.setenv("CLANSQT_CORES", "4")
    monkeypatch.setenv("CLANSQT_HOME", str(tmp_path / "home"))
    assert values(folder) == expected


def test_texts_without_shared_verses_get_no_value_and_are_named(folder):
    write_verses(folder / "alone.txt", [["word"]] * 5, "REV")
    for name in ("mark1", "mark2"):
        write_verses(folder / f"{name}.txt", [["some", "words"], ["long"] * 401], "MRK")
    document = compared(folder)
    assert document.names[:2] == ("mark1", "mark2") and document.pairs.count == 7
    for expected in ("left out. alone", "no value. mark1 – text0", "unreliable values. mark1 – mark2", "400 words"):
        assert expected in notes(document)


def test_two_texts_without_shared_verses_are_an_error(tmp_path):
    paths = [write_verses(tmp_path / f"{book}.txt", [["word"]], book) for book in ("GEN", "MAT")]
    for call in (lambda: compared(tmp_path), lambda: align(*paths)):
        with pytest.raises(UserError, match="“GEN” and “MAT” share no verses"):
            call()


def test_one_item_is_kept_for_each_value():
    places = np.array([0, 1, 1.5, 9, 20, 21])
    document = matrix_document(np.abs(places - places[:, None]), Language=["en", "en", "en", "de", "", ""])
    assert one_for_each(document, "language").rows.tolist() == [1, 3, 4, 5]
    assert one_for_each(document, "language", as_rows([2])).rows.tolist() == [2, 3, 4, 5]


def test_the_papers_closest_translations(data):
    languages = ("Danish", "Norwegian", "Cebuano", "Tagalog")
    document = compared(data / "bibles", where=[("language", each) for each in languages])
    ordered = sorted(zip(document.pairs.merged.tolist(), *np.triu_indices(4, 1), strict=True), reverse=True)
    assert [(document.names[i], document.names[j]) for _, i, j in ordered[:2]] == [languages[:2], languages[2:]]
    assert ordered[0][0] == pytest.approx(0.90, abs=0.02)


class NotInstalled:
    def __reduce__(self):
        return import_module, ("a_module_that_workers_lack",)


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as started:
        yield started


def test_a_cluster_gives_the_same_values_though_a_worker_is_killed(cluster, tmp_path, monkeypatch, aligned_pairs):
    write_translations(tmp_path / "texts", 8)
    expected = values(tmp_path / "texts")
    monkeypatch.setenv("CLANSQT_HOME", str(tmp_path / "home"))
    aligned_pairs.clear()
    victims = [cluster.workers[0].pid]

    def kill(stage, share):
        if stage == "Aligning translations" and share and victims:
            os.kill(victims.pop(), 9)

    with on_cluster(cluster.scheduler_address), watched(kill):
        assert values(tmp_path / "texts") == expected
    assert not victims and not aligned_pairs


def test_shared_data_travels_once_to_each_worker_and_failures_are_explained(cluster):
    with on_cluster(cluster.scheduler_address):
        starts, processes, arrivals = zip(*spread("Counting", 60, 1, arrivals_here, Parcel()), strict=True)
        assert starts == tuple(range(60)) and set(arrivals) == {1} and os.getpid() not in processes
        with pytest.raises(UserError, match="Every machine needs clansqt"):
            list(spread("Counting", 1, 1, arrivals_here, NotInstalled()))
        results = spread("Counting", 10_000, 1, arrivals_here, Parcel())
        next(results)
        cluster.close()
        with pytest.raises(UserError, match="was lost"):
            list(results)


def test_an_unreachable_scheduler_is_explained(folder, tmp_path, capsys, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("clansqt.measures.dask_cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert main(["compare", str(folder), "--scheduler", address, "-o", str(tmp_path / "out.csv")]) == 1
    assert f"No Dask scheduler answers at “{address}”" in capsys.readouterr().err
