"""The groups that come with the desk. Each is made once, so an owner's changes to it last."""

from django.apps import apps as installed
from django.apps.registry import Apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

READING = {
    "desk": ["view_request", "view_conversation", "view_correction", "view_day"],
    "chat": ["view_toolcall"],
    "orders": [
        f"view_{model}"
        for model in (
            "order",
            "line",
            "statuschange",
            "customer",
            "writeback",
            "policy",
            "shippingfee",
            "carrier",
            "product",
            "variant",
        )
    ],
}
ACTING = {
    "desk": ["change_request", "change_conversation", "add_correction", "delete_correction"],
    "orders": ["add_policy", "change_policy"],
    "widget": ["share_order"],
}
APPS = READING.keys() | ACTING.keys()
ROLES = {"Support": [READING, ACTING], "Auditor": [READING, {"desk": ["view_retention"], "orders": ["view_shop"]}]}


def create_groups(apps: Apps = installed, **_: object) -> None:
    """After `migrate`, whose `apps` holds the models that have tables."""
    if APPS - {app.label for app in apps.get_app_configs()}:
        return
    if not (missing := ROLES.keys() - set(Group.objects.values_list("name", flat=True))):
        return
    for app in APPS:  # Django would make some of these only after this signal
        create_permissions(installed.get_app_config(app), verbosity=0)
    for name in missing:
        group, _made = Group.objects.get_or_create(name=name)
        for app, codenames in (pair for grants in ROLES[name] for pair in grants.items()):
            group.permissions.add(*Permission.objects.filter(content_type__app_label=app, codename__in=codenames))
