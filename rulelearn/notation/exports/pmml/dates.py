"""A date as seconds since 1970, worked out from its text. pypmml cannot read PMML's dates."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from rulelearn.notation.exports.pmml.elements import apply, check, ref

Derive = Callable[[str, str, Element], str]  # declares a field by name and type, and gives its name

_ISO = (
    r"^ *(\d{4})-?((?!00)0\d|10|11|12)-?(\d\d)"
    r"(?:(?:T| )(\d\d)(?::?(\d\d)(?::?(\d\d)(?:(\.\d{1,6})\d*)?)?)?"
    r" ?(?:Z|(\+|-)(\d\d):?(\d\d)?)?)? *$"
)
# A group that is absent reads as 0.
_PARTS = {
    "year": "$1",
    "month": "$2",
    "day": "$3",
    "hour": "0$4",
    "minute": "0$5",
    "second": "0$6",
    "fraction": "0$7",
    "zone hours": "$80$9",
    "zone minutes": "$80$10",
}


def seconds(column: str, derive: Derive) -> str:
    """The name of the field. Any other whole number is milliseconds, as pypmml passes a date."""
    is_iso = check("matches", ref(column), _ISO)
    text = derive(f"{column} text", "string", apply("if", is_iso, ref(column), "1970-01-01"))
    part = {
        name: ref(derive(f"{column} {name}", "double", apply("replace", ref(text), _ISO, group)))
        for name, group in _PARTS.items()
    }
    # Years start in March, so that a leap day comes last.
    early = apply("lessThan", part["month"], 3)
    year = apply("-", part["year"], apply("if", early, 1, 0))
    year = ref(derive(f"{column} years", "double", year))
    month = apply("+", part["month"], apply("if", early, 9, -3))
    days = apply(
        "sum",
        apply("*", year, 365),
        _quotient(year, 4),
        apply("*", _quotient(year, 100), -1),
        _quotient(year, 400),
        _quotient(apply("+", apply("*", month, 153), 2), 5),
        apply("-", part["day"], 719469),
    )
    whole = apply(
        "sum",
        apply("*", days, 86400),
        apply("*", apply("-", part["hour"], part["zone hours"]), 3600),
        apply("*", apply("-", part["minute"], part["zone minutes"]), 60),
        part["second"],
    )
    micro = apply("+", apply("*", whole, 1e6), apply("round", apply("*", part["fraction"], 1e6)))
    is_whole = check("matches", ref(column), r"^-?\d+$")
    milli = ref(derive(f"{column} number", "double", apply("if", is_whole, ref(column))))
    either = apply("if", is_iso, apply("/", micro, 1e6), apply("/", milli, 1000))
    return derive(f"{column} seconds", "double", either)


def _quotient(value: Element, divisor: int) -> Element:
    return apply("floor", apply("/", value, divisor))
