use fuelbox_compile::{CompileError, Mode};

fn check(source: &str) -> Result<(), CompileError> {
    let functions = ["sum", "len", "round"].map(String::from);
    crate::compile(source, Mode::Expression { functions: &functions }).map(drop)
}

#[test]
fn the_profile_takes_data_and_arithmetic() {
    for source in [
        "round(sum(orders) / len(orders), ndigits=2)",
        "  -a ** 2 | ~b << 1\n",
        "a if x in (1, 2) and y is not None or not z else b",
        "{'a': [1, 2.5, b'x', ...]}['a'][1:2:3]",
    ] {
        assert_eq!(check(source), Ok(()), "{source}");
    }
}

#[test]
fn anything_else_is_refused_with_its_position() {
    for (source, expected) in [
        ("open('f')", "function call 'open' at line 1, column 1: the allowed functions are sum, len, round"),
        ("open('f').read()", "function call 'open' at line 1, column 1"),
        ("__import__('os').system('x')", "function call '__import__' at line 1, column 1"),
        ("'é' + a.upper()", "function call '.upper' at line 1, column 7"),
        ("len(a)()", "function call at line 1, column 1"),
        ("(1 +\n len(a.b))", "attribute access '.b' at line 2, column 6"),
        ("round(1, ndigits=a.b)", "attribute access"),
        ("a[1:b.c]", "attribute access"),
        ("0 and [x for x in a]", "list comprehension"),
        ("sum(x for x in a)", "generator expression"),
        ("lambda: 1", "lambda"),
        ("[*a]", "'*' unpacking"),
        ("{**a}", "'**' unpacking"),
        ("sum(**a)", "'**' unpacking"),
        ("f'{a}'", "f-string"),
        ("{1}", "set display"),
        ("(a := 1)", "named expression"),
        ("await a", "await"),
        ("import os", "statement at line 1, column 1"),
        (" x = 1", "statement at line 1, column 2"),
        ("1; 2", "statement at line 1, column 4"),
    ] {
        let Err(CompileError::Disallowed { message: reason, .. }) = check(source) else {
            panic!("{source} was not refused")
        };
        assert!(reason.starts_with(&format!("disallowed {expected}")), "{source}: {reason}");
    }
}

#[test]
fn a_mistake_is_not_a_refusal() {
    for source in ["1 +", "", "(1"] {
        assert!(matches!(check(source), Err(CompileError::Syntax { .. })), "{source}");
    }
}
