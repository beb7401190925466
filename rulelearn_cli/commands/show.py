"""rulelearn show"""

import pandas as pd

from policies.model import storage
from rulelearn_cli.arguments.history import save_path
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.flags import ShowFlags
from rulelearn_cli.output import answer
from rulelearn_cli.report.model import fit_page
from rulelearn_cli.report.money import Measured
from rulelearn_cli.views.models import model_data, model_lines

_JUDGED = "What was tried, with the figures by which the policy judged it while fitting:"


def run(flags: ShowFlags) -> None:
    check_outputs(flags)
    fitted = storage.load(flags.model)
    save_path(fitted, flags)
    if flags.report:
        fit_page(fitted, Measured.stored(fitted)).write(flags.report)
    lines = model_lines(fitted)
    if flags.history and fitted.history:
        lines += [
            "",
            _JUDGED,
            *pd.DataFrame(list(fitted.history)).to_string(index=False).split("\n"),
        ]
    elif flags.history:
        lines += ["", f"The policy {fitted.policy} keeps no history."]
    answer(flags, model_data(fitted), lines)
