//! Line sets: rays and jumps in any direction on any number of heaps, without listing a ray's options.
//!
//! Each line of each ray keeps what its cells so far offer: the set of their values, or for outcomes
//! a count of those that are P. With the cells numbered so that every move leads back, a line is just
//! a residue modulo the ray's step. `only`, `stop` and guards become masks over segments of a row.
//! When moves leave the board, all that they can reach is solved too.
//!
//! The planner picks it for rays and jumps that the vector kernels decline: offsets, guards, passes,
//! raised coordinates, `only`, `stop`, `block`, or more heaps.
//!
//! Time: for outcomes, a few operations for each move and 64 positions; for Grundy values, a few
//! for each move and position, and a scan of summaries. Threads take [`strips`], or else tiers of values.
//! Memory: for each ray a cross-section of the board, times the greatest possible value, in bits.

mod chunk;
mod closure;
mod computed;
mod disjoint;
mod frame;
mod links;
mod mask;
mod output;
mod recent;
mod sets;
mod stages;
mod strips;
mod tally;
#[cfg(test)]
mod tests;
mod tier;

use crate::compile::scalar::{Compiler, searches_divisors};
use crate::formula::Analysis;
use crate::shape::{Affine, Cause, Rays, Read, Region, Shape, blame};
use crate::solve::rays::convex::{Convex, unit};
use crate::solve::{Candidate, Kernel, Run, Task};
use crate::table::Values;
use closure::Closure;
use computed::Computed;
use frame::Frame;
use links::{Guard, Link, Linker};
use output::Places;
use sets::{GROUP, Sets};
use strips::Strips;

/// About the segments of a chunk times the moves: enough work to outweigh a turn of the wavefront.
const CHUNK_WORK: u64 = 1 << 13;
/// Segments that repeat take little time and room, and the chunks in hand must last one thread while another gives way to the writer.
const REPEATING_CHUNKS: u64 = 16;
/// The fewest segments across a strip that outweigh handing on its lines.
const STRIP_SEGMENTS: u64 = 16;
/// Keeps every value below 2^31, clear of the mark for none.
const MOST_WORDS: u64 = 1 << 25;
/// The most jumps that a short ray is turned into, since each costs time at every cell.
const MOST_JUMPS: u64 = 1024;
/// About the most that a chunk takes, with its masks and values, and one of those longer ones.
const CHUNK_BYTES: u64 = 1 << 20;
const REPEATING_BYTES: u64 = 1 << 22;

pub(crate) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    Ok(Box::new(LineSets::new(task, shape)?))
}

struct LineSets<'a> {
    task: Task<'a>,
    frame: Frame,
    layout: Places,
    /// The cells of the frame that are solved, and those of them that are stored.
    inside: Convex,
    on_board: Convex,
    /// Whether these are the same, so that a stored table holds the whole state.
    on_board_only: bool,
    only: Guard,
    stop: Guard,
    links: Vec<Link>,
    computed: Computed,
    /// The most cells back that the value of an option is read from.
    depth: u64,
    /// The most cells in a segment, and the cells in a chunk.
    lanes: u64,
    chunk_len: u64,
    /// The words that all values fit in, or `None` for outcomes.
    words: Option<u64>,
    /// Threads take either tiers or strips.
    tiers: u64,
    strips: Strips,
}

impl<'a> LineSets<'a> {
    fn new(task: Task<'a>, shape: &Shape<'_>) -> Read<Self> {
        let mut shape = shape.rays()?.clone();
        let mut targets = shape.computed.iter().flat_map(|it| &it.targets);
        let why = "a search for divisors is quicker for one position at a time";
        Cause::Family.unless(!targets.any(searches_divisors), why)?;
        if task.rules.block.is_some_and(|most| most > 0) {
            let why = "it counts distinct options, and these moves cannot be told apart";
            shape = disjoint::disjoint(shape).ok_or(Cause::Statement("block").because(why))?;
        }
        let laid_out = Self::laid_out(task, &shape);
        if laid_out.is_none() {
            blame(
                shape.raising,
                "shown to raise heaps only so far, and to where every formula has a value",
            )?;
        }
        let why = "its cells and values cannot be numbered in machine integers";
        laid_out.ok_or(Cause::Board.because(why))
    }

    fn laid_out(task: Task<'a>, shape: &Rays) -> Option<Self> {
        let Task { rules, board, .. } = task;
        let closure = &Closure::of(shape, rules, board)?;
        let frame = Frame::of(shape, closure)?;
        let along = frame.along();

        let words = greatest_value(shape, closure) / 64 + 1;
        let grundy = task.values.needs_grundy();
        let lanes = if grundy { tier::LANES as u64 } else { 64 };
        let mut linker = Linker {
            frame: &frame,
            closure,
            compiler: Compiler::new(rules.heaps),
        };
        // On a thin board the lines across it are many and short, and their sets would be mostly empty.
        let short = if grundy {
            (words / 16).clamp(1, MOST_JUMPS)
        } else {
            1
        };
        let links = linker.links(shape, short as i64, lanes)?;
        let computed = Computed::new(&shape.computed, board.max());
        let (only, stop) = (linker.guard(&rules.only)?, linker.guard(&rules.stop)?);

        let span = |heap: usize| {
            frame
                .stride(heap)
                .unsigned_abs()
                .saturating_mul(closure.caps[heap] as u64)
        };
        let computed_depths = shape.computed.iter().map(|computed_move| {
            computed_move
                .changed()
                .map(span)
                .fold(0, u64::saturating_add)
        });
        let depth = links
            .iter()
            .map(|link| link.first.distance)
            .chain(computed_depths)
            .max()
            .unwrap_or(0)
            .min(frame.volume);
        let on_board_only = closure.lies_on(board);
        // Some cells of the closure cannot be reached, and a formula must not fail at one of those.
        let analysis = Analysis::up_to(closure.caps.iter().copied());
        let total = links
            .iter()
            .map(|link| &link.guard)
            .chain([&only, &stop])
            .all(|guard| analysis.is_total(&guard.cond));
        if !(on_board_only || total && computed.is_empty()) {
            return None;
        }
        let edge = |(heap, &max): (usize, &u64)| {
            Affine::on_heaps(&unit(heap, rules.heaps), -(max as i64)).times(-1)
        };
        let edges: Vec<_> = board
            .max()
            .iter()
            .enumerate()
            .map(edge)
            .collect::<Option<_>>()?;
        let mut kernel = Self {
            task,
            layout: Places::new(board, along, if grundy { 1 } else { 64 })?,
            inside: Convex::new(&closure.faces()?, along),
            on_board: Convex::new(&edges, along),
            on_board_only,
            only,
            stop,
            chunk_len: (frame.row_len().min(lanes) * CHUNK_WORK
                / (links.len() + 8 * computed.len() + 4) as u64)
                .max(lanes),
            strips: Strips::one(frame.row_len()),
            frame,
            links,
            computed,
            depth,
            lanes,
            words: grundy.then_some(words.next_multiple_of(GROUP as u64)),
            tiers: 1,
        };
        kernel.share_out(STRIP_SEGMENTS * lanes);
        if kernel.has_repeating_chunks() {
            kernel.chunk_len *= REPEATING_CHUNKS;
        }
        (!grundy || words < MOST_WORDS).then_some(kernel)
    }

    /// Divides the rows into strips of at least `width`, or else the words into tiers, which repeat
    /// some work. There are enough to keep the threads busy, if they fit the memory.
    fn share_out(&mut self, width: u64) {
        let (context, row_len) = (self.task.context, self.frame.row_len());
        let (threads, whole) = (context.threads() as u64, Strips::one(row_len));
        let strips = Strips::new(&self.links, row_len, 2 * threads, width)
            .filter(|_| threads > 1 && self.computed.is_empty());
        let tiers = self.words.map_or(1, |words| {
            (3 * threads / 2).min(words.div_ceil(GROUP as u64))
        });
        let strips = strips.filter(|it| 2 * it.count >= tiers).map(|it| (it, 1));
        for (strips, tiers) in strips.into_iter().chain([(whole, tiers), (whole, 1)]) {
            (self.strips, self.tiers) = (strips, tiers);
            if self.memory() <= context.memory() {
                break;
            }
        }
    }

    fn has_repeating_chunks(&self) -> bool {
        let origin = vec![0; self.task.rules.heaps];
        self.strips.count > 1 && self.guard_edges(&origin, &mut Vec::new())
    }

    fn tier_words(&self) -> Option<u64> {
        Some(
            self.words?
                .div_ceil(self.tiers)
                .next_multiple_of(GROUP as u64),
        )
    }
}

/// No value exceeds the number of options, or by more than one the length of the longest play.
fn greatest_value(shape: &Rays, closure: &Closure) -> u64 {
    let on_rays: i64 = shape
        .rays
        .iter()
        .map(|ray| links::length(ray, closure))
        .sum();
    let options = on_rays as u64 + (shape.jumps.len() + shape.computed.len()) as u64;
    let only_lowers = shape.vectors().flatten().all(|&entry| entry >= 0);
    if only_lowers {
        options.min(closure.caps.iter().sum::<i64>() as u64 + 1)
    } else {
        options
    }
}

impl Kernel for LineSets<'_> {
    fn name(&self) -> &'static str {
        "line sets"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Grundy, Values::Outcome, Values::PList]
    }

    fn memory(&self) -> u64 {
        let chunks = match self.task.context.threads() {
            1 => 1,
            _ => self.strips.count * (self.tiers + u64::from(self.task.rules.misere)) + 4,
        };
        let each = if self.has_repeating_chunks() {
            REPEATING_BYTES
        } else {
            CHUNK_BYTES
        };
        self.state().saturating_add(chunks * each)
    }

    fn state(&self) -> u64 {
        let steps = || {
            self.links
                .iter()
                .flat_map(|link| &link.step)
                .map(|step| step.distance)
        };
        let tally = |bits: u64| {
            let rings = steps().map(|step| bits * tally::ring_words(step));
            rings
                .fold(tally::ring_words(self.depth), u64::saturating_add)
                .saturating_mul(8)
        };
        // A growing vector may hold twice what it needs.
        let unordered = self.layout.unordered(self.frame.aligned);
        let (solvers, output) = match self.tier_words() {
            None => (
                tally(stages::count_bits(self.task.rules.block.unwrap_or(0))),
                unordered / 4,
            ),
            Some(words) => {
                let owners = self.links.iter().filter(|link| link.joins.is_none());
                let sets = owners
                    .flat_map(|link| &link.step)
                    .map(|step| Sets::bytes(self.strips.lines(step), words));
                let tier = sets.fold(4 * recent::ring_cells(self.depth), u64::saturating_add);
                (tier.saturating_mul(self.tiers), unordered.saturating_mul(8))
            }
        };
        let terminal = if self.task.rules.misere { tally(1) } else { 0 };
        (solvers
            .saturating_add(terminal)
            .saturating_mul(self.strips.count))
        .saturating_add(output)
    }

    fn work(&self) -> f64 {
        let (links, row_len) = (self.links.len() as f64, self.frame.row_len());
        let segments = row_len.div_ceil(self.lanes) as f64 / row_len as f64;
        let scan = |words| 5.0 + words as f64 / 64.0;
        let each = links * (20.0 * segments + self.words.map_or(0.0, scan));
        let is_curved = |it: &&Link| Region::of(&it.guard.cond).is_none();
        let formulas = self.computed.len() + self.links.iter().filter(is_curved).count();
        self.frame.volume as f64 * (segments + each + 20.0 * formulas as f64)
    }

    fn start(&self) -> Box<dyn Run + '_> {
        match self.words {
            Some(_) => self.run::<u32>(),
            None => self.run::<u64>(),
        }
    }
}
