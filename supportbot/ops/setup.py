"""Getting a database ready: migrations, the demo shop and the first admin."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import IntegrityError, OperationalError, connection, transaction
from django.utils.crypto import salted_hmac

from orders import demo
from orders.models import Customer, Order, Shop
from supportbot import datadir
from supportbot.chat.models import Conversation, Lesson, ToolCall, Usage
from supportbot.config import config
from supportbot.desk.models import Correction, Day, Retention


def migrate() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise CommandError(f"Check DATABASE_URL and that the database is up: {' '.join(str(error).split())}") from None
    call_command("migrate", verbosity=0)


def is_empty() -> bool:
    return not any(model._default_manager.exists() for model in (Shop, User, Customer, Order))


def demo_password() -> str:
    return config.demo_password or datadir.kept_secret("demo-password", size=9)


def read_shop(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CommandError(f"Cannot read {path} as JSON: {error}") from None


def load_demo(*, reset: bool, shop: dict[str, Any] = demo.DEMO) -> None:
    is_demo = Shop.current().is_demo
    if not is_demo and not is_empty():
        raise CommandError("This database is not a demo's, so it was left alone. Use another SUPPORTBOT_DATA_DIR.")
    with transaction.atomic():
        if is_demo and not reset:
            demo.load_people(demo_password())
            return
        for model in (Correction, Lesson, Day, Retention, ToolCall, Conversation, Usage):
            model._default_manager.all().delete()
        try:
            demo.load(demo_password(), shop)
        except (LookupError, TypeError, ValueError, AttributeError, IntegrityError) as error:
            raise CommandError(f"That shop is not shaped like orders/demo_shop.json: {error!r}") from None


def refuse_demo_data() -> None:
    if Shop.current().is_demo:
        raise CommandError(f"{settings.DATA_DIR} holds the demo: add --demo, or use another SUPPORTBOT_DATA_DIR.")


def needs_admin() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_token() -> str:
    """Only someone who can read the server's output may make the first admin."""
    return salted_hmac("setup", "first admin", algorithm="sha256").hexdigest()[:32]
