import os

import pytest


@pytest.fixture
def env():
    """The settings for the server that scripts/test-models.sh started."""
    if "REAL_MODEL_URL" not in os.environ:
        pytest.fail("These tests need a real model server. Run `make test-models`.")
    return {
        "STUDYBUS_OPENAI_BASE_URL": os.environ["REAL_MODEL_URL"],
        "STUDYBUS_MODEL": os.environ["REAL_MODEL"],
        "STUDYBUS_CONTEXT_TOKENS": os.environ["REAL_MODEL_CONTEXT"],
    }
