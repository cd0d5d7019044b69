//! The table file: a crash-safe writer and a mapped reader. `docs/format.md` specifies it.

mod cell;
mod dtype;
mod envelope;
mod hash;
mod index;
mod info;
mod layout;
mod lookup;
mod map;
mod metadata;
mod packer;
mod places;
mod reader;
mod sink;
mod stored;
mod tape;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use cell::Cell;
pub(crate) use dtype::Dtype;
pub(crate) use index::{Index, Probe, Walk};
pub use info::{Array, Info};
pub(crate) use layout::Layout;
pub(crate) use packer::Packer;
pub use places::Packing;
pub use reader::Table;
pub(crate) use reader::{Positions, Span};
pub use sink::Values;
pub(crate) use sink::{Flow, Sink, Slab, Way};
pub(crate) use stored::Stored;
pub(crate) use tape::{State, Tape};
pub(crate) use write::{Destination, Listing, Writer};

const _: () = assert!(
    cfg!(target_endian = "little"),
    "tables are little-endian, and are written and mapped as they lie in memory"
);
