"""Read opening hours as a shop writes them: "08:00-21:00", "8h30 - 12h, 14h - 18h" or "9am to 5pm"."""

import re
from datetime import time

MOMENT = r"(\d{1,2})(?:[:hg.](\d\d)?)? ?(?:giờ ?)?(a\.?m\.?|p\.?m\.?|sáng|trưa|chiều|tối|đêm|khuya)?"
RANGE = re.compile(rf"(?<!thứ )(?<![\w:]){MOMENT} ?(?:-|–|to|đến|tới) ?{MOMENT}")
EARLIEST = 6  # to open before this hour, with no word beside it, is to open in the afternoon


def are_over(hours: str, now: time) -> bool:
    """False where they cannot be read. Days of the week are not read, so this never claims that the shop is open."""
    ranges = [(minutes(*found[:3]), minutes(*found[3:], is_end=True)) for found in RANGE.findall(hours.lower())]
    moment = 60 * now.hour + now.minute
    # An end before the start may be past midnight, or an afternoon's hour: "9-5". Either way it is open at least so.
    return bool(ranges) and not any(
        start <= moment < end if start < end else not end <= moment < start for start, end in ranges
    )


def minutes(hour: str, minute: str, half: str, *, is_end: bool = False) -> int:
    half, number = half.replace(".", ""), int(hour)
    if half in ("tối", "đêm", "khuya"):
        number = number % 12 + 12 * (number % 12 >= EARLIEST)
    elif half in ("am", "sáng", "pm", "chiều"):
        number = number % 12 + 12 * (half in ("pm", "chiều"))
    elif 0 < number < EARLIEST and not hour.startswith("0") and not is_end:
        number += 12
    return 60 * number + int(minute or 0)
