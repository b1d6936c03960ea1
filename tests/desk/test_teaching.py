import pytest

from orders.models import Policy
from supportbot.chat.models import Lesson
from supportbot.desk.models import Correction
from supportbot.desk.teaching import doubts, effects
from tests.talk import Talk

SLANG = "yeet the thingamajig pronto"
QUESTION = "what is your policy on engraving initials?"


@pytest.fixture
def ask(planner, an):
    """The reply to a first message, which the customer may rate down."""

    def ask(text, *, rate_down=False):
        talk = Talk(planner, an)
        reply = talk.say(text)
        if rate_down:
            talk.post(f"/api/messages/{reply['id']}/rating", rating=-1)
        return reply

    return ask


def listed():
    return [[same[0].in_reply_to.text for same in group.wordings] for group in doubts.groups()]


def teach(staff, reply, page="teach", **form):
    return staff.post(f"/admin/desk/correction/{page}/", {"replies": reply["id"], **form}, follow=True)


def undo(staff):
    staff.post(f"/admin/desk/correction/{Correction.objects.earliest('pk').pk}/undo/")


def test_one_click_teaches_a_phrase_and_undo_leaves_no_trace(ask, lan, learn, planner):
    misread = ask(SLANG, rate_down=True)
    assert misread["intent"] != "cancel_order"
    teach(lan, misread, intent="cancel_order")
    assert listed() == []
    learn()
    assert ask(SLANG)["intent"] == "cancel_order"
    assert ask("where is my order?")["intent"] == "tradonhang"

    undo(lan)
    learn()
    assert listed() == [[SLANG]]
    assert ask(SLANG)["intent"] == misread["intent"]


def test_staff_see_what_a_correction_changed_also_on_the_side(ask, lan, learn, planner):
    ask(f"{SLANG} ok")
    ask("how much is shipping to Hanoi?")
    teach(lan, ask(SLANG, rate_down=True), intent="cancel_order")
    effects.measure(Correction.objects.get().pk, planner)
    changes = [
        (str(example), example.after, example.is_side_effect) for example in Correction.objects.get().examples.all()
    ]
    assert changes == [(SLANG, "cancel_order", False), (f"{SLANG} ok", "cancel_order", True)]
    assert "→ Cancel an order" in lan.read("/admin/desk/correction/taught/")


def test_writing_the_missing_policy_answers_the_question(ask, lan, learn):
    unanswered, policies = ask(QUESTION), Policy.objects.count()
    assert listed() == [[QUESTION]]
    assert "at least one language" in teach(lan, unanswered, "answer", topic="Engraving").text
    teach(lan, unanswered, "answer", topic="Engraving", answer_en="It is free.")
    learn()
    assert ask(QUESTION)["text"] == "It is free."
    undo(lan)
    assert Policy.objects.count() == policies


def test_an_existing_policy_gains_the_question_until_that_is_undone(ask, lan, learn):
    policy = Policy.objects.create(topic="Extras", answer_en="Ask at the till.", questions="Any extras?")
    teach(lan, ask(SLANG, rate_down=True), "answer", policy=policy.pk)
    learn()
    assert ask(SLANG)["text"] == "Ask at the till."
    undo(lan)
    assert Policy.objects.get(pk=policy.pk).questions == "Any extras?"


def test_similar_messages_come_together_but_never_with_their_negation(ask):
    for text in ("hủy đơn DH1002 giúp mình", "huy don DH1003 giup minh nhe", "đừng hủy đơn DH1002 giúp mình", "hello"):
        ask(text, rate_down=True)
    ask("where is DH1001?")
    assert sorted(map(sorted, listed())) == [
        ["hello"],
        ["huy don DH1003 giup minh nhe", "hủy đơn DH1002 giúp mình"],
        ["đừng hủy đơn DH1002 giúp mình"],
    ]


def test_a_click_teaches_only_what_staff_were_shown_and_only_once(ask, lan, minh):
    shown = ask(SLANG, rate_down=True)
    ask(f"{SLANG} now", rate_down=True)
    teach(lan, shown, intent="other")
    assert "nobody has dealt with" in teach(minh, shown, intent="cancel_order").text
    assert list(Lesson.objects.values_list("text", "intent")) == [(SLANG, "other")]


def test_setting_aside_or_an_unknown_meaning_teaches_nothing(ask, lan):
    reply = ask(SLANG, rate_down=True)
    assert "no such tool" in teach(lan, reply, intent="launch").text
    teach(lan, reply, intent="")
    assert (listed(), Lesson.objects.count()) == ([], 0)


def test_customers_and_auditors_teach_nothing(ask, talk, auditor):
    reply = ask(SLANG, rate_down=True)
    assert teach(talk.client, reply, intent="cancel_order").redirect_chain[0][0].startswith("/admin/login/")
    assert teach(auditor, reply, intent="cancel_order").status_code == 403
    assert not Lesson.objects.exists()
