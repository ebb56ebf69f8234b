"""Installs into new places, and uses what was installed from outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hgcn

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build"
OLDEST_TORCH = "torch==2.11.*"


def run(*words, cwd=None, env=None):
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def build_settings(*names):
    """Those of build/, with which ccache can serve another build."""
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
    return {name: cache[name] for name in names if cache.get(name)}


COMPILER = ("CMAKE_CXX_COMPILER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CXX_FLAGS")


class Environment:
    def __init__(self, folder, variables, *venv_options):
        self.folder = folder
        self.python = folder / "bin/python"
        self.variables = {key: value for key, value in variables.items() if key != "PYTHONPATH"}
        run(sys.executable, "-m", "venv", *venv_options, folder)

    def run(self, *words):
        return run(self.python, *words, cwd=self.folder, env=self.variables)

    def pip(self, *words):
        return self.run("-m", "pip", *words)

    def run_main_job(self):
        return self.run(shutil.copy(Path(__file__).with_name("main_job.py"), self.folder))


def run_custom_model(prefix, build, settings, env=None):
    """Builds examples/ as a separate project against the copy in `prefix`."""
    shutil.rmtree(build, ignore_errors=True)
    source = shutil.copytree(ROOT / "examples", build / "source")
    defines = (f"-D{name}={value}" for name, value in settings.items())
    cmake = shutil.which("cmake") or BUILD / build_settings("CMAKE_COMMAND")["CMAKE_COMMAND"]
    run(cmake, "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", *defines, env=env)
    run(cmake, "--build", build, "--target", "custom_model", env=env)
    return run(build / "custom_model", hgcn.simulate(build / "study"), env=env)


def test_a_separate_project_builds_against_the_installed_library():
    # A fixed place lets ccache serve later runs.
    prefix = BUILD / "installed"
    shutil.rmtree(prefix, ignore_errors=True)
    run(build_settings("CMAKE_COMMAND")["CMAKE_COMMAND"], "--install", BUILD, "--prefix", prefix)
    assert hgcn.__version__ in run(prefix / "bin/hgcn", "--version")
    printed = run_custom_model(prefix, BUILD / "separate-project", build_settings(*COMPILER))
    assert re.search(r"two-step +AUROC 0\.[6-9]", printed), printed


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The quickest install: the dependencies are those of the Python that runs the tests."""
    folder = tmp_path_factory.mktemp("environment")
    environment = Environment(folder, os.environ, "--system-site-packages", "--without-pip")
    settings = build_settings(*COMPILER, "CMAKE_PREFIX_PATH", "HGCN_UNITY_BUILD", "pybind11_DIR")
    defines = (f"-Ccmake.define.{name}={value}" for name, value in settings.items())
    options = ("--no-build-isolation", "--no-index", "--ignore-installed", "--no-deps")
    environment.pip("install", *options, "-Cbuild-dir=build-wheel", *defines, ROOT)
    return environment


def test_pip_brings_the_package_and_the_command(installed):
    assert "ran the main job" in installed.run_main_job()


def test_the_wheel_requires_the_torch_that_it_was_built_against(installed):
    printed = installed.run("-c", "import importlib.metadata as m; print(m.requires('hgcn')[0])")
    assert printed == "torch==" + (BUILD / "python/hgcn/torch_version.txt").read_text()


def test_another_torch_is_refused_with_a_message(installed, tmp_path):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").touch()
    (tmp_path / "torch/version.py").write_text("__version__ = '2.3.1+cpu'")
    variables = {**installed.variables, "PYTHONPATH": str(tmp_path)}
    for words in ([installed.python, "-c", "import hgcn"], [installed.folder / "bin/hgcn", "-h"]):
        done = subprocess.run(words, env=variables, capture_output=True, text=True)
        assert done.returncode == 1
        assert re.search(r"built against Torch 2\.\d+.* is Torch 2\.3\.1\+cpu", done.stderr)
    assert "Traceback" not in done.stderr


@pytest.fixture
def plain(tmp_path):
    """The variables of a machine with the system's compiler, but no conda or CUDA toolkit."""
    hidden = re.compile("CUDA|CONDA|LIBRARY_PATH|PREFIX_PATH|^(CC|CXX|CPATH|.*FLAGS)$")
    variables = {key: value for key, value in os.environ.items() if not hidden.search(key)}
    if ccache := shutil.which("ccache"):
        variables["CMAKE_CXX_COMPILER_LAUNCHER"] = variables["CMAKE_C_COMPILER_LAUNCHER"] = ccache
    variables["CCACHE_SLOPPINESS"] = "locale"  # Python sets one for the programs that it starts.
    here = str(tmp_path)
    yield {**variables, "PATH": "/usr/bin:/bin", "TMPDIR": here, "CCACHE_BASEDIR": here}
    shutil.rmtree(tmp_path)  # Each copy of PyPI's torch takes gigabytes.


@pytest.mark.release
def test_a_wheel_built_beside_pypi_torch_installs_elsewhere(plain, tmp_path):
    builder = Environment(tmp_path / "builder", plain)
    builder.pip("install", "--no-compile", OLDEST_TORCH)
    run("git", "clone", ROOT, tmp_path / "source")
    builder.pip(
        "wheel", "--no-deps", "-Cbuild-dir=build-wheel", "-w", tmp_path, tmp_path / "source"
    )
    for folder in ("builder", "source"):
        shutil.rmtree(tmp_path / folder)

    user = Environment(tmp_path / "user", plain)
    user.pip("install", "--no-compile", *tmp_path.glob("hgcn-*.whl"))
    assert "with Torch 2.11" in user.run_main_job()
    prefix = user.run("-c", "import hgcn; print(hgcn.cmake_prefix_path)").strip()
    assert "two-step" in run_custom_model(prefix, tmp_path / "project", {}, plain)


@pytest.mark.release
def test_pip_installs_from_git_into_an_empty_environment(plain, tmp_path):
    user = Environment(tmp_path / "user", plain)
    user.pip("install", "--no-compile", "-Cbuild-dir=build-wheel", f"git+{ROOT.as_uri()}")
    assert "ran the main job" in user.run_main_job()
    user.pip("check")
