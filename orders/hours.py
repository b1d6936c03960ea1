"""Read opening hours as a shop writes them: "08:00-21:00", "8h30 - 12h, 14h - 18h" or "9am to 5pm"."""

import re
from datetime import time

MOMENT = r"(\d{1,2})(?:[:hg.](\d\d)?)? ?(am|pm|sáng|chiều|tối)?"
RANGE = re.compile(rf"(?<!thứ )(?<![\w:]){MOMENT} ?(?:-|–|to|đến|tới) ?{MOMENT}")


def are_over(hours: str, now: time) -> bool:
    """False where they cannot be read. Days of the week are not read, so this never claims that the shop is open."""
    ranges = [(minutes(*found[:3]), minutes(*found[3:])) for found in RANGE.findall(hours.lower())]
    moment = 60 * now.hour + now.minute
    # An end before the start may be past midnight, or an afternoon's hour: "9-5". Either way it is open at least so.
    return bool(ranges) and not any(
        start <= moment < end if start < end else not end <= moment < start for start, end in ranges
    )


def minutes(hour: str, minute: str, half: str) -> int:
    shift = 12 if half in ("pm", "chiều", "tối") else 0
    return 60 * (int(hour) % 12 + shift if half else int(hour)) + int(minute or 0)
