"""Model files: versioned JSON that names no code, so that opening one can run none."""

import json
import math
from datetime import datetime
from functools import cache
from typing import Any

import attrs
import cattrs
import numpy as np
from cattrs import AttributeValidationNote, IterableValidationNote
from cattrs.gen import make_dict_unstructure_fn, override
from cattrs.strategies import configure_union_passthrough

from evaluators import Costs, Model, Offer, Per, Price
from evaluators.costs.rows import resolved
from policies.model.fitted import Fitted
from policies.model.ranges import check_numbers
from policies.model.summary import CardFigures
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.bayes.naive import NaiveBayes
from policies.testcost.trees.tree import Tree
from rulelearn import Cases, Condition, InputError, RuleSet, Scorecard, released
from rulelearn.base import StrPath, listing, write_text
from rulelearn.base.limits import MAX_MODEL_BYTES, MAX_MODEL_NESTING
from rulelearn.data import Schema
from rulelearn.data.thresholds import MARKED
from rulelearn.notation.cards.printer import print_ranges
from rulelearn.notation.printer import refuse_function
from rulelearn.rules import Evidence
from rulelearn.rules.partition import tested

FORMAT = "rulelearn-model"
VERSION = 2  # adds scorecards, and where used `or_missing`, the names of rules and the estimate

# Each class is frozen attrs, of tuples and plain values. Its field names are part of the format.
KINDS = {
    "rules": RuleSet,
    "tree": Tree,
    "naive-bayes": NaiveBayes,
    "mixture": Mixture,
    "scorecard": Scorecard,
}
_PRICE_FIELDS = ("attribute", "cost", "discounted_cost", "group", "delayed")


def save(fitted: Fitted, path: StrPath) -> None:
    if type(fitted.model) not in KINDS.values():
        raise InputError(
            f"a {type(fitted.model).__name__} cannot be saved: model files hold only the built-in "
            f"kinds ({listing(KINDS)}). Return one of those from the policy, or use pickle"
        )
    if fitted.rule_set:
        refuse_function(fitted.rule_set, "a model file")
    costs = attrs.evolve(fitted.costs, tests=resolved(fitted.costs.tests, fitted.schema))
    fitted = attrs.evolve(fitted, costs=costs)
    document = {"format": FORMAT, "version": VERSION, **_converter().unstructure(fitted)}
    text = _lines(document) + "\n"
    if len(text.encode()) > MAX_MODEL_BYTES:
        raise InputError(
            f"cannot write {path}: a model file holds at most {MAX_MODEL_BYTES:,} bytes"
        )
    write_text(path, text)


def _lines(value: Any, depth: int = 0) -> str:
    """JSON with a line per rule or attribute, so that two model files can be compared by eye."""
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if depth == 3 or len(flat) < 100 or not isinstance(value, dict | list | tuple):
        return flat
    if isinstance(value, dict):
        items = [f"{json.dumps(key)}: {_lines(item, depth + 1)}" for key, item in value.items()]
    else:
        items = [_lines(item, 3) for item in value]
    indent = "\n" + " " * depth
    return flat[0] + ",".join(f"{indent} {item}" for item in items) + indent + flat[-1]


def load(path: StrPath) -> Fitted:
    document = _read(path)
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise _no_model(path)
    if (version := document.pop("version", None)) not in range(1, VERSION + 1):
        raise InputError(
            f"{path} has format version {version!r}, and this release reads versions 1 to "
            f"{VERSION}; upgrade rulelearn-policies"
        )
    try:
        _check_finite(document)
        fitted = _converter().structure(document, Fitted)
        check_numbers(fitted)
        _try_out(fitted)
    except Exception as error:  # whatever a damaged file provokes, the user needs one message
        raise _damaged(path, _cause(error)) from error
    return fitted


def _no_model(path: StrPath) -> InputError:
    return InputError(f"{path} is not a rulelearn model file; make one with `rulelearn fit -o`")


def _damaged(path: StrPath, cause: str) -> InputError:
    return InputError(f"the model file {path} is damaged ({cause}); restore it or fit again")


def _cause(error: BaseException) -> str:
    """What is wrong, after the place in the file where the converter met it."""
    place = ""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if isinstance(note, AttributeValidationNote | IterableValidationNote):
                place += _step(
                    note.name if isinstance(note, AttributeValidationNote) else note.index
                )
    said = error.args[0] if type(error) is ValueError and error.args else error  # attrs adds more
    cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(said)[:200]
    return f"at {place[1:]}, {cause}" if place else cause


def _read(path: StrPath) -> Any:
    try:
        with open(path, "rb") as file:
            data = b"".join(file.read(2**20) for _ in range(MAX_MODEL_BYTES // 2**20 + 1))
    except OSError as error:
        raise InputError(f"cannot read the model file {path}: {error.strerror}") from error
    if len(data) > MAX_MODEL_BYTES:
        raise InputError(f"{path} is larger than a model file can be ({MAX_MODEL_BYTES:,} bytes)")
    try:
        document = json.loads(data)
    except ValueError as error:
        if data.strip() and b"{" not in data[:64]:
            raise _no_model(path) from error
        raise _damaged(path, f"it is not JSON: {error}") from error
    except RecursionError:
        pass
    else:
        if _nests_within([document], MAX_MODEL_NESTING + 1):
            return document
    raise _damaged(path, f"it nests more than {MAX_MODEL_NESTING} deep")


def _check_finite(value: Any, place: str = "") -> None:
    """NaN and Infinity are read as numbers, and so is 1e999."""
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(part, dict | list):
            _check_finite(part, place + _step(key))
        elif isinstance(part, float) and not math.isfinite(part):
            raise ValueError(f"at {(place + _step(key))[1:]}, {json.dumps(part)} is no number")


def _step(key: str | int) -> str:
    return f"[{key}]" if isinstance(key, int) else f".{key}"


def _nests_within(value: Any, most: int) -> bool:
    parts = value.values() if isinstance(value, dict) else value
    return most > 0 and all(_nests_within(p, most - 1) for p in parts if isinstance(p, dict | list))


def _try_out(fitted: Fitted) -> None:
    """Fail now, rather than in use, if the parts of a file do not fit together."""
    model, schema, actions = fitted.model, fitted.schema, fitted.actions
    if not 0 < len(fitted.classes) <= len(actions) == len(set(actions)):
        raise ValueError("its classes and actions do not match")
    if sorted(fitted.columns) != sorted((*schema.names, *schema.ignored)):
        raise ValueError("its columns and attributes do not match")
    if fitted.estimate and fitted.estimate.low > fitted.estimate.high:
        raise ValueError("its estimate's interval is upside down")
    fitted.matrix()
    columns = tuple(np.array([np.nan, 0] if a.ordered else [-1, -2]) for a in schema)
    cases = Cases(schema, columns, 2)
    if not set(model.predict(cases)) <= set(range(len(actions))):
        raise ValueError("it predicts an unknown action")
    model.request(cases, Offer.opening(fitted.tariff(), cases))
    if rules := fitted.rule_set:
        if rules.actions != actions:
            raise ValueError("its rules are for other actions")
        if fitted.training and len(fitted.training.rules) != len(rules.verdicts):
            raise ValueError("its rules and their figures do not match")
    if card := fitted.card:
        _check_card(card, fitted)
    if fitted.profile and not fitted.profile.fits(model, schema, len(actions)):
        raise ValueError("its profile of the training rows does not match the model")
    if patterns := getattr(model, "patterns", None):
        lines = card.lines if card else fitted.rules().rules
        if set(patterns.names) != set(tested(lines)) or max(patterns.labels) >= len(fitted.classes):
            raise ValueError("its patterns are for other attributes or classes")
    with np.errstate(all="raise", under="ignore"):
        proba = fitted.proba_if_any(cases)
    if proba is not None and (proba.shape != (2, len(fitted.classes)) or not (proba >= 0).all()):
        raise ValueError("its probabilities do not match its classes")


def _check_card(card: Scorecard, fitted: Fitted) -> None:
    if (card.classes, card.actions) != (fitted.classes, fitted.actions):
        raise ValueError("its scorecard is for other classes or actions")
    if card.losses and not np.isfinite(card.losses.expected(np.eye(len(card.classes)))).all():
        raise ValueError("its losses are not finite")
    if not {cell.attribute for cell in card.cells} <= set(fitted.schema.names):
        raise ValueError("it has counts of an unknown attribute")
    if fitted.training and not _fits(fitted.training.card, card):
        raise ValueError("its scorecard and its figures do not match")


def _fits(figures: CardFigures | None, card: Scorecard) -> bool:
    if figures is None:
        return False
    counts: tuple[Any, ...] = figures.covers, figures.ranges, figures.confusion
    shapes = [
        (len(card.lines),),
        (len(print_ranges(card)),),
        (len(card.classes), len(card.actions)),
    ]
    return [np.shape(part) for part in counts] == shapes


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True)
    configure_union_passthrough(str | int | float | bool | None, converter)
    for kind in (str, bool, int, float):
        converter.register_structure_hook(kind, _strictly)
    converter.register_structure_hook(Evidence, lambda value, _: _strictly(value, str))
    converter.register_unstructure_hook(Condition, _condition_data)
    converter.register_structure_hook(Condition, _condition)
    converter.register_unstructure_hook(Price, _price_data)
    converter.register_structure_hook(Price, _price)
    converter.register_unstructure_hook(Costs, _costs_data)
    converter.register_structure_hook(Costs, _costs)
    converter.register_unstructure_hook_func(lambda kind: kind is Model, _model_data)
    converter.register_structure_hook_func(lambda kind: kind is Model, _model)
    converter.register_unstructure_hook_factory(_optional_fields, _leaving_out_defaults)
    omitted: dict[str, Any] = dict.fromkeys(["amounts", "reading"], override(omit=True))
    write = make_dict_unstructure_fn(Schema, converter, **omitted)
    converter.register_unstructure_hook(Schema, write)  # a `Fitted` works them out
    return converter


def _optional_fields(kind: Any) -> Any:
    fields = attrs.fields(kind) if isinstance(kind, type) and attrs.has(kind) else ()
    return [field.name for field in fields if field.metadata == released.OPTIONAL]


def _leaving_out_defaults(kind: Any, converter: cattrs.Converter) -> Any:
    optional: dict[str, Any] = dict.fromkeys(_optional_fields(kind), override(omit_if_default=True))
    return make_dict_unstructure_fn(kind, converter, **optional)


def _strictly(value: Any, kind: type) -> Any:
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise ValueError(f"{value!r} is no {kind.__name__}")
    return kind(value)


def _model_data(model: Model) -> dict[str, Any]:
    kind = next(name for name, kind in KINDS.items() if type(model) is kind)
    return {"kind": kind, **_converter().unstructure(model)}


def _model(data: dict[str, Any], _: Any) -> Any:
    return _converter().structure(data, KINDS[data.pop("kind")])


def _condition_data(condition: Condition) -> dict[str, Any]:
    value = condition.value
    data = {"attribute": condition.attribute, "op": condition.op}
    stored = {"date": value.isoformat()} if isinstance(value, datetime) else value
    optional = {"group": condition.group, "or_missing": condition.or_missing}
    optional["shown_as"] = next((key for key in MARKED if type(value) is MARKED[key]), None)
    return {**data, "value": stored, **{key: part for key, part in optional.items() if part}}


def _condition(data: dict[str, Any], _: Any) -> Condition:
    if isinstance(data["value"], dict):
        data["value"] = datetime.fromisoformat(data["value"]["date"])
    if "shown_as" in data:
        data["value"] = MARKED[data.pop("shown_as")](_strictly(data["value"], float))
    return Condition(**data)


def _costs_data(costs: Costs) -> dict[str, Any]:
    data = _converter().unstructure
    errors = [[true, predicted, data(cost)] for true, predicted, cost in costs.errors]
    return {"errors": errors, "tests": list(map(data, costs.tests)), "delays": costs.delays}


def _price_data(price: Price) -> dict[str, Any]:
    data = {name: getattr(price, name) for name in _PRICE_FIELDS}
    if when := price.when:
        data["when"] = when if isinstance(when, str) else list(map(_condition_data, when))
    return data


def _price(data: dict[str, Any], _: Any = None) -> Price:
    if not isinstance(when := data.pop("when", ()), str):
        when = [_condition(test, Condition) for test in when]
    return Price(**data, when=when, origin="")


def _costs(data: dict[str, Any], _: Any) -> Costs:
    errors = [
        (true, predicted, Per(**cost) if isinstance(cost, dict) else cost)
        for true, predicted, cost in data["errors"]
    ]
    return Costs(errors, tests=list(map(_price, data["tests"])), delays=data["delays"])
