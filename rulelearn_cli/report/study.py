"""The report on a study."""

from domains.studies import Study
from rulelearn_cli.report.page import Page, Picture, Section, Table


def study_page(result: Study) -> Page:
    shown = result.table()
    align = "".join(">" if result.rows[name].dtype.kind in "fiu" else "<" for name in shown)
    header = [name.replace("_", " ").capitalize() for name in shown]
    claims = [
        [claim.text[:1].upper() + claim.text[1:], "Yes" if claim.holds else "No", claim.evidence]
        for claim in result.claims
    ]
    held = sum(claim.holds for claim in result.claims)
    lead = f"This run bears out {held} of the {len(claims)} claims below." if claims else ""
    verdicts = [Table(["Claim", "Holds", "Evidence"], claims, "<<<")] if claims else []
    sections = [
        Section("Claims", verdicts),
        Section("Plots", [Picture.of(name, plot) for name, plot in result.figures.items()]),
        Section("Figures", [Table(header, shown.to_numpy().tolist(), align)]),
        Section("How this was measured", [result.method]),
    ]
    return Page(result.title, lead, [], sections)
