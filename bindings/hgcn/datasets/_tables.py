"""Turns the downloaded files into the tables that the configs name."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = Iterable[Sequence[str]]
Tables = dict[str, bytes]

_HUMAN = "hsa-"
# Diseases and mental disorders.
_DISEASE_BRANCHES = ("C", "F03")
# The eigenvalues that carry a profile are above 1e-5, and the others below 1e-13.
_ZERO_EIGENVALUE = 1e-9


def _tsv(header: Sequence[str], rows: Rows) -> bytes:
    return "".join("\t".join(row) + "\n" for row in (header, *rows)).encode()


def _split(file: Path, separator: str | None) -> list[list[str]]:
    return [line.split(separator) for line in file.read_text("utf-8").splitlines() if line]


def _matlab_matrix(file: Path) -> NDArray[Any]:
    from scipy.io import loadmat

    (matrix,) = (value for name, value in loadmat(file).items() if not name.startswith("__"))
    return np.asarray(matrix)


def _profiles(kind: str, nodes: Sequence[str], similarity: NDArray[Any]) -> bytes:
    """Profiles Z with Z Z' = 2S - 1, since only S = (1 + Pearson r) / 2 was published.

    They are the standardised profiles up to a rotation. A node whose row of S is zero has none.
    """
    present = np.flatnonzero(similarity.any(axis=1))
    values, vectors = np.linalg.eigh(2 * similarity[np.ix_(present, present)] - 1)
    kept = np.flatnonzero(values > _ZERO_EIGENVALUE)[::-1]
    profiles = vectors[:, kept] * np.sqrt(values[kept])
    # An eigenvector's sign is up to LAPACK.
    profiles *= np.sign(profiles[np.abs(profiles).argmax(axis=0), np.arange(len(kept))])
    return _tsv(
        [kind, *(f"pc_{number + 1:03}" for number in range(len(kept)))],
        (
            [nodes[node], *(f"{value:.12g}" for value in profile)]
            for node, profile in zip(present.tolist(), profiles, strict=True)
        ),
    )


def lncrnasnp(folder: Path) -> Tables:
    sources = folder / "sources"
    links = [tuple(row) for row in _split(sources / "lncRNA-miRNA_idlist.txt", "\t")]
    dropped = set(_matlab_matrix(sources / "invalid_association_expression.mat").ravel().tolist())
    table2 = [link for line, link in enumerate(links, start=1) if line not in dropped]
    tables = {
        "links.tsv": _tsv(["lncrna", "mirna"], dict.fromkeys(links)),
        "links_table2.tsv": _tsv(["lncrna", "mirna"], dict.fromkeys(table2)),
    }
    for kind, prefix in (("lncrna", "lnc"), ("mirna", "mi")):
        nodes = [name for _, name in _split(sources / f"{prefix}RNA_id.txt", "\t")]
        letters = {row[0]: row[1] for row in _split(sources / f"{prefix}RNAseq.csv", ",")}
        similarity = _matlab_matrix(sources / f"{prefix}_expression_similarity_matrix.mat")
        tables[f"{kind}_nodes.tsv"] = _tsv([kind], ([node] for node in nodes))
        tables[f"{kind}_expression.tsv"] = _profiles(kind, nodes, similarity)
        tables[f"{kind}_sequences.tsv"] = _tsv(
            [kind, "sequence"],
            ([node, letters[node].replace("U", "T")] for node in nodes if node in letters),
        )
    return tables


def mesh(folder: Path) -> Tables:
    terms = _split(folder / "tree-numbers.tsv", "\t")[1:]
    diseases = (term for term in terms if term[2].startswith(_DISEASE_BRANCHES))
    return {"disease_tree.tsv": _tsv(["mesh_id", "name", "tree_number"], diseases)}


def hairpins(listing: bytes) -> bytes:
    rows = csv.reader(io.StringIO(listing.decode(errors="replace"), newline=None))
    precursors = (row[:3] for row in rows if row[3:] == ["precursor"])
    return _tsv(["mirna", "accession", "sequence"], precursors)


def _matures(file: Path) -> Rows:
    for record in file.read_text("utf-8").split(">")[1:]:
        title, *lines = record.splitlines()
        if title.startswith(_HUMAN):
            yield [*title.split()[:2], "".join(lines)]


def _families(file: Path) -> Rows:
    family: dict[str, str] = {}
    for tag, *fields in _split(file, None):
        if tag in ("AC", "ID"):
            family[tag] = fields[0]
        elif tag == "MI" and fields[1].startswith(_HUMAN):
            yield [fields[1], fields[0], family["ID"], family["AC"]]


def mirbase(folder: Path) -> Tables:
    return {
        "hairpin.tsv": hairpins((folder / "merged_mirBase.csv").read_bytes()),
        "mature.tsv": _tsv(["mirna", "accession", "sequence"], _matures(folder / "mature.fa")),
        "family.tsv": _tsv(
            ["mirna", "accession", "family", "family_accession"], _families(folder / "miFam.dat")
        ),
    }
