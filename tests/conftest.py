import pytest


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    from tiny_model import save_tiny_model  # it loads torch

    return save_tiny_model(tmp_path_factory.mktemp("tiny"))
