"""File operations, where hosts differ in order, separators, line endings and errors."""

import os
from pathlib import Path

print(os.getcwd(), os.sep, repr(os.linesep), os.listdir("."), list(os.walk(".")))
print(Path("orders.csv").read_bytes(), Path("orders.csv").stat().st_size, Path("inbox/café.txt").resolve())

os.makedirs("reports/2024")
Path("reports/2024/total.txt").write_text("7\n")
with open("orders.csv", "a") as orders:
    orders.write("cocoa,5\n")
os.rename("inbox", "archive")
os.remove("Zebra.txt")
print([str(path) for path in Path(".").rglob("*")])

for path in ["absent.txt", "orders.csv/inner", "reports", ".env", "../outside.txt"]:
    try:
        open(path)
    except OSError as error:
        print(type(error).__name__, error.errno, error)
