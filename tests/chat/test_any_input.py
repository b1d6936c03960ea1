import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from supportbot.chat.runner import storable
from supportbot.config import config
from tests.talk import Talk

PIECES = [
    "hủy",
    "đơn",
    "DH1002",
    "dh 10",
    "sang",
    "và",
    "đổi địa chỉ",
    "\n\n",
    "\r",
    "data: {}",
    "id: 9",
    "\0",
    "\ud800",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), min_size=1, max_size=8).map(" ".join)
values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text('\\u0\0é"'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("\\u0\0"), inner),
    max_leaves=6,
)
sharing_a_shop = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@sharing_a_shop
@given(text=texts)
def test_any_text_comes_back_as_one_event_and_gets_one_proper_reply(planner, an, monkeypatch, text):
    monkeypatch.setattr(config, "rate_limits", False)
    talk, kept = Talk(planner, an), text.replace("\0", "").replace("\ud800", "?").strip()
    response = talk.client.post(
        f"/api/conversations/{talk.id}/messages", json.dumps({"text": text}), content_type="application/json"
    )
    talk.work()
    assert response.status_code == (200 if kept else 422)
    if kept:
        (_, said), (_, reply) = talk.events()
        assert (said["text"], reply["in_reply_to"]) == (kept, said["id"])
        assert "something went wrong" not in reply["text"]


@sharing_a_shop
@given(last_event_id=st.text(st.characters(codec="latin-1")) | st.integers().map(str))
def test_any_last_event_id_gives_a_tail_of_the_events(talk, last_event_id):
    everything = talk.events() or (talk.say("hello") and talk.events())
    assert talk.events(after=last_event_id) in (everything, everything[1:], [])


@given(values)
def test_whatever_a_planner_writes_is_stored_without_nul_or_nan(value):
    stored = storable(value)
    assert "\\u0000" not in json.dumps(stored, allow_nan=False).replace("\\\\", "")
    assert storable(stored) == stored
    assert not isinstance(value, str) or stored == value.replace("\0", "")
