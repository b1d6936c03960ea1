"""Add what the customer says next to the request in hand."""

from supportbot.agent.frame import POINTERS, REQUEST_KINDS, RETURNS, Act, Role, Span, tool_of
from supportbot.agent.records import Turn

# A new span of one of these replaces all of its group. Addresses, variants and reasons gather instead.
GROUPS = [
    (Role.COUNT, Role.TOTAL),
    (Role.AMOUNT, Role.UNDER),
    (Role.BIGGER, Role.SMALLER),
    (Role.NAME,),
    (Role.PHONE,),
    (Role.INSTEAD,),
]
ITEM_VALUES = (Role.VARIANT, Role.OLD, Role.COUNT, Role.TOTAL, Role.BIGGER, Role.SMALLER, Role.INSTEAD)
# What an answer to each question is, and the roles that it is often mistaken for.
ANSWERS = {
    "order": (Role.ORDER, [Role.GOODS]),
    "item": (Role.GOODS, [Role.ORDER]),
    "product": (Role.GOODS, [Role.ORDER]),
    "variant": (Role.VARIANT, []),
    "quantity": (Role.TOTAL, [Role.COUNT]),
    "address": (Role.ADDRESS, []),
    "recipient": (Role.NAME, []),
    "reason": (Role.REASON, []),
}
SHORT_ANSWER = 4  # words
MAX_WORDS_KEPT = 1500  # characters


def as_answer(act: Act, asked: str) -> Act:
    """Knowing the question settles a span's role, and makes a span of a bare answer."""
    if asked not in ANSWERS:
        return act
    role, lookalikes = ANSWERS[asked]
    if role == Role.REASON and not act.has(Role.CODE):  # free words: all of them count
        return act.replacing([Role.REASON], Span(role=role, text=act.words.strip()))
    if act.spans:
        lookalikes = [] if act.has(role) else lookalikes
        spans = [span.model_copy(update={"role": role}) if span.role in lookalikes else span for span in act.spans]
        # "The order with two cases" asks for no change of quantity.
        return act.but(spans=[span for span in spans if asked != "order" or span.role not in (Role.COUNT, Role.TOTAL)])
    is_bare = len(act.words.split()) <= SHORT_ANSWER and act.name == "inform"
    return act.but(spans=[Span(role=role, text=act.words.strip(" .!"))]) if is_bare else act


def merged(task: Act, act: Act, asked: str = "") -> Act:
    is_correction = act.name == "correct"
    outdated = {role for group in GROUPS if act.has(*group) for role in group}
    order, new = task.order, act.spans
    if task.name == "fee":
        outdated |= {Role.ADDRESS} if act.has(Role.ADDRESS) and (is_correction or not asked) else set()
    if asked in ("item", "product") and not act.has(Role.CODE):
        outdated |= {Role.GOODS, Role.ALL} if act.has(*POINTERS) else set()
    elif asked and asked != "order" and not (is_correction or act.has(Role.CODE, Role.ORDER, Role.OTHER)):
        new = [span for span in new if span.role not in POINTERS]  # goods in a reason or a variant point at nothing new
    elif act.has(*POINTERS):
        # Goods stay beside the answer to "which order?", or a part of that order would become all of it.
        outdated |= set(POINTERS) - ({Role.GOODS} if asked == "order" else set())
        outdated |= (
            set(ITEM_VALUES) if act.has(Role.GOODS) and task.has(Role.GOODS) and act.has(*ITEM_VALUES) else set()
        )
        order = ""
    if is_correction and act.has(Role.REASON):
        outdated.add(Role.REASON)
    spans = (span.model_copy(update={"corrects": True}) if is_correction else span for span in new)
    return task.replacing(outdated, *spans).but(
        name=name_for(task, act),
        kind="" if task.kind == "both" and asked == "phone" else task.kind,
        order=order,
        spared=[span for span in task.spared if span not in act.spans] + act.spared,
        args=task.args | act.args,
        words=f"{task.words}\n{act.words}".strip()[-MAX_WORDS_KEPT:],
    )


def name_for(task: Act, act: Act) -> str:
    """A fault becomes what the customer then asks for, and a return becomes an exchange once they name a variant."""
    if tool_of(task.name) != RETURNS and task.name != "swap":
        return task.name
    if act.name in ("return", "swap"):
        return act.name
    wants_another = act.name != "fault" and act.has(Role.BIGGER, Role.SMALLER, Role.INSTEAD)
    return "swap" if wants_another else "return" if act.name == "cancel" else task.name


def separated(act: Act) -> list[Act]:
    """A change must account for every span: a phone beside an address is a second change, and never a part of it."""
    own, other, others_roles = {
        "address": ([Role.ADDRESS], "recipient", [Role.NAME, Role.PHONE]),
        "recipient": ([Role.NAME, Role.PHONE], "address", [Role.ADDRESS]),
    }.get(act.name, ([], "", []))
    if not act.has(*others_roles):
        return [act]
    beside = act.replacing(own).but(name=other, kind="beside")
    return [act.replacing(others_roles), beside] if act.has(*own) or act.name == "address" else [beside]


def sharing_pointers(tasks: list[Act], kept: list[Act], turn: Turn) -> list[Act]:
    """In "the lamp is late, please chase it", both acts are about one order. A lookup of no order is then a story."""
    about_orders = [task for task in tasks if turn.tools[tool_of(task.name)].order_argument]
    shared = []
    for task in tasks:
        others = [other for other in about_orders if other is not task]
        # Goods that someone is keeping are the ones to deliver or exchange, and never the ones to cancel.
        may_be_kept = task.name in REQUEST_KINDS or (task.name == "swap" and all(act.kind == "goods" for act in kept))
        source = next((other for other in (*others, *kept * may_be_kept) if other.has(*POINTERS)), None)
        if task not in about_orders or task.order or task.has(*POINTERS):
            shared.append(task)
        elif task.name == "track" and any(other.name != "track" or other.has(*POINTERS) for other in others):
            continue
        else:
            shared.append(
                task.replacing([], *(span for span in source.spans if span.role in POINTERS)) if source else task
            )
    return shared
