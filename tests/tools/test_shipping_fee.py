import pytest
from hypothesis import given
from hypothesis import strategies as st

from orders.provinces import PROVINCES
from supportbot.resolving.numbers import amount_in
from supportbot.resolving.places import destination


def find_place(text):
    return (place := destination(text)) and place.name


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("đơn 600k", 600_000),
        ("mua 1tr2", 1_200_000),
        ("1,5 triệu", 1_500_000),
        ("2 triệu rưỡi", 2_500_000),
        ("450.000đ", 450_000),
        ("an order of 499,000 VND", 499_000),
        ("350 nghìn", 350_000),
        ("nửa triệu", 500_000),
        ("ba trăm", 300_000),
        ("quận 7", None),
        ("cái bàn 1m2", None),
        ("freeship từ 500k hả, đơn em 300k", None),
        ("2 kg", None),
        ("gọi 0900000101", None),
        ("DH100200", None),
    ],
)
def test_amounts_are_read_as_customers_write_them(text, amount):
    assert amount_in(text) == amount


@given(st.integers(10_000, 999_999_999), st.sampled_from([".", ",", ""]))
def test_an_amount_reads_the_same_with_any_separator(amount, separator):
    assert amount_in(f"đơn {amount:,} thì sao".replace(",", separator)) == amount


def test_there_are_34_provinces_and_every_place_is_found():
    assert len(PROVINCES) == 34
    for province, places in PROVINCES.items():
        assert [find_place(f"ship về {place} nha") for place in (province, *places)] == [province, *places]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("phí ship về Vũng Tàu bao nhiêu", "20.000"),
        ("how much is shipping to Danang?", "28,000"),
        ("phi ship di quang nam", "28.000"),
        ("ship Lào Cai hết bao nhiêu tiền", "35.000"),
        ("đơn 500k ship Hà Nội có mất phí không", "miễn phí"),
    ],
)
def test_the_fee_comes_from_the_shops_table(talk, text, fact):
    assert fact in talk.say(text)["text"].splitlines()[0]


def test_a_follow_up_needs_only_the_place(talk):
    talk.say("phí ship về Huế bao nhiêu")
    assert "30.000" in talk.say("thế Hà Nội thì sao")["text"]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("to Hanoi from Saigon", "Hà Nội"),
        ("Hà Nội và Đà Nẵng", None),
        ("ship đi An Giang", "An Giang"),
        ("tới 25 Nguyễn Huệ quận 1", "Quận 1"),
        ("cả màu đen", None),
        ("12 Điện Biên Phủ", None),
        ("đường Hà Giang, tp Huế", "Huế"),
        ("q7", "Quận 7"),
    ],
)
def test_only_a_single_destination_is_a_place(text, place):
    assert find_place(text) == place
