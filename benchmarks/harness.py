"""Run the real product and talk to it over HTTP, as a customer's browser does. The tests use it too."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil

Json = dict[str, Any]

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
PASSWORD = "a-demo-password"
START_SECONDS = 1200  # a first start downloads models
REPLY_SECONDS = 90


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Server:
    port: int
    env: dict[str, str]
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def child(self, role: str) -> psutil.Process | None:
        """The running child for a role: web, redis, or a worker's queue."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if role in child.cmdline() or (role == "redis" and child.name().endswith("-server")):
                    return child
        return None

    def evaluate(self, expression: str) -> Any:
        """Its value in the server's Django, with every model and `ledger` at hand."""
        script = f"import json; from benchmarks import ledger; print(json.dumps({expression}))"
        finished = self.manage("shell", "--verbosity=0", "--command", script)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def manage(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*MANAGE, *arguments], env=self.env, capture_output=True, text=True, check=False)

    def reset(self) -> None:
        self.manage("demo", "--reset").check_returncode()

    def wait_until_ready(self, *, with_model: bool = True) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(httpx.TransportError):
                health = httpx.get(f"{self.url}/healthz", trust_env=False).json()
                if health["ready"] and not (with_model and health["loading"]):
                    return
            time.sleep(0.2)
        raise RuntimeError(f"The server did not become ready:\n{self.log.read_text()[-3000:]}")


@contextmanager
def serve(*, demo: bool = True, wait: bool = True, **variables: str) -> Iterator[Server]:
    """`serve` on a free port, with data of its own, the fast planner and no rate limits, unless `variables` differ."""
    with tempfile.TemporaryDirectory() as folder:
        port, log = free_port(), Path(folder, "serve.log")
        env = environment(Path(folder, "data"), **variables)
        with running([*MANAGE, "serve", "--port", str(port), *["--demo"] * demo], env, log) as process:
            server = Server(port, env, process, log)
            if wait:
                server.wait_until_ready()
            yield server


def environment(data_dir: Path, **variables: str) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name == "SUPPORTBOT_CACHE_DIR" or not name.startswith(("SUPPORTBOT_", "DJANGO_", "DATABASE_", "REDIS_"))
    }
    return inherited | {
        "SUPPORTBOT_DATA_DIR": str(data_dir),
        "SUPPORTBOT_DEMO_PASSWORD": PASSWORD,
        "SUPPORTBOT_PLANNER": "fast",
        "SUPPORTBOT_RATE_LIMITS": "off",
        **variables,
    }


@contextmanager
def running(command: Sequence[str], env: dict[str, str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("a") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


def print_table(heading: Sequence[str], *rows: Sequence[object]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def sign_in(url: str, username: str, **options: Any) -> httpx.Client:
    client = httpx.Client(base_url=url, timeout=REPLY_SECONDS, trust_env=False, limits=httpx.Limits(), **options)
    client.get("/accounts/login/")
    form = {"username": username, "password": PASSWORD, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
    client.post("/accounts/login/", data=form)
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
    return client


class Chat:
    """A conversation, by default a new one, with its event stream open."""

    def __init__(self, client: httpx.Client, conversation: str = "") -> None:
        self.client = client
        self.path = f"/api/conversations/{conversation or client.post('/api/conversations', json={}).json()['id']}"
        self.stream = client.send(client.build_request("GET", f"{self.path}/events"), stream=True)
        self.events = parse_events(self.stream.iter_lines())

    def __enter__(self) -> "Chat":
        return self

    def __exit__(self, *_: object) -> None:
        self.stream.close()

    def send(self, text: str, client_id: str | None = None) -> int:
        body = {"text": text, "client_id": client_id or str(uuid.uuid4())}
        return self.client.post(f"{self.path}/messages", json=body).raise_for_status().json()["id"]

    def reply_to(self, message_id: int | None) -> Json:
        deadline = time.monotonic() + REPLY_SECONDS
        for name, data in self.events:
            if name == "message" and data["role"] == "bot" and message_id in (data["answers"] or [None]):
                return data
            if time.monotonic() > deadline:
                break
        raise TimeoutError(f"No reply to message {message_id}")

    def say(self, text: str) -> Json:
        """The bot's reply, with the wait added as `seconds`."""
        started = time.perf_counter()
        reply = self.reply_to(self.send(text))
        return reply | {"seconds": time.perf_counter() - started}


def parse_events(lines: Iterator[str]) -> Iterator[tuple[str, Json]]:
    """Heartbeats come as events with no name."""
    fields: dict[str, str] = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        else:
            yield fields.get("event", ""), json.loads(fields.get("data", "{}"))
            fields = {}
