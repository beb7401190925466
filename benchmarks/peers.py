"""The peers, their pinned packages, and the environments that they are installed in."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Mapping
from pathlib import Path

import attrs

from rulelearn import InputError

WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


@attrs.frozen
class Learner:
    """`function` is "module:name" in `benchmarks.learners`, called with `options`.

    `package` is what to install, as "name==version"; without one it runs in our environment.
    With `conda`, the package is conda-forge's, and our Python calls its programs.
    `warm_up` is for compiled code, whose first call is not typical.
    """

    name: str
    function: str
    package: str | None = None
    options: Mapping[str, object] = attrs.field(factory=dict, kw_only=True, hash=False)
    warm_up: bool = attrs.field(default=False, kw_only=True)
    conda: bool = attrs.field(default=False, kw_only=True)

    @property
    def module(self) -> str:
        return self.function.partition(":")[0]


JRIP = Learner("JRip", "jrip:run", "jpype1==1.8.1", options={"jar": str(WEKA_JAR)}, warm_up=True)
STREED = Learner("STreeD", "streed:run", "pystreed==1.4.0")
CSTREE = Learner("CSTree", "cstree:run", "empulse==0.13.1")
CART = Learner("CART", "scikit:cart")
BOOSTING = Learner("Boosting", "scikit:boosting")
LOGISTIC = Learner("Logistic", "scikit:logistic")
C50 = Learner("C5.0", "c50:run", "r-c50==0.2.0", conda=True)
SECO = Learner("mlrl-seco", "seco:run", "mlrl-seco==0.12.3")
WITTGENSTEIN = Learner("wittgenstein", "ripper:run", "wittgenstein==0.3.5")
PYSUBGROUP = Learner(
    "pysubgroup", "subgroups:run", "pysubgroup==0.9.0", options={"depth": 3, "width": 100}
)


def cart(splits: int) -> Learner:
    return attrs.evolve(CART, options={"splits": splits})


def split(splits: int) -> Learner:
    return Learner("SPLIT", "split:run", "licketysplit==0.2.1", options={"splits": splits})


def faster_risk(size: int) -> Learner:
    return Learner("FasterRisk", "faster_risk:run", "fasterrisk==0.1.10", options={"size": size})


def optbinning(size: int) -> Learner:
    return Learner("optbinning", "binning:run", "optbinning==1.0.0", options={"size": size})


def ours(policy: str, **settings: object) -> Learner:
    """`settings` are the policy's own, or `seed`."""
    options = {"policy": policy, **settings}
    return Learner(f"`{policy}`", "ours:fit", options=options, warm_up=True)


def version(peer: Learner) -> str:
    if peer is JRIP:
        if not (WEKA_JAR.is_file() and shutil.which("java")):
            raise InputError(
                f"JRip needs Java and {WEKA_JAR}: install Debian's weka package, "
                "or set WEKA_JAR to the jar of Weka 3.6"
            )
        return WEKA_JAR.resolve().stem.replace("-", " ")
    if peer.package is None:
        return f"scikit-learn {importlib.metadata.version('scikit-learn')}"
    return peer.package.replace("==", " ")


def interpreter(learner: Learner, folder: Path) -> Path:
    """The Python to run `learner` with, installing it under `folder` on first use."""
    if learner.package is None or learner.conda:
        return Path(sys.executable)
    home = folder / f"{learner.package.replace('==', '-')}-{sys.implementation.cache_tag}"
    python, installed = home / "bin" / "python", home / "installed"
    if not (installed.exists() and python.exists()):
        print(f"installing {learner.package} in {home}", file=sys.stderr)
        venv.create(home, clear=True, with_pip=True, symlinks=True)
        command = [str(python), "-m", "pip", "install", "attrs", "pandas"]
        _install([*command, learner.package], installed)
    return python


def variables(learner: Learner, folder: Path) -> dict[str, str]:
    """What puts a conda package's programs on the path, installing it on first use."""
    if learner.package is None or not learner.conda:
        return {}
    home = folder / learner.package.replace("==", "-")
    if not (installed := home / "installed").exists():
        if not shutil.which("micromamba"):
            raise InputError(f"{learner.name} is installed from conda-forge: install micromamba")
        print(f"installing {learner.package} in {home}", file=sys.stderr)
        command = ["micromamba", "create", "--yes", "--prefix", str(home), "--override-channels"]
        _install([*command, "--channel", "conda-forge", learner.package], installed)
    return {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"}


def _install(command: list[str], marker: Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"could not install {command[-1]}:\n{done.stderr[-2000:]}")
    marker.touch()
