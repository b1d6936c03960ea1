import pytest
from hypothesis import given
from hypothesis import strategies as st

from supportbot.chat import loading, tasks
from supportbot.chat.models import Lesson
from supportbot.planners.fast import shipped
from supportbot.planners.fast.phrases import unmark
from supportbot.planners.model.planner import original
from tests.talk import Talk

VIETNAMESE = st.text("aăâdđeêhikmnoôơtuưyáàảãạếủỷ 0123,./?DH#\n", max_size=80) | st.text(max_size=80)


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("huỷ đơn", "hủy đơn"),
        ("huyr ddown", "hủy đơn"),
        ("e muon doi dia chi", "em muốn đổi địa chỉ"),
        ("ktra đơn vs, dc ko", "kiểm tra đơn với , được không"),
        ("mình tên Huy, lấy size m", "mình tên huy , lấy size m"),
        ("cacel my order", "cancel my order"),
        ("pls dont cancel", "please do not cancel"),
    ],
)
def test_typing_noise_is_undone(planner, typed, spelled):
    assert " ".join(planner.fast.reader.splitter.respell(typed)) == spelled


@given(VIETNAMESE)
def test_any_text_can_be_read(planner, text):
    reading = planner.fast.reader.read(text)
    assert sum(reading.whole.chances.values()) == pytest.approx(1, abs=1e-3)
    assert "".join(text[part.start : part.end] for part in reading.parts) == text
    assert all(0 <= start < end <= len(text) for _, start, end in reading.spans)


@given(*[st.text("ab 1,/", max_size=10)] * 3)
def test_a_marked_span_keeps_its_place(before, value, after):
    text, [(name, start, end)] = unmark(f"{before}{{address: {value}}}{after}")
    assert (name, text[start:end], text) == ("address", value.lstrip(), before + value.lstrip() + after)


def test_a_models_respelling_of_a_quotation_is_undone():
    assert original("12 le loi, Hue", "gửi tới 12  Lê Lợi, Huế nhé") == "12  Lê Lợi, Huế"
    assert original("13 Le Loi", "gửi tới 12 Lê Lợi") == "13 Le Loi"


@pytest.fixture
def teach(planner, db):
    def teach(text, intent):
        Lesson.objects.create(text=text, intent=intent)
        loading.learn_lessons(planner)

    yield teach
    planner.fast.lessons.teach([])


def test_a_lesson_works_at_once_spreads_to_near_copies_and_can_be_undone(planner, an, teach):
    def intents(*texts):
        return [Talk(planner, an).say(text)["intent"] for text in texts]

    texts = ["bé mây bay tới đâu rùi ta, thả tim nè", "bé mây bay tới đâu rùi ta thả tim nha"]
    assert "contact_staff" not in (before := intents(*texts))
    teach(texts[0], "contact_staff")
    assert intents(*texts, "đơn của mình tới đâu rồi") == ["contact_staff", "contact_staff", "tradonhang"]
    Lesson.objects.all().delete()
    loading.learn_lessons(planner)
    assert intents(*texts) == before


def test_a_lesson_does_not_overrule_what_is_surely_something_else(talk, teach):
    teach("about the shoes from last week", "tradonhang")
    assert talk.say("about the shoes from last week")["intent"] == "tradonhang"
    assert talk.say("cancel the shoes from last week")["intent"] == "cancel_order"


def test_a_lesson_keeps_the_exception_in_its_message(talk, teach):
    teach(text := "giữ đơn DH1002, hủy đơn còn lại", "cancel_order")
    assert talk.say(text)["action"]["args"] == {"madon": "DH1003"}


def test_a_lesson_that_is_undone_is_gone_by_the_very_next_turn(planner, talk, teach, monkeypatch):
    monkeypatch.setattr(loading, "planner", lambda: planner)
    teach("where is DH1001?", "shipping_fee")
    Lesson.objects.all().delete()
    talk.send("where is DH1001?")
    tasks.answer(talk.id)
    assert talk.messages()[-1]["intent"] == "tradonhang"


def test_the_weights_are_small_enough_to_ship():
    assert sum(path.stat().st_size for path in shipped.FOLDER.iterdir()) < 15_000_000
