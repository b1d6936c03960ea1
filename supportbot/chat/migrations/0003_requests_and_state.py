"""Give stored requests their kind and summary, and turn a conversation's remembered calls into acts."""

from datetime import timedelta

from django.db import migrations
from django.utils import timezone

ACTS = {
    "tradonhang": "track",
    "list_orders": "list",
    "cancel_order": "cancel",
    "change_address": "address",
    "request_return": "return",
    "shipping_fee": "fee",
    "search_policies": "policy",
    "contact_staff": "person",
    "smalltalk": "ack",
    "other": "other",
}
ROLES = {"madon": "code", "address": "address", "reason": "reason"}


def as_act(call):
    roles, args = ROLES if call["tool"] in ACTS else {}, call.get("args", {})
    return {
        "name": ACTS.get(call["tool"], f"tool:{call['tool']}"),
        "words": call.get("words") or call.get("about") or "",
        "spans": [{"role": roles[name], "text": str(value)} for name, value in args.items() if name in roles],
        "args": {name: value for name, value in args.items() if name not in roles},
    }


def as_state(memory):
    state = {name: memory[name] for name in ("focus", "listed", "at") if name in memory}
    state["queued"] = [as_act(call) for call in memory.get("queued", [])]
    state["choices"] = [
        {"label": choice["label"], "intent": choice["intent"], "act": as_act(choice | {"tool": choice["intent"]})}
        for choice in memory.get("choices", [])
    ]
    if draft := memory.get("draft"):
        asked = memory.get("asked") or "madon"  # with none, it waited for proof
        state |= {"task": as_act(draft), "asked": "order" if asked == "madon" else asked}
    return state


def convert(apps, editor):
    requests = apps.get_model("chat", "StaffRequest").objects
    for request in requests.exclude(card=None).select_related("card").iterator():
        rows = (f"{label}: {value}" for label, value in request.card.details)
        kind = "return" if request.tool == "request_return" else "change"
        requests.filter(pk=request.pk).update(kind=kind, summary="\n".join([request.card.title, *rows]))
    conversations = apps.get_model("chat", "Conversation").objects
    # A memory is forgotten after an hour's silence.
    conversations.filter(active_at__lt=timezone.now() - timedelta(hours=1)).update(memory={})
    for pk, memory in list(conversations.exclude(memory={}).values_list("pk", "memory")):
        conversations.filter(pk=pk).update(memory=as_state(memory))


class Migration(migrations.Migration):
    dependencies = [("chat", "0002_kinds_of_request")]
    # Backwards only ever runs on an empty database, to restore an older backup.
    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
