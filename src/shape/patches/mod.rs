//! Moves as patches: the integer points of a polyhedron, each with an affine target.
//!
//! A `min`, a `max` or an `or` cuts a move into several patches, and a quotient is one more variable.
//! Whatever else is not linear stays a [`Call`], of which only the inputs and the range are known.

mod affine_moves;
mod call;
mod choices;
mod curves;
mod extremes;
mod factors;
mod game;
mod inputs;
mod inverses;
mod listed;
mod nest;
mod order;
mod quotients;
mod read;
mod recipe;
mod roofs;
mod slopes;
mod sources;
mod symmetry;
mod ties;
mod unordered;

use std::cell::LazyCell;
use std::collections::BTreeSet;

pub(crate) use affine_moves::AffineMove;
pub(crate) use call::{Call, Function};
pub(crate) use nest::{Nest, Scope};
pub(crate) use order::{First, LONGEST_SIDE, Patches};
pub(crate) use recipe::Wanted;
pub(crate) use sources::{LONGEST_LIFE, Line, Source};

use super::{Affine, Facts, Term};
use crate::formula::Known;

/// So many options cost no more to list than to keep.
const FEW: u16 = 8;

/// Moves to `targets`, for all values of the variables that keep `limits` at least 0 and pass `calls`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    limits: Vec<Affine>,
    calls: Vec<Call>,
    /// The coordinates of the option. After a split they are its parts.
    targets: Vec<Affine>,
    /// Where it was cut from a larger patch. Its limits imply these.
    edges: Vec<Margin>,
}

/// Where `form` lies from 0 to `width`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Margin {
    form: Affine,
    width: i64,
}

impl Margin {
    fn sides(&self) -> Option<[Affine; 2]> {
        Some([self.form.clone(), self.form.times(-1)?.shifted(self.width)?])
    }
}

fn heap(heap: usize) -> Affine {
    Affine::term(Term::Heap(heap))
}

/// The form that is at least 0 where `form` is not.
fn opposite(form: &Affine) -> Option<Affine> {
    form.times(-1)?.shifted(-1)
}

/// Whether `form` is one of `facts`, which takes no proof, or follows from them.
fn holds(facts: &Facts, form: &Affine) -> bool {
    facts.0.contains(form) || facts.ensures(form)
}

fn tidied(patches: Vec<Patch>, domain: &Facts) -> Option<Vec<Patch>> {
    patches
        .into_iter()
        .filter_map(|patch| patch.tidied(domain).map_or(Some(None), |it| it.map(Some)))
        .collect()
}

impl Patch {
    fn with(&self, limits: impl IntoIterator<Item = Affine>) -> Self {
        let mut patch = self.clone();
        patch.limits.extend(limits);
        patch
    }

    /// The patch with each term replaced by what `value` gives for it.
    fn substituted(&self, value: &dyn Fn(Term) -> Option<Affine>) -> Option<Self> {
        let mut patch = self.clone();
        let calls = patch.calls.iter_mut().flat_map(Call::forms);
        let cuts = patch.edges.iter_mut().map(|edge| &mut edge.form);
        for form in calls
            .chain(cuts)
            .chain(&mut patch.limits)
            .chain(&mut patch.targets)
        {
            *form = form.substituted(value)?;
        }
        Some(patch)
    }

    fn replaced(&self, term: Term, value: &Affine) -> Option<Self> {
        self.substituted(&|it| {
            Some(if it == term {
                value.clone()
            } else {
                Affine::term(it)
            })
        })
    }

    /// The same moves, where a variable of `form` gives way to what `form` equals: `value`.
    fn solved(&self, form: &Affine, (var, sign): (Term, i64), value: &Affine) -> Option<Self> {
        self.replaced(var, &Affine::term(var).plus(sign, &value.plus(-1, form)?)?)
    }

    /// The variables that are looped over, and not computed.
    fn loops(&self) -> BTreeSet<Term> {
        let inputs = self.calls.iter().flat_map(|call| &call.inputs);
        let forms = self.limits.iter().chain(&self.targets).chain(inputs);
        let terms = forms.flat_map(Affine::terms).map(|(term, _)| term);
        terms.filter(|&term| self.is_loop(term)).collect()
    }

    fn is_loop(&self, term: Term) -> bool {
        matches!(term, Term::Var(_)) && self.calls.iter().all(|call| call.result() != Some(term))
    }

    /// Whether `term` depends on the position alone.
    fn is_fixed(&self, term: Term) -> bool {
        matches!(term, Term::Heap(_))
            || (self.calls.iter()).any(|it| it.result() == Some(term) && !it.turns())
    }

    /// A loop variable of `form` that is not in `used` and has the coefficient 1 or -1.
    fn unit(&self, form: &Affine, used: &[Term]) -> Option<(Term, i64)> {
        // Solving for it must not make a call read the value of a call, which may be its own.
        let has_value = self
            .calls
            .iter()
            .filter_map(Call::result)
            .any(|it| form.coefficient(it) != 0);
        let is_circular = |term| has_value && self.calls.iter().any(|call| call.reads(term));
        (form.terms()).find(|(term, factor)| {
            factor.abs() == 1 && self.is_loop(*term) && !used.contains(term) && !is_circular(*term)
        })
    }

    /// What the calls add to `domain`.
    fn given(&self, domain: &Facts) -> Facts {
        let known = self
            .calls
            .iter()
            .flat_map(|call| call.needs.iter().chain(&call.lemmas));
        Facts(domain.0.iter().chain(known).cloned().collect())
    }

    fn facts(&self, domain: &Facts) -> Facts {
        let mut facts = self.given(domain);
        facts.0.extend_from_slice(&self.limits);
        facts
    }

    /// Whether it is proved that `forms` are at least 0 at all its points.
    fn ensures(&self, forms: &[Affine], domain: &Facts) -> bool {
        let facts = self.facts(domain);
        // That a quotient is not negative follows only by rounding, which a longer proof would not do.
        let rounded = LazyCell::new(|| {
            let bounds = self.loops().into_iter().map(Affine::term).flat_map(|var| {
                let (least, most) = facts.bounds(&var);
                var.within(&Known::integers(least, most))
            });
            facts.with(&Vec::from_iter(bounds))
        });
        (forms.iter()).all(|form| facts.ensures(form) || rounded.ensures(form))
    }

    /// What `forms` of a position say of each part of the option.
    fn at_targets(&self, forms: &[Affine], heaps: usize) -> Option<Vec<Affine>> {
        let at = |part: &[Affine], form: &Affine| {
            form.substituted(&|term| match term {
                Term::Heap(heap) => part.get(heap).cloned(),
                Term::Var(_) => None,
            })
        };
        let parts = self.targets.chunks(heaps);
        parts
            .flat_map(|part| forms.iter().map(move |form| at(part, form)))
            .collect()
    }

    /// Whether no coordinate of its options can be as large as one likes.
    fn is_bounded(&self, domain: &Facts) -> bool {
        let facts = self.facts(domain);
        (self.targets.iter()).all(|target| facts.bounds(target).1.is_some())
    }

    /// Whether `other` is proved to have all its moves, by the same variables.
    fn lies_in(&self, other: &Self, domain: &Facts) -> bool {
        let has = |call: &Call| self.calls.iter().any(|own| own.is_alike(call));
        let is_alike = self.targets == other.targets && other.calls.iter().all(has);
        is_alike && {
            let (facts, needs) = (
                self.facts(domain),
                other.calls.iter().flat_map(|it| &it.needs),
            );
            (other.limits.iter().chain(needs)).all(|it| holds(&facts, it))
        }
    }

    /// The forms that lie between two constants, the narrowest first.
    fn margins(&self) -> Vec<Margin> {
        let mut margins = self.edges.clone();
        for (place, form) in self.limits.iter().enumerate() {
            let faces =
                |other: &&Affine| form.terms().eq(other.terms().map(|(term, it)| (term, -it)));
            margins.extend(
                self.limits[..place]
                    .iter()
                    .filter(faces)
                    .map(|other| Margin {
                        form: form.clone(),
                        width: form.constant + other.constant,
                    }),
            );
        }
        margins.retain(|margin| margin.form.as_constant().is_none());
        margins.sort_by_key(|margin| margin.width);
        margins
    }

    /// The same moves from positions in `domain`, with no variable or limit that is not needed.
    /// There are none if it is proved to be empty.
    fn tidied(mut self, domain: &Facts) -> Option<Option<Self>> {
        if self.facts(domain).is_empty() {
            return Some(None);
        }
        loop {
            self.limits = self.limits.into_iter().map(Affine::tightened).collect();
            let mut equations = self
                .margins()
                .into_iter()
                .filter(|margin| margin.width == 0);
            let Some((unit, form)) =
                equations.find_map(|it| Some((self.unit(&it.form, &[])?, it.form)))
            else {
                break;
            };
            self = self.solved(&form, unit, &Affine::default())?;
        }
        while let Some(var) = self.loops().into_iter().find(|&it| self.is_idle(it)) {
            let (own, others) = (self.limits.into_iter()).partition(|it| it.coefficient(var) != 0);
            self.limits = [others, Facts(own).without(var).0].concat();
        }
        let all = std::mem::take(&mut self.limits);
        self.limits = self.given(domain).needed(all.clone());
        // A bound may follow from the others only by rounding twice, which no later proof would find.
        for bound in all
            .into_iter()
            .filter(|it| it.terms().count() == 1 && it.has_vars())
        {
            if !self.limits.contains(&bound) && !self.facts(domain).ensures(&bound) {
                self.limits.push(bound);
            }
        }
        Some(Some(self))
    }

    /// Whether all turns of the loop over `var` give one option, and it has a turn exactly where its ends are in order.
    fn is_idle(&self, var: Term) -> bool {
        const MOST_ENDS: usize = 8;
        let factor = |it: &Affine| it.coefficient(var);
        let edges = self.edges.iter().map(|it| &it.form);
        let is_read = self.targets.iter().chain(edges).any(|it| factor(it) != 0)
            || self.calls.iter().any(|it| it.reads(var));
        let ends = Vec::from_iter(self.limits.iter().filter(|it| factor(it) != 0));
        // An elimination drops what it cannot hold, so the ends must be few and small.
        let is_plain = |it: &&Affine| {
            factor(it).abs() == 1
                && it.constant.abs() <= 2 * LONGEST_SIDE
                && it.terms().all(|it| it.1.abs() <= LONGEST_SIDE)
        };
        !is_read
            && ends.len() <= MOST_ENDS
            && ends.iter().all(is_plain)
            && [1, -1]
                .iter()
                .all(|sign| ends.iter().any(|it| factor(it) == *sign))
    }

    /// The same moves from positions in `domain`, backwards: its targets are the positions that have this option.
    /// `None` if that takes more loops.
    fn undone(&self, domain: &Facts, options: &Facts) -> Option<Self> {
        const FIRST_VAR: usize = 1 << 30;
        let before = |heap: usize| Affine::term(Term::Var(FIRST_VAR + heap));
        let mut patch = self
            .with(domain.0.clone())
            .substituted(&|term| match term {
                Term::Heap(heap) => Some(before(heap)),
                Term::Var(_) => Some(Affine::term(term)),
            })?;
        for (axis, target) in patch.targets.iter_mut().enumerate() {
            let gap = std::mem::replace(target, before(axis)).plus(-1, &heap(axis))?;
            patch.limits.extend([gap.times(-1)?, gap]);
        }
        (patch.tidied(options)?).filter(|it| it.loops().len() <= self.loops().len())
    }

    /// The most turns of its loops, if it is plain that they have no more than `u16::MAX`.
    fn most_turns(&self) -> Option<u16> {
        let (mut open, margins, mut turns) = (self.loops(), self.margins(), 1_u16);
        while !open.is_empty() {
            let pinned = |margin: &Margin| {
                let is_open = |term| {
                    open.contains(&term) || matches!(term, Term::Var(_)) && !self.is_loop(term)
                };
                let mut unknown = margin.form.terms().filter(|&(term, _)| is_open(term));
                let (term, factor) = unknown.next().filter(|(term, _)| open.contains(term))?;
                unknown
                    .next()
                    .is_none()
                    .then_some((term, margin.width / factor.abs() + 1))
            };
            let (term, count) = margins.iter().find_map(pinned)?;
            turns = turns.checked_mul(count.try_into().ok()?)?;
            open.remove(&term);
        }
        Some(turns)
    }

    /// Whether it has one option at most, and a variable that is a quotient.
    fn is_quotient(&self) -> bool {
        !self.loops().is_empty() && self.most_turns() == Some(1)
    }

    /// Whether listing its options costs no more than keeping a set of them.
    fn is_short(&self) -> bool {
        self.most_turns().is_some_and(|turns| turns <= FEW)
    }
}
