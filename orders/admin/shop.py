from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin, TabularInline

from orders.models import Policy, Product, ShippingFee, Shop, Variant


@admin.register(Shop)
class ShopAdmin(ModelAdmin):
    list_display = ["name", "hotline", "hours"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not Shop.objects.exists()

    def has_delete_permission(self, request: HttpRequest, obj: Shop | None = None) -> bool:
        return False


@admin.register(ShippingFee)
class ShippingFeeAdmin(ModelAdmin):
    list_display = ["province", "fee"]


@admin.register(Policy)
class PolicyAdmin(ModelAdmin):
    list_display = ["topic", "answer_vi", "answer_en"]
    search_fields = ["topic", "answer_vi", "answer_en"]


class Variants(TabularInline):
    model = Variant
    extra = 0
    min_num = 1


@admin.register(Product)
class ProductAdmin(ModelAdmin):
    list_display = search_fields = ["name"]
    inlines = [Variants]
