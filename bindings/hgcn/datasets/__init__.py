"""Downloads the two papers' data, MeSH and miRBase, and prepares the folders that configs expect.

This is the only part of hgcn that uses the network. As a command: ``python -m hgcn.datasets``.
"""

import os
import sys
import textwrap
from pathlib import Path

from ._catalogue import CATALOGUE, Dataset, Source

__all__ = ["NAMES", "DownloadError", "fetch", "terms"]

#: The data sets; each becomes a folder of that name.
NAMES = tuple(CATALOGUE)

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


class DownloadError(OSError):
    """Some files could not be had. The message says which to put where."""


def terms(name: str) -> str:
    """What a data set is, on what terms it may be used, and what to cite."""
    dataset = _dataset(name)
    lines = [f"Terms: {dataset.terms}", *(f"Cite: {work}" for work in dataset.cite)]
    indented = (
        textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    ") for line in lines
    )
    return "\n".join([f"{name}: {dataset.title}", *indented])


def fetch(*names: str, folder: str | os.PathLike[str] = "data", mirror: str | None = None) -> Path:
    """Makes ``folder/NAME`` ready for each named data set, or for all, and returns ``folder``.

    Files that are there already are verified and not downloaded again, so they can also be put
    there by hand. Each data set's terms and citations are printed to stderr.

    Args:
        names: Any of `NAMES`.
        folder: Where the data sets' folders go.
        mirror: An address that serves ``OWNER/REPOSITORY/COMMIT/PATH`` in place of GitHub.

    Raises:
        DownloadError: If a file cannot be had or is not the pinned one. Every data set that is
            complete has been prepared by then, and no file is harmed.
    """
    datasets = {name: _dataset(name) for name in names or NAMES}
    downloader = _Downloader(mirror or _GITHUB)
    for name, dataset in datasets.items():
        print(terms(name), file=sys.stderr)
        home = Path(folder, name).absolute()
        ready = [downloader.ensure(each, home / dataset.downloads) for each in dataset.sources]
        if all(ready):
            for table, content in dataset.derive(home).items():
                _write_if_absent(home / table, content)
    if downloader.missing:
        advice = "Some files could not be had. Save each as shown, then run this again."
        raise DownloadError("\n".join([advice, *downloader.missing]))
    return Path(folder)


def _dataset(name: str) -> Dataset:
    if name not in CATALOGUE:
        raise ValueError(f"there is no data set '{name}'. The choices are: {', '.join(NAMES)}")
    return CATALOGUE[name]


def _write_if_absent(file: Path, content: bytes) -> None:
    """A table that is there may have been edited, and stays."""
    if not file.exists():
        partial = file.with_name(f".{file.name}.{os.getpid()}")
        try:
            partial.write_bytes(content)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)


class _Downloader:
    """Gets verified files from one host, and keeps a list of those that it could not."""

    def __init__(self, host: str) -> None:
        self._host = host.rstrip("/")
        self._reachable = True
        self.missing: list[str] = []

    def ensure(self, source: Source, folder: Path) -> bool:
        url = f"{self._host}/{source.commit}/{source.path}"
        file = folder / source.name
        if not file.exists():
            cause = self._download(source, url, file)
        elif not source.matches(file):
            cause = "the file that is there differs from the pinned one; move it away"
        else:
            cause = None
        if cause:
            self.missing.append(f"  {file}\n    from {url}\n    ({cause})")
        return cause is None

    def _download(self, source: Source, url: str, file: Path) -> str | None:
        """Returns the cause of a failure."""
        import pooch
        import requests

        # pooch moves the temporary file into place only if this returns. Its own check cannot
        # serve, because not every checksum is of the plain bytes.
        def download_and_verify(url: str, temporary: str, owner: object) -> None:
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, temporary, owner)
            if not source.matches(Path(temporary)):
                raise DownloadError("the download does not match its checksum")

        unreachable = "the server cannot be reached"
        if not self._reachable:
            return unreachable
        print(f"  downloading {file.name}", file=sys.stderr)
        logger = pooch.get_logger()
        level = logger.level
        logger.setLevel("WARNING")
        try:
            pooch.retrieve(url, None, file.name, file.parent, downloader=download_and_verify)
        except (requests.ConnectionError, requests.Timeout):
            # Waiting out a timeout for each further file would take minutes.
            self._reachable = False
            return unreachable
        except requests.HTTPError as error:
            status = "with an error" if error.response is None else error.response.status_code
            return f"the server answered {status}"
        except requests.RequestException as error:
            return f"the download broke off: {error}"
        except DownloadError as error:
            return str(error)
        finally:
            logger.setLevel(level)
        return None
