"""What an argument does when it is met."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SUPPRESS, OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, REMAINDER, PARSER = "==SUPPRESS==", "?", "*", "+", "...", "A..."


class Namespace:
    __module__ = "argparse"

    def __init__(self, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"


class ArgumentTypeError(Exception):
    __module__ = "argparse"


class ArgumentError(Exception):
    __module__ = "argparse"

    def __init__(self, argument: Action | None, message: str) -> None:
        self.argument_name, self.message = argument and title(argument), message

    def __str__(self) -> str:
        return f"argument {self.argument_name}: {self.message}" if self.argument_name else self.message


class Action:
    __module__ = "argparse"
    # What `add_argument` passes to a built-in action unless told otherwise.
    _presets: dict[str, Any] = {}

    def __init__(
        self,
        option_strings: list[str],
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: str | None = None,
        metavar: Any = None,
    ) -> None:
        self.option_strings, self.dest, self.nargs, self.const = option_strings, dest, nargs, const
        self.default, self.type, self.choices, self.required = default, type, choices, required
        self.help, self.metavar = help, metavar

    def format_usage(self) -> str:
        return self.option_strings[0]

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        raise NotImplementedError(".__call__() not defined")


def title(action: Action) -> str:
    name = "/".join(action.option_strings) or action.metavar or action.dest
    return listed(action.choices) if name == SUPPRESS else name if isinstance(name, str) else ", ".join(name)


def listed(choices: Any) -> str:
    return "{" + ",".join(map(str, choices)) + "}"


def _storing(combine: Any, **presets: Any) -> type[Action]:
    """`combine` makes the new value from the old one and what was given."""

    class Store(Action):
        _presets = presets

        def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
            given = self.const if self.nargs == 0 else values
            setattr(namespace, self.dest, combine(getattr(namespace, self.dest, None), given))

    return Store


class _Help(Action):
    _presets = {"nargs": 0, "default": SUPPRESS}

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        parser.print_help()
        parser.exit()


class _Version(Action):
    _presets = {"nargs": 0, "default": SUPPRESS, "help": "show program's version number and exit"}

    def __init__(self, version: str, **options: Any) -> None:
        super().__init__(**options)
        self.version = version

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        print(self.version.replace("%(prog)s", parser.prog))
        parser.exit()


class BooleanOptionalAction(Action):
    def __init__(self, option_strings: list[str], dest: str, **options: Any) -> None:
        pairs = [[flag, "--no-" + flag[2:]] if flag.startswith("--") else [flag] for flag in option_strings]
        super().__init__(sum(pairs, []), dest, nargs=0, **options)

    def format_usage(self) -> str:
        return " | ".join(self.option_strings)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        setattr(namespace, self.dest, not str(option_string).startswith("--no-"))


class Subcommands(Action):
    def __init__(self, prog: str, parser_class: Any, dest: str = SUPPRESS, **options: Any) -> None:
        super().__init__([], dest, PARSER, choices={}, **options)
        self._prog, self._parser_class = prog, parser_class
        self.summaries: list[Action] = []

    def add_parser(self, name: str, *, aliases: Any = (), **options: Any) -> Any:
        if "help" in options:
            label = f"{name} ({', '.join(aliases)})" if aliases else name
            self.summaries.append(Action([], label, help=options.pop("help")))
        parser = self._parser_class(**{"prog": f"{self._prog} {name}", **options})
        self.choices.update(dict.fromkeys([name, *aliases], parser))
        return parser

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, values[0])
        inner, unknown = self.choices[values[0]].parse_known_args(values[1:])
        vars(namespace).update(vars(inner))
        parser._unknown += unknown


ACTIONS: dict[Any, type[Action]] = {
    "store": _storing(lambda old, new: new),
    "store_const": _storing(lambda old, new: new, nargs=0),
    "store_true": _storing(lambda old, new: True, nargs=0, default=False),
    "store_false": _storing(lambda old, new: False, nargs=0, default=True),
    "append": _storing(lambda old, new: [*(old or ()), new]),
    "append_const": _storing(lambda old, new: [*(old or ()), new], nargs=0),
    "extend": _storing(lambda old, new: [*(old or ()), *new]),
    "count": _storing(lambda old, new: (old or 0) + 1, nargs=0),
    "help": _Help,
    "version": _Version,
}
