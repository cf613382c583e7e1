from pathlib import Path

import pytest

import vusim


@pytest.fixture(scope="session")
def kernels() -> vusim.Source:
    return vusim.compile(Path(__file__).with_name("kernels.asc"))
