//! The tree of functions, lines and what those call.

use std::collections::HashMap;

use fuelbox_core::{Budget, Stop};

use super::results::{FrameFuel, FrameKind};

pub(super) const MAX_FRAMES: usize = 30_000;
const MAX_DEPTH: usize = 192;

#[derive(Default)]
pub(super) struct Frames {
    pub nodes: Vec<FrameFuel>,
    depths: Vec<usize>,
    index: HashMap<(Option<usize>, FrameKind, String, u32), usize>,
}

impl Frames {
    /// That child of `parent`, or `parent` itself if there is no room for it.
    pub fn child(
        &mut self,
        budget: &mut Budget,
        parent: Option<usize>,
        (kind, name, line): (FrameKind, String, u32),
    ) -> Result<usize, Stop> {
        let (key, depth) = ((parent, kind, name, line), parent.map_or(0, |parent| self.depths[parent] + 1));
        if let Some(&known) = self.index.get(&key) {
            return Ok(known);
        } else if self.nodes.len() == MAX_FRAMES || depth == MAX_DEPTH {
            return Ok(parent.unwrap_or(0));
        }
        budget.hold(2 * (size_of::<FrameFuel>() + key.2.len()) as u64)?;
        self.nodes.push(FrameFuel { parent, kind, name: key.2.clone(), line, fuel: 0 });
        self.depths.push(depth);
        self.index.insert(key, self.nodes.len() - 1);
        Ok(self.nodes.len() - 1)
    }

    /// The node that called this one, if this is a builtin or a module's.
    pub fn caller(&self, node: usize) -> usize {
        let FrameFuel { parent, kind, .. } = self.nodes[node];
        parent.filter(|_| matches!(kind, FrameKind::Builtin | FrameKind::Module)).unwrap_or(node)
    }
}
