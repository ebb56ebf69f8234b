import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hgcn


@pytest.fixture(scope="module")
def model(study):
    return hgcn.train(study, "hgcnmda", epochs=30, seed=3)


def test_a_shortlist_is_the_best_unknown_scores(model, study):
    shortlist = model.predict("illness D04", top=5)
    known = study.links.query("disease == 'd04'")["mirna"]
    best = model.scores("d04").iloc[0].drop(known).nlargest(5)
    assert list(shortlist.columns[:4]) == ["disease", "mirna", "score", "rank"]
    assert shortlist["mirna"].tolist() == best.index.tolist()
    assert shortlist["rank"].dtype == np.int64
    np.testing.assert_allclose(shortlist["score"], best, rtol=1e-5)


def test_all_pairs_and_validation(model, study):
    everything = model.predict(all=True)
    assert len(everything) == np.prod(study.shape) - len(study.links)
    asked = pd.DataFrame({"mirna": ["m05", "m99", "m01"], "disease": ["d02", "d02", "d00"]})
    scored = model.predict(pairs=asked)
    assert scored["score"].isna().tolist() == [False, True, False]
    assert scored["score"][2] == pytest.approx(model.scores().loc["d00", "m01"], rel=1e-5)
    checked = model.predict("d00", top=3, validate=everything.iloc[[1, -1], :2])
    assert checked["validated"].tolist() == [False, True, False]
    assert checked.attrs["notes"]


def test_a_new_node_from_genes_or_a_profile(model, study, tables):
    genes = tables["disease_gene"].query("disease == 'd01'")["gene"]
    for given in (genes, genes.tolist(), set(genes), genes.to_numpy(float)):
        twin = model.predict(new="disease", genes=given, top=0).set_index("mirna")["score"]
        np.testing.assert_allclose(twin.sort_index(), model.scores("d01").iloc[0], atol=1e-4)

    gclmi = hgcn.train(study, "gclmi", epochs=20)
    profile = tables["profiles"].loc["m00"]
    forms = (
        profile,
        profile[::-1],
        profile.tolist(),
        profile.to_numpy(),
        tables["profiles"].iloc[:1],
    )
    first, *others = (gclmi.predict(new="mirna", id="m", profile=each)["score"] for each in forms)
    assert all(first.equals(other) for other in others)
    with pytest.raises(hgcn.InputError, match="profile"):
        gclmi.predict(new="disease", genes=genes)


def test_the_default_model_explains_itself(study):
    model = hgcn.train(study, epochs=30, members=2, threads=1)
    disease, mirna, score = model.predict("d00").iloc[0, :3]
    why = hgcn.explain(model, mirna, disease)
    assert model.name == "fusion"
    assert why.pair["score"][0] == pytest.approx(score, rel=1e-5)
    assert not why.evidence.empty
    assert not why.shared.empty
    assert mirna in str(why)


def test_models_pass_between_python_and_the_command(config, command, tmp_path):
    model = hgcn.train(hgcn.Study.from_config(config))
    assert (model.name, model.seed, len(model.curves)) == ("gclmi", 7, 20)
    model.save(tmp_path / "python.safetensors")
    command("train", config, "--out", tmp_path / "command.safetensors")
    loaded = hgcn.load(tmp_path / "command.safetensors")
    np.testing.assert_array_equal(loaded.score_matrix(), model.score_matrix())

    printed = command("predict", tmp_path / "python.safetensors", "--for", "d02")
    table = pd.read_csv(io.StringIO(printed), sep="\t")
    ours = hgcn.predict(tmp_path / "command.safetensors", "d02")
    assert list(table.columns) == list(ours.columns)
    pd.testing.assert_frame_equal(table.iloc[:, :4], ours.iloc[:, :4], check_dtype=False)


def test_a_damaged_model_file_is_refused(model, tmp_path):
    file = tmp_path / "model.safetensors"
    model.save(file)
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(hgcn.InputError, match=r"model\.safetensors"):
        hgcn.load(file)


def test_a_model_pickles_and_serves_threads(model):
    copy = pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(4) as threads:
        for scores in threads.map(lambda _: copy.score_matrix(), range(8)):
            np.testing.assert_array_equal(scores, model.score_matrix())


def test_arrays_are_labelled_and_are_copies(model):
    rows, columns = model.embeddings("disease"), model.embeddings("mirna")
    decoder = model.weights()["decoder.weight"]
    product = rows.to_frame() @ decoder @ columns.to_frame().T
    pd.testing.assert_frame_equal(product, model.scores(), atol=1e-4)
    decoder[:] = 0
    assert model.weights()["decoder.weight"].any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model: model.predict("Ilness d04"), "did you mean.*Illness d04"),
        (lambda model: model.predict("d04", top=-1), "top"),
        (lambda model: model.predict(), "."),
        (lambda model: model.scores(columns=["d04"]), "mirna"),
        (lambda model: model.embeddings("protein"), "disease"),
        (lambda model: hgcn.train(model.study, "hgcnmda", epoch=3), "did you mean 'epochs'"),
        (lambda model: hgcn.train(model.study, "gclmi", epochs=0), "epochs"),
        (lambda model: hgcn.train(model.study, "gclm"), "did you mean 'gclmi'"),
        (lambda model: hgcn.train(model.study, "degree", device="cuda:99"), "cuda:99"),
        (lambda model: hgcn.train(model.study, "degree").embeddings("mirna"), "no embeddings"),
    ],
)
def test_bad_requests(model, call, cause):
    with pytest.raises(hgcn.InputError, match=cause):
        call(model)


def test_divergence_is_an_error_but_not_the_input_kind(study):
    with pytest.raises(hgcn.Error, match="diverged") as raised:
        hgcn.train(study, "gclmi", learning_rate=1e30)
    assert not isinstance(raised.value, hgcn.InputError)


def test_node2vec_takes_edges_and_matrices():
    cliques = np.pad(np.kron(np.eye(2), np.ones((6, 6))) - np.eye(12), (0, 1))
    options = {"dimensions": 8, "walks": 40, "length": 20, "cache": "off"}
    by_matrix = hgcn.node2vec(sparse.csr_array(cliques), **options)
    by_edges = hgcn.node2vec(pd.DataFrame(np.argwhere(cliques), columns=["a", "b"]), **options)
    np.testing.assert_array_equal(by_matrix.vectors, np.pad(by_edges, ((0, 1), (0, 0))))
    assert list(by_edges.nodes) == [str(node) for node in range(12)]
    similarity = np.corrcoef(by_edges.vectors)
    assert similarity[:6, :6].min() > similarity[:6, 6:].max()
    named = hgcn.node2vec(cliques, nodes=list("MLKJIHGFEDCBA"), **options)
    assert named.to_frame().any(axis=1).to_dict() == {name: name != "A" for name in named.nodes}


def test_the_reference_comes_from_the_declarations(model):
    assert {"fusion", "hgcnmda", "gclmi", "degree"} <= set(hgcn.models().index)
    assert hgcn.options("evaluation").loc["folds", "default"] == "5"
    assert {key.split(".")[0] for key in hgcn.options("hgcnmda").index} == set(model.options)
