//! The sieve for rules that are not plain: slanted moves may have offsets and guards, `only` may
//! remove positions, and `stop` may end the game near the origin.
//!
//! A P-position sends each move ahead to the first row that it serves. There a ray takes its line
//! and a jump bars its column. A taken line bars a position only where the ray's guard holds, so the
//! search leaps to the end of the run or of the guard's answer, whichever is nearer. A guard that
//! asks for remainders has one answer for a whole class of columns, and the classes are searched apart.

use super::guard::{Guard, Guards};
use super::output::Listing;
use super::rows::Slant;
use super::taken::Marks;
use super::{Pair, SLAB_ROWS};
use crate::compile::scalar::Env;
use crate::error::Result;
use crate::formula::Cond;
use crate::shape::{Ray, Rays, Shape};
use crate::solve::rays::convex::low_bits;
use crate::solve::{Kernel, Outlet, Run, Task};
use crate::table::{Flow, Stored, Values};

/// The largest heap of a position that `only` may remove under misère play. Beside such a position
/// the rules as written tell whether there is a move.
const LARGEST_HOLE: u64 = 64;

pub(super) struct Relatives<'a> {
    task: Task<'a>,
    max: Pair,
    /// The step and the guard of each set of lines.
    slants: Vec<(Pair, Guard)>,
    moves: Vec<Move>,
    /// The positions that exist, and those of them that `stop` does not end the game at.
    exists: Guard,
    goes_on: Guard,
    /// `stop` holds only where both heaps are less than this.
    corner: u64,
    classes: u64,
    ask_each: bool,
}

/// A jump, or the first vector of a ray. It lowers the first heap.
struct Move {
    take: Pair,
    /// Where it may land.
    landing: Guard,
    kind: Kind,
}

enum Kind {
    /// With its place among the slants.
    Ray(usize),
    Jump(Guard),
}

impl<'a> Relatives<'a> {
    /// For moves on two heaps that include both axis rays, plain.
    pub fn new(task: Task<'a>, shape: &Shape<'_>, all: &Rays, max: Pair) -> Option<Self> {
        let (rules, mut guards) = (task.rules, Guards::new());
        let only_lowers = all.computed.is_empty() && all.vectors().flatten().all(|&it| it >= 0);
        (only_lowers && rules.block.is_none()).then_some(())?;
        if rules.misere {
            let holes = shape.corner(&rules.only.clone().negated())?;
            (holes <= LARGEST_HOLE).then_some(())?;
        }
        let pair = |vector: &[i64]| [vector[0] as u64, vector[1] as u64];
        let (mut slants, mut known, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        for ray in &all.rays {
            let Ray { step, guard, .. } = ray;
            let on_axis = |heap: usize| ray.offset[heap] == 0 && step[heap] == 0;
            if on_axis(0) || on_axis(1) {
                // An axis ray allows it anyway.
                guards.read_aside(guard)?;
                continue;
            }
            (step[0] > 0).then_some(())?;
            let place = known.iter().position(|it| *it == (step, guard));
            if place.is_none() {
                known.push((step, guard));
                slants.push((pair(step), guards.read(guard)?));
            }
            moves.push(Move {
                // A first vector that stays in its row is left to the axis ray.
                take: pair(&ray.take((ray.offset[0] == 0).into())?),
                landing: Guard::of_forms(&ray.landing),
                kind: Kind::Ray(place.unwrap_or(slants.len() - 1)),
            });
        }
        for jump in &all.jumps {
            moves.push(Move {
                take: pair(&jump.take),
                landing: Guard::of_forms(&[]),
                kind: Kind::Jump(guards.read_aside(&jump.guard)?),
            });
        }
        moves.retain(|it| it.take[0] > 0 && task.board.contains(&it.take));
        let goes_on = Cond::all(vec![rules.only.clone(), rules.stop.clone().negated()]);
        Some(Self {
            task,
            max,
            slants,
            moves,
            exists: guards.read(&rules.only)?,
            goes_on: guards.read(&goes_on)?,
            corner: shape.corner(&rules.stop)?,
            classes: guards.classes,
            ask_each: guards.ask_each,
        })
    }

    /// How many rows ahead moves are kept for: a power of two.
    fn ring(&self) -> u64 {
        let longest = self.moves.iter().map(|it| it.take[0]).max();
        (longest.unwrap_or(0) + 1).next_power_of_two()
    }
}

impl Kernel for Relatives<'_> {
    fn name(&self) -> &'static str {
        "sieve"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Outcome, Values::PList]
    }

    fn memory(&self) -> u64 {
        let slants = (self.slants.iter()).map(|(step, _)| Slant::memory(*step, self.max));
        let senders = self.ring() + self.corner * self.corner.min(self.ring());
        let rest = [
            Marks::memory(self.max[1]).saturating_mul(self.classes),
            senders.saturating_mul(32 * self.moves.len() as u64 + 88),
            Listing::memory(self.task) + 32 * self.corner,
        ];
        slants.chain(rest).fold(0, u64::saturating_add)
    }

    /// The stored P-positions are sent ahead again, which needs no search.
    fn state(&self) -> u64 {
        0
    }

    fn work(&self) -> f64 {
        let [rows, columns] = self.max.map(|it| it as f64 + 1.0);
        let asked = if self.ask_each { columns / 8.0 } else { 0.0 };
        let search = (self.classes as f64 + asked) * (20 + 20 * self.slants.len()) as f64;
        // The more rays share a slant, the sooner its lines are taken and the fewer rows have a P-position.
        let jumps = (self.moves.iter()).filter(|it| matches!(it.kind, Kind::Jump(_)));
        rows * (search + (20 * self.slants.len() + 10 * jumps.count()) as f64)
    }

    fn start(&self) -> Box<dyn Run + '_> {
        let classes = self.classes;
        let columns = |class| Marks::but_for(class, classes, self.max[1]);
        let slants = self.slants.iter();
        let rows = Rows {
            kernel: self,
            x: 0,
            columns: (0..classes).map(columns).collect(),
            lowest: (0..classes).collect(),
            slants: slants
                .map(|(step, _)| Slant::new(*step, self.max))
                .collect(),
            ahead: vec![Vec::new(); self.ring() as usize],
            barred: Vec::new(),
            next: Vec::new(),
            env: Env::new(),
        };
        Box::new(RelativesRun {
            rows,
            output: Listing::new(self.task.board, self.task.values),
            slab: Vec::new(),
            last_stored: None,
        })
    }
}

struct RelativesRun<'a> {
    rows: Rows<'a>,
    output: Listing<'a>,
    slab: Vec<Pair>,
    last_stored: Option<Pair>,
}

impl Run for RelativesRun<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let (rows, slab) = (&mut self.rows, &mut self.slab);
        let &Relatives { max, corner, .. } = rows.kernel;
        if rows.x > max[0] || rows.x >= corner && rows.lowest.iter().all(|&y| y > max[1]) {
            return self.output.finish(out).map(|()| Flow::Stop);
        }
        slab.clear();
        let end = (rows.x + SLAB_ROWS).min(max[0] + 1);
        while rows.x < end && slab.len() < SLAB_ROWS as usize {
            rows.solve(slab)?;
        }
        let stored = slab.partition_point(|&it| Some(it) <= self.last_stored);
        self.output.push(&slab[stored..], out)?;
        Ok(Flow::Continue)
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        Some(self.output.steps())
    }

    /// A row of the corner has several P-positions and may be stored in part, so it is solved again.
    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        let (rows, corner) = (&mut self.rows, &mut self.slab);
        self.output.rebuild(stored, |position @ [x, _]| {
            self.last_stored = Some(position);
            while rows.x < x.min(rows.kernel.corner) {
                corner.clear();
                rows.solve(corner)?;
            }
            if x >= rows.kernel.corner {
                (rows.x..x).for_each(|_| rows.pass(&[]));
                rows.pass(&[position]);
            }
            Ok(())
        })
    }
}

/// The walk down the rows.
struct Rows<'a> {
    kernel: &'a Relatives<'a>,
    /// The next row.
    x: u64,
    /// For each class: the columns that have a P-position or are of another, and the first of the rest.
    columns: Vec<Marks>,
    lowest: Vec<u64>,
    slants: Vec<Slant>,
    /// For the rows to come, in a ring: the moves that reach a P-position, and from which column.
    ahead: Vec<Vec<(&'a Move, u64)>>,
    /// The columns of the next row from which a jump wins.
    barred: Vec<u64>,
    /// For each class, the column that its search has come to.
    next: Vec<u64>,
    env: Env,
}

impl Rows<'_> {
    /// Adds the next row's P-positions to `found`, and moves on.
    #[inline(always)]
    fn solve(&mut self, found: &mut Vec<Pair>) -> Result<()> {
        let (kernel, x, first) = (self.kernel, self.x, found.len());
        let mut end = kernel.max[1] + 1;
        if x < kernel.corner && !kernel.task.rules.misere {
            let env = &mut self.env;
            let row = (0..end.min(kernel.corner)).map(|y| [x, y]);
            found.extend(
                row.filter(|&it| kernel.exists.at(it, env).0 && !kernel.goes_on.at(it, env).0),
            );
            end = found.get(first).map_or(end, |stop| stop[1]);
        }
        if let Some(y) = self.search(end)? {
            found.insert(first, [x, y]);
        }
        self.pass(&found[first..]);
        Ok(())
    }

    /// The first column before `end` where the game goes on and no move wins.
    #[inline(always)]
    fn search(&mut self, end: u64) -> Result<Option<u64>> {
        self.next.clone_from(&self.lowest);
        for steps in 1_u64.. {
            let class = (0..self.next.len()).min_by_key(|&class| self.next[class]);
            let Some(class) = class.filter(|&class| self.next[class] < end) else {
                break;
            };
            let y = self.next[class];
            let after = self.leap(class, y);
            if after == y && !(self.kernel.task.rules.misere && self.is_stuck(y)?) {
                return Ok(Some(y));
            }
            self.next[class] = self.columns[class].next_clear(after.clamp(y + 1, end));
            if steps % 1024 == 0 {
                self.kernel.task.context.proceed()?;
            }
        }
        Ok(None)
    }

    /// The free column `y` if nothing bars it, or else a later one before which all of its class is barred.
    #[inline(always)]
    fn leap(&mut self, class: usize, y: u64) -> u64 {
        let (position, env) = ([self.x, y], &mut self.env);
        if let (false, until) = self.kernel.goes_on.at(position, env) {
            return until;
        }
        let (mut barred, mut after) = (self.columns[class].window(y), y);
        for (slant, (_, guard)) in self.slants.iter().zip(&self.kernel.slants) {
            let line = y + slant.offset;
            let taken = slant.lines.window(line);
            if taken != 0
                && let (true, until) = guard.at(position, env)
            {
                barred |= taken & low_bits(until - y);
                if taken == !0 {
                    after = after.max(until.min(slant.lines.next_absent(line) - slant.offset));
                }
            }
        }
        for column in &self.barred {
            let distance = column.wrapping_sub(y);
            barred |= u64::from(distance < 64) << (distance % 64);
        }
        after.max(y + u64::from(barred.trailing_ones()))
    }

    /// Whether there is no move from this column of the next row.
    fn is_stuck(&mut self, y: u64) -> Result<bool> {
        let (Relatives { task, exists, .. }, x) = (self.kernel, self.x);
        let neighbours = [
            x.checked_sub(1).map(|x| [x, y]),
            y.checked_sub(1).map(|y| [x, y]),
        ];
        let mut is_stuck =
            !(neighbours.into_iter().flatten()).any(|it| exists.at(it, &mut self.env).0);
        if is_stuck {
            task.rules.options(&[x, y], |_| {
                is_stuck = false;
                Ok(())
            })?;
        }
        Ok(is_stuck)
    }

    /// Moves on from the next row, which has these P-positions.
    #[inline(always)]
    fn pass(&mut self, found: &[Pair]) {
        let (kernel, env, last) = (self.kernel, &mut self.env, self.ahead.len() - 1);
        for &position @ [x, y] in found {
            let class = match self.lowest.len() {
                1 => 0,
                classes => y as usize % classes,
            };
            self.columns[class].insert(y, 1);
            self.lowest[class] = self.columns[class].next_clear(self.lowest[class]);
            for each in &kernel.moves {
                let column = y + each.take[1];
                if column <= kernel.max[1] && each.landing.at(position, env).0 {
                    self.ahead[(x + each.take[0]) as usize & last].push((each, column));
                }
            }
        }
        self.x += 1;
        self.slants.iter_mut().for_each(Slant::next_row);
        self.barred.clear();
        let arrived = &mut self.ahead[self.x as usize & last];
        for &(each, column) in &*arrived {
            match &each.kind {
                Kind::Ray(slant) => {
                    let Slant { lines, offset, .. } = &mut self.slants[*slant];
                    if !lines.run_holds(column + *offset) {
                        lines.insert(column + *offset);
                    }
                }
                Kind::Jump(guard) if guard.at([self.x, column], env).0 => self.barred.push(column),
                Kind::Jump(_) => {}
            }
        }
        arrived.clear();
    }
}
