//! From rules to values: the planner, the reference solver and the kernels.

mod drive;
mod effort;
pub(crate) mod fronts;
mod general;
mod jumps;
mod kernel;
mod length;
pub(crate) mod loopy;
mod meter;
pub(crate) mod one_heap;
mod packed;
mod pipeline;
mod plan;
#[cfg(test)]
mod properties;
mod rays;
mod reason;
pub(crate) mod reference;
pub(crate) mod search;
mod subsets;
mod sum;
mod sweep;
mod tails;
#[cfg(test)]
pub(crate) mod testing;
mod unordered;
mod wavefront;

pub(crate) use drive::{Outlet, drive};
pub(crate) use effort::of_listing;
pub(crate) use kernel::{Candidate, Kernel, Needs, Run, Task};
pub(crate) use packed::plan_packed;
pub use plan::Engine;
pub(crate) use plan::{Plan, Planner, plan, plan_with};
pub(crate) use reason::Reason;
pub(crate) use unordered::plan_existing;
