"""Cancel at each moment at which slow work can be cancelled."""

import itertools

import pytest

from clansqt.core.progress import Cancelled, watched
from clansqt.workflows.clusters import with_clusters
from clansqt.workflows.figures import export_figure
from clansqt.workflows.layout import settle
from clansqt.workflows.opening import open_document
from clansqt.workflows.phylogenies import save_network, save_tree
from clansqt.workflows.saving import save
from tests.support.documents import described, families


def reopened(suffix):
    def work(document, path):
        save(document, source := path.parent.with_suffix(suffix))
        save(open_document(source), path)

    return work


JOBS = {
    **{f"saved{suffix}": save for suffix in (".clans", ".csv", ".tsv", ".phy", ".nex", ".graphml", ".fasta")},
    **{f"figure{suffix}": export_figure for suffix in (".png", ".svg")},
    **{f"from {suffix[1:]}.tsv": reopened(suffix) for suffix in (".clans", ".fasta")},
    "settled.clans": lambda document, path: save(settle(document, seed=1), path),
    "clusters.clans": lambda document, path: save(with_clusters(document), path),
    "tree.nwk": save_tree,
    "network.nex": save_network,
}


def cancelling_after(reports):
    counter = itertools.count()

    def watcher(stage, share):
        if next(counter) >= reports:
            raise Cancelled

    return watched(watcher)


@pytest.mark.parametrize("name", JOBS)
def test_cancel_leaves_the_old_file_and_spoils_no_later_attempt(tmp_path, name):
    (path := tmp_path / "out" / name).parent.mkdir()
    JOBS[name](described(families()), path)
    expected, document = path.read_bytes(), described(families())
    path.write_bytes(b"old")
    for reports in itertools.count():
        try:
            with cancelling_after(reports):
                JOBS[name](document, path)
            break
        except Cancelled:
            assert list(path.parent.iterdir()) == [path]
            assert path.read_bytes() == b"old"
    assert reports > 0
    assert path.read_bytes() == expected
