//! The positions that exist, as bounds on each heap given those before it.

use super::parts::clauses;
use super::{Affine, Facts, Region, Term};
use crate::formula::simplify::Simplifier;
use crate::formula::{Evaluator, Leaf};
use crate::game::{Board, Rules};

/// The most consequences that are drawn for one heap. They only spare dead ends.
const MOST_DERIVED: usize = 48;
/// How many clauses are tested in the search for one position, which takes some milliseconds.
const MOST_TESTS: u64 = 1 << 17;

/// The points of a board that meet the linear part of `only`.
pub(crate) struct Hull {
    /// For each heap, the forms that must be at least 0 and read no later heap. `None` if it is empty.
    pub limits: Option<Vec<Vec<Affine>>>,
    /// Whether every one of its points exists.
    pub is_exact: bool,
}

impl Hull {
    pub(crate) fn of(rules: &Rules, board: &Board) -> Self {
        let walls = walls(board);
        let (forms, is_exact) = linear_part(rules, &walls);
        let mut shadow = walls.with(&forms);
        if shadow.is_empty()
            || forms
                .iter()
                .any(|it| it.as_constant().is_some_and(|it| it < 0))
        {
            let (limits, is_exact) = (None, true);
            return Self { limits, is_exact };
        }
        let mut limits = vec![Vec::new(); rules.heaps];
        for heap in (0..rules.heaps).rev() {
            let is_own = |form: &&Affine| last_heap(form) == Some(heap);
            let derived = shadow.0.iter().filter(is_own).take(MOST_DERIVED);
            limits[heap].extend(forms.iter().filter(is_own).chain(derived).cloned());
            shadow = shadow.without(Term::Heap(heap));
        }
        let mut known = walls;
        for own in &mut limits {
            own.sort();
            own.dedup();
            *own = known.needed(std::mem::take(own));
            known.0.extend_from_slice(own);
        }
        let limits = Some(limits);
        Self { limits, is_exact }
    }

    /// A box within `board` that holds all its positions.
    pub(crate) fn least_box(rules: &Rules, board: &Board) -> Option<Board> {
        let walls = walls(board);
        let facts = walls.with(&linear_part(rules, &walls).0);
        let most = |heap| u64::try_from(facts.bounds(&Affine::term(Term::Heap(heap))).1?).ok();
        let max: Vec<_> = (0..rules.heaps).map(most).collect::<Option<_>>()?;
        Board::new(&max, rules.heaps).ok()
    }

    /// Whether the board has a position, if a proof or a short search tells.
    pub(crate) fn has_position(rules: &Rules, board: &Board) -> Option<bool> {
        if Self::of(rules, board).limits.is_none() {
            return Some(false);
        }
        let mut due = vec![Vec::new(); rules.heaps];
        for clause in clauses(Simplifier::default().cond(&rules.only)) {
            let reads = |&heap: &usize| clause.mentions(&|leaf| leaf == Leaf::Heap(heap));
            due[(0..rules.heaps).rfind(reads).unwrap_or(0)].push(clause);
        }
        // Large heaps go first, since most boards that are too small lack those.
        let (mut position, mut heap, mut tests) = (board.max().to_vec(), 0, 0);
        while heap < rules.heaps && tests < MOST_TESTS {
            let holds = |clause| {
                tests += 1;
                let mut at = Evaluator::new(&position).with_turns(MOST_TESTS / 16);
                // A clause that fails is for the solver to report.
                at.truth(clause).unwrap_or(true)
            };
            if due[heap].iter().all(holds) {
                heap += 1;
                continue;
            }
            let Some(back) = position[..=heap].iter().rposition(|&it| it > 0) else {
                return Some(false);
            };
            position[back + 1..].copy_from_slice(&board.max()[back + 1..]);
            (position[back], heap) = (position[back] - 1, back);
        }
        (heap == rules.heaps).then_some(true)
    }
}

fn walls(board: &Board) -> Facts {
    Facts::of_box(&Vec::from_iter(
        board.max().iter().map(|&max| max as i64 + 1),
    ))
}

/// Forms that are at least 0 at each position that meets `known`, and whether they say all that `only` does.
pub(super) fn linear_part(rules: &Rules, known: &Facts) -> (Vec<Affine>, bool) {
    let (mut forms, mut unions, mut is_exact) = (Vec::new(), Vec::new(), true);
    for clause in clauses(Simplifier::default().cond(&rules.only)) {
        match Region::of(&clause) {
            Some(region) => region.split(&mut forms, &mut unions),
            None => is_exact = false,
        }
    }
    // Among falling heaps, `x[i] != x[j]` has one side left. Once neighbours differ, so do the rest.
    let mut unions = Vec::from_iter(unions.iter().map(|it| (it, it.cases())));
    unions.sort_by_key(|(_, cases)| cases.iter().flatten().flatten().map(span).max());
    let mut open = unions.len() + 1;
    while unions.len() < open {
        open = unions.len();
        unions.retain_mut(|(union, cases)| {
            let facts = known.with(&forms);
            if facts.implies(union) {
                return false;
            }
            let Some(cases) = cases else { return true };
            cases.retain(|case| !facts.with(case).is_empty());
            match &cases[..] {
                [] => forms.push(Affine::constant(-1)),
                [case] => forms.extend_from_slice(case),
                _ => return true,
            }
            false
        });
    }
    (forms, is_exact && unions.is_empty())
}

fn heaps(form: &Affine) -> impl Iterator<Item = usize> {
    form.terms().filter_map(|(term, _)| match term {
        Term::Heap(heap) => Some(heap),
        Term::Var(_) => None,
    })
}

fn last_heap(form: &Affine) -> Option<usize> {
    heaps(form).max()
}

/// How far apart the heaps of a form lie.
fn span(form: &Affine) -> usize {
    last_heap(form).unwrap_or(0) - heaps(form).min().unwrap_or(0)
}
