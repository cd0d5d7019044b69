//! Joins patches that sorting and ordering cut apart at a tie, since each would take all the turns again.

use super::{Call, Patch, holds, opposite};
use crate::shape::{Affine, Facts};

/// The same moves, in fewer patches where they make calls at each turn.
pub(super) fn joined(patches: Vec<Patch>, domain: &Facts) -> Vec<Patch> {
    let mut all: Vec<Patch> = Vec::new();
    for mut patch in patches {
        let mut place = all.len();
        while let Some((earlier, both)) = (0..all.len()).find_map(|it| {
            let both = all[it].union(&patch, domain);
            Some((it, both.or_else(|| patch.union(&all[it], domain))?))
        }) {
            all.remove(earlier);
            (place, patch) = (place.min(earlier), both);
        }
        all.insert(place, patch);
    }
    all
}

impl Patch {
    /// One patch for both, if a limit parts them and its own targets serve the `other` too.
    fn union(&self, other: &Self, domain: &Facts) -> Option<Self> {
        let are_same = |(a, b): (&Call, &Call)| a.is_same(b) && a.needs == b.needs;
        (self.calls.iter().any(Call::turns)
            && self.calls.len() == other.calls.len()
            && self.calls.iter().zip(&other.calls).all(are_same)
            && self.loops() == other.loops())
        .then_some(())?;
        let (cut, beyond) = (self.limits.iter())
            .filter_map(|it| Some((it, opposite(it)?)))
            .find(|it| other.limits.contains(&it.1))?;
        let (own, others) = (self.facts(domain), other.facts(domain));
        for (target, same) in self.targets.iter().zip(&other.targets) {
            let gap = target.plus(-1, same)?;
            (holds(&others, &gap) && holds(&others, &gap.times(-1)?)).then_some(())?;
        }
        let loosened = self.limits.iter().filter_map(|it| it.shifted(1));
        let limits = (self.limits.iter().chain(&other.limits).cloned()).chain(loosened);
        let both = Self {
            limits: Vec::from_iter(limits.filter(|it| holds(&own, it) && holds(&others, it))),
            edges: Vec::new(),
            ..self.clone()
        };
        let is_within = |side: Affine, part: &Self| {
            let facts = both.with([side]).facts(domain);
            part.limits.iter().all(|it| holds(&facts, it))
        };
        (is_within(cut.clone(), self) && is_within(beyond, other)).then_some(())?;
        both.tidied(domain)?
    }
}
