import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from supportbot.chat import loading
from supportbot.chat.models import StaffRequest


class Staff(Client):
    """Someone signed in to admin."""

    def __init__(self, username, group=None, **fields):
        super().__init__()
        self.user = User.objects.create(username=username, is_staff=True, **fields)
        self.user.groups.set(Group.objects.filter(name=group))
        self.force_login(self.user)

    def read(self, path):
        response = self.get(path)
        assert response.status_code == 200
        return response.text

    def do(self, talk, action, **form):
        return self.post(f"/admin/desk/conversation/{talk.id}/{action}/", form, follow=True)

    def settle(self, verdict, **form):
        path = f"/admin/desk/request/{StaffRequest.objects.latest('pk').pk}/settle/"
        return self.post(path, {"verdict": verdict, **form}, follow=True)


@pytest.fixture
def lan(shop):
    return Staff("lan", "Support", email="lan@shop.example")


@pytest.fixture
def minh(shop):
    return Staff("minh", "Support")


@pytest.fixture
def auditor(shop):
    return Staff("auditor", "Auditor", email="auditor@shop.example")


@pytest.fixture
def owner(shop):
    return Staff("owner", is_superuser=True)


@pytest.fixture
def learn(planner):
    """A worker's heartbeat. The planner is shared between tests, so it forgets afterwards."""
    yield lambda: loading.learn_lessons(planner)
    planner.fast.lessons.teach([])


@pytest.fixture
def return_asked(talk):
    talk.press(talk.say("I want to return order DH1004 because the size is wrong"))
    return StaffRequest.objects.get(tool="request_return")
