import copy
import io
import struct
from array import array, typecodes
from collections.abc import MutableSequence


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
[(code, array(code).itemsize) for code in typecodes if code != "u"]; array("f", [0.1, 1e99]); array("w", "h\xe9")
array("h", b"\1\0\xff\xff"); array("d", array("b", [1])); array("Q", [2**64 - 1]); array("x"); array(1)
array("b", [999]); array("B", [-1]); array("H", [2**20]); array("I", [-1]); array("q", [2**70]); array("i", [1.0])
array("f", ["a"]); array("i", "a"); array("i", b"a"); array("w", [1]); array("i")[0]; array("i")["a"]
array("i").pop(); array("i", [1]).pop(3); array("i").remove(1); array("i") + [1]; array("i") + array("b")
array("i").extend(array("b")); array("i").fromlist(()); array("i").tounicode(); array("i") * 1.0; hash(array("i"))
2 * array("b", [1]) + array("b", [2]); array("i", [1]) == array("d", [1]); array("i", [1]) < array("i", [1, 0])
array("i", [1]) == [1]; bytes(array("h", [1, 2])); bytearray(array("h", [1])); memoryview(array("B", [7]))[0]
isinstance(array("i"), MutableSequence)
""")

numbers = array("i", range(8))
for statement in [
    "numbers.append(9); numbers.insert(-1, 8); numbers.extend(numbers[:2])",
    "numbers[0] = -1; numbers[1:3] = array('i', [5]); del numbers[-1]",
    "numbers[::4] = array('i', [7, 7, 7]); del numbers[::-3]",
    "numbers.reverse(); numbers.remove(7); numbers *= 2; numbers += numbers[-1:]",
    "numbers.fromlist([4]); numbers.frombytes(bytes(4)); struct.pack_into('i', numbers, 4, 99)",
]:
    exec(statement)
    print(numbers, numbers[::-2].tolist(), numbers.count(7), numbers.index(7, 0), 9 in numbers, sum(numbers))
show("numbers.fromlist([1, 'a']); len(numbers); numbers.pop(0); copy.deepcopy(numbers) == numbers")

file, loaded = io.BytesIO(), array("i")
numbers[:2].tofile(file)
file.seek(0)
show("loaded.fromfile(file, 3); loaded; loaded.byteswap(); loaded; loaded.clear(); loaded")
