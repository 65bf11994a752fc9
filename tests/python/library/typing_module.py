import collections.abc
import typing
from typing import *


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


T = TypeVar("T")
K = TypeVar("K", bound="Node", covariant=True)
P = ParamSpec("P")
Ts = TypeVarTuple("Ts")
for hint in (
    List,
    List[int],
    Dict[str, List["Node"]],
    Tuple[int, ...],
    Tuple[()],
    Optional[int],
    Union[int, str, None],
    Union[int],
    Union[int, Union[str, int]],
    int | List[str],
    List[int] | None,
    Callable[[int, str], None],
    Callable[..., T],
    Callable[P, T],
    Callable[Concatenate[int, P], T],
    collections.abc.Callable[[int], None],
    Literal["a", 1, True, Literal["a"]],
    Annotated[Annotated[int, "x"], 3],
    ClassVar[int],
    Final,
    Any,
    Type[T],
    Generator[int],
    Iterable[Tuple[K, T]],
    DefaultDict[str, Any],
    Tuple[*Ts],
    Self,
    list[T],
    Optional["Node"],
    Pattern[str],
    IO[str],
    TextIO,
    P.args,
    AnyStr,
    ContextManager[int],
):
    print(hint, "|", get_origin(hint), get_args(hint), getattr(hint, "__parameters__", None))
print(
    Dict[K, T][str, int],
    Optional[T][int],
    Callable[P, T][[int], str],
    Tuple[int, *Ts][str, bytes],
    List[list[T]][int],
    list[T][int],
)
print(
    Union[int, str] == Union[str, int] == (int | str),
    List[int] == List[int],
    List[int] == list[int],
    Literal[1] == Literal[True],
    len({Optional[int], Union[None, int]}),
)
print(
    isinstance([], List),
    isinstance(1, Union[int, str]),
    isinstance(len, Callable),
    isinstance({}, Mapping),
    isinstance(1, SupportsInt),
    isinstance("", SupportsFloat),
    issubclass(list, Sequence),
)
fails(isinstance, [], List[int])
fails(isinstance, 1, Any)
fails(List)
fails(Union)
fails(lambda: Dict[int])
fails(lambda: List[int, int])
fails(lambda: Optional[int, str])
fails(lambda: List[int][str])
fails(lambda: Generic[int])
fails(TypeVar, "U", int)


class Box(Generic[K, T]):
    def __init__(self, item=None):
        self.item = item


class IntBox(Box[int, T]):
    pass


class Names(List[str]):
    pass


class Table(Mapping[K, T], Generic[T, K]):
    pass


print(
    Box[int, str],
    Box[int, str](3).__orig_class__,
    IntBox.__parameters__,
    IntBox.__mro__,
    Names.__mro__,
    Names("ab"),
    Table.__parameters__,
    K.__bound__,
)
fails(lambda: Box[int])
fails(lambda: IntBox[int, int])
fails(lambda: Names.__orig_bases__)


@runtime_checkable
class Closer(Protocol):
    def close(self): ...


@runtime_checkable
class Named(Protocol[T]):
    name: T


class Quiet(Iterable[T], Protocol):
    def hush(self): ...


class Door(Closer):
    def __init__(self):
        self.name = "door"


class Lid:
    def close(self): ...


print(
    isinstance(Lid(), Closer),
    isinstance(Door(), Named),
    isinstance(Lid(), Named),
    issubclass(Lid, Closer),
    isinstance(Lid(), Door),
    isinstance(Lid(), Iterable),
    is_protocol(Door),
    sorted(get_protocol_members(Quiet)),
    Named[int],
)
fails(Closer)
fails(isinstance, 1, Quiet)
fails(issubclass, Lid, Named)
fails(runtime_checkable, Lid)


class Node(NamedTuple):
    "A node."

    label: str
    next: Optional["Node"] = None

    def shout(self):
        return self.label.upper()


class Pair(NamedTuple, Generic[T]):
    left: T


print(
    Node("a"),
    Node("a").shout(),
    Node.__doc__,
    Node.__annotations__,
    get_type_hints(Node),
    Node._field_defaults,
    Node.__mro__,
    Pair[int](1),
    NamedTuple("Row", [("a", int)])(1),
)
fails(Node)


def misordered():
    class Bad(NamedTuple):
        a: int = 1
        b: int


fails(misordered)


class Movie(TypedDict):
    title: ReadOnly[str]
    year: NotRequired[int]


class Rated(Movie, total=False):
    stars: "list[float]"
    id: Required[Annotated[int, "key"]]


print(
    Rated(title="x"),
    sorted(Rated.__required_keys__),
    sorted(Rated.__optional_keys__),
    Rated.__readonly_keys__,
    Rated.__total__,
    get_type_hints(Rated),
    is_typeddict(Rated),
    TypedDict("D", {"a-b": int}, total=False).__optional_keys__,
)
fails(isinstance, {}, Movie)


def handler(a: "int | None", b: list["Node"], c: Annotated[str, 1] = "") -> None: ...


print(get_type_hints(handler), get_type_hints(handler, include_extras=True)["c"])
UserId = NewType("UserId", int)
print(UserId, UserId(3), UserId.__supertype__, Optional[UserId], cast(int, "a"), TYPE_CHECKING, final(Lid).__final__)
Pairs = TypeAliasType("Pairs", list[tuple[T, T]], type_params=(T,))
print(Pairs, Pairs.__value__, Pairs[int])


@overload
def twice(value: int) -> int: ...


fails(twice, 1)
fails(assert_never, 3)
fails(getattr, typing, "Lisst")
