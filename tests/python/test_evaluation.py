import html
import json
import pickle
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import hgcn


@pytest.fixture(scope="module")
def result(study):
    return hgcn.evaluate(study, [{"name": "svd", "rank": 3}], folds=3, repeats=2, nodes=["d01"])


def test_the_tables_agree_with_each_other(result, study):
    assert result.metrics.index.tolist() == ["svd", "degree"]
    auroc = result.per_fold["auroc"].unstack("model")
    assert len(auroc) == 6
    assert result.metrics.loc["svd", "auroc"] == pytest.approx(auroc["svd"].mean())
    assert result.sd.loc["svd", "auroc"] == pytest.approx(auroc["svd"].std())
    mean, low, high = result.versus_degree.loc[("svd", "auroc")]
    assert 0 < low < mean < high
    assert mean == pytest.approx((auroc["svd"] - auroc["degree"]).mean())
    assert result.nodes.index.tolist() == [("svd", "d01"), ("degree", "d01")]
    roc = result.roc()["svd"]
    assert np.trapezoid(roc, roc.index) == pytest.approx(auroc["svd"].mean(), abs=0.01)
    assert result.precision_recall().shape[1] == 2
    assert len(result.folds) == 2 * len(study.links)


def test_a_fold_can_be_repeated_by_hand(result, study):
    hidden = result.folds.query("repeat == 1 and fold == 2")
    training = study.without_links(hidden)
    unknown = training.adjacency().toarray() == 0
    scores = hgcn.train(training, "svd", rank=3).score_matrix()[unknown]
    auroc = roc_auc_score(study.adjacency().toarray()[unknown], scores)
    assert result.per_fold.loc[("svd", 2), "auroc"] == pytest.approx(auroc, abs=1e-4)


def test_a_result_pickles_and_shows_its_report(result):
    copy = pickle.loads(pickle.dumps(result))
    pd.testing.assert_frame_equal(copy.metrics, result.metrics)
    framed = html.unescape(re.search('srcdoc="([^"]*)"', copy._repr_html_())[1])
    assert framed.replace('<base href="about:srcdoc">', "") == result.html != framed
    assert "<svg" in result.figures["roc"]
    assert "degree" in str(result)


def test_the_command_in_the_report_repeats_a_python_run(config, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = hgcn.Study.from_config(config)
    result = hgcn.evaluate(study, split="nodes", type="mirna", seed=2, out="python")
    assert result.metrics.index.tolist() == ["gclmi", "hgcnmda", "degree"]
    words = html.unescape(re.search(r">hgcn (evaluate [^<]*)", result.html)[1])
    command(*shlex.split(words.partition(" --out")[0]), "--out", "command")
    for name in ("folds.tsv", "curves.json"):
        assert (tmp_path / "python" / name).read_text() == (tmp_path / "command" / name).read_text()
    written = json.loads((tmp_path / "command/metrics.json").read_text())
    assert written["models"]["gclmi"]["auroc"] == result.details["models"]["gclmi"]["auroc"]

    again = hgcn.evaluate(study, "degree", split="file", file="python/folds.tsv")
    pd.testing.assert_frame_equal(again.folds, result.folds)


@pytest.mark.parametrize(
    ("options", "metric"),
    [
        ({"split": "holdout", "top": (np.int64(3),)}, "precision_at_3"),
        ({"split": "leave-one-out", "nodes": "d00"}, "mrr"),
        ({"negatives": "degree-matched", "ratio": 2}, "auprc"),
    ],
)
def test_options_are_keywords(study, options, metric):
    assert 0 <= hgcn.evaluate(study, "degree", **options).metrics.loc["degree", metric] <= 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"fold": 3}, "did you mean 'folds'"), ({"folds": 9999}, "folds"), ({"executor": 4}, "Dask")],
)
def test_bad_options(study, options, cause):
    with pytest.raises(hgcn.InputError, match=cause):
        hgcn.evaluate(study, "degree", **options)


def test_tuning_finds_the_planted_rank(study):
    tuning = hgcn.tune(study, "svd", {"rank": [1, 3, 20]}, folds=5, evaluation={"folds": 4})
    assert tuning.trials["rank"][0] == tuning.best["rank"] == 3
    assert tuning.trials["auroc"].is_monotonic_decreasing
    assert len(tuning.held_out) == pytest.approx(len(study.links) / 4, abs=1)
    assert hgcn.train(study, tuning.best).options["rank"] == 3


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16])
def test_areas_equal_scikit_learn(dtype):
    random = np.random.default_rng(0)
    labels = random.random((40, 50)) < 0.2
    scores = (random.integers(0, 9, labels.shape) + 2 * labels).astype(dtype)
    flat = (labels.ravel(), scores.ravel())
    expected = pytest.approx((roc_auc_score(*flat), average_precision_score(*flat)))
    assert hgcn.areas(scores, labels) == expected
    assert hgcn.areas(scores.T, labels.T.astype(int).copy()) == expected
    with pytest.raises(hgcn.InputError, match="0 or 1"):
        hgcn.areas(labels, scores)


def test_areas_keep_double_precision_and_refuse_nan():
    assert hgcn.areas([1, 1 + 1e-12], [0, 1]).auroc == 1
    with pytest.raises(hgcn.InputError, match="NaN"):
        hgcn.areas([np.nan, 1], [0, 1])
