//! The functions of a sandbox, and the check that every call passes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::{COMMANDS, PROTECTED_WRITE, Permission, Permissions, Rate, ToolLimits};
use fuelbox_core::value::JsonForm;
use fuelbox_core::{Denial, Error, Rule, Value, Wording, text};
use xxhash_rust::xxh3::xxh3_64;

use crate::call::ToolCall;
use crate::error::CallError;
use crate::provider::{CallFuture, Declaration, Function, PreparedCall, Provider};
use crate::rate::RecentCalls;
use crate::secrets::Secrets;
use crate::stubs::Stubs;

const MAX_NAME_SHOWN: usize = 200;

/// Everything that a run can call. Clones share the functions, and so their rates.
#[derive(Clone)]
pub struct Toolbox {
    functions: BTreeMap<String, Arc<Registered>>,
    permissions: Permissions,
    limits: BTreeMap<String, ToolLimits>,
    secrets: Secrets,
    wording: Wording,
    digest: u64,
}

/// A provider's function, with what the policy says of it.
struct Registered {
    provider: Arc<dyn Provider>,
    index: usize,
    declaration: Option<Declaration>,
    denial: Option<Denial>,
    needs_approval: bool,
    limits: ToolLimits,
    recent: Arc<RecentCalls>,
}

/// A call that the policy allows, unless the approver or a limit says otherwise.
pub struct Admitted<'a> {
    /// The tool or command.
    pub name: &'a str,
    /// The arguments, in a form that is equal for equal calls.
    pub canonical: serde_json::Value,
    function: &'a Registered,
    prepared: Box<dyn PreparedCall>,
}

impl Toolbox {
    /// `limits` is the policy's `[tools]`, and `secrets` are those that the providers read when they were opened.
    pub fn open(
        providers: Vec<Box<dyn Provider>>,
        permissions: &Permissions,
        limits: &BTreeMap<String, ToolLimits>,
        secrets: Secrets,
        wording: Wording,
    ) -> Result<Self, Error> {
        let (functions, digest) = Default::default();
        let empty =
            Self { functions, permissions: permissions.clone(), limits: limits.clone(), secrets, wording, digest };
        let toolbox = empty.with(providers)?;
        // A misspelt name would leave the real tool unguarded.
        toolbox.check_names("tools", limits.keys(), &[])?;
        toolbox.check_names("approval", permissions.marks().keys(), &[&COMMANDS[..], &[PROTECTED_WRITE]].concat())?;
        Ok(toolbox)
    }

    /// Adds the providers' functions. One that has the name of an earlier one takes its place, its rate and its need of
    /// approval.
    pub fn with(mut self, providers: Vec<Box<dyn Provider>>) -> Result<Self, Error> {
        let mut added = BTreeMap::new();
        for provider in providers.into_iter().map(Arc::<dyn Provider>::from) {
            for (index, Function { name, limits, needs_approval, declaration }) in (0..).zip(provider.functions()) {
                let (permission, earlier) =
                    (self.permissions.of_function(&name, declaration.is_some()), self.functions.get(&name));
                let function = Registered {
                    provider: Arc::clone(&provider),
                    index,
                    declaration,
                    denial: (permission == Permission::Deny).then(|| self.permissions.denial(&name)),
                    needs_approval: needs_approval
                        || permission == Permission::Ask
                        || earlier.is_some_and(|it| it.needs_approval),
                    limits: self.limits.get(&name).cloned().unwrap_or(limits),
                    recent: earlier.map(|it| Arc::clone(&it.recent)).unwrap_or_default(),
                };
                if added.insert(name.clone(), Arc::new(function)).is_some() {
                    return Err(Error::policy(format!("two tools are named '{name}'")));
                }
            }
        }
        self.functions.append(&mut added);
        let declared = self.declarations().map(|(name, it)| (name, &it.description, &it.parameters, it.is_async));
        let declared = Some(Vec::from_iter(declared)).filter(|all| !all.is_empty());
        self.digest = declared.map_or(0, |all| xxh3_64(&serde_json::to_vec(&all).unwrap_or_default()));
        Ok(self)
    }

    /// Only the functions with these names.
    #[must_use]
    pub fn only(&self, names: &[String]) -> Self {
        let mut narrowed = self.clone();
        narrowed.functions.retain(|name, _| names.contains(name));
        narrowed
    }

    /// Equal for equal [`declarations`](Self::declarations), and 0 if there are none.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    fn check_names<'a>(
        &self,
        table: &str,
        mut names: impl Iterator<Item = &'a String>,
        others: &[&str],
    ) -> Result<(), Error> {
        let known = || self.functions.keys().map(String::as_str).chain(others.iter().copied());
        let Some(name) = names.find(|name| !known().any(|known| known == *name)) else { return Ok(()) };
        let hint = text::closest(name, known()).map(|meant| format!("; did you mean '{meant}'?")).unwrap_or_default();
        let what = if others.is_empty() { "tool or HTTP command" } else { "command or tool" };
        Err(Error::policy(format!("[{table}] names '{}', which is no {what} here{hint}", text::one_line(name))))
    }

    /// The credentials that its providers hold.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub(crate) fn wording(&self) -> &Wording {
        &self.wording
    }

    /// Whether a provider has a function of this name, even a denied one.
    pub fn has(&self, name: &str) -> bool {
        self.functions.contains_key(name)
    }

    /// The tools by name. Denied ones are among them, so that calling one is a refusal and not a `NameError`.
    pub fn declarations(&self) -> impl Iterator<Item = (&str, &Declaration)> {
        self.functions.iter().filter_map(|(name, function)| Some((name.as_str(), function.declaration.as_ref()?)))
    }

    /// The functions that are not denied.
    pub fn offered(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().filter(|(_, function)| function.denial.is_none()).map(|(name, _)| name.as_str())
    }

    /// Python stubs of those of them that are `wanted`.
    pub fn stubs(&self, wanted: impl Fn(&str) -> bool) -> String {
        let mut stubs = Stubs::default();
        for function in self.offered().filter(|name| wanted(name)).map(|name| &self.functions[name]) {
            function.provider.stub(function.index, &mut stubs);
        }
        stubs.to_string()
    }

    fn permit(&self, name: &str) -> Result<(&str, &Registered), CallError> {
        let Some((name, function)) = self.functions.get_key_value(name) else {
            let name = text::one_line(&text::abridge(name.into(), MAX_NAME_SHOWN));
            return Err(CallError::denied(Rule::Tool(name.clone()), format!("there is no tool '{name}'")));
        };
        function.denial.clone().map_or(Ok((name.as_str(), &**function)), |denial| Err(denial.into()))
    }

    /// Checks the name, then the arguments, then the target. The arguments are left as the function will get them.
    pub fn admit(&self, name: &str, arguments: &mut Value) -> Result<Admitted<'_>, CallError> {
        let (name, function) = self.permit(name)?;
        let mut prepare = || {
            if !matches!(arguments, Value::Dict(entries) if Value::are_plain(entries)) {
                return Err(CallError::invalid("takes its arguments as an object"));
            }
            // First, since it bounds the depth.
            arguments.to_json_tree(JsonForm::Canonical)?;
            let prepared = function.provider.prepare(function.index, arguments)?;
            let canonical = arguments.to_json_tree(JsonForm::Canonical)?;
            Ok(Admitted { name, canonical, function, prepared })
        };
        prepare().map_err(|error| match error {
            CallError::Invalid(_) => error.prefixed(&format!("{name}() ")),
            _ => error,
        })
    }

    /// Those of one function.
    pub fn limits(&self, name: &str) -> ToolLimits {
        self.functions.get(name).map(|function| function.limits.clone()).unwrap_or_default()
    }

    /// Whether its provider [is inline](Provider::is_inline).
    pub fn is_inline(&self, name: &str) -> bool {
        self.functions.get(name).is_some_and(|function| function.provider.is_inline())
    }

    /// Whether each call to it is put to the approver.
    pub fn needs_approval(&self, name: &str) -> bool {
        self.functions.get(name).is_some_and(|function| function.needs_approval)
    }

    /// Whether a call that an earlier run made would be allowed now.
    pub fn readmit(&self, name: &str, target: Option<&str>) -> Result<(), CallError> {
        let (_, function) = self.permit(name)?;
        target.map_or(Ok(()), |target| function.provider.permit_target(target))
    }
}

impl Admitted<'_> {
    /// The method and URL of an HTTP request.
    pub fn target(&self) -> Option<String> {
        self.prepared.target()
    }

    /// Whether a retried run must not repeat it.
    pub fn has_effects(&self) -> bool {
        self.prepared.has_effects()
    }

    pub(crate) fn limits(&self) -> &ToolLimits {
        &self.function.limits
    }

    /// Counts the call against its rate, or says how long it is until there is room for it.
    pub(crate) fn count_against_rate(&self) -> Result<(), (Rate, Duration)> {
        let Some(rate) = self.limits().rate else { return Ok(()) };
        self.function.recent.admit(rate, Instant::now()).map_err(|wait| (rate, wait))
    }

    pub(crate) fn start(self, call: ToolCall, log: Option<&RunLog>) -> CallFuture {
        self.prepared.start(call, &self.function.limits, log)
    }
}
