//! What Python code can see of frames: tracebacks, `sys._getframe`, `globals()` and `locals()`.

use fuelbox_compile::bytecode::{Reg, ScopeKind, Storage};

use super::Code;
use super::frame::Frame;
use crate::prelude::*;
use crate::types::cell::CellObject;
use crate::types::exception::Exception;
use crate::types::function::Function;

pub fn current_globals() -> Option<Ref<Dict>> {
    Frame::current().map(|frame| frame.function().globals.clone())
}

pub fn current_locals() -> Value {
    Frame::current().map_or_else(|| Dict::new().into(), locals)
}

fn locals(frame: Frame) -> Value {
    let (code, index) = (frame.code(), frame.index() as u32);
    let variables = Dict::new();
    for (nth, variable) in code.variables.iter().enumerate() {
        let (name, held) = (code.variable_name(nth), frame.get(variable.reg));
        let value = match held.exact::<CellObject>() {
            Some(cell) if variable.storage != Storage::Register => cell.get(),
            _ => Some(held.clone()).filter(Value::is_bound),
        };
        if let Some(value) = value.filter(|_| variable.live.contains(&index) && !name.starts_with('.')) {
            variables.set_name(name, value);
        }
    }
    match code.scope {
        ScopeKind::Function => variables.into(),
        ScopeKind::Namespace => frame.get(Reg::new(0)).clone(),
        ScopeKind::Module if variables.is_empty() => frame.function().globals.to_value(),
        // Inside a comprehension.
        ScopeKind::Module => variables.into(),
    }
}

/// A frame as it stood at one moment.
#[derive(Trace)]
pub struct FrameView {
    function: Ref<Function>,
    index: usize,
    /// Its distance from the bottom of the stack, if it was running.
    height: Option<usize>,
    /// A traceback keeps only a method's receiver, for suggesting `self.name`, and so keeps little alive.
    receiver: Option<Value>,
}

payload!(FrameView, FRAME);

static FRAME: ClassDef = ClassDef::new::<FrameView>("frame").methods(&[FrameMethods::TABLE]);

impl FrameView {
    pub(super) fn of(frame: Frame, height: Option<usize>) -> Ref<Self> {
        Ref::new(Self { function: frame.function().clone(), index: frame.index(), height, receiver: None })
    }

    /// `sys._getframe(depth)`.
    pub fn at_depth(depth: usize) -> Option<Ref<Self>> {
        let frame = Frame::stack().nth(depth)?;
        Some(Self::of(frame, Some(limits::recursion_depth() as usize - depth)))
    }

    pub fn code(&self) -> &Ref<Code> {
        self.function.code()
    }

    /// How far below the top of the stack the frame is, if it is still running.
    fn depth(&self) -> Option<(usize, Frame)> {
        let depth = (limits::recursion_depth() as usize).checked_sub(self.height?)?;
        Frame::stack()
            .nth(depth)
            .filter(|frame| frame.function().as_value().is(self.function.as_value()))
            .map(|frame| (depth, frame))
    }
}

#[natives("frame")]
impl FrameMethods {
    fn _excerpt(this: &Ref<FrameView>) -> Option<Value> {
        let code = this.function.code();
        code.span(this.index).filter(|_| code.source.file_name != "<string>").map(|span| code.source.excerpt(span))
    }

    #[getter]
    fn f_code(this: &Ref<FrameView>) -> Ref<Code> {
        this.function.code().clone()
    }

    #[getter]
    fn f_globals(this: &Ref<FrameView>) -> Ref<Dict> {
        this.function.globals.clone()
    }

    #[getter]
    fn f_locals(this: &Ref<FrameView>) -> Value {
        this.depth().map(|(_, frame)| locals(frame)).unwrap_or_else(|| {
            let known = Dict::new();
            this.receiver.iter().for_each(|receiver| known.set_name(name!("self"), receiver.clone()));
            known.into()
        })
    }

    #[getter]
    fn f_lineno(this: &Ref<FrameView>) -> usize {
        let code = this.function.code();
        code.span(this.index).map_or(0, |span| code.source.line(span.start))
    }

    #[getter]
    fn f_back(this: &Ref<FrameView>) -> Option<Ref<FrameView>> {
        FrameView::at_depth(this.depth()?.0 + 1)
    }
}

#[derive(Trace)]
pub struct Traceback {
    frame: Ref<FrameView>,
    next: Slot,
}

payload!(Traceback, TRACEBACK);

static TRACEBACK: ClassDef = ClassDef::new::<Traceback>("traceback").methods(&[TracebackMethods::TABLE]);

impl Traceback {
    /// Adds a frame to an exception's traceback, unless it is the library's, whose source nobody can read or fix.
    pub(super) fn record(exception: &Ref<Exception>, frame: Frame) {
        let code = frame.code();
        if code.spans.is_empty() {
            return;
        }
        let wants_receiver = code.parameters.positional > 0
            && code.variable_name(0) == name!("self")
            && exception.as_value().is_instance(Exc::NameError.get());
        let receiver = Some(frame.get(Reg::new(0))).filter(|held| wants_receiver && held.is_bound()).cloned();
        let view = FrameView { function: frame.function().clone(), index: frame.index(), height: None, receiver };
        exception
            .traceback
            .set(Ref::new(Self { frame: Ref::new(view), next: Slot::new(exception.traceback.take()) }).into());
    }
}

#[natives("traceback")]
impl TracebackMethods {
    fn _excerpt(this: &Ref<Traceback>) -> Option<Value> {
        FrameMethods::_excerpt(&this.frame)
    }

    #[getter]
    fn tb_frame(this: &Ref<Traceback>) -> Ref<FrameView> {
        this.frame.clone()
    }

    #[getter]
    fn tb_lineno(this: &Ref<Traceback>) -> usize {
        FrameMethods::f_lineno(&this.frame)
    }

    #[getter]
    fn tb_next(this: &Ref<Traceback>) -> Value {
        this.next.get()
    }

    #[setter]
    fn set_tb_next(this: &Ref<Traceback>, next: Option<&Ref<Traceback>>) {
        this.next.set(next.into_value());
    }
}
