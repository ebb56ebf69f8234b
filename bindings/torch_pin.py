"""Chooses the Torch to build against, and makes the wheel require exactly that one.

Torch's C++ interface changes with every release. This is a metadata provider for
scikit-build-core; run as a script, it prints the folder of that Torch for CMake.
"""

import sys
import sysconfig
from collections.abc import Mapping
from importlib.metadata import Distribution, distributions
from typing import Any

TESTED_TORCH = "torch>=2.11,<2.15"


def _torch() -> Distribution | None:
    # pip hides the environment that it installs into from an isolated build. A Torch that is there
    # already is the one to keep, and building against it saves a download of gigabytes.
    folders = [sysconfig.get_path("platlib"), *sys.path]
    return next(iter(distributions(name="torch", path=folders)), None)


def get_requires_for_dynamic_metadata(_settings: Mapping[str, Any]) -> list[str]:
    return [] if _torch() else [TESTED_TORCH]


def dynamic_metadata(settings: Mapping[str, Any], _project: Mapping[str, Any]) -> dict[str, Any]:
    torch = _torch()
    # The CPU and CUDA builds of one release, "+cpu" and "+cu130", are interchangeable.
    requirement = f"torch=={torch.version.partition('+')[0]}" if torch else TESTED_TORCH
    return {"dependencies": [requirement, *settings["others"]]}


def dynamic_wheel(_settings: Mapping[str, Any]) -> dict[str, bool]:
    return {"dependencies": True}


if __name__ == "__main__" and (found := _torch()):
    print(found.locate_file("torch"))
