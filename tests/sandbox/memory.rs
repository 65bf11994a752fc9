use fuelbox::{Sandbox, Status};

use crate::{failure, repr, sandbox, sandbox_with};

fn within_mebibytes(limit: u64) -> Sandbox {
    sandbox_with(|policy| policy.limits.memory = limit << 20)
}

#[test]
fn ten_million_short_lived_objects_fit() {
    assert_eq!(repr(within_mebibytes(64).run("for n in range(10_000_000):\n    row = [n, (n,)]\nrow[0]")), "9999999");
}

#[test]
fn cycles_are_collected_without_the_heap_creeping_up() {
    let outcome = sandbox().run("for n in range(3_000_000):\n    cycle = [n]\n    cycle.append(cycle)").unwrap();
    assert!(outcome.is_ok(), "{:?}", outcome.error);
    assert!(outcome.usage.memory < 24 << 20, "{:?}", outcome.usage);
}

#[test]
fn cycles_are_collected_near_the_limit() {
    let source = "kept = bytes(22 << 20)\nfor n in range(500_000):\n    cycle = [n]\n    cycle.append(cycle)\nn";
    assert_eq!(repr(within_mebibytes(32).run(source)), "499999");
}

#[test]
fn memory_freed_by_objects_of_one_size_serves_another() {
    let source = "for size in (20, 100, 300, 5000):\n    rows = None\n    \
                  rows = [b'x' * size + b'y' for _ in range(20_000_000 // (size + 40))]\nlen(rows)";
    assert_eq!(repr(within_mebibytes(36).run(source)), "3968");
}

#[test]
fn runaway_recursion_is_catchable() {
    let plain = "def f(): f()";
    let through_builtins = "class A:\n    def __repr__(self): return repr([self])\ndef f(): repr(A())";
    for definition in [plain, through_builtins] {
        let source = format!("{definition}\ntry:\n    f()\nexcept RecursionError:\n    print('caught')");
        for recursion in [1000, 1_000_000] {
            let outcome = sandbox_with(|policy| policy.limits.recursion = recursion).run(&*source).unwrap();
            assert_eq!(outcome.stdout, b"caught\n", "{:?}", outcome.error);
        }
    }
}

#[test]
fn a_million_levels_of_nesting_never_trap() {
    let build = "def nest(kind):\n    x = kind()\n    for _ in range(1_000_000): x = kind([x])\n    return x\n";
    assert_eq!(repr(sandbox().run(format!("{build}x = nest(list)\ndel x\n1"))), "1");
    for operation in ["print(nest(list))", "nest(list) == nest(list)"] {
        failure(&sandbox().run(format!("{build}{operation}")).unwrap(), Status::Error, "RecursionError");
    }
    let hashed = sandbox().run(format!("{build}hash(nest(tuple))")).unwrap();
    assert!(hashed.error.is_none_or(|problem| problem.kind == "RecursionError"));
    assert!(sandbox().run(format!("{build}nest(list)")).unwrap().value_error.is_some());
}
