import re
import subprocess

import nbformat
import pytest
from nbclient import NotebookClient


@pytest.mark.parametrize("data", ["simulated", pytest.param("real", marks=pytest.mark.release)])
@pytest.mark.parametrize("name", ["hgcnmda", "gclmi"])
def test_a_notebook_runs_to_plots_and_a_shortlist(name, data, root, request, tmp_path, monkeypatch):
    folder = request.getfixturevalue("real_data") if data == "real" else tmp_path
    monkeypatch.setenv("HGCN_DATA", str(folder))
    notebook = nbformat.read(root / "examples" / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    nbformat.write(notebook, tmp_path / "executed.ipynb")

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    printed = "".join(output.get("text", "") for output in outputs)
    assert sum("image/png" in each for each in shown) == 2
    for part in ("<iframe", "popularity_rank"):
        assert any(part in each.get("text/html", "") for each in shown)
    assert ("simulated" in printed.lower()) == (data == "simulated")
    assert "Warning:" not in printed


@pytest.mark.parametrize("name", ["train_hgcnmda", "train_gclmi"])
def test_a_training_program_learns_and_refuses_an_absent_gpu(name, hgcn_path, simulated):
    def run_on(device):
        command = [hgcn_path.with_name(name), simulated, "--device", device]
        return subprocess.run(command, capture_output=True, text=True)

    assert float(re.match(r"AUROC (\S+),.* on cpu", run_on("cpu").stdout)[1]) > 0.7
    refused = run_on("cuda:99")
    assert (refused.returncode, "cuda:99" in refused.stderr) == (2, True)
