//! CPython's words for the mistakes that need no look at their surroundings.

use ruff_python_parser::{
    InterpolatedStringErrorType, LexicalErrorType, ParseErrorType as Mistake, UnsupportedSyntaxError,
};

pub const INVALID: &str = "invalid syntax";
const UNPARENTHESIZED_EXCEPTIONS: &str = "multiple exception types must be parenthesized";
const STARRED_ELEMENT: &str = "iterable unpacking cannot be used in comprehension";

/// By how the parser's own message starts.
const BY_TEXT: &[(&str, &str)] = &[
    ("'/' parameter must", "/ must be ahead of *"),
    ("Boolean 'not'", "'not' after an operator must be parenthesized"),
    ("Bytes literal cannot be mixed", "cannot mix bytes and nonbytes literals"),
    ("Cannot have both", "cannot have both 'except' and 'except*' on the same 'try'"),
    ("Cannot use dictionary unpacking", "dict unpacking cannot be used in dict comprehension"),
    ("Cannot use iterable unpacking in a ", STARRED_ELEMENT),
    ("Expected `except` or `finally`", "expected 'except' or 'finally' block"),
    ("Expected one or more exception", "expected one or more exception types"),
    ("Multiple exception types", UNPARENTHESIZED_EXCEPTIONS),
    ("Only one '*' ", "* argument may appear only once"),
    ("Only one '/' ", "/ may appear only once"),
    ("Only single target (not list)", "only single target (not list) can be annotated"),
    ("Only single target (not tuple)", "only single target (not tuple) can be annotated"),
    ("Position-only parameter separator", "at least one argument must precede /"),
    ("Positional patterns", "positional patterns follow keyword patterns"),
    ("Trailing comma", "trailing comma not allowed without surrounding parentheses"),
];

fn by_text(text: &str) -> Option<&'static str> {
    BY_TEXT.iter().find(|(start, _)| text.starts_with(start)).map(|&(_, message)| message)
}

pub fn of_newer_syntax(error: &UnsupportedSyntaxError) -> &'static str {
    by_text(&error.to_string()).unwrap_or(INVALID)
}

pub fn of(mistake: &Mistake) -> Option<&'static str> {
    Some(match mistake {
        Mistake::OtherError(text) => return by_text(text),
        Mistake::EmptyImportNames => "Expected one or more names after 'import'",
        Mistake::EmptyTypeParams => "Type parameter list cannot be empty",
        Mistake::ExpectedImaginaryNumber => "imaginary number required in complex literal",
        Mistake::ExpectedKeywordParam => "named arguments must follow bare *",
        Mistake::ExpectedRealNumber => "real number required in complex literal",
        Mistake::InvalidAnnotatedAssignmentTarget => "illegal target for annotation",
        Mistake::InvalidArgumentUnpackingOrder => "iterable argument unpacking follows keyword argument unpacking",
        Mistake::InvalidMatchPatternTarget => "cannot use '_' as a target",
        Mistake::InvalidStarredExpressionUsage => "cannot use starred expression here",
        Mistake::IterableUnpackingInComprehension => STARRED_ELEMENT,
        Mistake::NonDefaultParamAfterDefaultParam => "parameter without a default follows parameter with a default",
        Mistake::ParamAfterVarKeywordParam => "arguments cannot follow var-keyword argument",
        Mistake::PositionalAfterKeywordArgument => "positional argument follows keyword argument",
        Mistake::PositionalAfterKeywordUnpacking => "positional argument follows keyword argument unpacking",
        Mistake::UnparenthesizedGeneratorExpression => "Generator expression must be parenthesized",
        Mistake::Lexical(LexicalErrorType::Eof) => "unexpected EOF while parsing",
        Mistake::Lexical(LexicalErrorType::InvalidByteLiteral) => "bytes can only contain ASCII literal characters",
        Mistake::FStringError(inner) | Mistake::Lexical(LexicalErrorType::FStringError(inner)) => match inner {
            InterpolatedStringErrorType::LambdaWithoutParentheses => {
                "f-string: lambda expressions are not allowed without parentheses"
            }
            InterpolatedStringErrorType::ConversionFlagNotImmediatelyAfterExclamation => {
                "f-string: conversion type must come right after the exclamation mark"
            }
            _ => "f-string: expecting '}'",
        },
        _ => return None,
    })
}
