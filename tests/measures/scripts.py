"""What a capable user would write: the references of the tests, and the baselines of the benchmarks."""

import re
from collections import defaultdict

import numpy as np


def sigma_table(first, second):
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    distances = cdist(first, second, scorer=Levenshtein.distance)
    lengths = [np.array([len(word) for word in words]) for words in (first, second)]
    return distances, np.maximum.outer(*lengths), np.add.outer(*lengths)


def shared_words(first, second):
    """Each list maps meanings to strings of sounds."""
    shared = [meaning for meaning in first if meaning in second]
    return [first[meaning] for meaning in shared], [second[meaning] for meaning in shared]


def word_similarity(first, second):
    first, second = shared_words(first, second)
    if not first:
        return np.nan
    distances, longer, summed = sigma_table(first, second)
    sigma = 2 * (longer - distances) / summed
    at_least = sigma.size - np.searchsorted(np.sort(sigma, axis=None), sigma.diagonal())
    return -np.log(at_least / sigma.size).sum()


def ldn_and_ldnd(first, second):
    first, second = shared_words(first, second)
    if not first:
        return np.nan, np.nan
    distances, longer, _ = sigma_table(first, second)
    normalised = distances / longer
    same, others = normalised.diagonal().mean(), normalised[~np.eye(len(first), dtype=bool)]
    return same, same / others.mean() if others.any() else np.nan


def all_ldn(words):
    """`words` is (languages, meanings), with "" for a gap."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist
    from scipy.spatial.distance import squareform

    sums = np.zeros((len(words), len(words)), np.float32)
    for column in words.T:
        distinct, places = np.unique(column, return_inverse=True)
        distances = cdist(distinct, distinct, scorer=Levenshtein.normalized_distance, workers=-1)
        distances[distinct == ""] = distances[:, distinct == ""] = 0
        sums += distances[places][:, places]
    known = (words != "").astype(np.float32)
    return squareform(sums / (known @ known.T), checks=False)


def cognate_distances(metadata):
    from pycldf import Dataset
    from scipy.spatial.distance import squareform

    data = Dataset.from_metadata(metadata)
    rows = {each["id"]: row for row, each in enumerate(data.iter_rows("LanguageTable", "id"))}
    cells = {
        form["id"]: (rows[form["languageReference"]], form["parameterReference"])
        for form in data.iter_rows("FormTable", "id", "languageReference", "parameterReference")
    }
    members = defaultdict(lambda: defaultdict(list))
    for cognate in data.iter_rows("CognateTable", "formReference", "cognatesetReference"):
        row, meaning = cells[cognate["formReference"]]
        members[meaning][cognate["cognatesetReference"]].append(row)
    columns = {meaning: column for column, meaning in enumerate(members)}
    attested = np.zeros((len(rows), len(columns)))
    for row, meaning in cells.values():
        if meaning in columns:
            attested[row, columns[meaning]] = 1
    shared = np.zeros((len(rows), len(rows)))
    for sets in members.values():
        has = np.zeros((len(rows), len(sets)))
        for column, languages in enumerate(sets.values()):
            has[languages, column] = 1
        shared += has @ has.T > 0
    with np.errstate(invalid="ignore"):
        return squareform(1 - shared / (attested @ attested.T), checks=False)


def feature_distances(metadata, min_features):
    from pycldf import Dataset
    from scipy.spatial.distance import squareform
    from scipy.stats import entropy
    from scipy.stats.contingency import crosstab

    data = Dataset.from_metadata(metadata)
    languages = list(data.iter_rows("LanguageTable", "id"))
    rows = {each["id"]: row for row, each in enumerate(languages)}
    columns = {each["id"]: column for column, each in enumerate(data.iter_rows("ParameterTable", "id"))}
    values = np.zeros((len(rows), len(columns)), dtype=int)
    for each in data.iter_rows("ValueTable", "languageReference", "parameterReference", "value"):
        values[rows[each["languageReference"]], columns[each["parameterReference"]]] = int(each["value"])
    kept = (values > 0).sum(axis=1) >= min_features
    values, families = values[kept], np.array([each["Family"] or each["id"] for each in languages])[kept]
    known = (values > 0).astype(float)
    weights, indicators = np.zeros(len(columns)), []
    for feature, column in enumerate(values.T):
        indicators.append(column[:, None] == np.unique(column[column > 0]))
        if column.any():
            counts = crosstab(column[column > 0], families[column > 0]).count
            apart = entropy(counts.sum(0), base=2) + entropy(counts.sum(1), base=2)
            weights[feature] = apart - entropy(counts.ravel(), base=2)
    has = np.hstack(indicators).astype(float)
    same = (has * np.repeat(weights, [each.shape[1] for each in indicators])) @ has.T
    with np.errstate(invalid="ignore", divide="ignore"):
        distances = 1 - same / ((known * weights) @ known.T)
    distances[known @ known.T < 10] = np.nan
    return squareform(distances, checks=False)


def digram_shares(text):
    from anyascii import anyascii

    letters = " ".join(re.sub(r"[^a-z\s]", "", anyascii(text).lower()).split())
    symbols = np.frombuffer(letters.encode(), np.uint8).astype(int) % 32
    counts = np.bincount(symbols[:-1] * 27 + symbols[1:], minlength=27 * 27)
    return counts / counts.sum()


def digram_distances(folder):
    from scipy.spatial.distance import pdist

    return pdist([digram_shares(path.read_text("utf-8")) for path in sorted(folder.glob("*.txt"))])
