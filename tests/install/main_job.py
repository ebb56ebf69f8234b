"""The main job, through Python and the command, for the Python of a new environment to run."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import hgcn

assert Path(hgcn.__file__).is_relative_to(sys.prefix), hgcn.__file__
assert "torch" not in sys.modules


def command(*words):
    return subprocess.check_output([Path(sys.executable).with_name("hgcn"), *words], text=True)


config = hgcn.simulate("study")
study = hgcn.Study.from_config(config)
metrics = hgcn.evaluate(study, "gclmi", folds=2).metrics
assert metrics.loc["gclmi", "auroc"] > 0.6, metrics

command("train", config, "--set", "model={name: hgcnmda, epochs: 10}", "--out", "model.safetensors")
node = study.links.iloc[0, 0]
printed = pd.read_csv(io.StringIO(command("predict", "model.safetensors", "--for", node)), sep="\t")
model = hgcn.load("model.safetensors")
np.testing.assert_allclose(model.predict(node)["score"], printed["score"], rtol=1e-5)

import torch  # noqa: E402

assert torch.from_numpy(model.score_matrix()).shape == study.shape
assert hgcn.train(study, "gclmi", epochs=5).curves["loss"].is_monotonic_decreasing

mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
for names in (("libtorch_cpu",), ("libgomp", "libomp", "libiomp")):
    loaded = [path for path in mapped if Path(path).name.startswith(names)]
    assert len(loaded) == 1, loaded
print(f"hgcn {hgcn.__version__} ran the main job with Torch {torch.__version__}")
