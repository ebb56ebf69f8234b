"""Usage, configs, interruption and the small commands."""

import json
import signal
import time

import numpy as np
import pytest
from safetensors import safe_open

COMMANDS = ["check", "evaluate", "train", "predict", "explain", "tune", "embed", "simulate"]


@pytest.fixture
def study(tmp_path):
    folder = tmp_path / "my data"
    folder.mkdir()
    rows = [f"d{i},m{j}" for i in range(8) for j in range(9) if (i * j + i) % 3 == 0]
    (folder / "the links.csv").write_text("\n".join(["disease,mirna", *rows]))
    config = tmp_path / "study.yaml"
    config.write_text(
        "data:\n"
        "  root: my data\n"
        "  links: {file: the links.csv, types: [disease, mirna]}\n"
        "model: gclmi\n"
    )
    return config


def saved_options(file):
    with safe_open(file, "np") as model:
        return json.loads(model.metadata()["model"])


def test_help_lists_every_command(hgcn):
    listing = hgcn("--help").stdout
    assert all(name in listing for name in COMMANDS)
    assert "--set" in hgcn("train", "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "a command is needed"),
        (["evalute"], "did you mean 'evaluate'"),
        (["train", "study.yaml"], "--out is required"),
        (["check", "absent.yaml"], "absent.yaml: cannot read"),
        (["check", "study.yaml", "--set", "seed"], "expected dotted.key=value"),
        (["check", "study.yaml", "--seed", "-1"], "seed: must be at least 0"),
        (["check", "study.yaml", "--set", "model.epoch=3"], "did you mean 'epochs'"),
        (["train", "study.yaml", "--out", "m", "--device", "cuda:99"], "CUDA GPUs"),
        (["train", "study.yaml", "--out", "m", "--device", "gpu"], "expected auto, cpu, cuda"),
        (["train", "study.yaml", "--out", "my data"], "Is a directory"),
    ],
)
def test_bad_usage_gets_status_2_and_the_cause(hgcn, study, arguments, message):
    done = hgcn(*arguments, status=2, cwd=study.parent)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("sed: 1", "study.yaml:5: sed: unknown key; did you mean 'seed'"),
        ("model: svd", "study.yaml:5: the key 'model' is repeated"),
        ("compare:\n\t- svd", "study.yaml:6: a tab"),
        ("compare:\n- name: gclmi\n  width: 0", "study.yaml:7: compare.0.width: must be 1 to"),
    ],
)
def test_a_fault_in_a_config_is_named_with_its_line(hgcn, study, addition, message):
    study.write_text(study.read_text() + addition + "\n")
    assert message in hgcn("check", study, status=2).stderr


def test_a_config_saved_on_windows_and_set_reach_the_model_file(hgcn, study, tmp_path):
    text = study.read_text().replace("gclmi", "{name: gclmi, epochs: '3', l2: 1e-3}")
    study.write_text(text, encoding="utf-8-sig", newline="\r\n")
    hgcn("train", study, "--out", tmp_path / "new" / "model", "--set", "model.width=7")
    options = saved_options(tmp_path / "new" / "model")
    assert (options["epochs"], options["l2"], options["width"]) == (3, 0.001, 7)


def test_safetensors_reads_the_weights_that_give_the_scores(hgcn, study, tmp_path):
    hgcn("train", study, "--out", tmp_path / "model")
    with safe_open(tmp_path / "model", "np") as model:
        rows, decoder, columns = (
            model.get_tensor(f"model/{name}")
            for name in ("row_embeddings", "decoder.weight", "column_embeddings")
        )
    lines = hgcn("predict", tmp_path / "model", "--for", "d1").stdout.splitlines()[1:]
    assert lines
    for _, mirna, score, *_ in (line.split("\t") for line in lines):
        assert float(score) == pytest.approx(rows[1] @ decoder @ columns[int(mirna[1:])], abs=1e-5)


def test_training_twice_writes_the_same_bytes(hgcn, simulated, tmp_path):
    for name in "ab":
        settings = ["--set", "model={name: hgcnmda, epochs: 10}", "--set", "cache=off"]
        hgcn("train", simulated, "--out", tmp_path / name, "--device", "cpu", *settings)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_ctrl_c_stops_training_and_keeps_the_earlier_model(hgcn, study, tmp_path):
    (tmp_path / "model").write_text("earlier")
    run = hgcn.start("train", study, "--out", tmp_path / "model", "--set", "model.epochs=1e7")
    time.sleep(3)
    run.send_signal(signal.SIGINT)
    assert "interrupted" in run.communicate(timeout=60)[1]
    assert run.returncode == 1
    assert (tmp_path / "model").read_text() == "earlier"
    assert not list(tmp_path.glob(".*"))


def test_embed_writes_word2vec_text_that_separates_two_cliques(hgcn, tmp_path):
    edges = [f"{g} {i},{g} {j}" for g in "ab" for i in range(8) for j in range(i)]
    (tmp_path / "edges.csv").write_text("\n".join(["from,to", *edges, "a 0,b 0"]))
    done = hgcn("embed", tmp_path / "edges.csv", "--out", tmp_path / "vectors", "--q", "2")
    header, *lines = (tmp_path / "vectors").read_text().splitlines()
    assert header == "16 128"
    assert "written as '_'" in done.stderr
    vectors = {word: np.array(rest, float) for word, *rest in map(str.split, lines)}
    distance = np.linalg.norm
    assert distance(vectors["a_1"] - vectors["a_2"]) < distance(vectors["a_1"] - vectors["b_2"])


def test_the_option_reference_is_current(hgcn, root):
    assert hgcn("options").stdout == (root / "docs" / "options.md").read_text(), "run make docs"
