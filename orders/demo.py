"""The demo shop. Every person in it is invented."""

import json
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.utils import timezone

from orders.models import Carrier, CodeShape, Customer, Order, Policy, Product, ShippingFee, Shop, Source

DEMO = json.loads(Path(__file__).with_name("demo_shop.json").read_text("utf-8"))
STAFF = "staff"


def load(password: str, shop: dict[str, Any] = DEMO) -> None:
    """Put the shop's data back to `shop`. Accounts keep their ids, so nobody is signed out."""
    for model in (Order, Source, CodeShape, Policy, Product, ShippingFee, Shop):
        model._default_manager.all().delete()
    shipping = shop["shipping"]
    Shop.objects.create(
        pk=1, **shop["shop"], default_fee=shipping["default"], free_shipping_from=shipping["free_from"], is_demo=True
    )
    for province, fee in shipping["by_province"].items():
        ShippingFee.objects.create(province=province, fee=fee)
    for policy in shop["policies"]:
        Policy.objects.create(topic=policy["topic"], answer_vi=policy["vi"], answer_en=policy["en"])
    for product in shop.get("products", []):
        load_product(product)
    customers = load_people(password, shop)
    with timezone.override(shop["shop"]["time_zone"]):
        for order in shop["orders"]:
            load_order(order, customers.get(order["customer"]))


def load_product(record: dict[str, Any]) -> None:
    product = Product.objects.create(name=record["name"])
    for name, stock in record["stock"].items():
        product.variants.create(name=name, stock=stock, price=record.get("prices", {}).get(name, record["price"]))


def load_people(password: str, shop: dict[str, Any] = DEMO) -> dict[str, Customer]:
    # A new hash would end every session, so the old one stays while it fits.
    staff = User.objects.filter(username=STAFF).first()
    hashed = staff.password if staff and staff.check_password(password) else make_password(password)
    User.objects.update_or_create({"password": hashed, "is_staff": True, "is_superuser": True}, username=STAFF)
    customers = {}
    for person in shop["customers"]:
        account = {"password": hashed, "email": person["email"], "is_active": True}
        user, _ = User.objects.update_or_create(account, username=person["username"])
        contact = {field: person[field] for field in ("name", "email", "phone")}
        customers[user.username], _ = Customer.objects.update_or_create(contact, user=user)
    return customers


def load_order(record: dict[str, Any], customer: Customer | None) -> None:
    days = {
        field: timezone.localtime() + timedelta(days=record[field])
        for field in ("placed", "expected", "delivered")
        if record.get(field) is not None
    }
    contact = {"name": customer.name, "email": customer.email, "phone": customer.phone} if customer else record["guest"]
    order = Order.objects.create(
        **contact,
        code=record["code"],
        customer=customer,
        status=record["status"],
        placed_at=days["placed"],
        expected_on=days["expected"].date() if "expected" in days else None,
        delivered_at=days.get("delivered"),
        carrier=Carrier.objects.get_or_create(name=record["carrier"])[0] if record.get("carrier") else None,
        tracking_code=record.get("tracking") or "",
        address=record["address"],
        payment=record.get("payment") or "",
        total=sum(quantity * price for _, quantity, price, *_ in record["items"]),
    )
    for product, quantity, price, variant in record["items"]:
        order.lines.create(product=product, variant=variant or "", quantity=quantity, price=price)
