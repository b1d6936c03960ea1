"""Telling an order's number from the other numbers in a message, by the words around it."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum


class Cue(IntEnum):
    """How strongly the words before something announce an order code."""

    AGAINST = -1  # "số nhà 1002"
    NONE = 0
    CODE = 1  # "mã 1002", the next in a list of codes, or the whole message
    ORDER = 2  # "đơn 1002"
    NUMBER = 3  # "#1002", "mã đơn 1002", "order no 1002"


def _any_of(words: str) -> str:
    """Each also without its accents."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", words)).replace("đ", "d")
    return rf"(?:{words}|{bare})"


ORDER = _any_of(r"(?<!vận )(?:đơn|ddown|ddon|đon|dơn)(?: hàng)?|đh|orders?|oder|purchase|invoice")
NUMBER = _any_of(r"số|mã(?: số)?|no\.?|nr\.?|number|num|id|code|ref")
FILLER = rf"(?: {_any_of(r'là|is|này|của (?:em|e|mình|tôi|anh|chị|tui)')})*[ :=(\"'“]*$"
CUES = {
    Cue.NUMBER: re.compile(rf"# ?$|\b(?:{ORDER} {NUMBER}|{_any_of('mã|số')} {ORDER}){FILLER}"),
    Cue.ORDER: re.compile(rf"\b{ORDER}{FILLER}"),
    Cue.AGAINST: re.compile(
        rf"\b(?:{_any_of('nhà(?: số)?|ngõ|hẻm|phòng|căn hộ|năm|cao|nặng|giá|vận đơn|sđt|stk|otp')}"
        r"|room|apt|apartment|unit|house(?: number)?|year|size|zip|pin"
        r"|(?:postal|post|zip|pin|area|promo|discount|coupon|voucher|tracking|verification) ?code)[ :]*$|[$€£] ?$"
    ),
    Cue.CODE: re.compile(rf"\b{_any_of('mã(?: số)?|code')}{FILLER}"),
}
AND = re.compile(rf"[ ,;&+/-]*(?:{_any_of('và|với|vs|hoặc|hay|lẫn|and|or')} +)?")

# Amounts with separators, times, dates, house numbers with a slash, spaced phones, emails and links.
OTHER_NUMBERS = re.compile(
    r"""(?<![\w#.,/-])(?:
        \d{1,3}(?:[.,]\d{3})+(?:[.,]\d\d)? | \d+[.,]\d{1,2} | \d{1,2}:\d\d
        | \d{1,2}[-/.]\d{1,2}(?:[-/.]\d{2,4})? | \d{4}[-/.]\d\d?[-/.]\d\d? | \d\d?/\d{4} | \d+(?:/\d{1,2})+
        | (?:\+84[ .-]?|0)[35789]\d{1,2}(?:[ .-]\d{2,4}){2,3}
        | (?:\+\d{1,3}[ .-]?)?(?:\(\d{2,4}\)[ .-]?|\d{3}[.-])\d{3,4}[ .-]\d{4} | \+\d{1,3}(?:[ .-]\d{2,4}){2,4}
    )(?![-/.]?\d) | (?<!\S)[^\s@]+@\S+ | https?://\S+""",
    re.VERBOSE,
)
MONEY = _any_of(r"k|đ|đồng|vnđ|nghìn|ngàn|tr|triệu|usd|dollars?|bucks")
# These never follow a code, and those never follow a long one.
UNITS = r"vn[dđ]|đồng|nghìn|ngàn|triệu|usd|dollars?|cm|mm|kg|gram|ml|đường|phố|street|road|avenue"
COUNTED = _any_of(
    r"cái|chiếc|bộ|đôi|món|hộp|gói|cuốn|áo|quần|sp|sản phẩm|đơn|lần|ngày|hôm|tuần|tháng|tiếng|giờ|phút"
    r"|items?|pcs|pieces?|units?|pairs?|of|more|days?|weeks?|months?|hours?|times"
)


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text).lower())


def blank_other_numbers(text: str, keep: Sequence[str]) -> str:
    return OTHER_NUMBERS.sub(lambda found: found[0] if found[0] in keep else "\0" * len(found[0]), text)


def cue_before(text: str, start: int, end: int, previous_code_end: int | None) -> Cue:
    before = _plain(text[max(0, start - 60) : start])
    if cue := next((cue for cue, words in CUES.items() if words.search(before)), None):
        return cue
    listed = (
        previous_code_end and start - previous_code_end < 20 and AND.fullmatch(_plain(text[previous_code_end:start]))
    )
    alone = not before.strip() and re.fullmatch(r"\W*(?:(?:ạ|a|nhé|nha|please)\W*)?", _plain(text[end : end + 20]))
    return Cue.CODE if listed or alone else Cue.NONE


def is_measure(digits: str, after: str) -> bool:
    """Followed by its unit. `k` is also "không", so it makes an amount only of a short or round number."""
    units = [UNITS]
    if len(digits) < 4 or digits.endswith("00"):
        units += [MONEY, COUNTED]
    return bool(re.match(rf" ?(?:(?:{'|'.join(units)})\b|[₫%$€])", _plain(after[:30])))


def is_price(typed: str) -> bool:
    return bool(re.fullmatch(rf"[1-9]\d+000|\d+(?:{MONEY}|kg|cm|ml)|\d(?:tr|m)\d+", typed.lower()))


def is_phone(digits: str) -> bool:
    return bool(re.fullmatch(r"(?:0|84)(?:[35789]\d{8}|2\d{9})", digits))
