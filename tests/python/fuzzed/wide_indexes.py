import string

# The sandbox's addresses have 32 bits, and an index must not be cut to fit them.
keys = {0: "zero", 2**32 - 1: "last", 2**32: "wide"}
print("{0[4294967296]}".format(keys), string.Formatter().format("{0[4294967296]}", keys))
try:
    "{4294967296}".format("first")
except IndexError as error:
    print(error)
