"""Command-line arguments."""

from __future__ import annotations

import os
import sys

from ._actions import (  # noqa: F401
    ACTIONS,
    ONE_OR_MORE,
    OPTIONAL,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    Action,
    ArgumentError,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    Subcommands,
)
from ._help import (  # noqa: F401
    ArgumentDefaultsHelpFormatter,
    HelpFormatter,
    RawDescriptionHelpFormatter,
    RawTextHelpFormatter,
)
from ._reading import Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class FileType:
    def __init__(self, mode: str = "r", bufsize: int = -1, encoding: Any = None, errors: Any = None) -> None:
        self._mode, self._options = mode, (bufsize, encoding, errors)

    def __call__(self, string: str) -> Any:
        if string == "-":
            stream = sys.stdin if "r" in self._mode else sys.stdout
            return stream.buffer if "b" in self._mode else stream
        try:
            return open(string, self._mode, *self._options)
        except OSError as problem:
            raise ArgumentTypeError(f"can't open '{string}': {problem}") from None


class _Group:
    """Arguments that share a heading, or that exclude each other."""

    def __init__(
        self, parser: Any, owner: Any, title: Any = None, description: Any = None, required: bool = False
    ) -> None:
        self._parser, self._owner = parser, owner
        self.title, self.description, self.required = title, description, required
        self.members: list[Action] = []

    def _adopt(self, action: Action) -> Action:
        self._owner._adopt(action) if self._owner else self._parser._register(action)
        self.members.append(action)
        return action

    def add_argument(self, *names: str, **options: Any) -> Action:
        return self._adopt(self._parser._build(names, options))

    def add_mutually_exclusive_group(self, *, required: bool = False) -> _Group:
        self._parser._exclusive.append(_Group(self._parser, self, required=required))
        return self._parser._exclusive[-1]


class ArgumentParser:
    def __init__(
        self,
        prog: str | None = None,
        usage: str | None = None,
        description: str | None = None,
        epilog: str | None = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        *,
        argument_default: Any = None,
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
    ) -> None:
        self.prog = prog or os.path.basename(sys.argv[0] if sys.argv else "")
        self.usage, self.description, self.epilog, self.formatter_class = usage, description, epilog, formatter_class
        self.argument_default, self.allow_abbrev, self.exit_on_error = argument_default, allow_abbrev, exit_on_error
        self._actions: list[Action] = []
        self._groups = [_Group(self, None, "positional arguments"), _Group(self, None, "options")]
        self._exclusive: list[_Group] = []
        self._defaults: dict[str, Any] = {}
        self._unknown: list[str] = []
        if add_help:
            self.add_argument("-h", "--help", action="help", help="show this help message and exit")
        for parent in parents:
            headed = [action for group in parent._groups[2:] for action in group.members]
            for action in parent._actions:
                self._register(action) if action in headed else self._adopt(action)
            self._groups += parent._groups[2:]
            self._exclusive += parent._exclusive
            self._defaults |= parent._defaults

    def _build(self, names: tuple[str, ...], options: dict[str, Any]) -> Action:
        kind: Any = options.pop("action", None) or "store"
        kind = ACTIONS.get(kind, kind)
        if not callable(kind):
            raise ValueError(f'unknown action "{kind}"')
        if len(names) == 1 and not names[0].startswith("-"):
            if "required" in options:
                raise TypeError("'required' is an invalid argument for positionals")
            options |= {"dest": names[0], "required": options.get("nargs") not in (OPTIONAL, ZERO_OR_MORE, REMAINDER)}
            names = ()
        elif strays := [name for name in names if not name.startswith("-")]:
            raise ValueError(f"invalid option string {strays[0]!r}: must start with a character '-'")
        else:
            longest = next((name for name in names if name.startswith("--")), names[0])
            options.setdefault("dest", longest.lstrip("-").replace("-", "_"))
        if options["dest"] in self._defaults or self.argument_default is not None:
            options.setdefault("default", self._defaults.get(options["dest"], self.argument_default))
        action: Action = kind(option_strings=list(names), **getattr(kind, "_presets", {}) | options)
        return action

    def _register(self, action: Action) -> None:
        if taken := [flag for other in self._actions for flag in other.option_strings if flag in action.option_strings]:
            raise ArgumentError(action, f"conflicting option string{'s' * (len(taken) > 1)}: {', '.join(taken)}")
        self._actions.append(action)

    def _adopt(self, action: Action) -> Action:
        return self._groups[bool(action.option_strings)]._adopt(action)

    def add_argument(self, *names: str, **options: Any) -> Action:
        return self._adopt(self._build(names, options))

    def add_argument_group(self, title: str | None = None, description: str | None = None) -> _Group:
        self._groups.append(_Group(self, None, title, description))
        return self._groups[-1]

    def add_mutually_exclusive_group(self, *, required: bool = False) -> _Group:
        self._exclusive.append(_Group(self, self, required=required))
        return self._exclusive[-1]

    def add_subparsers(self, *, title: str | None = None, description: str | None = None, **options: Any) -> Action:
        before = ArgumentParser(self.prog, add_help=False)
        before._actions = [action for action in self._actions if not action.option_strings]
        prog = before.format_usage().removeprefix("usage: ").strip()
        group = self.add_argument_group(title or "subcommands", description) if title or description else self
        return group._adopt(Subcommands(**{"prog": prog, "parser_class": type(self), **options}))

    def set_defaults(self, **kwargs: Any) -> None:
        self._defaults |= kwargs
        for action in self._actions:
            action.default = kwargs.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        own = (action.default for action in self._actions if action.dest == dest and action.default is not None)
        return next(own, self._defaults.get(dest))

    def _fail(self, problem: ArgumentError) -> None:
        if not self.exit_on_error:
            raise problem
        self.error(str(problem))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        namespace = Namespace() if namespace is None else namespace
        for dest, default in [*((action.dest, action.default) for action in self._actions), *self._defaults.items()]:
            if dest is not SUPPRESS and default is not SUPPRESS and not hasattr(namespace, dest):
                setattr(namespace, dest, default)
        self._unknown = []
        try:
            Reading(self, list(sys.argv[1:] if args is None else args), namespace).run()
        except ArgumentError as problem:
            self._fail(problem)
        return namespace, self._unknown

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        namespace, unknown = self.parse_known_args(args, namespace)
        if unknown:
            self._fail(ArgumentError(None, f"unrecognized arguments: {' '.join(unknown)}"))
        return namespace

    def format_usage(self) -> str:
        return str(self.formatter_class(prog=self.prog).usage(self))

    def format_help(self) -> str:
        return str(self.formatter_class(prog=self.prog).page(self))

    def print_usage(self, file: Any = None) -> None:
        print(self.format_usage(), end="", file=file)

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        sys.stderr.write(message or "")
        sys.exit(status)

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
