import fcntl
import os
import sys
from typing import IO, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.urls import reverse

from orders.demo import DEMO, STAFF
from supportbot import datadir
from supportbot.chat import bus
from supportbot.config import config
from supportbot.ops import redis_server, setup
from supportbot.ops.network import add_address_arguments, listen
from supportbot.ops.supervisor import Child, supervise
from supportbot.tools.registry import needs_local_model, shop_tools

MANAGE = [sys.executable, *sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]]  # however we were started


class Command(BaseCommand):
    help = "Run the whole product on this machine: the web server, the workers and a private Redis."

    def add_arguments(self, parser: CommandParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="with the demo shop, in a data folder of its own")

    def handle(self, host: str, port: int, **options: Any) -> None:
        if config.demo and host not in ("127.0.0.1", "localhost", "::1"):
            raise CommandError("The demo listens on loopback only: leave --host out.")
        shop_tools()  # a tool that cannot be loaded is reported now, in one line
        with listen(host, port) as listener, self.claim_data_folder():
            setup.migrate()
            if config.demo:
                setup.load_demo(reset=False)
            else:
                setup.refuse_demo_data()
            children = self.children(listener.fileno())
            url = settings.PUBLIC_URL or f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{port}"
            os.environ["SUPPORTBOT_PUBLIC_URL"] = url  # for links in mail
            self.welcome = self.welcome_for(url)
            connection.close()
            print(f"Starting, with the data in {settings.DATA_DIR}", flush=True)
            supervise(children, self.welcome_once_ready)

    def claim_data_folder(self) -> IO[str]:
        lock = (settings.DATA_DIR / "serve.lock").open("w")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"{settings.DATA_DIR} is being served already: stop that server first.") from None
        return lock

    def children(self, fd: int) -> list[Child]:
        queues = ["turns", "background", *["model"] * needs_local_model()]
        children = [
            Child("web server", [*MANAGE, "web", "--fd", str(fd)], sockets=[fd]),
            *(Child(f"{queue} worker", [*MANAGE, "worker", queue]) for queue in queues),
        ]
        if os.environ.get("REDIS_URL"):
            if not bus.is_up():
                raise CommandError("Check REDIS_URL and that Redis is up, or unset it to use a private one.")
            return children
        return [Child("Redis", redis_server.command(datadir.redis_socket()), quiet=True), *children]

    def welcome_for(self, url: str) -> str:
        lines = [f"Chat:  {url}/", f"Staff: {url}/admin/"]
        if config.demo:
            customers = ", ".join(person["username"] for person in DEMO["customers"])
            password = "the one in SUPPORTBOT_DEMO_PASSWORD" if config.demo_password else setup.demo_password()
            lines += [f"Shop:  {url}{reverse('storefront')} (a storefront with the widget)"]
            lines += [f"Sign in as {customers} (customers) or {STAFF}. Password: {password}"]
        elif setup.needs_admin():
            lines += [f"First, make your admin account: {url}{reverse('first-admin', args=[setup.setup_token()])}"]
        return "\n  ".join(["\nReady. Ctrl-C stops everything.", *lines]) + "\n"

    def welcome_once_ready(self) -> None:
        if self.welcome and bus.worker("turns") is not None:
            print(self.welcome, flush=True)
            self.welcome = ""
