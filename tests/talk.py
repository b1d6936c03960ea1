"""A conversation through the real API, database and planner, with the turn run in this process."""

import uuid

from django.test import Client

from benchmarks.harness import parse_events
from supportbot.chat import turns


class Talk:
    def __init__(self, planner, customer=None, client=None):
        self.planner, self.client = planner, client or Client()
        if customer:
            self.client.force_login(customer.user)
        self.id = self.post("/api/conversations").json()["id"]

    def post(self, path, **body):
        return self.client.post(path, body, content_type="application/json")

    def send(self, text, client_id=None):
        return self.post(f"/api/conversations/{self.id}/messages", text=text, client_id=client_id or str(uuid.uuid4()))

    def work(self):
        turns.answer_waiting(self.id, self.planner, is_patient=False)

    def say(self, *burst):
        """The bot's reply, or None where it stays silent."""
        sent = [self.send(text).json()["id"] for text in burst][-1]
        self.work()
        return next((message for message in self.messages() if message["in_reply_to"] == sent), None)

    def press(self, reply, button="confirm"):
        response = self.post(f"/api/actions/{reply['action']['id']}/{button}")
        self.work()
        return response

    def requests(self):
        """The open ones."""
        return [
            (each["kind"], each["code"]) for each in self.client.get("/api/requests").json() if each["state"] == "open"
        ]

    def order(self, code):
        return next(order for order in self.client.get("/api/orders").json() if order["code"] == code)

    def events(self, after=0):
        response = self.client.get(f"/api/conversations/{self.id}/events", headers={"Last-Event-ID": str(after)})
        return list(parse_events(iter(response.content.decode().splitlines())))

    def messages(self):
        return [data for name, data in self.events() if name == "message"]


def calls(reply):
    return [(call["tool"], call["args"].get("madon"), call["outcome"]) for call in reply["calls"]]
