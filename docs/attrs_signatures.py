"""Gives each attrs class its constructor's signature in the API reference.

It reads the source, because importing the packages would make the build four times slower.
"""

from collections.abc import Iterator
from typing import Any

from griffe import (
    Class,
    ExprCall,
    ExprKeyword,
    Extension,
    Function,
    Parameter,
    ParameterKind,
    Parameters,
)


class AttrsSignatures(Extension):
    def on_class(self, *, cls: Class, **_: Any) -> None:
        fields = {field.name: field for base in [*cls.mro()[::-1], cls] for field in _fields(base)}
        if fields and "__init__" not in cls.members:
            ordered = sorted(fields.values(), key=lambda f: f.kind is ParameterKind.keyword_only)
            itself = Parameter("self", kind=ParameterKind.positional_or_keyword)
            cls.set_member(
                "__init__", Function("__init__", parameters=Parameters(itself, *ordered))
            )


def _fields(cls: Class) -> Iterator[Parameter]:
    decorators = [one.value for one in cls.decorators if one.callable_path.startswith("attrs.")]
    for name, member in cls.members.items():
        if not (decorators and member.is_attribute and member.annotation):
            continue
        if "instance-attribute" not in member.labels:
            continue
        is_field = (
            isinstance(member.value, ExprCall) and str(member.value.function) == "attrs.field"
        )
        own = _keywords(member.value) if is_field else {"default": member.value}
        if own.get("init") != "False":
            named = (_keywords(decorators[0]) | own).get("kw_only") == "True"
            yield Parameter(
                name.lstrip("_"),
                annotation=member.annotation,
                kind=ParameterKind.keyword_only if named else ParameterKind.positional_or_keyword,
                default=f"{own['factory']}()" if "factory" in own else own.get("default"),
            )


def _keywords(call: Any) -> dict[str, Any]:
    arguments = call.arguments if isinstance(call, ExprCall) else ()
    return {one.name: one.value for one in arguments if isinstance(one, ExprKeyword)}
