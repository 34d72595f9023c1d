"""The offline trainer's packs and answers, as a phone would read and write them."""

import gzip
import json
import secrets
from base64 import b64decode
from datetime import UTC, datetime
from io import BytesIO

from upcard.app.features.pocket import pack
from upcard.engine.game.rules import Rules
from upcard.engine.training.drills import packs


def deal_small_packs(patch, *kinds):
    """With two days of practice, and only level 1 of these kinds."""
    plans = [
        plan for plan in packs.every_plan(Rules()) if plan.kind.code in kinds and plan.level == 1
    ]
    patch.setattr(packs, "every_plan", lambda _: [p for p in plans if not (p.item or p.strict)])
    patch.setattr(packs, "_RUNS_OF_HANDS", 1)
    patch.setattr(pack, "DAYS", 2)


def unpacked(content):
    return json.loads(gzip.decompress(content))


def site_pack(page):
    return unpacked(b64decode(page.partition('id="pack">')[2].partition("<")[0]))


def dealt(client):
    response = client.post("/pocket/pack")
    return unpacked(response.data) | {"owner": response.headers["X-Pack-Owner"]}


def answer(pack, number, reply, **fields):
    return {
        "id": secrets.token_hex(16),
        "at": datetime.now(UTC).isoformat(),
        "profile": pack["profile"]["key"],
        "origin": "drill",
        "question": pack["questions"][number]["asked"],
        "reply": reply,
        "seconds": 2.5,
        **fields,
    }


def answer_file(pack, answers, version=1):
    profiles = {pack["profile"]["key"]: pack["profile"]["json"]}
    content = {"format": "upcard-offline-answers", "version": version, "profiles": profiles}
    return json.dumps(content | {"answers": answers}).encode()


def send(client, pack, answers):
    fields = {"owner": pack["owner"], "file": (BytesIO(answer_file(pack, answers)), "a.json")}
    return client.post("/pocket/answers", data=fields, headers={"HX-Request": "true"})


def right_reply(question):
    if "bands" in question:
        return f"{sum(question['bands'][0][:2]) / 2:.6f}"
    return next(code for code, reply in question["replies"].items() if reply["mark"] == "right")


def stored(database, columns="*"):
    with database.read() as db:
        return [tuple(row) for row in db.execute(f"SELECT {columns} FROM answers ORDER BY id")]
