import binascii
import csv
import io


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def written(rows, **options):
    out = io.StringIO(newline="")
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def read(text, **options):
    return list(csv.reader(io.StringIO(text, newline=""), **options))


rows = [["a", 'b"c', "d,e", "f\ng", "", None, 1, 2.5, True, " é"], [], ["x"]]
for quoting in range(6):
    show(lambda: written(rows, quoting=quoting), lambda: written([[""]], quoting=quoting))
    show(lambda: written([[None]], quoting=quoting), lambda: read('1,"2",,""\r\n\r\n3.5', quoting=quoting))
show(lambda: read('a,"b\r\nc",d\n"e""f"g, "h"\n"open'), lambda: read('"a"b', strict=True), lambda: read('"a', strict=True))
show(lambda: list(csv.reader(["a\nb"])), lambda: list(csv.reader([b"a"])), lambda: read("x", quoting=csv.QUOTE_NONNUMERIC))
show(lambda: written([1]), lambda: csv.writer(1), lambda: csv.reader(1), lambda: read("x" * 131073))
for options in [
    {"delimiter": "ab"}, {"delimiter": 1}, {"delimiter": '"'}, {"delimiter": "\n"}, {"quotechar": 1}, {"quotechar": ""},
    {"quoting": 9}, {"quoting": "1"}, {"quotechar": None, "quoting": 1}, {"lineterminator": 1}, {"dialect": "no"},
    {"escapechar": ","}, {"lineterminator": ","}, {"colour": 1}, {"dialect": "unix"}, {"dialect": csv.excel_tab},
]:
    show(lambda: written([["a", "b"]], **options))

# Seeded noise through every kind of dialect.
state = 1


def noise(letters, most):
    global state
    text = ""
    for _ in range(most):
        state = state * 48271 % 2147483647
        text += letters[state % len(letters)]
    return text[: state // 97 % (most + 1)]


def outcome(action):
    try:
        return repr(action())
    except (csv.Error, ValueError) as error:
        return str(error)


for options in [
    {}, {"strict": True}, {"escapechar": "\\"}, {"escapechar": "\\", "doublequote": False}, {"skipinitialspace": True},
    {"escapechar": "\\", "quoting": csv.QUOTE_NONE}, {"quoting": csv.QUOTE_NOTNULL}, {"delimiter": "é"},
    {"delimiter": " ", "skipinitialspace": True}, {"doublequote": False},
]:
    results = []
    for _ in range(120):
        text = noise('a1é,,""\\ \n\r', 9)
        results += [outcome(lambda: read(text, **options)), outcome(lambda: written([text.split("1")], **options))]
    print(options, binascii.crc32("\n".join(results).encode()))

reader = csv.DictReader(["a,b", "1,2", "", "3", "4,5,6"], restkey="more", restval="-")
print(reader.fieldnames, [(row, reader.line_num) for row in reader], csv.DictReader([]).fieldnames, list(csv.DictReader([])))
with open("t.csv", "w", newline="", encoding="utf-8-sig") as f:
    writer = csv.DictWriter(f, iter(["a", "b"]), restval="?")
    show(writer.writeheader, lambda: writer.writerow({"b": "é"}), lambda: writer.writerows([{"a": 1, "c": 2}]))
print(open("t.csv", "rb").read(), list(csv.DictReader(open("t.csv", newline="", encoding="utf-8-sig"))))


class Pipes(csv.excel):
    delimiter = "|"


csv.register_dialect("pipes", Pipes, lineterminator="\n")
show(csv.list_dialects, lambda: csv.get_dialect("pipes").delimiter, lambda: written([[1, 2]], dialect="pipes"))
show(lambda: csv.unregister_dialect("pipes"), lambda: csv.get_dialect("pipes"), csv.Dialect, csv.field_size_limit)


def sniffed(sample, delimiters=None):
    found = csv.Sniffer().sniff(sample, delimiters)
    return found.delimiter, found.quotechar, found.doublequote, found.skipinitialspace


for sample in [
    "name;age\nAl;3\nBo;41\n", "a\tb\r\n1\t2\r\n", "a, b, c\n1, 2, 3\n", '"a","b"\n"c ""x"" d","e"\n', "a|b|c\n1|2|3\n4|5",
    "'x y':1\n'z':2\n", 'id,note\n1,"a; b"\n2,"c"\n', "1,2\n3,4\n", "one\ntwo\nsix!\n", "", 'k; "v"; w\n1; "2"; 3\n',
    "sku;price\n" + "A-1;1,50\nB-22;12,00\n" * 8 + "C;",
]:
    show(lambda: sniffed(sample), lambda: sniffed(sample, ",;"), lambda: csv.Sniffer().has_header(sample))
