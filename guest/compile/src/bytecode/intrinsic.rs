//! Objects that compiled code needs, and that no name a program can rebind may stand for.

/// Loaded by `LoadIntrinsic`. The functions are called like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    AssertionError,
    StopAsyncIteration,
    /// `(body, name, *bases, **keywords)`. The body takes the namespace as its one parameter,
    /// and returns its `__class__` cell or `None`. The runtime sets `__module__`, `__qualname__` and `__doc__`.
    BuildClass,
    /// `(name, level, wants_leaf)`: the module itself if `wants_leaf`, and otherwise its top package.
    Import,
    /// `(module, name)`.
    ImportFrom,
    /// `(module, namespace)`, where `None` stands for the globals.
    ImportStar,
    /// `(namespace)`, or `None` for the globals: its `__annotations__` dict, made if missing.
    Annotations,
    /// `(manager, is_async)`: the bound `(enter, exit)` methods.
    ContextMethods,
    /// `(exception)`: `(class, exception, traceback)`.
    ExceptionInfo,
    /// `(iterable)`: the iterator of an `async for`.
    AsyncIter,
    /// `(iterator)`: the next item's awaitable, ready for `Delegate`.
    AsyncNext,
    /// `(iterable)`: its iterator, as the one argument of a generator expression.
    Iter,
    /// `(subject)`: its length if a sequence pattern can match it, and otherwise -1.
    SequenceLength,
    /// `(subject)`: its length if a mapping pattern can match it, and otherwise -1.
    MappingLength,
    /// `(subject, keys)`: a tuple of their values, or `None`.
    MatchKeys,
    /// `(subject, keys)`: a dict of the other items.
    MatchRest,
    /// `(subject, class, positional_count, keyword_names)`: a tuple of the attributes, or `None`.
    MatchClass,
    /// `(exception, class)` for an `except*` clause: `(matched, rest)`. Any of the exceptions may be `None`.
    SplitGroup,
    /// `(original, raised)`, with a list of what the `except*` clauses raised and then the unmatched rest
    /// or `None`: what to re-raise, or `None`.
    MergeGroups,
    /// `(kind, name, bound, default)`. Kinds 0 to 2 are `T`, `**P` and `*Ts`; the last two are thunks or `None`.
    TypeParameter,
    /// `(name, parameters, thunk)`.
    TypeAlias,
    /// `(parameters)`: `Generic[*parameters]`.
    GenericBase,
}
