import re

import pytest


@pytest.mark.parametrize("paper", ["hgcnmda", "gclmi"])
def test_every_experiment_states_its_papers_settings(root, paper):
    """An option that is left out would follow the library's default, and not the paper."""
    folder = root / "configs" / "paper"
    model = (folder / f"{paper}.yaml").read_text().split("\nmodel:\n")[1]
    settings = set(re.findall(r"^  (\w+: .+)$", model, re.MULTILINE))
    varied = {"features: node2vec", "node2vec: {dimensions: 128}"}
    experiments = list(folder.glob(f"{paper}-*.yaml"))
    assert experiments
    for config in experiments:
        text = config.read_text()
        missing = [one for one in settings - varied if f"{one}," not in text.replace("}", ",")]
        assert not missing, config.name
