//! The view of the moves as rays and jumps.

use std::collections::BTreeSet;

use super::normal::Risk;
use super::{Affine, Cause, Move, Read, Region, Shape, blame, conjuncts, family, moves};
use crate::formula::{Analysis, Cond};
use crate::game::Rules;

/// The most rays and computed moves. Each costs time at every position, so more are no gain.
const MOST_RAYS: usize = 1 << 10;
/// The most cases of an `only` or a `stop`. Each costs time in every row.
const MOST_CASES: usize = 32;
const NOT_PLAIN: &str = "some moves are guarded, restricted or raise a heap";

/// Every move of a game, as rays, jumps and computed moves. `only`, `stop` and the rest stay in the rules.
///
/// A vector is what a move takes, so a negative entry raises its coordinate. No vector is zero.
/// A guard speaks of the position before the move. It may fail to evaluate where the rule as written
/// never reaches it: there it counts as false, if [`Rules::options`] succeeds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rays {
    pub rays: Vec<Ray>,
    pub jumps: Vec<Jump>,
    /// Moves without loops to computed targets, such as `n = n // 2`, that raise no coordinate.
    pub computed: Vec<Move>,
    /// The places of the rules that raise a coordinate.
    pub raising: Vec<usize>,
}

/// Takes `offset + k * step`, for any k from 0 up. In a plain ray the two are equal.
///
/// `step` has a positive entry, and no entries of the two have opposite signs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ray {
    pub offset: Vec<i64>,
    pub step: Vec<i64>,
    pub guard: Cond,
    /// Forms in the target's coordinates that must be at least 0, as when a heap may not be emptied.
    pub landing: Vec<Affine>,
}

/// Takes one vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Jump {
    pub take: Vec<i64>,
    pub guard: Cond,
}

/// Rules made of plain rays and jumps, with no guard, `only`, `stop` or `block`. They may be misère.
///
/// Each vector is what a move takes: no entry is negative and one at least is positive.
/// Both lists are sorted and without repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    /// Any positive multiple of one of these may be taken.
    pub rays: Vec<Vec<u64>>,
    /// One of these may be taken.
    pub jumps: Vec<Vec<u64>>,
}

impl Lines {
    pub(crate) fn of(rules: &Rules) -> Option<Self> {
        // The first test is far the quicker.
        let shape = Shape::of(rules);
        shape.unrestricted().and_then(|()| shape.lines()).ok()
    }
}

impl Shape<'_> {
    pub(crate) fn lines(&self) -> Read<Lines> {
        let lines = self.plain_moves()?;
        Cause::Family.unless(self.unrestricted().is_ok(), NOT_PLAIN)?;
        Ok(lines)
    }

    /// The same, but `only` and `stop` may be linear. With the cases in which the first fails, and the second holds.
    pub(crate) fn restricted_lines(&self) -> Read<(Lines, [Vec<Vec<Affine>>; 2])> {
        let (lines, rules) = (self.plain_moves()?, &*self.rules);
        if self.unrestricted().is_ok() {
            return Ok((lines, Default::default()));
        }
        let cases = |cond: &Cond| {
            Region::of(cond)?
                .cases()
                .filter(|it| it.len() <= MOST_CASES)
        };
        let both = Option::zip(cases(&rules.only.clone().negated()), cases(&rules.stop));
        let both = both.filter(|_| !rules.loopy && rules.block.is_none());
        Ok((lines, both.ok_or(Cause::Family.because(NOT_PLAIN))?.into()))
    }

    fn plain_moves(&self) -> Read<Lines> {
        let all = self.rays()?;
        let natural = |vector: &[i64], plain: bool| -> Option<Vec<u64>> {
            let entry = |&entry| u64::try_from(entry).ok().filter(|_| plain);
            vector.iter().map(entry).collect()
        };
        let rays = all.rays.iter().map(|it| natural(&it.step, it.is_plain()));
        let jumps = (all.jumps.iter()).map(|it| natural(&it.take, it.guard == Cond::TRUE));
        let lines =
            Option::zip(rays.collect(), jumps.collect()).filter(|_| all.computed.is_empty());
        let (rays, jumps) = lines.ok_or(Cause::Family.because(NOT_PLAIN))?;
        Ok(Lines { rays, jumps })
    }

    /// For each heap whose tokens can be moved: the heap that they go to, or none if they leave.
    pub(crate) fn transfers(&self) -> Read<Vec<Option<Option<usize>>>> {
        let all = self.rays()?;
        let mut exits = vec![None; self.rules.heaps];
        let mut is_transfer = |ray: &Ray| {
            let with = |entry| ray.step.iter().position(|&each| each == entry);
            let changed = ray.step.iter().filter(|&&entry| entry != 0).count();
            ray.is_plain()
                && changed == 1 + usize::from(with(-1).is_some())
                && with(1).is_some_and(|from| exits[from].replace(with(-1)).is_none())
        };
        let only_rays =
            all.jumps.is_empty() && all.computed.is_empty() && self.unrestricted().is_ok();
        let why = "the moves do more than carry each heap's tokens to one place";
        Cause::Family.unless(only_rays && all.rays.iter().all(&mut is_transfer), why)?;
        Ok(exits)
    }
}

impl Rays {
    /// The rays come sorted by step, and the jumps by what they take.
    pub(super) fn read(shape: &Shape<'_>) -> Read<Self> {
        let (normal, rules) = (shape.normal(), &*shape.rules);
        let is_computed = |it: &Move| {
            it.targets.len() == rules.heaps && it.loops.is_empty() && it.only_lowers(rules)
        };
        // Moves with a check are kept apart, so that no other covers them and hides an error.
        let (mut all, mut checked) = (Self::default(), Self::default());
        let mut unread = BTreeSet::from_iter(normal.unread.iter().copied());
        let mut as_written = normal.risky(Risk::Size);
        for case in normal
            .cases
            .iter()
            .filter(|it| normal.risk(it) == Risk::None)
        {
            if normal.rules(case).all(|rule| unread.contains(&rule)) {
                continue;
            }
            let (is_checked, is_split) =
                (case.check != Cond::TRUE, case.targets.len() > rules.heaps);
            let moves = |it: &Self| it.vectors().flatten().any(|&entry| entry != 0);
            let read = (!is_split)
                .then(|| family::read(case, &normal.atoms, rules))
                .flatten();
            let written = || case.sources.iter().map(|&it| &normal.written[it].moves);
            if let Some(part) = read.filter(|it| !is_checked || moves(it)) {
                if part.vectors().flatten().any(|&entry| entry < 0) {
                    all.raising.extend(normal.rules(case));
                }
                (if is_checked { &mut checked } else { &mut all }).add(part);
            } else if written().all(is_computed) {
                as_written.extend(&case.sources);
            } else {
                let loopless = normal.atoms.vars(case).is_empty() && !is_checked;
                match loopless
                    .then(|| normal.to_move(case, 0))
                    .flatten()
                    .filter(is_computed)
                {
                    Some(computed) => all.computed.push(computed),
                    None => unread.extend(normal.rules(case)),
                }
            }
            if all.rays.len() + all.computed.len() + as_written.len() > MOST_RAYS
                || all.jumps.len() > moves::MOST
            {
                unread.extend(normal.rules(case));
            }
        }
        for written in as_written.into_iter().map(|it| &normal.written[it]) {
            match is_computed(&written.moves) && all.computed.len() < MOST_RAYS {
                true => all.computed.push(written.moves.clone()),
                false => unread.extend([written.rule]),
            }
        }
        blame(unread, "made of rays and jumps")?;
        all.tidy();
        checked.tidy();
        all.add(checked);
        Ok(all)
    }

    fn add(&mut self, more: Self) {
        self.rays.extend(more.rays);
        self.jumps.extend(more.jumps);
    }

    /// Makes one ray of those that take turns, as the odd and the even amounts do.
    fn interleave(&mut self) {
        let finer = |ray: &Ray, parts: i64| {
            ray.step
                .iter()
                .all(|entry| entry % parts == 0)
                .then_some(())?;
            let step = ray.step.iter().map(|entry| entry / parts).collect();
            let finer = Ray {
                step,
                ..ray.clone()
            };
            let is_there = |offset| {
                self.rays.contains(&Ray {
                    offset,
                    ..ray.clone()
                })
            };
            (1..parts)
                .all(|k| finer.take(k).is_some_and(is_there))
                .then_some(finer)
        };
        let whole = |ray| {
            (2..=self.rays.len() as i64)
                .rev()
                .find_map(|parts| finer(ray, parts))
        };
        // The rays that it is made of go later, as covered.
        self.rays
            .extend(Vec::from_iter(self.rays.iter().filter_map(whole)));
    }

    /// Joins a jump to the ray that starts just after it, and drops whatever a ray already covers.
    fn tidy(&mut self) {
        self.jumps
            .retain(|jump| jump.take.iter().any(|&entry| entry != 0));
        self.jumps.sort_by(|a, b| a.take.cmp(&b.take));
        self.jumps.dedup_by(|later, first| {
            later.take == first.take && unite(&mut first.guard, &later.guard)
        });
        self.rays.sort_by(|a, b| a.key().cmp(&b.key()));
        self.rays.dedup_by(|later, first| {
            later.key() == first.key() && unite(&mut first.guard, &later.guard)
        });
        self.interleave();
        for ray in &mut self.rays {
            while let Some(jump) = self.jumps.iter().find(|jump| ray.follows(jump)) {
                ray.offset.clone_from(&jump.take);
            }
        }
        let mut rays = std::mem::take(&mut self.rays);
        while let Some(ray) = rays.pop() {
            let covers = |other: &Ray| {
                other.covers(&ray.offset, &ray.guard) && multiple(&ray.step, &other.step).is_some()
            };
            if !rays.iter().chain(&self.rays).any(covers) {
                self.rays.push(ray);
            }
        }
        for place in 0..self.rays.len() {
            let ray = &self.rays[place];
            let crossed =
                |other: &Ray| other.step != ray.step && other.covers(&ray.offset, &ray.guard);
            if ray.offset != ray.step
                && self.rays.iter().any(crossed)
                && let Some(next) = ray.take(1)
            {
                self.rays[place].offset = next;
            }
        }
        self.rays.sort_by(|a, b| a.key().cmp(&b.key()));
        self.jumps.retain(|jump| {
            !self
                .rays
                .iter()
                .any(|ray| ray.covers(&jump.take, &jump.guard))
        });
    }

    /// Every step, offset and jump.
    pub(crate) fn vectors(&self) -> impl Iterator<Item = &[i64]> {
        let rays = self
            .rays
            .iter()
            .flat_map(|ray| [&ray.step[..], &ray.offset]);
        rays.chain(self.jumps.iter().map(|jump| &jump.take[..]))
    }
}

impl Ray {
    /// Whether it takes every positive multiple of its step, at every position.
    pub(crate) fn is_plain(&self) -> bool {
        self.offset == self.step && self.guard == Cond::TRUE && self.landing.is_empty()
    }

    /// Its vector number `k`, from 0.
    pub(crate) fn take(&self, k: i64) -> Option<Vec<i64>> {
        let entries = self.offset.iter().zip(&self.step);
        entries
            .map(|(offset, step)| {
                offset
                    .checked_add(step.checked_mul(k)?)
                    .filter(|entry| entry.unsigned_abs() < 1 << 60)
            })
            .collect()
    }

    /// Whether `take` is one of its vectors.
    pub(crate) fn reaches(&self, take: &[i64]) -> bool {
        let gap: Vec<_> = take
            .iter()
            .zip(&self.offset)
            .map(|(take, offset)| take - offset)
            .collect();
        multiple(&gap, &self.step).is_some()
    }

    fn key(&self) -> (&[i64], &[i64], &[Affine]) {
        (&self.step, &self.offset, &self.landing)
    }

    fn covers(&self, take: &[i64], guard: &Cond) -> bool {
        self.reaches(take)
            && self.landing.is_empty()
            && (self.guard == Cond::TRUE || self.guard == *guard)
    }

    fn follows(&self, jump: &Jump) -> bool {
        let mut entries = jump.take.iter().zip(&self.step).zip(&self.offset);
        entries.all(|((take, step), &offset)| {
            take + step == offset && take.signum() * step.signum() >= 0
        }) && jump.guard == self.guard
            && self.landing.is_empty()
    }
}

/// Makes `guard` hold where `other` does too, unless one could fail and so hide the other.
fn unite(guard: &mut Cond, other: &Cond) -> bool {
    let can_unite = guard == other
        || [&*guard, other]
            .iter()
            .all(|it| Analysis::default().is_total(it));
    if can_unite {
        let (a, b) = (conjuncts(guard), conjuncts(other));
        let part = |of: &[&Cond], shared| {
            let wanted = of
                .iter()
                .filter(|it| (a.contains(it) && b.contains(it)) == shared);
            Cond::all(wanted.copied().cloned().collect())
        };
        let either = [part(&a, false), part(&b, false)];
        *guard = match either.contains(&Cond::TRUE) {
            true => part(&a, true),
            false => part(&a, true).and(Cond::any(either.into())),
        };
    }
    can_unite
}

/// The k from 0 up with `vector == k * step`.
fn multiple(vector: &[i64], step: &[i64]) -> Option<i64> {
    let mut pairs = vector.iter().zip(step);
    let times = pairs
        .clone()
        .find_map(|(entry, step)| entry.checked_div(*step))?;
    (times >= 0 && pairs.all(|(&entry, step)| step.checked_mul(times) == Some(entry)))
        .then_some(times)
}
