"""From the arguments of `compare` and `tradeoff` to those of their functions."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from domains import Domain
from evaluators import Comparison, Frontier, LeastRisk
from evaluators.comparison.contenders.adapters import unused
from evaluators.comparison.frontier import POINTS, Levels, check_point
from policies.parameters import configure, settings
from policies.registry import resolve
from rulelearn import InputError
from rulelearn.base import suggest
from rulelearn_cli.arguments import inputs, plugins
from rulelearn_cli.arguments.reading import Reader
from rulelearn_cli.output import note


def check_outputs(
    plot: Path | None,
    others: Sequence[Path | None],
    sources: Sequence[str | Path | None],
    policies: Sequence[str],
) -> None:
    """Refuse, before a long run, an output that could not be written or would replace a file."""
    if plot:
        from evaluators.comparison.plots import image_format

        image_format(plot)
    outputs = [path for path in (plot, *others) if path]
    for place, path in enumerate(outputs):
        inputs.keep_inputs(path, *sources, *(spec.rpartition(":")[0] for spec in policies))
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if any(path.resolve() == other.resolve() for other in outputs[:place]):
            raise InputError(f"{path} is named for two outputs; give each its own file")


def entrants(specs: Sequence[str], changes: Sequence[str]) -> dict[str, Any]:
    """Contenders by label. Each `--set` changes every policy that has that setting."""
    if not specs:
        raise InputError("say what to compare: --policy A --policy B")
    found: dict[str, Any] = {}
    for spec in specs:
        found[unused(_label(spec, specs), found)] = _entrant(spec)
    for key, value in map(plugins.setting, changes):
        path = "." + key.replace("__", ".").replace("-", "_")
        paths = {label: _paths(entrant) for label, entrant in found.items()}
        takers = [label for label in found if any(f".{p}".endswith(path) for p in paths[label])]
        if not takers:
            known = dict.fromkeys(p.rpartition(".")[2] for own in paths.values() for p in own)
            raise InputError(f"none of the policies has a parameter {key!r}; {suggest(key, known)}")
        found |= {label: configure(resolve(found[label]), {key: value}) for label in takers}
    return found


def _label(spec: str, specs: Sequence[str]) -> str:
    """The NAME of FILE.py:NAME; or all of it, where the name alone would not say which it is."""
    name = spec.rpartition(".py:")[2]
    shared = any(other != spec and other.rpartition(".py:")[2] == name for other in specs)
    return spec if shared or name == "policy" else name


def _entrant(spec: str) -> Any:
    if ".py:" not in spec:
        return plugins.load_policy(spec)
    named = plugins.instance(spec)
    return named if _is_classifier(named) else plugins.as_policy(named)


def _is_classifier(entrant: Any) -> bool:
    return hasattr(entrant, "fit") or isinstance(entrant, LeastRisk)


def _paths(entrant: Any) -> list[str]:
    return [] if _is_classifier(entrant) else [path for path, _ in settings(resolve(entrant))]


def columns(table: Domain, reader: Reader, ignore: Sequence[str] | None) -> dict[str, Any]:
    """The `types` and `ignore` options."""
    return {
        "types": {name: kind for name, kind in reader.kinds().items() if name in table.X.columns},
        "ignore": [inputs.column(table.X, name, table.name) for name in ignore or ()],
    }


def chooser(
    point: int | None,
    min_accuracy: float | None,
    max_cost: float | None,
    weights: Sequence[float] | None,
    *,
    needed: bool,
) -> Callable[[Frontier], int | None]:
    """How to pick a point from the sweep. Flags that cannot pick one are refused before it."""
    if min_accuracy is not None or max_cost is not None:
        if point is not None:
            raise InputError("give --point, or --min-accuracy or --max-cost, not both")
        Levels(min_accuracy=min_accuracy, max_cost=max_cost)
        return lambda frontier: frontier.choose(min_accuracy=min_accuracy, max_cost=max_cost)
    if point is not None:
        check_point(point, len(set(weights)) if weights else POINTS)
    elif needed:
        raise InputError("say which model to save, with --point, --min-accuracy or --max-cost")
    return lambda frontier: point


def draw(result: Comparison | Frontier, path: Path | None) -> None:
    if path:
        from evaluators.comparison.plots import save

        save(result.plot(), path)
        note(f"saved {path}")
