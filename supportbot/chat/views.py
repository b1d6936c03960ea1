from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from orders.models import Shop
from supportbot.agent.tool import Json
from supportbot.chat import identity, small_talk


@never_cache
def chat_page(request: HttpRequest) -> HttpResponse:
    if identity.visitor(request) is None:
        return redirect_to_login(request.get_full_path())
    shop = Shop.current()
    return render(request, "chat/chat.html", {"shop": shop, "page": page_data(shop)})


def theme(request: HttpRequest) -> HttpResponse:
    """A stylesheet, since the content security policy allows no inline style."""
    colour = Shop.current().colour
    return HttpResponse(f":root {{ --brand: {colour}; --on-brand: {ink_on(colour)}; }}", content_type="text/css")


def ink_on(colour: str) -> str:
    """Black or white, whichever has more contrast."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#fff"


def page_data(shop: Shop) -> Json:
    """What the page's scripts need from the server."""
    return {
        "greeting": small_talk.greeting(shop),
        "starters": [
            _("Where is my order?"),
            _("How much is shipping?"),
            _("Let me talk to staff"),
        ],
        "words": {
            "you": _("You"),
            "bot": _("AI assistant"),
            "staff": _("Staff"),
            "reading": _("Reading your message"),
            "delayed": _("The assistant is slow to answer just now. Your message is saved, and will be answered."),
            "offline": _("Reconnecting…"),
            "unsent": _("Not sent. Trying again…"),
            "failed": _("That didn't go through. Please try again."),
            "takeover": _("A member of staff has joined the chat."),
            "handback": _("The AI assistant is back."),
            "parcel": _("Order {code} found."),
            "owner": _("Verified: you can see and change order {code}."),
        },
    }
