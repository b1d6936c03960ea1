"""From the frame on. Each turn is given as read, in the markup of training/README.md, with an act's chance after it."""

import re

import pytest

from orders.models import Order
from supportbot.agent.frame import Act, Role, Span
from supportbot.agent.records import Plan
from supportbot.planners.fast.phrases import unmark
from tests.talk import Talk, calls

ACT = re.compile(r"\[(\w+)\.?(\w*) ?([\d.]*)\]([^[]*)")
ADDRESS = "45 Trần Phú, Hà Đông, Hà Nội"
MOVE = f"[address] send it to {{address: {ADDRESS}}}"


def act(name, kind, chance, marked):
    words, marks = unmark(re.sub(r"DH\d+", r"{code: \g<0>}", marked.strip()))
    spans = [Span(role=Role(role), text=words[start:end]) for role, start, end in marks]
    return Act(name=name, kind=kind, chance=float(chance or 1), words=words, spans=spans)


@pytest.fixture
def play(planner, talk, monkeypatch):
    """Gives the last message. A step is a marked turn, a button's label, or PRESS."""

    def play(*steps, talk=talk):
        for step in steps:
            acts = [act(*fields) for fields in ACT.findall(step)]
            monkeypatch.setattr(planner.fast, "plan", lambda turn, acts=acts: Plan(acts, options=acts[:1]))
            if step == "PRESS":
                talk.press(open_card(talk))
            else:
                talk.say(" ".join(each.words for each in acts) or step)
        return talk.messages()[-1]

    return play


def open_card(talk):
    return next((each for each in talk.messages() if each["action"] and each["action"]["state"] == "open"), None)


def change(talk):
    """The open card's tool, order and goods."""
    if (card := open_card(talk)) is None:
        return None
    args = card["action"]["args"]
    goods = [
        f"{sign}{item['quantity']} {item['product'].split()[0]} {item['variant']}"
        for sign, name in (("-", "remove"), ("-", "items"), ("+", "add"))
        for item in args.get(name, [])
    ]
    return " | ".join([card["action"]["tool"], args["madon"], *goods])


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        # What is to be left alone.
        ([f"[keep.order] don't cancel DH1002 {MOVE}"], "change_address | DH1002"),
        (
            [f"[keep.order] leave DH1002 [address] {{other: the other}} to {{address: {ADDRESS}}}"],
            "change_address | DH1003",
        ),
        (
            ["[keep.order] not DH1002 [swap] {goods: giày} {variant: 40}"],
            "change_items | DH1002 | -1 Giày 39 | +1 Giày 40",
        ),
        (["[cancel] DH1003 [keep] except the {goods: hammock}"], None),
        (["[cancel] {all: all} [keep] but DH1020"], None),
        (["[cancel] {all: all} [keep] but the {first: first}"], None),
        (["[cancel] {all: all} [cancel 0.4] bar the {goods: giày}", "PRESS"], None),
        (["[keep 0.3] {goods: giày} [cancel] {all: all}", "PRESS"], None),
        (["[cancel 0.5] {all: all} [keep] {goods: giày}", "Cancel an order", "PRESS"], None),
        (["[cancel] {all: all}", "[keep] keep DH1002", "PRESS"], None),
        (["[cancel] {all: all}", "[keep] keep DH1003"], "cancel_order | DH1002"),
        (["[cancel] {all: all}", "[cancel] only DH1003", "PRESS"], None),
        (["[cancel] DH1003 [keep] {count: 1} {goods: ốp}"], "change_items | DH1003 | -1 Tai Trắng | -1 Ốp iPhone 15"),
        (["[cancel] {goods: ốp} [keep] leave {count: 1}"], "change_items | DH1003 | -1 Ốp iPhone 15"),
        (["[track] DH1003", "[cancel] the {order: tai nghe} stays, drop {other: the other}"], None),
        (["[cancel] drop that but send {other: the rest}", "[inform] DH1003"], None),
        ([f"{MOVE} for DH1002 [keep.address] no, leave it as it was"], None),
        # Goods and numbers that do not fit.
        (["[cancel] the {goods: ốp} from DH1002"], None),
        (["[return] the {goods: giày} in DH1004 {reason: torn}"], None),
        (["[cancel] {goods: giày}, only {total: 1}"], None),
        (["[cancel] DH1002, the {order: tai nghe} order"], None),
        (["[cancel] two {goods: ốp} are too many, drop 1"], None),
        (["[swap] {goods: ốp} {total: 3}, or rather 4"], None),
        (["[cancel] drop that [keep] send {other: the rest}", "[inform] DH1003"], None),
        (["[cancel] DH1003", "[never_mind] no [correct 0.45] she wants the {goods: ốp}"], None),
        (["[recipient] DH1002 {name: Lan}", "[keep.address] leave it as it was"], None),
        # Several goods.
        (
            ["[add] DH1002 {goods: mũ} {variant: đen} {count: 2}, {goods: balo} {variant: xám} {count: 1}"],
            "change_items | DH1002 | +2 Mũ Đen | +1 Balo Xám",
        ),
        (
            ["[add] DH1002 {count: 1} {variant: đen} {goods: mũ}, {count: 2} {variant: be} {goods: mũ}"],
            "change_items | DH1002 | +1 Mũ Đen | +2 Mũ Be",
        ),
        (
            ["[add] DH1002 {goods: mũ} {count: 2}, {goods: balo} {variant: xám} {count: 1}", "Be"],
            "change_items | DH1002 | +1 Balo Xám | +2 Mũ Be",
        ),
        # What follows a card.
        (["[cancel] DH1002", "[track] DH1030", "[inform] DH1003"], "cancel_order | DH1002"),
        (["[add] DH1002 {goods: mũ} {variant: đen}", "PRESS", "[inform] {phone: 0900000788}"], None),
        (
            ["[add] DH1002 {goods: mũ} {variant: đen}", "PRESS", "[correct] {variant: be}"],
            "change_items | DH1002 | -1 Mũ Đen | +1 Mũ Be",
        ),
        (["[cancel] {count: 1} {goods: ốp}", "PRESS", "[inform] {count: 1}"], None),
        (
            ["[swap] {goods: ốp} {variant: iPhone 16}", "[cancel] {goods: tai nghe} too", "PRESS"],
            "change_items | DH1003 | -2 Ốp iPhone 15 | +2 Ốp iPhone 16",
        ),
        (["[cancel] {goods: ốp}", "[cancel] {all: all} of it"], "cancel_order | DH1003"),
        (["[cancel] {goods: ốp}", "[cancel] just cancel"], None),
        (
            ["[cancel] {count: 1} {goods: ốp}", "[cancel] {all: both} {goods: ốp}"],
            "change_items | DH1003 | -2 Ốp iPhone 15",
        ),
        (
            ["[return] {goods: váy} {reason: torn}", "PRESS", "[cancel] DH1002", "[withdraw] the {goods: váy}"],
            "withdraw_request | DH1004",
        ),
        # A part of an address builds only on the address that it belongs to.
        (["[address] DH1002 {address: tầng 3}"], "change_address | DH1002"),
        (["[address] DH1002 {address: chung cư Times City}"], None),
        (["[address] DH1002 {address: Cần Giuộc}"], None),
        (
            ["[address] DH1002 {address: 21} not {old: 12} [keep.address] the street is right"],
            "change_address | DH1002",
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_the_card_is_the_one_asked_for(play, talk, steps, expected):
    play(*steps)
    assert change(talk) == expected


def test_a_second_request_in_doubt_is_named_and_not_merged(play, talk):
    assert "“and the tai nghe”" in play("[cancel] DH1002 [cancel 0.5] and the {order: tai nghe}")["text"]
    assert change(talk) == "cancel_order | DH1002"


def test_keeping_the_order_on_the_card_takes_the_change_back(play, talk):
    assert "won't make that change" in play("[cancel] please cancel DH1002", "[keep] actually keep DH1002")["text"]
    assert change(talk) is None


def test_a_side_question_has_its_own_follow_up(play, talk):
    reply = play(f"{MOVE} DH1002", "[fee] to {address: Đà Nẵng}?", "[inform] and {address: Huế}")
    assert (reply["calls"][0]["args"], open_card(talk)["action"]["args"]["address"]) == ({"province": "Huế"}, ADDRESS)


def test_another_street_replaces_the_first(play):
    reply = play(f"{MOVE} DH1002", "[address] it is {address: 45 Lê Lai}")
    assert reply["action"]["args"]["address"] == "45 Lê Lai, Hà Đông, Hà Nội"


def test_a_number_that_corrects_an_address_is_its_house_number(play):
    reply = play(f"{MOVE} DH1002", "[correct] {total: 54} not {old: 45}")
    assert reply["action"]["args"]["address"] == ADDRESS.replace("45", "54")


def test_a_building_is_joined_to_the_street_that_follows_it(play):
    reply = play("[address] DH1002", "[inform] {address: Apt 2B, Lotus Tower}", f"[inform] {{address: {ADDRESS}}}")
    assert reply["action"]["args"]["address"] == f"Apt 2B, Lotus Tower, {ADDRESS}"


def test_insisting_after_a_refusal_fetches_staff_and_does_not_offer_them(play, talk):
    assert "Would you like" not in play("[cancel] cancel DH1001", "[cancel] but I want it cancelled")["text"]
    assert talk.requests() == [("person", "DH1001")]


def test_details_that_follow_a_request_are_added_to_it(play, talk):
    play("[redeliver] DH1001 again", "[track 0.45] tomorrow", "[inform] ring {phone: 0900000788}")
    assert talk.client.get("/api/requests").json()[0]["summary"] == "DH1001 again\ntomorrow\nring 0900000788"


def test_money_sent_to_a_fraudster_is_no_payment_for_an_order(play, talk):
    play("[policy.scams] is this link yours", "[paid] I have sent it")
    assert talk.requests() == [("complaint", None)]


def test_a_second_order_after_a_lookup_is_looked_up_too(play):
    assert [code for _, code, _ in calls(play("[track] DH1002 [inform] and DH1003"))] == ["DH1002", "DH1003"]


def test_an_address_that_nobody_asked_about_gets_a_button(play):
    reply = play("[track] DH1002", f"[inform] {{address: {ADDRESS}}}")
    assert (reply["action"], reply["choices"][0]["intent"]) == (None, "change_address")


def test_an_address_that_is_never_whole_goes_to_staff(play, talk):
    play("[address] DH1002", *["[inform] {address: 9 Baker Street, London}"] * 3)
    assert talk.requests() == [("person", "DH1002")]


def test_yes_accepts_an_offer_made_beside_a_card(play, talk):
    play("[cancel] DH1002", "[other] tell me a joke", "[yes] yes")
    assert ([kind for kind, _ in talk.requests()], change(talk)) == (["person"], "cancel_order | DH1002")


def test_two_returns_keep_their_own_reasons_and_are_withdrawn_by_their_goods(play, planner, dao):
    talk = Talk(planner, dao)
    steps = [
        "[return] {goods: đầm} {reason: torn}",
        "[return] {goods: áo thun} too",
        "[inform] faded",
        "PRESS",
        "PRESS",
    ]
    play(*steps, "[withdraw] the {goods: áo thun}", "PRESS", talk=talk)
    states = {(each["state"], each["summary"].split()[-1]) for each in talk.client.get("/api/requests").json()}
    assert states == {("open", "torn"), ("withdrawn", "faded")}


def test_every_open_request_is_reported(play):
    reply = play("[return] {goods: váy} {reason: torn}", "PRESS", "[hurry] DH1001", "[progress] what about it")
    assert {code for _, code, _ in calls(reply)} == {"DH1001", "DH1004"}


def test_a_parcel_that_is_held_up_comes_with_an_offer_to_chase_it(play, talk):
    Order.objects.filter(code="DH1001").update(status="failed_delivery")
    play("[track] DH1001", "[yes] yes")
    assert talk.requests() == [("delivery", "DH1001")]


def test_waiting_for_a_delivered_order_is_a_missing_parcel(play, talk):
    play("[late] the {goods: váy} still isn't here")
    assert talk.requests() == [("delivery", "DH1004")]
