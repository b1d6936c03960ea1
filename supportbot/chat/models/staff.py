"""What the bot hands to staff, and what staff hand back. The desk shows both."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from orders.models import Customer, Order, Policy
from supportbot.chat.models.conversation import Card, Conversation


class StaffRequest(models.Model):
    """Something needs a person, or a change needs approval: then it has the card that the customer confirmed."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        CLOSED = "closed", _("Closed")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="requests")
    tool = models.CharField(_("tool"), max_length=100)
    kind = models.CharField(max_length=20, default="person")  # one of `wording.request_kind`'s
    summary = models.TextField(blank=True)  # the card's rows, or the customer's own words
    order = models.ForeignKey(Order, models.SET_NULL, null=True, related_name="+", verbose_name=_("order"))
    card = models.OneToOneField(Card, models.CASCADE, null=True, related_name="request")
    unverified = models.BooleanField(default=False)  # the customer gave only what is printed on the parcel
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.OPEN)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("assignee")
    )
    created_at = models.DateTimeField(_("opened"), default=timezone.now, db_index=True)
    rank = models.PositiveSmallIntegerField(default=2, editable=False)  # in the inbox, 1 first
    answered_at = models.DateTimeField(null=True, db_index=True)  # when staff first took it up
    settled_at = models.DateTimeField(null=True, db_index=True)
    mailed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "rank", "created_at"])]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.tool} #{self.pk}"

    def save(self, **options: Any) -> None:
        # A parcel may leave before its change is approved; a person is waiting in the chat; a return can wait.
        self.rank = 3 if self.kind in ("return", "exchange", "refund", "payment") else 1 if self.card_id else 2
        super().save(**options)

    @property
    def is_for_staff_to_copy(self) -> bool:
        """Its order belongs to another system, which will not hear of this change from us."""
        source = self.order.source if self.order else None
        return source is not None and not (source.is_connected and self.tool in ("cancel_order", "change_address"))

    @property
    def args(self) -> dict[str, object]:
        return self.card.args if self.card else {}


class Lesson(models.Model):
    """Staff said what a message meant. Workers use it from their next heartbeat; deleting it undoes it."""

    text = models.TextField(_("message"))
    intent = models.CharField(_("meaning"), max_length=100)
    customer = models.ForeignKey(Customer, models.CASCADE, null=True, related_name="lessons")  # whose words they are
    policy = models.ForeignKey(Policy, models.SET_NULL, null=True, related_name="+")  # has the text as a question
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.text
