//! The constants, names and sites of the code being made.

use rustc_hash::FxHashMap;

use super::Generator;
use crate::bytecode::{Constant, Op, Reg};
use crate::stored;

/// After this many sites, instructions of one kind share a site for each name.
const PRIVATE_SITES: usize = 32_768;

#[derive(Default)]
pub struct Pools {
    /// By their encoding, which tells `0.0` from `-0.0`.
    constants: FxHashMap<Vec<u8>, u32>,
    names: FxHashMap<String, u32>,
    shared_sites: FxHashMap<(Access, u32), u16>,
}

/// The instructions that can share an inline cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    LoadGlobal,
    StoreGlobal,
    GetAttr,
    SetAttr,
    LoadMethod,
    TryName,
    StoreName,
    Delete,
}

impl Generator<'_> {
    pub(super) fn constant_index(&mut self, constant: Constant) -> u32 {
        *self.pools.constants.entry(stored::encode(&constant)).or_insert_with(|| {
            self.code.constants.push(constant);
            self.code.constants.len() as u32 - 1
        })
    }

    pub(super) fn load_constant(&mut self, constant: Constant, dst: Reg) {
        let op = match constant {
            Constant::None => Op::LoadNone { dst },
            Constant::Bool(value) => Op::LoadBool { value, dst },
            Constant::Int(value) if let Ok(value) = i32::try_from(value) => Op::LoadInt { dst, value },
            _ => Op::LoadConst { dst, index: self.constant_index(constant) },
        };
        self.emit(op);
    }

    pub(super) fn push_constant(&mut self, constant: Constant) -> Reg {
        let dst = self.temporary();
        self.load_constant(constant, dst);
        dst
    }

    pub(super) fn push_string(&mut self, text: &str) -> Reg {
        self.push_constant(Constant::Str(text.into()))
    }

    pub(super) fn name_index(&mut self, name: &str) -> u32 {
        if let Some(&index) = self.pools.names.get(name) {
            return index;
        }
        let index = self.code.names.len() as u32;
        self.code.names.push(name.into());
        self.pools.names.insert(name.into(), index);
        index
    }

    /// A site for a name, which is mangled here.
    pub(super) fn site(&mut self, access: Access, name: &str) -> u16 {
        let name = self.name_index(&self.scope().mangler.mangle(name));
        let is_shared = self.code.sites.len() >= PRIVATE_SITES;
        if is_shared && let Some(&site) = self.pools.shared_sites.get(&(access, name)) {
            return site;
        }
        let site = self.narrow(self.code.sites.len(), "names");
        self.code.sites.push(name);
        if is_shared {
            self.pools.shared_sites.insert((access, name), site);
        }
        site
    }

    /// An index or count as a 16-bit operand.
    pub(super) fn narrow(&self, value: usize, what: &str) -> u16 {
        u16::try_from(value).unwrap_or_else(|_| {
            self.too_many(what);
            0
        })
    }
}
