"""Writes a CSV file, and totals it by region."""

import csv
from collections import defaultdict

with open("/tmp/orders.csv", "w") as file:
    file.write("order,region,amount\n")
    for order in range(size):
        file.write(f"{order % 1000:03},region-{order % 50},{order % 10}.5\n")

totals: defaultdict[str, float] = defaultdict(float)
with open("/tmp/orders.csv", newline="") as file:
    for row in csv.DictReader(file):
        totals[row["region"]] += float(row["amount"])
assert sum(totals.values()) == 5 * size
