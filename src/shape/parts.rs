//! Groups of heaps that no rule joins. The game is their sum, so its value is the xor of theirs.
//!
//! A move joins all the heaps that it changes or reads, and a clause of `only` all that it reads.
//! A `stop` that takes a move away ends play in every part at once, and under misère play,
//! `block` or `loopy` values do not add, so those games have no parts.

use std::cell::Cell;

use super::moves::SPARE_VAR;
use super::{Affine, Move, Shape, Term};
use crate::formula::simplify::Simplifier;
use crate::formula::{Analysis, Binary, Compare, Cond, Expr, Fold, Items, Leaf, Loop};
use crate::game::{Action, Assign, Board, Rule, Rules};

/// One bit for each heap.
type Heaps = u128;

/// Some of the heaps, as a game of their own.
pub(crate) struct Part {
    /// Their places in the whole, in order.
    pub heaps: Vec<usize>,
    pub rules: Rules,
}

impl Shape<'_> {
    /// The independent parts in the order of their last heaps, if there are several.
    pub(crate) fn parts(&self) -> Option<Vec<Part>> {
        let rules = &*self.rules;
        let adds =
            !rules.misere && rules.block.is_none() && rules.unordered.is_empty() && !rules.loopy;
        (adds && (2..=Heaps::BITS as usize).contains(&rules.heaps)).then_some(())?;
        let written = as_written(rules).and_then(|moves| self.divide(moves));
        // The normal form takes guards apart into cases, but spells the moves its own way.
        let may_be_finer = written.as_ref().is_none_or(|it| it.len() < rules.heaps);
        let normal =
            (may_be_finer && rules.heaps <= Board::MAX_HEAPS).then(|| self.divide(self.moves()?));
        [normal.flatten(), written]
            .into_iter()
            .flatten()
            .max_by_key(Vec::len)
    }

    /// The parts that `moves` leave apart. Each move comes with the place of its rule.
    fn divide(&self, mut moves: Vec<(usize, Move)>) -> Option<Vec<Part>> {
        let rules = &*self.rules;
        for (_, it) in &mut moves {
            drop_fixed_loops(it, rules);
            end_by_own_heaps(it);
            // A clause that always holds joins nothing.
            let mut guard = clauses(it.guard.clone());
            guard.retain(|clause| !self.always(clause));
            it.guard = Cond::all(guard);
        }
        moves.retain(|(_, it)| it.changed().next().is_some());
        let joined = Vec::from_iter(moves.iter().map(|(_, it)| heaps_of(it)));
        let only = clauses(Simplifier::default().cond(&rules.only));
        // A clause that reads no heap may go with any part.
        let bound = Vec::from_iter(
            only.iter()
                .map(|it| read_by(|leaf| it.mentions(leaf)).max(1)),
        );

        let mut groups = Vec::from_iter((0..rules.heaps).map(|heap| 1 << heap));
        for heaps in joined.iter().chain(&bound) {
            let met: Heaps = groups.iter().filter(|&it| it & heaps != 0).sum();
            groups.retain(|it| it & heaps == 0);
            groups.push(met);
        }
        groups.sort_unstable();
        (groups.len() > 1 && self.stops_no_move(&moves)).then_some(())?;

        let part = |group: Heaps| {
            let heaps = Vec::from_iter((0..rules.heaps).filter(|heap| group >> heap & 1 == 1));
            let among = || Simplifier::default().among(&heaps);
            let moves = moves.iter().zip(&joined).filter(|(_, it)| *it & group != 0);
            let moves = moves.map(|((rule, it), _)| as_rule(it, &rules.moves[*rule], among()));
            let only = only.iter().zip(&bound).filter(|(_, it)| *it & group != 0);
            let rules = Rules {
                heaps: heaps.len(),
                moves: moves.collect::<Option<_>>()?,
                only: Cond::all(only.map(|(it, _)| among().cond(it)).collect()),
                stop: Cond::FALSE,
                misere: false,
                block: None,
                unordered: Vec::new(),
                loopy: false,
                reach: None,
            };
            Some(Part { heaps, rules })
        };
        groups.into_iter().map(part).collect()
    }
}

/// Every move, with the loops that may pick a heap written out.
fn as_written(rules: &Rules) -> Option<Vec<(usize, Move)>> {
    let mut moves = Vec::new();
    for (place, rule) in rules.moves.iter().enumerate() {
        let all = Move::all(rule, rules.heaps, rules.heaps)?;
        moves.extend(all.into_iter().map(|it| (place, it)));
    }
    Some(moves)
}

/// Fills in the variables that can have only one value. A heap whose take is 0 is then left alone.
fn drop_fixed_loops(moves: &mut Move, rules: &Rules) {
    let inside = Analysis::default().inside(&moves.loops);
    let is_sure = |end: &Expr| {
        let known = inside.of(end);
        known.is_defined() && known.is_integer()
    };
    // Without its outer loop, a range that can fail would be met where it never was.
    let is_plain = |each: &Loop| {
        each.var < SPARE_VAR
            && matches!(&each.items, Items::Range(a, b) if is_sure(a) && is_sure(b))
    };
    if moves.loops.is_empty() || moves.changed().count() < 2 || !moves.loops.iter().all(is_plain) {
        return;
    }
    let facts = moves.facts(rules);
    let (mut known, mut guard) = (Simplifier::default(), Vec::new());
    moves.loops.retain(|each| {
        let (least, most) = facts.bounds(&Affine::term(Term::Var(each.var)));
        let fixed = least.filter(|_| least == most).map(Expr::int);
        let (Some(value), Items::Range(first, last)) = (fixed, &each.items) else {
            return true;
        };
        guard.push(Cond::Compare(Compare::Le, first.clone(), value.clone()));
        guard.push(Cond::Compare(Compare::Ge, last.clone(), value.clone()));
        known = known.clone().with(each.var, value);
        false
    });
    *moves = Move {
        loops: known.loops(&moves.loops),
        guard: known.cond(&Cond::all(guard).and(moves.guard.clone())),
        targets: moves.targets.iter().map(|it| known.expr(it)).collect(),
    };
}

/// An open range ends when its amount exceeds the largest heap, if the heap to take it from is picked
/// later. Now that it is picked, the range can end there, and need not read the others.
fn end_by_own_heaps(moves: &mut Move) {
    fn narrow(until: &mut Cond, largest: &Expr, takes: &[(usize, Expr)]) {
        match until {
            Cond::Or(a, b) => [a, b].into_iter().for_each(|it| narrow(it, largest, takes)),
            Cond::Compare(Compare::Gt, amount, size) if size == largest => {
                if let Some((heap, _)) = takes.iter().find(|(_, take)| take == amount) {
                    *size = Expr::Heap(*heap);
                }
            }
            _ => {}
        }
    }
    for place in 0..moves.loops.len() {
        if matches!(moves.loops[place].items, Items::Open { .. }) {
            let largest = Expr::Fold(Fold::Max, Items::Heaps(0..moves.targets.len()).into());
            let takes = Vec::from_iter(moves.changed().map(|heap| (heap, moves.amount(heap))));
            if let Items::Open { until, .. } = &mut moves.loops[place].items {
                narrow(until, &Simplifier::default().expr(&largest), &takes);
            }
        }
    }
}

/// The heaps that a move changes or reads.
fn heaps_of(moves: &Move) -> Heaps {
    read_by(|leaf| {
        moves.loops.iter().any(|each| each.items.mentions(leaf))
            || moves.guard.mentions(leaf)
            || (moves.changed()).any(|it| leaf(Leaf::Heap(it)) || moves.targets[it].mentions(leaf))
    })
}

/// The heaps that `mentions` asks about.
fn read_by(mentions: impl FnOnce(&dyn Fn(Leaf) -> bool) -> bool) -> Heaps {
    let heaps = Cell::new(0);
    mentions(&|leaf| {
        if let Leaf::Heap(heap) = leaf {
            heaps.set(heaps.get() | 1 << heap);
        }
        false
    });
    heaps.get()
}

/// Conditions that all hold just when `cond` does, in the order in which it tests them.
pub(super) fn clauses(cond: Cond) -> Vec<Cond> {
    use Compare::{Ge, Gt, Le, Lt};
    let both = match cond {
        Cond::Const(true) => return Vec::new(),
        Cond::And(a, b) => [*a, *b],
        Cond::Not(inner) => match *inner {
            Cond::Or(a, b) => [a.negated(), b.negated()],
            other => return vec![other.negated()],
        },
        Cond::Compare(op @ (Gt | Ge), Expr::Binary(Binary::Min, x, y), z)
        | Cond::Compare(op @ (Lt | Le), Expr::Binary(Binary::Max, x, y), z) => {
            [x, y].map(|it| Cond::Compare(op, *it, z.clone()))
        }
        other => return vec![other],
    };
    both.into_iter().flat_map(clauses).collect()
}

/// A move of `rule` as a rule of its part, whose heaps `among` numbers.
fn as_rule(moves: &Move, rule: &Rule, mut among: Simplifier) -> Option<Rule> {
    let own = moves.loops.partition_point(|each| each.var < SPARE_VAR);
    let mut changed = Vec::from_iter(moves.changed());
    let number = |among: &Simplifier, heap| Expr::int(among.heap(heap) as i64);
    let action = if own < moves.loops.len() {
        let count = Expr::int(changed.len() as i64);
        let heaps = Items::List(changed.iter().map(|&it| number(&among, it)).collect());
        Action::Lower {
            least: count.clone(),
            most: count,
            heaps,
            by: None,
        }
    } else {
        // A negative heap drops the move before a later formula can fail, so their order may matter.
        let inside = Analysis::default().inside(&moves.loops);
        let may_fail = |&heap: &usize| {
            let known = inside.of(&moves.targets[heap]);
            !known.is_defined() || !known.is_integer()
        };
        if let Action::Move(assigns) = &rule.action
            && changed.len() > 1
            && changed.iter().any(may_fail)
        {
            let named = assigns.iter().map(|it| Some(it.heap.as_i64()? as usize));
            let named = named.collect::<Option<Vec<_>>>()?;
            changed.sort_by_key(|heap| named.iter().position(|it| it == heap));
        }
        let assign = |heap| Assign {
            heap: number(&among, heap),
            value: among.expr(&moves.targets[heap]),
        };
        Action::Move(changed.into_iter().map(assign).collect())
    };
    Some(Rule {
        loops: among.loops(&moves.loops[..own]),
        guard: among.cond(&moves.guard),
        action,
        source: rule.source.clone(),
    })
}
