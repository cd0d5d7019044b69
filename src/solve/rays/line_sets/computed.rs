//! Moves to computed targets, evaluated for a thousand cells at a time.

use super::LineSets;
use super::chunk::Chunk;
use crate::compile::batch::{Batch, Domain, Feed, LANES, NoTable, Program, Question, Runner};
use crate::error::Result;
use crate::formula::{Compare, Cond, Evaluator, Expr, Unary};
use crate::math::ones;
use crate::shape::Move;

pub(super) struct Computed {
    moves: Vec<Move>,
    /// It reads one more heap, which is 1 where a cell is open. It chooses the cells whose targets
    /// are all integers, and gives those, or -1 for each where a guard fails.
    program: Program,
}

impl Computed {
    /// The `moves` on a board up to `max`.
    pub fn new(moves: &[Move], max: &[u64]) -> Self {
        let (mut tests, mut values) = (Vec::new(), Vec::new());
        for one in moves {
            // A move that changes nothing has no target, but its guard may still fail.
            if one.changed().next().is_none() {
                tests.push(Cond::Iff(
                    one.guard.clone().into(),
                    one.guard.clone().into(),
                ));
            }
            for target in one.changed().map(|heap| &one.targets[heap]) {
                let (guard, none) = (one.guard.clone(), Expr::int(-1));
                let target = Expr::If(guard.into(), target.clone().into(), none.into());
                let whole = Expr::unary(Unary::Floor, target.clone());
                tests.push(Cond::Compare(Compare::Eq, whole.clone(), target));
                values.push(whole);
            }
        }
        let question = Question {
            condition: Cond::Compare(Compare::Eq, Expr::Heap(max.len()), Expr::int(1)),
            test: Cond::all(tests),
            values,
        };
        Self {
            moves: moves.into(),
            program: Program::new(question, &Domain::up_to(&[max, &[1]].concat())),
        }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }
}

impl LineSets<'_> {
    /// Finds the distances of the computed moves of a chunk, whose segments begin at the positions `starts`.
    pub(super) fn aim(&self, chunk: &mut Chunk, starts: &[i64]) -> Result<()> {
        let (width, along) = (self.lanes as usize, self.frame.along());
        let (each, level) = (width * self.computed.len(), self.task.context.level());
        chunk.computed.resize(each * chunk.segments.len(), 0);
        let mut runner = self.computed.program.runner(level, &|| Ok(()));
        let mut heaps = vec![[0; LANES]; along.len() + 1];
        let batches = (chunk.segments.chunks(LANES / width))
            .zip(starts.chunks(LANES / width * along.len()))
            .zip(chunk.computed.chunks_mut(LANES / width * each));
        for ((segments, starts), distances) in batches {
            let is_done = level.run(
                #[inline(always)]
                || {
                    for (place, start) in starts.chunks(along.len()).enumerate() {
                        for ((cells, start), step) in heaps.iter_mut().zip(start).zip(along) {
                            let cells = cells[place * width..][..width].iter_mut().zip(0..);
                            cells.for_each(|(x, lane)| *x = (start + lane * step) as u64);
                        }
                        let open = segments[place].open;
                        let flags = heaps[along.len()][place * width..][..width].iter_mut();
                        (flags.zip(0..)).for_each(|(flag, lane)| *flag = open >> lane & 1);
                    }
                    self.aim_at_once(&mut runner, &heaps, distances).is_some()
                },
            );
            if is_done {
                continue;
            }
            let slow = segments.iter().zip(distances.chunks_mut(each)).enumerate();
            for (place, (segment, distances)) in slow {
                distances.fill(0);
                for lane in ones(segment.open) {
                    let at = |heap: usize| heaps[heap][place * width + lane];
                    let cell = Vec::from_iter((0..along.len()).map(at));
                    for (number, one) in self.computed.moves.iter().enumerate() {
                        distances[number * width + lane] = match self.distance(one, &cell) {
                            Some(distance) => distance,
                            // It is an error only if the rules as written have one there.
                            None => self.task.rules.options(&cell, |_| Ok(())).map(|()| 0)?,
                        };
                    }
                }
            }
        }
        Ok(())
    }

    /// The same for one batch, unless a formula fails or a target is no machine integer.
    #[inline(always)]
    fn aim_at_once(
        &self,
        runner: &mut Runner<'_>,
        heaps: &[[u64; LANES]],
        distances: &mut [u64],
    ) -> Option<()> {
        let (width, count) = (self.lanes as usize, self.computed.len());
        let feeds = Vec::from_iter(heaps.iter().map(|it| Feed::U64(it)));
        let batch = Batch::of_heaps(distances.len() / count, &feeds);
        let answers = runner.run(&batch, &NoTable).ok()?;
        (answers.chosen == answers.met).then_some(())?;
        let mut values = answers.values.iter();
        for (number, one) in self.computed.moves.iter().enumerate() {
            let (mut sums, mut lands) = ([0_u64; LANES], heaps[heaps.len() - 1]);
            for heap in one.changed() {
                let (targets, stride) = (values.next()?.integers()?, self.frame.stride(heap));
                for lane in 0..LANES {
                    let (x, target) = (heaps[heap][lane], targets[lane] as u64);
                    let more = x.wrapping_sub(target).wrapping_mul(stride as u64);
                    sums[lane] = sums[lane].wrapping_add(more);
                    lands[lane] &= u64::from(target <= x);
                }
            }
            let own = distances.chunks_mut(width).skip(number).step_by(count);
            for (own, (sums, lands)) in own.zip(sums.chunks(width).zip(lands.chunks(width))) {
                for (distance, (sum, lands)) in own.iter_mut().zip(sums.iter().zip(lands)) {
                    *distance = sum & lands.wrapping_neg();
                }
            }
        }
        Some(())
    }

    /// The distance from `cell` to its option, or 0. `None` if a formula fails or a target is no machine integer.
    fn distance(&self, one: &Move, cell: &[u64]) -> Option<u64> {
        let (mut at, mut distance) = (Evaluator::new(cell), 0);
        if !at.truth(&one.guard).ok()? {
            return Some(0);
        }
        for heap in one.changed() {
            match at.number(&one.targets[heap]).ok()?.as_i64()? {
                // A computed move is proved to raise no coordinate on the way to a position that exists.
                target if target as u64 > cell[heap] => return Some(0),
                target => distance += (cell[heap] as i64 - target) * self.frame.stride(heap),
            }
        }
        Some(distance as u64)
    }
}
