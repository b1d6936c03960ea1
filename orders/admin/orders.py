from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, TabularInline

from orders.codes import code_key
from orders.contacts import clean_email, clean_phone
from orders.models import Carrier, Customer, Line, Order, StatusChange


class Lines(TabularInline):
    model = Line
    extra = 0


class History(TabularInline):
    model = StatusChange
    fields = readonly_fields = ["status", "at"]
    can_delete = False
    max_num = 0


@admin.register(Order)
class OrderAdmin(ModelAdmin):
    list_display = ["code", "name", "status", "placed_at", "carrier", "total", "source"]
    list_filter = ["status", "source"]
    list_select_related = ["carrier", "source"]
    search_fields = ["key"]
    search_help_text = _("A whole order code, phone or email")
    show_full_result_count = False
    autocomplete_fields = ["customer"]
    inlines = [Lines, History]
    fieldsets = [
        (
            None,
            {"fields": [("code", "status"), ("placed_at", "source"), ("total", "shipping_fee", "currency"), "payment"]},
        ),
        (_("Buyer"), {"fields": ["customer", "name", ("email", "phone"), "address"]}),
        (
            _("Delivery"),
            {"fields": [("recipient", "recipient_phone"), ("carrier", "tracking_code"), "expected_on", "delivered_at"]},
        ),
    ]

    def get_readonly_fields(self, request: HttpRequest, order: Order | None = None) -> list[str]:
        """Editing our copy of a store's order would change nothing in the store."""
        owned = ["code", "status", "address"] if order and order.source and order.source.is_connected else []
        return ["source", *owned]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Order], term: str) -> tuple[Any, bool]:
        """Whole values only, so that every search uses an index."""
        wanted = {"key": code_key(term), "phone": clean_phone(term), "email": clean_email(term)}
        matches = Q(*((field, value) for field, value in wanted.items() if value), _connector=Q.OR)
        return queryset.filter(matches), False


@admin.register(Customer)
class CustomerAdmin(ModelAdmin):
    list_display = ["__str__", "email", "phone", "user"]
    list_select_related = ["user"]
    search_fields = ["name", "email", "phone"]
    autocomplete_fields = ["user"]
    ordering = ["-pk"]
    fieldsets = [
        (None, {"fields": ["name", "user", "shop_id"]}),
        (
            _("Verified contacts"),
            {"fields": ["email", "phone"], "description": _("These open every order that carries them.")},
        ),
    ]


@admin.register(Carrier)
class CarrierAdmin(ModelAdmin):
    list_display = ["name", "tracking_url"]
