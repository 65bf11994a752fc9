def first[T: int, U: (str, bytes), *Ts, **P](a: T, b: U = "default", *, c=1) -> T:
    return T, b, c


T, U, Ts, P = first.__type_params__
print(first.__type_params__, T.__bound__, U.__constraints__, first(0), first.__annotations__, first.__qualname__)


class Box[Item = int]:
    Alias = list[Item]
    limit = str

    def convert[Other: limit](self, value: Alias) -> Other:
        return Item, Other

    type Pair = tuple[Item, limit]


print(Box.__type_params__, Box.__type_params__[0].__default__, Box.__orig_bases__, Box[int], "Item" in globals())
print(Box().convert(0), Box.convert.__annotations__, Box.convert.__type_params__[0].__bound__, Box.Pair.__value__)


class Derived[__Hidden](Box[__Hidden]):
    def hidden(self):
        return __Hidden, super().convert.__qualname__


print(Derived().hidden())

type Lazy = Later
type Mapping[K, V] = dict[K, V]
Later = int
print(Lazy, Lazy.__value__, Lazy.__type_params__, Mapping.__value__, Mapping[int, str])
