"""Names and flags as lines of text, and whether today's code still honours such a line."""

import inspect
from importlib import import_module
from inspect import Parameter

import attrs
from typer.main import get_command

from rulelearn_cli.main import app

STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def find(name):
    """For `module:a.b`, what `from module import a` and then `a.b` give."""
    module, _, path = name.partition(":")
    first, *rest = path.split(".")
    value = import_module(module)
    value = getattr(value, first) if hasattr(value, first) else import_module(f"{module}.{first}")
    for part in rest:
        fields = attrs.fields_dict(value) if isinstance(value, type) and attrs.has(value) else {}
        value = fields[part] if part in fields else getattr(value, part)
    return value


def parameters(value):
    """Such as ["a", "b=", "*", "c=", "**rest"], where = marks a default. None if not called."""
    if not (inspect.isclass(value) or inspect.isroutine(value)):
        return None
    if getattr(value, "_is_protocol", False):
        return None
    try:
        found = inspect.signature(value).parameters.values()
    except ValueError:  # an exception with the built-in constructor
        return None
    words = []
    for one in found:
        if one.kind is one.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        words.append(STARS.get(one.kind, "") + one.name + "=" * (one.default is not one.empty))
    if count := sum(one.kind is one.POSITIONAL_ONLY for one in found):
        words.insert(count, "/")
    return words


def line(name):
    words = parameters(find(name))
    return name if words is None else f"{name}({', '.join(words)})"


def breaks(released):
    """The ways in which a use that this line allowed would now fail."""
    name, called, listed = released.partition("(")
    try:
        value = find(name)
    except (ImportError, AttributeError) as error:
        return [f"is gone ({error})"]
    if not called:
        return []
    if (words := parameters(value)) is None:
        return ["cannot be called"]
    return changes(listed.removesuffix(")").replace(",", " ").split(), words)


def changes(then, now):
    old, new = _Call(then), _Call(now)
    faults = [f"takes no {stars} arguments" for stars in old.stars - new.stars]
    if new.positional[: len(old.positional)] != old.positional:
        faults.append(f"takes {new.positional} by position, not {old.positional}")
    faults += [f"takes no keyword {name}" for name in sorted(old.keywords - new.keywords)]
    return faults + [f"requires {name}" for name in sorted(new.required - old.required)]


class _Call:
    def __init__(self, words):
        self.positional, self.keywords, self.required, self.stars = [], set(), set(), set()
        starred = False
        for word in words:
            if word == "/":
                self.keywords.clear()
            elif word.startswith("*"):
                starred = True
                if word != "*":
                    self.stars.add("*" * word.count("*"))
            else:
                self.keywords.add(name := word.removesuffix("="))
                if not starred:
                    self.positional.append(name)
                if name == word:
                    self.required.add(name)


def flags():
    """A line per command, argument and spelling of a flag, and one for each that is required."""
    root, lines = get_command(app), []
    for name, command in {"rulelearn": root, **root.commands}.items():
        lines.append(name)
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        for one in command.params:
            if one in arguments:
                own = [f"{name} argument-{arguments.index(one) + 1}"]
            else:
                value = "" if one.is_flag else " VALUE"
                own = [f"{name} {flag}{value}" for flag in (*one.opts, *one.secondary_opts)]
            lines += own
            if one.multiple or one.nargs == -1:
                lines.append(f"{own[0]} repeats")
            if one.required:
                lines.append(f"{own[0]} required")
    return lines
