import resource
import subprocess

import pytest


def config_for(folder, links, more=""):
    (folder / "links.csv").write_text(links)
    config = folder / "study.yaml"
    config.write_text(f"data:\n  links: links.csv\n{more}")
    return config


def test_check_accounts_for_a_simulated_study(hgcn, tmp_path):
    made = hgcn("simulate", "--out", tmp_path, "--rows", 50, "--protein-edges", 2500)
    shown = hgcn("check", made.stdout.strip()).stdout
    for part in ("simulated", " 50 disease nodes", " 1,500 links", " 2,500 gene-gene edges"):
        assert part in shown


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("model: hgcnmda\n", "hgcnmda needs networks"),
        ("evaluation: {folds: 5}\n", "fewer folds"),
        ("  names: {mirna: {file: links.csv, columns: [1, 2]}}\n", "map:"),
    ],
)
def test_check_shows_the_files_and_then_what_would_stop_a_run(hgcn, tmp_path, more, cause):
    config = config_for(tmp_path, "disease,mirna\nd1,m1\nd2,m2\n", more)
    files, problems = hgcn("check", config, status=2).stdout.split("What would stop a run")
    assert "2 rows: 2 kept" in files
    assert cause in problems


def test_too_many_identifiers_for_a_memory_cap_are_refused_with_an_estimate(hgcn, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))

    config = config_for(tmp_path, "")
    with (tmp_path / "links.csv").open("w") as links:
        subprocess.run(["seq", "-f", "d%.0f,m1", "5000000"], stdout=links, check=True)
    message = hgcn("check", config, "--threads", 1, status=2, preexec_fn=cap).stderr
    assert "GB of memory" in message
    assert "where:" in message
