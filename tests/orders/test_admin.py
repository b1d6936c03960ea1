from datetime import timedelta

from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from orders import tasks
from orders.models import Import, Order, Source, Upload, Variant

FILE = "Mã đơn;Tổng tiền;Trạng thái\nA101;250k;Đang giao\nA102;<b>lots</b>;Đã giao\n"


def work():
    for job in Import.objects.all():
        tasks.run_import(job.pk)


def upload(client, text):
    url = client.post("/admin/orders/import/add/", {"file": SimpleUploadedFile("đơn.csv", text.encode())}).url
    assert client.get(url)["Refresh"]
    work()
    return url


def signed_in(client, *permissions):
    user = User.objects.create(username="clerk", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def test_nothing_is_saved_until_the_preview_is_approved(admin_client):
    url = upload(admin_client, FILE)
    page = admin_client.get(url).text
    assert "A101" in page and "“&lt;b&gt;lots&lt;/b&gt;” cannot be read" in page
    assert not Order.objects.exists()
    admin_client.post(url, {"approve": "yes"})
    work()
    assert (Order.objects.get().code, Import.objects.get().state) == ("A101", "done")
    assert not Upload.objects.exists()
    assert "On its way → Delivered" in admin_client.get(upload(admin_client, FILE.replace("Đang", "Đã"))).text


def test_columns_and_statuses_are_mapped_once(admin_client):
    odd = "Phiếu;Khâu\nA101;Lên xe\n"
    url = upload(admin_client, odd)
    admin_client.post(url, {"approve": "yes"})
    assert Import.objects.get().state == "refused"
    admin_client.post(url, {"column0": "code", "column1": "status"})
    work()
    admin_client.post(url, {"column0": "code", "column1": "status", "status0": "shipping"})
    work()
    admin_client.post(upload(admin_client, odd), {"approve": "yes"})
    work()
    assert Order.objects.get().status == "shipping"


def test_an_import_whose_worker_died_is_taken_up_again(admin_client):
    admin_client.post(upload(admin_client, FILE), {"approve": "yes"})
    Import.objects.update(attempts=1, due_at=timezone.now() + timedelta(minutes=1))
    work()
    assert not Order.objects.exists()
    Import.objects.update(due_at=timezone.now())
    work()
    assert Order.objects.exists()


def test_a_file_that_nobody_approves_is_deleted(admin_client):
    upload(admin_client, FILE)
    Import.objects.update(due_at=timezone.now())
    work()
    assert not Upload.objects.exists() and not Order.objects.exists()


def test_staff_who_may_only_look_cannot_approve(admin_client, client):
    url = upload(admin_client, FILE)
    clerk = signed_in(client, "view_import")
    assert (clerk.get(url).status_code, clerk.post(url, {"approve": "yes"}).status_code) == (200, 403)


def test_a_store_s_secrets_are_kept_and_never_shown(woo, admin_client, client):
    url = f"/admin/orders/source/{woo.source.pk}/change/"
    for staff in admin_client, signed_in(client, "view_source"):
        assert woo.source.webhook_secret not in staff.get(url).text
    assert admin_client.post(url, {"name": "Web", "url": woo.source.url, "api_key": "key"}).status_code == 302
    assert Source.objects.values_list("name", "api_secret").get() == ("Web", "secret")
    assert "Enter the secret" in admin_client.post(url, {"name": "Web", "url": "https://other.example"}).text
    assert "https://" in str(admin_client.post(url, {"name": "Web", "url": "http://a.example"}).context["errors"])


def test_a_new_store_goes_on_to_its_keys(admin_client):
    assert admin_client.post(
        "/admin/orders/source/add/", {"name": "Web", "kind": "shopify", "_save": "1"}
    ).url.endswith("/change/")


def test_a_second_order_with_the_same_code_is_a_form_error(shop, admin_client):
    form = {
        "code": "dh-1001",
        "status": "pending",
        "currency": "VND",
        "placed_at_0": "2026-12-01",
        "placed_at_1": "09:00",
    }
    form |= {f"{inline}-{count}_FORMS": 0 for inline in ("lines", "history") for count in ("TOTAL", "INITIAL")}
    assert "Another order has this code" in admin_client.post("/admin/orders/order/add/", form).text


def form_of(page):
    inlines = [each.formset for each in page.context["inline_admin_formsets"]]
    forms = [page.context["adminform"].form, *(form for each in inlines for form in (each.management_form, *each))]
    data = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
    return data | {"placed_at_0": "2027-01-01", "placed_at_1": "10:00"}


def test_an_old_form_does_not_undo_what_the_customer_has_changed(admin_client, shop):
    path = f"/admin/orders/order/{Order.objects.get(code='DH1003').pk}/change/"
    form = form_of(admin_client.get(path))
    Order.objects.filter(code="DH1003").update(recipient="Lan")
    assert "has changed since you opened it" in admin_client.post(path, form).text
    assert Order.objects.get(code="DH1003").recipient == "Lan"


def test_cancelling_in_admin_puts_the_goods_back(admin_client, shop):
    path = f"/admin/orders/order/{Order.objects.get(code='DH1002').pk}/change/"
    before = Variant.objects.get(name="39").stock
    assert admin_client.post(path, form_of(admin_client.get(path)) | {"status": "cancelled"}).status_code == 302
    assert Variant.objects.get(name="39").stock == before + 1
