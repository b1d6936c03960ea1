"""One turn: understand it, decide what is asked for, resolve that against the shop's data, and run the calls."""

from dataclasses import replace

from supportbot.agent.deciding import decide
from supportbot.agent.frame import Act
from supportbot.agent.handing_over import hand_over, is_stuck
from supportbot.agent.merging import supersedes
from supportbot.agent.proposals import as_act, mistake_in, with_reading
from supportbot.agent.records import Answer, Gap, Planner, Question, Ready, Resolver, Round, Runner, Turn

MAX_ROUNDS = 5
MAX_CALLS = 25  # in one round


def take_turn(turn: Turn, planner: Planner, resolve: Resolver, runner: Runner) -> Answer:
    answer = Answer()
    while len(answer.rounds) < MAX_ROUNDS:
        plan = planner.plan(turn, answer.rounds)
        answer.rounds.append(Round(plan, steps := []))
        acts = []
        for call in plan.calls[:MAX_CALLS]:
            if mistake := mistake_in(call, turn):
                steps.append(runner.reject(call, plan, mistake))
            else:
                acts.append(with_reading(as_act(call, turn), plan.reading, turn))

        for task in decide([*acts, *plan.acts], turn, answer):
            carry_out(task, turn, answer, resolve, runner)

        unfinished = any(step.is_planners_mistake or not turn.tools[step.call.tool].is_final for step in steps)
        if answer.card or answer.question or not (unfinished and plan.may_continue and turn.seconds_left > 0):
            break
    answer.is_stuck = is_stuck(answer, turn)
    if answer.is_stuck and (request := hand_over(answer, turn)):
        carry_out(request, turn, answer, resolve, runner)
    return answer


def carry_out(task: Act, turn: Turn, answer: Answer, resolve: Resolver, runner: Runner) -> None:
    plan, steps = answer.rounds[-1].plan, answer.rounds[-1].steps
    parts = resolve(task, turn)
    if task.spared and turn.text and not parts:  # all that it meant is to be left alone
        answer.is_retracted = True
    for part in parts:
        is_busy = answer.card or answer.question or answer.standing  # one card or question at a time
        match part:
            case Gap():
                answer.gaps.append(part)
                continue
            case Ready(call=call) if any(call.is_same(step.call) for step in answer.steps):
                continue
            case Question() if is_busy:
                answer.queued.append(part.act)
            case Question():
                answer.question = part
            case Ready(call=call) if (is_busy and turn.tools[call.tool].changes) or len(steps) >= MAX_CALLS:
                answer.queued.append(part.act)
            case Ready(call=call) if turn.card and call.is_same(turn.card):
                answer.standing = part.act
            case Ready(call=call):
                steps.append(replace(runner.run(call, plan), act=part.act))
        answer.tools.append(part.tool if isinstance(part, Question) else part.call.tool)
        answer.queued = [
            act for act in answer.queued if act is part.act or not (act.order and supersedes(part.act, act))
        ]
