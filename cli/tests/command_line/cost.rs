use serde_json::{Value, json};

use crate::{Folder, utf16};

const PROGRAM: &str = "def work(n):\n    return sum(range(n))\n\nprint(work(1000))  # \x1b[2J\n";

fn column(rows: &Value, name: &str) -> Vec<u64> {
    rows.as_array().unwrap().iter().map(|row| row[name].as_u64().unwrap()).collect()
}

#[test]
fn each_expression_costs_what_eval_reports() {
    let folder = Folder::new();
    folder.write("more.txt", utf16("# a comment\n\nsum(x)\n"));
    let rows = folder.fuelbox(&["cost", "1 + 1", "-1", "--file", "more.txt", "--var", "x=[1,2]", "--json"]).json();
    assert_eq!(rows.as_array().unwrap().len(), 3);
    for (index, source) in ["1 + 1", "-1", "sum(x)"].into_iter().enumerate() {
        let usage = &folder.fuelbox(&["eval", source, "--var", "x=[1,2]", "--json"]).json()["usage"];
        let row = &rows[index];
        assert_eq!(
            (&row["expression"], &row["fuel"], &row["memory"]),
            (&json!(source), &usage["fuel"], &usage["memory"])
        );
        let phases = ["startup", "compile", "run", "finish"].map(|phase| row[phase].as_u64().unwrap());
        assert_eq!(row["fuel"], phases.iter().sum::<u64>());
    }
}

#[test]
fn a_failure_keeps_its_row_and_gives_the_status() {
    let finished = Folder::new().fuelbox(&["cost", "open('x')", "1 / 0", "1"]);
    let lines: Vec<Vec<_>> = finished.stdout.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[0], ["fuel", "compile", "run", "finish", "start-up", "memory", "time", "status", "code"]);
    assert!(lines.len() == 4 && lines[1].contains(&"blocked") && lines[2].contains(&"error"));
    assert!(finished.status == 3 && finished.stderr.starts_with("BLOCKED: "), "{finished:?}");
}

#[test]
fn the_annotated_source_and_the_functions_each_sum_to_the_total() {
    let folder = Folder::new();
    folder.write("work.py", PROGRAM);
    let finished = folder.fuelbox(&["cost", "--program", "work.py"]);
    assert!(finished.status == 0 && finished.stdout.contains("2      return sum(range(n))"), "{finished:?}");
    assert!(!finished.stdout.contains('\x1b'));
    let total = &folder.fuelbox(&["cost", "--program", "work.py", "--json"]).json()["fuel"];
    for table in finished.stdout.split("\n\n") {
        let figure = |line: &str| line.split_whitespace().next()?.replace(',', "").parse::<u64>().ok();
        let mut figures: Vec<_> = table.lines().filter(|line| line.contains('%')).filter_map(figure).collect();
        assert_eq!(*total, figures.pop().unwrap());
        assert_eq!(*total, figures.iter().sum::<u64>());
    }
}

#[test]
fn text_stays_text_in_a_picture() {
    let folder = Folder::new();
    folder.write("a&b.py", PROGRAM);
    assert_eq!(folder.fuelbox(&["cost", "--program", "a&b.py", "--flame", "flame.svg"]).status, 0);
    let flame = folder.read("flame.svg");
    assert!(flame.contains("a&amp;b.py") && flame.contains("&lt;module&gt;:1") && flame.contains("work:1"));

    let source = "len('<script>&\x1b\u{ffff}' * n)";
    assert_eq!(folder.fuelbox(&["cost", source, "--sweep", "n=1..1000", "--plot", "plot.svg"]).status, 0);
    let plot = folder.read("plot.svg");
    assert!(plot.contains("&lt;script&gt;&amp;") && !plot.contains("<script") && !plot.contains(['\x1b', '\u{ffff}']));
}

#[test]
fn a_sweep_resizes_a_variable_and_stops_at_a_limit() {
    let folder = Folder::new();
    let sweep = |sizes, fuel| {
        folder.fuelbox(&["cost", "sum(x)", "--var", "x=[1,2]", "--sweep", sizes, "--fuel", fuel, "--json"])
    };
    let rows = sweep("x=100_000,10_000", "1e9").json();
    assert_eq!(column(&rows, "size"), [10_000, 100_000]);
    let run = column(&rows, "run");
    assert!((9 * run[0]..11 * run[0]).contains(&run[1]), "{run:?}");
    let stopped = sweep("x=1,100000,200000", "1e6");
    assert_eq!((stopped.status, column(&stopped.json(), "size")), (4, vec![1, 100_000]));
    let huge = sweep("x=1000000000000", "1e6");
    assert!(huge.status == 2 && huge.stderr.contains("would not fit in the memory limit"), "{huge:?}");
    assert!(sweep("x=0", "1e6").stderr.contains("not a whole number above zero"));
}

#[test]
fn a_baseline_fails_only_above_its_threshold() {
    let folder = Folder::new();
    folder.write("work.py", PROGRAM);
    let cost = |n, rest: &[&str]| {
        folder.fuelbox(&[&["cost", "sum([1] * n)", "--program", "work.py", "--var", n], rest].concat())
    };
    assert_eq!(cost("n=10000", &["--save", "base.json"]).status, 0);
    let same = cost("n=10000", &["--compare", "base.json", "--json"]);
    assert_eq!((same.status, column(&same.json(), "baseline")), (0, column(&same.json(), "fuel")));
    assert_eq!(cost("n=5000", &["--compare", "base.json"]).status, 0);
    assert_eq!(cost("n=11000", &["--compare", "base.json", "--threshold", "15%"]).status, 0);

    let saved = folder.read("base.json");
    let risen = cost("n=11000", &["--compare", "base.json", "--threshold", "2", "--save", "base.json"]);
    assert!(risen.status == 4 && risen.stderr.starts_with("LIMIT: fuel rose"), "{risen:?}");
    assert_eq!(folder.read("base.json"), saved);
}

#[test]
fn a_baseline_that_does_not_fit_says_why() {
    let folder = Folder::new();
    let compare = |baseline: Value| {
        folder.write("base.json", baseline.to_string());
        folder.fuelbox(&["cost", "1", "2", "--compare", "base.json"])
    };
    let holding = |source| json!({"format": 1, "guest": "abc", "wasmtime": "1.0.0", "entries": [{"expression": source, "fuel": 1_000_000}]});
    compare(json!({"format": 2})).complains(2, "it has format 2");
    compare(json!([])).complains(2, "make one with --save");
    compare(holding("3")).complains(2, "holds none of this code");
    let older = compare(holding("1"));
    assert!(older.status == 0 && older.stderr.contains("guest abc on Wasmtime 1.0.0"), "{older:?}");
    assert!(older.stderr.contains("not in the baseline: 2"));
}

#[test]
fn a_sweep_tells_running_from_loading() {
    let folder = Folder::new();
    let finished = folder.fuelbox(&[
        "cost",
        "x[0]",
        "sum(x)",
        "--var",
        "x=[1,2]",
        "--sweep",
        "x=10000,100000",
        "--plot",
        "plot.svg",
    ]);
    let slopes =
        |line: &str| Vec::from_iter(line.split_whitespace().take(2).map(|it| it.parse::<f64>().unwrap().round()));
    let found = Vec::from_iter(finished.stdout.split("of loading").nth(1).unwrap().lines().skip(1).map(slopes));
    assert_eq!(found, [[0.0, 1.0], [1.0, 1.0]]);
    assert!(
        ["running x[0] (slope 0.00)", "loading x (slope"].iter().all(|text| folder.read("plot.svg").contains(text))
    );
}

#[test]
fn a_flame_graph_has_a_colour_for_each_kind_of_frame() {
    let folder = Folder::new();
    folder.write(
        "p.py",
        "import json\ndef work():\n    return sorted(range(9999)); pass # 1\nx = json.dumps(work()) * 2",
    );
    assert_eq!(folder.fuelbox(&["cost", "--program", "p.py", "--flame", "flame.svg"]).status, 0);
    let flame = folder.read("flame.svg");
    let colour = |name| {
        flame.split(&format!("<title>{name}")).nth(1).unwrap().split("fill=\"").nth(1).unwrap().split('"').next()
    };
    let colours =
        std::collections::BTreeSet::from(["work:2", "line 3: return", "sorted", "json.dumps", "(compile)"].map(colour));
    assert_eq!(colours.len(), 5);
}

#[test]
fn a_measured_program_writes_nothing() {
    let folder = Folder::new();
    folder.write("p.py", "open('report.txt', 'w').write('gone')");
    for more in [&[][..], &["--sweep", "n=1,2"]] {
        assert_eq!(folder.fuelbox(&[&["cost", "--program", "p.py", "--write", "."], more].concat()).status, 0);
        assert_eq!(folder.read("report.txt"), "Q2 refunds summary");
    }
}
