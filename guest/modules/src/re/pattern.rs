//! `re.Pattern`.

use fuelbox_regex::{Encoding, Mode, Regex, flags};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::mapping_proxy::MAPPING_PROXY;

use super::END;
use super::found::Match;
use super::scan::{Cursor, Scanner, find};
use super::subject::Subject;
use super::substitute::{LastTemplate, substitute};

/// Patterns and matches hold only text, so the collector need not know of them.
#[derive(Trace)]
pub struct Pattern {
    #[untraced]
    source: Value,
    #[untraced]
    pub regex: Regex,
    /// Each named group's name and number.
    #[untraced]
    pub names: Vec<(Ref<Str>, usize)>,
    #[untraced]
    pub last_template: LastTemplate,
}

payload!(Pattern, PATTERN);

pub static PATTERN: ClassDef = ClassDef::new::<Pattern>("re.Pattern").methods(&[PatternMethods::TABLE]).generic();

const FLAG_NAMES: [(u32, &str); 8] = [
    (flags::IGNORECASE, "re.IGNORECASE"),
    (flags::LOCALE, "re.LOCALE"),
    (flags::MULTILINE, "re.MULTILINE"),
    (flags::DOTALL, "re.DOTALL"),
    (flags::UNICODE, "re.UNICODE"),
    (flags::VERBOSE, "re.VERBOSE"),
    (128, "re.DEBUG"),
    (flags::ASCII, "re.ASCII"),
];

impl Pattern {
    pub fn new(source: Value, regex: Regex) -> Ref<Self> {
        let names = regex.names().iter().map(|(name, number)| (Str::new(name), *number)).collect();
        Ref::new(Self { source, regex, names, last_template: LastTemplate::default() })
    }

    #[inline]
    pub fn subject(&self, string: &Value) -> PyResult<Subject> {
        Subject::new(string, self.regex.encoding())
    }
}

#[natives("Pattern")]
impl PatternMethods {
    fn r#match(
        this: &Ref<Pattern>,
        #[named] string: &Value,
        #[default(0)] pos: i64,
        #[default(END)] endpos: i64,
    ) -> PyResult<Option<Ref<Match>>> {
        find(this, string, pos..endpos, Mode::Match)
    }

    fn fullmatch(
        this: &Ref<Pattern>,
        #[named] string: &Value,
        #[default(0)] pos: i64,
        #[default(END)] endpos: i64,
    ) -> PyResult<Option<Ref<Match>>> {
        find(this, string, pos..endpos, Mode::FullMatch)
    }

    fn search(
        this: &Ref<Pattern>,
        #[named] string: &Value,
        #[default(0)] pos: i64,
        #[default(END)] endpos: i64,
    ) -> PyResult<Option<Ref<Match>>> {
        find(this, string, pos..endpos, Mode::Search)
    }

    pub fn finditer(
        this: &Ref<Pattern>,
        #[named] string: &Value,
        #[default(0)] pos: i64,
        #[default(END)] endpos: i64,
    ) -> PyResult<Ref<Scanner>> {
        Scanner::new(this, string, pos..endpos)
    }

    fn scanner(
        this: &Ref<Pattern>,
        #[named] string: &Value,
        #[default(0)] pos: i64,
        #[default(END)] endpos: i64,
    ) -> PyResult<Ref<Scanner>> {
        Scanner::new(this, string, pos..endpos)
    }

    pub fn findall(
        this: &Ref<Pattern>,
        #[named] string: &Value,
        #[default(0)] pos: i64,
        #[default(END)] endpos: i64,
    ) -> PyResult<Vec<Value>> {
        let subject = this.subject(string)?;
        let (mut cursor, mut found) = (Cursor::new(subject.window(pos..endpos)), Vec::new());
        while let Some(captures) = cursor.next(&this.regex, &subject, Mode::Search) {
            let text = |group| subject.slice(captures.group(group).unwrap_or_default());
            found.push(match this.regex.groups() {
                only @ (0 | 1) => text(only),
                groups => Tuple::new((1..groups + 1).map(text)).into(),
            });
        }
        Ok(found)
    }

    pub fn split(this: &Ref<Pattern>, #[named] string: &Value, #[default(0)] maxsplit: i64) -> PyResult<Vec<Value>> {
        let subject = this.subject(string)?;
        let len = subject.bytes().len();
        let (mut cursor, mut parts, mut start) = (Cursor::new(0..len), Vec::new(), 0);
        for _ in 0..if maxsplit == 0 { END } else { maxsplit } {
            let Some(captures) = cursor.next(&this.regex, &subject, Mode::Search) else { break };
            parts.push(subject.slice(start..captures.whole().start));
            let groups = (1..=this.regex.groups()).map(|group| captures.group(group));
            parts.extend(groups.map(|span| span.map(|span| subject.slice(span)).into_value()));
            start = captures.whole().end;
        }
        parts.push(subject.slice(start..len));
        Ok(parts)
    }

    pub fn sub(this: &Ref<Pattern>, #[named] repl: &Value, string: &Value, #[default(0)] count: i64) -> PyResult {
        Ok(substitute(this, repl, string, count)?.0)
    }

    pub fn subn(this: &Ref<Pattern>, #[named] repl: &Value, string: &Value, #[default(0)] count: i64) -> PyResult {
        substitute(this, repl, string, count).map(|(text, count)| tuple![text, count])
    }

    fn __eq__(this: &Ref<Pattern>, other: &Value) -> PyResult {
        let Some(other) = other.downcast::<Pattern>() else { return Ok(Value::NOT_IMPLEMENTED) };
        Ok(Value::bool(this.regex.flags() == other.regex.flags() && ops::equals(&this.source, &other.source)?))
    }

    fn __hash__(this: &Ref<Pattern>) -> PyResult<i64> {
        ops::hash_sequence(&[this.source.clone(), this.regex.flags().into_value()])
    }

    fn __repr__(this: &Ref<Pattern>) -> PyResult<String> {
        let implied = if this.regex.encoding() == Encoding::Utf8 { flags::UNICODE } else { 0 };
        let (mut unnamed, mut names) = (this.regex.flags() & !implied, Vec::new());
        for (flag, name) in FLAG_NAMES {
            names.extend((unnamed & flag != 0).then(|| name.to_owned()));
            unnamed &= !flag;
        }
        names.extend((unnamed != 0).then(|| format!("{unnamed:#x}")));
        let comma = if names.is_empty() { "" } else { ", " };
        Ok(format!("re.compile({}{comma}{})", this.source.repr()?.char_slice(0..200), names.join("|")))
    }

    fn __copy__(this: Value) -> Value {
        this
    }

    fn __deepcopy__(this: Value, _memo: &Value) -> Value {
        this
    }

    #[getter]
    fn pattern(this: &Ref<Pattern>) -> Value {
        this.source.clone()
    }

    #[getter]
    fn flags(this: &Ref<Pattern>) -> u32 {
        this.regex.flags()
    }

    #[getter]
    fn groups(this: &Ref<Pattern>) -> usize {
        this.regex.groups()
    }

    #[getter]
    fn groupindex(this: &Ref<Pattern>) -> PyResult {
        let numbers = Dict::new();
        this.names.iter().try_for_each(|(name, number)| numbers.set(name.to_value(), number.into_value()))?;
        if numbers.is_empty() { Ok(numbers.into()) } else { MAPPING_PROXY.get().into_value().call1(numbers.as_value()) }
    }
}
