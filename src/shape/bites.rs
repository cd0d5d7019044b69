//! Rules that are proved to be bites out of a staircase, as those of Chomp are.
//!
//! The heaps fall from first to last. A *bite* lowers one heap by any amount, and with it each later
//! heap that would be larger. The rules must allow every bite whose result exists, and nothing else.

use super::region::Reader;
use super::{Affine, Cause, Facts, Move, Read, Region, Shape, Staircase, Term};
use crate::formula::simplify::Simplifier;
use crate::formula::{Binary, Compare, Cond, Expr};
use crate::game::Board;

/// What a bite leaves of its heap. No rule has a variable of this number.
const LEFT: usize = 1 << 20;
/// The most moves that are read for each heap, since each takes a proof.
const MOST_MOVES: usize = 8;

impl Shape<'_> {
    pub(crate) fn bites(&self, board: &Board) -> Read<Staircase> {
        (self.read_bites(board)).ok_or(Cause::Family.because("bites out of falling heaps"))
    }

    fn read_bites(&self, board: &Board) -> Option<Staircase> {
        let (rules, heaps) = (&*self.rules, self.rules.heaps);
        (heaps > 2 && rules.only != Cond::TRUE && rules.block.is_none()).then_some(())?;
        let (bounds, staircase) = Staircase::of(rules, board)?;
        let least = &bounds.least;
        bounds.gaps.iter().all(|&it| it == 0).then_some(())?;

        // The least position has no bite, so `stop` may hold there.
        let is_least = (0..heaps).map(|it| compare(Compare::Le, Expr::Heap(it), least[it]));
        let goes_on = Simplifier::default().cond(&rules.stop).negated();
        proves(&staircase, &goes_on.or(Cond::all(is_least.collect()))).then_some(())?;

        let mut reached = vec![Vec::new(); heaps];
        for rule in &rules.moves {
            for one in Move::all(rule, heaps, heaps)? {
                let Some(heap) = one.changed().next() else {
                    continue;
                };
                (reached[heap].len() < MOST_MOVES).then_some(())?;
                reached[heap].push(sizes_left(&one, heap, &staircase)?);
            }
        }
        let has_every_bite = reached.into_iter().enumerate().all(|(heap, ways)| {
            let (own, left) = (Term::Heap(heap), Term::Var(LEFT));
            let above = Affine::new([(left, 1)], -(least[heap] as i64));
            let bites = staircase.with(&[above, Affine::new([(own, 1), (left, -1)], -1)]);
            proves(&bites, &Cond::any(ways))
        });
        has_every_bite.then_some(bounds)
    }
}

/// If a move can only be a bite of `heap` or change nothing: a condition under which it leaves [`LEFT`] there.
fn sizes_left(one: &Move, heap: usize, staircase: &Facts) -> Option<Cond> {
    // A formula that has a region is an integer and cannot fail.
    let mut turns = vec![Region::of(&one.guard)?];
    for each in &one.loops {
        turns.push(Reader::new().turns(each)?);
    }
    let (left, cases) = (&one.targets[heap], Region::All(turns).cases()?);
    let less = |x: &Expr, y: &Expr| Expr::binary(Binary::Sub, x.clone(), y.clone());
    let mut wanted = vec![compare(Compare::Le, less(left, &Expr::Heap(heap)), 0)];
    for later in heap + 1..one.targets.len() {
        let cut = Expr::binary(Binary::Min, Expr::Heap(later), left.clone());
        wanted.push(compare(Compare::Eq, less(&one.targets[later], &cut), 0));
    }
    let is_bite = |case: &Vec<_>| wanted.iter().all(|it| proves(&staircase.with(case), it));
    cases.iter().all(is_bite).then_some(())?;

    let holds = |case: &Vec<Affine>| Cond::all(case.iter().map(Affine::to_cond).collect());
    let leaves = Cond::any(cases.iter().map(holds).collect()).and(compare(
        Compare::Eq,
        less(left, &Expr::Var(LEFT)),
        0,
    ));
    Some(match &one.loops[..] {
        [] => leaves,
        [each] => {
            let at = |value| Simplifier::default().with(each.var, value).cond(&leaves);
            Cond::any(turns_for(left, each.var).into_iter().map(at).collect())
        }
        _ => Cond::FALSE,
    })
}

/// The values of `var` at which some affine part of `expr` is [`LEFT`].
fn turns_for(expr: &Expr, var: usize) -> Vec<Expr> {
    if let Some(form) = Affine::of(expr) {
        let (own, sign) = (
            Affine::term(Term::Var(var)),
            form.coefficient(Term::Var(var)),
        );
        let gap = Affine::term(Term::Var(LEFT)).plus(-1, &form);
        let turn = gap
            .filter(|_| sign.abs() == 1)
            .and_then(|gap| own.plus(sign, &gap));
        return Vec::from_iter(turn.map(|it| it.to_expr()));
    }
    match expr {
        Expr::Binary(Binary::Min | Binary::Max, x, y) | Expr::If(_, x, y) => {
            [turns_for(x, var), turns_for(y, var)].concat()
        }
        _ => Vec::new(),
    }
}

fn compare(op: Compare, expr: Expr, number: u64) -> Cond {
    Cond::Compare(op, expr, Expr::Const(number.into()))
}

fn proves(facts: &Facts, cond: &Cond) -> bool {
    Region::of(cond).is_some_and(|region| facts.implies(&region))
}
