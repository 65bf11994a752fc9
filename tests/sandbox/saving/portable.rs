//! The form of the variables that any build can load.

use fuelbox::Runtime;

use super::*;

const VARIABLES: &str = include_str!("variables.py");

/// As a guest of another build finds it: the memory image is of no use.
fn for_another_build(bytes: &[u8]) -> Vec<u8> {
    edited(bytes, |header, _| header["interpreter"]["guest"] = "another".into())
}

#[test]
fn data_functions_and_classes_reach_another_build_and_the_one_after() {
    let sandbox = sandbox();
    let mut original = session_after(&sandbox, VARIABLES);
    let mut dump = original.dump().unwrap();
    let expected = [(); 2].map(|()| repr(original.run("observe()")));
    for expected in expected {
        assert_eq!(dump.unportable, [""; 0]);
        let mut moved = sandbox.load(&for_another_build(&dump)).unwrap();
        assert_eq!(repr(moved.run("observe()")), expected);
        dump = moved.dump().unwrap();
    }
}

/// The files were saved after `variables.py` by builds of the two runtimes that no longer exist. Never record them again.
/// CPython's was stripped of its megabytes of pages, which no other build reads.
#[test]
fn sessions_of_format_1_open() {
    let sandbox = sandbox();
    let expected = repr(session_after(&sandbox, VARIABLES).run("observe()"));
    let saved: &[u8] = match sandbox.policy().runtime() {
        Runtime::Builtin => include_bytes!("builtin-1.session"),
        _ => include_bytes!("cpython-1.session"),
    };
    assert_eq!(repr(sandbox.load(saved).unwrap().run("observe()")), expected);
}

/// Another build may have arranged its library differently.
#[test]
fn no_private_module_is_named() {
    let payload = unpacked(&session_after(&sandbox(), VARIABLES).dump().unwrap()).1;
    let text = String::from_utf8_lossy(&payload);
    let modules = Vec::from_iter(text.split(r#"["import",""#).skip(1).filter_map(|rest| rest.split('"').next()));
    let is_private = |name: &&&str| **name != "__main__" && name.split('.').any(|part| part.starts_with('_'));
    assert_eq!((modules.contains(&"typing"), modules.iter().find(is_private)), (true, None));
}

#[test]
fn a_session_of_the_built_in_interpreter_opens_in_either_runtime() {
    let dump = session_after(&Sandbox::new(Policy::default()).unwrap(), VARIABLES).dump().unwrap();
    let expected = repr(session_after(&sandbox(), VARIABLES).run("observe()[1:]"));
    assert_eq!(repr(sandbox().load(&for_another_build(&dump)).unwrap().run("observe()[1:]")), expected);
}

#[test]
fn what_cannot_be_carried_is_named_and_raises_when_it_is_used() {
    let source = "class Job: pass\nnumbers = (n for n in range(9))\njob = Job()\njob.name, job.steps = 'x', iter([1])\n\
        again = [1, numbers]\nkeyed = {numbers: 1}\nfine = 1";
    let dump = session_after(&sandbox(), source).dump().unwrap();
    let named = ["numbers (a generator)", "job (a list_iterator)", "again (a generator)", "keyed (a generator)"];
    let is_named = |name: &&str| dump.unportable.iter().any(|it| it == name);
    // CPython can take an iterator of a list apart.
    assert!(named.iter().filter(|name| !name.starts_with("job")).all(is_named), "{:?}", dump.unportable);
    let mut moved = sandbox().load(&for_another_build(&dump)).unwrap();
    assert_eq!(repr(moved.run("fine, job.name, again[0]")), "(1, 'x', 1)");
    for source in
        ["next(numbers)", "numbers == 1", "if numbers: pass", "print(again)", "again[1].close()", "len(keyed)"]
    {
        let message = failure(&moved.run(source).unwrap(), Status::Error, "RuntimeError");
        assert!(message.contains("'numbers' (a generator)"), "{source}: {message}");
    }
    assert!(moved.dump().unwrap().unportable.contains(&"numbers (a missing object)".into()));
}

#[test]
fn a_module_of_the_sessions_own_comes_with_its_state() {
    let (folder, policy) = workspace();
    let module = "count = 0\nclass Item: pass\ndef bump():\n    global count\n    count += 1\n    return count\n";
    fs::write(folder.path().join("helper.py"), module).unwrap();
    let source = "import helper\nfrom helper import bump\nbump()\nitem = helper.Item()";
    let dump = session_after(&Sandbox::new(policy).unwrap(), source).dump().unwrap();
    let mut moved = sandbox().load(&for_another_build(&dump)).unwrap();
    assert_eq!(repr(moved.run("import helper\nbump(), helper.count, type(item) is helper.Item")), "(2, 2, True)");
}

#[test]
fn saving_runs_no_tool_and_changes_nothing() {
    let tool = Tool::new("send", "{}", |_| panic!("it was called")).unwrap();
    let sandbox = Sandbox::builder(switched(Policy::default())).tool(tool).build().unwrap();
    let source = "calls = []\nclass Loud(range.__base__):\n    def __getattribute__(self, name):\n        \
        calls.append(name)\n        print('\\x1eR[[1')\n        send()\nloud, kept, alias = Loud(), 5, send\nNone";
    let mut session = session_after(&sandbox, source);
    let before = repr(session.run("len(calls)"));
    let dump = session.dump().unwrap();
    assert_eq!(repr(session.run("len(calls)")), before);
    let mut moved = sandbox.load(&for_another_build(&dump)).unwrap();
    assert_eq!(repr(moved.run("kept, alias is send")), "(5, True)");
}

#[test]
fn a_variable_that_overruns_a_limit_costs_only_itself() {
    let source = "class Greedy:\n    def __getattribute__(self, name): return bytearray(2_000_000_000)\n\
        before = [1]\ngreedy = Greedy()\nafter = [2]";
    let dump = session_after(&sandbox(), source).dump().unwrap();
    assert_eq!(dump.unportable, ["greedy (too large)"]);
    assert_eq!(repr(sandbox().load(&for_another_build(&dump)).unwrap().run("before + after")), "[1, 2]");
}
