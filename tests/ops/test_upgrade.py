"""What the first release stored opens whole. Restoring it builds that release's tables, and then migrates them."""

import gzip
import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks import harness
from tests.ops.helpers import manage

# The demo shop with two requests, a lesson, two open cards (one with another queued) and a question in hand.
BACKUP = Path(__file__).with_name("format-1.jsonl.gz")
MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:.]+(?:\+00:00|Z)")


@pytest.fixture(params=["sqlite", "postgresql"])
def upgraded(request, tmp_path):
    """Restored as if the backup had just been taken."""
    text = gzip.decompress(BACKUP.read_bytes()).decode()
    rows = [json.loads(line) for line in text.splitlines()[1:]]
    last_message = [row for label, row in rows if label == "chat.Message"][-1]
    age = datetime.now(UTC) - datetime.fromisoformat(MOMENT.findall(str(last_message))[0])
    text = MOMENT.sub(lambda moment: (datetime.fromisoformat(moment[0]) + age).isoformat(), text)
    (fresh := tmp_path / "fresh.gz").write_bytes(gzip.compress(text.encode()))
    variables = {"SUPPORTBOT_DATA_DIR": str(tmp_path / "data")}
    if request.param == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").url()
    restored = manage(tmp_path / "data", "restore", fresh, **variables)
    assert str(len(rows)) in restored.stdout, restored.stderr
    with harness.serve(**variables) as server:
        yield server


def test_requests_cards_questions_and_lessons_go_on(upgraded):
    def conversation(text):
        return upgraded.evaluate(f"str(Message.objects.get(text={text!r}).conversation_id)")

    an, binh = (harness.sign_in(upgraded.url, name) for name in ("an", "binh"))
    person, returning = an.get("/api/requests").json()
    assert (person["kind"], returning["kind"], returning["code"]) == ("person", "return", "DH1004")
    assert "the zip is broken" in returning["summary"]
    assert upgraded.evaluate("Order.objects.count()") == 8

    with harness.Chat(an, conversation("cancel DH1002 and DH1003")) as chat:
        cards = (data["action"] for name, data in chat.events if name == "message" and data["action"])
        for code in ("DH1002", "DH1003"):
            card = next(cards)
            assert card["args"] == {"madon": code}
            assert an.post(f"/api/actions/{card['id']}/confirm").json() == {"state": "confirmed"}
        assert chat.say("purple monkey dishwasher")["intent"] == "list_orders"
    with harness.Chat(binh, conversation("change the address of DH2001")) as chat:
        assert chat.say("3 Ham Nghi, Hue.")["action"]["args"] == {"madon": "DH2001", "address": "3 Ham Nghi, Hue"}
    with harness.Chat(binh, conversation("please send DH2001 to 9 Le Duan, Da Nang")) as chat:
        assert chat.say("Please add floor 3.")["action"]["args"]["address"] == "floor 3, 9 Le Duan, Da Nang"
