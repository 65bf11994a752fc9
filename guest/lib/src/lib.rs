//! The modules written in Python, as bytecode for `fuelbox_compile::load`.

use std::ops::Range;

struct Module {
    name: &'static str,
    bytes: Range<usize>,
    is_package: bool,
}

static BYTECODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bytecode"));
/// Sorted by name.
static MODULES: &[Module] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// The stored code of the module with this dotted name, and whether it is a package.
pub fn find(module: &str) -> Option<(&'static [u8], bool)> {
    let found = &MODULES[MODULES.binary_search_by_key(&module, |entry| entry.name).ok()?];
    Some((&BYTECODE[found.bytes.clone()], found.is_package))
}

/// The dotted names of all the modules, sorted.
pub fn names() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|module| module.name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_module_loads() {
        for name in super::names() {
            let (bytes, _) = super::find(name).unwrap();
            assert_eq!(fuelbox_compile::store(&fuelbox_compile::load(bytes)), bytes, "{name}");
        }
    }

    #[test]
    fn packages_are_told_from_modules() {
        let is_package = |name| super::find(name).map(|(_, is_package)| is_package);
        assert_eq!(is_package("collections"), Some(true));
        assert_eq!(is_package("keyword"), Some(false));
        assert_eq!(is_package("collections.__init__"), None);
    }
}
