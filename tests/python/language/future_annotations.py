"""The docstring may come first."""

from __future__ import annotations

a: Missing[int,str]|None
b: "quoted"
c: (x+y)*-z**2 if not p and (q or r) else lambda u,v=1,*w,k:u
d: f(1,*g,k=[2,(3,)],**{'a':b"\xff",**h})[1:2,::3]
e: [x for x,y in z if x<y<=0x10]
f: (1e100,1.50,2j,...,(),{1},(a**b)**c,a-(b-c),1 .real)
g: f"{x!r:>{width}} it's {{}}"
for name, text in __annotations__.items():
    print(name, text)


def function(x: print("never run"), *rest: *Ts) -> Tuple[*Ts]:
    pass


class Record:
    field: list[Record] = []


print(function.__annotations__, Record.__annotations__, __doc__)
