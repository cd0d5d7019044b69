//! When a search or a fold over unknown items has a value: if its loops are sure to be short.
//!
//! Only those who ask get this, since it is not cheap to work out.

use super::{Analysis, length};
use crate::formula::{Factoring, Items, Known, Loop, Unary};

impl Analysis {
    /// The same, but it trusts any loop that takes no more than so many `turns`, with those of the loops around it.
    pub(crate) fn searching(self, turns: i64) -> Self {
        Self { turns, ..self }
    }

    /// For the body of `loops`, if their items have values and are few enough.
    pub(super) fn searched(&self, loops: &[Loop]) -> Option<Self> {
        loops
            .iter()
            .try_fold((self.turns > 0).then(|| self.clone())?, |outer, each| {
                let turns = outer.turns / outer.most_items(&each.items)?.max(1);
                let is_sure = turns > 0 && outer.item(&each.items).is_total();
                is_sure.then(|| outer.inside(std::slice::from_ref(each)).searching(turns))
            })
    }

    /// A bound on how many `items` there are, if they are listed or few enough.
    pub(super) fn most_items(&self, items: &Items) -> Option<i64> {
        let most = |known: Known| known.most?.floor().ok()?.as_i64();
        let count = match items {
            _ if let Some(len) = length(items) => return Some(len as i64),
            _ if self.turns == 0 => return None,
            Items::Range(first, last) => {
                let negated = most(self.of(first).unary(Unary::Neg))?;
                most(self.of(last))?.checked_add(negated)?.checked_add(1)?
            }
            Items::Factoring(Factoring::Primes, _) => u64::BITS.into(),
            Items::Factoring(_, x) => 2 * most(self.of(x).unary(Unary::Abs))?.checked_isqrt()?,
            // Each loop divides the turns that are left by its own.
            Items::Each { loops, .. } => self.turns / self.searched(loops)?.turns,
            _ => return None,
        };
        (count <= self.turns).then_some(count.max(0))
    }

    /// Whether there is sure to be one of `items`.
    pub(super) fn has_some(&self, items: &Items) -> bool {
        match items {
            Items::Factoring(_, x) => self.of(x).is_integer() && self.of(x).at_least(2),
            _ => length(items) > Some(0),
        }
    }
}
