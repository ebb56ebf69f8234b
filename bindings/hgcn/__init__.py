"""Ranks the unknown pairs of a bipartite graph, such as diseases and miRNAs, helped by side data.

>>> study = hgcn.Study(links=frame, types=("disease", "mirna"))
>>> hgcn.evaluate(study, ["fusion", "hgcnmda"], folds=5).metrics
>>> hgcn.train(study, "fusion").predict("Osteosarcoma", top=10)
"""

import ctypes
from pathlib import Path

from _hgcn_launcher import torch_libraries

# Loading it by its path, before the extension asks for it by name, makes sure that it is the
# LibTorch of Python's torch, whether that is imported earlier, later or never.
ctypes.CDLL(str(torch_libraries() / "libtorch.so"))

from . import _native, datasets
from ._embedding import Embedding, node2vec
from ._errors import Error, InputError
from ._evaluation import Areas, Evaluation, areas, evaluate
from ._model import Explanation, Model, explain, load, predict, train
from ._reference import models, options
from ._study import Study, check, simulate
from ._tuning import Tuning, tune

__version__: str = _native.version()

#: What to put in ``CMAKE_PREFIX_PATH`` for ``find_package(hgcn)`` to find an installed wheel.
cmake_prefix_path = str(Path(__file__).parent)

__all__ = [
    "Areas",
    "Embedding",
    "Error",
    "Evaluation",
    "Explanation",
    "InputError",
    "Model",
    "Study",
    "Tuning",
    "areas",
    "check",
    "cmake_prefix_path",
    "datasets",
    "evaluate",
    "explain",
    "load",
    "models",
    "node2vec",
    "options",
    "predict",
    "simulate",
    "train",
    "tune",
]
