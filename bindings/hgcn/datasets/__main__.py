import argparse
import sys

from . import NAMES, fetch


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m hgcn.datasets", description="Download and prepare the public data sets."
    )
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default, all")
    parser.add_argument("--folder", default="data", help="where their folders go (default: data)")
    parser.add_argument("--mirror", help="an address to use in place of GitHub's")
    arguments = parser.parse_args()
    try:
        folder = fetch(*arguments.names, folder=arguments.folder, mirror=arguments.mirror)
    except ValueError as error:
        parser.error(str(error))
    except OSError as error:
        sys.exit(str(error))
    print(f"The data are ready in {folder}")


main()
