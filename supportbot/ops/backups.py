"""A whole shop as one gzipped file of JSON lines, which restores onto either database.

The first line names the migrations and holds the secret key. Each line after it is a model and one of its rows.
"""

import base64
import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from supportbot import datadir
from supportbot.ops import setup

BATCH = 1000


def models(registry: Apps = apps) -> list[type[Model]]:
    return [model for model in registry.get_models(include_auto_created=True) if not model._meta.proxy]


def version() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationLoader(connection).applied_migrations)


def write(path: Path) -> int:
    """Safe while the shop is serving. The file appears only once it is whole, and only its owner can read it."""
    count = 0
    with NamedTemporaryFile(dir=path.parent) as draft:
        with gzip.open(draft.name, "wt", compresslevel=3, encoding="utf-8") as file, snapshot():
            print(json.dumps({"migrations": version(), "secret_key": settings.SECRET_KEY}), file=file)
            for model in models():
                for row in model._base_manager.order_by().values_list().iterator(BATCH):
                    print(json.dumps([model._meta.label, row], default=as_text), file=file)
                    count += 1
        path.hardlink_to(draft.name)
    return count


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the same moment, and no writer waits."""
    connection.ensure_connection()
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]  # SQLite would take the write lock
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def as_text(value: object) -> str:
    """As each field's `to_python` reads it back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def restore(path: Path) -> int:
    """All or nothing. An older backup goes into the tables of its day, which are then migrated."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        head = json.loads(next(file))
        if not setup.is_empty():
            raise CommandError("This database holds a shop, so it was left alone. Restore into an empty one.")
        if not set(head["migrations"]) <= set(version()):
            raise CommandError("A newer version of supportbot made this backup: upgrade, then restore.")
        with tables_as_of(head["migrations"]) as then, transaction.atomic(), connection.cursor() as cursor:
            for model in models(then):  # migrating has put in a few rows, such as permissions
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            tables = groupby(map(json.loads, file), key=lambda line: line[0])
            count = sum(insert(then.get_model(label), (row for _, row in lines)) for label, lines in tables)
            for statement in connection.ops.sequence_reset_sql(no_style(), models(then)):
                cursor.execute(statement)
    datadir.keep_secret("secret-key", head["secret_key"])
    return count


@contextmanager
def tables_as_of(migrations: list[str]) -> Iterator[Apps]:
    latest = dict(name.split(".") for name in migrations)  # they are sorted, so each app's last one stays
    try:
        for app in {name.partition(".")[0] for name in set(version()) - set(migrations)}:
            call_command("migrate", app, latest.get(app, "zero"), verbosity=0)
        yield MigrationLoader(connection).project_state(list(latest.items())).apps
    finally:
        setup.migrate()


def insert(model: type[Model], rows: Iterable[list[Any]]) -> int:
    """In plain SQL, because saving a model would stamp new times on it and send signals."""
    # A row follows the order in which the model declares its fields, which a migration's copy of it does not keep.
    then = {field.name: field for field in model._meta.concrete_fields}
    fields = [
        then[field.name] for field in apps.get_model(model._meta.label)._meta.concrete_fields if field.name in then
    ]
    quote, count = connection.ops.quote_name, 0
    columns = ", ".join(quote(str(field.column)) for field in fields)
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        prepared = (
            [
                field.get_db_prep_save(field.to_python(value), cursor.db)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in rows
        )
        while batch := list(islice(prepared, BATCH)):
            cursor.executemany(sql, batch)
            count += len(batch)
    return count
