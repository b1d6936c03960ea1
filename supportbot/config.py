"""Everything that an owner can set, read from `SUPPORTBOT_*` variables. docs/settings.md describes each."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_cache_path, user_data_path
from pydantic import BeforeValidator, Field, HttpUrl, Json, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

T = TypeVar("T")


def split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


CommaSeparated = Annotated[list[T], NoDecode, BeforeValidator(split_commas)]


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SUPPORTBOT_", env_ignore_empty=True, protected_namespaces=())

    demo: bool = False
    demo_password: str = ""
    data_dir: Path = Field(
        default_factory=lambda set_: user_data_path("supportbot") / ("demo" if set_["demo"] else "shop")
    )
    cache_dir: Path = user_cache_path("supportbot")
    public_url: HttpUrl | None = None
    trusted_proxies: str = "127.0.0.1,::1"
    secret_key: str = ""
    shop_secret: str = ""
    metrics_token: str = ""
    language: Literal["vi", "en"] = "vi"
    order_code_pattern: re.Pattern[str] = re.compile(r"DH\d{4}")
    mail_from: str = "supportbot@localhost"

    planner: Literal["auto", "fast", "model"] = "auto"
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    model: CommaSeparated[str] = Field(["qvac/BotPsy-0.8B", "HuggingFaceTB/SmolLM2-1.7B-Instruct"], min_length=1)
    model_precision: Literal["auto", "int8", "bfloat16", "float32"] = "auto"
    model_url: HttpUrl | None = None
    model_key: str = ""
    model_extra_body: Annotated[Json[dict[str, Any]] | None, NoDecode] = None
    model_queue: PositiveInt = 4
    replies: Literal["rendered", "model"] = "rendered"
    tools: CommaSeparated[str] = []
    turn_seconds: PositiveFloat = 20
    burst_seconds: Annotated[float, Field(ge=0, le=5)] = 1

    rate_limits: bool = True
    max_message_length: PositiveInt = 2000
    messages_per_minute: PositiveInt = 20


def service_url(name: str, *schemes: str) -> str:
    """One of the URLs that go by their usual names, such as DATABASE_URL. Empty where it is not set."""
    url = os.environ.get(name, "")
    if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"Fix {name}: it must start with {' or '.join(f'{s}://' for s in schemes)}.")
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise ImproperlyConfigured(f"Fix {name}: check its port, and percent-encode its password.") from None
    return url


try:
    config = Config()
except ValidationError as error:
    first = error.errors()[0]
    raise ImproperlyConfigured(f"Fix SUPPORTBOT_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
