"""Changing what an order holds keeps the stock and the total true."""

from datetime import time

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from orders import hours, items
from orders.models import Line, Order, Variant
from supportbot.tools.goods import Goods
from tests.talk import Talk

CASES = st.builds(
    Goods,
    product=st.just("Ốp điện thoại"),
    variant=st.sampled_from(["iPhone 15", "iPhone 16", "Galaxy S25"]),
    quantity=st.integers(1, 3),
)


def units():
    stock = Variant.objects.filter(product__name="Ốp điện thoại")
    return {
        each.name: each.stock + sum(line.quantity for line in Line.objects.filter(variant=each.name)) for each in stock
    }


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CASES, max_size=2), st.lists(CASES, max_size=2))
def test_no_unit_is_made_or_lost_and_the_total_is_the_sum(shop, remove, add):
    before = units()
    try:
        with transaction.atomic():
            items.replace(Order.objects.get(code="DH1003"), remove, add)
    except items.Unavailable as error:
        assert error.item in (*remove, *add)
    order = Order.objects.get(code="DH1003")
    assert units() == before
    assert order.total == sum(line.price * line.quantity for line in order.lines.all())


def test_the_last_one_goes_to_whoever_presses_first(planner, an):
    Variant.objects.filter(name="40").update(stock=1)
    Order.objects.create(customer=an, code="DH1006", payment="cod").lines.create(
        product="Giày thể thao trắng", variant="38", price=890000
    )
    talks = {code: Talk(planner, an) for code in ("DH1002", "DH1006")}
    cards = {code: talk.say(f"đổi giày trong đơn {code} sang size 40") for code, talk in talks.items()}
    assert [talk.press(cards[code]).json()["state"] for code, talk in talks.items()] == ["confirmed", "refused"]
    assert dict(Variant.objects.filter(name__in=["38", "39", "40"]).values_list("name", "stock")) == {
        "38": 2,
        "39": 5,
        "40": 0,
    }


@pytest.mark.parametrize(
    ("written", "closed"),
    [
        ("08:00-21:00", [7, 22]),
        ("8h30 - 12h, 14h - 22h30", [7, 13]),
        ("Thứ 2 - 7: 9am to 5pm", [7, 22]),
        ("20:00-08:00", [10, 13]),
        ("8h sáng - 11h đêm", [7]),
        ("7h - 12h tối", []),
        ("8:00 - 9:00 p.m.", [7, 22]),
        ("8h-12h, 1h-5h chiều", [7, 22]),
        ("ask us", []),
    ],
)
def test_opening_hours_are_read_as_shops_write_them(written, closed):
    assert [hour for hour in (7, 10, 13, 22) if hours.are_over(written, time(hour))] == closed
