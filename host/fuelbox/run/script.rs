//! A program, apart from what the policy adds to it.

use fuelbox_core::stored;
use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::guest::{self, Program};
use crate::services::Services;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Script {
    pub source: String,
    pub file_name: String,
    /// Encoded.
    #[serde(with = "stored::bytes")]
    pub inputs: Vec<u8>,
    pub arguments: Vec<String>,
}

impl Script {
    /// For a run on its own, with no tools, that is not profiled.
    pub fn into_program(self, services: &Services, limits: &Limits) -> Program {
        let Self { source, file_name, inputs, arguments } = self;
        Program {
            source,
            file_name,
            inputs,
            arguments,
            environment: services.policy.environment.clone().into_iter().collect(),
            working_directory: services.files.working_directory().to_owned(),
            tools: 0,
            in_session: false,
            internal: false,
            profiled: false,
            limits: guest_limits(limits),
        }
    }
}

pub(crate) fn guest_limits(limits: &Limits) -> guest::Limits {
    let Limits { memory, nesting, recursion, output, .. } = *limits;
    guest::Limits { memory, nesting, recursion, result_size: output }
}
