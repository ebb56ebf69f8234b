"""The accuracy that the project promises on the papers' data."""

import json

import pytest


@pytest.fixture
def evaluate(hgcn, root, real_data, tmp_path):
    def run(config, *settings):
        data = real_data / ("hgcnmda" if "hgcnmda" in config else "lncrnasnp")
        changes = [part for text in ("evaluation.repeats=1", *settings) for part in ("--set", text)]
        hgcn("evaluate", root / "configs" / config, "--data", data, "--out", tmp_path, *changes)
        models = json.loads((tmp_path / "metrics.json").read_text())["models"]
        return {
            label: {name: metric["mean"] for name, metric in metrics.items()}
            for label, metrics in models.items()
        }

    return run


def test_hgcnmda_with_default_settings(evaluate):
    models = evaluate("hgcnmda.yaml", "model=hgcnmda", "compare=[]")
    assert models["hgcnmda"]["auroc"] >= 0.91


def test_hgcnmda_under_its_papers_protocol(evaluate):
    hgcnmda = evaluate("paper/hgcnmda.yaml")["hgcnmda"]
    assert hgcnmda["auroc"] >= 0.95
    assert hgcnmda["all_auroc"] < 0.8


def test_gclmi_and_gklomli_on_all_links(evaluate):
    models = evaluate("gclmi.yaml", "model=gclmi", "compare=[gklomli]")
    assert models["gclmi"]["auroc"] >= 0.855
    assert models["gklomli"]["auroc"] == pytest.approx(0.905, abs=0.01)


def test_gclmis_table_2(evaluate):
    models = evaluate("paper/gclmi-table2.yaml", "compare=[row-cf, column-cf, eplmi]")
    assert models["gclmi"]["auroc"] >= 0.85
    for name, expected in {"row-cf": 0.637, "column-cf": 0.832, "eplmi": 0.883}.items():
        assert models[name]["auroc"] == pytest.approx(expected, abs=0.01)
