//! Times `benches/programs` in fuelbox, CPython and other sandboxes, and prints the ratios as Markdown.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::{build_fuelbox, output_of};

const PEERS: [&str; 2] = ["Monty", "Eryx"];

#[derive(clap::Args)]
pub struct Options {
    /// The CPython to compare with
    #[arg(long, default_value = "/usr/bin/python3")]
    python: PathBuf,
    /// A Python in which pydantic-monty or pyeryx is installed
    #[arg(long, default_value = "python3")]
    peers: PathBuf,
    /// The fuelbox to time, in place of a release build of this checkout
    #[arg(long)]
    fuelbox: Option<PathBuf>,
    /// How often to run each program. The quickest run counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Only programs whose name contains this
    filter: Option<String>,
}

struct Runner {
    name: String,
    executable: PathBuf,
    /// What goes before a program's path.
    arguments: Vec<PathBuf>,
    /// A peer may fail. It reports its own time on stderr, which leaves out the start of the Python that hosts it.
    is_peer: bool,
}

impl Runner {
    /// In seconds, if the output is right.
    fn time(&self, program: &Path) -> Result<f64> {
        let expected = fs::read(program.with_extension("out")).context("cannot read the expected output")?;
        let started = Instant::now();
        let output = Command::new(&self.executable).args(&self.arguments).arg(program).output()?;
        let elapsed = started.elapsed().as_secs_f64();
        let stderr = String::from_utf8_lossy(&output.stderr);
        let last_line = stderr.lines().last().unwrap_or_default();
        ensure!(output.status.success(), "{}: {last_line}", output.status);
        ensure!(output.stdout == expected, "the output is wrong");
        if self.is_peer { last_line.parse().context("it reported no time") } else { Ok(elapsed) }
    }
}

pub fn compare(root: &Path, options: &Options) -> Result<()> {
    let programs = programs(root, options.filter.as_deref().unwrap_or_default())?;
    let runners = runners(root, options)?;
    let names: Vec<_> = runners.iter().map(|runner| runner.name.as_str()).collect();
    println!("| Program | {} |\n|---|{}", names.join(" | "), "--:|".repeat(runners.len()));

    let mut ratios = vec![Vec::new(); runners.len() - 1];
    for program in &programs {
        let times = quickest_times(&runners, program, options.rounds)?;
        let baseline = times[0].context("CPython gave no time")?;
        let mut row = format!("| {} | {:.0} ms |", name_of(program), baseline * 1000.0);
        for (time, ratios) in times[1..].iter().zip(&mut ratios) {
            let ratio = time.map(|time| time / baseline);
            row += &ratio.map_or(" fails |".into(), |ratio| format!(" {ratio:.2}× |"));
            ratios.extend(ratio);
        }
        println!("{row}");
    }
    let means: Vec<_> = ratios.iter().map(|ratios| describe_mean(ratios, programs.len())).collect();
    println!("| **Geometric mean** | | {} |", means.join(" | "));
    Ok(())
}

/// The runners take turns, so that a slow spell of the machine falls on all of them.
fn quickest_times(runners: &[Runner], program: &Path, rounds: u32) -> Result<Vec<Option<f64>>> {
    let mut times = vec![Some(f64::INFINITY); runners.len()];
    for _ in 0..rounds {
        for (runner, quickest) in runners.iter().zip(&mut times) {
            let Some(so_far) = *quickest else { continue };
            *quickest = match runner.time(program).with_context(|| format!("{} in {}", name_of(program), runner.name)) {
                Ok(time) => Some(time.min(so_far)),
                Err(error) if runner.is_peer => {
                    eprintln!("{error:#}");
                    None
                }
                Err(error) => return Err(error),
            };
        }
    }
    Ok(times)
}

fn describe_mean(ratios: &[f64], programs: usize) -> String {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    match ratios.len() {
        0 => "none".into(),
        count if count < programs => format!("**{mean:.2}×** over {count}"),
        _ => format!("**{mean:.2}×**"),
    }
}

fn name_of(program: &Path) -> String {
    program.file_stem().unwrap_or_default().display().to_string()
}

fn programs(root: &Path, filter: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(root.join("benches/programs"))?;
    let mut programs = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    programs.retain(|path| path.extension().is_some_and(|it| it == "py") && name_of(path).contains(filter));
    ensure!(!programs.is_empty(), "no program in benches/programs has '{filter}' in its name");
    programs.sort();
    Ok(programs)
}

/// CPython comes first.
fn runners(root: &Path, options: &Options) -> Result<Vec<Runner>> {
    let version = first_line(Command::new(&options.python).arg("--version")).context("name CPython with --python")?;
    let fuelbox = options.fuelbox.clone().map_or_else(|| build_fuelbox(root), Ok)?;
    // The first run on a machine compiles the interpreter.
    output_of(Command::new(&fuelbox).args(["eval", "1"]))?;
    let mut runners = vec![
        Runner {
            name: format!("C{version}"),
            executable: options.python.clone(),
            arguments: vec!["-I".into(), "-S".into()],
            is_peer: false,
        },
        Runner { name: "fuelbox".into(), executable: fuelbox, arguments: vec!["run".into()], is_peer: false },
    ];
    for peer in PEERS {
        let arguments = vec![root.join("benches/peers.py"), peer.into()];
        match first_line(Command::new(&options.peers).args(&arguments)) {
            Ok(version) => {
                let (name, executable) = (format!("{peer} {version}"), options.peers.clone());
                runners.push(Runner { name, executable, arguments, is_peer: true });
            }
            Err(_) => eprintln!("{peer} is left out: {} does not have it (see --peers)", options.peers.display()),
        }
    }
    Ok(runners)
}

fn first_line(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(output_of(command)?)?.lines().next().unwrap_or_default().to_owned())
}
