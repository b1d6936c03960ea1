from orders.models.catalogue import Product, Variant
from orders.models.customer import Customer, Grant, Proof
from orders.models.order import Carrier, Line, Order, Payment, Status, StatusChange
from orders.models.shape import CodeShape
from orders.models.shop import Policy, ShippingFee, Shop
from orders.models.source import ApiKey, Kind, Source
from orders.models.work import Import, Upload, WriteBack

__all__ = [
    "ApiKey",
    "Carrier",
    "CodeShape",
    "Customer",
    "Grant",
    "Import",
    "Kind",
    "Line",
    "Order",
    "Payment",
    "Policy",
    "Product",
    "Proof",
    "ShippingFee",
    "Shop",
    "Source",
    "Status",
    "StatusChange",
    "Upload",
    "Variant",
    "WriteBack",
]
