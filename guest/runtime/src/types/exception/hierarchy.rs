//! The builtin exception classes.

use std::fmt;

use super::Exception;
use crate::prelude::*;

macro_rules! hierarchy {
    ($($name:ident $(: $base:ident)? $([$($table:path),*])? $({$($detail:ident)*})?;)*) => {
        /// A builtin exception class.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Exc { $($name),* }

        #[allow(non_upper_case_globals)]
        pub(super) mod classes {
            use super::super::{base, details, group, os_error};
            use crate::ClassDef;

            $(pub static $name: ClassDef = ClassDef::new::<base::Exception>(stringify!($name))
                .subclassable()
                .with_attributes()
                $(.base(&$base))?
                $(.methods(&[$(<$table>::TABLE),*]))?
                $(.setup(|class| details::declare(class, &[$(stringify!($detail)),*])))?;)*
        }

        impl Exc {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn get(self) -> &'static Class {
                match self { $(Self::$name => &classes::$name),* }.get()
            }
        }
    };
}

hierarchy! {
    BaseException [base::BaseMethods];
    BaseExceptionGroup: BaseException [group::GroupMethods, crate::types::generic_alias::GenericMethods]
        {message exceptions};
    GeneratorExit: BaseException;
    KeyboardInterrupt: BaseException;
    SystemExit: BaseException [details::SystemExitMethods] {code};
    Exception: BaseException;
    ArithmeticError: Exception;
    FloatingPointError: ArithmeticError;
    OverflowError: ArithmeticError;
    ZeroDivisionError: ArithmeticError;
    AssertionError: Exception;
    AttributeError: Exception [details::KeywordDetailMethods] {name obj};
    BufferError: Exception;
    EOFError: Exception;
    ImportError: Exception [details::ImportErrorMethods] {msg name path name_from};
    ModuleNotFoundError: ImportError;
    LookupError: Exception;
    IndexError: LookupError;
    KeyError: LookupError [details::KeyErrorMethods];
    MemoryError: Exception;
    NameError: Exception [details::KeywordDetailMethods] {name};
    UnboundLocalError: NameError;
    OSError: Exception [os_error::OsErrorMethods] {errno strerror filename filename2};
    BlockingIOError: OSError;
    ChildProcessError: OSError;
    ConnectionError: OSError;
    BrokenPipeError: ConnectionError;
    ConnectionAbortedError: ConnectionError;
    ConnectionRefusedError: ConnectionError;
    ConnectionResetError: ConnectionError;
    FileExistsError: OSError;
    FileNotFoundError: OSError;
    InterruptedError: OSError;
    IsADirectoryError: OSError;
    NotADirectoryError: OSError;
    PermissionError: OSError;
    ProcessLookupError: OSError;
    TimeoutError: OSError;
    ReferenceError: Exception;
    RuntimeError: Exception;
    NotImplementedError: RuntimeError;
    PythonFinalizationError: RuntimeError;
    RecursionError: RuntimeError;
    StopAsyncIteration: Exception;
    StopIteration: Exception [details::StopIterationMethods];
    SyntaxError: Exception [details::SyntaxErrorMethods]
        {msg filename lineno offset text end_lineno end_offset print_file_and_line};
    IndentationError: SyntaxError;
    TabError: IndentationError;
    SystemError: Exception;
    TypeError: Exception;
    ValueError: Exception;
    UnicodeError: ValueError;
    UnicodeDecodeError: UnicodeError [details::UnicodeErrorMethods] {encoding object start end reason};
    UnicodeEncodeError: UnicodeError [details::UnicodeErrorMethods] {encoding object start end reason};
    UnicodeTranslateError: UnicodeError [details::TranslateErrorMethods] {encoding object start end reason};
    Warning: Exception;
    BytesWarning: Warning;
    DeprecationWarning: Warning;
    EncodingWarning: Warning;
    FutureWarning: Warning;
    ImportWarning: Warning;
    PendingDeprecationWarning: Warning;
    ResourceWarning: Warning;
    RuntimeWarning: Warning;
    SyntaxWarning: Warning;
    UnicodeWarning: Warning;
    UserWarning: Warning;
}

impl Exc {
    /// Use it through [`error!`](crate::error!).
    #[cold]
    #[inline(never)]
    pub fn raise(self, message: fmt::Arguments<'_>) -> Raised {
        Raised::new(self.with_message(&message.to_string()))
    }

    /// Raises with these `args`, as in `Exc::KeyError.raise_with([key])`.
    #[cold]
    pub fn raise_with<const N: usize>(self, args: [Value; N]) -> Raised {
        Raised::new(Exception::of(self.get(), Tuple::new(args)))
    }

    pub fn with_message(self, message: &str) -> Ref<Exception> {
        Exception::of(self.get(), Tuple::new([message.into_value()]))
    }

    /// A new exception class for a module, such as `struct.error`.
    pub fn derive(self, module: &str, name: &str) -> PyResult {
        Self::derive_from(tuple![self.get()], module, name)
    }

    pub(super) fn derive_from(bases: Value, module: &str, name: &str) -> PyResult {
        let namespace = Dict::new();
        namespace.set_name(name!("__module__"), module.into_value());
        crate::object::TYPE.get().into_value().call(&[name.into_value(), bases, namespace.into()])
    }

    /// `ExceptionGroup`, which has two bases and so no variant.
    pub fn group_class() -> PyResult {
        super::group::group_class()
    }
}
