//! What a program knows of its surroundings.

use std::cell::RefCell;

use crate::Global;

static WORKING_DIRECTORY: Global<RefCell<String>> = Global::new(RefCell::new(String::new()));
static ENVIRONMENT: Global<RefCell<Vec<(String, String)>>> = Global::new(RefCell::new(Vec::new()));

/// Empty until the first run sets it.
pub fn working_directory() -> String {
    WORKING_DIRECTORY.borrow().clone()
}

pub fn set_working_directory(path: String) {
    WORKING_DIRECTORY.replace(path);
}

pub fn environment() -> Vec<(String, String)> {
    ENVIRONMENT.borrow().clone()
}

pub fn set_environment(variables: Vec<(String, String)>) {
    ENVIRONMENT.replace(variables);
}
