//! Outcomes of plain rays and jumps on two or more heaps, a word of positions at a time.
//!
//! **Idea.** The last heap runs along the bits of a row. A move that lowers another heap leads to
//! an earlier row, so it keeps, for each row to come, the positions from which it reaches a
//! P-position. Their union are N-positions, and the moves along the row settle the rest.
//!
//! **When.** Outcomes and P-lists of rules that are nothing but rays and jumps, misère or not,
//! unless the sieve takes them. They may have a linear `stop`, and under normal play a linear `only`.
//!
//! **Time.** A few vector operations for each move and each 512 positions, which is about what
//! hashing them takes. Short rows go in batches. A *layer* is the rows with one first heap. Large ones are cut into parts, the
//! stages of a wavefront. On two heaps each row needs the one before, so other threads go to the sink.
//!
//! **Memory.** For each move, the rows that it spans: one for Wythoff's game, and a layer for a
//! move from the first of three heaps. Threads hold a few layers each.

mod across;
mod along;
mod front;
mod queue;
mod walk;

use self::front::{RowWordsRun, SLAB_WORDS};
use super::convex::{Convex, unit};
use crate::game::Board;
use crate::shape::{Cause, Read, Shape};
use crate::solve::jumps::Settler;
use crate::solve::{Candidate, Kernel, Run, Task};
use crate::table::Values;

/// The fewest words in a part that are worth waking a thread for.
const PART_WORDS: u64 = 1 << 14;
/// A queue of fewer rows would keep the batches of all moves small.
const LEAST_BATCH: u64 = 8;

pub(crate) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    Ok(Box::new(shared_out(task, shape, PART_WORDS)?))
}

fn shared_out<'a>(task: Task<'a>, shape: &Shape<'_>, part_words: u64) -> Read<RowWords<'a>> {
    let Task { board, context, .. } = task;
    let (lines, [holes, stops]) = shape.restricted_lines()?;
    let why = "under misère play a position that does not exist may leave another with no move";
    Cause::Family.unless(holes.is_empty() || !task.rules.misere, why)?;
    Cause::Family.unless(board.heaps() > 1, "row words need two heaps or more")?;
    Cause::Values.unless(!task.values.needs_grundy(), "row words hold only outcomes")?;
    let rays = lines
        .rays
        .into_iter()
        .map(|takes| Move { takes, ray: true });
    let jumps = (lines.jumps.into_iter()).map(|takes| Move { takes, ray: false });
    let fitting = rays
        .chain(jumps)
        .filter(|it| task.board.contains(&it.takes));
    let (along, across) = fitting.partition(|it| it.rows(task.board) == 0);
    let row = unit(board.heaps() - 1, board.heaps());
    let convex = |cases: &[Vec<_>]| cases.iter().map(|it| Convex::new(it, &row)).collect();
    let mut kernel = RowWords {
        task,
        along,
        across,
        holes: convex(&holes),
        stops: convex(&stops),
        words: board.row_len().div_ceil(64),
        layer_rows: board.rows() / (board.max()[0] + 1),
        parts: 1,
    };
    let mut across = std::mem::take(&mut kernel.across);
    across.sort_by_key(|it| !kernel.is_short(it));
    kernel.across = across;
    if context.threads() > 1 {
        let worthwhile = kernel.layer_rows.saturating_mul(kernel.words) / part_words;
        let wanted = 2 * context.threads() as u64;
        kernel.parts = wanted.min(worthwhile).clamp(1, kernel.layer_rows);
        while kernel.parts > 1 && kernel.memory() > context.memory() {
            kernel.parts /= 2;
        }
    }
    Ok(kernel)
}

struct Move {
    takes: Vec<u64>,
    /// Whether any multiple may be taken.
    ray: bool,
}

impl Move {
    /// What the move takes from the last heap.
    fn columns(&self) -> u64 {
        self.takes[self.takes.len() - 1]
    }

    /// How many rows back the move leads.
    fn rows(&self, board: &Board) -> u64 {
        let outer = self.takes.iter().zip(&board.max()[..board.heaps() - 1]);
        outer.fold(0, |rows: u64, (take, max)| {
            rows.saturating_mul(max + 1).saturating_add(*take)
        })
    }
}

struct RowWords<'a> {
    task: Task<'a>,
    /// The moves that lower only the last heap.
    along: Vec<Move>,
    across: Vec<Move>,
    /// The positions that do not exist, and those where play stops.
    holes: Vec<Convex>,
    stops: Vec<Convex>,
    /// The words of a row.
    words: u64,
    layer_rows: u64,
    parts: u64,
}

impl Kernel for RowWords<'_> {
    fn name(&self) -> &'static str {
        "row words"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Outcome, Values::PList]
    }

    fn memory(&self) -> u64 {
        let rays = self.along.iter().filter(|it| it.ray).count();
        let (mut far, mut near) = (0_u64, rays as u64 + 4);
        for (layers, rows) in self.across.iter().map(|it| self.span(it)) {
            far = far.saturating_add(layers.saturating_mul(self.layer_rows));
            near = near.saturating_add(rows);
        }
        if self.parts > 1 {
            near = (near.saturating_add(self.layer_rows)).saturating_mul(self.parts + 2);
        }
        let words = far.saturating_add(near).saturating_mul(self.words);
        let fixed = SLAB_WORDS + self.parts * Settler::BYTES / 8;
        words.saturating_add(fixed).saturating_mul(8)
    }

    fn state(&self) -> u64 {
        let rows = self.across.iter().map(|it| it.rows(self.task.board));
        (rows.fold(1, u64::saturating_add)).saturating_mul(8 * self.words)
    }

    fn work(&self) -> f64 {
        let moves = self.along.len() + self.across.len() + self.holes.len() + self.stops.len() + 1;
        self.task.board.rows() as f64 * moves as f64 * (10.0 + self.words as f64 / 2.0)
    }

    fn start(&self) -> Box<dyn Run + '_> {
        Box::new(RowWordsRun::new(self))
    }
}

impl RowWords<'_> {
    /// How many whole layers back a move leads, and how many rows further.
    fn span(&self, it: &Move) -> (u64, u64) {
        let rows = it.rows(self.task.board);
        (rows / self.layer_rows, rows % self.layer_rows)
    }

    /// Whether one of a move's queues is too short for a batch of rows.
    fn is_short(&self, it: &Move) -> bool {
        let (layers, rows) = self.span(it);
        let is_short = |rows| (1..LEAST_BATCH).contains(&rows);
        is_short(layers * self.layer_rows) || is_short(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tiles::tests::{Sample, assert_matches};
    use super::*;
    use crate::solve::testing::assert_agrees;

    /// Cuts small layers as the planner cuts large ones.
    fn fine<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
        Ok(Box::new(shared_out(task, shape, 1)?))
    }

    #[test]
    fn agrees_with_the_reference_solver() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..60 {
            let heaps = 2 + round % 4;
            let mut bounds: Vec<_> = (1..heaps).map(|_| rng.u64(..12 / heaps as u64)).collect();
            bounds.push([0, 5, 63, 64, 70][rng.usize(..5)]);
            let values = [Values::Outcome, Values::PList][round % 3 / 2];
            assert_agrees(
                &Sample::random(&mut rng, heaps).text(),
                &bounds,
                values,
                fine,
            );
        }
    }

    #[test]
    fn agrees_where_play_stops_and_positions_do_not_exist() {
        let mut rng = fastrand::Rng::with_seed(3);
        for round in 0..60 {
            let heaps = 2 + round % 2;
            let mut test = || {
                let [a, b] = [0; 2].map(|_| rng.i8(-3..=3));
                let op = rng.choice(["<=", ">", "==", "!="]).unwrap();
                format!("{a} * x{heaps} + {b} * x1 + x2 {op} {}", rng.i8(-9..70))
            };
            let (stop, only) = (format!("{} and {} or {}", test(), test(), test()), test());
            let mut text = Sample::random(&mut rng, heaps).text();
            if round % 3 > 0 && !text.contains("misere") {
                text += &format!("only {only} or x1 == 0\n");
            }
            let mut bounds = vec![rng.u64(1..5); heaps - 1];
            bounds.push([9, 63, 64, 140][rng.usize(..4)]);
            assert_agrees(
                &format!("{text}stop {stop}"),
                &bounds,
                Values::Outcome,
                fine,
            );
        }
    }

    #[test]
    fn short_rows_in_batches() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..40 {
            let heaps = 3 + round % 2;
            let mut bounds = Vec::from_iter((2..heaps).map(|_| rng.u64(2..5)));
            bounds.extend([rng.u64(8..30), [5, 63, 70][round % 3]]);
            let sample = Sample::random(&mut rng, heaps);
            assert_matches(&sample, &bounds, Values::Outcome, &mut rng, fine);
        }
    }

    #[test]
    fn long_rows_and_long_moves() {
        let mut rng = fastrand::Rng::with_seed(2);
        for round in 0..150 {
            let heaps = 2 + round % 2;
            let mut sample = Sample::random(&mut rng, heaps);
            for _ in 0..2 {
                let mut takes: Vec<_> = (1..heaps).map(|_| rng.u64(..3) / 2).collect();
                takes.push([31, 63, 64, 65, 128, 150][rng.usize(..6)]);
                [&mut sample.rays, &mut sample.jumps][rng.usize(..2)].push(takes);
            }
            let mut bounds = vec![rng.u64(..6); heaps - 1];
            bounds.push(rng.u64(120..700));
            assert_matches(&sample, &bounds, Values::Outcome, &mut rng, fine);
        }
    }
}
