"""Tell staff of new requests. A mail cannot be erased later, so it holds none of the customer's words."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from supportbot.chat.models import StaffRequest
from supportbot.desk.labels import title

MAX_LISTED = 20


def announce_requests() -> None:
    """One mail for all that came since the last, so that nobody can flood staff."""
    if not settings.MAIL_IS_SET_UP or not (addresses := recipients()):
        return
    # The moment is the claim: another machine gets other rows, or none.
    waiting, now = StaffRequest.objects.filter(state=StaffRequest.State.OPEN), timezone.now()
    if not (count := waiting.filter(mailed_at=None, assignee=None).update(mailed_at=now)):
        return
    claimed = waiting.filter(mailed_at=now)
    try:
        with translation.override(settings.LANGUAGE_CODE):
            lines = map(described, claimed.select_related("order").order_by("rank", "created_at")[:MAX_LISTED])
            inbox = f"{_('Inbox')}: {settings.PUBLIC_URL}{reverse('admin:desk_request_changelist')}"
            subject = _("New requests for staff: %(count)s") % {"count": count}
            send_mail(subject, "\n\n".join([*lines, inbox]), None, addresses)
    except Exception:
        claimed.update(mailed_at=None)
        raise


def recipients() -> list[str]:
    allowed = User.objects.with_perm("desk.change_request", backend="django.contrib.auth.backends.ModelBackend")
    return sorted(set(allowed.filter(is_staff=True).exclude(email="").values_list("email", flat=True)))


def described(request: StaffRequest) -> str:
    heading = " · ".join(str(part) for part in (title(request), request.order) if part)
    return (
        f"{heading}\n{settings.PUBLIC_URL}{reverse('admin:desk_conversation_change', args=[request.conversation_id])}"
    )
