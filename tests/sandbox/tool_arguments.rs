//! What code may pass to a tool, what the tool gets, and how its stub reads.

use std::sync::{Arc, Mutex};

use fuelbox::{Approver, Permission, Request, Tool, Value};
use serde_json::{Value as Json, json};

use super::*;

const IMPORTS: &str = "from collections import deque\nfrom datetime import *\nfrom decimal import Decimal\n\
    from enum import Enum\nfrom fractions import Fraction\nfrom pathlib import Path\nfrom uuid import UUID\n";

fn tagged(tag: &str) -> Json {
    json!({"type": "object", "properties": {"$python": {"const": tag}}, "required": ["$python"]})
}

fn echo(schema: &str) -> Tool {
    Tool::new("echo", schema, |call| Ok(call.arguments.clone())).unwrap()
}

fn pass(sandbox: &Sandbox, schema: &Json, argument: &str) -> Outcome {
    let tool = echo(&json!({"properties": {"x": schema}}).to_string());
    sandbox.run(Request::new(format!("{IMPORTS}str(echo({argument})['x'])")).tool(tool)).unwrap()
}

#[test]
fn an_argument_is_converted_to_the_type_that_is_asked_for() {
    let (sandbox, of) = (sandbox(), |kind: &str| json!({"type": kind}));
    let cases = [
        (of("integer"), "' 12 '", "12"),
        (of("integer"), "Decimal('3.00')", "3"),
        (of("integer"), "Fraction(4, 2)", "2"),
        (of("integer"), "'123456789012345678901234567890'", "123456789012345678901234567890"),
        (of("number"), "Fraction(1, 4)", "0.25"),
        (of("number"), "Decimal('1.5')", "1.5"),
        (of("boolean"), "'No'", "False"),
        (of("boolean"), "1", "True"),
        (of("string"), "Path('a') / 'b'", "a/b"),
        (of("string"), "UUID(int=1)", "00000000-0000-0000-0000-000000000001"),
        (of("string"), "Enum('Size', {'SMALL': 's'}).SMALL", "s"),
        (json!({"type": "string", "format": "date"}), "date(2024, 2, 29)", "2024-02-29"),
        (json!({"type": "string", "format": "duration"}), "timedelta(hours=-1)", "-PT1H"),
        (json!({"anyOf": [of("number"), of("string")]}), "Decimal('0.10')", "0.10"),
        (json!({"anyOf": [of("integer"), of("string")]}), "'07'", "07"),
        (tagged("decimal"), "7", "7"),
        (tagged("decimal"), "1.1", "1.1"),
        (tagged("date"), "'2024-02-29'", "2024-02-29"),
        (tagged("date"), "datetime(2024, 2, 29)", "2024-02-29"),
        (tagged("datetime"), "'2024-02-29T10:00:00.5Z'", "2024-02-29 10:00:00.500000+00:00"),
        (tagged("datetime"), "'2024-02-29 10:00'", "2024-02-29 10:00:00"),
        (tagged("datetime"), "date(2024, 2, 29)", "2024-02-29 00:00:00"),
        (tagged("time"), "'10:30'", "10:30:00"),
        (tagged("timedelta"), "'P1DT2H'", "1 day, 2:00:00"),
        (tagged("timedelta"), "-0.5", "-1 day, 23:59:59.500000"),
        (of("array"), "range(3)", "[0, 1, 2]"),
        (of("array"), "{'a': 1}.items()", "[('a', 1)]"),
        (json!({"type": "array", "items": of("integer")}), "deque(['1', 2])", "[1, 2]"),
        (json!({"properties": {"a": {"type": "string", "default": null}}}), "{'a': None}", "{}"),
        (json!({"type": "number", "multipleOf": 0.01}), "19.99", "19.99"),
    ];
    for (schema, argument, expected) in cases {
        let outcome = pass(&sandbox, &schema, argument);
        assert_eq!(outcome.value, Some(expected.into()), "{argument}: {:?}", outcome.error);
    }
}

#[test]
fn a_wrong_argument_is_named_with_its_python_type() {
    let lines = json!({"type": "array", "items": {"properties": {"size": {"enum": ["s", "m"]}}}});
    let optional = |schema| json!({"anyOf": [schema, {"type": "null"}]});
    let cases = [
        (tagged("date"), "'tomorrow'", r#"'x' must be date, not the str "tomorrow""#),
        (tagged("date"), "'20240229'", r#"'x' must be date, not the str "20240229""#),
        (tagged("date"), "datetime(2024, 2, 29, 1)", "'x' must be date, not datetime"),
        (optional(tagged("decimal")), "[1]", "'x' must be Decimal | None, not list"),
        (json!({"type": "integer"}), "1.5", "'x' must be int, not the float 1.5"),
        (json!({"type": "integer"}), "Fraction(1, 2)", "'x' must be int, not Fraction"),
        (json!({"type": "number"}), "float('nan')", "'x' must be float, not nan"),
        (json!({"type": "string"}), "7", "'x' must be str, not the int 7"),
        (json!({"type": "string"}), "date.min", "'x' must be str, not date"),
        (optional(lines), "[{'size': 'l'}]", r#"'x[0]["size"]' must be Literal["s", "m"], not the str "l""#),
        (optional(json!({"type": "integer", "minimum": 1})), "'0'", "'x': must be >=1, but got 0"),
        (json!({"multipleOf": 0.01}), "19.995", "'x': 19.995 is not multipleOf 0.01"),
    ];
    let sandbox = sandbox();
    for (schema, argument, expected) in cases {
        let message = failure(&pass(&sandbox, &schema, argument), Status::Error, "TypeError");
        assert_eq!(message, format!("echo() argument {expected}"));
    }
}

#[test]
fn the_approver_sees_the_converted_arguments() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let noted = Arc::clone(&seen);
    let approver = Approver::new(move |question| {
        noted.lock().unwrap().push(question.arguments.clone());
        true
    });
    let policy = switched(Policy::default()).mark("echo", Permission::Ask);
    let tool = echo(r#"{"properties": {"force": {"type": "boolean"}}}"#);
    let outcome = Sandbox::builder(policy).tool(tool).approver(approver).build().unwrap().run("echo('yes')").unwrap();
    assert_eq!(*seen.lock().unwrap(), [Value::Dict(vec![("force".into(), true.into())])]);
    assert_eq!(outcome.effects[0].arguments, seen.lock().unwrap()[0]);
}

#[test]
fn a_parameter_that_python_cannot_name_is_respelt() {
    let sandbox = sandbox().with_tools([echo(r#"{"properties": {"from": {}, "user-id": {}}}"#)]).unwrap();
    assert!(sandbox.tool_stubs().contains("def echo(from_: Any = ..., user_id: Any = ...)"));
    for call in ["echo(from_=1, user_id=2)", "echo(1, 2)", "echo(**{'from': 1, 'user-id': 2})"] {
        assert_eq!(repr(sandbox.run(call)), "{'from': 1, 'user-id': 2}");
    }
    assert!(failure(&sandbox.run("echo(1, from_=2)").unwrap(), Status::Error, "TypeError").contains("multiple values"));
}

#[test]
fn a_records_fields_are_attributes_and_items() {
    let order = Value::Dataclass {
        class: "Order".into(),
        fields: vec![("id".into(), 7.into()), ("items".into(), "own".into())],
    };
    let request = |source| Request::new(source).input("order", order.clone());
    let source = "order.id, order['id'], order.items, order.get('x', 0), 'id' in order, dict(order)";
    assert_eq!(repr(sandbox().run(request(source))), "(7, 7, 'own', 0, True, {'id': 7, 'items': 'own'})");
    failure(&sandbox().run(request("order['name']")).unwrap(), Status::Error, "KeyError");
    failure(&sandbox().run(request("order.name")).unwrap(), Status::Error, "AttributeError");
}

#[test]
fn stubs_define_each_class_once_and_run() {
    let node = json!({"title": "Node", "type": "object", "required": ["next"], "properties": {
        "next": {"anyOf": [{"$ref": "#/$defs/node"}, {"type": "null"}]},
        "on": tagged("date"),
    }});
    let place = json!({"title": "Place", "type": "object", "properties": {"zip-code": {"type": "string", "description": "a\nb"}}});
    let schema =
        json!({"$defs": {"node": node}, "properties": {"a": {"$ref": "#/$defs/node"}, "b": place}}).to_string();
    let other = json!({"properties": {"n": {"type": "integer", "minimum": 1}, "place": place}}).to_string();
    let record =
        json!({"$python": "dataclass", "type": "object", "properties": {"id": {"type": "integer"}}}).to_string();
    let second = Tool::new("find", &other, |_| Ok(Value::None)).unwrap().returns(&record).unwrap();
    let stubs = sandbox().with_tools([echo(&schema), second]).unwrap().tool_stubs();
    let expected = r#"from dataclasses import dataclass
from datetime import date
from typing import Any, NotRequired, TypedDict

# These classes only describe values; code cannot use their names.
# A TypedDict is a plain dict.
# The fields of a dataclass or a NamedTuple are read as .name or ["name"].

class Node(TypedDict):
    next: "Node | None"
    on: NotRequired[date]

Place = TypedDict("Place", {
    "zip-code": NotRequired[str],  # a b
})

@dataclass
class FindResult:
    id: int

def echo(a: Node = ..., b: Place = ...) -> Any: ...

def find(n: int = ..., place: Place = ...) -> FindResult:
    """n: (>= 1)"""
"#;
    assert_eq!(stubs, expected);
    assert_eq!(repr(sandbox().run(stubs)), "None");
}
