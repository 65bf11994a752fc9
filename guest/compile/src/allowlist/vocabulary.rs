//! The names that a formula knows. Each list is sorted.

/// None of them changes anything, or asks anything of the host.
#[rustfmt::skip]
pub const FORMULA_FUNCTIONS: &[&str] = &[
    "Decimal", "abs", "acos", "acosh", "all", "any", "asin", "asinh", "atan", "atan2", "atanh", "bin", "bool",
    "cbrt", "ceil", "chr", "comb", "complex", "copysign", "cos", "cosh", "date", "datetime", "degrees", "dict",
    "dist", "divmod", "enumerate", "erf", "erfc", "exp", "exp2", "expm1", "fabs", "factorial", "filter", "float",
    "floor", "fma", "fmod", "format", "frexp", "frozenset", "fsum", "gamma", "gcd", "hex", "hypot", "int",
    "isclose", "isfinite", "isinf", "isinstance", "isnan", "isqrt", "lcm", "ldexp", "len", "lgamma", "list", "log",
    "log10", "log1p", "log2", "map", "max", "min", "modf", "nextafter", "oct", "ord", "perm", "pow", "prod",
    "radians", "range", "remainder", "repr", "reversed", "round", "set", "sin", "sinh", "sorted", "sqrt", "str",
    "sum", "sumprod", "tan", "tanh", "time", "timedelta", "timezone", "trunc", "tuple", "ulp", "zip",
];

/// No type that a formula can reach has a method of these names that changes its object, or reads the clock.
#[rustfmt::skip]
pub(super) const METHODS: &[&str] = &[
    "adjusted", "as_integer_ratio", "as_tuple", "astimezone", "bit_count", "bit_length", "capitalize", "casefold",
    "center", "combine", "compare", "conjugate", "copy", "copy_abs", "copy_negate", "copy_sign", "count", "ctime",
    "date", "decode", "difference", "dst", "encode", "endswith", "exp", "expandtabs", "find", "format",
    "format_map", "from_bytes", "from_float", "fromhex", "fromisocalendar", "fromisoformat", "fromkeys",
    "fromordinal", "fromtimestamp", "get", "hex", "index", "intersection", "is_finite", "is_infinite", "is_integer",
    "is_nan", "is_signed", "is_zero", "isalnum", "isalpha", "isascii", "isdecimal", "isdigit", "isdisjoint",
    "isidentifier", "islower", "isnumeric", "isocalendar", "isoformat", "isoweekday", "isprintable", "isspace",
    "issubset", "issuperset", "istitle", "isupper", "items", "join", "keys", "ljust", "ln", "log10", "lower",
    "lstrip", "maketrans", "max", "min", "normalize", "partition", "quantize", "remainder_near", "removeprefix",
    "removesuffix", "replace", "rfind", "rindex", "rjust", "rpartition", "rsplit", "rstrip", "scaleb", "split",
    "splitlines", "sqrt", "startswith", "strftime", "strip", "strptime", "swapcase", "symmetric_difference", "time",
    "timestamp", "timetuple", "timetz", "title", "to_bytes", "to_eng_string", "to_integral", "to_integral_value",
    "toordinal", "total_seconds", "translate", "tzname", "union", "upper", "utcoffset", "values", "weekday",
    "zfill",
];

/// For `Decimal.quantize`.
#[rustfmt::skip]
pub(super) const ROUNDINGS: &[&str] = &[
    "ROUND_05UP", "ROUND_CEILING", "ROUND_DOWN", "ROUND_FLOOR", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN",
    "ROUND_HALF_UP", "ROUND_UP",
];

/// The public names that lead from a generator or a traceback to code and its variables.
#[rustfmt::skip]
const FRAME_ATTRIBUTES: &[&str] = &[
    "ag_await", "ag_code", "ag_frame", "cr_await", "cr_code", "cr_frame", "f_back", "f_builtins", "f_code",
    "f_globals", "f_locals", "f_trace", "gi_code", "gi_frame", "gi_yieldfrom", "tb_frame", "tb_next",
];

pub(super) fn has(list: &[&str], name: &str) -> bool {
    list.binary_search(&name).is_ok()
}

/// Whether a formula may not read it, on any object.
pub fn is_hidden_attribute(name: &str) -> bool {
    name.starts_with('_') || has(FRAME_ATTRIBUTES, name)
}

/// Whether `owner.attribute` is the library's, as `math.pi` is, rather than an input's, as `date.year` is.
pub(super) fn is_of_library(owner: &str, attribute: &str) -> bool {
    match owner {
        "math" => matches!(attribute, "e" | "inf" | "nan" | "pi" | "tau") || has(FORMULA_FUNCTIONS, attribute),
        "str" => has(METHODS, attribute),
        "timezone" => attribute == "utc",
        "date" | "datetime" | "time" | "timedelta" | "Decimal" | "dict" | "int" | "float" => {
            attribute.starts_with("from") && has(METHODS, attribute)
                || matches!(attribute, "combine" | "max" | "min" | "strptime")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_can_be_searched() {
        assert!([FORMULA_FUNCTIONS, METHODS, ROUNDINGS, FRAME_ATTRIBUTES].iter().all(|list| list.is_sorted()));
    }
}
