import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of public tables and format files, which stays outside the repository."""
    folder = os.environ.get("FOLDWISE_TEST_DATA")
    if not folder:
        pytest.skip("FOLDWISE_TEST_DATA is not set")
    return Path(folder).resolve()
