import hashlib
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, TabularInline

from orders import items
from orders.changes import NOT_YET_SENT
from orders.codes import code_key
from orders.contacts import clean_email, clean_phone
from orders.models import Carrier, Customer, Line, Order, Status, StatusChange


class Lines(TabularInline):
    model = Line
    extra = 0


class History(TabularInline):
    model = StatusChange
    fields = readonly_fields = ["status", "at"]
    can_delete = False
    max_num = 0


class OrderForm(forms.ModelForm):
    """The form holds every field, so saving an old one would undo what the customer has changed since."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rows = [
            *Order.objects.filter(pk=self.instance.pk).values(),
            *Line.objects.filter(order=self.instance.pk).values(),
        ]
        self.initial["seen"] = hashlib.blake2b(repr(rows).encode(), digest_size=8).hexdigest()

    def clean(self) -> dict[str, Any] | None:
        if self.instance.pk and self.cleaned_data.get("seen") not in ("", self.initial["seen"]):
            raise forms.ValidationError(_("This order has changed since you opened it. Open it again, then edit it."))
        return super().clean()


@admin.register(Order)
class OrderAdmin(ModelAdmin):
    form = OrderForm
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
            {
                "fields": [
                    ("code", "status"),
                    "placed_at",
                    "source",
                    "total",
                    ("shipping_fee", "currency"),
                    "payment",
                    "seen",
                ]
            },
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

    def save_model(self, request: HttpRequest, order: Order, form: OrderForm, change: bool) -> None:
        super().save_model(request, order, form, change)
        if change and order.status == Status.CANCELLED and form.initial.get("status") in NOT_YET_SENT:
            items.restock(order, order.lines.all())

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
