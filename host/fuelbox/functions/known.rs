//! The functions that the built-in interpreter has. They are listed here so that a policy can be checked without it.

/// Those of `builtins`.
const BUILTINS: &str = "ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError \
    BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError \
    ConnectionError ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError \
    EncodingWarning EnvironmentError Exception ExceptionGroup FileExistsError FileNotFoundError \
    FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning \
    IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt \
    LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplementedError \
    OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError \
    PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError \
    RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit \
    TabError TimeoutError ToolError TypeError UnboundLocalError UnicodeDecodeError \
    UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError \
    Warning ZeroDivisionError __import__ abs aiter all anext any ascii bin bool bytearray bytes \
    callable chr classmethod compile complex delattr dict dir divmod enumerate eval exec exit filter \
    float format frozenset getattr globals hasattr hash hex http_get http_request id input int \
    isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow \
    print property quit range repr reversed round set setattr slice sorted staticmethod str sum \
    super tuple type vars zip";

/// Those that formulas have besides.
const OF_FORMULAS: &str = "Decimal acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh date datetime \
    degrees dist erf erfc exp exp2 expm1 fabs factorial floor fma fmod frexp fsum gamma gcd hypot \
    isclose isfinite isinf isnan isqrt lcm ldexp lgamma log log10 log1p log2 modf nextafter perm \
    prod radians remainder sin sinh sqrt sumprod tan tanh time timedelta timezone trunc ulp";

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.split(' ').any(|known| known == name)
}

pub fn all() -> impl Iterator<Item = &'static str> {
    BUILTINS.split(' ').chain(OF_FORMULAS.split(' '))
}
