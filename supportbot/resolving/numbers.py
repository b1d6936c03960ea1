"""Read a span that holds a count, an amount of money or a day."""

import re
from datetime import date

from supportbot.agent.text import fold, words

COUNTS = {
    name: number
    for names in ("mot hai ba bon nam sau bay tam chin muoi", "one two three four five six seven eight nine ten")
    for number, name in enumerate(names.split(), 1)
} | {
    "a": 1,
    "an": 1,
    "another": 1,
    "single": 1,
    "extra": 1,
    "second": 1,
    "both": 2,
    "couple": 2,
    "chuc": 10,
    "dozen": 12,
}
PLAIN_COUNT = re.compile(r"[1-9]\d?|hai|bốn|sáu|two|three|four|five|six")
UNITS = (
    {"tram": 1e5}
    | dict.fromkeys(("k", "nghin", "ngan", "thousand"), 1e3)
    | dict.fromkeys(("tr", "trieu", "cu", "mil", "million"), 1e6)
)
AMOUNT = re.compile(
    rf"(?<![\w#])(?:(\d{{1,4}}(?:[.,]\d{{1,2}})?) ?({'|'.join(UNITS)})(?: ?(\d|ruoi)\b|(\d{{2,3}}))?"
    r"|([1-9]\d{0,2}(?:[., ]\d{3})+|[1-9]\d{4,8}))(?:d|vnd)?\b"
)
LEAST_AMOUNT = 10_000
DAYS_AGO = {
    range(0, 1): ("nay", "hnay", "today", "this morning", "this afternoon", "tonight", "earlier"),
    range(1, 2): (
        "hom qua",
        "hum qua",
        "bua qua",
        "toi qua",
        "chieu qua",
        "sang qua",
        "dem qua",
        "hqua",
        "yesterday",
        "last night",
    ),
    range(2, 3): ("kia", "day before yesterday"),
    range(0, 8): ("tuan nay", "this week"),
    range(2, 15): ("tuan truoc", "tuan trc", "tuan roi", "last week"),
    range(7, 63): ("thang truoc", "thang trc", "thang roi", "last month"),
}
WEEKDAYS = [
    (f"thu {number}", f"t {number}", f"thu {vietnamese}", english)
    for number, (vietnamese, english) in enumerate(
        zip(
            ("hai", "ba", "tu", "nam", "sau", "bay"),
            ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday"),
            strict=True,
        ),
        2,
    )
] + [("chu nhat", "cn", "sunday")]


def count_in(text: str) -> int | None:
    if digits := re.search(r"\d{1,4}", text):
        return int(digits[0])
    return next((COUNTS[word] for word in reversed(words(fold(text))) if word in COUNTS), None)


def counts_in(text: str) -> list[int]:
    """Only what can be little else than a count."""
    return [
        int(word) if word.isdecimal() else COUNTS[fold(word)] for word in words(text) if PLAIN_COUNT.fullmatch(word)
    ]


def amount_in(text: str) -> int | None:
    """600k, 1tr2, 1,5 triệu, 450.000đ, half a million. None if there are several, since one may be the threshold."""
    text = re.sub(r"\b(?:nua|half a) (?=trieu|million|cu)", "0.5 ", fold(text))
    text = re.sub(r"\b([a-z]+) (?=tram|trieu|million)", lambda found: f"{COUNTS.get(found[1], found[1])} ", text)
    text = re.sub(r"(?<=\d)m\b", " million", text)
    amounts = set()
    for number, unit, tenths, thousandths, in_full in AMOUNT.findall(text):
        if in_full:
            amounts.add(int(re.sub(r"\D", "", in_full)))
        else:
            fraction = float(f"0.{tenths.replace('ruoi', '5') or thousandths or 0}") if unit != "k" else 0
            amounts.add(round((float(number.replace(",", ".")) + fraction) * UNITS[unit]))
    amounts = {amount for amount in amounts if amount >= LEAST_AMOUNT}
    return amounts.pop() if len(amounts) == 1 else None


def days_ago(text: str, today: date) -> range | None:
    """None where it is too vague to pick an order by: "hôm nọ", "the other day"."""
    spaced = f" {' '.join(re.findall(r'[a-z]+|[0-9]+', fold(text)))} "
    named = [(len(name), days) for days, names in DAYS_AGO.items() for name in names if f" {name} " in spaced]
    for weekday, names in enumerate(WEEKDAYS):
        if any(f" {name} " in spaced for name in names):
            return range((today.weekday() - weekday) % 7, 15, 7)
    if " days ago " in spaced and (count := count_in(text)):
        return range(count, count + 1)
    return max(named, key=lambda each: each[0])[1] if named else None
