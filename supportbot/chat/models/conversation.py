"""A conversation, its messages and its cards. Whoever writes to any of them locks the conversation's row first."""

import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from orders.models import Customer


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    customer = models.ForeignKey(Customer, models.PROTECT, related_name="conversations", verbose_name=_("customer"))
    staff = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, verbose_name=_("taken over by")
    )
    lang = models.CharField(_("language"), max_length=2)
    memory = models.JSONField(default=dict, editable=False)  # an `agent.state.State`
    last_number = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(_("started"), default=timezone.now, db_index=True)
    active_at = models.DateTimeField(_("last active"), default=timezone.now, db_index=True)
    # One turn at a time: a worker holds the conversation until this moment, which also serves as its token.
    leased_until = models.DateTimeField(null=True, editable=False)
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)  # at the turn under way

    class Meta:
        indexes = [models.Index(fields=["customer", "active_at"])]
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")

    def __str__(self) -> str:
        return str(self.id)[:8]

    def pressable_cards(self) -> models.QuerySet["Card"]:
        """At most one. A card past its time counts as expired even before it is marked so."""
        return self.cards.filter(state=Card.State.OPEN, expires_at__gt=timezone.now())


class Card(models.Model):
    """A change that waits for its button."""

    class State(models.TextChoices):
        OPEN = "open", _("Waiting for the customer")
        CONFIRMED = "confirmed", _("Confirmed")
        DECLINED = "declined", _("Declined")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        EXPIRED = "expired", _("Expired")
        REQUESTED = "requested", _("Waiting for the shop")
        REFUSED = "refused", _("Not carried out")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="cards", db_index=False)
    tool = models.CharField(max_length=100)
    args = models.JSONField()
    lang = models.CharField(max_length=2, blank=True)
    title = models.CharField(max_length=200)
    details = models.JSONField()  # the [label, value] rows that the customer saw
    basis = models.JSONField(null=True)  # what those rows took for granted, and must still hold at the press
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["conversation", "state"]), models.Index(fields=["state", "expires_at"])]
        constraints = [
            models.UniqueConstraint(fields=["conversation"], condition=models.Q(state="open"), name="one_open_card")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def true_state(self) -> str:
        is_overdue = self.state == self.State.OPEN and self.expires_at <= timezone.now()
        return self.State.EXPIRED if is_overdue else self.state


class Message(models.Model):
    """Each is one numbered event of its conversation. Only `events.append` makes them."""

    class Role(models.TextChoices):
        CUSTOMER = "customer", _("Customer")
        BOT = "bot", _("Bot")
        STAFF = "staff", _("Staff")
        NOTICE = "notice"  # nobody's words: `extra["event"]` names what happened
        CUE = "cue"  # makes the bot go on with what is queued; shown to nobody

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages", db_index=False)
    number = models.PositiveIntegerField()
    role = models.CharField(max_length=10, choices=Role)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    text = models.TextField(blank=True)
    lang = models.CharField(max_length=2, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    client_id = models.CharField(max_length=100, null=True)  # noqa: DJ001  (nulls never collide)
    waiting_since = models.DateTimeField(null=True)  # set until its turn is committed

    in_reply_to = models.OneToOneField("self", models.CASCADE, null=True, related_name="reply")
    intent = models.CharField(max_length=100, blank=True)
    planner = models.CharField(max_length=10, blank=True)
    card = models.ForeignKey(Card, models.SET_NULL, null=True, related_name="+")
    extra = models.JSONField(default=dict)  # further fields of the event: calls, choices, orders
    rating = models.SmallIntegerField(null=True)  # 1 or -1

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "number"], name="numbered_once"),
            models.UniqueConstraint(fields=["conversation", "client_id"], name="sent_once"),
        ]
        indexes = [
            models.Index(
                fields=["waiting_since"],
                condition=models.Q(waiting_since__isnull=False),
                name="waiting_messages",
            ),
            models.Index(
                fields=["conversation", "number"], condition=models.Q(waiting_since__isnull=False), name="next_waiting"
            ),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def question(self) -> str:
        """All that this reply answers, a message on each line."""
        if burst := self.extra.get("answers"):
            return "\n".join(Message.objects.filter(pk__in=burst).order_by("number").values_list("text", flat=True))
        return str(self.in_reply_to or "")
