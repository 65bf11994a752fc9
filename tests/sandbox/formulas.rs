//! The syntax `formula`, the embedder's functions, prepared formulas, and what they cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fuelbox::{ErrorKind, Position, Request, Syntax, Tool, Value};

use super::*;

pub fn formulas(change: impl FnOnce(&mut Policy)) -> Sandbox {
    sandbox_with(|policy| {
        policy.syntax = Syntax::Formula;
        change(policy);
    })
}

fn customer() -> Value {
    let fields = vec![("tier".into(), "gold".into()), ("pop".into(), 3.into()), ("tags".into(), vec!["a"].into())];
    Value::Dataclass { class: "Customer".into(), fields }
}

fn with_inputs(request: impl Into<Request>) -> Request {
    let order = r#"{"total": 120.5, "items": [{"sku": "tea", "n": 2}, {"sku": "cake", "n": 1}]}"#;
    let inputs = [
        ("name", " ada lovelace ".into()),
        ("customer", customer()),
        ("order", Value::from_json(order).unwrap()),
        ("xs", vec![3, 1, 2].into()),
        ("today", Value::Date("2025-03-01".into())),
        ("date", Value::Date("2025-02-20".into())),
        ("price", Value::Decimal("19.995".into())),
    ];
    inputs.into_iter().fold(request.into(), |request, (name, value)| request.input(name, value))
}

#[test]
fn it_takes_what_people_write_and_basic_does_not() {
    let (sandbox, basic) = (formulas(|_| {}), sandbox());
    for (source, expected) in [
        ("name.strip().title()", "'Ada Lovelace'"),
        ("customer.tier in {'gold', 'silver'}, customer.pop, customer['tags']", "(True, 3, ['a'])"),
        ("(today - date).days", "9"),
        ("date.year, date < date(2026, 1, 1), date.fromisoformat('2025-01-02').day", "(2025, True, 2)"),
        ("(today + timedelta(days=30)).strftime('%d %B')", "'31 March'"),
        ("f'{customer.tier!r:>{xs[0] * 3}} owes {order.total:,.2f}'", "\"   'gold' owes 120.50\""),
        ("sum(item.n for item in order.items if item.sku != 'cake')", "2"),
        ("[key for key, _ in order.items()]", "['total', 'items']"),
        ("{x: [y for y in xs if y < x] for x in xs}", "{3: [1, 2], 1: [], 2: [1]}"),
        ("sum([[4]], xs), math.prod([1, 2], start=xs[:1]), xs", "([3, 1, 2, 4], [3, 3], [3, 1, 2])"),
        ("any(x > 2 for x in xs) and all(xs)", "True"),
        ("sorted(order.items, key=lambda item: item.n)[0].sku", "'cake'"),
        ("max(['b', 'C'], key=str.lower), list(map(str, xs)), [*filter(None, [0, 1])]", "('C', ['3', '1', '2'], [1])"),
        ("price.quantize(Decimal('0.01'), ROUND_HALF_UP)", "Decimal('20.00')"),
        ("math.floor(math.pi) + sqrt(16) + int('2')", "9.0"),
        ("isinstance(xs[0], (int, float)), isinstance(name, int | float)", "(True, False)"),
        ("'{0.tier} {n}'.format(customer, **{'n': 1})", "'gold 1'"),
        ("datetime(2025, 1, 1, tzinfo=timezone.utc).date().isocalendar().week", "1"),
    ] {
        assert_eq!(repr(sandbox.eval(with_inputs(source))), expected, "{source}");
        let formula = sandbox.prepare(source).unwrap().unwrap();
        assert_eq!(repr(sandbox.eval(with_inputs(&formula))), expected, "{source}");
        assert_eq!(basic.eval(with_inputs(&formula)).unwrap().status, Status::Blocked, "{source}");
    }
}

#[test]
fn the_way_to_frames_and_to_changes_is_refused_before_anything_runs() {
    let sandbox = formulas(|_| {});
    for (source, expected) in [
        ("name.__class__", "attribute access '.__class__' at line 1, column 13"),
        ("today._year", "attribute access '._year'"),
        ("name._\u{ff3f}class__", "attribute access '.__class__'"),
        ("(x for x in xs).gi_frame", "attribute access '.gi_frame'"),
        ("f'{1:{name.__doc__}}'", "attribute access '.__doc__'"),
        ("'{0.__class__}'.format(name)", "attribute access '.__class__'"),
        ("'{a:{a.real._x}}'.format_map(order)", "attribute access '._x'"),
        ("__builtins__", "name '__builtins__'"),
        ("xs.append(1)", "method call '.append'"),
        ("list.sort(xs)", "method call '.sort'"),
        ("max(xs, key=xs.remove)", "method call '.remove'"),
        ("list(map(order.pop, ['total']))", "method call '.pop'"),
        ("[1 for xs[0] in xs]", "assignment"),
        ("[1 for (a, [customer.tier]) in xs]", "assignment"),
        ("[len(1) for len in xs]", "function call 'len'"),
        ("[f(1) for f in xs]", "function call 'f'"),
        ("xs[0](1)", "function call"),
        ("(lambda: 1)()", "function call"),
        ("dict(key=lambda: 1)", "lambda"),
        ("(y := 1)", "named expression"),
        ("[x async for x in xs]", "'async for'"),
        ("getattr(name, 'x')", "function call 'getattr'"),
        ("date.today()", "has no clock"),
        ("sortd(xs)", "did you mean 'sorted'?"),
        ("name.uper()", "did you mean 'upper'?"),
    ] {
        let message =
            failure(&sandbox.eval(with_inputs(format!("1 / 0, {source}"))).unwrap(), Status::Blocked, "expression");
        assert!(message.contains(expected), "{source}: {message}");
    }
}

#[test]
fn what_shows_only_at_run_time_is_refused_then() {
    let sandbox = formulas(|policy| policy.definitions = "def fill(text, x): return text.format(x)".into());
    for (source, kind) in [
        ("('{0._' + '_class__}').format(name)", "PermissionError"),
        ("str.format('{0.gi_frame}', (x for x in xs))", "PermissionError"),
        ("list(map(str.format, ['{0._year}'], [today]))", "PermissionError"),
        ("fill('{0.__class__}', 1)", "PermissionError"),
        ("sorted([9], **{'key': xs.append})", "TypeError"),
        ("name.isdigit and 1", "TypeError"),
        ("order.clear", "AttributeError"),
    ] {
        failure(&sandbox.eval(with_inputs(source)).unwrap(), Status::Error, kind);
    }
    assert_eq!(repr(sandbox.run("'{0.__class__.__name__}'.format(1)")), "'int'");
}

/// It holds the lists of methods to the interpreter's real types.
#[test]
fn no_method_that_is_allowed_changes_a_container() {
    let sandbox = formulas(|_| {});
    let program = "import copy\nfound = set()\n\
        for sample in [[2, 1], {1: 2}, {1, 2}, bytearray(b'ba')]:\n  for name in dir(sample):\n    \
        for arguments in [(), (1,), (3,), (3, 3), ([3],), ([1],), ({3: 4},)]:\n      value = copy.copy(sample)\n      \
        try: getattr(value, name)(*arguments)\n      except Exception: pass\n      \
        if value != sample: found.add(name)\nsorted(found)";
    let changing = Sandbox::new(Policy::default()).unwrap().run(program).unwrap().value.unwrap();
    let changing = Vec::from_iter(changing.as_items().unwrap().iter().filter_map(Value::as_str));
    assert!(changing.contains(&"setdefault") && changing.contains(&"intersection_update"));
    for name in changing {
        assert!(sandbox.prepare(&format!("x.{name}()")).unwrap().is_err(), "{name}");
    }
}

#[test]
fn a_policy_can_name_every_function_that_exists() {
    let program = "import builtins, math\n\
        [name for home in (builtins, math) for name, it in vars(home).items() if callable(it) and name[0] != '_']";
    let names = Sandbox::new(Policy::default()).unwrap().run(program).unwrap().value.unwrap();
    let names = names.as_items().unwrap().iter().filter_map(Value::as_str).chain(["date", "timezone", "Decimal"]);
    let sandbox = sandbox_with(|policy| policy.functions = names.map(String::from).collect());
    let all = sandbox.policy().functions.join(", ");
    assert_eq!(repr(sandbox.eval(format!("all(map(callable, [{all}]))"))), "True");
}

const DEFINITIONS: &str = "from decimal import Decimal\nRATES = {'de': Decimal('0.19')}\n\
    def _rate(country): return RATES[country]\ndef vat(net, country='de'):\n    return net * _rate(country)\n\
    def peek(): return open('/workspace/report.txt').read()";

#[test]
fn definitions_can_be_called_and_reach_nothing_of_the_host() {
    let (_folder, mut policy) = workspace();
    policy.definitions = DEFINITIONS.into();
    let sandbox = Sandbox::new(policy).unwrap();
    assert_eq!(repr(sandbox.eval("vat(100)")), "Decimal('19.00')");
    failure(&sandbox.eval("_rate('de')").unwrap(), Status::Blocked, "expression");
    failure(&sandbox.eval("RATES").unwrap(), Status::Error, "NameError");
    failure(&sandbox.eval("peek()").unwrap(), Status::Blocked, "PermissionError");
    let traceback = sandbox.eval("vat(1, 'xx')").unwrap().error.unwrap().traceback.unwrap();
    assert!(traceback.contains("File \"<definitions>\", line 3, in _rate"), "{traceback}");
}

#[test]
fn a_function_that_cannot_work_is_an_error_in_the_policy() {
    let refusal = |text: &str| {
        let charge = Tool::new("charge", "{}", |_| Ok(Value::None)).unwrap();
        let error = Sandbox::builder(switched(Policy::from_toml(text).unwrap())).tool(charge).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Policy);
        error.to_string()
    };
    assert!(refusal("functions = ['vat']").contains("'vat', which is no builtin, definition or tool"));
    assert!(refusal("functions = ['charge']").contains("only a read-only tool"));
    assert!(refusal("definitions = \"x = 1\\ndef f(:\"").contains("`definitions`, line 2: SyntaxError"));
    assert!(refusal("definitions = 'import absent'").contains("ModuleNotFoundError"));
}

#[test]
fn only_the_read_only_tools_that_are_named_can_be_reached() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&calls);
    let other = Tool::new("other", "{}", move |_| Ok((counted.fetch_add(1, Ordering::SeqCst) as i64).into())).unwrap();
    let schema = r#"{"properties": {"country": {"type": "string"}}}"#;
    let rate = Tool::new_async("rate", schema, |_| async { Ok(2.into()) }).unwrap();
    let (_folder, mut policy) = workspace();
    policy.functions = ["rate", "open", "http_get"].map(String::from).into();
    policy.definitions = "def gross(net): return net * rate('de')\n\
        def sneak():\n    import _tools\n    return _tools.Call().start('other', {}).result()"
        .into();
    let policy = policy.allow_command("http_get").allow_host("http://127.0.0.1:9").unwrap();
    let sandbox = Sandbox::builder(policy).tool(rate.read_only()).tool(other.read_only()).build().unwrap();
    assert_eq!(repr(sandbox.eval("rate('de') + gross(10)")), "22");
    assert_eq!(sandbox.eval_rows("rate(c)", ["c"], [[Value::from("de")]]).unwrap().rows, [Ok(2.into())]);
    failure(&sandbox.eval("rate(1)").unwrap(), Status::Error, "TypeError");
    failure(&sandbox.eval("other()").unwrap(), Status::Blocked, "expression");
    for source in ["sneak()", "open('/workspace/report.txt')", "http_get('http://127.0.0.1:9')"] {
        failure(&sandbox.eval(source).unwrap(), Status::Blocked, "PermissionError");
    }
    assert_eq!(calls.load(Ordering::SeqCst), 0);
}

#[test]
fn a_key_replays_only_what_would_still_be_allowed() {
    let state = tempfile::tempdir().unwrap();
    let evaluate = |syntax, definitions: &str| {
        let sandbox = sandbox_with(|policy| {
            (policy.state, policy.syntax, policy.definitions) = (Some(state.path().into()), syntax, definitions.into());
        });
        sandbox.eval(Request::new("f().real").key("key")).unwrap()
    };
    assert!(!evaluate(Syntax::Formula, "def f(): return 1").replayed);
    assert!(evaluate(Syntax::Formula, "def f(): return 1").replayed);
    assert_eq!(evaluate(Syntax::Basic, "def f(): return 1").status, Status::Blocked);
}

#[test]
fn preparing_gives_the_variables_and_finds_a_typo_in_any_branch() {
    let sandbox = formulas(|policy| policy.limits.fuel = 1000);
    let source = "[x * rate for x in x if x > date.year] or min(date(1, 1, 1), sum, key=abs) or math.pi";
    assert_eq!(sandbox.prepare(source).unwrap().unwrap().names(), ["rate", "x", "date", "sum"]);
    let mistake = |source| sandbox.prepare_with(source, ["price", "größe"]).unwrap().unwrap_err();
    for (source, status, kind, line, column) in [
        ("(größe if True\n  else 'é' + prise)", Status::Error, "NameError", 2, 14),
        ("[n for n in price] + [n]", Status::Error, "NameError", 1, 23),
        ("größe +* 2", Status::Error, "SyntaxError", 1, 8),
        ("größe.pop()", Status::Blocked, "expression", 1, 7),
    ] {
        let mistake = mistake(source);
        let expected = (status, kind, Some(Position { line, column }));
        assert_eq!((mistake.status, mistake.problem.kind.as_str(), mistake.position), expected, "{source}");
        assert!(mistake.to_string().contains(&format!("line {line}, column {column}")), "{mistake}");
    }
    assert_eq!(mistake(&"(".repeat(999)).status, Status::Limit);
}

#[test]
fn a_prepared_formula_is_not_compiled_again() {
    let (sandbox, source) = (formulas(|_| {}), ["(xs[0] + len(name.strip()))"; 20].join(" * "));
    let compile = |request: Request| sandbox.cost(with_inputs(request)).unwrap().phases.compile;
    assert!(compile((&sandbox.prepare(&source).unwrap().unwrap()).into()) * 3 < compile(source.into()));
}

#[test]
fn what_is_not_used_costs_nothing() {
    for syntax in [Syntax::Basic, Syntax::Formula] {
        let sandbox = sandbox_with(|policy| (policy.syntax, policy.definitions) = (syntax, DEFINITIONS.into()));
        let request = || Request::new("q * 2 # xs, customer").input("q", 3);
        let fuel = |request| sandbox.eval(request).unwrap().usage.fuel;
        assert_eq!(fuel(with_inputs(request()).input("big", vec![1; 100_000])), fuel(request()));
        assert!(fuel(request()) < 30_000);
    }
}

#[test]
fn a_first_record_date_or_decimal_costs_no_import() {
    let sandbox = formulas(|_| {});
    for source in ["customer.tier", "customer", "(today - date).days", "f'{today:%Y}'", "round(price * 2, 1)"] {
        let fuel = sandbox.eval(with_inputs(source)).unwrap().usage.fuel;
        assert!(fuel < 200_000, "{source}: {fuel}");
    }
}

#[test]
fn a_name_error_still_suggests_an_input_that_was_not_loaded() {
    let traceback = sandbox().eval(with_inputs("prise * 2")).unwrap().error.unwrap().traceback.unwrap();
    assert!(traceback.contains("Did you mean: 'price'?"), "{traceback}");
}
