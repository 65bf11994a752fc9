//! Running a pattern over a subject, once or match after match.

use std::cell::{OnceCell, RefCell, RefMut};
use std::ops::Range;

use fuelbox_regex::{Matcher, Mode, Regex};
use fuelbox_runtime::prelude::*;

use super::found::Match;
use super::pattern::Pattern;
use super::subject::Subject;

static MATCHER: Global<OnceCell<RefCell<Matcher>>> = Global::new(OnceCell::new());

/// A match just made. All patterns share the matcher, so drop this before running Python code.
pub struct Captures(RefMut<'static, Matcher>);

impl Captures {
    #[inline]
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        self.0.group(index)
    }

    #[inline]
    pub fn whole(&self) -> Range<usize> {
        self.group(0).unwrap_or_default()
    }

    pub fn last_group(&self) -> Option<usize> {
        self.0.last_group()
    }
}

/// How far a series of matches has come.
pub struct Cursor {
    remaining: Range<usize>,
    follows_empty_match: bool,
}

impl Cursor {
    pub fn new(window: Range<usize>) -> Self {
        Self { remaining: window, follows_empty_match: false }
    }

    #[inline]
    pub fn next(&mut self, regex: &Regex, subject: &Subject, mode: Mode) -> Option<Captures> {
        let mut matcher = MATCHER.get_or_init(RefCell::default).borrow_mut();
        if !matcher.find(regex, subject.bytes(), self.remaining.clone(), mode, self.follows_empty_match) {
            self.remaining.start = usize::MAX;
            return None;
        }
        let captures = Captures(matcher);
        let whole = captures.whole();
        (self.remaining.start, self.follows_empty_match) = (whole.end, whole.is_empty());
        Some(captures)
    }
}

pub fn find(pattern: &Ref<Pattern>, string: &Value, positions: Range<i64>, mode: Mode) -> PyResult<Option<Ref<Match>>> {
    let subject = pattern.subject(string)?;
    let window = subject.window(positions);
    let captures = Cursor::new(window.clone()).next(&pattern.regex, &subject, mode);
    Ok(captures.map(|captures| Match::new(pattern, subject, window, captures)))
}

#[derive(Trace)]
pub struct Scanner {
    #[untraced]
    pattern: Ref<Pattern>,
    #[untraced]
    subject: Subject,
    #[untraced]
    window: Range<usize>,
    #[untraced]
    cursor: RefCell<Cursor>,
}

payload!(Scanner, SCANNER);

static SCANNER: ClassDef = ClassDef::iterator::<Scanner>("callable_iterator").methods(&[ScannerMethods::TABLE]);

impl Scanner {
    pub fn new(pattern: &Ref<Pattern>, string: &Value, positions: Range<i64>) -> PyResult<Ref<Self>> {
        let subject = pattern.subject(string)?;
        let window = subject.window(positions);
        let cursor = RefCell::new(Cursor::new(window.clone()));
        Ok(Ref::new(Self { pattern: pattern.clone(), subject, window, cursor }))
    }

    fn step(&self, mode: Mode) -> Option<Ref<Match>> {
        let captures = self.cursor.borrow_mut().next(&self.pattern.regex, &self.subject, mode)?;
        Some(Match::new(&self.pattern, self.subject.clone(), self.window.clone(), captures))
    }
}

impl NativeIterator for Scanner {
    fn next(&self) -> PyResult<Option<Value>> {
        Ok(self.step(Mode::Search).map(Value::from))
    }
}

#[natives("SRE_Scanner")]
impl ScannerMethods {
    fn r#match(this: &Ref<Scanner>) -> Option<Ref<Match>> {
        this.step(Mode::Match)
    }

    fn search(this: &Ref<Scanner>) -> Option<Ref<Match>> {
        this.step(Mode::Search)
    }

    #[getter]
    fn pattern(this: &Ref<Scanner>) -> Ref<Pattern> {
        this.pattern.clone()
    }
}
