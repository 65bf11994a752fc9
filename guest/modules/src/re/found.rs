//! `re.Match`.

use std::ops::Range;

use fuelbox_runtime::prelude::*;

use super::pattern::Pattern;
use super::scan::Captures;
use super::subject::Subject;
use super::substitute;

/// All ranges are in bytes.
#[derive(Trace)]
pub struct Match {
    #[untraced]
    pattern: Ref<Pattern>,
    #[untraced]
    subject: Subject,
    #[untraced]
    window: Range<usize>,
    #[untraced]
    whole: Range<usize>,
    #[untraced]
    groups: Box<[Option<Range<usize>>]>,
    last_group: Option<usize>,
}

payload!(Match, MATCH);

pub static MATCH: ClassDef = ClassDef::new::<Match>("re.Match").methods(&[MatchMethods::TABLE]).generic();

impl Match {
    pub fn new(pattern: &Ref<Pattern>, subject: Subject, window: Range<usize>, captures: Captures) -> Ref<Self> {
        let groups = (1..pattern.regex.groups() + 1).map(|group| captures.group(group)).collect();
        let (whole, last_group) = (captures.whole(), captures.last_group());
        Ref::new(Self { pattern: pattern.clone(), subject, window, whole, groups, last_group })
    }

    fn range(&self, number: usize) -> Option<Range<usize>> {
        if number == 0 { Some(self.whole.clone()) } else { self.groups[number - 1].clone() }
    }

    /// The number of a group given by name or number, or 0 if none is given.
    fn number(&self, group: Option<&Value>) -> PyResult<usize> {
        let Some(group) = group else { return Ok(0) };
        let number = if let Some(number) = group.as_small_int() {
            usize::try_from(number).ok()
        } else if let Some(name) = group.downcast::<Str>() {
            self.pattern.names.iter().find(|(known, _)| known.equals(name)).map(|&(_, number)| number)
        } else if group.has_index() {
            usize::try_from(group.to_clamped_i64()?).ok()
        } else {
            None
        };
        number.filter(|&number| number <= self.groups.len()).ok_or_else(|| error!(IndexError, "no such group"))
    }

    fn text(&self, number: usize, default: Option<&Value>) -> Value {
        self.range(number).map_or_else(|| default.into_value(), |range| self.subject.slice(range))
    }

    fn span(&self, number: usize) -> Value {
        let span =
            self.range(number).map(|range| (self.subject.position(range.start), self.subject.position(range.end)));
        let (start, end) = span.unwrap_or((-1, -1));
        tuple![start, end]
    }
}

#[natives("Match")]
impl MatchMethods {
    fn group(this: &Ref<Match>, groups: &[Value]) -> PyResult {
        if groups.len() <= 1 {
            return Ok(this.text(this.number(groups.first())?, None));
        }
        let texts = groups.iter().map(|group| Self::__getitem__(this, group));
        Ok(Tuple::new(texts.collect::<PyResult<Vec<_>>>()?).into())
    }

    fn __getitem__(this: &Ref<Match>, group: &Value) -> PyResult {
        Ok(this.text(this.number(Some(group))?, None))
    }

    fn groups(this: &Ref<Match>, #[named] default: Option<&Value>) -> Ref<Tuple> {
        Tuple::new((1..this.groups.len() + 1).map(|number| this.text(number, default)))
    }

    fn groupdict(this: &Ref<Match>, #[named] default: Option<&Value>) -> PyResult<Ref<Dict>> {
        let texts = Dict::with_capacity(this.pattern.names.len());
        for (name, number) in &this.pattern.names {
            texts.set(name.to_value(), this.text(*number, default))?;
        }
        Ok(texts)
    }

    fn start(this: &Ref<Match>, group: Maybe<&Value>) -> PyResult<i64> {
        Ok(this.range(this.number(group.0)?).map_or(-1, |range| this.subject.position(range.start)))
    }

    fn end(this: &Ref<Match>, group: Maybe<&Value>) -> PyResult<i64> {
        Ok(this.range(this.number(group.0)?).map_or(-1, |range| this.subject.position(range.end)))
    }

    fn span(this: &Ref<Match>, group: Maybe<&Value>) -> PyResult {
        Ok(this.span(this.number(group.0)?))
    }

    fn expand(this: &Ref<Match>, #[named] template: &Value) -> PyResult {
        substitute::expand(&this.pattern, template, &this.subject, |number| this.range(number))
    }

    fn __repr__(this: &Ref<Match>) -> PyResult<String> {
        let (span, text) = (this.span(0).repr()?, this.text(0, None).repr()?);
        Ok(format!("<re.Match object; span={span}, match={}>", text.char_slice(0..50)))
    }

    fn __copy__(this: Value) -> Value {
        this
    }

    fn __deepcopy__(this: Value, _memo: &Value) -> Value {
        this
    }

    #[getter]
    fn string(this: &Ref<Match>) -> Value {
        this.subject.object().clone()
    }

    #[getter]
    fn re(this: &Ref<Match>) -> Ref<Pattern> {
        this.pattern.clone()
    }

    #[getter]
    fn pos(this: &Ref<Match>) -> i64 {
        this.subject.position(this.window.start)
    }

    #[getter]
    fn endpos(this: &Ref<Match>) -> i64 {
        this.subject.position(this.window.end)
    }

    #[getter]
    fn lastindex(this: &Ref<Match>) -> Option<usize> {
        this.last_group
    }

    #[getter]
    fn lastgroup(this: &Ref<Match>) -> Option<Ref<Str>> {
        this.pattern.names.iter().find(|&&(_, number)| Some(number) == this.last_group).map(|(name, _)| name.clone())
    }

    #[getter]
    fn regs(this: &Ref<Match>) -> Ref<Tuple> {
        Tuple::new((0..this.groups.len() + 1).map(|number| this.span(number)))
    }
}
