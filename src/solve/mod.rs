//! From rules to values: the planner, the reference solver and the kernels.

mod general;
mod kernel;
mod line_sets;
mod plan;
#[cfg(test)]
mod properties;
mod quota;
pub(crate) mod reference;
mod row_words;
pub(crate) mod shape;
mod sieve;
pub(crate) mod splitting;
mod subsets;
pub(crate) mod subtraction;
#[cfg(test)]
pub(crate) mod testing;
mod tiles;
mod transfers;
mod wavefront;

pub(crate) use kernel::{Candidate, Kernel, Task};
#[cfg(test)]
pub(crate) use plan::Planner;
pub(crate) use plan::{Engine, Plan, plan};
