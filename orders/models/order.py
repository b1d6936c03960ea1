"""An order, its lines and the history of its status."""

from typing import Any
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from orders.models.customer import Contact, Customer
from orders.models.shape import CodeShape
from orders.models.source import Source
from orders.shapes import code_key


class Status(models.TextChoices):
    PENDING = "pending", _("Awaiting confirmation")
    CONFIRMED = "confirmed", _("Confirmed")
    SHIPPING = "shipping", _("On its way")
    FAILED_DELIVERY = "failed_delivery", _("Delivery failed")
    DELIVERED = "delivered", _("Delivered")
    RETURNING = "returning", _("Being returned")
    RETURNED = "returned", _("Returned")
    CANCELLED = "cancelled", _("Cancelled")
    UNKNOWN = "unknown", _("Status not known")


CLOSED = (Status.DELIVERED, Status.RETURNED, Status.CANCELLED)


class Payment(models.TextChoices):
    COD = "cod", _("To be paid on delivery")
    PAID = "paid", _("Paid")
    PART = "part", _("Partly paid")
    REFUNDED = "refunded", _("Refunded")


class Carrier(models.Model):
    name = models.CharField(_("name"), max_length=100, unique=True)
    tracking_url = models.CharField(
        _("tracking link"),
        max_length=300,
        blank=True,
        help_text=_("Write {code} where the tracking code goes."),
        validators=[RegexValidator(r"^https?://\S+\Z")],
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("carrier")
        verbose_name_plural = _("carriers")

    def __str__(self) -> str:
        return self.name


class Order(Contact):
    code = models.CharField(_("code"), max_length=64)
    key = models.CharField(max_length=64, db_index=True, editable=False)  # the code as `code_key` spells it
    customer = models.ForeignKey(
        Customer,
        models.PROTECT,
        null=True,
        blank=True,
        db_index=False,
        related_name="orders",
        verbose_name=_("customer"),
    )
    status = models.CharField(_("status"), max_length=20, choices=Status, default=Status.PENDING)
    placed_at = models.DateTimeField(_("placed"), default=timezone.now)
    expected_on = models.DateField(_("expected"), null=True, blank=True)
    delivered_at = models.DateTimeField(_("delivered"), null=True, blank=True)
    carrier = models.ForeignKey(Carrier, models.PROTECT, null=True, blank=True, verbose_name=_("carrier"))
    tracking_code = models.CharField(_("tracking code"), max_length=100, blank=True)
    address = models.TextField(_("address"), blank=True)
    # Apart from the buyer's own name and phone, which prove whose order it is.
    recipient = models.CharField(_("recipient"), max_length=200, blank=True, help_text=_("If not the buyer's."))
    recipient_phone = models.CharField(
        _("recipient's phone"), max_length=30, blank=True, help_text=_("If not the buyer's.")
    )
    payment = models.CharField(_("payment"), max_length=10, choices=Payment, blank=True)  # blank where not known
    shipping_fee = models.DecimalField(_("shipping fee"), max_digits=15, decimal_places=2, null=True, blank=True)
    total = models.DecimalField(_("total"), max_digits=15, decimal_places=2, null=True, blank=True)
    currency = models.CharField(_("currency"), max_length=3, default="VND")

    # With no source, the order is ours to change.
    source = models.ForeignKey(
        Source, models.PROTECT, null=True, editable=False, db_index=False, verbose_name=_("source")
    )
    id_in_source = models.CharField(max_length=64, blank=True, editable=False)
    customer_in_source = models.CharField(max_length=200, blank=True, editable=False)
    version = models.DateTimeField(null=True, editable=False)  # when the source last changed it
    digest = models.CharField(max_length=32, blank=True, editable=False)  # of what the source last said

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=models.Q(source=None), name="one_order_per_code"),
            models.UniqueConstraint(fields=["source", "id_in_source"], name="one_order_per_id"),
        ]
        indexes = [
            # Without guests, or SQLite would walk through all of them to find the ones with a given phone.
            models.Index(fields=["customer"], condition=models.Q(customer__isnull=False), name="orders_of_customer"),
            models.Index(fields=["customer_in_source", "source"], name="orders_of_store_customer"),
        ]
        verbose_name = _("order")
        verbose_name_plural = _("orders")

    def __str__(self) -> str:
        return self.code

    @transaction.atomic
    def save(self, **options: Any) -> None:
        """Also writes the history, so that no way of changing a status can forget it."""
        before = Order.objects.filter(pk=self.pk).values_list("status", flat=True).first()
        self.note_delivery(before)
        self.key = code_key(self.code)
        super().save(**options)
        if before != self.status:
            self.history.create(status=self.status)
        CodeShape.learn([self.code])

    def clean(self) -> None:
        super().clean()
        key = code_key(self.code)
        if self.code and not key:
            raise ValidationError({"code": _("A code needs a letter or a digit.")})
        if not self.source_id and Order.objects.filter(source=None, key=key).exclude(pk=self.pk).exists():
            raise ValidationError({"code": _("Another order has this code.")})

    def note_delivery(self, status_before: str | None) -> None:
        """An order that we see arrive has arrived now, unless we are told when."""
        if status_before and status_before != self.status == Status.DELIVERED:
            self.delivered_at = self.delivered_at or timezone.now()

    @property
    def is_open(self) -> bool:
        return self.status not in CLOSED

    @property
    def is_overdue(self) -> bool:
        return self.is_open and self.expected_on is not None and self.expected_on < timezone.localdate()

    @property
    def delivery_name(self) -> str:
        return self.recipient or self.name

    @property
    def delivery_phone(self) -> str:
        return self.recipient_phone or self.phone

    @property
    def tracking_url(self) -> str:
        if not (self.carrier and self.tracking_code):
            return ""
        return self.carrier.tracking_url.replace("{code}", quote(self.tracking_code, safe=""))


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.CharField(_("product"), max_length=300)
    variant = models.CharField(_("variant"), max_length=200, blank=True)
    quantity = models.PositiveIntegerField(_("quantity"), default=1)
    price = models.DecimalField(_("price"), max_digits=15, decimal_places=2, null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("line")
        verbose_name_plural = _("lines")

    def __str__(self) -> str:
        return f"{self.product} · {self.variant}".removesuffix(" · ") + f" ×{self.quantity}" * (self.quantity != 1)


class StatusChange(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="history")
    status = models.CharField(_("status"), max_length=20, choices=Status)
    at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("status change")
        verbose_name_plural = _("status history")

    def __str__(self) -> str:
        return self.get_status_display()
