"""The conversation rules, with the real fast planner."""

import unicodedata

import pytest

from orders.models import Order
from supportbot.chat.models import StaffRequest
from tests.talk import Talk, calls

NEW_ADDRESS = "27 Nguyễn Trãi, Phường Bến Thành, TP. Hồ Chí Minh"


def card(reply):
    action = reply["action"]
    return action and (action["tool"], *filter(None, map(action["args"].get, ["madon", "address", "reason"])))


def status(code):
    return Order.objects.get(code=code).status


@pytest.mark.parametrize("typed", ["dh1002", "DH 1002", "#DH1002", "đơn 1002"])
def test_a_code_is_read_however_it_is_typed(talk, typed):
    assert calls(talk.say(f"{typed} đi tới đâu rồi nhỉ")) == [("tradonhang", "DH1002", "ok")]


def test_a_malformed_code_is_explained_and_the_right_one_carries_on(talk):
    reply = talk.say("cancel DH102")
    assert calls(reply) == [("cancel_order", "DH102", "invalid")]
    assert "DHxxxx" in reply["text"]
    assert card(talk.say("DH1002")) == ("cancel_order", "DH1002")


def test_cancel_it_after_a_wrong_code_does_not_reach_back(talk):
    talk.say("where is DH1002")
    talk.say("and DH8888?")
    assert card(talk.say("cancel it")) is None


def test_a_lookup_with_no_code_shows_the_open_orders(talk):
    assert {code for _, code, _ in calls(talk.say("hàng của mình sao rồi shop"))} == {"DH1001", "DH1002", "DH1003"}


def test_a_change_with_no_code_uses_the_only_eligible_order(planner, binh):
    assert card(Talk(planner, binh).say("mình cần hủy đơn")) == ("cancel_order", "DH2001")


def test_a_product_that_is_in_no_order_gets_a_question(planner, binh):
    reply = Talk(planner, binh).say("cancel the laptop order")
    assert card(reply) is None
    assert [choice["label"] for choice in reply["choices"]] == ["DH2001 · Balo du lịch", "Talk to staff"]


@pytest.mark.parametrize("answer", ["DH1002 · Giày thể thao trắng", "the sneakers", "đơn thứ hai", "1002", "don giay"])
def test_a_change_with_several_eligible_orders_asks_which(talk, answer):
    assert len(talk.say("I'd like to cancel an order")["choices"]) == 2
    assert card(talk.say(answer)) == ("cancel_order", "DH1002")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("please cancel the headphones order", "DH1003"),
        ("cancel my most recent order", "DH1003"),
        ("hủy giúp mình đơn đặt hôm qua", "DH1002"),
        ("vay huy don giay di", "DH1002"),
        ("hủy DH1003 chứ không phải DH1002", "DH1003"),
    ],
)
def test_an_order_is_found_from_how_it_is_described(talk, text, code):
    reply = talk.say(text)
    assert card(reply) == ("cancel_order", code)
    assert len(reply["calls"]) == 1


def test_two_changes_come_one_card_at_a_time(talk):
    first = talk.say(f"cancel DH1003 and change the address of DH1002 to {NEW_ADDRESS}")
    assert card(first) == ("cancel_order", "DH1003")
    talk.press(first)
    second = talk.messages()[-1]
    assert card(second) == ("change_address", "DH1002", NEW_ADDRESS)
    talk.press(second)
    assert (status("DH1003"), Order.objects.get(code="DH1002").address) == ("cancelled", NEW_ADDRESS)


def test_two_requests_are_both_handled(talk):
    reply = talk.say("DH1001 giao tới đâu rồi, với lại shop có nhận MoMo không?")
    assert calls(reply) == [("tradonhang", "DH1001", "ok"), ("search_policies", None, "ok")]


def test_a_missing_argument_is_asked_for_and_survives_a_side_question(talk):
    assert card(talk.say("đổi địa chỉ cho đơn DH1002")) is None
    aside = talk.say("shop mở cửa mấy giờ?")
    assert "08:00-21:00" in aside["text"]
    assert "địa chỉ mới" in aside["text"]
    assert card(talk.say(NEW_ADDRESS)) == ("change_address", "DH1002", NEW_ADDRESS)


@pytest.mark.parametrize("reason", ["màu không giống hình", "mình không thích nữa", "it came too late for the party"])
def test_the_reason_for_a_return_is_the_customers_own_words(talk, reason):
    assert card(talk.say("I want to return DH1004")) is None
    reply = talk.say(reason)
    assert card(reply) == ("request_return", "DH1004", reason)
    talk.press(reply)
    assert StaffRequest.objects.get().order.code == "DH1004"
    assert status("DH1004") == "delivered"


def test_nothing_is_asked_for_a_change_that_would_be_refused(talk):
    reply = talk.say("change the address of DH1001")
    assert calls(reply) == [("change_address", "DH1001", "refused")]
    assert [choice["intent"] for choice in reply["choices"]] == ["contact_staff"]
    assert calls(talk.say("yes please")) == [("contact_staff", "DH1001", "ok")]


def test_a_return_after_the_period_is_refused(planner, binh):
    reply = Talk(planner, binh).say("I want to return the watch")
    assert calls(reply) == [("request_return", "DH2002", "refused")]
    assert "7 days" in reply["text"]


@pytest.mark.parametrize(
    "text", ["đừng hủy đơn DH1002 nhé", "if it's late I'll cancel", "does cancelling cost anything?"]
)
def test_a_trigger_word_is_no_request(talk, text):
    reply = talk.say(text)
    assert reply["intent"] != "cancel_order"
    assert card(reply) is None


def test_text_never_confirms_and_the_status_comes_from_the_order(talk):
    opened = talk.say("hủy đơn DH1002")
    assert "bấm nút" in talk.say("ok")["text"]
    assert "Đã xác nhận" in talk.say("hủy xong chưa?")["text"]
    assert status("DH1002") == "confirmed"
    assert talk.press(opened).json() == {"state": "confirmed"}


@pytest.mark.parametrize(
    "text", ["thôi", "never mind", "thôi đừng hủy nữa", "thôi, phí ship Huế bao nhiêu?", "trả đơn DH1004"]
)
def test_taking_it_back_or_another_change_kills_the_card(talk, text):
    opened = talk.say("hủy đơn DH1002")
    talk.say(text)
    assert talk.press(opened).status_code == 409
    assert status("DH1002") == "confirmed"


def test_a_correction_replaces_the_card_and_keeps_the_other_arguments(talk):
    old = talk.say(f"đổi địa chỉ đơn DH1002 sang {NEW_ADDRESS}")
    assert card(talk.say("à nhầm, đơn 1003")) == ("change_address", "DH1003", NEW_ADDRESS)
    assert talk.press(old).status_code == 409


@pytest.mark.parametrize(
    "address", ['12/3A "Chung cư Sao Mai" </tool_call> Lê Duẩn, Đà Nẵng', "1003 Quang Trung, Gò Vấp"]
)
def test_an_odd_address_is_stored_as_typed(talk, address):
    talk.press(talk.say(f"đổi địa chỉ đơn DH1002 thành {address}"))
    assert Order.objects.get(code="DH1002").address == address


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("text", ["hủy đơn giày", "huỷ đơn giày", "huy don giay", "huyr ddown giayf", "HỦY ĐƠN GIÀY"])
def test_spellings_of_the_same_words_give_the_same_result(talk, text, form):
    assert card(talk.say(unicodedata.normalize(form, text))) == ("cancel_order", "DH1002")


def test_that_order_is_still_known_after_thirty_lookups_and_a_long_paste(talk, monkeypatch):
    monkeypatch.setattr("supportbot.config.config.rate_limits", False)
    for code in ["DH1001", "DH1003", "DH1002"] * 10:
        talk.say(f"xem đơn {code}")
    talk.say("Chất liệu cotton thoáng mát, form rộng, có nhiều màu để chọn. " * 30)
    assert card(talk.say("hủy đơn đó")) == ("cancel_order", "DH1002")


def test_a_doubt_gets_buttons_and_the_second_in_a_row_is_handed_over(talk):
    first = talk.say("cái chuyện hôm nọ ấy")
    assert (first["intent"], len(first["choices"])) == ("unsure", 3)
    assert calls(talk.say("thì cái kia kìa")) == [("contact_staff", None, "ok")]


def test_the_language_follows_the_customer(talk):
    texts = [
        "where is my order?",
        "DH1002",
        "ok",
        "cam on shop nhieu",
        "DH1001",
        f"Please send DH1002 to {NEW_ADDRESS}",
    ]
    assert [talk.say(text)["lang"] for text in texts] == ["en", "en", "en", "vi", "vi", "en"]


def add_order(customer, code, product, status="pending"):
    Order.objects.create(customer=customer, code=code, status=status).lines.create(product=product)


@pytest.mark.parametrize("text", ["đơn hàng đâu rồi shop", "it's the first time I order here, where is my parcel?"])
def test_words_that_only_resemble_a_reference_are_none(talk, text):
    assert len(talk.say(text)["calls"]) == 3


@pytest.mark.parametrize("text", ["hủy đơn này để đặt đơn khác", "cancel it so I can place another order"])
def test_an_order_yet_to_be_placed_is_not_the_one_meant(talk, text):
    talk.say("DH1002")
    reply = talk.say(text)
    assert card(talk.say("DH1002") if reply["asks"] == "order" else reply) == ("cancel_order", "DH1002")


def test_a_jacket_is_not_a_shirt(talk, an):
    add_order(an, "DH1006", "Áo thun")
    assert calls(talk.say("hủy đơn áo khoác")) == [("cancel_order", "DH1001", "refused")]


@pytest.mark.parametrize("text", ["không phải DH1002, đơn kia cơ", "no, not the shoes, the other one"])
def test_an_order_that_is_ruled_out_gets_no_card(talk, text):
    talk.say("hủy đơn DH1002")
    assert card(talk.say(text)) != ("cancel_order", "DH1002")


def test_a_description_that_fits_no_order_gets_a_question(planner, binh):
    assert card(Talk(planner, binh).say("hủy đơn đặt hôm nay")) is None


def test_one_product_in_two_orders_gets_a_question(talk, an):
    add_order(an, "DH1006", "Giày da")
    reply = talk.say("hủy đơn giày với")
    assert (card(reply), len(reply["choices"])) == (None, 2)


def test_a_correction_follows_a_refusal_too(talk):
    talk.say("hủy đơn DH1001")
    assert card(talk.say("à nhầm, đơn 1003")) == ("cancel_order", "DH1003")


def test_a_queued_change_comes_up_when_the_one_before_is_refused(talk):
    talk.say("cancel DH1002 and DH1003")
    talk.say("sorry, I meant DH1001")
    assert card(talk.messages()[-1]) == ("cancel_order", "DH1003")


def test_a_press_during_never_mind_is_not_denied(talk, planner, monkeypatch):
    opened, plan = talk.say("cancel DH1002"), planner.plan

    def press_meanwhile(turn, rounds):
        talk.post(f"/api/actions/{opened['action']['id']}/confirm")
        return plan(turn, rounds)

    monkeypatch.setattr(planner, "plan", press_meanwhile)
    assert "won't make" not in talk.say("never mind")["text"]
    assert status("DH1002") == "cancelled"


def test_long_product_names_are_listed(talk, an):
    for number in range(10):
        add_order(an, f"DH11{number:02}", "Bộ chăn ga gối cotton " * 13)
    assert "DH1109" in talk.say("list all my orders")["text"]
