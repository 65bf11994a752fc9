class Loud:
    def __format__(self, specification):
        return f"<{specification}>"

    def __repr__(self):
        return "répr"

    def __str__(self):
        return "str"


x, width, loud = 3.14159, 8, Loud()
print(f"{x:{width}.{2}f}|{x!r:>10}|{{{width}}}|" "{plain}" f"{''}" f"")
print(f"{loud} {loud!s} {loud!r} {loud!a} {loud:} {loud:a{width}b} {loud!s:>{width}}")
print(f"{loud=} {loud = !s} {loud=:spec} { width + 1 = }")
print(f"{"nested " + f'{width:{"0"}>3}'} {'\n'.join('ab')!r} {(lambda: 1)()} {(y := 2)} {y, *'a'}")
print(rf"\n{width}\t", f"\N{DIGIT ONE}\\{width}\x41", ascii(f"\ud800{width}"), ascii("\udfff"))
print(f"""{
    width  # a comment
}""")
print(eval("f'" + "{width}," * 70 + "'") == "8," * 70)
