"""What the shop sells. An order's line belongs to the variant with the same names."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Product(models.Model):
    name = models.CharField(_("name"), max_length=300, unique=True)

    class Meta:
        ordering = ["name"]
        verbose_name = _("product")
        verbose_name_plural = _("products")

    def __str__(self) -> str:
        return self.name


class Variant(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="variants", db_index=False)
    name = models.CharField(
        _("variant"), max_length=200, blank=True, help_text=_("Such as “Black, M”. Empty if there is only one.")
    )
    price = models.DecimalField(_("price"), max_digits=15, decimal_places=2)
    stock = models.PositiveIntegerField(_("stock"), null=True, blank=True, help_text=_("Empty if it is not counted."))

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["product", "name"], name="one_variant_per_name")]
        verbose_name = _("variant")
        verbose_name_plural = _("variants")

    def __str__(self) -> str:
        return self.name

    def has(self, quantity: int) -> bool:
        return self.stock is None or self.stock >= quantity
