import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


class Command:
    """Runs the built command; `hgcn("check", config)` fails the test on any other status."""

    path = ROOT / "build" / "bin" / "hgcn"

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=600,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )


@pytest.fixture(scope="session", autouse=True)
def _keep_out_of_the_users_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HGCN_CACHE", str(ROOT / "build" / "test-cache"))
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session", name="hgcn")
def command():
    return Command()


@pytest.fixture(scope="session")
def hgcn_path():
    return Command.path


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("HGCN_DATA"):
        pytest.skip("set HGCN_DATA to the folder of the real data")
    return Path(os.environ["HGCN_DATA"]).absolute()


@pytest.fixture(scope="session")
def simulated(hgcn, tmp_path_factory):
    """The config of a simulated study."""
    folder = tmp_path_factory.mktemp("simulated")
    hgcn("simulate", "--out", folder)
    return folder / "config.yaml"
