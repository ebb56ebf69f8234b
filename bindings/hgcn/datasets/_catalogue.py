"""Where each data set comes from, how it is verified, and on what terms it may be used."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from . import _tables


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def git_blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def hairpin_table_sha256(content: bytes) -> str:
    """The checksum of the rows that are used, as the table that they become."""
    return sha256(_tables.hairpins(content))


@dataclass(frozen=True)
class Source:
    """One file of a GitHub repository at one commit."""

    commit: str
    path: str
    checksum: str
    digest: Callable[[bytes], str] = sha256

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def matches(self, file: Path) -> bool:
        return self.digest(file.read_bytes()) == self.checksum


@dataclass(frozen=True)
class Dataset:
    title: str
    terms: str
    cite: tuple[str, ...]
    sources: tuple[Source, ...]
    derive: Callable[[Path], _tables.Tables] = lambda _folder: {}
    #: Where downloads go, within the data set's folder.
    downloads: str = "."


_HGCNMDA = "anny0316/HGCNMDA/44b54c6c8a47278aea7f221c5b0e9fca4888bf24"
_EPLMI = "TYLH/EPLMI/1f3f28b77b94e47d7d8b8e6a031a00810b376df0"
_NDALMA = "Liu-Lab-Lnu/NDALMA/3eaea00cb07cd5c5cd3ab147b75eaa97a05c6df7"
_MESH = "dhimmel/mesh/9e16dfdca6c6d32cf8d1dcb4149c86be58a1a029"
_EGPMDA = "EchoChou990919/EGPMDA/3e6fe39bfa6b2eb60a450b2af54b50092ddeb0db"
_CBIG = "grkovicdorothea/cbig-mirna-disease-analysis/def72c70fd52f693e6628c0be848c86e6fc32a33"

CATALOGUE = {
    "hgcnmda": Dataset(
        title="The HGCNMDA authors' tables of diseases, miRNAs, genes and protein interactions",
        terms="They draw on HMDD and miRTarBase, which are free for academic use only, and on CTD "
        "and OMIM, whose use is restricted. Check each database's current terms.",
        cite=(
            "Li C, Liu H, Hu Q, Que J, Yao J (2019). Cells 8:977. doi:10.3390/cells8090977",
            "HMDD v3.0, miR2Disease, miRTarBase, OMIM and CTD, as that paper does",
            "Zitnik et al. (2018), Decagon, for the protein network: snap.stanford.edu/decagon",
        ),
        sources=(
            Source(
                _HGCNMDA,
                "data/bio-diease-mirna.csv",
                "68fdd750a994838d594af3ef5aeb1500e7c839d261226b678a5af723e3197a3f",
            ),
            Source(
                _HGCNMDA,
                "data/bio-diease-gene.csv",
                "c97108144200e6a70a3e11af07363c3156f68cd041e9dddb4187beb2904e49a7",
            ),
            Source(
                _HGCNMDA,
                "data/bio-mirna-gene.csv",
                "aa5c69ddb9257fd046a449d464b653f985660d25cb1b20e2a15c8a9f8d765aee",
            ),
            Source(
                _HGCNMDA,
                "data/bio-ppi.csv",
                "e53e2b35aec007508c9184a31b872e8077f5e019",
                git_blob_id,
            ),
        ),
    ),
    "lncrnasnp": Dataset(
        title="GCLMI's lncRNA-miRNA links from lncRNASNP, with profiles and sequences",
        terms="The repositories that hold these copies state no licence. Ask their authors before "
        "you pass them on.",
        cite=(
            "Huang YA, Huang ZA, You ZH et al. (2019). Frontiers in Genetics 10:758. "
            "doi:10.3389/fgene.2019.00758",
            "Huang YA, Chan KCC, You ZH, EPLMI, for the links and profiles: github.com/TYLH/EPLMI",
            "NDALMA, for the sequences: github.com/Liu-Lab-Lnu/NDALMA",
        ),
        sources=(
            Source(
                _EPLMI,
                "Data/lncRNA-miRNA_interaction/lncRNA-miRNA_idlist.txt",
                "06596747bc8cf643ef66a7a9f485077fe8a5cb4715a9d37ae6261eee4c3c297b",
            ),
            Source(
                _EPLMI,
                "Data/lncRNA-miRNA_interaction/lncRNA_id.txt",
                "535138438121194ce517071368d30eeb2395013f6e7bff83d1eeee284ad696c6",
            ),
            Source(
                _EPLMI,
                "Data/lncRNA-miRNA_interaction/miRNA_id.txt",
                "fbda83a810d90ed59850f5610c668484e36673887f6018c6ef6950b5dcf88811",
            ),
            Source(
                _EPLMI,
                "Data/Expression_profile_data/invalid_association_expression.mat",
                "79523987e686a505c9aed93d7754afb73dc0a7c82454307455c079c3b363111e",
            ),
            Source(
                _EPLMI,
                "Data/Expression_profile_data/lnc_expression_similarity_matrix.mat",
                "ac4f768454b9bb67c720b1ce0bd3a2106ec2fdf6125a9358f18cba3464cc2604",
            ),
            Source(
                _EPLMI,
                "Data/Expression_profile_data/mi_expression_similarity_matrix.mat",
                "ec1afc2dc65d03422a631f7aa3b116c9f7da53354f233c949e2cdc187af9e167",
            ),
            Source(
                _NDALMA,
                "data/lncRNAseq.csv",
                "d3fd7c880c6d2984c59898e07460f66a311c6606390a932be42057152f845ba4",
            ),
            Source(
                _NDALMA,
                "data/miRNAseq.csv",
                "38e4adbcb485166e6d6802b19b13142d087c7580c5cd405a790f39dcff5e869d",
            ),
        ),
        derive=_tables.lncrnasnp,
        downloads="sources",
    ),
    "mesh": Dataset(
        title="Names and tree numbers of diseases, from MeSH 2015",
        terms="Courtesy of the U.S. National Library of Medicine. This is not the current MeSH.",
        cite=("Medical Subject Headings, as tabulated at github.com/dhimmel/mesh",),
        sources=(
            Source(
                _MESH,
                "data/tree-numbers.tsv",
                "b54bbacaf2a4bc95b04040a7a89fca06c62c1bfe577957bdf90edcc90e5e6c4d",
            ),
        ),
        derive=_tables.mesh,
    ),
    "mirbase": Dataset(
        title="Human mature miRNAs, hairpins and families, from miRBase",
        terms="miRBase is in the public domain.",
        cite=("miRBase: mirbase.org",),
        sources=(
            Source(
                _EGPMDA,
                "data/miRNA/miRBase/mature.fa",
                "3c521fc9bea3c7993e71cf188b11caf73e2d40ac83454e32876455317cc6d342",
            ),
            Source(
                _EGPMDA,
                "data/miRNA/miRBase/miFam.dat",
                "f884dcda7987509e70ae47a37e780bbcbee650d0c65c9e447f98bed586ec2d59",
            ),
            Source(
                _CBIG,
                "merged_mirBase.csv",
                "ca5c845414af6b7b8da6128a16c5f4b38b1f45d12ebd8e6a050d2480cc0088a8",
                hairpin_table_sha256,
            ),
        ),
        derive=_tables.mirbase,
    ),
}
