import re

import pytest

from tests.support.htmx import HTMX
from upcard.app.server.options import Access

KEY = "the-key"
PHONE_LINK = "http://192.168.1.20:8021"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8021", 200),
        ("127.0.0.1:8021", 200),
        ("[::1]:8021", 200),
        ("[::1]", 200),
        ("other.example:8021", 400),
        ("localhost.other.example", 400),
        ("192.168.1.20:8021", 400),
    ],
)
def test_only_loopback_names_are_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://other.example/page"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_only_our_own_pages_may_change_anything(client, headers, status):
    client.get("/")
    reply = client.post("/table/main/options", data={"mode": "quiz"}, headers=headers)
    assert reply.status_code == status
    assert bool(re.search(r'value="quiz"\s+checked', client.get("/").text)) == (status == 200)


@pytest.mark.parametrize(
    ("purpose", "status"), [("document", 200), ("script", 403), ("iframe", 403)]
)
def test_another_site_may_link_here_but_not_embed(client, purpose, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": purpose}
    reply = client.get("/", headers=headers)
    assert reply.status_code == status
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]


def test_the_link_s_key_pairs_a_phone_and_leaves_the_address(app, client):
    app.config["ACCESS"] = Access(KEY, any_address=True)
    for path in ("/", "/?key=wrong", "/?key=é", "/api/edge", "/ready"):
        assert client.get(path, base_url=PHONE_LINK).status_code == 403
    paired = client.get(f"/chart?rules=2D&key={KEY}", base_url=PHONE_LINK)
    assert paired.location == f"{PHONE_LINK}/chart?rules=2D"
    assert "HttpOnly" in paired.headers["Set-Cookie"]
    page = client.get("/", base_url=PHONE_LINK)
    assert page.status_code == 200
    assert KEY not in page.text
    assert client.get(f"/?key={KEY}", base_url="http://other.example").status_code == 400


def test_a_failure_takes_the_form_that_its_caller_reads(client):
    assert client.get("/api/nothing").json == {"error": "There is nothing at this address."}
    assert client.get("/nothing", headers=HTMX).mimetype == "text/plain"
    assert "To the table" in client.get("/nothing").text
