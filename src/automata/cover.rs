//! Whether one language lies in the union of others, without building the union.
//!
//! The search runs all the automata side by side, and keeps only an antichain of their tuples of
//! states: one that accepts more on the left and less on the right finds any gap that another would.

use rustc_hash::FxHashSet;

use super::budget::{Budget, Work, block, slot};
use super::dfa::{Dfa, Link, NO_BIT};
use super::project::Simulation;

/// Past this many states a simulation costs more than it saves.
const MOST_COMPARED: usize = 1500;

/// Whether all that the first automaton accepts is accepted by one of the rest.
pub(super) fn is_covered(dfas: &[Dfa], budget: &mut Budget) -> Work<bool> {
    let mut orders = Vec::new();
    for dfa in dfas {
        let order = (dfa.states() < MOST_COMPARED).then(|| Simulation::of(dfa, budget));
        orders.push(order.transpose()?);
    }
    let mut search = Search {
        dfas,
        orders,
        dead: dfas.iter().map(|dfa| dfa.sink(false)).collect(),
        full: dfas.iter().map(|dfa| dfa.sink(true)).collect(),
        found: Vec::new(),
        antichain: Vec::new(),
        seen: FxHashSet::default(),
        budget,
    };
    let mut covered = search.visit(vec![Link::START; dfas.len()])?;
    let mut next = 0;
    while covered && let Some(tuple) = search.found.get(next) {
        if search.antichain.binary_search(&next).is_ok() {
            let roots = dfas
                .iter()
                .zip(tuple)
                .map(|(dfa, state)| dfa.roots[state.index()]);
            covered = search.visit(roots.collect())?;
        }
        next += 1;
    }
    Ok(covered)
}

struct Search<'a> {
    dfas: &'a [Dfa],
    orders: Vec<Option<Simulation>>,
    dead: Vec<Option<Link>>,
    full: Vec<Option<Link>>,
    found: Vec<Vec<Link>>,
    /// The places in `found` of the tuples that no other has replaced, in order.
    antichain: Vec<usize>,
    seen: FxHashSet<Vec<Link>>,
    budget: &'a mut Budget,
}

impl Search<'_> {
    /// Reads the rest of a letter in every way. False if that reaches a gap.
    fn visit(&mut self, links: Vec<Link>) -> Work<bool> {
        let is_safe = Some(links[0]) == self.dead[0]
            || (1..links.len()).any(|at| Some(links[at]) == self.full[at]);
        if is_safe || self.seen.contains(&links) {
            return Ok(true);
        }
        let list = size_of::<Vec<Link>>() + block(size_of_val(&links[..]));
        self.budget
            .entry(2 * links.len() + 8, slot::<Vec<Link>>() + 2 * list)?;
        self.seen.insert(links.clone());
        let pairs = self.dfas.iter().zip(&links);
        match pairs.clone().map(|(dfa, &link)| dfa.bit(link)).min() {
            None | Some(NO_BIT) => self.reach(links),
            Some(bit) => {
                let side = |side: usize| {
                    pairs
                        .clone()
                        .map(|(dfa, &x)| dfa.branches(x, bit)[side])
                        .collect()
                };
                Ok(self.visit(side(0))? && self.visit(side(1))?)
            }
        }
    }

    fn reach(&mut self, tuple: Vec<Link>) -> Work<bool> {
        let accepts = |at: usize| self.dfas[at].accepting[tuple[at].index()];
        if accepts(0) && !(1..tuple.len()).any(accepts) {
            return Ok(false);
        }
        self.budget.spend(self.antichain.len() / 2, 0)?;
        let mut antichain = std::mem::take(&mut self.antichain);
        if !antichain
            .iter()
            .any(|&old| self.replaces(&self.found[old], &tuple))
        {
            antichain.retain(|&old| !self.replaces(&tuple, &self.found[old]));
            antichain.push(self.found.len());
            self.found.push(tuple);
        }
        self.antichain = antichain;
        Ok(true)
    }

    /// Whether every word that leads from `other` to a gap does so from `tuple`.
    fn replaces(&self, tuple: &[Link], other: &[Link]) -> bool {
        let is_below = |at: usize, x: Link, y: Link| match &self.orders[at] {
            Some(order) => order.is_below(x, y),
            None => x == y || Some(x) == self.dead[at],
        };
        is_below(0, other[0], tuple[0])
            && (1..tuple.len()).all(|at| is_below(at, tuple[at], other[at]))
    }
}
