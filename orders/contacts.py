"""Phones and emails in the one spelling that is stored and compared. Masked or broken ones become empty."""

import phonenumbers
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

HOME_REGION = "VN"


def clean_phone(text: str, country: str | None = None) -> str:
    """`country` is the two-letter code of where a number without a plus sign belongs."""
    if not all(character.isdigit() or character in "+()-.' \u00a0" for character in text):
        return ""
    try:
        number = phonenumbers.parse(text, country if country in phonenumbers.SUPPORTED_REGIONS else HOME_REGION)
    except phonenumbers.NumberParseException:
        return ""
    if not phonenumbers.is_valid_number(number):
        return ""
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def as_dialled(phone: str) -> str:
    """As people here write it."""
    whole = clean_phone(phone)
    return whole.replace(f"+{phonenumbers.country_code_for_region(HOME_REGION)}", "0") or phone


def clean_email(text: str) -> str:
    email = text.strip().lower()
    try:
        validate_email(email)
    except ValidationError:
        return ""
    return "" if "*" in email else email
