"""Living in one process with Python: its signals, its threads and its torch."""

import signal
import threading

import numpy as np
import pytest

import hgcn

ENDLESS = {"name": "gclmi", "epochs": 5_000_000}


@pytest.mark.parametrize(
    "work",
    [
        lambda study: hgcn.train(study, ENDLESS),
        lambda study: hgcn.evaluate(study, ENDLESS),
        lambda study: hgcn.tune(study, ENDLESS, {"width": [2, 3]}),
        lambda study: hgcn.node2vec(study.links, walks=10_000, length=1000, cache="off"),
    ],
    ids=["train", "evaluate", "tune", "node2vec"],
)
def test_ctrl_c_stops_the_work(study, work):
    # The work would take hours, and the timer could never fire if it held the GIL.
    main = threading.main_thread().ident
    threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work(study)
    for thread in threading.enumerate():
        if thread.name.startswith("hgcn"):
            thread.join(60)
            assert not thread.is_alive()


def test_a_thread_limit_changes_no_later_result(study):
    def auroc(**options):
        return hgcn.evaluate(study, {"name": "svd", "rank": 3}, **options).metrics["auroc"]["svd"]

    serial = auroc(threads=1)
    assert [auroc(), auroc(threads=3)] == pytest.approx([serial, serial], abs=1e-3)


def test_notes_are_logged(study, tmp_path, caplog):
    for _ in range(2):
        hgcn.evaluate(study, "degree", out=tmp_path)
    assert "already finished" in caplog.text


@pytest.mark.parametrize("progress", [True, False])
def test_progress_bars(study, capsys, monkeypatch, progress):
    monkeypatch.setattr(hgcn._running, "POLL_SECONDS", 0.001)
    monkeypatch.setattr(hgcn._running, "_BAR_DELAY_SECONDS", 0)
    hgcn.train(study, "gclmi", epochs=500, progress=progress)
    assert ("/500" in capsys.readouterr().err) == progress


@pytest.mark.parametrize("first", ["import torch", ""])
def test_torch_may_be_imported_before_or_after(study, run_python, config, first):
    printed = run_python(f"""
        import sys, warnings
        {first}
        import hgcn
        assert ("torch" in sys.modules) == {bool(first)}
        study = hgcn.Study.from_config("study.yaml")
        model = hgcn.train(study, "hgcnmda", epochs=3)

        import torch
        warnings.simplefilter("error")
        for array in (model.score_matrix(), model.embeddings("mirna").vectors,
                      hgcn.node2vec(study.links).vectors, *model.weights().values()):
            torch.from_numpy(array)
        torch.set_default_dtype(torch.float64)
        models = [{{"name": name, "epochs": 3}} if "epochs" in hgcn.options(name).index else name
                  for name in hgcn.models().index]
        with torch.inference_mode():
            again = hgcn.train(study, "hgcnmda", epochs=3)
            hgcn.evaluate(study, models, folds=2, threads=1)
        assert (again.score_matrix() == model.score_matrix()).all()
        torch.ones(2, requires_grad=True).sum().backward()
        print(model.score_matrix().sum())
    """)
    here = hgcn.train(study, "hgcnmda", epochs=3, seed=7).score_matrix().sum()
    np.testing.assert_allclose(float(printed), here, rtol=1e-5)
