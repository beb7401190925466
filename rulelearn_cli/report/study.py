"""The report on a study."""

import attrs

from domains.studies import Study
from rulelearn_cli.output import TextTable
from rulelearn_cli.report.page import Page, Picture, Section


def study_table(result: Study) -> TextTable:
    shown = result.table()
    align = "".join(">" if result.rows[name].dtype.kind in "fiu" else "<" for name in shown)
    return TextTable(list(shown), shown.to_numpy().tolist(), align)


def study_page(result: Study) -> Page:
    table = study_table(result)
    header = [name.replace("_", " ").capitalize() for name in table.header]
    claims = [
        [claim.text[:1].upper() + claim.text[1:], "Yes" if claim.holds else "No", claim.evidence]
        for claim in result.claims
    ]
    held = sum(claim.holds for claim in result.claims)
    lead = f"This run bears out {held} of the {len(claims)} claims below." if claims else ""
    verdicts = [TextTable(["Claim", "Holds", "Evidence"], claims, "<<<")] if claims else []
    sections = [
        Section("Claims", verdicts),
        Section("Plots", [Picture.of(name, plot) for name, plot in result.figures.items()]),
        Section("Figures", [attrs.evolve(table, header=header)]),
        Section("How this was measured", [result.method]),
    ]
    return Page(result.title, lead, [], sections)
