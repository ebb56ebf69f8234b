import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hgcn


@pytest.fixture(scope="module", autouse=True)
def child_processes_import_this_build():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(hgcn.__file__).parents[1]))
        yield


@pytest.fixture
def run_python(tmp_path):
    def run(code):
        command = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def tables():
    """Three planted modules of diseases, miRNAs and genes."""
    random = np.random.default_rng(0)
    diseases = [f"d{number:02}" for number in range(24)]
    mirnas = [f"m{number:02}" for number in range(30)]
    genes = list(range(1000, 1045))

    def pairs(left, right, headers):
        inside = np.subtract.outer(range(len(left)), range(len(right))) % 3 == 0
        rows, columns = np.nonzero(random.random(inside.shape) < np.where(inside, 0.6, 0.03))
        ends = (np.take(left, rows), np.take(right, columns))
        return pd.DataFrame(dict(zip(headers, ends, strict=True)))

    profiles = np.eye(3)[np.arange(len(mirnas)) % 3] + random.normal(0, 0.2, (len(mirnas), 3))
    return {
        "links": pairs(diseases, mirnas, ["disease", "mirna"]),
        "disease_gene": pairs(diseases, genes, ["disease", "gene"]),
        "mirna_gene": pairs(mirnas, genes, ["mirna", "gene"]),
        "gene_gene": pairs(genes, genes, ["gene_a", "gene_b"]),
        "names": pd.DataFrame({"disease": diseases, "name": [f"Illness {d}" for d in diseases]}),
        "profiles": pd.DataFrame(profiles, mirnas, ["liver", "lung", "brain"]),
    }


@pytest.fixture(scope="session")
def study(tables):
    ends = ("disease_gene", "mirna_gene", "gene_gene")
    return hgcn.Study(
        tables["links"],
        networks={tuple(name.split("_")): tables[name] for name in ends},
        nodes={"disease": tables["names"]},
        features={"mirna": tables["profiles"]},
    )


@pytest.fixture
def config(tables, tmp_path):
    """The same study as files."""
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=name == "profiles", index_label="mirna")
    (tmp_path / "study.yaml").write_text(
        textwrap.dedent("""
            data:
              links: {file: links.csv, types: [disease, mirna]}
              networks:
                - {file: disease_gene.csv, types: [disease, gene]}
                - {file: mirna_gene.csv, types: [mirna, gene]}
                - {file: gene_gene.csv, types: [gene, gene]}
              nodes: {disease: names.csv}
              features: {mirna: profiles.csv}
            model: {name: gclmi, epochs: 20}
            compare: [{name: hgcnmda, epochs: 5}]
            evaluation: {folds: 3}
            seed: 7
        """)
    )
    return tmp_path / "study.yaml"


@pytest.fixture(scope="session")
def command(request):
    """The command's stdout. Here the name `hgcn` is the package's."""
    return lambda *words: request.getfixturevalue("hgcn")(*words).stdout
