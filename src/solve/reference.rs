//! The solver that reads like the definition: list the options, solve them, take the mex.
//!
//! It shares no shape analysis or optimiser with the kernels, and each of them is tested against it.
//! The planner picks it only when asked. It remembers every position that it reaches.

use super::search::{Search, bytes_each};
use super::{Kernel, Outlet, Run, Task, effort};
use crate::error::Result;
use crate::formula::DRAWN;
use crate::game::Rules;
use crate::math::mex;
use crate::table::{Flow, Index, Slab, Values};

/// The value of `position` from those of its options, or nothing if `value_of` lacks one.
///
/// Under `block` the value is 0 for P and 1 for N. Otherwise it is the Grundy value, and whether it
/// is 0 depends only on which options are 0, unless the game splits.
pub(crate) fn derive(
    rules: &Rules,
    position: &[u64],
    mut value_of: impl FnMut(&[u64]) -> Result<Option<u32>>,
) -> Result<Option<u32>> {
    let (mut values, mut p_options, mut complete) = (Vec::new(), Vec::new(), true);
    rules.options(position, |option| {
        let mut sum = 0;
        for part in option.chunks(rules.heaps) {
            match value_of(part)? {
                Some(value) => sum ^= value,
                None => complete = false,
            }
        }
        values.push(sum);
        if rules.block.is_some() && sum == 0 {
            p_options.push(option.to_vec());
        }
        Ok(())
    })?;
    p_options.sort_unstable();
    p_options.dedup();
    Ok(complete.then(|| match rules.block {
        Some(blocked) => u32::from(p_options.len() as u64 > blocked),
        None if rules.misere && values.is_empty() => 1,
        None => mex(&values),
    }))
}

/// The same for a table of `values`, which may also be remoteness or suspense.
pub(crate) fn derive_as(
    values: Values,
    rules: &Rules,
    position: &[u64],
    mut value_of: impl FnMut(&[u64]) -> Result<Option<u32>>,
) -> Result<Option<u32>> {
    if !values.is_length() {
        return derive(rules, position, value_of);
    }
    let mut lengths = Vec::new();
    rules.options(position, |option| {
        value_of(option).map(|it| lengths.push(it))
    })?;
    let lengths: Option<Vec<_>> = lengths.into_iter().collect();
    Ok(lengths.map(|lengths| length(values, rules.misere, &lengths)))
}

/// The suspense, or else the remoteness, of a position whose options have these `lengths`.
pub(crate) fn length(values: Values, misere: bool, lengths: &[u32]) -> u32 {
    let all = lengths.iter().copied();
    let wins = all
        .clone()
        .filter(|&it| it != DRAWN && it % 2 == u32::from(misere));
    let chosen = match values {
        Values::Suspense => wins.max().or(all.min()),
        _ => wins.min().or(all.max()),
    };
    chosen.map_or(0, |length| DRAWN.min(length + 1))
}

/// With an index it visits only the positions of that.
pub(super) struct Reference<'a>(pub Task<'a>, pub Option<&'a Index>);

impl Reference<'_> {
    fn positions(&self) -> u64 {
        self.1.map_or(self.0.board.cells(), Index::len)
    }
}

impl Kernel for Reference<'_> {
    fn name(&self) -> &'static str {
        "reference"
    }

    fn gives(&self) -> &'static [Values] {
        Values::ACYCLIC
    }

    fn memory(&self) -> u64 {
        self.positions().saturating_mul(bytes_each(self.0.rules))
    }

    fn state(&self) -> u64 {
        0
    }

    fn work(&self) -> f64 {
        effort::of_listing(self.0, self.positions(), 500.0, |_| 120.0)
    }

    fn start(&self) -> Box<dyn Run + '_> {
        Box::new(ReferenceRun {
            task: self.0,
            search: Search::new(self.0.rules, self.0.context).of(self.0.values),
            positions: match self.1 {
                Some(index) => Box::new((0..index.len()).map(|place| index.position(place))),
                None => Box::new(self.0.board.positions()),
            },
        })
    }
}

struct ReferenceRun<'a> {
    task: Task<'a>,
    search: Search<'a>,
    positions: Box<dyn Iterator<Item = Vec<u64>> + 'a>,
}

impl Run for ReferenceRun<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let Some(position) = self.positions.next() else {
            return Ok(Flow::Stop);
        };
        let value = match self.task.rules.exists(&position)? {
            true => self.search.value(&position)?,
            false => u32::MAX,
        };
        out.push(Slab::Grundy32(&[value]))?;
        Ok(Flow::Continue)
    }
}
