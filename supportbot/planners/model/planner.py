from collections.abc import Sequence
from dataclasses import dataclass

from supportbot.agent.records import Call, Plan, Round, Turn
from supportbot.agent.text import fold
from supportbot.agent.tool import Json, Source, Spec
from supportbot.planners.model import choices, prompts
from supportbot.planners.model.protocol import ChatModel, Prompt, Proposal, Slot


@dataclass
class ModelPlanner:
    model: ChatModel

    def plan(self, turn: Turn, rounds: Sequence[Round], shortlist: Sequence[str], codes: Sequence[str] = ()) -> Plan:
        """`codes` are the orders that the customer typed and meant."""
        specs = [turn.tools[name] for name in dict.fromkeys(shortlist) if name in turn.tools]
        if not self.model.is_local:
            return self.ask(turn, rounds, {spec.name: [] for spec in specs})
        is_list = len(codes) < 2 and choices.looks_like_list(turn.text)
        likely = specs if rounds or is_list else choices.likely_tools(specs, turn.text, codes)
        # A small model that has its answer tends to repeat the call, so naming that tool again means "done".
        done = {step.call.tool for round_ in rounds for step in round_.steps if not step.is_planners_mistake}
        stops = [*done, *(prompts.NO_TOOL if likely is specs else ())]
        allowed = {spec.name: list(choices.slots(spec, turn.text, codes, is_list)) for spec in likely}
        max_calls = choices.MAX_CALLS if is_list and not done else 1
        plan = self.ask(turn, rounds, allowed | {name: [] for name in stops}, max_calls)
        plan.calls = [call for call in plan.calls if call.tool not in done]
        # Code itself picks an order from a list, which spares a local model the round.
        plan.may_continue = any(call.tool != "list_orders" for call in plan.calls)
        return plan

    def pick(self, turn: Turn, intents: Sequence[str]) -> Plan:
        """Only the choice among these is wanted, which takes a local model one pass."""
        return self.ask(turn, [], {intent: [] for intent in intents})

    def ask(self, turn: Turn, rounds: Sequence[Round], allowed: dict[str, list[Slot]], max_calls: int = 1) -> Plan:
        turn.announce()
        is_local = self.model.is_local
        tools = {prompts.alias(name) if is_local else name: name for name in allowed}
        completion = self.model.complete(
            Prompt(
                **prompts.preamble(turn.tools, is_local=is_local),
                messages=prompts.conversation(turn, rounds, is_local=is_local),
                allowed={shown: allowed[name] for shown, name in tools.items()},
                max_calls=max_calls,
                may_decline=bool(rounds),
                seconds=turn.seconds_left,
            )
        )
        calls = [as_call(tools.get(proposal.name, proposal.name), proposal, turn) for proposal in completion.calls]
        calls = [call for call in calls if call.tool not in prompts.NO_TOOL]
        return Plan(calls=calls, may_continue=True, planner="model", model=completion.model)


def as_call(tool: str, proposal: Proposal, turn: Turn) -> Call:
    args = {name: value for name, value in (proposal.arguments or {}).items() if value not in (None, "")}
    args = as_typed(args, turn.tools[tool], turn) if tool in turn.tools else args
    return Call(tool=tool, args=args, id=proposal.id, is_garbled=proposal.arguments is None)


def as_typed(args: Json, spec: Spec, turn: Turn) -> Json:
    """Undo a model's harmless respelling."""
    args = dict(args)
    for argument in spec.arguments:
        name, value = argument.name, args.get(argument.name)
        if argument.source is Source.MESSAGE:
            args[name] = None  # code fills it in
        elif argument.source is Source.ORDER and value is not None:
            mentions = turn.shop.mentions(str(value)) or turn.shop.mentions(f"#{value}")
            args[name] = mentions[0].code if len(mentions) == 1 else value
        elif argument.source is Source.QUOTE and isinstance(value, str):
            args[name] = original(value.strip(" ,.;:"), turn.text) or None
    return {name: value for name, value in args.items() if value is not None}


def original(quotation: str, text: str) -> str:
    """The customer's own spelling of it: the same letters, whatever their case, accents and spacing."""
    letters = [(letter, at) for at, character in enumerate(text) for letter in fold(character) if not letter.isspace()]
    wanted = "".join(fold(quotation).split())
    start = "".join(letter for letter, _ in letters).find(wanted)
    if quotation in text or start < 0 or not wanted:
        return quotation
    end = letters[start + len(wanted)][1] if start + len(wanted) < len(letters) else len(text)
    return text[letters[start][1] : end].strip()
