//! `fuelbox cost`.

mod annotation;
mod baseline;
mod flame;
mod format;
mod growth;
mod measurement;
mod plot;
mod sweep;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args};
use fuelbox::{Cancellation, Policy, Sandbox, Status, Value};

use self::baseline::Baseline;
use self::measurement::{Measurement, Subject};
use self::sweep::Sweep;
use crate::execute::has_committed;
use crate::exit::Exit;
use crate::input::Variables;
use crate::interrupt::cancelling;
use crate::options::Options;
use crate::{input, report, terminal};

const AFTER_HELP: &str = "\
Examples:
  fuelbox cost '2 ** 1000' 'sum(orders)' --var 'orders=[250,180,90]'
  fuelbox cost --program report.py --flame report.svg
  fuelbox cost --program tool.wasm -- --verbose
  fuelbox cost 'sum(orders)' --var 'orders=[250,180,90]' --sweep orders=10..100000 --plot growth.svg
  fuelbox cost --file rules.txt --compare baseline.json --threshold 2";

#[derive(Args)]
#[command(after_help = AFTER_HELP, group(ArgGroup::new("subjects").required(true).multiple(true)))]
pub struct Cost {
    /// Expressions. Put -- before one that starts with a minus
    #[arg(value_name = "EXPR", group = "subjects", allow_negative_numbers = true)]
    expressions: Vec<String>,
    /// More expressions, or else the arguments of a WASI program
    #[arg(last = true, value_name = "ARGS", group = "subjects")]
    rest: Vec<String>,
    /// A file of expressions, one a line, or - for standard input
    #[arg(long, short, value_name = "FILE", group = "subjects")]
    file: Vec<PathBuf>,
    /// Python or a .wasm file, which runs but changes no file. Python alone is shown with the fuel of each line
    #[arg(long, value_name = "FILE", group = "subjects")]
    program: Vec<PathBuf>,
    /// What a program's input() and sys.stdin read
    #[arg(long, value_name = "FILE", requires = "program")]
    stdin: Option<PathBuf>,
    /// Draw the program's flame graph
    #[arg(long, value_name = "SVG", requires = "program")]
    flame: Option<PathBuf>,
    /// Measure at sizes such as 10,20,50 or 10..10000. NAME is set to each, or resized if it is a --var
    #[arg(long, value_name = "NAME=SIZES", value_parser = Sweep::parse)]
    sweep: Option<Sweep>,
    /// Draw the sweep's fuel against size, running apart from loading
    #[arg(long, value_name = "SVG", requires = "sweep")]
    plot: Option<PathBuf>,
    /// Write the fuel to a baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare the fuel with a baseline, and exit with status 4 if any rose beyond the threshold
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// The rise that --compare allows [default: 0]
    #[arg(long, value_name = "PERCENT", requires = "compare", value_parser = baseline::parse_threshold)]
    threshold: Option<f64>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    pub options: Options,
}

/// What every run is given.
struct RunContext<'a> {
    sandbox: &'a Sandbox,
    inputs: Vec<(String, Value)>,
    stdin: Vec<u8>,
    cancellation: &'a Cancellation,
}

pub fn cost(arguments: Cost) -> Result<Exit> {
    let sandbox = arguments.options.sandbox()?;
    let limits = &sandbox.policy().limits;
    let subjects = subjects(&arguments, sandbox.policy())?;
    let inputs = input::variables(&arguments.variables, limits)?;
    let stdin = arguments.stdin.as_ref().map(|path| input::bytes(path, limits.memory)).transpose()?.unwrap_or_default();
    let wants_totals = arguments.sweep.is_some() || arguments.save.is_some() || arguments.compare.is_some();
    terminal::check_writable()?;
    let exit = cancelling(|cancellation| {
        let context = RunContext { sandbox: &sandbox, inputs, stdin, cancellation };
        match &subjects[..] {
            [program] if program.is_program() && program.module.is_none() && !wants_totals => {
                profile(&arguments, &context, program)
            }
            _ if arguments.flame.is_some() => bail!("--flame takes one --program in Python, with no sweep or baseline"),
            _ => tabulate(&arguments, &context, &subjects),
        }
    })?;
    terminal::check()?;
    Ok(exit)
}

fn subjects(arguments: &Cost, policy: &Policy) -> Result<Vec<Subject>> {
    let limits = &policy.limits;
    let is_module = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"));
    let has_module = arguments.program.iter().any(is_module);
    let expressions = arguments.expressions.iter().chain(arguments.rest.iter().filter(|_| !has_module));
    let mut subjects: Vec<_> = expressions.map(|source| Subject::expression(source)).collect();
    for path in &arguments.file {
        let bytes = input::bytes(path, limits.memory)?;
        ensure!(bytes.len() as u64 <= limits.memory, "{} is larger than the memory limit", path.display());
        let text = fuelbox::decode_text(&bytes).with_context(|| path.display().to_string())?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        subjects.extend(lines.map(Subject::expression));
    }
    for path in &arguments.program {
        subjects.push(match is_module(path) {
            true => Subject::module(path, &arguments.rest)?,
            false => Subject::program(path, crate::source::read(path, &arguments.options, policy)?),
        });
    }
    ensure!(!subjects.is_empty(), "the file holds no expression");
    Ok(subjects)
}

fn profile(arguments: &Cost, context: &RunContext, program: &Subject) -> Result<Exit> {
    let profile = context.sandbox.profile(program.request(context, &context.inputs))?;
    terminal::set_committed(has_committed(&profile.outcome, context.cancellation));
    let json = arguments.options.json;
    terminal::output_line(&if json {
        serde_json::to_string(&profile)?
    } else {
        annotation::render(&profile, &program.source)
    });
    if let Some(path) = &arguments.flame {
        write(path, &flame::render(&profile, program.name.text(), &program.source)?)?;
    }
    report::ending(&profile.outcome, json)
}

fn tabulate(arguments: &Cost, context: &RunContext, subjects: &[Subject]) -> Result<Exit> {
    let baseline = arguments.compare.as_deref().map(Baseline::load).transpose()?;
    let mut rows = Vec::new();
    for subject in subjects {
        match &arguments.sweep {
            Some(sweep) => rows.extend(sweep.measure(context, subject)?),
            None => rows.push(subject.measure(context, &context.inputs)?),
        }
        if context.cancellation.is_cancelled() {
            terminal::error_line("CANCELLED");
            return Ok(Exit::Cancelled);
        }
    }
    if let Some(baseline) = &baseline {
        baseline.annotate(&mut rows)?;
    }
    terminal::output_line(&if arguments.options.json { serde_json::to_string(&rows)? } else { table::of(&rows) });
    if arguments.sweep.is_some() && !arguments.options.json {
        terminal::output_line(&format!("\n{}", growth::table(&rows)));
    }
    if let (Some(path), Some(sweep)) = (&arguments.plot, &arguments.sweep) {
        write(path, &plot::render(&rows, &sweep.name)?)?;
    }

    let mut failures = rows.iter().filter(|row| row.status != Status::Ok).peekable();
    let failed = failures.peek().map(|row| Exit::from(row.status));
    failures.for_each(explain);
    let regressed = baseline.is_some_and(|baseline| baseline.report(&rows, arguments.threshold.unwrap_or(0.0)));
    let exit = failed.unwrap_or(if regressed { Exit::Limit } else { Exit::Done });
    match &arguments.save {
        Some(path) if exit == Exit::Done => write(path, &Baseline::of(&rows).to_json()?)?,
        Some(_) => terminal::error_line("fuelbox: the baseline was not saved"),
        None => {}
    }
    Ok(exit)
}

fn explain(row: &Measurement) {
    let Some(problem) = &row.error else { return };
    let label = match row.status {
        Status::Blocked => "BLOCKED",
        Status::Limit => "LIMIT",
        Status::Conflict => "CONFLICT",
        _ => &problem.kind,
    };
    terminal::error_line(&fuelbox::escape_text(&format!("{label}: {} (in {})", problem.message, row.label())));
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
