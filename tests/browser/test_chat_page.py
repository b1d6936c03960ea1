import pytest
from playwright.sync_api import expect

from tests.browser.helpers import say, serious_findings


def test_a_customer_looks_up_and_cancels_and_staff_find_the_calls(open_page):
    page = open_page("an")
    expect(page.get_by_role("log")).to_contain_text("AI assistant")
    say(page, "where is order DH1001?")
    order = page.locator(".order")
    expect(order.locator("[aria-current]")).to_have_text("On its way")
    expect(order.get_by_role("link")).to_have_attribute("href", "https://donhang.ghn.vn/?order_code=GHN7K2M9Q")

    say(page, "I want to cancel the other one")
    page.get_by_role("button", name="DH1002").click()
    expect(page.locator(".action")).to_contain_text("Confirmed → Cancelled")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("log")).to_contain_text("Order DH1002 has been cancelled.")

    page.reload()
    expect(page.locator(".action")).to_have_attribute("data-state", "confirmed")
    expect(page.locator(".message.customer")).to_have_count(3)

    log = open_page("staff", "/admin/chat/toolcall/?q=dh1002")
    rows = log.locator("#result_list tbody tr")
    expect(rows).to_have_count(2)
    expect(rows.first).to_contain_text("Customer's button")
    expect(rows.last).to_contain_text("Needs confirmation")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_has_no_serious_accessibility_finding(open_page, scheme):
    page = open_page("an", color_scheme=scheme, viewport={"width": 390, "height": 800})
    say(page, "đơn DH1001 tới đâu rồi, và hủy đơn DH1002")
    expect(page.locator(".action")).to_be_visible()
    assert serious_findings(page) == []


def test_enter_sends_nothing_while_the_keyboard_is_composing(open_page):
    page = open_page("an")
    expect(page.locator(".choices")).to_be_visible()
    box = page.get_by_role("textbox")
    box.focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "chào", "selectionStart": 4, "selectionEnd": 4})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(page.locator(".message.customer")).to_have_count(0)
    keyboard.send("Input.insertText", {"text": "chào"})
    box.press("Enter")
    expect(page.locator(".message.customer .bubble")).to_have_text(["chào"])


def test_a_message_written_offline_is_sent_once_the_connection_is_back(open_page):
    page = open_page("an")
    say(page, "hello")
    expect(page.locator(".message.bot")).to_have_count(2)
    page.context.set_offline(True)
    say(page, "where is DH1001")
    expect(page.locator("#banner")).not_to_be_empty()
    page.context.set_offline(False)
    expect(page.locator(".order")).to_have_count(1, timeout=15_000)
    expect(page.locator(".message.customer")).to_have_count(2)


def test_markup_in_a_message_stays_text(open_page):
    page = open_page("binh")
    address = '5 Lê Duẩn <img src=x onerror="throw 1">, Đà Nẵng'
    say(page, f"đổi địa chỉ sang {address}")
    expect(page.locator(".action")).to_contain_text(address)
    expect(page.locator("#log img")).to_have_count(0)


def test_a_guest_comes_in_from_the_sign_in_page_and_finds_an_order(open_page):
    page = open_page()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Chat as a guest").click()
    page.get_by_role("button", name="Where is my order?").click()
    page.get_by_label("Order code").fill("DH3001")
    page.get_by_label("Phone or email").fill("dung@example.com")
    page.get_by_role("button", name="Find my order").click()
    expect(page.locator(".order")).to_contain_text("DH3001")
    expect(page.get_by_role("log")).not_to_contain_text("Hàng Bài")


@pytest.mark.parametrize("username", ["an", None])
def test_signing_out_in_one_tab_ends_the_chat_in_another(open_page, username):
    first = open_page(username)
    if not username:
        first.get_by_role("button", name="Chat as a guest").click()
    first.get_by_role("button", name="How much is shipping?").click()
    expect(first.locator(".message.bot")).to_have_count(2)

    second = first.context.new_page()
    second.goto("/")
    second.get_by_label("Menu").click()
    second.get_by_role("button", name="Sign out").click()
    expect(first.get_by_role("button", name="Sign in")).to_be_visible()
