"""Staff take a conversation from the bot, talk, and hand it back."""

from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from supportbot.agent.state import State
from supportbot.chat import events
from supportbot.chat.models import Conversation, Message, StaffRequest
from supportbot.config import config
from supportbot.desk.errors import Refused

ABANDONED_AFTER = timedelta(hours=1)


def lock_for(staff: User, conversation_id: UUID) -> Conversation:
    """Lock a conversation that is this person's, or nobody's."""
    conversation = events.lock(conversation_id)
    if conversation.staff and conversation.staff != staff:
        raise Refused(_("%(name)s has taken this conversation.") % {"name": conversation.staff})
    return conversation


def open_requests(conversation: Conversation) -> QuerySet[StaffRequest]:
    return conversation.requests.filter(state=StaffRequest.State.OPEN)


def assign(requests: QuerySet[StaffRequest], staff: User) -> None:
    requests.filter(answered_at=None).update(answered_at=timezone.now())
    requests.update(assignee=staff)


@transaction.atomic
def take(conversation_id: UUID, staff: User) -> None:
    conversation = lock_for(staff, conversation_id)
    if conversation.staff:
        return
    conversation.staff = staff
    conversation.memory = State.model_validate(conversation.memory).after_takeover().model_dump(mode="json")
    conversation.messages.filter(waiting_since__isnull=False).update(waiting_since=None)
    assign(open_requests(conversation), staff)
    events.append(conversation, Message.Role.NOTICE, ("staff", "memory"), author=staff, extra={"event": "takeover"})


@transaction.atomic
def reply(conversation_id: UUID, staff: User, text: str, client_id: str | None = None) -> None:
    """Sending again with the same `client_id` adds nothing."""
    conversation = lock_for(staff, conversation_id)
    if conversation.staff is None:
        raise Refused(_("Take the conversation over before you reply."))
    if not (client_id and conversation.messages.filter(client_id=client_id).exists()):
        say(conversation, staff, text, client_id)


def say(conversation: Conversation, staff: User, text: str, client_id: str | None = None) -> None:
    if not (text := text.replace("\0", "").replace("\r\n", "\n").strip()):
        raise Refused(_("The message is empty."))
    if len(text) > config.max_message_length:
        raise Refused(_("The reply is too long: %(limit)s characters at most.") % {"limit": config.max_message_length})
    events.append(conversation, Message.Role.STAFF, author=staff, text=text, client_id=client_id)


@transaction.atomic
def hand_back(conversation_id: UUID, staff: User) -> None:
    """This settles the wish for a person. A superuser may also free a colleague's conversation, which does not."""
    conversation = events.lock(conversation_id) if staff.is_superuser else lock_for(staff, conversation_id)
    if conversation.staff:
        release(conversation, staff, is_settled=conversation.staff == staff)


def release(conversation: Conversation, author: User | None, *, is_settled: bool) -> None:
    if is_settled:
        open_requests(conversation).filter(kind="person").update(
            state=StaffRequest.State.CLOSED, settled_at=timezone.now()
        )
    else:
        open_requests(conversation).update(assignee=None, mailed_at=None)
    conversation.staff = None
    events.append(conversation, Message.Role.NOTICE, ("staff",), author=author, extra={"event": "handback"})


def held() -> QuerySet[Conversation]:
    """The conversations that staff have, each with the role of whoever spoke last and the time that staff last did."""
    newest = Message.objects.filter(conversation=OuterRef("pk")).order_by("-number")
    return Conversation.objects.filter(
        staff__gt=0
    ).annotate(  # unlike "not null", this always uses the index
        last_speaker=Subquery(newest.filter(role__in=[Message.Role.CUSTOMER, Message.Role.STAFF]).values("role")[:1]),
        attended_at=Subquery(newest.filter(author=OuterRef("staff")).values("created_at")[:1]),
    )


def release_abandoned() -> None:
    """Or a closed laptop would silence the bot for good. A customer who is owed an answer returns to the inbox."""
    abandoned = held().filter(attended_at__lt=timezone.now() - ABANDONED_AFTER)  # type: ignore[misc]
    for conversation_id in list(abandoned.values_list("pk", flat=True)):
        with transaction.atomic():
            conversation = events.lock(conversation_id)
            if not (still := abandoned.filter(pk=conversation_id).first()):
                continue
            is_owed = still.last_speaker != Message.Role.STAFF  # type: ignore[attr-defined]
            if is_owed and not open_requests(conversation).exists():
                conversation.requests.create(tool="contact_staff")
            release(conversation, None, is_settled=not is_owed)
