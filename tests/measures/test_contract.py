"""What holds for every measure of word lists, cognates, features and texts."""

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.measures import all_pairs
from clansqt.measures.all_pairs import full_rows, pairs_of, whole
from clansqt.measures.registry import measure_named
from clansqt.model.pairs import Kind
from tests.measures.making import lists_of, random_words, table_of, texts_of

SIZE = 40
ALL = np.arange(SIZE, dtype=np.int32)
WORDS = random_words(SIZE - 1, 20, gaps=0.03)
WORDS.append(WORDS[0])
INITIALS = [[word[:1] for word in row] for row in WORDS]
DATA = {
    **dict.fromkeys(("words", "ldn", "ldnd", "cognates"), lambda order: lists_of(*rows_of(order, WORDS, INITIALS))),
    **dict.fromkeys(("features", "features-sum"), lambda order: table_of(*rows_of(order, INITIALS))),
    **dict.fromkeys(("digrams", "odds"), lambda order: texts_of(*(" ".join(WORDS[row]) for row in order))),
}

pytestmark = pytest.mark.parametrize("name", DATA)


def rows_of(order, *tables):
    return [[table[row] for row in order] for table in tables]


def comparison(name, order=ALL, chosen=ALL):
    measure, dataset = measure_named(name), DATA[name](order)
    assert name in dataset.measures
    return measure.compare(dataset, chosen, measure.settings())


def square(name, order=ALL, chosen=ALL):
    return np.vstack(list(full_rows(comparison(name, order, chosen).values)))


def test_the_streamed_matrix_is_symmetric_and_equals_the_stored_one(name):
    values = square(name)
    assert np.isfinite(values).all()
    np.testing.assert_array_equal(values, values.T)
    np.testing.assert_array_equal(whole(comparison(name).values).values, values[np.triu_indices(SIZE, 1)])


def test_a_copy_is_closest(name):
    kind, values = comparison(name).values.kind, square(name)
    assert kind.closeness(values[0, 1:]).argmax() == SIZE - 2
    assert values[0, -1] == (0 if kind is Kind.DISTANCE else values[0, 0])


def test_the_order_of_the_items_does_not_matter(name):
    order = np.random.default_rng(0).permutation(SIZE)
    np.testing.assert_allclose(square(name, order), square(name)[np.ix_(order, order)], rtol=1e-12)


def test_a_filter_gives_what_those_items_give_alone(name):
    chosen = ALL[1::3]
    assert comparison(name, chosen=chosen).rows.tolist() == chosen.tolist()
    np.testing.assert_allclose(square(name, chosen=chosen), square(name, chosen, ALL[: len(chosen)]), rtol=1e-12)


def test_the_number_of_cores_does_not_matter(name, monkeypatch):
    results = []
    for cores in "13":
        monkeypatch.setenv("CLANSQT_CORES", cores)
        results.append(square(name))
    np.testing.assert_array_equal(*results)


def test_one_item_is_refused(name):
    with pytest.raises(UserError, match="Fewer than two"):
        comparison(name, chosen=ALL[:1])


def test_it_can_be_cancelled(name):
    def cancel(stage, share):
        if share:
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        pairs_of(comparison(name))


def test_too_large_a_matrix_is_thinned_visibly(name, monkeypatch):
    monkeypatch.setattr(all_pairs, "MOST_PAIRS", 100)
    monkeypatch.setattr(all_pairs, "THINNED_PAIRS", 3 * SIZE)
    pairs, notes = pairs_of(comparison(name))
    assert "3 closest partners" in notes[-1].text
    assert pairs.count <= 3 * SIZE
    closeness = pairs.kind.closeness(square(name))
    for row in ALL:
        kept = pairs.kind.closeness([pairs.value(row, other) for other in np.delete(ALL, row)])
        assert sorted(kept[~np.isnan(kept)])[-3:] == sorted(np.delete(closeness[row], row))[-3:]


def test_the_evidence_names_the_pair_and_bears_out_its_value(name):
    measure = measure_named(name)
    evidence, value = measure.evidence(DATA[name](ALL), ALL, measure.settings(), 3, 7), square(name)[3, 7]
    assert evidence.columns[1:3] == ("L3", "L7")
    assert {len(row) for row in evidence.rows} == {len(evidence.columns)}
    last = [row[-1] for row in evidence.rows]
    if name == "cognates":
        assert last.count("") / len(last) == value
    elif name == "words":
        assert f"{value:.2f}" in evidence.summary
    elif name.startswith("ldn"):
        assert f"{square('ldn')[3, 7]:.3f}" in evidence.summary
    elif name.startswith("features"):
        assert len(last) == square("features-sum")[3, 7]
    else:
        shares = [float(each.removesuffix("%")) for each in last]
        assert shares == sorted(shares, reverse=True)


def test_a_bootstrap_replicate_follows_its_seed(name):
    measure, dataset = measure_named(name), DATA[name](ALL)
    if name in ("digrams", "odds"):
        assert measure.resampled is None
        return
    first, again, other = (
        whole(measure.resampled(dataset, ALL, measure.settings(), np.random.default_rng(seed)).values).values
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)
    assert np.corrcoef(first, whole(comparison(name).values).values)[0, 1] > 0.5
