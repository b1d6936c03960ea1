from datetime import datetime

from babel.dates import format_timedelta
from django import template
from django.utils import timezone
from django.utils.translation import get_language

from orders.models import Order
from supportbot.chat.exports import as_json
from supportbot.desk.labels import label, title
from supportbot.desk.teaching.doubts import reading_of
from supportbot.tools.wording import money

register = template.Library()
register.filter("meaning", label)
register.filter("request_title", title)
register.filter("reading", reading_of)
register.filter("as_json", as_json)


@register.filter
def ago(moment: datetime) -> str:
    """Django's `timesince` has no Vietnamese."""
    return format_timedelta(moment - timezone.now(), "minute", threshold=1, add_direction=True, locale=get_language())


@register.filter
def total(order: Order) -> str:
    return money(float(order.total or 0), order.currency)
