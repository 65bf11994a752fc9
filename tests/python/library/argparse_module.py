import argparse
import itertools
import sys


sys.stderr = sys.stdout


def parse(parser, line):
    try:
        print(line, "->", parser.parse_args(line.split()))
    except SystemExit as exit:
        print(line, "-> exit", exit.code)


parser = argparse.ArgumentParser("report", description="Sums  the columns of a file. " * 4, epilog="See %(prog)s.")
parser.add_argument("source", help="the file")
parser.add_argument("columns", nargs="*", type=int)
parser.add_argument("-n", "--top-count", type=int, default="5", help="rows to show (%(default)s) " * 4)
parser.add_argument("-v", action="count", default=0)
parser.add_argument("--format", choices=["csv", "json"], help="one of %(choices)s")
parser.add_argument("--tag", action="append", metavar="T")
parser.add_argument("--range", nargs=2, type=float, metavar=("LOW", "HIGH"))
parser.add_argument("--log", nargs="?", const="-")
parser.add_argument("--color", action=argparse.BooleanOptionalAction, default=True)
parser.add_argument("--secret", help=argparse.SUPPRESS)
parser.add_argument("--version", action="version", version="%(prog)s 1.0")
mode = parser.add_argument_group("modes", "Pick one.").add_mutually_exclusive_group()
mode.add_argument("-q", "--quiet", action="store_true", help="say less")
mode.add_argument("--loud", dest="volume", action="store_const", const=11)
for line in ["-h", "--version", "a 1 -2 -vvn3 --tag x --tag=y --no-color", "a -q 1 2", "--range 1 -2.5 --log -- -a", "--form json a"]:
    parse(parser, line)
parser.usage = "%(prog)s ..."
for line in ["", "a x", "a -n", "a --format xml", "a -q --loud", "a --t 1", "a --range 1", "a --what 1", "a --quiet=1", "a 1 -v 2"]:
    parse(parser, line)
print(parser.parse_known_args(["a", "--what", "-v"])[1], parser.get_default("v"))

common = argparse.ArgumentParser(add_help=False)
common.add_argument("--dry-run", action="store_true", help="change nothing")
tool = argparse.ArgumentParser("tool")
commands = tool.add_subparsers(dest="command", required=True, help="what to do")
add = commands.add_parser("add", aliases=["a"], help="add items", parents=[common], formatter_class=argparse.ArgumentDefaultsHelpFormatter)
add.add_argument("items", nargs="+")
add.add_argument("--price", required=True, help="in cents")
add.set_defaults(run="adding")
commands.add_parser("list", help="list items")
for line in ["-h", "add -h", "a x y --price 3 --dry-run", "list", "list x", "", "drop", "add x"]:
    parse(tool, line)

for shapes in itertools.product([None, "?", "*", "+", 2], repeat=2):
    parser = argparse.ArgumentParser("p", exit_on_error=False)
    parser.add_argument("-f", action="store_true")
    for name, nargs in zip("xy", shapes):
        parser.add_argument(name, nargs=nargs)
    results = []
    for line in ["", "1", "1 2 3", "1 -f 2", "-f 1 2 -f 3"]:
        try:
            namespace, rest = parser.parse_known_args(line.split())
            results.append((namespace.x, namespace.y, rest))
        except argparse.ArgumentError as error:
            results.append(str(error).rpartition(": ")[2])
    print(shapes, results)
