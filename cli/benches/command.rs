//! The whole warm command, beside CPython's. `PYTHON` names the interpreter; the default is `python3`.

use std::env;
use std::process::Command;

use criterion::{Criterion, criterion_group, criterion_main};

const MEAN: &str = "round(sum(orders) / len(orders), 2)";
const ORDERS: &str = "orders=[250.0,180.0,90.0]";

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn warm_command(criterion: &mut Criterion) {
    // The name may be a launcher script, whose time is not CPython's.
    let launcher = env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    let mut python = Command::new(output(Command::new(launcher).args(["-c", "import sys; print(sys.executable)"])));
    python.args(["-I", "-S", "-c", &format!("{ORDERS}; print({MEAN})")]);
    let mut fuelbox = Command::new(env!("CARGO_BIN_EXE_fuelbox"));
    fuelbox.args(["eval", MEAN, "--var", ORDERS]);

    let mut group = criterion.benchmark_group("command");
    for (name, mut command) in [("fuelbox", fuelbox), ("python", python)] {
        // Cargo's library path would make the loader search several folders for each library.
        command.env_remove("LD_LIBRARY_PATH");
        assert_eq!(output(&mut command), "173.33");
        group.bench_function(name, |timer| timer.iter(|| output(&mut command)));
    }
}

criterion_group!(benches, warm_command);
criterion_main!(benches);
