//! What people save and type: bytes become text, a line becomes cells, and lines become rows
//! under a header. Every list of numbers is read here.

mod cell;
mod header;
mod row;
mod text;

pub(crate) use cell::{Cell, ensure_one_meaning};
pub(crate) use header::{Header, Role};
pub(crate) use row::Row;
pub(crate) use text::{decode, lines, read_bytes, read_text};
