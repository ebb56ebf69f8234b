"""Kills, full disks, shared caches and old model files."""

import os
import resource
import signal
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "format1"


def file_size_limit(size):
    """Makes writes fail part-way, as they do on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


def kill_while_writing(hgcn, arguments, folder, reset=lambda: None):
    """Reruns the command until a kill lands between the first byte of a file and its rename."""

    def half_written():
        try:
            return any(file.stat().st_size for file in folder.glob(".*.partial"))
        except FileNotFoundError:
            return False

    for _ in range(30):
        reset()
        run = hgcn.start(*arguments)
        while run.poll() is None and not half_written():
            pass
        run.send_signal(signal.SIGKILL)
        run.communicate()
        if half_written():
            return
    pytest.skip("this disk finishes writes too quickly to interrupt one")


def test_a_kill_or_a_full_disk_leaves_the_earlier_model(hgcn, simulated, tmp_path):
    model = tmp_path / "model"
    arguments = ["train", simulated, "--out", model, "--set", "model={name: gclmi, epochs: 1}"]
    hgcn(*arguments)
    earlier = model.read_bytes()
    arguments += ["--set", "model.width=4096"]

    done = hgcn(*arguments, status=1, preexec_fn=file_size_limit(100_000))
    assert "model: cannot write" in done.stderr
    assert list(tmp_path.iterdir()) == [model]
    assert model.read_bytes() == earlier

    kill_while_writing(hgcn, arguments, tmp_path, lambda: model.write_bytes(earlier))
    assert model.read_bytes() == earlier


def test_a_kill_or_a_full_disk_leaves_results_whole(hgcn, simulated, tmp_path):
    out = tmp_path / "results"
    arguments = ["evaluate", simulated, "--out", out, "--set", "model=svd", "--set", "compare=[]"]
    hgcn(*arguments)
    earlier = files_in(out)

    hgcn(*arguments, "--seed", 1, status=1, preexec_fn=file_size_limit(30_000))
    assert all(file.read_bytes() == content for file, content in earlier.items())

    kill_while_writing(hgcn, arguments, out)
    assert all(file.read_bytes() == content for file, content in earlier.items())


def test_the_cache_survives_kills_a_full_disk_and_sharing(hgcn, simulated, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setenv("HGCN_CACHE", str(cache))

    def embed(out):
        edges = simulated.parent / "gene_gene.tsv"
        return ["embed", edges, "--out", out, "--walks", 1, "--length", 5, "--dimensions", 1024]

    def empty_cache():
        for file in files_in(cache):
            file.unlink()

    on_a_full_disk = hgcn(*embed("/dev/stdout"), preexec_fn=file_size_limit(10_000)).stdout
    assert not files_in(cache)

    kill_while_writing(hgcn, embed(os.devnull), cache, empty_cache)
    assert not files_in(cache)

    runs = [hgcn.start(*embed(tmp_path / name)) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(files_in(cache)) == 1
    hgcn(*embed(tmp_path / "c"))
    assert all((tmp_path / name).read_text() == on_a_full_disk for name in "abc")


def scores(table):
    rows = [line.split("\t") for line in table.splitlines()[1:]]
    return {(row[0], row[1]): float(row[2]) for row in rows}


@pytest.mark.parametrize("name", ["fusion", "gclmi", "hgcnmda", "svd"])
def test_format_1_still_opens_and_predicts_the_same(hgcn, name):
    found = scores(hgcn("predict", FIXTURES / f"{name}.safetensors", "--all").stdout)
    expected = scores((FIXTURES / f"{name}.tsv").read_text())
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: whole[:-10], "cut short"),
        (lambda whole: whole[:-10] + bytes([whole[-10] ^ 1]) + whole[-9:], "checksum"),
        (lambda whole: whole.replace(b'version":"1"', b'version":"9"'), "upgrade hgcn"),
        (lambda whole: b"<html>Not found</html>", "not a safetensors file"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(hgcn, tmp_path, damage, message):
    (tmp_path / "model").write_bytes(damage((FIXTURES / "gclmi.safetensors").read_bytes()))
    assert message in hgcn("predict", tmp_path / "model", "--all", status=2).stderr
