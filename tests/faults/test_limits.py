"""Input past a limit is refused in a sentence. `benchmarks/limits.py` times this."""

from tests.support.too_much import check_refused, too_much


def test_too_much_is_refused_and_starts_no_job(app, client):
    for request in too_much().values():
        check_refused(client, *request)
    assert "jobs" not in app.extensions
