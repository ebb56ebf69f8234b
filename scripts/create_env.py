"""Create a conda environment with py-rattler: create_env.py ENVIRONMENT.yml PREFIX."""

import asyncio
import sys
from pathlib import Path

import rattler
import yaml


async def create(file: Path, prefix: Path) -> None:
    wanted = yaml.safe_load(file.read_text())
    records = await rattler.solve(
        [channel for channel in wanted["channels"] if channel != "nodefaults"],
        wanted["dependencies"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2]).absolute()))
