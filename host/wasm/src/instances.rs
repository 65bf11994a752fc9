//! What instantiating a binary takes besides its memories and tables, which Wasmtime lets no limiter see.

use wasmparser::{ElementItems, ElementKind, Instance, Parser, Payload};

use crate::{Invalid, MAX_INSTANCES};

/// Each takes up to 32 bytes in every instance of its module.
const MAX_ITEMS: u64 = 1 << 20;

/// Refuses a valid binary whose instances could take more than 32 MiB for their globals, imports, types and segments.
///
/// ```
/// let module = format!("(core module $m {})", "(global i32 (i32.const 0))".repeat(20_000));
/// let component = |count| wat::parse_str(format!("(component {module} {})", "(core instance (instantiate $m))".repeat(count)));
/// assert!(fuelbox_wasm::check_instances(&component(2)?).is_ok());
/// assert!(fuelbox_wasm::check_instances(&component(60)?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_instances(binary: &[u8]) -> Result<(), Invalid> {
    let (mut items, mut core_instances, mut component_instances) = (0, 0_u64, 0);
    for payload in Parser::new(0).parse_all(binary) {
        match payload? {
            Payload::TypeSection(section) => items += u64::from(section.count()),
            Payload::ImportSection(section) => items += section.into_imports().count() as u64,
            Payload::GlobalSection(section) => items += u64::from(section.count()),
            Payload::TagSection(section) => items += u64::from(section.count()),
            Payload::DataSection(section) => items += u64::from(section.count()),
            Payload::ElementSection(section) => {
                for element in section {
                    let element = element?;
                    let count = match element.items {
                        ElementItems::Functions(functions) => functions.count(),
                        ElementItems::Expressions(_, expressions) => expressions.count(),
                    };
                    // An active one is charged with its table.
                    items += if matches!(element.kind, ElementKind::Passive) { u64::from(count) + 1 } else { 1 };
                }
            }
            Payload::InstanceSection(section) => {
                let instances = section.into_iter().filter(|it| matches!(it, Ok(Instance::Instantiate { .. })));
                core_instances += instances.count() as u64;
            }
            Payload::ComponentInstanceSection(section) => component_instances += section.count(),
            _ => {}
        }
    }
    // Each instance of a component may repeat all the others.
    let instances = core_instances.max(1).saturating_mul(2_u64.saturating_pow(component_instances));
    if items * instances.min(MAX_INSTANCES.into()) > MAX_ITEMS {
        return Err(Invalid("its instances have too many globals, imports, types and segments".into()));
    }
    Ok(())
}
