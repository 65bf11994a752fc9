use fuelbox::{Request, Sandbox, Status};

use crate::{failure, repr, sandbox, sandbox_with, workspace};

#[test]
fn values_are_pythons() {
    let cases = [
        ("round(sum(orders) / len(orders), 2)", "173.33"),
        ("2 ** 100 + 1", "1267650600228229401496703205377"),
        ("(-7 // 2, -7 % 2, 7.5 // -2)", "(-4, 1, -4.0)"),
        ("[round(0.5), round(1.5), round(2.5), round(2.675, 2)]", "[0, 2, 2, 2.67]"),
        ("(0.1 + 0.2, 1e16, 1e-5, -0.0)", "(0.30000000000000004, 1e+16, 1e-05, -0.0)"),
        ("sum([0.1] * 10)", "1.0"),
        ("sum([1e100, 1.0, -1e100])", "1.0"),
        ("{'a': orders[::-1][0], 'b': orders[1:]}", "{'a': 90.0, 'b': [180.0, 90.0]}"),
        ("'big' if 100 < max(orders) <= 250 and not min(orders) < 0 else 'small'", "'big'"),
        ("abs(-3) in (1, 3) or 1 / 0", "True"),
    ];
    for (expression, expected) in cases {
        let request = Request::new(expression).input("orders", vec![250.0, 180.0, 90.0]);
        assert_eq!(repr(sandbox().eval(request)), expected, "{expression}");
    }
}

#[test]
fn what_is_not_on_the_allowlist_is_refused_but_runs_as_a_program() {
    let sources =
        ["'a'.upper()", "(1).real", "sorted([2, 1])", "(lambda: 1)()", "[n for n in (1, 2)]", "(n := 1)", "f'{1}'"];
    for source in sources {
        let message = failure(&sandbox().eval(source).unwrap(), Status::Blocked, "expression");
        assert!(message.starts_with("disallowed"), "{message}");
        assert!(sandbox().run(source).unwrap().is_ok(), "{source}");
    }
}

#[test]
fn a_refusal_comes_before_anything_runs_and_gives_the_position() {
    let outcome = sandbox().eval("1 / 0 + __import__('os')").unwrap();
    let message = failure(&outcome, Status::Blocked, "expression");
    assert!(message.starts_with("disallowed function call") && message.contains("column 9"), "{message}");
    assert!(outcome.usage.fuel > 0);
}

#[test]
fn the_policy_chooses_the_functions() {
    let sandbox = sandbox_with(|policy| policy.functions = vec!["sorted".into()]);
    assert_eq!(repr(sandbox.eval("sorted([2, 1])")), "[1, 2]");
    failure(&sandbox.eval("len([])").unwrap(), Status::Blocked, "expression");
}

#[test]
fn the_host_keeps_files_from_an_expression_whatever_the_allowlist() {
    let (_folder, mut policy) = workspace();
    policy.functions = vec!["open".into(), "list".into()];
    let sandbox = Sandbox::new(policy).unwrap();
    let source = "list(open('/workspace/report.txt'))";
    let message = failure(&sandbox.eval(source).unwrap(), Status::Blocked, "PermissionError");
    assert!(message.contains("an expression cannot use files"), "{message}");
    assert_eq!(repr(sandbox.run(source)), "['Q2 refunds summary']");
}

#[test]
fn errors_are_outcomes() {
    failure(&sandbox().eval("1 +").unwrap(), Status::Error, "SyntaxError");
    assert_eq!(failure(&sandbox().eval("x").unwrap(), Status::Error, "NameError"), "name 'x' is not defined");
}
