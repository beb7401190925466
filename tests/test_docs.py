"""Every example in the README and the docs runs: a page at a time, in an empty folder.

- A `python` block is executed, in one namespace for the page.
- In a `console` block, each line that starts with `$ rulelearn` must exit with status 0, or with
  the one that a trailing `# exits 2` states. It may continue after a backslash, and use `< FILE`
  and `> FILE`. Any lines that follow it must be exactly what it prints.
- A block after "Its output includes:" must be part of what the last command printed.
- A block with `title="NAME"` is written to that file, and is not run.
- The scorecard how-to reads a table that is not bundled, so it gets a simulated stand-in. Its
  `text` blocks show output from the real table, and are not compared.

`make docs` checks the links and anchors within the site. The README's are checked here.
"""

import inspect
import pkgutil
import re
import shlex
import sys
import textwrap
import types
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor

from rulelearn import released

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
SLOW = [
    DOCS / "explanation" / "flowchart.md",
    DOCS / "reference" / "commands.md",
    DOCS / "how-to" / "error-caps.md",
    DOCS / "how-to" / "capacity.md",
    DOCS / "how-to" / "workbook-to-sql.md",
    DOCS / "how-to" / "publishing.md",
    DOCS / "how-to" / "recipes.md",
    DOCS / "how-to" / "splits.md",
    DOCS / "how-to" / "flowcharts.md",
]
TUTORIAL = DOCS / "tutorial.md"
EXAMPLES = [page for page in PAGES if page != TUTORIAL]  # it has a test of its own
SMALL = [
    ("for name in names]", 'for name in ("breast-cancer", "vote")]'),
    ('"folds": 5, "repeats": 2, "n_jobs": 2', '"folds": 2, "repeats": 1'),
    ("--repeats 1", "--folds 2 --repeats 1"),
]
PACKAGES = [
    "rulelearn",
    "rulelearn.io",
    "evaluators",
    "policies",
    "policies.testing",
    "domains",
    "domains.studies",
]
FENCE = re.compile(r"^( *)(`{3,})(\w*)([^\n`]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ rulelearn\b(.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run_page(page, cli, namespace, changes=()):
    text = page.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    for block in FENCE.finditer(text):
        language, body = block[3], textwrap.dedent(block[5])
        if title := re.search(r'title="([^"]+)"', block[4]):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, encoding="utf-8")
        elif language == "python":
            lines_before = "\n" * text.count("\n", 0, block.start(5))
            exec(compile(lines_before + body, str(page), "exec"), namespace)
        elif language == "console":
            for line, shown in COMMAND.findall(body.replace("\\\n", " ")):
                printed = run_command(line, cli)
                assert not shown or printed == shown
        elif text.endswith("Its output includes:\n\n", 0, block.start()):
            assert body in printed


def run_command(line, cli):
    words, files = shlex.split(line, comments=True), {}
    assert not {"|", "&&", ";"} & set(words), f"use one command a line, or an sh block: {line}"
    for sign in set("<>") & set(words):
        place = words.index(sign)
        files[sign] = Path(words[place + 1])
        del words[place : place + 2]
    status = re.search(r"#.*\bexits (\d+)", line)
    print(f"$ rulelearn{line}")
    stdin = files["<"].read_bytes() if "<" in files else None
    result = cli(*words, status=int(status[1]) if status else 0, input=stdin)
    if ">" in files:
        files[">"].write_bytes(result.stdout_bytes)
    return result.stdout


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Run a page as a script in the folder would be run: its own files can be imported."""
    script = types.ModuleType("_page")
    monkeypatch.setitem(sys.modules, script.__name__, script)
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda page, changes=(): run_page(page, cli, vars(script), changes)
    for file in tmp_path.glob("*.py"):
        if getattr(sys.modules.get(file.stem), "__file__", None) == str(file):
            del sys.modules[file.stem]


def simulated_loans(rows=300):
    """Made-up loans, with the columns and values of German credit that the how-to names."""
    rng = np.random.default_rng(0)
    values = {
        "checking_status": ["<0", "0<=X<200", ">=200", "no checking"],
        "duration": [6, 12, 24, 48],
        "purpose": ["radio/tv", "retraining", "used car", "new car"],
        "savings_status": ["<100", "100<=X<500", ">=1000"],
        "personal_status": ["male single", "female div/dep/mar"],
        "age": [25, 40, 60],
        "foreign_worker": ["yes", "no"],
    }
    loans = pd.DataFrame({name: rng.choice(some, rows) for name, some in values.items()})
    log_odds = 3 * loans["checking_status"].isin(["<0", "0<=X<200"]) + loans["duration"] / 24 - 4
    return loans.assign(**{"class": np.where(log_odds > rng.logistic(size=rows), "bad", "good")})


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * (page in SLOW)) for page in EXAMPLES],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_the_examples_run(page, run):
    if page == DOCS / "how-to" / "scorecards.md":
        simulated_loans().to_csv("german-credit.csv", index=False)
    run(page)


@pytest.mark.parametrize(
    ("changes", "tables"),
    [pytest.param(SMALL, 2, id="small"), pytest.param((), 9, id="whole", marks=pytest.mark.slow)],
)
def test_the_tutorial_goes_from_a_policy_to_a_papers_table(changes, tables, run):
    blocks = FENCE.finditer(TUTORIAL.read_text(encoding="utf-8"))
    policy, *rest = [block[5].count("\n") for block in blocks if block[3] == "python"]
    assert policy <= 20
    assert sum(rest) < 40
    if not changes:  # workers left by other tests could not import from this folder
        get_reusable_executor().shutdown()
    run(TUTORIAL, changes)
    rows = [line for line in Path("shares.tex").read_text().splitlines() if " & " in line]
    assert len(rows) == 1 + tables + 2
    assert "wide first" in rows[0]
    assert Path("ranks.pdf").read_bytes().startswith(b"%PDF")


def test_files_code_and_commands_work_together(run, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        '```csv title="t.csv"\nx,y\na,ok\nb,bad\n```\n'
        "```python\nname = 'out.txt'\n```\n"
        "```text\nraise\n```\n"
        "```console\n$ rulelearn fit - --target y \\\n  < t.csv > out.txt\n"
        "$ rulelearn show absent.json  # exits 2\n```\n"
        "- item\n  ```python\n  import os\n  os.rename(name, 'seen.txt')\n  ```\n"
    )
    run(page)
    assert "ELSE" in (tmp_path / "seen.txt").read_text()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("```python\n1 / 0\n```\n", ZeroDivisionError),
        ("```console\n$ rulelearn show absent.json\n```\n", AssertionError),
        ("```console\n$ rulelearn study\nnot what it prints\n```\n", AssertionError),
        (
            "```console\n$ rulelearn study\n```\nIts output includes:\n\n```text\nno such\n```\n",
            AssertionError,
        ),
    ],
)
def test_a_broken_example_fails(text, error, run, tmp_path):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(error):
        run(tmp_path / "page.md")


def test_each_recipe_is_short_and_checks_itself():
    text = (DOCS / "how-to" / "recipes.md").read_text(encoding="utf-8")
    recipes = [block[5] for block in FENCE.finditer(text) if "check_policy(" in block[5]]
    assert [recipe.count("\n") < 30 for recipe in recipes] == [True] * 3
    for module, names in re.findall(r"^from (\S+) import (.*)", text, re.MULTILINE):
        assert module in PACKAGES
        assert set(names.split(", ")) <= set(import_module(module).__all__)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """Each link to a file, as its path and its anchor."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_the_readmes_links_lead_somewhere():
    found = list(links(ROOT / "README.md"))
    assert found
    for path, anchor in found:
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(path).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_site_holds_every_page_and_all_that_they_link_to():
    menu = re.findall(r"[\w/-]+\.md", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"))
    assert sorted(DOCS / name for name in menu) == PAGES[1:]
    for page in PAGES[1:]:
        for path, _ in links(page):
            assert path.is_file(), page
            assert path.is_relative_to(DOCS.resolve()), page


@pytest.mark.parametrize("package", PACKAGES)
def test_the_reference_has_every_public_name(package):
    page = DOCS / "reference" / "api" / f"{package.replace('.', '-')}.md"
    listed = re.findall(rf"^::: {package}\.(\S+)", prose(page), re.MULTILINE)
    assert set(import_module(package).__all__) <= set(listed)


def in_reference():
    """Every class and function of the API reference, those in listed modules included."""
    for page in sorted((DOCS / "reference" / "api").glob("*.md")):
        for name in re.findall(r"^::: (\S+)", prose(page), re.MULTILINE):
            found = pkgutil.resolve_name(name)
            members = [found]
            if inspect.ismodule(found):
                members = own_members(found, released.MODULES.get(name, name))
            yield from (one for one in members if inspect.isfunction(one) or inspect.isclass(one))


def own_members(owner, module):
    """The public functions and classes that a module exports, or that it or a class defines."""
    if exported := getattr(owner, "__all__", None):
        return [one for name in exported if callable(one := getattr(owner, name))]
    members = (getattr(owner, name) for name in vars(owner) if not name.startswith("_"))
    return [one for one in members if callable(one) and getattr(one, "__module__", "") == module]


def undescribed(function):
    text = inspect.getdoc(function) or ""
    headings = re.findall(r"^([\w*, ]+)(?: : .*)?\n    \S", text, re.MULTILINE)
    described = re.findall(r"\w+", " ".join(headings))
    return set(inspect.signature(function).parameters) - {"self", "args", "kwargs", *described}


@pytest.mark.parametrize("public", list(in_reference()), ids=lambda public: public.__name__)
def test_a_public_name_has_its_parameters_and_an_example(public):
    assert ">>> " in public.__doc__
    if not (inspect.isclass(public) and issubclass(public, (ValueError, Warning))):
        assert not undescribed(public)
    for method in own_members(public, public.__module__) if inspect.isclass(public) else ():
        assert method.__doc__, method
        assert "Policy.learn" in method.__doc__ or not undescribed(method), method


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_source_paths_that_a_page_names_exist(page):
    paths = re.findall(
        r"`((?:rulelearn\w*|evaluators|policies|domains|tests)/[\w/.]*)`", prose(page)
    )
    assert [path for path in paths if not (ROOT / path).exists()] == []
