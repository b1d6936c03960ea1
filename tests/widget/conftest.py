import pytest

from supportbot.config import config
from supportbot.widget import tasks
from tests.talk import Talk
from tests.widget.visitors import SECRET, guest


@pytest.fixture(autouse=True)
def shop_with_mail_and_a_secret(shop, settings, monkeypatch):
    """Mail is sent in this process. tests/browser/test_widget.py has a worker send it."""
    settings.MAIL_IS_SET_UP = True
    monkeypatch.setattr(config, "shop_secret", SECRET)
    for task in tasks.mail_passcode, tasks.mail_sign_in_link, tasks.mail_password_reset:
        monkeypatch.setattr(task, "apply_async", lambda arguments, queue, task=task: task.run(*arguments))


@pytest.fixture
def visit(planner):
    """A guest's conversation."""
    return Talk(planner, client=guest())
