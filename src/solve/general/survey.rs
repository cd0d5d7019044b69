//! One look at the options of a position: the values they have, and those that have none yet.

use super::grid::{ABSENT, UNKNOWN, ZERO};
use super::{Halt, Shared};
use crate::compile::scalar::{Change, Env, Visit};
use crate::solve::length::Ranks;

/// How many options are marked between checks for an unknown one or an early end.
const BATCH: i64 = 256;

pub(super) struct Survey<'a> {
    shared: &'a Shared<'a>,
    env: Env,
    position: Vec<u64>,
    /// The position's place, if it is in the box.
    index: Option<u64>,
    option: Vec<u64>,
    /// `marks[cell] == stamp` if an option holds `cell`. The last stands for all greater cells.
    marks: Vec<u8>,
    stamp: u8,
    /// If cells are ranks, the best among the options takes the place of the marks.
    ranks: Option<Ranks>,
    best: u32,
    /// The coordinates of the options that are P, when `block` needs them counted.
    p_options: Vec<u64>,
    /// The coordinates of the options with no value yet.
    pub unknown: Vec<u64>,
    /// How long `unknown` may grow.
    room: usize,
    halt: Option<Halt>,
    /// Counts single options. Each time it wraps round, it is time to see if the work is cancelled.
    pulse: u16,
}

impl<'a> Survey<'a> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            shared,
            env: Env::new(),
            position: Vec::new(),
            index: None,
            option: Vec::new(),
            marks: vec![0; if shared.grundy { 256 } else { 32 }],
            stamp: 0,
            ranks: Ranks::of(shared.task),
            best: ABSENT,
            p_options: Vec::new(),
            unknown: Vec::new(),
            room: 0,
            halt: None,
            pulse: 0,
        }
    }

    pub(super) fn start(&mut self, position: &[u64], index: Option<u64>, room: usize) {
        self.position.clear();
        self.position.extend(position);
        (self.index, self.room, self.best) = (index, room, ABSENT);
        self.p_options.clear();
        self.unknown.clear();
        if self.stamp == u8::MAX {
            self.marks.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// The position's cell. If there is none, solve what is `unknown` and look again.
    pub(super) fn finish(&mut self) -> Result<Option<u32>, Halt> {
        if let Some(halt) = self.halt.take() {
            return Err(halt);
        }
        if !self.unknown.is_empty() && !self.decided() {
            return Ok(None);
        }
        if let Some(ranks) = self.ranks {
            return Ok(Some(ranks.checked(ranks.after(self.best))?));
        }
        let (rules, stamp) = (self.shared.task.rules, self.stamp);
        let values = &self.marks[ZERO as usize..];
        let value = match rules.block {
            Some(most) => {
                let mut distinct: Vec<_> = self.p_options.chunks(rules.heaps).collect();
                distinct.sort_unstable();
                distinct.dedup();
                usize::from(distinct.len() as u64 > most)
            }
            None if values[0] != stamp => usize::from(rules.misere && !values.contains(&stamp)),
            None if !self.shared.grundy => 1,
            None => {
                let full = |chunk: &&[u8; 32]| **chunk == [stamp; 32];
                let skipped = 32 * values.as_chunks().0.iter().take_while(full).count();
                skipped
                    + values[skipped..]
                        .iter()
                        .take_while(|&&mark| mark == stamp)
                        .count()
            }
        };
        if value + 1 >= values.len() {
            self.marks.resize(2 * self.marks.len(), 0);
            return Ok(None);
        }
        Ok(Some(ZERO + value as u32))
    }

    /// Whether an option is P, and that is all there is to know.
    #[inline(always)]
    fn decided(&self) -> bool {
        self.shared.stops_early && self.marks[ZERO as usize] == self.stamp
    }

    /// Whether a cell has been marked that only [`Self::one_by_one`] deals with. Clears that mark.
    #[inline(always)]
    fn needs_care(&mut self) -> bool {
        let counted = if self.shared.task.rules.block.is_some() {
            ZERO
        } else {
            UNKNOWN
        };
        let marked = [UNKNOWN, counted].map(|cell| self.marks[cell as usize] == self.stamp);
        if marked != [false; 2] {
            (self.marks[UNKNOWN as usize], self.marks[counted as usize]) = (0, 0);
        }
        marked != [false; 2]
    }

    #[inline(always)]
    fn mark(&mut self, cell: u32) {
        self.best = self.best.max(cell);
        let place = (cell as usize).min(self.marks.len() - 1);
        self.marks[place] = self.stamp;
    }

    #[cold]
    fn one_by_one(&mut self, changes: &[Change], turns: std::ops::Range<i64>) -> bool {
        let mut option = std::mem::take(&mut self.option);
        option.clone_from(&self.position);
        let wanted = turns.into_iter().all(|turn| {
            for change in changes {
                option[change.heap] = (change.first + turn * change.step) as u64;
            }
            if option != self.position {
                let cell = self.look_up(&option);
                self.record(cell, &option);
            }
            self.wants_more()
        });
        self.option = option;
        wanted
    }

    #[inline(always)]
    fn record(&mut self, cell: u32, option: &[u64]) {
        match cell {
            UNKNOWN => self.unknown.extend(option),
            ZERO if self.shared.task.rules.block.is_some() => self.p_options.extend(option),
            cell => self.mark(cell),
        }
    }

    /// Takes one option that has been looked up, and says whether more are wanted.
    #[inline(always)]
    pub(super) fn meet(&mut self, cell: u32, option: &[u64]) -> bool {
        self.record(cell, option);
        self.pulse = self.pulse.wrapping_add(1);
        !matches!(cell, UNKNOWN | ZERO) && self.pulse != 0 || self.wants_more()
    }

    fn wants_more(&mut self) -> bool {
        if self.unknown.len() > self.room {
            self.halt.get_or_insert(Halt::Deep);
        }
        if let Err(error) = self.proceed() {
            self.halt = Some(Halt::Failed(error));
        }
        self.halt.is_none() && !self.decided()
    }

    #[inline]
    pub(super) fn look_up(&mut self, option: &[u64]) -> u32 {
        let (shared, grid) = (self.shared, self.shared.grid);
        if let Some(index) = shared.place(option) {
            return grid.get(index);
        }
        self.halt = Some(match shared.lister.exists(option, &mut self.env) {
            Ok(false) => return ABSENT,
            Ok(true) => match shared.box_around(option) {
                Some(extents) => Halt::Grow(extents),
                None => return grid.get_beyond(option),
            },
            Err(error) => Halt::Failed(error),
        });
        ABSENT
    }
}

impl Visit for Survey<'_> {
    fn proceed(&self) -> crate::Result<()> {
        self.shared.task.context.proceed()
    }

    #[inline(always)]
    fn one(&mut self, changes: &[Change]) -> bool {
        let grid = self.shared.grid;
        let index = changes
            .iter()
            .fold(self.index, |index, &Change { heap, first, .. }| {
                let gain = (first as u64)
                    .wrapping_sub(self.position[heap])
                    .wrapping_mul(grid.strides[heap]);
                index
                    .filter(|_| (first as u64) < grid.extents[heap])
                    .map(|index| index.wrapping_add(gain))
            });
        // A P-option may need counting, or end the survey.
        match index.map(|index| grid.get(index)) {
            Some(_) if index == self.index => true,
            None | Some(UNKNOWN | ZERO) => self.one_by_one(changes, 0..1),
            Some(cell) => {
                self.mark(cell);
                self.pulse = self.pulse.wrapping_add(1);
                self.pulse != 0 || self.wants_more()
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, changes: &[Change], count: i64) -> bool {
        let grid = self.shared.grid;
        let Some(own) = self.index else {
            return self.one_by_one(changes, 0..count);
        };
        let (mut first, mut step) = (own as i64, 0);
        for change in changes {
            let last = change.first + (count - 1) * change.step;
            if change.first.max(last) as u64 >= grid.extents[change.heap] {
                return self.one_by_one(changes, 0..count);
            }
            let stride = grid.strides[change.heap] as i64;
            first += (change.first - self.position[change.heap] as i64) * stride;
            step += if count > 1 { change.step * stride } else { 0 };
        }
        // The position is no option of its own, and another thread may have filled its cell by now.
        // A range such as `0..x` starts or ends there.
        let (start, last) = (first - own as i64, first + (count - 1) * step - own as i64);
        if start.signum() * last.signum() < 0 && start % step == 0 {
            return self.one_by_one(changes, 0..count);
        }
        let (mut turn, end) = (i64::from(start == 0), count - i64::from(last == 0));
        while turn < end && self.ranks.is_some() {
            let batch = (16 * BATCH).min(end - turn);
            match grid
                .greatest(first + turn * step, step, batch)
                .wrapping_add(1)
            {
                UNKNOWN if !self.one_by_one(changes, turn..turn + batch) => return false,
                best => self.best = self.best.max(best),
            }
            turn += batch;
        }
        while turn < end {
            let batch = BATCH.min(end - turn);
            grid.mark(
                first + turn * step,
                step,
                batch,
                &mut self.marks,
                self.stamp,
            );
            if self.needs_care() && !self.one_by_one(changes, turn..turn + batch) || self.decided()
            {
                return false;
            }
            turn += batch;
        }
        true
    }

    #[inline]
    fn sum(&mut self, parts: &[u64]) -> bool {
        if let &[size] = parts {
            return self.one(&[Change {
                heap: 0,
                first: size as i64,
                step: 0,
            }]);
        }
        let (waiting, mut total) = (self.unknown.len(), 0);
        for part in parts.chunks_exact(self.position.len()) {
            match self.look_up(part) {
                ABSENT => {
                    self.unknown.truncate(waiting);
                    return self.wants_more();
                }
                // A part that does not exist cancels the whole move, so the others must not be searched.
                UNKNOWN if !matches!(self.shared.lister.exists(part, &mut self.env), Ok(false)) => {
                    self.unknown.extend(part)
                }
                UNKNOWN => {
                    self.unknown.truncate(waiting);
                    return true;
                }
                cell => total ^= cell - ZERO,
            }
        }
        if self.unknown.len() == waiting {
            self.mark(ZERO + total);
        }
        self.wants_more()
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::Grid;
    use super::*;
    use crate::compile::scalar::{Lister, Scratch};
    use crate::context::Context;
    use crate::game::{Board, Game};
    use crate::solve::Task;
    use crate::table::Values;

    #[test]
    fn passes_over_the_position_itself_though_another_thread_has_solved_it() {
        for rule in [
            "move n -= k % 2 for k in 1..2",
            "move n = s for s in 0..4",
            "move n = s for s in 1..2",
        ] {
            let (game, board) = (
                Game::parse(&format!("heaps n\n{rule}")).unwrap(),
                &Board::new(&[4], 1).unwrap(),
            );
            let context = &Context::default();
            let task = Task::new(game.rules(), board, Values::Grundy, context);
            let (lister, grid) = (&Lister::new(task.rules), &Grid::new(board, 1));
            (0..=4).for_each(|heap| grid.set(heap, ZERO + u32::from(heap == 2)));
            let shared = Shared {
                task,
                lister,
                grid,
                index: None,
                grundy: true,
                stops_early: false,
                largest_box: 0,
            };
            let mut survey = Survey::new(&shared);
            survey.start(&[2], Some(2), 100);
            lister.list(&[2], &mut Scratch::new(), &mut survey).unwrap();
            assert_eq!(survey.finish().ok(), Some(Some(ZERO + 1)), "{rule}");
        }
    }
}
