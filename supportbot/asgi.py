"""The web process: Django in a fixed pool of threads, behind the holder of event streams.

Django's own ASGI handler would start a thread and a database connection for every request and open stream.
"""

import os
from typing import cast

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

THREADS = 8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "supportbot.settings")
django = WSGIMiddleware(get_wsgi_application(), workers=THREADS)  # type: ignore[arg-type]
get_resolver().check()  # imports every view now, not during the first customer's request

# These need Django set up.
from supportbot.chat.streams import App, Streams  # noqa: E402
from supportbot.ops.bodies import WholeBodies  # noqa: E402
from supportbot.ops.memory import keep_what_is_loaded  # noqa: E402

application = Streams(WholeBodies(cast(App, django)))
keep_what_is_loaded()
