"""Downloads, against a server on the loopback interface."""

import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from hgcn import datasets
from hgcn.datasets import _catalogue, _tables

LINKS = b"disease,mirna\nd1,m1\n"
TREE = b"id\tname\tnumber\nD1\tAche\tC01.1\nD2\tSalt\tD03\nD3\tGloom\tF03.2\nD4\tMood\tF01\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:5] if self.path in self.server.cut_short else content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {"/a/b/c/data/links.csv": LINKS, "/a/b/c/tree-numbers.tsv": TREE}
        server.cut_short, server.asked = set(), []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def toy(monkeypatch):
    blob = subprocess.check_output(["git", "hash-object", "--stdin"], input=LINKS).decode().strip()
    sources = (
        _catalogue.Source("a/b/c", "data/links.csv", blob, _catalogue.git_blob_id),
        _catalogue.Source("a/b/c", "tree-numbers.tsv", _catalogue.sha256(TREE)),
    )
    dataset = _catalogue.Dataset("A toy", "Play only.", ("Toymaker 2020",), sources, _tables.mesh)
    monkeypatch.setitem(_catalogue.CATALOGUE, "toy", dataset)


def test_downloads_once_derives_tables_and_prints_terms(server, toy, tmp_path, capsys):
    for _ in range(2):
        assert datasets.fetch("toy", folder=tmp_path, mirror=server.address) == tmp_path
    assert len(server.asked) == 2
    assert (tmp_path / "toy/links.csv").read_bytes() == LINKS
    tree = pd.read_csv(tmp_path / "toy/disease_tree.tsv", sep="\t")
    assert tree["name"].tolist() == ["Ache", "Gloom"]
    printed = capsys.readouterr().err
    assert "Terms: Play only." in printed
    assert "Cite: Toymaker 2020" in printed


@pytest.mark.parametrize("path", ["/a/b/c/data/links.csv", "/a/b/c/tree-numbers.tsv"])
@pytest.mark.parametrize("fault", ["broke off", "does not match its checksum", "answered 404"])
def test_a_bad_download_leaves_nothing_and_can_be_repeated(server, toy, tmp_path, path, fault):
    good = dict(server.files)
    if fault == "broke off":
        server.cut_short.add(path)
    elif fault == "answered 404":
        del server.files[path]
    else:
        server.files[path] = good[path].replace(b"1", b"2")
    with pytest.raises(datasets.DownloadError, match=fault):
        datasets.fetch("toy", folder=tmp_path, mirror=server.address)
    (intact,) = (other.rpartition("/")[2] for other in good if other != path)
    assert [file.name for file in (tmp_path / "toy").iterdir()] == [intact]

    server.files, server.cut_short, server.asked = good, set(), []
    datasets.fetch("toy", folder=tmp_path, mirror=server.address)
    assert server.asked == [path]


def test_edited_files_are_never_overwritten(server, toy, tmp_path):
    datasets.fetch("toy", folder=tmp_path, mirror=server.address)
    (tmp_path / "toy/disease_tree.tsv").write_text("mine")
    datasets.fetch("toy", folder=tmp_path, mirror=server.address)
    (tmp_path / "toy/links.csv").write_text("mine")
    with pytest.raises(datasets.DownloadError, match="differs from the pinned one"):
        datasets.fetch("toy", folder=tmp_path, mirror=server.address)
    assert (tmp_path / "toy/disease_tree.tsv").read_text() == "mine"
    assert (tmp_path / "toy/links.csv").read_text() == "mine"


def test_without_a_network_the_command_says_which_files_to_put_where(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        command = [sys.executable, "-m", "hgcn.datasets", "--folder", tmp_path, "--mirror", mirror]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    for name, dataset in _catalogue.CATALOGUE.items():
        for source in dataset.sources:
            file = tmp_path / name / dataset.downloads / source.name
            assert f"{file}\n    from {mirror}/{source.commit}/{source.path}\n" in done.stderr


def test_profiles_give_back_the_published_similarity(tmp_path):
    raw = np.random.default_rng(0).normal(size=(6, 4))
    similarity = np.pad((1 + np.corrcoef(raw)) / 2, (1, 0))
    sources = tmp_path / "sources"
    sources.mkdir()
    for prefix in ("lnc", "mi"):
        savemat(sources / f"{prefix}_expression_similarity_matrix.mat", {"s": similarity})
        (sources / f"{prefix}RNA_id.txt").write_text(
            "".join(f"{i}\t{prefix}{i}\r\n" for i in range(7))
        )
        (sources / f"{prefix}RNAseq.csv").write_text(f"{prefix}2,ACGU\r\n")
    (sources / "lncRNA-miRNA_idlist.txt").write_text("lnc1\tmi1\nlnc1\tmi1\nlnc2\tmi1\n")
    savemat(sources / "invalid_association_expression.mat", {"rows": [[3]]})

    tables = _tables.lncrnasnp(tmp_path)
    assert tables["links.tsv"] == b"lncrna\tmirna\nlnc1\tmi1\nlnc2\tmi1\n"
    assert tables["links_table2.tsv"] == b"lncrna\tmirna\nlnc1\tmi1\n"
    assert tables["mirna_sequences.tsv"] == b"mirna\tsequence\nmi2\tACGT\n"
    (tmp_path / "z.tsv").write_bytes(tables["mirna_expression.tsv"])
    profiles = pd.read_csv(tmp_path / "z.tsv", sep="\t", index_col=0)
    assert profiles.index.tolist() == [f"mi{i}" for i in range(1, 7)]
    np.testing.assert_allclose(profiles @ profiles.T, np.corrcoef(raw), atol=1e-9)


@pytest.mark.parametrize("name", ["lncrnasnp", "mesh", "mirbase"])
def test_real_sources_verify_and_give_the_real_tables(server, real_data, tmp_path, name):
    dataset = _catalogue.CATALOGUE[name]
    for source in dataset.sources:
        if source.digest is _catalogue.hairpin_table_sha256:
            table = (real_data / name / "hairpin.tsv").read_bytes().partition(b"\n")[2]
            content = table.replace(b"\t", b",").replace(b"\n", b",precursor\r\n")
        else:
            content = (real_data / name / dataset.downloads / source.name).read_bytes()
        server.files[f"/{source.commit}/{source.path}"] = content
    datasets.fetch(name, folder=tmp_path, mirror=server.address)
    for table in dataset.derive(tmp_path / name):
        made, real = (folder / name / table for folder in (tmp_path, real_data))
        if "expression" in table:
            frames = (pd.read_csv(file, sep="\t") for file in (made, real))
            pd.testing.assert_frame_equal(*frames, atol=1e-8)
        else:
            assert made.read_bytes() == real.read_bytes(), table
