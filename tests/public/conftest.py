import pytest

from tests.support.players import Browser, public_app


@pytest.fixture
def app(tmp_path):
    return public_app(tmp_path)


@pytest.fixture
def hosting(app):
    return app.extensions["hosting"]


@pytest.fixture
def alice(app):
    return Browser(app).seated()
