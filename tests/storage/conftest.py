import pytest


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Empty for SQLite in the home folder."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""
