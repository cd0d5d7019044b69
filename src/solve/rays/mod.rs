//! Kernels for moves that take a fixed vector, or any multiple of one.

mod convex;
pub(super) mod line_sets;
pub(super) mod row_words;
pub(super) mod sieve;
pub(super) mod tiles;
