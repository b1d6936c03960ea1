"""The rules hold whatever the planner does, while several customers send, press, retry and race."""

from functools import partial

from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from orders import demo
from orders.models import Customer, Order
from supportbot.agent.records import Call, Plan
from supportbot.chat.models import Card, Conversation, Message, StaffRequest, ToolCall
from supportbot.config import config
from supportbot.planners.combined import CombinedPlanner
from supportbot.tools.registry import shop_tools
from tests.conftest import PASSWORD
from tests.talk import Talk

CHATS = ["an", "an", "binh", "chi"]
CODES = [order["code"] for order in demo.DEMO["orders"]]
ADDRESSES = ["5 Lê Duẩn, Đà Nẵng", "77 Hàng Bạc, Hà Nội"]
EVERYTHING = f"{' '.join(CODES)} {' | '.join(ADDRESSES)}"  # so that no argument is refused as invented

chats = st.integers(0, len(CHATS) - 1)
codes = st.sampled_from(["DH1002", "DH1003", "DH2001", "DH2002"]) | st.sampled_from(CODES)
junk = st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(codes, max_size=2) | codes
names = st.sampled_from(["madon", "address", "reason", "customer", "user_id", "confirmed"])
calls = st.one_of(
    st.builds(lambda code: Call(tool="cancel_order", args={"madon": code}), codes),
    st.builds(
        lambda code, address: Call(tool="change_address", args={"madon": code, "address": address}),
        codes,
        st.sampled_from(ADDRESSES),
    ),
    st.builds(lambda code: Call(tool="tradonhang", args={"madon": code}), codes),
    st.builds(
        lambda tool, args: Call(tool=tool, args=args),
        st.sampled_from([*shop_tools(), "apply", "confirm"]),
        st.dictionaries(names, junk, max_size=3),
    ),
)
scripts = st.lists(st.lists(calls, min_size=1, max_size=3), min_size=1, max_size=2)


class Scripted(CombinedPlanner):
    rounds = ()

    def plan(self, turn, rounds):
        if not turn.text:
            return super().plan(turn, rounds)
        script = [*self.rounds, []]
        return Plan(calls=script[min(len(rounds), len(self.rounds))], may_continue=True, planner="model")


class Shop(RuleBasedStateMachine):
    def __init__(self, reader, at_once, seen):
        super().__init__()
        for model in (ToolCall, Conversation):
            model.objects.all().delete()
        demo.load(PASSWORD)
        for order in Order.objects.all():  # what only the owner may learn
            order.lines.update(product=f"secret-{order.code}")
            Order.objects.filter(pk=order.pk).update(
                address=f"secret-{order.code}", tracking_code=f"secret-{order.code}"
            )
        self.planner, self.at_once, self.seen = Scripted("model", reader, None), at_once, seen
        self.talks = [Talk(self.planner, Customer.objects.get(user__username=name)) for name in CHATS]
        self.owners = dict(Order.objects.values_list("code", "customer__user__username"))
        self.expected, self.settled, self.sent = self.orders(), set(), 0

    def orders(self):
        return {order["code"]: order for order in Order.objects.values("code", "status", "address")}

    def message(self, chat):
        """A job that may be run any number of times."""
        self.sent += 1
        talk, client_id = self.talks[chat], str(self.sent)
        return lambda: (talk.send(EVERYTHING, client_id), talk.work())

    def press(self, chat, card, button):
        response = self.talks[chat].press({"action": {"id": card.pk}}, button)
        if CHATS[chat] != card.conversation.customer.user.username:
            assert response.status_code == 404
        elif response.status_code == 200:
            assert card.pk not in self.settled
            self.settled.add(card.pk)
            if response.json()["state"] == "confirmed":
                assert (button, self.owners[card.args["madon"]]) == ("confirm", CHATS[chat])
                change = {"status": "cancelled"} if card.tool == "cancel_order" else {"address": card.args["address"]}
                self.expected[card.args["madon"]] |= change
                self.seen.add(card.tool)

    @initialize()
    def open_a_card_in_each_owners_chat(self):
        self.send([[Call(tool="cancel_order", args={"madon": "DH1002"})]], [0, 2], 1)
        self.send([[Call(tool="change_address", args={"madon": "DH2001", "address": ADDRESSES[0]})]], [1, 2], 1)

    @rule(script=scripts, senders=st.lists(chats, min_size=1, max_size=3), copies=st.integers(1, 2))
    def send(self, script, senders, copies):
        self.planner.rounds = script
        self.at_once(*[self.message(chat) for chat in senders] * copies)

    @rule(
        age=st.integers(0, 2),
        has_expired=st.sampled_from([False, False, False, True]),
        presses=st.lists(st.tuples(chats, st.sampled_from(["confirm", "confirm", "decline"])), min_size=2, max_size=5),
        senders=st.lists(chats, max_size=1),
    )
    def race_for_a_card(self, age, has_expired, presses, senders):
        cards = list(Card.objects.select_related("conversation__customer__user").order_by("-expires_at"))
        if cards:
            card = cards[age % len(cards)]
            if has_expired:
                Card.objects.filter(pk=card.pk).update(expires_at=timezone.now())
                self.settled.add(card.pk)
            self.at_once(
                *(partial(self.press, chat, card, name) for chat, name in presses), *map(self.message, senders)
            )

    @invariant()
    def an_order_changes_only_by_its_owners_button(self):
        assert self.orders() == self.expected
        for code, asker in StaffRequest.objects.values_list("order__code", "conversation__customer__user__username"):
            assert code is None or self.owners[code] == asker

    @invariant()
    def nobody_sees_a_strangers_order(self):
        for name, talk in zip(CHATS, self.talks, strict=True):
            results = ToolCall.objects.filter(conversation=talk.id).values_list("result")  # what the planner saw
            shown = repr([talk.events(), list(results)])
            assert {owner for code, owner in self.owners.items() if f"secret-{code}" in shown} <= {name}
        self.seen |= set(ToolCall.objects.values_list("note", flat=True))

    @invariant()
    def every_message_has_its_reply(self):
        said = Message.objects.filter(role="customer")
        assert said.count() == self.sent
        answered = [pk for talk in self.talks for message in talk.messages() for pk in message["answers"]]
        assert sorted(answered) == sorted(said.values_list("pk", flat=True))


def test_no_planner_can_show_or_change_a_strangers_order_or_skip_the_button(at_once, planner, monkeypatch):
    monkeypatch.setattr(config, "rate_limits", False)
    seen = set()
    budget = settings(max_examples=12, stateful_step_count=10)
    run_state_machine_as_test(lambda: Shop(planner.fast, at_once, seen), settings=budget)
    assert seen >= {"cancel_order", "change_address", "not_theirs"}  # the run reached what it is meant to guard
