"""Turns each gene of the input into a statement, prints it and runs it. It follows `awkward.py`, in the same globals.

Methods are found with `dir`, so a new builtin is fuzzed without a change here. What is printed, appended to
`awkward.py`, is a program that does the same in the sandbox.
"""
# ruff: noqa: F821

GENE = 24
VARIABLES = [f"v{number}" for number in range(8)]


def table(text: str) -> list[str]:
    return [entry.strip() for line in text.strip().splitlines() for entry in line.split(" ¦ ")]


SMALL = table("0 ¦ 1 ¦ 2 ¦ 3 ¦ 4 ¦ 8 ¦ 16 ¦ -1 ¦ -2 ¦ -5 ¦ 37 ¦ 100 ¦ 255 ¦ 256 ¦ 1000 ¦ True ¦ None")
EDGES = table("""
    0xd800 ¦ 0xdd800 ¦ 0x110000 ¦ 2**31-1 ¦ 2**31 ¦ -2**31 ¦ 2**32-1 ¦ 2**32 ¦ 2**32+1 ¦ 2**62 ¦ -2**62 ¦ -2**62-1
    2**63-1 ¦ 2**63-2 ¦ -2**63 ¦ 1-2**63 ¦ 2**63 ¦ 2**64-1 ¦ 2**64 ¦ -2**64 ¦ 2**127 ¦ 10**400
    0.0 ¦ -0.0 ¦ 0.5 ¦ -2.5 ¦ 1e308 ¦ 5e-324 ¦ 2.0**63 ¦ 1e999 ¦ -1e999 ¦ math.nan ¦ 1j ¦ complex(1e999, math.nan)
""")
TEXTS = table(r"""
    '' ¦ 'a' ¦ 'b' ¦ 'é' ¦ 'aé😀b' ¦ 'é'*70 ¦ 'ab '*30 ¦ '\ud800' ¦ 'a\udc80' ¦ '\0' ¦ '\n' ¦ 'é\r\nb\r' ¦ ',' ¦ 'İßǅ'
    'utf-8' ¦ 'utf-16' ¦ 'utf-32' ¦ 'ascii' ¦ 'shift_jis' ¦ 'gb18030' ¦ 'unicode_escape' ¦ 'meddle' ¦ 'replace'
    'surrogateescape' ¦ 'surrogatepass' ¦ 'big' ¦ 'r' ¦ 'wb' ¦ 'i' ¦ 'd' ¦ 'u' ¦ '<2hq' ¦ '3s0p' ¦ 'NFC' ¦ 'sha1'
    'UTC' ¦ '12' ¦ '-0x1.8p3' ¦ '1_0e٣' ¦ '%s%*d' ¦ '%(a)r' ¦ '{}{a!r:{}}' ¦ 'é^9.2' ¦ '(a)|(?P<b>é*)' ¦ r'\1\g<b>'
    'a.b' ¦ '[1,{"é":"\\ud800"}]' ¦ '"a,é",b' ¦ '__class__' ¦ '__dict__' ¦ '__del__' ¦ '/dev/null' ¦ Text('a')
    Text('é')
""")
BINARY = table(r"""
    b'' ¦ b'a' ¦ b'ab\ncd\r\n' ¦ b'\xff\xfe\0\xd8' ¦ b'\xc3\xa9\xc3' ¦ b'YQ==' ¦ b'%b%c' ¦ bytes(range(256)) ¦ b'\0'*8
    bytearray(b'abcdefgh') ¦ memoryview(b'abcd') ¦ zlib.compress(b'ab'*50)
""")
# `@` stands for any argument, `$` for a variable, and `#` for a number.
THINGS = table(r"""
    [] ¦ [@, @, @] ¦ [3, 1, 2]*9 ¦ [Any(), Any(0), Any()] ¦ [Any() for _ in range(70)] ¦ [Mortal(), Mortal()] ¦ ()
    (@,) ¦ (@, @) ¦ (Any(0), Any()) ¦ [('a', @), (Any(), @)] ¦ ['a', Text('é'), 'c'] ¦ Point(@, @) ¦ {}
    {'a': @, 'b': @} ¦ {Any(0): 1, Any(0): Any(), 1: 3} ¦ {Text('a'): @} ¦ dict.fromkeys(range(20)) ¦ {1, 2, Any(0)}
    set(range(20)) ¦ frozenset([Any(0), Any(0)]) ¦ range(5) ¦ range(#, #, #) ¦ slice(#, #, #) ¦ slice(#, #)
    bytearray(b'ab cd'*4) ¦ memoryview($) ¦ memoryview(bytearray(9))[::-2] ¦ iter($) ¦ reversed($) ¦ $.keys()
    $.items() ¦ $.values() ¦ type($) ¦ drip(@, @, @) ¦ drip(1, 2, 3) ¦ drip('a', 'é') ¦ drip(b'a', b'b') ¦ relay($)
    wait(Any()) ¦ stream(Any()) ¦ $.asend(@) ¦ $.athrow(ValueError) ¦ $.aclose() ¦ closure ¦ closure(@)
    closure(1)()[-1] ¦ closure(1).__closure__[0] ¦ meddle ¦ Any(@) ¦ Any ¦ Mortal() ¦ Plain() ¦ Slotted()
    subclass(Plain) ¦ subclass(Slotted) ¦ Any().read ¦ vars($) ¦ object() ¦ property(Any(), Any(), Any())
    classmethod(@) ¦ staticmethod(@) ¦ super(type($), $) ¦ list[@] ¦ int | list[Any(0)] ¦ types.SimpleNamespace(a=@)
    types.MappingProxyType($) ¦ types.ModuleType('m') ¦ types.MethodType(@, @) ¦ Point.a ¦ Slotted.a
    compile('a', 'f', 'eval') ¦ caught(KeyError(@)) ¦ caught(ValueError()).__traceback__ ¦ OSError(2, @, @)
    ExceptionGroup('g', [KeyError(), ExceptionGroup('h', [OSError()])]) ¦ SyntaxError('m', ('f', #, #, 'é'))
    UnicodeDecodeError('utf-8', b'ab', #, #, 'r') ¦ UnicodeEncodeError('ascii', 'é😀', #, #, 'r') ¦ StopIteration(@)
    int ¦ str ¦ list ¦ dict ¦ type ¦ KeyError ¦ NotImplemented ¦ enumerate($, #) ¦ zip($, $) ¦ map(Any(@), $)
    filter(Any(), $) ¦ iter(Any(), Any(0)) ¦ collections.deque([Any(0), 2, Any(0)]) ¦ collections.deque(range(9), 9)
    collections.Counter($) ¦ collections.defaultdict(Any(@)) ¦ collections.OrderedDict({Any(0): 1, 2: 3})
    array.array('i', range(6)) ¦ array.array('d', [1, 2]) ¦ array.array('u', 'aé') ¦ array.array('B', b'abcd')
    struct.Struct('<hq2s') ¦ hashlib.sha1() ¦ hashlib.blake2b() ¦ hashlib.shake_128() ¦ zlib.compressobj()
    zlib.decompressobj() ¦ _random.Random(1) ¦ io.BytesIO(b'ab\n\xc3\xa9\n') ¦ io.StringIO('aé\r\n😀\nb')
    io.StringIO('é\r\nb', None) ¦ io.BufferedReader($, 4) ¦ io.BufferedWriter($, 4)
    io.BufferedRandom(io.BytesIO(b'ab\ncdefgh'), 4) ¦ io.BufferedRandom(Any(#), 4) ¦ io.RawIOBase()
    io.TextIOWrapper($) ¦ io.TextIOWrapper(io.BytesIO('é\r\n😀b\n'.encode('utf-16')), 'utf-16')
    open('/dev/null', 'r+b', 0) ¦ io.TextIOWrapper(io.BytesIO(b'a\xc3\xa9\xff\nb'), errors='meddle')
    io.TextIOWrapper(Any(b'a\n')) ¦ open('/dev/null', 'w+') ¦ csv.reader(drip('a,"b', 'é",d')) ¦ csv.writer(Any())
    re.compile('(a)|(?P<b>é*)') ¦ re.compile(b'(.)b?') ¦ re.search('(?P<a>é)(x)?', 'aéb') ¦ re.search(b'(c).', $)
    re.finditer(b'.', $) ¦ re.compile('.').scanner('aé') ¦ functools.partial(@, @, a=@)
    functools.lru_cache(2)(Any(@)) ¦ functools.cache(closure) ¦ functools.cmp_to_key(Any(#))
    operator.itemgetter(@, @) ¦ operator.attrgetter('a.b') ¦ operator.methodcaller('pop', @) ¦ itertools.tee($)[0]
    itertools.groupby($, Any(Any(0))) ¦ itertools.chain($, $) ¦ itertools.islice($, #, #, #) ¦ itertools.product($, $)
    itertools.zip_longest($, $) ¦ itertools.accumulate($) ¦ itertools.pairwise($) ¦ itertools.batched($, 2)
    heapq.merge($, $, key=Any(Any())) ¦ json.JSONEncoder(default=Any(@), sort_keys=True)
    json.JSONDecoder(object_hook=Any())
""")
STATEMENTS = table("""
    $ = ~[@] ¦ ~[@] = @ ¦ del ~[@] ¦ $ = ~[#:#:#] ¦ ~[#:#] = @ ¦ ~[#:#:#] = @ ¦ del ~[#:#:#] ¦ $ = ~[#] ¦ ~[#] = @
    $ = ~ ? @ ¦ $ = @ ? ~ ¦ $ = ~ ? $ ¦ $ = (#) ? (#) ¦ ~ += @ ¦ ~ *= # ¦ ~ |= @ ¦ ~ &= @ ¦ ~ -= @ ¦ ~ ^= @ ¦ $ = -~
    $ = ~.! ¦ ~.! = @ ¦ ~.! = @ ¦ del ~.! ¦ ~.a = @ ¦ ~.b = @ ¦ $ = ~.a ¦ ~.__class__ = type($) ¦ ~.__dict__ = @
    $ = ~(&) ¦ $ = ~(&) ¦ $ = ~(*@, **@) ¦ $ = type(~)(&) ¦ $ = type(~).__new__(type($), &)
    $ = type(~).__new__(type(~)) ¦ $ = type(~).!($, &) ¦ $ = type(~).!.__get__(@, @) ¦ $ = next(~) ¦ $ = next(~)
    $ = list(itertools.islice(~, 50)) ¦ $ = repr(~) ¦ $ = hash(~) ¦ $ = f'{~:{@}}' ¦ $, $ = ~ ¦ $, *$, $ = ~
    $ = {**~, @: 1} ¦ $ = {*~} ¦ $ = sorted(~, key=@) ¦ for $, _ in zip(~, range(9)): meddle() ¦ with ~ as $: meddle()
    raise ~ from @ ¦ gc.collect() ¦ $ = json.dumps(~) ¦ $ = subclass(type(~), '!', '__del__')(&)
    $ = subclass(type(~), '!')(~) ¦ $ = type('T', (type(~), type($)), {'!': @}) ¦ $ = type(@, (@,), @)
    class v5(~, metaclass=@): a = @ ¦ exec('a = b; del a', @, ~) ¦ $ = type('T', (), {'__slots__': @})
""") + [
    "match ~:\n case [v0, *v1, 1] | {'a': v0, **v1} | Point(v0, b=v1): pass",
    "try: raise ~\nexcept* KeyError as v0: raise @\nexcept* @: raise",
]
OPERATORS = "+ - * / // % ** << >> & | ^ == != < <= > in".split()
CHANGES = table("""
    ~.clear() ¦ ~.clear() ¦ ~.pop() ¦ ~.extend([1]*99) ¦ ~.update(dict.fromkeys(range(99))) ¦ ~.close() ¦ next(~)
    ~.__init__() ¦ del ~[1:] ¦ ~.truncate(0) ¦ ~.detach() ¦ ~.release() ¦ ~.cache_clear() ¦ repr(~)
    ~ = None; gc.collect()
""")
KEYWORDS = """key reverse default start step strict sep end maxsplit keepends encoding errors newline signed length base
    repeat initial fillvalue times maxlen count pos endpos digest_size salt wbits zdict delimiter quotechar quoting
    escapechar indent file buffering mode a self""".split()
MODULES = """builtins builtins builtins _codecs _csv _functools _io _json _os _re _string _system _zones array binascii
    bisect hashlib heapq itertools math operator struct sys unicodedata zlib""".split()
# These would only end the input early, or lose what it prints.
LEFT_OUT = {"count", "cycle", "repeat", "setrecursionlimit", "stdout", "modules", "globals", "locals"}
FUNCTIONS = [
    f"{module}.{name}"
    for module in MODULES
    for name, member in vars(NAMES[module]).items()
    if callable(member) and name not in LEFT_OUT and not name.endswith(("Error", "Warning"))
]
COMMON = set(dir(object))


class Gene:
    """A source of choices. Each of the first few has two bytes of its own, so that a mutation changes one."""

    def __init__(self, data: bytes) -> None:
        self.words = struct.unpack(f"<{GENE // 2}H", data)
        self.used = 0
        self.depth = 0
        self.subject = self.pick(VARIABLES)
        self.count = self.pick([0, 1, 1, 2, 2, 2, 3, 3, 4, 5])

    def pick(self, choices: list | range) -> object:
        lap, index = divmod(self.used, len(self.words))
        self.used += 1
        return choices[(self.words[index] + lap * (self.words[index - lap % 7 - 1] * 40503 >> 7)) % len(choices)]

    def number(self) -> str:
        return self.pick(["{}", "{}", "{}", "Any({})"]).format(self.pick(self.pick([SMALL, SMALL, EDGES])))

    def argument(self) -> str:
        kinds = [["#"], ["#"], ["#"], TEXTS, TEXTS, BINARY, ["$"], ["$"], ["~"], ["Any()", "Any(0)", "Any($)"]]
        kind = self.pick(kinds if self.depth > 2 else [*kinds, THINGS, THINGS, ["Any(@)"]])
        return self.pick(kind) if kind is TEXTS or kind is BINARY else self.fill(self.pick(kind))

    def arguments(self) -> str:
        given = [self.argument() for _ in range(self.count)]
        if self.pick(range(10)) == 0:
            given.append(f"{self.pick(KEYWORDS)}={self.argument()}")
        return ", ".join(given)

    def attribute(self) -> str:
        subject = variables.get(self.subject)
        names = type.__dir__(subject if isinstance(subject, type) else type(subject))
        own = [name for name in names if name not in COMMON]
        return self.pick(sorted(own if own and self.pick(range(5)) else names))

    def fill(self, template: str) -> str:
        """`~` is the gene's subject, `!` an attribute of it, `&` some arguments and `?` an operator."""
        self.depth += 1
        filled = HOLE.sub(lambda hole: FILLERS[hole[0]](self), template)
        self.depth -= 1
        return filled

    def meddling(self) -> str:
        """Empty for the very statement that is interrupted."""
        return self.fill(self.pick(self.pick([CHANGES, CHANGES, ["~.!(&)"], STATEMENTS, ["pass"], [""]])))

    def learn(self, refusal: str) -> None:
        if wanted := ARITY.search(refusal):
            self.count = {"no": 0, "one": 1}.get(wanted[1], wanted[1].isdigit() and int(wanted[1]))
        elif "missing" in refusal:
            self.count += 1


ARITY = re.compile(r"(?:exactly|most|least|expected|takes) (\d|no|one) (?:pos|arg)")
HOLE = re.compile(r"[@$#~]|(?<=[.'])!|&(?=\))|(?<= )\?(?= )")
FILLERS = {
    "@": lambda gene: f"({gene.argument()})",
    "$": lambda gene: gene.pick(VARIABLES),
    "#": Gene.number,
    "~": lambda gene: gene.subject,
    "!": Gene.attribute,
    "&": Gene.arguments,
    "?": lambda gene: gene.pick(OPERATORS),
}


def show_and_attempt(*statements: str, write: Callable = sys.stdout.write) -> str:
    write(f"attempt{statements!a}\n")
    return attempt(*statements)


def express(gene: Gene) -> None:
    kind = gene.pick(["make", "make", "method", "method", "method", "method", "function", "function", "other", "other"])
    if kind == "make" or gene.subject not in variables:
        source = gene.pick([THINGS] * 8 + [TEXTS, BINARY, SMALL + EDGES])
        made = gene.fill(gene.pick(THINGS)) if source is THINGS else gene.pick(source)
        show_and_attempt(f"{gene.subject} = {made}")
    if kind == "method":
        name, result = gene.attribute(), gene.pick(["v6", "v7", "_", "_"])
        is_method = callable(getattr(type(variables.get(gene.subject)), name, id))
        template = f"{result} = ~.{name}(&)" if is_method else gene.pick([f"$ = ~.{name}", f"~.{name} = @"])
    elif kind == "function":
        template = f"$ = {gene.pick(FUNCTIONS)}(&)"
    else:
        template = gene.pick(STATEMENTS)
    meanwhile = [gene.meddling() for _ in range(gene.pick([0, 1, 2, 3]))]
    # Most guesses at a signature are wrong.
    for _ in range(2 if kind in ("make", "other") else 6):
        statement = gene.fill(template)
        if not (refusal := show_and_attempt(statement, *(other or statement for other in meanwhile))):
            break
        gene.learn(refusal)


def check(data: bytes) -> None:
    show_and_attempt("v4, v5, v6, v7 = [Any(0), 1, 2], {1: 2, 'a': Any()}, bytearray(b'abcdef'), drip(1, 2, 3)")
    for start in range(0, len(data) - GENE + 1, GENE):
        express(Gene(data[start : start + GENE]))
