//! Covers the P-positions with conjunctions of small linear equations, inequalities and congruences.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::atoms::{Atom, Set, atoms};
use crate::guess::data::{Points, Symmetry};
use crate::guess::term::{Op, Term};

/// The sample has up to so many P-positions, and four times as many others.
const SAMPLE: usize = 1024;
const LONGEST_CONJUNCTION: usize = 7;
/// How often the points that refute a cover join the sample.
const ATTEMPTS: usize = 3;
/// A cover that costs more than this is tried in two cases, in so many ways.
const LONG: u32 = 60;
const MOST_CASES: usize = 2;

/// The simplest condition of up to `most` atoms that holds at just the points whose value is 1.
pub(in crate::guess) fn cover(points: &Points, most: usize) -> Option<Term> {
    if let Some(constant) = points.constant() {
        return Some(constant);
    }
    let traits = &points.traits;
    let may_sort = traits.symmetry == Symmetry::Full && traits.heaps <= 5;
    let ways = [false, true]
        .into_iter()
        .filter(|&sorted| may_sort || !sorted);
    let mut terms = Vec::new();
    for sorted in ways {
        terms.extend(refined(points, sorted, most));
    }
    // Some sets are simpler from outside.
    if 8 * points.values.iter().sum::<i64>() as usize > points.len() {
        let others = points.mapped(|_, value| Some(1 - value));
        terms.extend(refined(&others, may_sort, most.min(8)).map(Term::not));
    }
    let best = terms.into_iter().min_by_key(Term::cost)?;
    if best.cost() <= LONG {
        return Some(best);
    }
    // A long cover may fall into two short ones, on either side of one of its own inequalities.
    let mut tests = Vec::new();
    inequalities(&best, &mut tests);
    let cases = tests.into_iter().take(MOST_CASES).filter_map(|test| {
        let [yes, no] = [1, 0].map(|truth| {
            let side = points.filtered(|at, _| test.at(at) == Some(truth));
            side.constant()
                .or_else(|| refined(&side, may_sort, most / 3))
        });
        Some(test.clone().choose(yes?, no?))
    });
    cases.chain([best.clone()]).min_by_key(Term::cost)
}

/// Collects the inequalities in a cover that are between heaps.
fn inequalities<'t>(term: &'t Term, found: &mut Vec<&'t Term>) {
    match term {
        Term::Binary(Op::And | Op::Or, a, b) => {
            [a, b].into_iter().for_each(|it| inequalities(it, found))
        }
        Term::Binary(Op::Le | Op::Lt, a, b)
            if !matches!((&**a, &**b), (Term::Int(_), _) | (_, Term::Int(_))) =>
        {
            found.push(term)
        }
        _ => {}
    }
}

fn refined(points: &Points, sorted: bool, most: usize) -> Option<Term> {
    let mut sample = sample(points);
    for _ in 0..ATTEMPTS {
        let term = Cover::new(&sample, sorted).term(most)?;
        let wrong = points.missed_by(&term);
        if wrong.is_empty() {
            return Some(term);
        }
        for (position, value) in wrong.thinned(SAMPLE / 4).iter() {
            sample.push(position, value);
        }
    }
    None
}

/// Small positions and those beside a P-position are the likeliest to show an edge.
fn sample(points: &Points) -> Points {
    let is_near = |at: &[i64]| at.iter().all(|&x| x <= 2 * points.traits.corner);
    let mut place = 0_usize;
    let beside = points.filtered(|_, value| {
        place += 1;
        let is_p = |at: usize| points.values.get(at) == Some(&1);
        value == 0 && (is_p(place) || is_p(place.wrapping_sub(2)))
    });
    let parts = [
        (points.filtered(|_, value| value == 1), SAMPLE),
        (points.filtered(|_, value| value == 0), 2 * SAMPLE),
        (beside, 2 * SAMPLE),
        (points.filtered(|at, _| is_near(at)), SAMPLE / 2),
    ];
    let mut sample = Points::none(&points.traits);
    for (part, count) in parts {
        for (position, value) in part.thinned(count).iter() {
            sample.push(position, value);
        }
    }
    sample
}

struct Cover<'a> {
    sample: &'a Points,
    atoms: Vec<Atom>,
    wanted: Set,
    unwanted: Set,
}

impl<'a> Cover<'a> {
    fn new(sample: &'a Points, sorted: bool) -> Self {
        let (mut atoms, mut seen) = (atoms(sample, sorted), FxHashSet::default());
        let wanted = Set::of(sample.values.iter().map(|&value| value == 1));
        atoms.sort_by_key(|atom| atom.cost);
        atoms.retain(|it| {
            it.set.common(&wanted) > 0 && seen.insert(FxBuildHasher.hash_one(&it.set))
        });
        Self {
            sample,
            atoms,
            wanted,
            unwanted: Set::of(sample.values.iter().map(|&value| value == 0)),
        }
    }

    fn term(&self, most: usize) -> Option<Term> {
        let traits = &self.sample.traits;
        let rotates = traits.symmetry == Symmetry::Cyclic && traits.heaps > 3;
        let rotated = |term: Term| Term::Rotations(traits.heaps, term.into());
        let (mut left, mut parts) = (self.wanted.clone(), Vec::<(Vec<usize>, Set)>::new());
        // Where the rotations do the rest, a few equations may serve better than a larger part.
        if rotates && let Some(atoms) = self.conjunction(&left, 1, true) {
            let term = self.written(&[atoms]);
            let mut terms = [term.clone(), rotated(term)].into_iter();
            if let Some(term) = terms.find(|it| self.sample.obey(it)) {
                return Some(term);
            }
        }
        while left.len() > 0 {
            let tries = [0, 1, 3].map(|breadth| self.conjunction(&left, breadth, false));
            let merit = |atoms: &Vec<usize>| (self.meet(&left, atoms).len(), !self.cost(atoms));
            let atoms = tries.into_iter().flatten().max_by_key(merit)?;
            let mut covered = self.meet(&self.wanted, &atoms);
            if rotates && covered.len() < self.wanted.len() {
                let term = rotated(self.written(std::slice::from_ref(&atoms)));
                covered = Set::of(self.sample.iter().map(|(at, _)| term.at(at) == Some(1)));
            }
            let length = parts.iter().map(|(atoms, _)| atoms.len()).sum::<usize>();
            // A cover that gains so little at a step is only learning the sample by heart.
            if 12 * covered.common(&left) < left.len() || length + atoms.len() > most {
                return None;
            }
            left = left.without(&covered);
            parts.push((atoms, covered));
        }
        for place in (0..parts.len()).rev() {
            let others = parts.iter().enumerate().filter(|&(at, _)| at != place);
            let alone = others.fold(parts[place].1.clone(), |rest, (_, it)| rest.without(&it.1));
            if alone.len() == 0 {
                parts.remove(place);
            }
        }
        let term = self.written(&Vec::from_iter(parts.into_iter().map(|(atoms, _)| atoms)));
        Some(if rotates && !self.sample.obey(&term) {
            rotated(term)
        } else {
            term
        })
    }

    fn meet(&self, set: &Set, atoms: &[usize]) -> Set {
        let sets = atoms.iter().map(|&atom| &self.atoms[atom].set);
        sets.fold(set.clone(), |meet, set| meet.and(set))
    }

    fn cost(&self, atoms: &[usize]) -> u32 {
        atoms.iter().map(|&atom| self.atoms[atom].cost + 1).sum()
    }

    /// Atoms that together hold at no unwanted point and at many of `left`. Each is chosen for the
    /// information that it gains, as in Quinlan's FOIL. More `breadth` favours those that keep more.
    fn conjunction(&self, left: &Set, breadth: i32, equations: bool) -> Option<Vec<usize>> {
        let (mut good, mut bad, mut chosen) = (left.clone(), self.unwanted.clone(), Vec::new());
        while bad.len() > 0 {
            let (goods, bads) = (good.len() as f64, bad.len() as f64);
            let (mut best, mut most) = (None, 0.0);
            let is_allowed =
                |atom: &Atom| !equations || matches!(atom.term, Term::Binary(Op::Eq, ..));
            for (place, atom) in self.atoms.iter().enumerate().filter(|it| is_allowed(it.1)) {
                let kept = atom.set.common(&good) as f64;
                let weight = kept * (kept / goods).powi(breadth) / f64::from(60 + atom.cost);
                let ceiling = ((goods + bads) / goods).ln();
                if weight * ceiling > most {
                    let purity = kept / (kept + atom.set.common(&bad) as f64);
                    let gain = weight * (purity.ln() + ceiling);
                    if gain > most + 1e-9 {
                        (best, most) = (Some(place), gain);
                    }
                }
            }
            let atom = best.filter(|_| chosen.len() < LONGEST_CONJUNCTION)?;
            (good, bad) = (
                good.and(&self.atoms[atom].set),
                bad.and(&self.atoms[atom].set),
            );
            chosen.push(atom);
        }
        while !equations && self.widen(&mut chosen) {}
        chosen.sort_unstable();
        Some(chosen)
    }

    /// Drops an atom, or swaps it for one that covers more or costs less. False if it cannot.
    fn widen(&self, chosen: &mut Vec<usize>) -> bool {
        for place in 0..chosen.len() {
            let mut rest = chosen.clone();
            let own = rest.remove(place);
            let (good, bad) = (
                self.meet(&self.wanted, &rest),
                self.meet(&self.unwanted, &rest),
            );
            if bad.len() == 0 {
                *chosen = rest;
                return true;
            }
            let pure = (0..self.atoms.len()).filter(|&atom| self.atoms[atom].set.avoids(&bad));
            let best = pure.max_by_key(|&atom| (self.atoms[atom].set.common(&good), !atom));
            if let Some(best) = best.filter(|&best| best != own) {
                chosen[place] = best;
                return true;
            }
        }
        false
    }

    /// The disjunction of these conjunctions, with the atoms that several share written once.
    fn written(&self, parts: &[Vec<usize>]) -> Term {
        let all = |atoms: &[usize]| Term::all(atoms.iter().map(|&at| self.atoms[at].term.clone()));
        let uses = |atom: usize| parts.iter().filter(|part| part.contains(&atom)).count();
        let shared = parts
            .iter()
            .flatten()
            .copied()
            .max_by_key(|&atom| (uses(atom), !atom));
        let Some(shared) = shared.filter(|&atom| uses(atom) > 1) else {
            return Term::any(parts.iter().map(|part| all(part)));
        };
        let (mut with, without): (Vec<_>, Vec<_>) = parts
            .iter()
            .cloned()
            .partition(|part| part.contains(&shared));
        with.iter_mut()
            .for_each(|part| part.retain(|&atom| atom != shared));
        let with = all(&[shared]).op(Op::And, self.written(&with));
        with.op(Op::Or, self.written(&without))
    }
}
