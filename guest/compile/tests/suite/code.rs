//! The shape of the generated code.

use fuelbox_compile::bytecode::{Body, Code, CodeKind, Constant, Op, Reg};
use fuelbox_compile::{Mode, load, store};

use crate::{compile, sources_in};

fn function(source: &str) -> Code {
    let Body::Compiled(code) = compile(source, Mode::Module).unwrap().children.remove(0).body else { unreachable!() };
    *code
}

fn constant(source: &str) -> Constant {
    compile(source, Mode::Eval).unwrap().constants.remove(0)
}

fn load_all(bytes: &'static [u8]) -> Code {
    let mut code = load(bytes);
    for child in &mut code.children {
        let Body::Stored(bytes) = child.body else { panic!("a child was decoded early") };
        child.body = Body::Compiled(Box::new(load_all(bytes)));
    }
    code
}

#[test]
fn real_programs_verify_and_survive_storage() {
    for source in [sources_in("../lib/python"), sources_in("../../tests/python/language")].concat() {
        for mode in [Mode::Program, Mode::Library, Mode::Exec] {
            let code = compile(&source, mode).unwrap();
            assert!(load_all(store(&code).leak()) == code);
        }
    }
}

#[test]
fn a_loop_over_locals_needs_no_loads_or_checks() {
    let code = function("def f(n, a, b):\n while n > 0:\n  a, b = b, a + b\n  n -= 1\n return a");
    let [n, a, b, spare] = [0, 1, 2, 3].map(Reg::new);
    let expected = [
        Op::JumpIfGtInt { when: false, a: n, b: 0, offset: 5 },
        Op::Copy { dst: spare, src: b },
        Op::Add { in_place: false, dst: b, a, b },
        Op::Move { dst: a, src: spare },
        Op::SubInt { in_place: true, dst: n, a: n, b: 1 },
        Op::JumpIfGtInt { when: true, a: n, b: 0, offset: -5 },
        Op::Return { src: a },
    ];
    assert_eq!((&code.ops[..], code.register_count), (&expected[..], 4));
}

#[test]
fn only_doubtful_variables_are_checked() {
    let checks = |body: &str| {
        function(&format!("def f(c):\n {body}")).ops.iter().filter(|op| matches!(op, Op::CheckBound { .. })).count()
    };
    assert_eq!(checks("if c: x = 1\n else: x = 2\n return x"), 0);
    assert_eq!(checks("while True:\n  x = c()\n  if x: break\n return x"), 0);
    assert_eq!(checks("if c: x = 1\n return x + x"), 1);
    assert_eq!(checks("for x in c: pass\n return x"), 1);
    assert_eq!(checks("try: x = c()\n except: return x"), 1);
}

#[test]
fn a_program_is_a_coroutine_only_if_it_awaits() {
    let kind = |source| compile(source, Mode::Program).unwrap().kind;
    assert_eq!(kind("await a"), CodeKind::Coroutine);
    assert_eq!(kind("[x async for x in a]"), CodeKind::Coroutine);
    assert_eq!(kind("(await x for x in a)"), CodeKind::Plain);
}

#[test]
fn library_code_keeps_only_what_runs() {
    let source =
        "'doc'\nfrom __future__ import annotations\nif TYPE_CHECKING:\n import a\nx: A\ndef f[T](a: T) -> C: 'doc'";
    let code = compile(source, Mode::Library).unwrap();
    assert_eq!((code.doc, code.spans, code.constants, code.names), (None, vec![], vec![], vec!["f".into()]));
    assert_eq!(code.ops.len(), 3);
}

#[test]
fn literals_are_read_as_cpython_reads_them() {
    assert_eq!(constant("'\\ud800\u{fffd}\\N{DIGIT ONE}\\101\\q'"), Constant::Str("\u{dd800}\u{fffd}1A\\q".into()));
    assert_eq!(constant("'''a\r\nb\\r\\n\\\r\nc'''"), Constant::Str("a\nb\r\nc".into()));
    assert_eq!(constant("b'''\\xff\r\n'''"), Constant::Bytes(vec![0xff, b'\n']));
    assert_eq!(constant("f'''{{\r\n}}{a}'''"), Constant::Str("{\n}".into()));
    assert_eq!(constant(" \t0xFFFF_FFFF_FFFF_FFFF"), Constant::BigInt { digits: "F".repeat(16), radix: 16 });
    assert_eq!(
        constant("(10**9 + 7, -7 // 2)"),
        Constant::Tuple(vec![Constant::Int(1_000_000_007), Constant::Int(-4)])
    );
}

#[test]
fn spans_mark_what_tracebacks_underline() {
    for (expression, whole, focus) in [
        ("(a)  // b", "(a)  // b", "//"),
        ("a [b]", "a [b]", "[b]"),
        ("a.f(b)", "a.f(b)", "(b)"),
        ("(a\n .f(b))", "f(b)", "(b)"),
        ("a.b", "a.b", ""),
    ] {
        let source = format!("def f(a, b): return {expression}");
        let span = *function(&source).spans.iter().rev().nth(1).unwrap();
        let text = |start: u32, end: u32| &source[start as usize..end as usize];
        assert_eq!((text(span.start, span.end), text(span.focus_start, span.focus_end)), (whole, focus));
    }
    assert!(function("def f(a):\n return a()").spans[1].plain);
}
