"""Real faults in a real `serve`, on both databases."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from benchmarks import harness, kills
from benchmarks.harness import Chat
from tests.ops.helpers import eventually, history


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database(request):
    return request.getfixturevalue("postgresql") if request.param == "postgresql" else None


@pytest.fixture(scope="module")
def gated_server(database):
    variables = {"SUPPORTBOT_TOOLS": "tests.ops.gated_tool", "SUPPORTBOT_TURN_SECONDS": "5"}  # for a short lease
    with harness.serve(DATABASE_URL=database.url() if database else "", **variables) as server:
        yield server


@pytest.fixture
def server(gated_server):
    gated_server.wait_until_ready()
    return gated_server


@pytest.fixture
def chat(server):
    with Chat(harness.sign_in(server.url, "an")) as chat:
        yield chat


@contextmanager
def in_mid_turn(server, chat):
    """The turn's first call is logged, and its second is under way."""
    gate, reached = (Path(server.env["SUPPORTBOT_DATA_DIR"], name) for name in ("gate", "at-the-gate"))
    reached.unlink(missing_ok=True)
    gate.touch()
    sent = chat.send("kiểm tra đơn DH1004 và DH1001")
    eventually(reached.exists)
    try:
        yield sent
    finally:
        gate.unlink()


def assert_answered_once(server, chat, sent):
    assert [message["in_reply_to"] for message in history(chat)] == [None, sent]
    logged = server.evaluate(f"[call.order_key for call in ToolCall.objects.filter(message={sent}).order_by('pk')]")
    assert logged == ["DH1004", "DH1001"]


@pytest.mark.parametrize("victim", ["turns", "web", "redis"])
def test_a_kill_in_mid_turn_leaves_one_reply_and_no_call_twice(server, chat, victim):
    with in_mid_turn(server, chat) as sent:
        killed = server.child(victim)
        killed.kill()
    assert eventually(lambda: server.child(victim) not in (None, killed))
    if victim != "web":
        assert chat.reply_to(sent)  # on the stream that was open all along
    server.wait_until_ready()
    assert_answered_once(server, chat, sent)


def test_with_no_worker_and_redis_wiped_the_customer_is_told_the_button_works_and_the_reply_comes(server, chat):
    card = chat.say("hủy đơn DH1002")["action"]
    worker = server.child("turns")
    worker.suspend()
    try:
        sent = [chat.send("đơn DH1002 sao rồi"), chat.send("còn DH1003?")]
        kills.kill(server, "wipe")
        assert next(data for name, data in chat.events if name == "delayed")["message"] in sent
        assert chat.client.get("/healthz").status_code == 503
        assert chat.client.get("/livez").status_code == 200
        assert chat.client.post(f"/api/actions/{card['id']}/confirm").json() == {"state": "confirmed"}
        assert "DH1002" in chat.reply_to(None)["text"]
    finally:
        worker.resume()
    assert [order["status"] for order in chat.reply_to(sent[0])["orders"]] == ["cancelled", "pending"]
    assert [message["answers"] for message in history(chat) if message["role"] == "bot"][1:] == [[], sent]


def test_a_turn_outlives_the_databases_absence(server, database, chat):
    if database is None:  # a file cannot crash, but another program can hold its lock
        path = Path(server.env["SUPPORTBOT_DATA_DIR"], "db.sqlite3")
        with closing(sqlite3.connect(path)) as intruder:
            with in_mid_turn(server, chat) as sent:
                intruder.execute("BEGIN EXCLUSIVE")
            next(name for name, _ in chat.events if name == "delayed")
    else:
        with in_mid_turn(server, chat) as sent:
            database.crash()
        try:
            eventually(lambda: "once the database is back" in server.log.read_text())
            refusal = chat.client.post(f"{chat.path}/messages", json={"text": "hello"})
            assert (refusal.status_code, chat.client.get("/healthz").status_code) == (503, 503)
        finally:
            database.start()
    assert chat.reply_to(sent)
    assert_answered_once(server, chat, sent)
