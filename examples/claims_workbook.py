"""Write claims.xlsx: simulated insurance claims, laid out as an office export would be.

Run it in the folder where you want the file. It needs openpyxl.
"""

import numpy as np
from openpyxl import Workbook

rng = np.random.default_rng(0)
book = Workbook()
book.remove(book.active)
for name, rows, first in (("2023", 3000, 10_000), ("2024", 1500, 20_000)):
    amount = np.round(rng.lognormal(7.3, 0.9, rows), 2)
    months = rng.integers(1, 96, rows)
    kind = rng.choice(["Collision", "Theft", "Glass", "Fire"], rows, p=[0.5, 0.2, 0.2, 0.1])
    police = rng.choice(["yes", "no", ""], rows, p=[0.55, 0.4, 0.05])
    region = rng.choice(["North", "north ", "South", "West"], rows, p=[0.3, 0.03, 0.33, 0.34])
    risk = np.select(
        [(amount > 2500) & (months <= 12), (kind == "Theft") & (police == "no"), amount > 6000],
        [0.85, 0.6, 0.15],
        0.01,
    )
    outcome = np.where(rng.random(rows) < risk, "fraud", "honest")

    sheet = book.create_sheet(name)
    sheet.append([f"Closed claims, {name} (simulated)"])
    sheet.append([])
    sheet.append(
        ["Claim", "Amount", "Months insured", "Type", "Police report", "Region", "Outcome"]
    )
    for n in range(rows):
        cells = [f"C-{first + n}", f"${amount[n]:,.2f}", int(months[n]), kind[n], police[n]]
        sheet.append([*cells, region[n], outcome[n]])
book.save("claims.xlsx")
