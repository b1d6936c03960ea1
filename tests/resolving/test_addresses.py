import pytest
from hypothesis import given
from hypothesis import strategies as st

from supportbot.agent.frame import Role, Span
from supportbot.resolving.addresses import is_whole, joined

CURRENT = "12 Lê Lợi, Phường Sài Gòn, TP. Hồ Chí Minh"
NEW = "7 ngõ 45 Tô Hiệu, phường Nghĩa Đô, Hà Nội"


def spans(*pieces):
    """A piece that starts with ! corrects, and one with - is no longer wanted."""
    return [
        Span(role=Role.OLD if text[0] == "-" else Role.ADDRESS, text=text.lstrip("!-"), corrects=text[0] == "!")
        for text in pieces
    ]


@pytest.mark.parametrize(
    ("pieces", "address"),
    [
        (["7 ngõ 45 Tô Hiệu", "phường Nghĩa Đô", "Hà Nội"], NEW),
        (["Hà Nội", "7 ngõ 45 Tô Hiệu", "phường Nghĩa Đô"], NEW),
        (["lầu 2", NEW], f"lầu 2, {NEW}"),
        ([NEW, "tầng 4", "!tầng 5"], f"tầng 5, {NEW}"),
        ([NEW, "!phường Yên Hòa"], NEW.replace("Nghĩa Đô", "Yên Hòa")),
        ([NEW, "!số 9"], NEW.replace("7", "9")),
        ([NEW, "!ngõ 54"], NEW.replace("45", "54")),
        ([NEW, "!Tô Ngọc Vân", "-Tô Hiệu"], NEW.replace("Tô Hiệu", "Tô Ngọc Vân")),
        ([NEW, "3 Hàm Nghi, Huế"], "3 Hàm Nghi, Huế"),
        (["phòng 402"], f"phòng 402, {CURRENT}"),
        (["21", "-12"], CURRENT.replace("12", "21")),
        (["-12 Lê Lợi", "9 Trần Phú"], "9 Trần Phú"),
    ],
)
def test_pieces_are_joined_and_a_correction_changes_only_its_part(pieces, address):
    assert joined(spans(*pieces), CURRENT) == address


@pytest.mark.parametrize(
    "address",
    [
        NEW,
        "thôn Đông, xã Tân Lập, Thái Bình",
        "k27/4 ong ich khiem da nang",
        "Apt 7B, 220 Dien Bien Phu, HCMC",
        "5 Pasteur q1",
    ],
)
def test_a_street_and_a_province_make_an_address(address):
    assert is_whole(address)


@pytest.mark.parametrize(
    "address",
    ["Hà Nội", "15 Hàng Bông", "phường 5, quận 3", "tầng 3, Hà Nội", "số 14 hẻm 6", "25 Nguyễn Huệ", "0900000788"],
)
def test_less_does_not(address):
    assert not is_whole(address)


@given(st.lists(st.text("aâđp.q1 2/,-ốsHà Nội!", min_size=1, max_size=20), min_size=1, max_size=4))
def test_no_word_is_invented(pieces):
    address = joined(spans(*pieces), CURRENT) or ""
    assert set(address) <= set("".join([*pieces, CURRENT]))


@pytest.mark.parametrize("number", ["1" * 200, "1 " * 200])
def test_a_long_number_is_read_without_backtracking(number):
    assert is_whole(f"{number} Lê Lợi, Huế")
