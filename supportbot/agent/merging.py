"""Add what the customer says next to the request in hand."""

from collections.abc import Sequence

from supportbot.agent.frame import POINTERS, REQUEST_KINDS, RETURNS, Act, Note, Role, Span, tool_of
from supportbot.agent.records import Turn
from supportbot.agent.text import fold

# A new span of one of these replaces all of its group. Addresses, variants and reasons gather instead.
GROUPS = [
    (Role.COUNT, Role.TOTAL, Role.ALL),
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
    "variant": (Role.VARIANT, [Role.ADDRESS, Role.NAME, Role.TOTAL]),
    "quantity": (Role.TOTAL, [Role.COUNT]),
    "address": (Role.ADDRESS, [Role.VARIANT, Role.COUNT, Role.TOTAL]),
    "recipient": (Role.NAME, []),
    "reason": (Role.REASON, []),
}
SHORT_ANSWER = 4  # words
MAX_WORDS_KEPT = 1500  # characters


def as_answer(act: Act, asked: str) -> Act:
    """Knowing the question settles a span's role, and makes a span of a bare answer."""
    if asked not in ANSWERS or not act.words:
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
    outdated -= set() if act.has(Role.ALL) or task.has(Role.GOODS) else {Role.ALL}  # which then means all orders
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
        notes=task.notes | act.notes,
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


def names_other_goods(act: Act, task: Act) -> bool:
    ours, theirs = ({fold(text) for text in each.texts(Role.GOODS)} for each in (act, task))
    return bool(ours and theirs) and not any(one in other or other in one for one in ours for other in theirs)


def supersedes(new: Act, old: Act) -> bool:
    """The same change to the same goods of the same order."""
    return (new.name, new.order) == (old.name, old.order) and not names_other_goods(new, old)


def once_done(task: Act) -> Act:
    """What a further remark builds on, after a change of goods has been made. It must not be made again."""
    if task.name not in ("swap", "add"):
        return task.but(words="")
    made = [role for role in ITEM_VALUES if (task.name, role) != ("add", Role.COUNT)]
    return task.replacing(made).but(name="swap", words="")


def sparing(task: Act, kept: Sequence[Act], *, is_whole_turn: bool = False) -> Act:
    """With what is to be left alone. A reading of the whole turn has those spans among its own, and loses them."""
    spans = [span for act in kept for span in act.spans]
    task = task.but(spans=[span for span in task.spans if span not in spans]) if is_whole_turn else task
    for act in kept:
        if task.name == "cancel" and not act.has(*POINTERS) and (left := act.texts(Role.COUNT, Role.TOTAL)):
            task = task.replacing([Role.COUNT, Role.TOTAL], Span(role=Role.TOTAL, text=left[0]))  # "but leave one"
    spared = [span for span in spans if span.role in (*POINTERS, Role.OLD, Role.VARIANT, Role.COUNT, Role.TOTAL)]
    if task.name != "cancel":  # "don't cancel it" does not stand in the way of another change to what it names
        is_specific = task.has(Role.CODE, Role.ORDER, Role.GOODS) and not task.order
        whole_orders = (Role.CODE, Role.ORDER) if is_specific else ()
        spared = [span for span in spared if span not in task.spans and span.role not in whole_orders]
    return task.but(spared=task.spared + spared)


def untangled(task: Act, kept: Sequence[Act], focus: str) -> Act:
    """Where "the other" stands apart from a name, or is other than nothing, an exception was missed. So we ask."""
    if task.name != "cancel" or not task.has(Role.OTHER) or kept or task.spared:
        return task
    other, names = task.texts(Role.OTHER)[0], task.texts(Role.CODE, Role.ORDER, Role.GOODS)
    if not names:
        return task if focus else task.noting(Note.MAY_BE_PART)
    if any(f"{name} {other}" in task.words or f"{other} {name}" in task.words for name in names):
        return task
    return task.replacing(POINTERS).noting(Note.NO_FOCUS, *[Note.MAY_BE_PART] * task.has(Role.GOODS))


def separated(act: Act) -> list[Act]:
    """A change must account for every span: a phone beside an address is a second change, and never a part of it."""
    own, other, others_roles = {
        "address": ([Role.ADDRESS], "recipient", [Role.NAME, Role.PHONE]),
        "recipient": ([Role.NAME, Role.PHONE], "address", [Role.ADDRESS]),
    }.get(act.name, ([], "", []))
    if not act.has(*others_roles) or act.kind == "beside":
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
    finer = [task.texts(*POINTERS) for task in shared if task.name in ("due", "progress")]
    return [task for task in shared if task.name != "track" or task.texts(*POINTERS) not in finer]
