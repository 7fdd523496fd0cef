"""Word lists, cognates, features and texts, against the scripts in tests/measures/scripts.py."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from clansqt.measures.all_pairs import pairs_of
from clansqt.measures.lexical.sounds import transcribed
from clansqt.measures.lexical.vocabulary import vocabulary_of
from clansqt.workflows.evidence import evidence_in
from clansqt.workflows.opening import make_recipe, plan_for, source_for
from tests.benchmarks.harness import CLANSQT, best_time, run_process
from tests.benchmarks.startup import WATCHED, stages
from tests.measures import scripts

ASJP = "asjp/listss18.txt.xz"
SAMPLED_PAIRS = 20_000


def planned(path, **choices):
    recipe = make_recipe(path, **choices)
    return plan_for(source_for(recipe).reading.content, recipe)


def values_from(path, **choices):
    return pairs_of(planned(path, **choices).compare())[0].condensed()


def plain_values(plan, script=scripts.word_similarity):
    """Random pairs, their values, and the seconds that all pairs would take at that pace."""
    vocabulary = vocabulary_of(plan.dataset, plan.rows, plan.settings)
    lists = [
        {meaning: vocabulary.distinct[word] for meaning, word in enumerate(words) if word}
        for words in vocabulary.words.tolist()
    ]
    pairs = np.random.default_rng(0).integers(len(lists), size=(SAMPLED_PAIRS, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]].tolist()
    script(lists[0], lists[1])
    start = time.perf_counter()
    values = [script(lists[first], lists[second]) for first, second in pairs]
    each = (time.perf_counter() - start) / len(pairs)
    return pairs, values, each * len(lists) * (len(lists) - 1) / 2


def bench_words(bench):
    plan = planned(bench.need("data") / ASJP, all_kinds=True)
    results = []
    ours = best_time(lambda: results.append(pairs_of(plan.compare())[0]), repeats=2)
    pairs, values, theirs = plain_values(plan)
    np.testing.assert_allclose([results[0].value(*pair) for pair in pairs[:2000]], values[:2000], atol=1e-9)
    note = f"{ours:.2f} s against {theirs:,.0f} s for {results[0].count:,} pairs"
    bench.report("words on ASJP 18, against rapidfuzz", theirs / ours, "×", at_least=250, note=note)


def bench_words_process(bench):
    path = bench.need("data") / ASJP
    process = run_process(*CLANSQT, "compare", path, "--all-kinds", "-o", bench.scratch / "asjp.clans")
    speedup = plain_values(planned(path, all_kinds=True))[2] / process.seconds
    bench.report("ASJP 18 from file to saved session", speedup, "×", at_least=100, note=f"{process.seconds:.1f} s")
    bench.report("its peak memory", process.megabytes, "MB", at_most=1000)


def bench_words_window(bench):
    """Needs a display. The first launch also compiles."""
    launches = [stages(bench, WATCHED, "settled", bench.need("data") / ASJP)["settled"] for _ in range(2)]
    bench.report("ASJP 18 from launch to a settled map", launches[1], "s", note=f"first {launches[0]:.1f} s")


def bench_ldn(bench):
    plan = planned(bench.need("data") / ASJP, measure="ldn", all_kinds=True)
    vocabulary = vocabulary_of(plan.dataset, plan.rows, plan.settings)
    words = np.array(vocabulary.distinct, dtype=object)[vocabulary.words]
    results = {}
    ours = best_time(lambda: results.update(ours=pairs_of(plan.compare())[0].condensed()), repeats=2)
    theirs = best_time(lambda: results.update(theirs=scripts.all_ldn(words)), repeats=1)
    np.testing.assert_allclose(results["ours"], results["theirs"], atol=1e-5)
    note = f"{ours:.2f} s against {theirs:.2f} s"
    bench.report("ldn on ASJP 18, against rapidfuzz on all cores", theirs / ours, "×", note=note)


def bench_ldnd(bench):
    plan = planned(bench.need("data") / ASJP, measure="ldnd", all_kinds=True)
    ours = best_time(lambda: pairs_of(plan.compare()), repeats=1)
    theirs = plain_values(plan, scripts.ldn_and_ldnd)[2]
    bench.report("ldnd on ASJP 18, against rapidfuzz", theirs / ours, "×", note=f"{ours:.2f} s against {theirs:,.0f} s")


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


def asjp_lines(forms):
    return "".join(f"{item} m\t{word} //\n" for item, word in enumerate(transcribed(forms, "ipa", "asjp").words, 1))


def write_inputs(folder, size, meanings=200):
    """Random lists in IPA with their cognate sets, in each format. Returns the paths by format."""
    random = np.random.default_rng(0)
    syllables = [onset + vowel for onset in ("p", "tʰ", "k", "m", "ŋ", "ʃ", "t͡s", "l", "") for vowel in "aeiɔuə"]
    parts = random.choice([*syllables, *[""] * 20], (size, meanings, 3)).astype(object)
    forms, sets = parts.sum(axis=2) + "n", random.geometric(0.3, (size, meanings)).clip(max=9)
    cells = [(row, meaning, forms[row, meaning], sets[row, meaning]) for row, meaning in np.ndindex(sets.shape)]
    binary = (sets[:, :, None] == np.arange(1, 10)).reshape(size, -1).astype(int).astype(str)
    files = {
        "LingPy": (
            "words.qlc",
            "ID\tDOCULECT\tCONCEPT\tIPA\tCOGID",
            *(f"{at}\tL{row}\tm{meaning}\t{form}\t{own}" for at, (row, meaning, form, own) in enumerate(cells)),
        ),
        "CLDF words": (
            "words/forms.csv",
            "ID,Language_ID,Parameter_ID,Form,Cognateset_ID",
            *(f"{at},L{row},m{meaning},{form},{own}" for at, (row, meaning, form, own) in enumerate(cells)),
        ),
        "CLDF features": (
            "features/values.csv",
            "ID,Language_ID,Parameter_ID,Value",
            *(f"{at},L{row},f{meaning},{own}" for at, (row, meaning, _, own) in enumerate(cells)),
        ),
        "NEXUS": (
            "sets.nex",
            f"#NEXUS\nbegin data; dimensions ntax={size} nchar={9 * meanings}; matrix",
            *(f"L{row} {''.join(states)}" for row, states in enumerate(binary)),
            "; end;",
        ),
        "ASJP": (
            "lists.txt",
            *(f"L{row}{{A.B|}}\n" + asjp_lines(forms[row, :100].tolist()) for row in range(size)),
        ),
        **{row: (f"texts/{row}.txt", *[" ".join(forms[row]) + "."] * 10) for row in range(size)},
    }
    for name, *lines in files.values():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines), "utf-8")
    return {key: folder / name for key, (name, *_) in files.items() if isinstance(key, str)} | {
        "texts": folder / "texts"
    }


def bench_sweep(bench):
    """150 languages with 200 meanings, and ten times as many languages, which is 100 times as many pairs."""
    inputs = [write_inputs(bench.scratch / f"sweep-{size}", size) for size in (150, 1500)]

    def sweep(what, work, arguments):
        small, large = (best_time(partial(work, each), repeats=2) for each in arguments)
        bench.report(what, large, "s", note=f"{large / small:.0f}× the {small:.3f} s of a tenth")

    for name in inputs[0]:
        sweep(f"reading {name}", planned, [paths[name] for paths in inputs])
    cases = [("LingPy", measure, {}) for measure in ("cognates", "words", "ldn", "ldnd")]
    cases += [("LingPy", "ldn", {"sounds": "segments"}), ("NEXUS", "cognates", {}), ("CLDF features", "features", {})]
    cases += [("texts", "digrams", {}), ("texts", "odds", {}), ("texts", "digrams", {"alphabet": "own"})]
    for name, measure, options in cases:
        plans = [planned(paths[name], measure=measure, **options) for paths in inputs]
        what = " ".join([measure, *options.values(), "on", name])
        # A copy of the data set, so that its transcription is not remembered.
        sweep(what, lambda plan: pairs_of(replace(plan, dataset=replace(plan.dataset)).compare()), plans)
        sweep("  its evidence", lambda plan: evidence_in(plan, 0, 1), plans)
