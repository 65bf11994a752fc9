//! Deep source is refused and long source compiles, on the stack that the guest has.

use fuelbox_compile::{CompileError, Mode, Options};

fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // Unoptimised frames are several times larger.
    let size = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(size).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn compile(source: &str, max_nesting: u32) -> Result<(), CompileError> {
    on_small_stack(|| {
        fuelbox_compile::compile(source, &Options { mode: Mode::Program, max_nesting })
            .map(|code| crate::verifier::verify(&code, 0))
    })
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

const NESTINGS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("{1:", "}"),
    ("f(", ")"),
    ("a[", "]"),
    ("-", ""),
    ("not ", ""),
    ("a**", ""),
    ("lambda a,b:", ""),
    ("a if b else ", ""),
    ("[b for b in ", "]"),
    ("(", " for b in c)"),
];

fn nested((open, close): (&str, &str), depth: usize) -> String {
    format!("{}x{}", open.repeat(depth), close.repeat(depth))
}

fn blocks(header: &str, depth: usize) -> String {
    numbered(depth, |level| format!("{}{header}\n", " ".repeat(level))) + &" ".repeat(depth) + "pass"
}

#[test]
fn nesting_is_allowed_up_to_the_limit() {
    for &pair in NESTINGS {
        assert_eq!(compile(&nested(pair, 140), 140), Ok(()), "{pair:?}");
        assert_eq!(compile(&nested(pair, 141), 140), Err(CompileError::TooDeep), "{pair:?}");
    }
    assert_eq!(compile(&nested(("[", "]"), 200), 200), Ok(()));
    assert_eq!(compile(&blocks("def f():", 200), 200), Ok(()));
    assert_eq!(compile(&blocks("while x:", 201), 200), Err(CompileError::TooDeep));
}

#[test]
fn no_limit_lets_the_stack_overflow() {
    let more = [("f'{", "}'"), ("f'{a:{", "}}'"), ("a or b and c < d | e ^ f & g << h + i * (", ")"), ("(yield ", ")")];
    let broken = [("(", ""), ("(]", ""), ("yield a,", ""), ("async ", ""), ("*a+", ""), ("a+not ", ""), ("a if ", "")];
    let recovering = [
        ("lambda a=", ""),
        ("lambda:a,", "("),
        ("await ", ""),
        ("f'{a' (", ""),
        ("(a:=", ")"),
        ("a or b and c < (", ")"),
    ];
    for &pair in NESTINGS.iter().chain(&more).chain(&broken).chain(&recovering) {
        for depth in [35, 100, 140, 205, 415, 590] {
            let _ = compile(&nested(pair, depth), u32::MAX);
        }
        assert!(compile(&nested(pair, 20_000), u32::MAX).is_err(), "{pair:?}");
    }
    for header in ["if x:", "class A:", "def f[T]():", "with a:", "for a in b:"] {
        for depth in [140, 205, 415, 590] {
            let _ = compile(&blocks(header, depth), u32::MAX);
        }
    }
    assert!(compile(&format!("(\n{})", blocks("while x:", 1400)), 200).is_err());
}

#[test]
fn chains_too_tall_to_drop_are_refused() {
    for link in ["+a", ".a", "()", "[0]"] {
        assert_eq!(compile(&format!("a{}", link.repeat(3900)), 200), Ok(()), "{link}");
        assert_eq!(compile(&format!("a{}", link.repeat(100_000)), 200), Err(CompileError::TooDeep), "{link}");
    }
    assert_eq!(compile(&nested(("(", &format!("{})", "+a".repeat(1000))), 100), 200), Err(CompileError::TooDeep));
    assert_eq!(compile(&format!("with {}a: pass", "a,".repeat(5000)), 200), Err(CompileError::TooDeep));
}

#[test]
fn long_flat_source_compiles() {
    for source in [
        format!("a{}", " + -b[i].c * 2".repeat(1000)),
        format!("a{}", ".b(c)".repeat(500)),
        format!("a{}", " and not b".repeat(1000)),
        format!("if a: pass\n{}", "elif b: f()\n".repeat(300)),
        format!("[{}]", numbered(50_000, |index| format!("-{index},"))),
        format!("[{}]", "a.b,".repeat(50_000)),
        format!("{{{}}}", numbered(50_000, |index| format!("'{index}': a,"))),
        format!("f({}{})", "a,".repeat(300), numbered(300, |index| format!("k{index}=a,"))),
        format!("f'{}'", "{a} ".repeat(10_000)),
        format!("def f():\n{}", numbered(300, |index| format!(" v{} = [x for x in v{index}]\n", index + 1))),
        format!("for a in b:\n while c < d:\n{}", "  f(a)\n".repeat(10_000)),
    ] {
        assert_eq!(compile(&source, 200), Ok(()), "{}", &source[..40]);
    }
}

#[test]
fn code_beyond_the_instruction_format_is_a_clear_error() {
    for source in [
        format!("def f():\n{}", numbered(9000, |index| format!(" v{index} = 0\n"))),
        format!("def f({}): pass", numbered(70_000, |index| format!("v{index}=0,"))),
        format!("{} = a", "b,".repeat(70_000)),
        numbered(70_000, |index| format!("v{index}\n")),
    ] {
        assert!(compile(&source, 200).unwrap_err().to_string().starts_with("too many"), "{}", &source[..40]);
    }
}
