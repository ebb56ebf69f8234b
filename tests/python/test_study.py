"""Every way of giving the same data makes the same study; what is ambiguous is refused."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hgcn

TYPES = ("disease", "mirna")
PAIRS = [("d1", "m1"), ("d1", "m3"), ("d2", "m2"), ("d3", "m1")]
LINKS = pd.DataFrame(PAIRS, columns=TYPES)
MATRIX = pd.crosstab(LINKS["disease"], LINKS["mirna"])


def pairs_of(study):
    return list(study.links.itertuples(index=False, name=None))


def content(study):
    """Everything that a model can see of a study."""
    return pickle.dumps(hgcn.train(study, "degree"))


TWINS = {
    "tuples": PAIRS,
    "array of text": np.array(PAIRS),
    "categoricals": LINKS.astype(pd.CategoricalDtype(["unused", *MATRIX.index, *MATRIX.columns])),
    "objects": LINKS.astype(object),
    "bytes": LINKS.map(str.encode),
    "columns swapped": LINKS[["mirna", "disease"]],
    "other columns": LINKS.assign(note=[[1], None, np.nan, {}]),
    "shuffled with repeats": pd.concat([LINKS, LINKS]).sample(frac=1, random_state=0),
    "an index of names": LINKS.set_index("disease"),
    "an index that is also a column": LINKS.set_index("disease", drop=False),
    "an index of row labels": LINKS.set_axis(list("wxyz")),
    "a series": LINKS.set_index("disease")["mirna"],
    "counts by pair": LINKS.groupby(list(TYPES)).size(),
    "a dict of lists": {"d1": ["m1", "m3"], "d2": "m2", "d3": ["m1"]},
    "a cross table": MATRIX,
    "a cross table the other way round": MATRIX.T,
    "a table of flags": MATRIX.rename_axis(index=None, columns=None) > 0,
    "a declared matrix": {"file": MATRIX.reset_index(), "format": "matrix"},
    "stray spaces": LINKS.assign(mirna=LINKS["mirna"] + "\xa0"),
    "a filter": {
        "file": pd.DataFrame(
            [(*pair, 900) for pair in PAIRS] + [("d9", "m9", 1)], columns=[*TYPES, "score"]
        ),
        "where": "score >= 700",
    },
}


@pytest.mark.parametrize("name", TWINS)
def test_links_in_memory(name):
    assert pairs_of(hgcn.Study(TWINS[name], TYPES)) == PAIRS


FILES = {
    "mark.csv": b"\xef\xbb\xbfdisease;mirna\r\nd1;m1\r\nd1;m3\r\nd2;m2\r\nd3;m1",
    "bare.tsv": b"d1\tm1\nd1\tm3\nd2\tm2\nd3\tm1\n",
    "comments.txt": b"# made today\n#miRNA\tDisease\nm1\td1\nm3\td1\nm2\td2\nm1\td3\n",
    "packed.csv.gz": gzip.compress(LINKS.to_csv(index=False).encode()),
    "with space é.csv": LINKS.to_csv(index=False, quoting=1).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_links_in_files(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    assert pairs_of(hgcn.Study(tmp_path / name, TYPES)) == PAIRS


def test_links_in_a_workbook(tmp_path):
    LINKS.to_excel(tmp_path / "links.xlsx", index=False)
    assert pairs_of(hgcn.Study("links.xlsx", TYPES, root=tmp_path)) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.csv.gz", FILES["packed.csv.gz"][:-12], "cut.csv.gz"),
        ("page.csv", b"<!DOCTYPE html><html><body>Not found</body></html>", "web page"),
        ("empty.csv", b"", "empty"),
        ("latin.csv", b"disease,mirna\nd1,m1\nSj\xf6gren,m1\n", r"latin.csv:3.*encoding"),
    ],
)
def test_broken_files(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(hgcn.InputError, match=cause):
        hgcn.Study(tmp_path / name, TYPES)


def test_identifiers_are_text():
    spelled = ["NA", "007", "7", "MESH:D001943", "d001943", "Breast Neoplasms", "breast neoplasms"]
    study = hgcn.Study([(each, "7") for each in spelled], TYPES)
    assert set(study.nodes("disease")) == {"NA", "007", "7", "MESH:D001943", "Breast Neoplasms"}
    assert list(study.nodes("mirna")) == ["7"]


@pytest.mark.parametrize("dtype", ["float64", "float32", "Int64", "category", "str"])
def test_numeric_identifiers_match_whatever_their_type(dtype):
    def with_genes(genes):
        table = pd.DataFrame({"disease": ["d1", "d2"], "gene": genes})
        return hgcn.Study(LINKS, networks={("disease", "gene"): table})

    assert content(with_genes(pd.Series([7157, 1000000]).astype(dtype))) == content(
        with_genes(["7157", "1000000"])
    )


def test_integers_too_large_for_a_float_stay_apart():
    study = hgcn.Study(pd.DataFrame({"a": [2**60, 2**60 + 1], "b": [1, 2]}))
    assert list(study.nodes("a")) == [str(2**60), str(2**60 + 1)]


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_identifier_is_counted_and_never_a_node(missing):
    study = hgcn.Study(pd.DataFrame([*PAIRS, ("d1", missing)], columns=TYPES))
    assert pairs_of(study) == PAIRS
    counts = study.summary.loc["links"]
    assert (counts["rows"], counts["kept"]) == (5, 4)


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, sparse.coo_matrix, sparse.lil_array])
def test_a_matrix_keeps_its_shape_and_order(make):
    matrix = np.random.default_rng(0).random((12, 15)) < 0.3
    matrix[10] = matrix[:, 2] = False
    study = hgcn.Study(make(matrix.astype(np.int8)), TYPES)
    np.testing.assert_array_equal(study.adjacency().toarray(), matrix)
    scores = hgcn.train(study, "degree").score_matrix()
    np.testing.assert_array_equal(
        scores[:, 0].argsort(stable=True), matrix.sum(1).argsort(stable=True)
    )


def test_lists_of_nodes_name_the_axes_of_arrays():
    nodes = {"disease": ["d3", "d1", "d2"], "mirna": np.array(["m1", "m2", "m3"])}
    values = np.array([[1.5, 2], [3, 5], [8, 1]])
    arrays = hgcn.Study(
        MATRIX.loc[nodes["disease"]].to_numpy(), TYPES, nodes=nodes, features={"disease": values}
    )
    frames = hgcn.Study(LINKS, features={"disease": pd.DataFrame(values, nodes["disease"])})
    assert content(arrays) == content(frames)


def test_side_data_in_each_form():
    profiles = pd.DataFrame({"a": [0.5, np.nan], "b": [2, 3], "c": [1.0, 0]}, ["m1", "m2"])
    letters = {"m1": "ACGU", "m2": "GGCC"}
    by_index = hgcn.Study(
        LINKS,
        features={"mirna": profiles},
        sequences={"mirna": letters},
        groups={"mirna": {"m1": ["x", "y"]}},
    )
    by_column = hgcn.Study(
        LINKS,
        features={"mirna": profiles.reset_index()},
        sequences={"mirna": pd.Series(letters).rename_axis("mirna").reset_index(name="sequence")},
        groups={"mirna": [("m1", "x"), ("m1", "y")]},
    )
    assert content(by_index) == content(by_column) != content(hgcn.Study(LINKS))
    assert np.isfinite(hgcn.train(by_index, "gclmi", epochs=2).score_matrix()).all()


def test_dates_split_by_time():
    dated = LINKS.assign(
        when=pd.to_datetime(["2019-01-01", "2021-06-01", "2018-03-01", "2017-01-01"])
    )
    study = hgcn.Study(dated, date="when")
    result = hgcn.evaluate(study, "degree", split="time", cutoff=pd.Timestamp("2020-01-01"))
    assert result.folds[list(TYPES)].to_numpy().tolist() == [["d1", "m3"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"links": LINKS.iloc[:0]}, "no rows|empty"),
        ({"links": PAIRS}, "types"),
        ({"links": 5, "types": TYPES}, "expected a path"),
        ({"links": "absent.csv", "types": TYPES}, "absent.csv"),
        ({"links": LINKS, "types": TYPES, "columns": ["disease", "rna"]}, "disease.*mirna"),
        ({"links": np.full((3, 3), 0.5), "types": TYPES}, "only 0 and 1"),
        ({"links": np.eye(3), "types": TYPES, "nodes": {"mirna": ["a"]}}, "list of 3 names"),
        ({"links": LINKS, "feature": {}, "requires": "gene"}, "did you mean"),
        ({"links": LINKS, "features": MATRIX}, "dict from node type"),
        ({"links": LINKS, "features": {"mirna": {"m1": [np.inf]}}}, "inf"),
        ({"links": LINKS, "features": {"mirna": {"m1": ["high"]}}}, "high"),
        ({"links": LINKS, "features": {"mirna": {"x1": [1.0]}}}, "x1"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(hgcn.InputError, match=cause) as raised:
        hgcn.Study(**arguments)
    assert isinstance(raised.value, ValueError)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_frames_and_a_config_give_one_study(study, config, command):
    from_files = hgcn.Study.from_config(config, set={"seed": 0})
    assert content(from_files) == content(study) == content(pickle.loads(pickle.dumps(from_files)))
    assert hgcn.check(config) == from_files.check()
    assert command("check", config).startswith(from_files.check())
    assert study.names("disease")["d03"] == "Illness d03"


def test_hiding_links_keeps_the_candidates(study):
    fewer = study.without_links(study.links[study.links["disease"] == "d00"])
    assert fewer.shape == study.shape
    assert pairs_of(fewer) == [pair for pair in pairs_of(study) if pair[0] != "d00"]
