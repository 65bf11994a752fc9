//! A folder's entries, as `fd_readdir` lays them out.

use super::descriptors::filetype;
use crate::wasi::filesystem::Listing;
use crate::wit::files::EntryKind;

/// The entries from number `cookie` on, of which `.` and `..` are the first, until they fill `room` bytes.
pub fn encode(listing: &Listing, cookie: u64, room: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for index in cookie..u64::MAX {
        let (name, kind, inode): (&[u8], _, _) = match index {
            _ if bytes.len() >= room => break,
            0 => (b".", EntryKind::Directory, listing.own_inode()),
            1 => (b"..", EntryKind::Directory, listing.own_inode()),
            _ => match usize::try_from(index - 2).ok().and_then(|index| listing.entries.get(index)) {
                Some(entry) => (&entry.name, entry.kind, listing.inode_of(entry)),
                None => break,
            },
        };
        bytes.extend((index + 1).to_le_bytes());
        bytes.extend(inode.to_le_bytes());
        bytes.extend((name.len() as u32).to_le_bytes());
        bytes.extend([filetype(kind) as u8, 0, 0, 0]);
        bytes.extend(name);
    }
    bytes
}
