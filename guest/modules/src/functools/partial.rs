//! `partial`.

use fuelbox_runtime::ops::ReprGuard;
use fuelbox_runtime::prelude::*;

#[derive(Trace)]
struct Partial {
    function: Value,
    leading: Ref<Tuple>,
    keywords: Ref<Dict>,
}

payload!(Partial, PARTIAL);

pub static PARTIAL: ClassDef = ClassDef::new::<Partial>("functools.partial")
    .methods(&[PartialMethods::TABLE])
    .subclassable()
    .with_attributes()
    .generic();

impl Partial {
    /// The stored keywords, overridden by those of a call.
    fn keywords_with(&self, args: Args<'_>) -> PyResult<Ref<Dict>> {
        let keywords = self.keywords.copy();
        args.keywords().try_for_each(|(name, value)| keywords.set(name.clone(), value.clone()))?;
        Ok(keywords)
    }
}

fn has_own_attributes(object: &Value) -> bool {
    object.instance_dict().is_some_and(|attributes| !attributes.is_empty())
}

#[natives("partial")]
impl PartialMethods {
    fn __new__(class: &Ref<Class>, args: Args) -> PyResult<Ref<Partial>> {
        let Some((function, leading)) = args.positional().split_first() else {
            bail!(TypeError, "type 'partial' takes at least one argument");
        };
        if !function.is_callable() {
            bail!(TypeError, "the first argument must be callable");
        }
        let bare = Partial { function: function.clone(), leading: Tuple::empty(), keywords: Dict::new() };
        let inner = function.exact::<Partial>().filter(|_| !has_own_attributes(function)).map_or(&bare, |inner| inner);
        class.instantiate(Partial {
            function: inner.function.clone(),
            leading: Tuple::new([&inner.leading, leading].concat()),
            keywords: inner.keywords_with(args)?,
        })
    }

    fn __call__(this: &Ref<Partial>, args: Args) -> PyResult {
        let _nested = limits::nest(" while calling a Python object")?;
        if !this.keywords.is_empty() {
            let keywords = if args.names.is_empty() { this.keywords.clone() } else { this.keywords_with(args)? };
            return this.function.call_with_dict([&this.leading, args.positional()].concat(), &keywords);
        }
        match &this.leading[..] {
            [] => this.function.call_with(args),
            [first] => this.function.call_with_first(first, args),
            leading => this.function.call_with(Args::with_keywords(&[leading, args.values].concat(), args.names)),
        }
    }

    fn __repr__(this: &Ref<Partial>) -> PyResult<String> {
        let Some(_guard) = ReprGuard::enter(this.as_value()) else { return Ok("...".into()) };
        let positional = std::iter::once(&this.function).chain(this.leading.iter()).cloned();
        let mut text = this.as_value().class().full_name() + &ops::repr_items("(", positional, "")?;
        for (name, value) in this.keywords.items() {
            text += &format!(", {}={}", name.to_str()?, value.repr()?);
        }
        Ok(text + ")")
    }

    fn __reduce__(this: &Ref<Partial>) -> PyResult {
        let class = this.as_value().class();
        let rebuild = class.into_value().get_attr(name!("_rebuild"))?;
        Ok(tuple![rebuild, tuple![&this.function, &this.leading, &this.keywords], this.as_value().instance_dict()])
    }

    fn _rebuild(class: &Ref<Class>, function: Value, leading: &Ref<Tuple>, keywords: &Ref<Dict>) -> PyResult {
        Ok(class.instantiate(Partial { function, leading: leading.clone(), keywords: keywords.clone() })?.into())
    }

    #[getter]
    fn func(this: &Ref<Partial>) -> Value {
        this.function.clone()
    }

    #[getter]
    fn args(this: &Ref<Partial>) -> Ref<Tuple> {
        this.leading.clone()
    }

    #[getter]
    fn keywords(this: &Ref<Partial>) -> Ref<Dict> {
        this.keywords.clone()
    }
}
