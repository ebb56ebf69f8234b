import csv
import io
import signal

import pytest

HOSTILE = ["=1+1", "<script>", "tab\there", 'say "no"']


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def column(table, name):
    return [row[name] for row in table]


@pytest.fixture(scope="module")
def model(hgcn, simulated, tmp_path_factory):
    file = tmp_path_factory.mktemp("predict") / "model.safetensors"
    hgcn("train", simulated, "--set", "model={name: fusion, epochs: 50, members: 2}", "--out", file)
    return file


@pytest.fixture(scope="module")
def best(hgcn, model):
    """Every disease's three best candidates."""
    return rows(hgcn("predict", model, "--all", "--top", 3).stdout)


def test_a_shortlist_is_a_table_on_stdout_with_its_notes_on_stderr(hgcn, model, best):
    done = hgcn("predict", model, "--for", best[0]["disease_name"].upper())
    table = rows(done.stdout)
    assert list(table[0])[:4] == ["disease", "mirna", "score", "rank"]
    assert column(table, "rank") == [str(rank) for rank in range(1, 21)]
    assert column(table, "score") == sorted(column(table, "score"), key=float, reverse=True)
    assert all(int(r["best_rank"]) <= int(r["rank"]) <= int(r["worst_rank"]) for r in table)
    assert column(table, "mirna")[:3] == column(best, "mirna")[:3]
    assert "lower bound" in done.stderr
    assert "simulated" in done.stderr


def test_all_lists_each_pair_once_whatever_the_thread_count(hgcn, model):
    with_known = rows(hgcn("predict", model, "--all", "--known", "--threads", 1).stdout)
    unknown = rows(hgcn("predict", model, "--all", "--threads", 2).stdout)
    pairs = {(row["disease"], row["mirna"]) for row in with_known}
    assert len(with_known) == len(pairs)
    assert len(pairs) == len({pair[0] for pair in pairs}) * len({pair[1] for pair in pairs})
    assert column(unknown, "score") == [row["score"] for row in with_known if row["known"] == "no"]


def test_a_shortlist_reads_back_as_pairs_and_as_an_independent_list(hgcn, model, best, tmp_path):
    saved = tmp_path / "shortlist.tsv"
    assert hgcn("predict", model, "--all", "--top", 3, "--out", saved).stdout == ""
    scored = rows(hgcn("predict", model, "--pairs", saved).stdout)
    for name in ("disease", "mirna", "rank", "popularity_rank", "support"):
        assert column(scored, name) == column(best, name)

    done = hgcn("predict", model, "--for", best[0]["disease"], "--top", 4, "--validate", saved)
    assert column(rows(done.stdout), "validated") == ["yes", "yes", "yes", "no"]
    assert "hit rate of 75.0%" in done.stderr


def test_a_new_disease_is_ranked_from_its_genes(hgcn, model, simulated, best, tmp_path):
    network = rows((simulated.parent / "disease_gene.tsv").read_text())
    genes = [row["gene"] for row in network if row["disease"] == best[0]["disease"]]
    (tmp_path / "genes.txt").write_text("\n".join(genes))
    arguments = ("predict", model, "--new", "disease", "--genes", tmp_path / "genes.txt")
    table = rows(hgcn(*arguments, "--id", "mine", "--top", 5).stdout)
    assert column(table, "disease") == ["mine"] * 5

    (tmp_path / "genes.txt").write_text("TP53\nEGFR\n")
    assert "same kind of identifier" in hgcn(*arguments, status=2).stderr


def test_a_failed_prediction_keeps_the_earlier_file(hgcn, model, best, tmp_path):
    out = tmp_path / "shortlist.tsv"
    out.write_text("earlier")
    done = hgcn("predict", model, "--for", best[0]["disease_name"] + "x", "--out", out, status=2)
    assert f"did you mean '{best[0]['disease_name']}'" in done.stderr
    assert out.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [out]
    assert "would replace" in hgcn("predict", model, "--all", "--out", model, status=2).stderr


def test_ctrl_c_stops_a_long_listing(hgcn, tmp_path):
    links = "".join(f"d{i}\tm{i}\n" for i in range(20_000))
    (tmp_path / "links.tsv").write_text("disease\tmirna\n" + links)
    process = hgcn.start("predict", train_on_links(hgcn, tmp_path, "degree"), "--all")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode != 0


def train_on_links(hgcn, folder, name):
    config = folder / "config.yaml"
    config.write_text(
        f"data: {{links: {{file: links.tsv, types: [disease, mirna]}}}}\nmodel: {name}"
    )
    hgcn("train", config, "--out", folder / "model.safetensors")
    return folder / "model.safetensors"


def test_hostile_names_stay_text_and_read_back(hgcn, tmp_path):
    with (tmp_path / "links.tsv").open("w", newline="") as links:
        pairs = [("disease", "mirna"), *((name, f"m{i}") for i, name in enumerate(HOSTILE))]
        csv.writer(links, delimiter="\t").writerows(pairs)
    model = train_on_links(hgcn, tmp_path, "katz")
    saved = tmp_path / "all.tsv"
    hgcn("predict", model, "--all", "--out", saved)
    listed = column(rows(saved.read_text()), "disease")
    assert set(listed) == {"'=1+1", *HOSTILE[1:]}
    again = rows(hgcn("predict", model, "--pairs", saved).stdout)
    assert column(again, "disease") == listed
    assert set(column(again, "problem")) == {""}
    assert "\t" not in hgcn("explain", model, "tab\there", "m0").stdout


def test_explain_agrees_with_the_shortlist(hgcn, model, best):
    text = hgcn("explain", model, best[1]["disease"], best[1]["mirna"]).stdout
    moved, context = text.split("CONTEXT")
    assert " 2 of " in moved
    assert "popularity" in moved
    assert "Voters" in moved
    assert "Shared gene" in context
    assert "Chains of three known links" in context


def test_dbdemc_validates_a_real_shortlist(hgcn, root, real_data, tmp_path):
    model = tmp_path / "model.safetensors"
    config = root / "configs" / "mirna-disease.yaml"
    hgcn("train", config, "--data", real_data / "hgcnmda", "--set", "model=svd", "--out", model)
    done = hgcn(
        "predict", model, "--for", "Breast Neoplasms", "--validate", real_data / "dbdemc/links.tsv"
    )
    hits = column(rows(done.stdout), "validated").count("yes")
    assert hits > 0
    assert f"{hits} of the 20" in done.stderr
