"""rulelearn predict"""

import sys
from contextlib import nullcontext
from typing import Annotated

from typer import Option

from rulelearn_cli import options
from rulelearn_cli.reading import Reader, with_reader


@with_reader
def predict(
    model: options.Model,
    data: options.Data,
    output: options.Output = None,
    proba: Annotated[bool, Option("--proba", help="Add each class's probability.")] = False,
    *,
    reader: Reader,
) -> None:
    """Write the table as CSV with a prediction for each row, and the rule that decided it."""
    from evaluators.protocols import Readable
    from policies import PolicyClassifier
    from rulelearn.files import replacing
    from rulelearn.io import read_chunks, write_csv
    from rulelearn_cli.inputs import keep_inputs

    keep_inputs(output, data, model)
    classifier = PolicyClassifier.load(model)
    chunks = read_chunks(data, reading=classifier.fitted_.reading, **reader.options())
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as file:
        for number, chunk in enumerate(chunks):
            added = {"prediction": classifier.predict(chunk)}
            if isinstance(classifier.model_, Readable):
                added["rule"] = classifier.apply(chunk)
            if proba:
                shares = zip(classifier.classes_, classifier.predict_proba(chunk).T, strict=True)
                added |= {f"p({label})": share for label, share in shares}
            kept = chunk.rename(columns={name: f"{name} (input)" for name in added})
            write_csv(kept.assign(**added), file, header=number == 0)
