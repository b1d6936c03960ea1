"""The shop's own terms: its details, shipping fees and policy answers."""

import zoneinfo

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from orders import hours
from orders.provinces import PROVINCES


def validate_time_zone(name: str) -> None:
    if name not in zoneinfo.available_timezones():
        raise ValidationError(_("Use a time zone's name, such as Asia/Ho_Chi_Minh."))


class Shop(models.Model):
    """There is at most one row."""

    name = models.CharField(_("name"), max_length=100, default="Shop")
    colour = models.CharField(
        _("colour"), max_length=7, default="#4f46e5", validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z")]
    )
    hotline = models.CharField(_("hotline"), max_length=30, blank=True)
    hours = models.CharField(_("opening hours"), max_length=100, blank=True, help_text=_("Such as 08:00-21:00."))
    bank = models.CharField(_("bank account"), max_length=200, blank=True, help_text=_("Told to customers who ask."))
    time_zone = models.CharField(
        _("time zone"), max_length=50, default="Asia/Ho_Chi_Minh", validators=[validate_time_zone]
    )
    month_first = models.BooleanField(
        _("dates have the month first"), default=False, help_text=_("Then 3/12 in a spreadsheet is 12 March.")
    )
    return_days = models.PositiveSmallIntegerField(_("days to return an order"), default=7)
    default_fee = models.PositiveIntegerField(_("shipping fee for other provinces"), null=True, blank=True)
    free_shipping_from = models.PositiveIntegerField(_("free shipping from"), null=True, blank=True)
    is_demo = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("shop details")

    def __str__(self) -> str:
        return self.name

    @property
    def is_closed(self) -> bool:
        return hours.are_over(self.hours, timezone.localtime(timezone=zoneinfo.ZoneInfo(self.time_zone)).time())

    @classmethod
    def current(cls) -> "Shop":
        return cls.objects.first() or cls(pk=1)


class ShippingFee(models.Model):
    province = models.CharField(_("province"), max_length=30, unique=True, choices=[(p, p) for p in PROVINCES])
    fee = models.PositiveIntegerField(_("fee"))

    class Meta:
        ordering = ["fee", "province"]
        verbose_name = _("shipping fee")
        verbose_name_plural = _("shipping fees")

    def __str__(self) -> str:
        return self.province


class Policy(models.Model):
    topic = models.CharField(_("topic"), max_length=100)
    answer_vi = models.TextField(_("answer in Vietnamese"), blank=True)
    answer_en = models.TextField(_("answer in English"), blank=True)
    questions = models.TextField(
        _("example questions"), blank=True, help_text=_("Optional: ways that customers ask this, one on each line.")
    )

    class Meta:
        ordering = ["pk"]
        verbose_name = _("policy")
        verbose_name_plural = _("policies")

    def __str__(self) -> str:
        return self.topic

    def clean(self) -> None:
        if not (self.answer_vi or self.answer_en):
            raise ValidationError(_("Write the answer in at least one language."))

    def answer(self, lang: str) -> str:
        return (self.answer_vi or self.answer_en) if lang == "vi" else (self.answer_en or self.answer_vi)
