//! Mends a term that is wrong only in the corner of a board, or on its faces.

use super::About;
use super::data::{Points, Symmetry};
use super::methods::{enumeration, polyhedra};
use super::term::{Op, Term};

/// How many regions may be set aside, one after another.
const MOST_REGIONS: u32 = 3;
/// The most exceptions that are listed one by one, of one heap and of several.
const MOST_HEAPS: usize = 40;
const MOST_POSITIONS: usize = 16;
/// The terms that are tried for a region: of few points, anything longer fits by chance.
const FEW_TERMS: usize = 150;
const SOME_TERMS: usize = 3000;
/// The cost of one plain comparison.
const PLAIN: u32 = 8;

/// A term that is right at all the points, and is `term` at most of them.
pub(super) fn mended(term: &Term, points: &Points) -> Option<Term> {
    mend(term, points, MOST_REGIONS).filter(|mended| points.obey(mended))
}

fn mend(term: &Term, points: &Points, regions: u32) -> Option<Term> {
    let wrong = points.missed_by(term);
    if wrong.is_empty() {
        return Some(term.clone());
    }
    let mut forms = Vec::from_iter(listed(term, &wrong));
    let guards = guards(points, &wrong);
    let holds = |guard: &Term, position: &[i64]| guard.at(position) == Some(1);
    let caught = |guard: &Term| wrong.iter().filter(|(at, _)| holds(guard, at)).count();
    let mut guards = Vec::from_iter(guards.into_iter().map(|guard| (caught(&guard), guard)));
    guards.sort_by_key(|(caught, _)| wrong.len() - caught);
    for (caught, guard) in guards.into_iter().filter(|_| regions > 0) {
        let is_partial = caught < wrong.len();
        if caught == 0
            || is_partial && (regions == 1 || forms.iter().any(|it| it.cost() < term.cost() + 20))
        {
            break;
        }
        let (mut inside, mut outside) = (
            points.filtered(|at, _| holds(&guard, at)),
            points.filtered(|at, _| !holds(&guard, at)),
        );
        if matches!(&guard, Term::Binary(_, a, _) if matches!(**a, Term::Heap(_))) {
            (inside.traits.symmetry, outside.traits.symmetry) = (Symmetry::None, Symmetry::None);
        }
        let Some(there) = (!outside.is_empty())
            .then(|| simple(&inside, term, regions))
            .flatten()
        else {
            continue;
        };
        let elsewhere = mend(term, &outside, regions - 1);
        forms.extend(elsewhere.map(|elsewhere| guard.choose(there, elsewhere)));
        if is_partial {
            break;
        }
    }
    forms.into_iter().min_by_key(Term::cost)
}

/// Conditions that hold only near the edges of the board, and at some or all of `wrong`.
fn guards(points: &Points, wrong: &Points) -> Vec<Term> {
    let (heaps, corner) = (points.traits.heaps, points.traits.corner);
    let is_paired = points.traits.is_paired();
    let mut measures = Vec::from_iter((0..heaps).filter(|_| !is_paired).map(Term::Heap));
    if heaps > 1 {
        measures.extend([Op::Max, Op::Add, Op::Min].map(|op| Term::fold(op, 0..heaps)));
    }
    measures.extend((heaps == 2).then(Term::gap));
    let mut guards = Vec::new();
    for measure in measures {
        let (least, most) = (points.span(&measure).0, wrong.span(&measure).1);
        if most > least && most <= corner {
            guards.push(measure.clone().by(Op::Le, most));
        }
        guards.push(match least == 0 && measure == Term::gap() {
            true => Term::Heap(0).op(Op::Eq, Term::Heap(1)),
            false => measure.by(Op::Eq, least),
        });
    }
    guards
}

/// A short term for a region, on which `usual` fails.
fn simple(region: &Points, usual: &Term, regions: u32) -> Option<Term> {
    if let Some(constant) = region.constant() {
        return Some(constant);
    }
    let traits = &region.traits;
    // The usual equation with another right side, as in misère Nim.
    if let Term::Binary(Op::Eq, left, right) = usual
        && **right == Term::Int(0)
        && let Some(other) = (1..=2)
            .map(|it| left.clone().by(Op::Eq, it))
            .find(|it| region.obey(it))
    {
        return Some(other);
    }
    let far = region.filtered(|at, _| at.iter().any(|&x| x > traits.corner));
    let mut terms = match far.is_empty() {
        true => enumeration::terms(region, FEW_TERMS),
        false => Vec::from_iter(
            enumeration::terms(&far, SOME_TERMS)
                .first()
                .and_then(|term| mend(term, region, (regions - 1).min(1))),
        ),
    };
    if traits.about == About::P {
        terms.extend(polyhedra::cover(region, 6));
    }
    if far.constant().is_some() {
        // So few points meet a congruence by chance.
        terms.retain(|term| traits.heaps == 1 || !term.has_residue());
        let usual = traits.constant(0);
        let list = listed(&usual, &region.missed_by(&usual));
        // And they meet any formula that is long enough.
        let is_listed = list.is_some() && traits.heaps > 1 && traits.about == About::P;
        terms.retain(|term| !is_listed || term.cost() <= PLAIN);
        terms.extend(list);
    }
    if traits.about == About::G && traits.heaps == 1 && region.len() <= MOST_HEAPS {
        let index = Term::Heap(0).by(Op::Sub, region.position(0)[0]);
        terms.push(index.picks(region.values.clone()));
    }
    terms
        .into_iter()
        .filter(|it| region.obey(it))
        .min_by_key(Term::cost)
}

/// The term, with the points at which it is `wrong` named one by one.
fn listed(term: &Term, wrong: &Points) -> Option<Term> {
    let traits = &wrong.traits;
    let is_paired = traits.is_paired();
    let wrong = wrong.filtered(|at, _| !is_paired || at[0] <= at[1]);
    let most = if traits.heaps == 1 {
        MOST_HEAPS
    } else {
        MOST_POSITIONS
    };
    if wrong.len() > most || wrong.span(&Term::fold(Op::Max, 0..traits.heaps)).1 > traits.corner {
        return None;
    }
    let mut values = wrong.values.clone();
    values.sort_unstable();
    values.dedup();
    Some(values.into_iter().rev().fold(term.clone(), |term, value| {
        let there = wrong.filtered(|_, own| own == value);
        one_of(&there, is_paired).choose(traits.constant(value), term)
    }))
}

/// The condition that the position is one of `points`, or if `is_paired` the mirror image of one.
pub(super) fn one_of(points: &Points, is_paired: bool) -> Term {
    let heaps = points.traits.heaps;
    let plain = Vec::from_iter((0..heaps).map(Term::Heap));
    let axes = match is_paired {
        true => vec![Term::fold(Op::Min, 0..2), Term::fold(Op::Max, 0..2)],
        false => plain.clone(),
    };
    if heaps == 1 || points.len() > 2 {
        return Term::among(
            axes,
            points.iter().flat_map(|(at, _)| at.to_vec()).collect(),
        );
    }
    Term::any(points.iter().map(|(at, _)| match at.iter().sum() {
        0 => Term::fold(Op::Add, 0..heaps).by(Op::Eq, 0),
        1 if is_paired => Term::fold(Op::Add, 0..heaps).by(Op::Eq, 1),
        _ if at[0] == at[1] => Term::among(plain.clone(), at.into()),
        _ => Term::among(axes.clone(), at.into()),
    }))
}
