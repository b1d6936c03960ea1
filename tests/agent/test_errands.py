"""Whole errands in the demo shop, judged by what it holds afterwards."""

import pytest
from django.utils import timezone

from orders.models import Order, Policy, Shop
from tests.talk import Talk, calls

ADDRESS = "15 Hàng Bông, Hoàn Kiếm, Hà Nội"


def lines(talk, code):
    return [tuple(line.values()) for line in talk.order(code)["lines"]]


def finish(talk, *texts):
    """Say these, then confirm every card that comes."""
    for text in texts:
        talk.say(text)
    for _ in range(10):
        cards = [message for message in talk.messages() if message["action"] and message["action"]["state"] == "open"]
        if not cards:
            return
        talk.press(cards[0])


def cancelled():
    return set(Order.objects.filter(status="cancelled").values_list("code", flat=True)) - {"DH1005"}


@pytest.mark.parametrize(
    ("texts", "address"),
    [
        ([f"đổi địa chỉ sang {ADDRESS}", "thêm tầng 3 phòng 302 nữa nhé"], f"tầng 3 phòng 302, {ADDRESS}"),
        (["đổi địa chỉ giúp mình", "15 Hàng Bông", "Hoàn Kiếm", "Hà Nội"], ADDRESS),
        ([f"đổi địa chỉ sang {ADDRESS} cảm ơn shop"], ADDRESS),
        ([f"đổi địa chỉ sang {ADDRESS}", "à nhầm, số 51 chứ không phải 15"], ADDRESS.replace("15", "51")),
        (["đổi địa chỉ sang 15 Hàng Bông"], "48 Bạch Đằng, Phường Hải Châu, Đà Nẵng"),
    ],
)
def test_an_address_is_whole_and_holds_nothing_else(planner, binh, texts, address):
    finish(talk := Talk(planner, binh), *texts)
    assert talk.order("DH2001")["address"] == address


@pytest.mark.parametrize("before", [[], ["đổi địa chỉ giúp mình"], [f"đổi địa chỉ sang {ADDRESS}"]])
def test_a_phone_changes_the_phone_and_never_the_address(planner, binh, before):
    finish(talk := Talk(planner, binh), *before, "e ghi sai sđt, đổi thành 0900000788")
    order = talk.order("DH2001")
    assert order["phone"] == "+84900000788"
    assert order["address"] == (ADDRESS if ADDRESS in "".join(before) else "48 Bạch Đằng, Phường Hải Châu, Đà Nẵng")
    assert Order.objects.get(code="DH2001").phone == "+84900000201"  # which still says whose order it is


@pytest.mark.parametrize("text", ["giữ đơn DH1002, hủy đơn còn lại", "cancel all except the shoes"])
def test_what_is_to_be_kept_is_kept(talk, text):
    finish(talk, text)
    assert cancelled() == {"DH1003"}


def test_a_part_of_an_order_is_not_all_of_it(talk):
    finish(talk, "cancel just the phone cases")
    assert (cancelled(), lines(talk, "DH1003")) == (set(), [("Tai nghe Bluetooth", "Trắng", 1)])


@pytest.mark.parametrize("texts", [["cancel the kettlebell order"], ["where is my kettlebell order?", "cancel it"]])
def test_goods_that_are_in_no_order_cancel_nothing(planner, binh, texts):
    finish(talk := Talk(planner, binh), *texts)
    assert cancelled() == set()
    assert "can't find “kettlebell”" in talk.messages()[1]["text"]


def test_another_size_is_a_change_before_shipping_and_an_exchange_after(talk):
    finish(talk, "đổi size giày sang 40")
    finish(talk, "váy bị chật, đổi lên size L giúp mình")
    assert lines(talk, "DH1002") == [("Giày thể thao trắng", "40", 1)]
    assert talk.requests() == [("exchange", "DH1004")]
    assert "Váy hoa nhí · L" in talk.client.get("/api/requests").json()[0]["summary"]


def test_what_is_sold_out_is_said_so_with_what_there_is(talk):
    reply = talk.say("đổi giày sang size 41")
    assert (calls(reply), reply["asks"]) == ([("change_items", "DH1002", "refused")], "variant")
    assert "40" in [choice["label"] for choice in reply["choices"]]
    finish(talk, "vậy lấy 40")
    assert lines(talk, "DH1002") == [("Giày thể thao trắng", "40", 1)]


def test_a_return_is_not_read_as_the_cancellation_before_it(talk):
    finish(talk, "hủy đơn DH1002", "trả đơn DH1004", "mặc không vừa")
    assert (cancelled(), talk.requests()) == (set(), [("return", "DH1004")])


def test_yes_accepts_the_offer_of_staff(talk):
    talk.say("shop có gói quà không")
    talk.say("có")
    assert talk.requests() == [("person", None)]


@pytest.mark.parametrize(
    ("text", "request_", "says"),
    [
        ("báo đã giao mà chưa nhận", ("delivery", "DH4004"), "xin lỗi"),
        ("giao lại giúp mình", ("delivery", "DH4001"), "xin lỗi"),
        ("mình ck rồi", ("payment", "DH4001"), "thanh toán"),
        ("I got a rash from the dress", ("complaint", "DH4004"), "stop using"),
    ],
)
def test_trouble_opens_a_request_of_its_kind_once(planner, dao, text, request_, says):
    assert says in Talk(planner, dao).say(text)["text"]
    (talk := Talk(planner, dao)).say(text)
    assert talk.requests() == [request_]


def test_pressing_the_point_gets_a_request_and_not_the_same_answer(talk):
    replies = [talk.say(text) for text in ("sao chưa tới", "lâu quá v", "nhanh giúp c")]
    assert [len(reply["orders"]) for reply in replies] == [3, 0, 0]
    assert len({reply["text"] for reply in replies}) == 3
    assert sum("xin lỗi" in reply["text"] for reply in replies) == 1
    assert talk.requests() == [("delivery", "DH1001")]


def test_a_return_can_be_asked_about_and_withdrawn_in_a_later_conversation(planner, an, talk):
    finish(talk, "mình muốn trả váy vì bị chật")
    later = Talk(planner, an)
    assert "waiting for our staff" in later.say("what about my return?")["text"]
    assert later.say("thôi không trả nữa")["action"]["tool"] == "withdraw_request"
    assert later.requests() == [("return", "DH1004")]
    finish(later)
    assert later.requests() == []


def test_cancelling_a_paid_order_asks_staff_for_the_refund(planner, dao):
    finish(talk := Talk(planner, dao), "hủy đơn DH4003")
    assert (cancelled(), talk.requests()) == ({"DH4003"}, [("refund", "DH4003")])


def test_a_change_to_a_paid_total_is_only_a_request(planner, dao):
    finish(talk := Talk(planner, dao), "bỏ cây son ra khỏi đơn giúp chị")
    assert (len(lines(talk, "DH4003")), talk.requests()) == (2, [("change", "DH4003")])


@pytest.mark.parametrize(
    ("text", "fee"),
    [
        ("đơn dưới 500k ship Hà Nội bn", "30.000"),
        ("ship đi An Giang", "35.000"),
        ("phí ship tới 25 Nguyễn Huệ quận 1", "20.000"),
    ],
)
def test_a_fee_is_for_the_place_and_the_amount_meant(talk, text, fee):
    assert f"là {fee}" in talk.say(text)["text"]


def test_nothing_asked_is_dropped(talk, an):
    assert [code for _, code, _ in calls(talk.say("DH1001 và đôi giày tới đâu"))] == ["DH1001", "DH1002"]
    assert len(talk.say("có cho kiểm hàng không, bảo hành bao lâu, có nhận momo không")["calls"]) == 3
    for number in range(4):
        Order.objects.create(customer=an, code=f"DH111{number}").lines.create(product="Sổ tay")
    finish(talk, "cancel all my orders")
    assert len(cancelled()) == 6


def test_goods_are_found_in_any_order_however_old(talk, an):
    for number in range(25):
        Order.objects.create(customer=an, code=f"DH11{number:02}").lines.create(product="Sổ tay")
    assert calls(talk.say("my shoes order")) == [("tradonhang", "DH1002", "ok")]
    assert calls(talk.say("where is my cap")) == [("tradonhang", "DH1005", "ok")]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("shop mở cửa mấy giờ", "08:00-21:00"),
        ("what's your hotline?", "1900 0000"),
        ("được đổi trả trong mấy ngày", "7 ngày"),
        ("cho mình xin số tài khoản", "0000 1111 2222"),
    ],
)
def test_the_shops_saved_details_are_answers(talk, text, fact):
    Policy.objects.all().delete()
    assert fact in talk.say(text)["text"]


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("cacel my order", "cancel_order"),
        ("𝐰𝐡𝐞𝐫𝐞 𝐢𝐬 𝐦𝐲 𝐨𝐫𝐝𝐞𝐫", "tradonhang"),
        ("where is my order? my phone is (202) 555-0143", "tradonhang"),
    ],
)
def test_odd_typing_is_understood(talk, text, intent):
    reply = talk.say(text)
    assert reply["intent"] == intent
    assert {outcome for _, _, outcome in calls(reply)} <= {"ok"}


@pytest.mark.parametrize(("shift", "is_closed"), [(-1, False), (2, True)])
def test_out_of_hours_the_customer_is_told_when_staff_are_back(talk, shift, is_closed):
    with timezone.override(Shop.current().time_zone):
        opens = (timezone.localtime().hour + shift) % 24
    Shop.objects.update(hours=f"{opens:02}:00-{(opens + 3) % 24:02}:00")
    assert ("closed now" in talk.say("let me talk to a person")["text"]) == is_closed


def test_a_card_and_its_result_keep_one_language(talk):
    reply = talk.say("hủy đơn DH1002")
    talk.say("what are your opening hours?")
    talk.press(reply)
    assert reply["action"]["labels"]["confirm"] == "Xác nhận"
    assert (talk.messages()[-1]["lang"], talk.messages()[-1]["text"]) == ("vi", "Dạ, đơn DH1002 đã được hủy.")


def test_two_orders_share_one_verb(talk):
    finish(talk, "bỏ giúp mình đơn DH1003 và DH1002")
    assert cancelled() == {"DH1002", "DH1003"}
