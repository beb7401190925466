"""Text values and column names: which spellings mean the same, and which one to keep."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from rulelearn.base import InputError, suggest

SHEET_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
    | {"#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#getting_data", "#error!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nom?", "#nombre!", "#valor!", "#n/d"}
    | {"#¡div/0!", "#¡valor!", "#¡ref!", "#¿nombre?", "#¡num!", "err:502", "err:504", "err:522"}
)
# Gaps among numbers, dates or booleans. Among text they are values: NA is also a region.
GAP_WORDS = frozenset(
    {"na", "n/a", "n.a.", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "\\n"}
    | {".", "-", "--", "\u2013", "\u2014"}
)
_INVISIBLE = dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, 0xAD])
_SHORT_WORDS = frozenset(["y", "n", "m", "f", "t", "no", "ok", "na", "on", "ja", "si"])
_VISIBLE_ASCII = bytes(range(33, 127))
_PADDED = re.compile(r"0*([0-9]+?)(?:\.0+)?")


def tidy(text: str) -> str:
    """Without spaces at the ends or invisible marks, and with accents composed."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return text.strip()


def spacing_key(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = " ".join(text.split())
    return text[:-1] if text.endswith(".") and text[-2:-1].isalnum() else text


def fold(text: str) -> str:
    """What is left of a value once case, spacing and a final full stop are set aside."""
    return spacing_key(text).casefold()


def name_key(name: object) -> str:
    """As `fold`, for column names, where spaces, hyphens and underscores are also alike."""
    return re.sub(r"(?<=[^\W_])[ _-]+(?=[^\W_])", " ", fold(tidy(str(name))))


def match_names(wanted: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """For each wanted name that is there, its spelling in `names`: exact, or the only one alike."""
    asked, present = dict.fromkeys(wanted), set(names)
    alike = defaultdict(list)
    for name in names:
        if name not in asked:
            alike[name_key(name)].append(name)
    found = {}
    for name in asked:
        if name in present:
            found[name] = name
        elif len(alike[name_key(name)]) == 1:
            found[name] = alike[name_key(name)].pop()
    return found


def find_name(name: object, names: Iterable[object]) -> int | None:
    """Where a column stands among `names`, by the rule of `match_names`.

    >>> find_name("unit_price", ["id", "Unit price"]), find_name("ab", ["Ab", "AB"])
    (1, None)
    """
    wanted, texts = str(name), list(map(str, names))
    found = wanted if wanted in texts else match_names([wanted], texts).get(wanted)
    return None if found is None else texts.index(found)


def locate_name(name: object, names: Iterable[object], fault: str) -> int:
    """As `find_name`, but a name that is not there is refused with `fault` and a suggestion."""
    texts = list(map(str, names))
    if (place := find_name(name, texts)) is None:
        raise InputError(f"{fault}; {suggest(name, texts)}")
    return place


def meaningful_case(texts: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Spellings that show case to carry meaning, as in the genotypes AA, Aa and aa; else none.

    That is so when only codes of one or two letters clash, they are not all short words such as
    y and n, and a second spelling is too common (twice, and a fifth of its group) to be a slip.
    """
    short = [text for text in texts if len(text) <= 4]
    if len(set(map(fold, short))) == len(short):
        return []
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for text, count in zip(texts, counts, strict=True):
        groups[fold(text)][spacing_key(text)] += count
    clashes = {key: group for key, group in groups.items() if len(group) > 1}
    if any(len(key) > 4 or sum(map(str.isalpha, key)) > 2 for key in clashes):
        return []
    for key, group in sorted(clashes.items()):
        if key not in _SHORT_WORDS and group.most_common(2)[1][1] >= max(2, group.total() / 5):
            return sorted(group)
    return []


def merge(
    texts: Sequence[str], counts: Sequence[int], known: Sequence[str], *, keep_case: bool
) -> list[str]:
    """The spelling to keep for each text: a known one, or else the commonest of its kind.

    Ties go to the column's usual case and then to sort order, so row order never matters.

    >>> merge(["North", "north", "south", "EAST"], [1, 1, 2, 1], ["East"], keep_case=False)
    ['north', 'north', 'south', 'East']
    """
    if not known and _none_alike(texts):
        return list(texts)
    key = spacing_key if keep_case else fold
    keys = [key(text) for text in texts]
    chosen = dict(zip(keys, texts, strict=True))
    if len(chosen) < len(keys):
        totals: Counter[str] = Counter()
        styles: Counter[tuple[bool, bool]] = Counter()
        for text, count in zip(texts, counts, strict=True):
            totals[text] += count
            styles[_style(text)] += count
        ranked = sorted(
            totals, key=lambda t: (totals[t], styles[_style(t)], -len(t.encode()), t.islower(), t)
        )
        chosen = {key(text): text for text in ranked}
    if known:
        chosen |= _known_spellings(chosen, known, key)
    exact = set(known)
    return [text if text in exact else chosen[k] for text, k in zip(texts, keys, strict=True)]


def _none_alike(texts: Sequence[str]) -> bool:
    """A quick proof that no two texts have the same `fold`, which spares identifiers the search."""
    joined = " ".join(texts).encode(errors="surrogatepass") + b" "
    unusual = joined.translate(None, _VISIBLE_ASCII)  # the spaces between texts, and any others
    if len(unusual) > len(texts) or (b"." in joined and b". " in joined):
        return False
    is_one_case = joined in (joined.lower(), joined.upper())
    return is_one_case or len(set(map(str.lower, texts))) == len(texts)


def _style(text: str) -> tuple[bool, bool]:
    return text.islower(), text.isupper()


def _known_spellings(
    keys: Iterable[str], known: Sequence[str], key: Callable[[str], str]
) -> dict[str, str]:
    """A spreadsheet turns 01234 into 1234, and pandas 3 into 3.0: those are known values too."""
    padded = defaultdict(list)
    for text in known:
        if digits := _PADDED.fullmatch(text[:99]):
            padded[digits[1]].append(text)
    found = {}
    for text in keys if padded else ():
        if (digits := _PADDED.fullmatch(text[:99])) and len(padded.get(digits[1], ())) == 1:
            found[text] = padded[digits[1]][0]
    return found | {key(text): text for text in known}
