"""Money, goods and requests stay true from a card to its press, and on to staff's approval. No planner takes part."""

import pytest
from django.contrib.auth.models import User

from orders import saving
from orders.changes import store_answered
from orders.models import Customer, Kind, Line, Order, Product, Proof, Source, Variant
from orders.records import Record
from supportbot.agent.records import Call, Plan
from supportbot.chat import cards, proofs
from supportbot.chat.models import Conversation, StaffRequest
from supportbot.chat.runner import TurnRunner
from supportbot.chat.staff_requests import ConversationDesk
from supportbot.desk import settling
from supportbot.tools.context import Context
from supportbot.tools.registry import shop_tools

CAP = {"product": "Mũ lưỡi trai", "variant": "Be"}
BACKPACK = {"product": "Balo du lịch", "variant": "Xám"}


def run(conversation, tool, **args):
    context = Context(conversation.customer, ConversationDesk(conversation))
    return TurnRunner(shop_tools(), context).run(Call(tool=tool, args=args), Plan())


def offer(customer, tool, **args):
    conversation = Conversation.objects.create(customer=customer, lang="en")
    return cards.issue(conversation, run(conversation, tool, **args), "en")


def confirm(card):
    cards.press(card, confirmed=True)
    return card


def approve(card):
    settling.approve(StaffRequest.objects.get(card=card), User.objects.get(username="staff"), verified=True)


def waiting():
    return list(StaffRequest.objects.filter(state="open").order_by("pk").values_list("kind", "summary"))


def total(code):
    return Order.objects.get(code=code).total


def imported(source, *lines, **fields):
    lines = [{"product": product, "quantity": quantity, "price": 100_000} for product, quantity in lines]
    saving.save(source, [Record(code="DH7001", status="confirmed", phone="0900000101", lines=lines, **fields)])


@pytest.fixture
def sheet(shop):
    return Source.objects.create(name="Sheet", kind=Kind.SPREADSHEET)


def test_more_of_a_gift_costs_the_list_price(an):
    Order.objects.get(code="DH1003").lines.create(**CAP, price=0)
    confirm(offer(an, "change_items", madon="DH1003", add=[CAP | {"quantity": 2}]))
    assert total("DH1003") == 440_000 + 2 * 120_000


def test_goods_at_two_prices_go_at_their_own(an):
    case = {"product": "Ốp điện thoại", "variant": "iPhone 15"}
    Order.objects.get(code="DH1003").lines.create(**case, price=0)
    confirm(offer(an, "change_items", madon="DH1003", remove=[case | {"quantity": 3}]))
    assert total("DH1003") == 320_000


def test_another_size_keeps_its_price_in_a_shop_with_no_catalogue(an):
    Product.objects.all().delete()
    shoes = {"product": "Giày thể thao trắng", "variant": "39"}
    approve(confirm(offer(an, "change_items", madon="DH1002", remove=[shoes], add=[shoes | {"variant": "42"}])))
    assert (total("DH1002"), waiting()) == (890_000, [])


def test_goods_with_no_price_leave_the_total_to_staff(an):
    approve(confirm(offer(an, "change_items", madon="DH1002", add=[{"product": "Dây giày"}])))
    assert waiting() == [("payment", "Total: ₫890,000 → ?")]


def test_a_paid_order_that_grows_is_no_longer_paid(dao):
    approve(confirm(offer(dao, "change_items", madon="DH4003", add=[BACKPACK])))
    assert Order.objects.get(code="DH4003").payment == "part"
    confirm(offer(dao, "cancel_order", madon="DH4003"))
    assert waiting() == [("payment", "Total: ₫860,000 → ₫1,420,000"), ("refund", "Refund")]


def test_a_paid_order_that_shrinks_is_owed_the_difference(dao):
    shirts = {"product": "Áo sơ mi lụa", "variant": "Trắng, M", "quantity": 2}
    approve(confirm(offer(dao, "change_items", madon="DH4003", remove=[shirts])))
    assert waiting() == [("refund", "Refund ₫680,000")]


def test_a_card_holds_only_for_the_order_and_the_price_that_it_showed(an):
    first, second = (offer(an, "change_items", madon="DH1003", add=[CAP]) for _ in range(2))
    third = offer(an, "change_items", madon="DH1003", add=[BACKPACK])
    Variant.objects.filter(name="Xám").update(price=9_000_000)
    assert [confirm(card).state for card in (first, second, third)] == ["confirmed", "refused", "refused"]
    assert total("DH1003") == 560_000


def test_what_staff_changed_at_the_source_is_not_changed_again(an, sheet):
    imported(sheet, ("Nến", 1))
    card = confirm(offer(an, "change_items", madon="DH7001", add=[{"product": "Nến"}]))
    imported(sheet, ("Nến", 2))
    approve(card)
    assert (Line.objects.get(product="Nến").quantity, StaffRequest.objects.get().state) == (2, "approved")


def test_an_import_keeps_the_variants(sheet):
    imported(sheet, ("Khăn", 1), ("Nến", 1))
    Line.objects.filter(product="Khăn").update(variant="Đỏ")
    imported(sheet, ("Nến", 2), ("Khăn", 1))
    assert Line.objects.get(product="Khăn").variant == "Đỏ"


@pytest.mark.parametrize("agreed", [True, False])
def test_a_refund_waits_for_the_store_to_cancel(an, agreed):
    imported(
        Source.objects.create(name="Store", kind=Kind.SHOPIFY, url="http://127.0.0.1:1", api_secret="s"),
        ("Nến", 1),
        total=100_000,
    )
    Order.objects.filter(code="DH7001").update(payment="paid")
    card = confirm(offer(an, "cancel_order", madon="DH7001"))
    assert waiting() == []
    store_answered.send(None, reference=str(card.pk), order=Order.objects.get(code="DH7001"), agreed=agreed)
    assert waiting() == [("refund", "Refund ₫100,000")] * agreed


def test_cancelling_ends_the_changes_that_still_wait(dao):
    confirm(offer(dao, "change_items", madon="DH4003", add=[BACKPACK]))
    confirm(offer(dao, "cancel_order", madon="DH4003"))
    assert [kind for kind, _ in waiting()] == ["refund"]


def test_a_withdrawal_is_of_the_request_that_it_showed(dao):
    dress, shirt = {"product": "Đầm linen cổ V", "variant": "Be, S"}, {"product": "Áo thun trơn", "variant": "Đen, M"}
    _, card = (confirm(offer(dao, "request_return", madon="DH4004", reason="rách", items=[g])) for g in (dress, shirt))
    withdrawal = offer(dao, "withdraw_request", request=StaffRequest.objects.get(card=card).pk)
    approve(card)
    assert (confirm(withdrawal).state, len(waiting())) == ("refused", 1)


def test_a_parcels_label_shows_neither_goods_nor_money(shop):
    conversation = Conversation.objects.create(customer=Customer.objects.create(), lang="en")
    proofs.grant(conversation, [Order.objects.get(code="DH4003")], Proof.PARCEL)
    assert run(conversation, "change_items", madon="DH4003", remove=[CAP]).result["reason"] == "unproven"
    approve(confirm(offer(conversation.customer, "cancel_order", madon="DH4003")))
    assert waiting() == [("refund", "Refund")]
