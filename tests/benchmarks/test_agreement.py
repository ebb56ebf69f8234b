"""The benchmark's check that hgcn and a peer agree must be able to fail."""

import numpy as np
import pytest
from benchmarks.rows import ROWS

OURS = {"first scores": np.zeros((2, 3)), "loss": 0.5}


def test_close_results_agree():
    assert ROWS["hgcnmda"].disagreements(OURS, {**OURS, "loss": 0.501}) == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("loss", 0.6),
        ("loss", float("nan")),
        ("first scores", np.eye(2, 3) * 1e-3),
        ("first scores", np.zeros((1, 3))),
    ],
)
def test_other_results_do_not(name, value):
    (fault,) = ROWS["hgcnmda"].disagreements(OURS, {**OURS, name: value})
    assert fault.startswith(name)
