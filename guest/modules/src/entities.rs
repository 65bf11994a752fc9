//! `_entities`: the named character references of HTML5.

use std::sync::LazyLock;

use ::entities::Entity;
use fuelbox_runtime::prelude::*;

pub static ENTITIES: ModuleDef = ModuleDef::new("_entities").functions(&[Functions::TABLE]);

/// The entities by their first letter, which is much cheaper to set up than a full index.
static BY_INITIAL: LazyLock<[Vec<&Entity>; 128]> = LazyLock::new(|| {
    let mut groups = [const { Vec::new() }; 128];
    ::entities::ENTITIES.iter().for_each(|entity| groups[usize::from(entity.entity.as_bytes()[1])].push(entity));
    groups
});

#[natives]
impl Functions {
    /// `name` has its semicolon, if any, but no ampersand.
    fn lookup(name: &str) -> Option<&'static str> {
        let group = BY_INITIAL.get(usize::from(name.bytes().next()?))?;
        group.iter().find(|entity| entity.entity[1..] == *name).map(|entity| entity.characters)
    }
}
