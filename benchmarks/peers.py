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
    `warm_up` is for compiled code, whose first call is not typical.
    """

    name: str
    function: str
    package: str | None = None
    options: Mapping[str, object] = attrs.field(factory=dict, kw_only=True, hash=False)
    warm_up: bool = attrs.field(default=False, kw_only=True)


JRIP = Learner("JRip", "jrip:run", "jpype1==1.8.1", options={"jar": str(WEKA_JAR)}, warm_up=True)
STREED = Learner("STreeD", "streed:run", "pystreed==1.4.0")
CSTREE = Learner("CSTree", "cstree:run", "empulse==0.13.1")
CART = Learner("CART", "scikit:cart")
BOOSTING = Learner("Boosting", "scikit:boosting")
SECO = Learner("mlrl-seco", "seco:run", "mlrl-seco==0.12.3")
WITTGENSTEIN = Learner("wittgenstein", "ripper:run", "wittgenstein==0.3.5")
PYSUBGROUP = Learner(
    "pysubgroup", "subgroups:run", "pysubgroup==0.9.0", options={"depth": 3, "width": 100}
)


def ours(policy: str) -> Learner:
    return Learner(f"`{policy}`", "ours:fit", options={"policy": policy}, warm_up=True)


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
    if learner.package is None:
        return Path(sys.executable)
    home = folder / f"{learner.package.replace('==', '-')}-{sys.implementation.cache_tag}"
    python, installed = home / "bin" / "python", home / "installed"
    if not (installed.exists() and python.exists()):
        print(f"installing {learner.package} in {home}", file=sys.stderr)
        venv.create(home, clear=True, with_pip=True, symlinks=True)
        command = [str(python), "-m", "pip", "install", "attrs", "pandas"]
        done = subprocess.run([*command, learner.package], capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"pip could not install {learner.package}:\n{done.stderr[-2000:]}")
        installed.touch()
    return python
