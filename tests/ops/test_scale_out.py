"""Two web processes and two workers, each with a data folder of its own, behind deploy/nginx.conf with TLS."""

import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from benchmarks import harness
from supportbot.ops.programs import find_or_fetch
from tests import programs
from tests.ops.helpers import eventually, history, manage

NGINX_CONF = Path(__file__).parents[2] / "deploy" / "nginx.conf"


def nginx_command(folder, port, web_ports):
    with programs.or_skip():
        nginx = find_or_fetch("nginx", "/usr/sbin/nginx", package="nginx")
        openssl = find_or_fetch("openssl", package="openssl")
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=localhost"
    subprocess.run([openssl, *certificate.split()], cwd=folder, check=True, capture_output=True)
    site = (
        NGINX_CONF.read_text()
        .replace("server 127.0.0.1:8000;", " ".join(f"server 127.0.0.1:{web};" for web in web_ports))
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("/etc/ssl/supportbot", str(folder))
    )
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    alone = "daemon off; master_process off; user root; pid pid;"  # the user is ignored unless we are root
    conf = f"{alone} events {{}} http {{ access_log off; {scratch}\n{site} }}"
    (folder / "nginx.conf").write_text(conf)
    return [nginx, "-p", folder, "-e", "stderr", "-c", "nginx.conf"]


@pytest.fixture(scope="module")
def cluster(postgresql, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    port, redis_port, *web_ports = (harness.free_port() for _ in range(4))
    variables = {
        "DATABASE_URL": postgresql.url(),
        "REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        "SUPPORTBOT_PUBLIC_URL": f"https://localhost:{port}",
        "SUPPORTBOT_SECRET_KEY": "one key for every machine",
        "SUPPORTBOT_TURN_SECONDS": "5",
    }
    redis = find_or_fetch("valkey-server", "redis-server", package="valkey-server")
    commands = {
        "redis": [redis, "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""],
        "nginx": nginx_command(folder, port, web_ports),
        **{f"web{n}": [*harness.MANAGE, "web", "--port", str(web)] for n, web in enumerate(web_ports)},
        **{f"worker{n}": [*harness.MANAGE, "worker", "turns"] for n in range(2)},
    }
    manage(folder, "demo", **variables).check_returncode()
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(
                harness.running(command, harness.environment(folder / name, **variables), folder / f"{name}.log")
            )
            for name, command in commands.items()
        }
        eventually(lambda: all(map(is_ready, web_ports)))
        url, trust = variables["SUPPORTBOT_PUBLIC_URL"], ssl.create_default_context(cafile=folder / "fullchain.pem")
        client = harness.sign_in(url, "an", verify=trust, headers={"Origin": url})
        yield SimpleNamespace(client=client, processes=processes, folder=folder, web_ports=web_ports)


def is_ready(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success


def test_events_come_through_nginx_as_they_happen_and_everything_is_secure(cluster):
    with harness.Chat(cluster.client) as chat:
        chat.send("đơn DH1001 tới đâu rồi")
        assert next(name for name, data in chat.events if name == "progress" or data.get("role") == "bot") == "progress"
        assert "max-age" in chat.stream.headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in cluster.client.cookies.jar)
    plain = httpx.get(f"http://localhost:{cluster.web_ports[0]}/", trust_env=False)
    assert plain.headers["Location"].startswith("https://")


def test_presses_spread_over_web_processes_cancel_once(cluster):
    with harness.Chat(cluster.client) as chat, ThreadPoolExecutor(20) as pool:
        path = f"/api/actions/{chat.say('hủy đơn DH1002')['action']['id']}/confirm"
        assert sorted(response.status_code for response in pool.map(cluster.client.post, [path] * 20)) == [
            200,
            *[409] * 19,
        ]
        assert len(history(chat)) == 3


def test_workers_share_the_turns_and_one_of_each_kind_may_die(cluster):
    def burst(chat):
        return [chat.send(f"đơn DH100{number} tới đâu rồi") for number in range(1, 6)]

    def both_have_worked():
        with harness.Chat(cluster.client) as chat:
            chat.say("xin chào")
        return all("turn=" in (cluster.folder / f"worker{n}.log").read_text() for n in range(2))

    eventually(both_have_worked)
    with ExitStack() as stack, ThreadPoolExecutor(6) as pool:
        chats = [stack.enter_context(harness.Chat(cluster.client)) for _ in range(6)]
        bursts = list(pool.map(burst, chats))
        for name in ("worker0", "web0"):
            cluster.processes[name].kill()
            cluster.processes[name].wait()
        for messages, sent in zip(pool.map(history, chats), bursts, strict=True):
            assert [answered for message in messages for answered in message["answers"]] == sent
