"""Finds the Torch that hgcn was built against, and starts the `hgcn` command with it.

It stands outside the package so that the command starts without importing any of it.
"""

import os
import re
import runpy
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent / "hgcn"


def torch_libraries() -> Path:
    """The folder of LibTorch. Raises `ImportError` if loading it could crash."""
    needed = (_PACKAGE / "torch_version.txt").read_text().strip()
    torch = find_spec("torch")
    if torch is None or torch.origin is None:
        raise ImportError(f"hgcn needs Torch {needed}. Install it: pip install torch=={needed}")
    folder = Path(torch.origin).parent
    found = runpy.run_path(str(folder / "version.py"))["__version__"]
    # "2.11.0+cu130" and "2.11.0a0+git..." are builds of 2.11.0.
    if re.findall(r"\d+", found)[:3] != needed.split("."):
        raise ImportError(
            f"hgcn was built against Torch {needed}, but {folder} is Torch {found}. Either "
            f"install that version (pip install torch=={needed}), or build hgcn again from its "
            "source (pip install --force-reinstall --no-deps --no-cache-dir SOURCE)."
        )
    return (folder / "lib" / "libtorch.so").resolve().parent


def main() -> None:
    try:
        folders = [str(torch_libraries()), os.environ.get("LD_LIBRARY_PATH")]
    except ImportError as error:
        sys.exit(f"hgcn: {error}")
    environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(_PACKAGE / "bin" / "hgcn", ["hgcn", *sys.argv[1:]], environment)
