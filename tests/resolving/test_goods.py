import pytest

from supportbot.resolving import goods, variants

TITLES = [
    "Cát vệ sinh",
    "Xẻng xúc cát",
    "Balo du lịch",
    "Áo khoác gió",
    "Áo thun trơn",
    "Tai nghe Bluetooth",
    "Ấm siêu tốc",
]
SHIRTS = ["Đen, M", "Đen, L", "Xanh rêu, M", "Xanh rêu, L", "Trắng, XL"]


@pytest.fixture
def likeness(planner):
    return planner.fast.reader.names.likeness


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("cát", ["Cát vệ sinh"]),
        ("ba lô", ["Balo du lịch"]),
        ("ao gio", ["Áo khoác gió"]),
        ("áo", ["Áo khoác gió", "Áo thun trơn"]),
        ("blutooth", ["Tai nghe Bluetooth"]),
        ("earbuds", ["Tai nghe Bluetooth"]),
        ("rucksack", ["Balo du lịch"]),
        ("máy giặt", []),
        ("dumbbells", []),
    ],
)
def test_goods_are_one_several_or_none(likeness, text, found):
    assert goods.best(text, [(title, title) for title in TITLES], likeness) == found


@pytest.mark.parametrize(
    ("texts", "names", "found"),
    [
        (["L"], SHIRTS, ["Đen, L"]),
        (["rêu"], SHIRTS, ["Xanh rêu, M"]),
        (["large", "green"], SHIRTS, ["Xanh rêu, L"]),
        (["L", "xanh rêu", "M"], SHIRTS, ["Xanh rêu, M"]),
        (["trắng"], SHIRTS, ["Trắng, XL"]),
        (["đen XXL"], SHIRTS, None),
        (["tím"], SHIRTS, None),
        (["ip16"], ["iPhone 15", "iPhone 16"], ["iPhone 16"]),
        (["iPhone 17"], ["iPhone 15", "iPhone 16"], None),
        (["1 lít"], ["500 ml", "1000 ml"], ["1000 ml"]),
        (["1.5kg"], ["400 g", "1,5 kg"], ["1,5 kg"]),
    ],
)
def test_a_variant_keeps_what_is_not_named_and_is_never_guessed(likeness, texts, names, found):
    assert variants.wanted(texts, names, names[0], likeness) == found


def test_a_size_up_is_the_next_one_in_the_same_colour():
    assert variants.stepped("Đen, M", SHIRTS, 1) == ["Đen, L"]
    assert variants.stepped("Đen, L", SHIRTS, 1) == []
    assert variants.stepped("39", ["41", "38", "39", "37"], -1) == ["38"]
