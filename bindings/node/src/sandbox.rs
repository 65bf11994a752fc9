//! A sandbox, whose methods each give a run or a promise.

use fuelbox::Value;
use fuelbox::pull::RunBuilder;
use napi::bindgen_prelude::{PromiseRaw, ToNapiValue};
use napi::{Env, Result};
use napi_derive::napi;

use crate::audit;
use crate::background::{Closable, blocking};
use crate::changes::Fetched;
use crate::error::{self, raise};
use crate::policy::PolicyOptions;
use crate::request::RequestFields;
use crate::results::{Outcome, Problem, Rows, Waiting};
use crate::run::Run;
use crate::session::Session;
use crate::tool::{self, Tool};
use crate::value::{self, Bytes};
use crate::wording::WORDING;

#[napi]
pub struct Sandbox(Closable<fuelbox::Sandbox>);

#[napi]
pub struct Formula(fuelbox::Formula);

#[napi(discriminant = "kind", discriminant_case = "camelCase", object_from_js = false)]
pub enum Prepared {
    Formula { formula: Formula, names: Vec<String> },
    Mistake { status: &'static str, error: Problem, line: Option<u32>, column: Option<u32> },
}

#[napi(object, object_from_js = false)]
pub struct Exposure {
    pub boundaries: Vec<(String, Vec<String>)>,
    pub warnings: Vec<String>,
    pub text: String,
}

impl Sandbox {
    /// With the most that a value may take on its way in.
    fn share(&self) -> Result<(fuelbox::Sandbox, u64)> {
        self.0.get().map(|sandbox| (sandbox.clone(), sandbox.policy().limits.memory))
    }

    fn with<'env, T: ToNapiValue + Send + 'static>(
        &self,
        env: &'env Env,
        work: impl FnOnce(fuelbox::Sandbox) -> Result<T> + Send + 'static,
    ) -> Result<PromiseRaw<'env, T>> {
        let sandbox = self.0.get()?.clone();
        blocking(env, move || work(sandbox))
    }
}

#[napi]
impl Sandbox {
    #[napi]
    pub fn open<'env>(
        env: &'env Env,
        policy: PolicyOptions,
        tools: Vec<&Tool>,
        audit: Option<audit::Callback>,
        jit: bool,
        cache: Option<String>,
    ) -> Result<PromiseRaw<'env, Sandbox>> {
        let tools = tool::cloned(&tools);
        blocking(env, move || {
            let compiler = policy.worker.clone();
            let builder = fuelbox::Sandbox::builder(policy.into_policy()?).compiler(compiler);
            let mut builder = builder.jit(jit).wording(WORDING.clone());
            builder = tools.into_iter().fold(builder, fuelbox::SandboxBuilder::tool);
            builder = audit.into_iter().map(audit::sink).fold(builder, fuelbox::SandboxBuilder::audit);
            builder = cache.into_iter().fold(builder, fuelbox::SandboxBuilder::cache_directory);
            Ok(Self(Closable::new("sandbox", builder.build().map_err(raise)?)))
        })
    }

    /// That of a run, in bytes.
    #[napi]
    pub fn memory(&self) -> Result<f64> {
        Ok(self.0.get()?.policy().limits.memory as f64)
    }

    /// That of a run, in milliseconds.
    #[napi]
    pub fn timeout(&self) -> Result<f64> {
        Ok(self.0.get()?.policy().limits.timeout.as_secs_f64() * 1000.0)
    }

    #[napi]
    pub fn eval(&self, fields: RequestFields, formula: Option<&Formula>) -> Result<Run> {
        let ((sandbox, max_bytes), formula) = (self.share()?, formula.map(|formula| formula.0.clone()));
        Ok(Run::new(fields.builder(), max_bytes, move |builder| {
            let request = builder.attach(fields.into_request(Vec::new(), formula, max_bytes)?);
            Ok(async move { Outcome::new(sandbox.eval_async(request).await.map_err(raise)?) })
        }))
    }

    /// Each batch is an encoded list of rows, and each row a list.
    #[napi]
    pub fn eval_rows(
        &self,
        fields: RequestFields,
        formula: Option<&Formula>,
        columns: Vec<String>,
        batches: Vec<Bytes>,
    ) -> Result<Run> {
        let ((sandbox, max_bytes), formula) = (self.share()?, formula.map(|formula| formula.0.clone()));
        let items = |list| if let Value::List(items) = list { items } else { Vec::new() };
        Ok(Run::new(fields.builder(), max_bytes, move |builder| {
            let request = builder.attach(fields.into_request(Vec::new(), formula, max_bytes)?);
            let mut rows = Vec::new();
            for batch in batches {
                rows.extend(items(value::decode(&batch, max_bytes, "the rows")?).into_iter().map(items));
            }
            Ok(async move {
                let outcome = sandbox.eval_rows_async(request, columns, rows).await.map_err(raise)?;
                Rows::new(outcome)
            })
        }))
    }

    #[napi]
    pub fn prepare<'env>(
        &self,
        env: &'env Env,
        source: String,
        names: Option<Vec<String>>,
    ) -> Result<PromiseRaw<'env, Prepared>> {
        self.with(env, move |sandbox| {
            let prepared = names.map_or_else(|| sandbox.prepare(&source), |names| sandbox.prepare_with(&source, names));
            Ok(match prepared.map_err(raise)? {
                Ok(formula) => Prepared::Formula { names: formula.names().into(), formula: Formula(formula) },
                Err(fuelbox::Mistake { status, problem, position, .. }) => {
                    let (line, column) = position.map(|at| (at.line as u32, at.column as u32)).unzip();
                    Prepared::Mistake { status: status.name(), error: problem.into(), line, column }
                }
            })
        })
    }

    #[napi]
    pub fn run(&self, fields: RequestFields, tools: Vec<&Tool>) -> Result<Run> {
        let ((sandbox, max_bytes), tools) = (self.share()?, tool::cloned(&tools));
        Ok(Run::new(fields.builder(), max_bytes, move |builder| {
            let request = builder.attach(fields.into_request(tools, None, max_bytes)?);
            Ok(async move { Outcome::new(sandbox.run_async(request).await.map_err(raise)?) })
        }))
    }

    #[napi]
    pub fn call(&self, fields: RequestFields) -> Result<Run> {
        let (sandbox, max_bytes) = self.share()?;
        Ok(Run::new(fields.builder(), max_bytes, move |builder| {
            let call = builder.attach_call(fields.into_call(max_bytes)?);
            Ok(async move { Outcome::new(sandbox.call_async(call).await.map_err(raise)?) })
        }))
    }

    #[napi]
    pub fn session(&self) -> Result<Session> {
        self.share().map(|(sandbox, max_bytes)| Session::new(sandbox.session(), max_bytes))
    }

    /// It is a run, since the changes of a session from elsewhere may be asked about.
    #[napi]
    pub fn load(&self, saved: Bytes, asks: bool) -> Result<Run> {
        let (sandbox, max_bytes) = self.share()?;
        Ok(Run::new(RunBuilder::new().questions(asks), max_bytes, move |builder| {
            let approver = builder.questions_approver();
            Ok(async move {
                let session = sandbox.load_asking(&saved.0, approver).await.map_err(raise)?;
                Ok(Session::new(session, max_bytes))
            })
        }))
    }

    #[napi]
    pub fn waiting<'env>(&self, env: &'env Env, suspended: Bytes) -> Result<PromiseRaw<'env, Waiting>> {
        self.with(env, move |sandbox| Waiting::new(sandbox.waiting(&suspended.0).map_err(raise)?))
    }

    #[napi]
    pub fn change_sets<'env>(&self, env: &'env Env) -> Result<PromiseRaw<'env, Vec<Fetched>>> {
        self.with(env, |sandbox| sandbox.change_sets().list().map_err(raise)?.into_iter().map(Fetched::new).collect())
    }

    #[napi]
    pub fn change_set<'env>(&self, env: &'env Env, id: String) -> Result<PromiseRaw<'env, Fetched>> {
        self.with(env, move |sandbox| Fetched::new(sandbox.change_sets().get(&id).map_err(raise)?))
    }

    #[napi]
    pub fn prompt<'env>(&self, env: &'env Env, tools: Vec<&Tool>) -> Result<PromiseRaw<'env, String>> {
        let tools = tool::cloned(&tools);
        self.with(env, |sandbox| Ok(sandbox.with_tools(tools).map_err(raise)?.prompt().to_string()))
    }

    #[napi]
    pub fn tool_stubs<'env>(&self, env: &'env Env, tools: Vec<&Tool>) -> Result<PromiseRaw<'env, String>> {
        let tools = tool::cloned(&tools);
        self.with(env, |sandbox| Ok(sandbox.with_tools(tools).map_err(raise)?.tool_stubs()))
    }

    #[napi]
    pub fn exposure<'env>(&self, env: &'env Env) -> Result<PromiseRaw<'env, Exposure>> {
        self.with(env, |sandbox| {
            let exposure = sandbox.policy().exposure_with(&WORDING).map_err(raise)?;
            Ok(Exposure { text: exposure.to_string(), boundaries: exposure.boundaries, warnings: exposure.warnings })
        })
    }

    /// As JSON.
    #[napi]
    pub fn mounts(&self) -> Result<String> {
        serde_json::to_string(&self.0.get()?.mounts()).map_err(error::internal)
    }

    #[napi]
    pub fn warm_up<'env>(&self, env: &'env Env) -> Result<PromiseRaw<'env, ()>> {
        self.with(env, |sandbox| sandbox.warm_up().map_err(raise))
    }

    #[napi]
    pub fn close<'env>(&mut self, env: &'env Env) -> Result<PromiseRaw<'env, ()>> {
        self.0.close(env)
    }
}
