"""The `vusim` command that comes with the package."""

import os
import sys

from ._request import EXECUTABLE


def main() -> None:
    os.execv(EXECUTABLE, [EXECUTABLE, *sys.argv[1:]])


if __name__ == "__main__":
    main()
