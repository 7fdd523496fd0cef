"""Word lists, cognates, features and texts, against the scripts in tests/measures/scripts.py."""

import time

import numpy as np

from clansqt.measures.all_pairs import pairs_of
from clansqt.measures.vocabulary import vocabulary_of
from clansqt.workflows.opening import make_recipe, plan_for, source_for
from tests.benchmarks.harness import CLANSQT, best_time, run_process
from tests.measures import scripts

ASJP = "asjp/listss18.txt.xz"
SAMPLED_PAIRS = 20_000


def planned(path, **choices):
    recipe = make_recipe(path, **choices)
    return plan_for(source_for(recipe).reading.content, recipe)


def values_from(path, **choices):
    return pairs_of(planned(path, **choices).compare())[0].condensed()


def plain_words(plan):
    """Random pairs, their values, and the seconds that all pairs would take at that pace."""
    vocabulary = vocabulary_of(plan.dataset, plan.rows, plan.settings)
    lists = [
        {meaning: vocabulary.distinct[word] for meaning, word in enumerate(words) if word}
        for words in vocabulary.words.tolist()
    ]
    pairs = np.random.default_rng(0).integers(len(lists), size=(SAMPLED_PAIRS, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]].tolist()
    scripts.word_similarity(lists[0], lists[1])
    start = time.perf_counter()
    values = [scripts.word_similarity(lists[first], lists[second]) for first, second in pairs]
    each = (time.perf_counter() - start) / len(pairs)
    return pairs, values, each * len(lists) * (len(lists) - 1) / 2


def bench_words(bench):
    plan = planned(bench.need("data") / ASJP, all_kinds=True)
    results = []
    ours = best_time(lambda: results.append(pairs_of(plan.compare())[0]), repeats=2)
    pairs, values, theirs = plain_words(plan)
    np.testing.assert_allclose([results[0].value(*pair) for pair in pairs[:2000]], values[:2000], atol=1e-9)
    note = f"{ours:.2f} s against {theirs:,.0f} s for {results[0].count:,} pairs"
    bench.report("words on ASJP 18, against rapidfuzz", theirs / ours, "×", at_least=250, note=note)


def bench_words_process(bench):
    path = bench.need("data") / ASJP
    process = run_process(*CLANSQT, "compare", path, "--all-kinds", "-o", bench.scratch / "asjp.clans")
    speedup = plain_words(planned(path, all_kinds=True))[2] / process.seconds
    bench.report("ASJP 18 from file to saved session", speedup, "×", at_least=100, note=f"{process.seconds:.1f} s")
    bench.report("its peak memory", process.megabytes, "MB", at_most=1000)


def bench_levenshtein(bench):
    for measure in ("ldn", "ldnd"):
        plan = planned(bench.need("data") / ASJP, measure=measure, all_kinds=True)
        seconds = best_time(lambda plan=plan: pairs_of(plan.compare()), repeats=1)
        bench.report(f"{measure} on ASJP 18", seconds, "s")


def against_script(bench, what, ours, script):
    results = {}
    our_time = best_time(lambda: results.update(ours=ours()))
    their_time = best_time(lambda: results.update(theirs=script()), repeats=2)
    np.testing.assert_allclose(results["ours"], results["theirs"], atol=1e-9)
    note = f"{our_time:.2f} s against {their_time:.2f} s"
    bench.report(f"{what}, from files to values", their_time / our_time, "×", at_least=5, note=note)


def bench_cognates(bench):
    path = bench.need("data") / "cognates/iecor/cldf-metadata.json"
    against_script(bench, "cognates on IE-CoR", lambda: values_from(path), lambda: scripts.cognate_distances(path))


def bench_features(bench):
    path = bench.need("data") / "wals/StructureDataset-metadata.json"
    ours, script = lambda: values_from(path, min_features=1), lambda: scripts.feature_distances(path, 1)
    against_script(bench, "features on all of WALS", ours, script)


def bench_digrams(bench):
    """Each text is one of the UDHR's translations, with its lines drawn at random."""
    folder = bench.scratch / "texts"
    if not folder.exists():
        sources = [path.read_text("utf-8").splitlines() for path in sorted(bench.need("data").glob("udhr/*.txt"))]
        random = np.random.default_rng(0)
        folder.mkdir()
        for number in range(5000):
            lines = sources[number % len(sources)]
            drawn = (lines[line] for line in random.integers(len(lines), size=len(lines)))
            (folder / f"{number:04}.txt").write_text("\n".join(drawn), "utf-8")
    ours, script = lambda: values_from(folder), lambda: scripts.digram_distances(folder)
    against_script(bench, "digrams on 5,000 texts", ours, script)
