import json
import signal
import time
from xml.etree import ElementTree

import pytest

QUICK = ("--set", "model={name: gclmi, epochs: 20}", "--set", "compare=[svd]")


def read_metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_evaluate_prints_a_table_and_writes_well_formed_files(hgcn, simulated, tmp_path):
    done = hgcn("evaluate", simulated, *QUICK, "--out", tmp_path)
    metrics = read_metrics(tmp_path)
    assert list(metrics["models"]) == ["gclmi", "svd", "degree"]
    assert metrics["simulated"]
    assert "simulated" in done.stdout
    assert f"{metrics['models']['svd']['auroc']['mean']:.4f}" in done.stdout
    figures = list((tmp_path / "figures").glob("*.svg"))
    assert len(figures) == (tmp_path / "report.html").read_text().count("<figure>") > 0
    for figure in figures:
        assert ElementTree.parse(figure).getroot().tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_bytes(hgcn, simulated, tmp_path, stop):
    run = ("evaluate", simulated, *QUICK, "--set", "evaluation.repeats=6")
    process = hgcn.start(*run, "--threads", 1, "--out", tmp_path / "stopped")
    while process.poll() is None and not any(tmp_path.glob("stopped/jobs/[!.]*.json")):
        time.sleep(0.002)
    process.send_signal(stop)
    process.communicate()
    assert not (tmp_path / "stopped/metrics.json").exists()

    assert "already finished" in hgcn(*run, "--out", tmp_path / "stopped").stderr
    hgcn(*run, "--threads", 2, "--out", tmp_path / "whole")
    for name in ("metrics.json", "curves.json", "folds.tsv"):
        assert (tmp_path / "stopped" / name).read_bytes() == (
            tmp_path / "whole" / name
        ).read_bytes()


def test_tune_writes_a_config_that_runs_from_anywhere(hgcn, simulated, tmp_path):
    search = ("--set", "model=svd", "--set", "compare=[]", "--set", "tune.space.rank=[100, 4]")
    hgcn("tune", simulated.name, *search, "--out", tmp_path / "a b", cwd=simulated.parent)
    hgcn("evaluate", "a b/best.yaml", "--out", "final", cwd=tmp_path)
    assert read_metrics(tmp_path / "final")["config"]["model"] == {"name": "svd", "rank": 4}


def test_impossible_protocols_are_bad_input(hgcn, simulated):
    done = hgcn("evaluate", simulated, "--set", "evaluation.folds=100000", status=2)
    assert "use fewer folds" in done.stderr
    done = hgcn("evaluate", simulated, "--set", "evaluation.split=node", status=2)
    assert "did you mean 'nodes'" in done.stderr
