//! Reads subtraction sets: from rays and jumps where the rule is made of those, and otherwise by
//! listing its amounts, such as the squares or the primes.

use super::{HEAP, OneHeap};
use crate::context::Context;
use crate::formula::{Analysis, Compare, Cond, Evaluator, Expr, Items, Leaf};
use crate::shape::normal::{Case, Risk, take};
use crate::shape::{Affine, Facts, Jump, Move, Ray, Rays, Region, Shape, conjuncts, family};

/// The most runs that a set may have.
const MOST_RUNS: usize = 1 << 24;
/// An amount leaves room to add heaps to it.
const LARGEST_AMOUNT: usize = 1 << 62;

impl OneHeap {
    /// Adds the moves that leave one heap, and gives the places of the rules that are no fixed set.
    pub(super) fn read_takes(
        &mut self,
        shape: &Shape<'_>,
        max: u64,
        context: &Context,
    ) -> Vec<usize> {
        let normal = shape.normal();
        let mut as_written = normal.risky(Risk::Any);
        // Numbers grow with the heap, so those of the largest show whether one passes the limit.
        let sized = normal.risky(Risk::Size).into_iter();
        let sized = sized
            .filter(|it| !as_written.contains(it))
            .map(|it| &normal.written[it]);
        let failing = sized.filter(|it| it.moves.targets.len() == 1 && !has_values(&it.moves, max));
        let failing = Vec::from_iter(failing.map(|it| it.rule));
        let whole = if max == 0 { MOST_RUNS as i64 } else { 0 };
        for case in normal.cases.iter().filter(|it| it.targets.len() == 1) {
            let read = |it: &mut Self| {
                (case.check == Cond::TRUE).then_some(())?;
                it.attempt(|it| it.read_run(case))
                    .or_else(|| {
                        it.attempt(|it| {
                            it.read_rays(family::read(case, &normal.atoms, &shape.rules)?, max)
                        })
                    })
                    .or_else(|| it.read_small(case, shape))
                    .or_else(|| {
                        it.attempt(|it| it.list(&normal.to_move(case, whole)?, max, context))
                    })
            };
            let is_wanted = case.sources.iter().any(|it| !as_written.contains(it));
            if is_wanted && read(self).is_none() {
                as_written.extend(&case.sources);
            }
        }
        let written = as_written.into_iter().map(|it| &normal.written[it]);
        let takes = written.filter(|it| it.moves.targets.len() == 1);
        let unread = takes.filter(|it| self.list(&it.moves, max, context).is_none());
        unread.map(|it| it.rule).chain(failing).collect()
    }

    /// Undoes whatever `read` adds, if it fails.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = (
            self.takes.len(),
            self.takes.last().cloned(),
            self.settled,
            self.finite,
        );
        read(self).or_else(|| {
            self.takes.truncate(before.0.saturating_sub(1));
            self.takes.extend(before.1);
            (self.settled, self.finite) = (before.2, before.3);
            None
        })
    }

    /// Adds a case that is just a range of constants, which would be slow to list when it is long.
    fn read_run(&mut self, case: &Case) -> Option<()> {
        let amount = Affine::term(take(0));
        let is_bound = |it: &&Affine| it.terms().all(|(term, _)| term == take(0));
        let mut others = case.limits.iter().filter(|it| !is_bound(it));
        (case.has_take(0) && others.all(|it| *it == case.targets[0])).then_some(())?;
        let bounds = Facts(case.limits.iter().filter(is_bound).cloned().collect());
        let (first, last) = bounds.bounds(&amount);
        // A longer loop is an error, which the solver must meet.
        let last = last.filter(|&last| last <= Evaluator::MAX_TURNS as i64)?;
        let first = first.filter(|&first| first >= 0)?.max(1);
        self.takes
            .extend((first <= last).then(|| first as usize..last as usize + 1));
        Some(())
    }

    /// Passes over a case that only small heaps have, such as the last token of an octal digit 1.
    fn read_small(&mut self, case: &Case, shape: &Shape<'_>) -> Option<()> {
        let facts = shape.normal().atoms.facts_of(case);
        (shape.normal().risk(case) == Risk::None && facts.ensures(&case.amount(0)?))
            .then_some(())?;
        self.settle(|large| facts.with(large).is_empty().then_some(()))
    }

    fn read_rays(&mut self, Rays { rays, jumps, .. }: Rays, max: u64) -> Option<()> {
        for Jump { take, guard } in jumps.iter().filter(|it| it.take != [0]) {
            let amount = usize::try_from(take[0]).ok()?;
            if self.allows(guard, amount)? {
                self.push(amount)?;
            }
        }
        for Ray {
            offset,
            step,
            guard,
            landing,
        } in &rays
        {
            // A ray that must leave something is no subtraction set: its amounts depend on the heap.
            landing.is_empty().then_some(())?;
            let first = usize::try_from(offset[0]).ok().filter(|&first| first > 0)?;
            if !self.allows(guard, first)? {
                continue;
            }
            self.finite = false;
            match usize::try_from(step[0]).ok()? {
                1 => self.takes.push(first..usize::MAX),
                step => (first..=max as usize)
                    .step_by(step)
                    .try_for_each(|amount| self.push(amount))?,
            }
        }
        Some(())
    }

    /// Whether `guard` holds at all large heaps of at least `amount`, or at none.
    fn allows(&mut self, guard: &Cond, amount: usize) -> Option<bool> {
        if *guard == Cond::TRUE {
            return Some(true);
        }
        let fits = Facts(vec![Affine::term(HEAP).shifted(-(amount as i64))?]);
        self.eventually(&fits, &Region::of(guard)?)
    }

    /// Lists the amounts at the largest heap. Each must be allowed at the least heap that it fits,
    /// and by their form the rule's conditions can only ease as the heap grows.
    fn list(&mut self, written: &Move, max: u64, context: &Context) -> Option<()> {
        let amount = &Some(written.amount(0)).filter(|it| !it.mentions(&Leaf::is_heap))?;
        let mut conditions = Vec::new();
        let mut open = false;
        for each in written
            .loops
            .iter()
            .filter(|each| each.items.mentions(&Leaf::is_heap))
        {
            self.finite = false;
            conditions.push(match &each.items {
                Items::Range(first, last) if !first.mentions(&Leaf::is_heap) => {
                    Cond::Compare(Compare::Le, Expr::Var(each.var), last.clone())
                }
                Items::Open { start, until }
                    if !start.mentions(&Leaf::is_heap) && written.loops.len() == 1 =>
                {
                    open = true;
                    (**until).clone().negated()
                }
                _ => return None,
            });
        }
        let (guards, fixed): (Vec<_>, Vec<_>) = conjuncts(&written.guard)
            .into_iter()
            .partition(|cond| cond.mentions(&Leaf::is_heap));
        let analysis = Analysis::default().inside(&written.loops);
        conditions.extend(guards.into_iter().cloned());
        conditions
            .iter()
            .all(|cond| {
                analysis.trend_of_truth(cond, Leaf::Heap(0)).never_falls
                    && analysis.of(&cond.clone().counted()).is_defined()
            })
            .then_some(())?;

        let mut last = 0;
        let mut turn = |at: &mut Evaluator| -> Option<()> {
            context.proceed().ok()?;
            let is_kept = fixed
                .iter()
                .try_fold(true, |kept, cond| Some(kept && at.truth(cond).ok()?))?;
            if !is_kept && !open {
                return Some(());
            }
            let amount = at.number(amount).ok()?.as_u64()?;
            // An open range ends at the first amount that is too large, which hides smaller ones.
            (!open || std::mem::replace(&mut last, amount) <= amount).then_some(())?;
            if !is_kept || amount == 0 || amount > max && !self.finite {
                return Some(());
            }
            let heap = [amount];
            let mut least = Evaluator::new(&heap);
            for each in &written.loops {
                least.set(each.var, at.number(&Expr::Var(each.var)).ok()?);
            }
            conditions
                .iter()
                .try_for_each(|cond| least.truth(cond).ok()?.then_some(()))?;
            self.push(
                usize::try_from(amount)
                    .ok()
                    .filter(|&amount| amount < LARGEST_AMOUNT)?,
            )
        };
        let heap = [max];
        let listed =
            Evaluator::new(&heap).for_each(&written.loops, &mut |at| Ok(turn(at).is_some()));
        listed.ok()?.then_some(())
    }

    fn push(&mut self, amount: usize) -> Option<()> {
        match self.takes.last_mut() {
            Some(run) if run.end == amount => run.end += 1,
            _ => self.takes.push(amount..amount + 1),
        }
        (self.takes.len() <= MOST_RUNS).then_some(())
    }
}

/// Whether every formula of a move has a value at this heap.
fn has_values(written: &Move, heap: u64) -> bool {
    let position = [heap];
    let turns =
        Evaluator::new(&position).for_each_passing(&written.loops, &written.guard, &mut |at| {
            at.number(&written.targets[0]).map(|_| true)
        });
    turns.is_ok()
}
