//! Without the feature `wasi`, asking for a WASI program is an error.

use std::path::PathBuf;

use fuelbox_core::Stop;
use fuelbox_engine::LoadOptions;
use fuelbox_engine::wasi::{Exit, Host, Invocation, TimeLeft};

use crate::module::Binary;
use crate::{Error, Policy};

pub(crate) fn check_feature() -> Result<(), Error> {
    Err(Error::input("this needs the `wasi` feature, and fuelbox was built without it"))
}

pub(crate) struct Loader;

pub(crate) enum Loaded {}

impl Loader {
    pub fn new(_: &Policy, _: LoadOptions, _: Option<PathBuf>) -> Self {
        Self
    }

    pub async fn load(&self, _: &Binary) -> Result<Result<Loaded, String>, Stop> {
        check_feature()?;
        Ok(Err(String::new()))
    }

    pub async fn run(
        &self,
        loaded: &Loaded,
        _: Invocation,
        _: &mut dyn Host,
        _: u64,
        _: TimeLeft<'_>,
    ) -> Result<Exit, Stop> {
        match *loaded {}
    }
}
