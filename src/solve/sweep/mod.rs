//! The sweep, for a researcher's own rules: it solves a row at a time, and each rule supplies the
//! values of its options in the way that suits it.
//!
//! [`crate::shape::patches`] proves along which lines a rule only gains options. Each such line keeps
//! the set of values seen so far, and only what is new to it is listed. That covers rays, chains,
//! cones and constant sets alike. What is left is listed for a whole row at once where it can be,
//! in [`progressions`] or [`lockstep`] where cells have few options, and from the factors of a number where a guard asks for its divisors.
//! If two heaps can change places, one half of the board is a copy of the other. For outcomes, un-moves spare most listing.
//!
//! Time: for each position, a pass over the words of a set for each line, and a step for each listed option.
//! Threads follow one another through the layers; see [`walker`].
//! Memory: a cross-section of sets for each line, and the layers that listed options lie in.

mod banks;
mod blocks;
mod calls;
mod cells;
mod chains;
mod constants;
mod distances;
mod effort;
mod factors;
mod form;
mod gather;
mod grid;
mod kind;
mod layers;
mod layout;
mod lengths;
mod listing;
mod lockstep;
mod masks;
mod matrix;
mod mex;
mod multiples;
mod near;
mod output;
mod patterns;
mod pending;
mod picks;
mod points;
mod progress;
mod progressions;
mod rays;
mod reader;
mod readings;
mod row;
mod row_rays;
mod sample;
mod scan;
mod scanner;
mod searches;
mod series;
mod sets;
mod short;
mod sources;
mod spare;
mod stack;
mod stretches;
mod sums;
mod taker;
#[cfg(test)]
mod tests;
mod unmoves;
mod vectors;
mod walker;
mod window;
mod within;

use std::cell::LazyCell;

use crate::game::Board;
use crate::shape::patches::{First, Patches};
use crate::shape::{Cause, Read, Shape};
use crate::solve::{Candidate, Kernel, Run, Task};
use crate::table::{Dtype, Values};
use kind::{Grundy, Outcomes, Small};
use layers::Layers;
use layout::{BAND, Layout};
use lengths::Lengths;
use scan::Scan;
use short::Short;

pub(super) const NAME: &str = "sweep";

/// Mirror images may pay for a cube that is up to so many times the board.
const LARGEST_CUBE: u64 = 4;
/// A row is short if another side is so many times as long.
const SHORT_ROW: u64 = 8;
/// How many times less work a cube must be, and another order of the heaps, to be worth holding whole.
const CUBE_GAIN: f64 = 2.0;
const TURNED_GAIN: f64 = 1.25;

/// A box is sparse if it is so many times the board. Each of its cells then costs so many nanoseconds more.
const SPARSE_BOX: f64 = 64.0;
const CLEARED: f64 = 0.3;

pub(super) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    Ok(Box::new(Sweep::best(task, shape, BAND as i64)?))
}

/// The same for unordered heaps, but it gives values for every order of them.
pub(super) fn plan_mirrored<'a>(task: Task<'a>, shape: &Shape<'_>) -> Option<Box<dyn Kernel + 'a>> {
    let game = shape.mirrored(task.board)?;
    Some(Box::new(Sweep::laid_out(
        task,
        &game,
        &game.swaps,
        BAND as i64,
    )?))
}

struct Sweep<'a> {
    task: Task<'a>,
    layout: Layout,
    /// The layout for one thread, if that has other sources, since the work must not depend on threads.
    alone: Option<Layout>,
}

impl<'a> Sweep<'a> {
    /// The sweep of the board itself, unless that of a cube or in another order is far less work.
    fn best(task: Task<'a>, shape: &Shape<'_>, band: i64) -> Read<Self> {
        let game = shape.patches(task.board)?;
        let sweep = Self::of(task, &game, band)
            .ok_or(Cause::Board.because("its numbers are too large for a sweep"))?;
        let longest = task.board.max().iter().copied().max().unwrap_or(0);
        let cube = Board::new(&[longest], task.board.heaps()).ok();
        let cube = cube.filter(|it| {
            it != task.board
                && it.cells() / LARGEST_CUBE <= task.board.cells()
                && !sweep.layout.needs_few_layers()
        });
        let (max, scans) = (task.board.max(), sweep.layout.scans());
        // Options that depend on the column lie far apart, and those that depend on the row side by side.
        let is_scattered =
            |it: &&Scan| !it.is_wide && max.len() == 2 || it.has_scattered_multiples();
        // Flags at the end make for short rows.
        let flags = max
            .iter()
            .rev()
            .take_while(|&&it| it < longest / SHORT_ROW)
            .count();
        let first = match flags {
            0 => scans.iter().any(is_scattered).then_some(First::Last),
            _ => Some(First::Heap(max.len() - flags)),
        };
        let by_total = (max.len() > 1 && game.reads_total()).then_some(First::Total);
        let turned = [first, by_total].into_iter().flatten();
        let others = (cube.and_then(|cube| Some((shape.patches(&cube).ok()?, CUBE_GAIN))))
            .into_iter()
            .chain(turned.filter_map(|first| Some((game.reordered(first)?.into(), TURNED_GAIN))));
        let work = LazyCell::new(|| sweep.work());
        let better = others.filter_map(|(game, gain)| {
            let other = Self::of(task, &game, band)?;
            let own = (other.memory() <= task.context.memory()).then(|| gain * other.work())?;
            (own < *work).then_some((own, other))
        });
        let best = better.min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.map_or(sweep, |(_, other)| other))
    }

    /// The sweep of a `game` whose box holds the task's board. `None` if a number is too large.
    fn of(task: Task<'a>, game: &Patches, band: i64) -> Option<Self> {
        let layout = |swaps: &[bool]| Self::laid_out(task, game, swaps, band);
        let (plain, swaps) = (|| layout(&[]), game.swaps.iter().filter(|&&it| it).count());
        let fitting =
            |swaps: &[bool]| layout(swaps).filter(|it| it.memory() <= task.context.memory());
        let mirrored = || {
            let sweep = fitting(&game.swaps)?;
            match &game.swaps[..] {
                // A short row of jumps is solved whole sooner than a part is copied and the jumps are read again.
                [others @ .., true] if !others.is_empty() && Short::suits_all(&sweep.layout) => {
                    fitting(&[others, &[false]].concat()).or(Some(sweep))
                }
                _ => Some(sweep),
            }
        };
        // Mirror images need the whole grid, which is not worth just halving the work.
        match swaps {
            0 => plain(),
            1 => plain().map(|it| {
                if it.layout.needs_few_layers() {
                    it
                } else {
                    mirrored().unwrap_or(it)
                }
            }),
            _ => mirrored().or_else(plain),
        }
    }

    /// It takes one thread if more would not fit the memory.
    fn laid_out(task: Task<'a>, game: &Patches, swaps: &[bool], band: i64) -> Option<Self> {
        let context = &task.context.clone().with_threads(1);
        let alone = || Layout::new(Task { context, ..task }, game, swaps, band);
        let mut sweep = Self {
            task,
            layout: Layout::new(task, game, swaps, band).or_else(alone)?,
            alone: None,
        };
        if sweep.layout.threads > 1 && sweep.memory() > task.context.memory() {
            sweep.layout = alone()?;
        } else if task.board.heaps() == 1 && sweep.layout.threads > 1 {
            sweep.alone = alone();
        }
        Some(sweep)
    }

    fn depth(&self) -> usize {
        self.layout
            .depth(self.layout.largest.min(i32::MAX.into()) as u32)
    }
}

impl Kernel for Sweep<'_> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn gives(&self) -> &'static [Values] {
        Values::ACYCLIC
    }

    fn memory(&self) -> u64 {
        self.layout.memory(self.depth())
    }

    fn state(&self) -> u64 {
        self.layout.bytes(self.depth())[0]
    }

    fn work(&self) -> f64 {
        // Moves that leave the board may need a far larger box, whose pages the system must clear.
        let cells: f64 = self.layout.sides.iter().map(|&it| it as f64).product();
        let is_sparse = cells > SPARSE_BOX * self.task.board.cells() as f64;
        let pages = f64::from(is_sparse && !self.layout.needs_few_layers()) * CLEARED * cells;
        effort::of(self.alone.as_ref().unwrap_or(&self.layout)) + pages
    }

    fn start(&self) -> Box<dyn Run + '_> {
        let (task, layout) = (self.task, &self.layout);
        match layout.dtype {
            _ if layout.ranks.is_some() => Box::new(Layers::<Lengths>::new(task, layout)),
            None => Box::new(Layers::<Outcomes>::new(task, layout)),
            Some(Dtype::Uint8) if layout.largest <= Small::<u8>::LARGEST => {
                Box::new(Layers::<Small<u8>>::new(task, layout))
            }
            Some(Dtype::Uint8) if layout.largest <= Small::<u32>::LARGEST => {
                Box::new(Layers::<Small<u32>>::new(task, layout))
            }
            Some(Dtype::Uint8) => Box::new(Layers::<Grundy<u8>>::new(task, layout)),
            Some(Dtype::Uint16) => Box::new(Layers::<Grundy<u16>>::new(task, layout)),
            Some(_) => Box::new(Layers::<Grundy<u32>>::new(task, layout)),
        }
    }
}
