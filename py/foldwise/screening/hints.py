"""What a column's name suggests. A hint only ever lowers the evidence that the values must give."""

import re

KEYS = {"id", "uuid", "guid", "key"}
SERIALS = {"no", "nr", "num", "number", "code", "ref", "reference", "serial", "index", "row"}
ENTITIES = {
    *("subject", "patient", "participant", "person", "student", "employee", "member", "player", "household"),
    *("customer", "client", "user", "account", "company", "firm", "supplier", "team", "school", "hospital"),
    *("store", "shop", "branch", "site", "station", "device", "machine", "sensor", "product", "sku"),
    *("session", "batch"),
}
DOCUMENTS = {"order", "invoice", "ticket", "case", "receipt", "booking", "claim", "transaction", "row"}
PREPOSITIONS = {"of", "per", "at", "in", "with", "as"}
MOMENTS = {"date", "datetime", "timestamp", "year", "yr", "quarter", "month", "week", "period"}
# These name amounts as often as moments: "idle time", "calls per day".
LOOSE_MOMENTS = {"time", "day", "step", "t"}
# A year of these describes a thing, and does not say when its row arose.
ORIGINS = {"built", "build", "construction", "founded", "established", "made", "model", "vintage", "remodel"}
CODES = {"code", "id", "key", "zip", "zipcode", "postcode", "sku", "dept", "department", "region", "ward"}
AMOUNTS = {
    *("age", "count", "quantity", "qty", "total", "amount", "price", "cost", "fee", "salary", "sales"),
    *("score", "size", "year", "years", "days", "hours", "minutes", "units", "rate", "weight"),
}
GROWTHS = {"growth", "change", "increase", "return", "index", "price", "yoy", "markup"}
SHARES = {"percent", "percentage", "pct", "perc", "share", "proportion", "fraction", "probability"}
CYCLES_AND_RATES = {"of", "per", "birth", "born", "dob"}


def words(name: str) -> list[str]:
    """The words of "customerID", "Order_No" or "subject#", in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("#", " no ")
    return re.findall(r"[^\W\d_]+", spaced.lower())


def suggests_identifier(name: str) -> bool:
    found = words(name)
    return bool(found) and (found[-1] in KEYS | SERIALS or found[0] in KEYS)


def suggests_entity(name: str) -> bool:
    found = words(name)
    if found and found[-1] in KEYS:
        return True
    nouns = [word for word in found if word not in SERIALS | {"name"}]
    return bool(nouns) and nouns[-1] in ENTITIES and not PREPOSITIONS & set(nouns)


def suggests_time(name: str) -> bool:
    """True of "fiscal_week" and "WeekofPurchase", but not of "day of week" or "months at address"."""
    found = words(re.sub(r"(?<=[a-z])of(?=[A-Z])", " of ", name))
    if not found or (CYCLES_AND_RATES & set(found) and found[-1] in MOMENTS | LOOSE_MOMENTS):
        return False
    nouns = [word for word in found if word not in KEYS | SERIALS] or found
    return bool({nouns[0], nouns[-1]} & MOMENTS) or nouns[-1] in LOOSE_MOMENTS


def suggests_key(name: str) -> bool:
    """True of "order_id", and not of "zip code" or "room number", whose order may say something."""
    found = words(name)
    return bool(found) and (found[-1] in KEYS or (found[-1] in SERIALS and found[0] in DOCUMENTS))


def suggests_code(name: str) -> bool:
    found = words(name)
    return bool(found) and (found[-1] in CODES or suggests_entity(name)) and not PREPOSITIONS & set(found)


def suggests_amount(name: str) -> bool:
    return not suggests_code(name) and bool((AMOUNTS | PREPOSITIONS) & set(words(name)))


def suggests_share(name: str, most: float) -> bool:
    """`most` is its largest value. A rate may be of beats or of pay, unless it is a fraction."""
    return "%" in name or bool(SHARES & set(words(name))) or (most <= 1 and "rate" in words(name))


def suggests_growth(name: str) -> bool:
    """Such an amount may pass 100%, whatever else its name says."""
    return bool(GROWTHS & set(words(name)))


def suggests_origin(name: str) -> bool:
    return bool(ORIGINS & set(words(name)))


def suggests_birth(name: str) -> bool:
    return bool({"birth", "birthday", "birthdate", "born", "dob"} & set(words(name)))
