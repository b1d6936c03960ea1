"""An OpenAI-compatible endpoint on loopback: a scripted one, and llama.cpp's real server."""

import contextlib
import json
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from benchmarks.gguf_export import export
from benchmarks.harness import free_port
from supportbot.chat import loading
from supportbot.chat.model_queue import Limited
from supportbot.config import config
from supportbot.planners.model import prompts
from supportbot.planners.model.remote import RemoteModel
from supportbot.planners.model.wording import is_grounded
from supportbot.tools import registry
from tests.planners.conftest import SMALL_MODEL, TEMPLATES
from tests.talk import Talk, calls


def calling(*proposals):
    tool_calls = [
        {"id": f"id-{name}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for name, arguments in proposals
    ]
    return {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": tool_calls}}]}


def saying(text):
    return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]}


@pytest.fixture
def endpoint():
    """Answers from `script`: a body, a status, or an event to wait for."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.authorization = self.headers["Authorization"]
            answer = server.script.pop(0) if server.script else saying("")
            if isinstance(answer, threading.Event):
                answer.wait(10)
                return
            self.send_response(answer if isinstance(answer, int) else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests = [], []
        server.model = RemoteModel(f"http://127.0.0.1:{server.server_port}/v1", "key", "m", {"enable_thinking": False})
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_assistants_calls_go_back_with_each_result_under_its_own_id(endpoint, talk_with):
    endpoint.script = [
        calling(("list_orders", ""), ("shipping_fee", "{}")),
        calling(("cancel_order", '{"madon": "dh 1002"}')),
    ]
    reply = talk_with(endpoint.model).say("drop the shoes")
    assert (reply["planner"], reply["action"]["args"]) == ("model", {"madon": "DH1002"})
    assistant, *results = endpoint.requests[1]["messages"][-3:]
    assert [call["id"] for call in assistant["tool_calls"]] == ["id-list_orders", "id-shipping_fee"]
    assert [result["tool_call_id"] for result in results] == ["id-list_orders", "id-shipping_fee"]
    assert "DH1002" in results[0]["content"]
    assert (endpoint.authorization, endpoint.requests[0]["enable_thinking"]) == ("Bearer key", False)


@pytest.mark.parametrize("arguments", ['{"madon": "DH10', "[1]", '{"code": "DH1001"}'])
def test_malformed_arguments_earn_another_round(endpoint, talk_with, arguments):
    endpoint.script = [calling(("tradonhang", arguments)), calling(("tradonhang", '{"madon": "DH1001"}'))]
    assert "GHN7K2M9Q" in talk_with(endpoint.model).say("DH1001?")["text"]
    assert "error" in json.loads(endpoint.requests[1]["messages"][-1]["content"])


@pytest.mark.parametrize("failure", [429, 500, 401, {"choices": []}, ["nonsense"], threading.Event()])
def test_a_failing_endpoint_ends_in_buttons(endpoint, talk_with, monkeypatch, failure):
    monkeypatch.setattr(config, "turn_seconds", 1)
    endpoint.script = [failure, failure]
    talk = talk_with(endpoint.model)
    reply = talk.say("please cancel order DH1002")
    assert (reply["intent"], reply["choices"][0]["intent"]) == ("unsure", "cancel_order")
    assert talk.press(talk.say(reply["choices"][0]["label"])).json() == {"state": "confirmed"}


def test_one_overload_is_retried(endpoint, talk_with):
    endpoint.script = [503, calling(("contact_staff", "{}"))]
    assert calls(talk_with(endpoint.model).say("help")) == [("contact_staff", None, "ok")]


def test_past_the_queues_limit_the_customer_gets_buttons(endpoint, talk_with):
    assert talk_with(Limited(endpoint.model, 0)).say("where is DH1001")["choices"]
    assert endpoint.requests == []


def test_auto_leaves_a_clear_message_to_the_fast_planner(endpoint, talk_with):
    assert talk_with(endpoint.model, "auto").say("where is DH1001")["planner"] == "fast"
    assert endpoint.requests == []


def test_auto_gives_a_remote_model_every_unsure_turn_with_its_conversation(endpoint, talk_with):
    endpoint.script = [calling(("tradonhang", '{"madon": "DH1001"}'))]
    talk = talk_with(endpoint.model, "auto")
    talk.say("hello")
    reply = talk.say("so um that thing")
    assert (reply["planner"], calls(reply)) == ("model", [("tradonhang", "DH1001", "ok")])
    assert [message["content"] for message in endpoint.requests[0]["messages"]][1] == "hello"


@pytest.mark.parametrize(
    ("text", "proposal", "card"),
    [
        ("cancel just the phone cases", ("cancel_order", '{"madon": "DH1003"}'), "change_items"),
        ("keep DH1002, cancel the other", ("cancel_order", '{"madon": "DH1002"}'), None),
        ("cancel the kettlebell order", ("cancel_order", '{"madon": "DH1002"}'), None),
        ("cancel my order", ("cancel_order", '{"madon": "DH1003"}'), None),
        ("where are my shoes?", ("cancel_order", '{"madon": "DH1002"}'), None),
        (
            "the shoes in a 40 instead, please",
            ("change_items", '{"remove": [{"product": "shoes"}], "add": [{"product": "shoes", "variant": "40"}]}'),
            "change_items",
        ),
    ],
)
def test_a_models_change_must_account_for_what_the_customer_said(endpoint, talk_with, text, proposal, card):
    endpoint.script = [calling(proposal)]
    action = talk_with(endpoint.model).say(text)["action"]
    assert (action and action["tool"]) == card


def test_the_size_that_was_typed_beats_the_models(endpoint, talk_with):
    goods = {"remove": [{"product": "shoes"}], "add": [{"product": "shoes", "variant": "38", "quantity": 2}]}
    endpoint.script = [calling(("change_items", json.dumps(goods)))]
    [added] = talk_with(endpoint.model).say("change the shoes to size 40")["action"]["args"]["add"]
    assert (added["variant"], added["quantity"]) == ("40", 1)


@pytest.mark.parametrize(
    ("text", "is_asked_for"),
    [
        ("Tìm khóa học python cho người mới bắt đầu", False),
        ("Đăng ký khóa python cơ bản giúp mình", True),
        ("Enrol me in the python course for beginners", True),
    ],
)
def test_a_change_by_a_shops_own_tool_must_be_asked_for(endpoint, an, monkeypatch, text, is_asked_for):
    for name, tool in registry.load(["examples.courses"]).items():
        monkeypatch.setitem(registry.shop_tools(), name, tool)
    endpoint.script = [calling(("search_courses", '{"topic": "python"}')), calling(("enrol", '{"course_id": "PY101"}'))]
    reply = Talk(loading.build_planner("model", registry.shop_tools(), endpoint.model), an).say(text)
    assert "PY101" in reply["text"]
    assert bool(reply["action"]) == is_asked_for


def test_a_model_cannot_start_a_change_that_the_customer_ruled_out(endpoint, talk_with):
    endpoint.script = [calling(("list_orders", "{}")), calling(("cancel_order", '{"madon": "DH1002"}'))]
    assert talk_with(endpoint.model).say("please do not cancel my shoes")["action"] is None


def test_the_models_own_words_are_shown_only_when_asked_for(endpoint, talk_with):
    endpoint.script = [saying("Your order is cancelled!")]
    assert "AI assistant" in talk_with(endpoint.model).say("hello there")["text"]


@pytest.mark.parametrize(
    ("question", "text", "is_kept"),
    [
        ("where is DH1001", "DH1001 is with GHN, under the code GHN7K2M9Q.", True),
        ("where is DH1001", "DH1009 is with GHN.", False),
        ("what is the capital of France?", "The capital of France is Paris.", True),
        ("how much is this jacket?", "It costs 99,000.", False),
        ("cancel DH1002", "Please press the button.", False),
    ],
)
def test_a_worded_reply_is_kept_only_if_its_facts_are_in_the_results(endpoint, talk_with, question, text, is_kept):
    endpoint.script = [saying(text)]
    assert (talk_with(endpoint.model, "fast", words_replies=True).say(question)["text"] == text) == is_kept


@pytest.mark.parametrize(
    "text",
    ["It arrives on 05/01/2027.", "It arrives tomorrow.", "It was delivered.", "Đơn đã hủy.", "It costs 53,000."],
)
def test_a_new_date_amount_or_claim_is_not_grounded(text):
    facts = "Order DH1001: On its way. Expected on 01/05/2027. Total: 35.000 ₫."
    assert is_grounded("DH1001 costs 35,000 and is expected on 01/05/2027.", facts)
    assert not is_grounded(text, facts)


@pytest.fixture
def llama_server(tmp_path):
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp's server is not installed")
    port, weights = free_port(), tmp_path / "model.gguf"
    export(SMALL_MODEL, weights)
    options = ["--port", str(port), "-c", "4096", "-t", "1", "--jinja", "--chat-template-file"]
    command = ["llama-server", "-m", weights, *options, TEMPLATES / "hermes.jinja"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        for _ in range(600):
            with contextlib.suppress(httpx.TransportError):
                if httpx.get(f"http://127.0.0.1:{port}/health").status_code == 200:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
        process.terminate()


def test_a_real_server_takes_our_tools_and_the_results_of_its_calls(llama_server, talk_with, monkeypatch):
    monkeypatch.setattr(config, "turn_seconds", 180)
    completions = []

    class Coached(RemoteModel):
        """So small a model calls nothing unless it can copy an example."""

        def complete(self, prompt):
            call = prompts.assistant([("example", "list_orders", {})])
            example = [
                prompts.user("show my orders"),
                call,
                {"role": "tool", "tool_call_id": "example", "content": "ok"},
            ]
            completions.append(super().complete(prompt.model_copy(update={"messages": example * 3 + prompt.messages})))
            return completions[-1]

    model = Coached(llama_server, "", "small", {"temperature": 0, "max_completion_tokens": 60})
    reply = talk_with(model).say("show my orders")
    assert calls(reply)[0] == ("list_orders", None, "ok")
    assert "DH1003" in reply["text"]
    assert len(completions) > 1
