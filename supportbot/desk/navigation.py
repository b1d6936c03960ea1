"""The sidebar of the whole admin. It shows each person only the pages that they may open."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from supportbot.chat.models import StaffRequest

# Each page's model, with its Material Symbols icon.
SECTIONS = {
    gettext_lazy("Desk"): {
        "desk.request": "inbox",
        "desk.conversation": "forum",
        "desk.correction": "school",
        "chat.toolcall": "fact_check",
    },
    gettext_lazy("Orders"): {
        "orders.order": "package_2",
        "orders.customer": "person",
        "orders.import": "upload_file",
        "orders.writeback": "sync_alt",
    },
    gettext_lazy("Shop"): {
        "orders.shop": "storefront",
        "widget.site": "web",
        "orders.product": "inventory_2",
        "orders.policy": "article",
        "orders.shippingfee": "payments",
        "orders.carrier": "local_shipping",
        "orders.source": "cable",
        "orders.apikey": "key",
    },
    gettext_lazy("Access and privacy"): {
        "auth.user": "badge",
        "auth.group": "groups",
        "axes.accessattempt": "lock",
        "desk.personaldata": "shield_person",
        "desk.retention": "auto_delete",
    },
}
UNUSED = {"axes.accesslog", "axes.accessfailurelog"}  # the settings keep both empty
MAX_BADGE = 99


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    pages = {
        page["model"]._meta.label_lower: {"title": page["name"], "link": page["admin_url"]}
        for app in admin.site.get_app_list(request)
        for page in app["models"]
        if page["admin_url"]
    }
    if "desk.request" in pages and (waiting := StaffRequest.objects.filter(state="open")[: MAX_BADGE + 1].count()):
        pages["desk.request"]["badge"] = min(waiting, MAX_BADGE)
    if "axes.accessattempt" in pages:
        pages["axes.accessattempt"]["title"] = _("Failed sign-ins")
    sections: list[dict[str, Any]] = [
        {"title": title, "items": [pages.pop(name) | {"icon": icon} for name, icon in icons.items() if name in pages]}
        for title, icons in SECTIONS.items()
    ]
    sections[0]["items"].insert(0, {"title": _("Dashboard"), "link": reverse("admin:index"), "icon": "monitoring"})
    others = [page | {"icon": "settings"} for name, page in pages.items() if name not in UNUSED]
    return [*sections, {"title": _("More"), "items": others}]
