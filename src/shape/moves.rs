//! One spelling for `move` and `lower`: loops, a guard, and a formula for each coordinate.

use super::affine::{Affine, Term};
use super::facts::{Facts, conjuncts};
use super::one_heap::as_move;
use super::region::{Reader, Region};
use super::respell::flattened;
use crate::formula::simplify::{Simplifier, listed};
use crate::formula::{Analysis, Binary, Compare, Cond, Expr, Items, Loop, sorting};
use crate::game::{Action, Rule, Rules};

/// Moves to `targets`, at each turn of `loops` that meets `guard`.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub loops: Vec<Loop>,
    pub guard: Cond,
    pub targets: Vec<Expr>,
}

/// The most moves that one rule is written out as.
pub(super) const MOST: usize = 1 << 13;

/// The most unordered heaps whose sorting is written out, since each of their orders is a case.
const MOST_SORTED: usize = 3;

/// Variables from here on belong to no formula of the user's.
pub(super) const SPARE_VAR: usize = 1 << 16;

impl Move {
    /// The moves of a rule, with loops over at most `longest` known items written out.
    ///
    /// `None` for a split, and when the position decides which coordinates change.
    pub(crate) fn all(rule: &Rule, heaps: usize, longest: usize) -> Option<Vec<Self>> {
        let mut writer = Writer {
            rule,
            heaps,
            longest,
            tests: Vec::new(),
            turns_left: 8 * MOST,
            moves: Vec::new(),
        };
        writer.turn(&rule.loops, &[], &Simplifier::default())?;
        Some(writer.moves)
    }

    /// The same for a rule of `rules`, respelled. The targets of a lone heap's split are its parts.
    pub(super) fn unsorted(rules: &Rules, rule: &Rule, longest: usize) -> Option<Vec<Self>> {
        let all = match &rule.action {
            Action::Split(parts) if rules.heaps == 1 => {
                Self::all(&as_move(rule, parts), parts.len(), longest)
            }
            _ if let Some(rule) = flattened(rule) => return Self::unsorted(rules, &rule, longest),
            _ => Self::all(rule, rules.heaps, longest),
        };
        Some(all?.into_iter().map(|it| it.respelled(rules)).collect())
    }

    /// The same with the targets of unordered heaps sorted, if those are few.
    pub(super) fn sorted(rules: &Rules, rule: &Rule, longest: usize) -> Option<Vec<Self>> {
        (rules.unordered.iter().map(Vec::len).sum::<usize>() <= MOST_SORTED).then_some(())?;
        let mut all = Self::unsorted(rules, rule, longest)?;
        for one in &mut all {
            for group in &rules.unordered {
                if one.changed().any(|heap| group.contains(&heap)) {
                    let targets = group.iter().map(|&heap| one.targets[heap].clone());
                    let rising = sorting::rising(targets.collect());
                    (group.iter().rev().zip(rising)).for_each(|(&heap, it)| one.targets[heap] = it);
                }
            }
        }
        Some(all)
    }

    /// What is known once the move is made, about the position and the loop variables.
    pub(crate) fn facts(&self, rules: &Rules) -> Facts {
        let position = Facts::of_position(rules.heaps, &rules.only);
        let target = |term| match term {
            Term::Heap(heap) => Affine::of(&self.targets[heap]),
            Term::Var(_) => None,
        };
        // Unordered targets need meet `only` only once they are sorted.
        let only = match rules.unordered.is_empty() {
            true => &position,
            false => &Facts::of_position(rules.heaps, &Cond::TRUE),
        };
        let after: Vec<_> = (only.0.iter())
            .filter_map(|fact| fact.substituted(&target))
            .collect();
        let mut facts = position.with(&after).given(&self.guard);
        for region in self
            .loops
            .iter()
            .filter_map(|each| Reader::new().turns(each))
        {
            region.split(&mut facts.0, &mut Vec::new());
        }
        facts
    }

    /// Whether it is proved that no coordinate ever grows.
    pub(crate) fn only_lowers(&self, rules: &Rules) -> bool {
        let facts = self.facts(rules);
        self.changed().all(|heap| self.lowers(heap, 0, &facts))
    }

    /// Whether it is proved that the result comes earlier in table order, if it differs at all.
    pub(crate) fn descends(&self, rules: &Rules) -> bool {
        let facts = self.facts(rules);
        if !rules.unordered.is_empty() {
            // Sorting may bring a heap that grows to the front.
            return self.only_lowers(rules);
        }
        let mut open = self
            .changed()
            .take_while(|&heap| !self.lowers(heap, 1, &facts));
        open.all(|heap| self.lowers(heap, 0, &facts))
    }

    /// Whether it is proved that `heap` falls by `least` or more.
    fn lowers(&self, heap: usize, least: i64, facts: &Facts) -> bool {
        let amount = self.amount(heap);
        let known = facts.analysis(&amount).of(&amount);
        let most = Expr::binary(Binary::Sub, Expr::Heap(heap), Expr::int(least));
        let enough = Cond::Compare(Compare::Le, self.targets[heap].clone(), most);
        known.at_least(least) || Region::of(&enough).is_some_and(|it| facts.implies(&it))
    }

    /// What is taken from `heap`.
    pub(crate) fn amount(&self, heap: usize) -> Expr {
        let (analysis, target) = (Analysis::default().inside(&self.loops), &self.targets[heap]);
        let gap = Expr::binary(Binary::Sub, Expr::Heap(heap), target.clone());
        match target {
            Expr::Binary(Binary::Sub, from, amount) if **from == Expr::Heap(heap) => {
                (**amount).clone()
            }
            _ if analysis.of(target).is_defined() => analysis.normal(&gap),
            _ => gap,
        }
    }

    /// Whether it is proved that no turn meets the guard, and that finding so cannot fail.
    fn has_no_turn(&self) -> bool {
        let clauses = conjuncts(&self.guard).into_iter();
        let plain = clauses.take_while(|it| Region::of(it).is_some());
        let fails = Region::of(&Cond::all(plain.cloned().collect()).negated());
        let mut facts = Facts::default();
        self.loops.iter().all(|each| {
            let turns = Reader::new().turns(each);
            turns
                .map(|it| it.split(&mut facts.0, &mut Vec::new()))
                .is_some()
        }) && fails.is_some_and(|it| facts.implies(&it))
    }

    /// The coordinates that are assigned.
    pub(crate) fn changed(&self) -> impl Iterator<Item = usize> {
        (0..self.targets.len()).filter(|&heap| self.targets[heap] != Expr::Heap(heap))
    }
}

struct Writer<'a> {
    rule: &'a Rule,
    heaps: usize,
    longest: usize,
    /// What the position must meet for the loops to have the turns in hand.
    tests: Vec<Cond>,
    turns_left: usize,
    moves: Vec<Move>,
}

impl Writer<'_> {
    /// Writes out `loops`, inside the loops `kept` and with the variables that `known` knows.
    fn turn(&mut self, loops: &[Loop], kept: &[Loop], known: &Simplifier) -> Option<()> {
        self.turns_left = self.turns_left.checked_sub(1)?;
        let Some((outer, inner)) = loops.split_first() else {
            return self.action(kept, &mut known.clone());
        };
        let items = known.clone().items(&outer.items);
        let longest = if matches!(items, Items::Range(..)) {
            self.longest
        } else {
            MOST
        };
        if let Some(cases) = self.cases(&items, kept) {
            let mut cases = cases.into_iter().filter(|it| it.0 != Cond::FALSE);
            return cases.try_for_each(|(test, item)| {
                self.tests.push(test);
                self.turn(inner, kept, &known.clone().with(outer.var, item))?;
                self.tests.pop().map(drop)
            });
        }
        let list = listed(&items, longest)
            .filter(|list| list.iter().all(|item| Affine::of(item).is_some()));
        let Some(list) = list else {
            return self.turn(
                inner,
                &[
                    kept,
                    &[Loop {
                        var: outer.var,
                        items,
                    }],
                ]
                .concat(),
                known,
            );
        };
        list.into_iter()
            .try_for_each(|item| self.turn(inner, kept, &known.clone().with(outer.var, item)))
    }

    /// The few constants that may be among some `items`, as in `[i for i in 1..n if x[i] > 0]`, each with a linear test for that.
    fn cases(&self, items: &Items, outer: &[Loop]) -> Option<Vec<(Cond, Expr)>> {
        // The tests go first in the guard, where they would change which outer ranges it protects.
        outer
            .iter()
            .try_for_each(|it| Reader::new().turns(it).map(drop))?;
        let cases = match items {
            Items::Each { loops, guard, item } if let [each] = &loops[..] => {
                let case = |turn: Expr| {
                    let mut known = Simplifier::default().with(each.var, Expr::int(turn.as_i64()?));
                    Some((known.cond(guard), known.expr(item)))
                };
                let turns = listed(&each.items, self.heaps)?.into_iter();
                turns.map(case).collect::<Option<Vec<_>>>()?
            }
            // Such an end is small only if it is a count.
            Items::Range(first, last @ Expr::Binary(Binary::Add, ..))
                if Affine::of(last).is_none() =>
            {
                let most = Analysis::default().inside(outer).of(last).most?;
                let all = Items::Range(first.clone(), Expr::Const(most));
                let case = |it: Expr| (Cond::Compare(Compare::Le, it.clone(), last.clone()), it);
                listed(&all, self.heaps)?.into_iter().map(case).collect()
            }
            _ => return None,
        };
        let is_plain =
            |(test, item): &(Cond, Expr)| Region::of(test).is_some() && item.as_i64().is_some();
        (!cases.is_empty() && cases.iter().all(is_plain)).then_some(cases)
    }

    fn action(&mut self, loops: &[Loop], known: &mut Simplifier) -> Option<()> {
        let targets = (0..self.heaps).map(Expr::Heap).collect();
        let mut pass = Move {
            loops: loops.to_vec(),
            guard: known.cond(&self.rule.guard),
            targets,
        };
        if pass.guard == Cond::FALSE {
            return Some(());
        }
        pass.guard = Cond::all(self.tests.clone()).and(pass.guard);
        let count = self.heaps;
        let coordinate = |heap: Expr| {
            usize::try_from(heap.as_i64()?)
                .ok()
                .filter(|&heap| heap < count)
        };
        match &self.rule.action {
            Action::Move(assigns) => {
                let mut assigned = vec![false; count];
                for assign in assigns {
                    let heap = coordinate(known.expr(&assign.heap))?;
                    if std::mem::replace(&mut assigned[heap], true) {
                        // That is an error, unless a guard such as `x[i] > x[j]` rules it out.
                        return pass.has_no_turn().then_some(());
                    }
                    pass.targets[heap] = known.expr(&assign.value);
                }
                self.push(pass)
            }
            Action::Lower {
                least,
                most,
                heaps,
                by,
            } => {
                let heaps = listed(&known.items(heaps), MOST)?
                    .into_iter()
                    .map(coordinate);
                let mut heaps: Vec<_> = heaps.collect::<Option<_>>()?;
                heaps.sort_unstable();
                heaps.dedup();
                let (least, most) = (known.expr(least).as_i64()?, known.expr(most).as_i64()?);
                let by = by.as_ref().map(|by| known.expr(by));
                let mut counts = least.max(1)..=most.min(heaps.len() as i64);
                counts.try_for_each(|count| self.lower(&pass, &heaps, count as usize, by.as_ref()))
            }
            Action::Split(_) => None,
        }
    }

    /// Extends `start` by every way to lower `count` of `heaps`.
    fn lower(
        &mut self,
        start: &Move,
        heaps: &[usize],
        count: usize,
        by: Option<&Expr>,
    ) -> Option<()> {
        if count == 0 {
            return self.push(start.clone());
        }
        (0..=heaps.len() - count).try_for_each(|place| {
            let (heap, mut lowered) = (heaps[place], start.clone());
            let amount = by.cloned().unwrap_or_else(|| {
                let var = SPARE_VAR + heap;
                lowered.loops.push(Loop {
                    var,
                    items: Items::Range(Expr::int(1), Expr::Heap(heap)),
                });
                Expr::Var(var)
            });
            lowered.targets[heap] = Expr::binary(Binary::Sub, Expr::Heap(heap), amount);
            self.lower(&lowered, &heaps[place + 1..], count - 1, by)
        })
    }

    fn push(&mut self, written: Move) -> Option<()> {
        (self.moves.len() < MOST).then(|| self.moves.push(written))
    }
}
