//! Grundy values of plain rays and jumps on two or three heaps, by vector tiles.
//!
//! **Idea.** Every line of every ray keeps the set of values seen on it, and a cell's value is the
//! least that its lines lack. Searching from 0 is cubic, but the values of a small tile form a few
//! tight clusters: a word of values that *all* the tile's lines of one ray hold cannot occur in it.
//! So a tile is swept once for each word that is left, sixteen independent cells of an
//! anti-diagonal at a time. Going word by word is exact, because whether a cell takes a value in
//! some word depends only on the earlier cells' values in that word. The table is never read back.
//!
//! **When.** Grundy tables of rules that are nothing but rays and jumps, misère or not, unless the
//! board is so thin, or the moves so many, that line sets serve better.
//!
//! **Time.** A few cycles for each sixteen cells and each word swept; about ten words a tile when
//! values cluster, as they do for Wythoff's game, and at worst every word below the tile's values.
//! Rules that treat the last two heaps alike take half. Threads each solve a band, one behind another.
//!
//! **Memory.** A bit for each value and each line that still meets the board, and a band of rows
//! for each thread. On two heaps symmetry also holds a quarter of the table, so it is used only if
//! that fits.

mod band;
mod buffered;
mod carried;
mod cell;
mod family;
mod memory;
mod mirror;
mod rebuild;
mod ring;
mod sheet;
mod sweep;
#[cfg(test)]
pub(super) mod tests;
mod tile;
mod tiling;
mod transpose;

use self::band::{Band, Common};
use self::cell::TileCell;
use self::mirror::Mirror;
use self::tiling::Tiling;
use crate::context::Context;
use crate::error::Result;
use crate::shape::{Cause, Shape};
use crate::solve::{Candidate, Kernel, Outlet, Run, Task, pipeline};
use crate::table::{Flow, Stored, Tape, Values};

/// A sweep reads every move in every word, so past this many, listing the options is quicker.
const MOST_MOVES: usize = 100;

pub(crate) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    let (lines, context) = (shape.lines()?, task.context);
    Cause::Values.unless(task.values.needs_grundy(), "tiles hold only Grundy values")?;
    let tiling = Tiling::new(
        &lines,
        task.board.max(),
        task.rules.misere,
        context.threads(),
    )
    .map(|tiling| tiling.within(context.memory()))
    .filter(|tiling| !tiling.is_thin() && tiling.families.len() <= MOST_MOVES)
    .ok_or(Cause::Family.because("tiles need few moves and a board that is not thin"))?;
    Ok(Box::new(Tiles { tiling, context }))
}

struct Tiles<'a> {
    tiling: Tiling,
    context: &'a Context,
}

impl Kernel for Tiles<'_> {
    fn name(&self) -> &'static str {
        "tiles"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Grundy]
    }

    fn memory(&self) -> u64 {
        self.tiling.memory()
    }

    fn state(&self) -> u64 {
        self.tiling.state()
    }

    /// Lines that cross planes miss the cache, unless they are the ones that are carried.
    fn work(&self) -> f64 {
        let tiling = &self.tiling;
        let crossing = tiling.families[tiling.carried..].iter();
        let each = 2 * tiling.families.len() + 8 * crossing.filter(|it| it.crosses()).count();
        let cells = tiling.bands() as f64 * tiling.band_cells() as f64;
        cells * each as f64 * if tiling.symmetric { 0.5 } else { 1.0 }
    }

    fn start(&self) -> Box<dyn Run + '_> {
        match self.tiling.is_wide() {
            true => self.run::<u32>(),
            false => self.run::<u16>(),
        }
    }
}

impl Tiles<'_> {
    fn run<C: TileCell + 'static>(&self) -> Box<dyn Run + '_> {
        let tiling = &self.tiling;
        let shared = Common::<C> {
            tiling,
            context: self.context,
            rings: tiling.rings(true, self.context.level()),
            mirror: (tiling.symmetric && !tiling.has_planes()).then(|| Mirror::new(tiling)),
        };
        Box::new(TilesRun { shared, next: 0 })
    }
}

struct TilesRun<'a, C> {
    shared: Common<'a, C>,
    /// The band to go on from.
    next: u64,
}

impl<C: TileCell> Run for TilesRun<'_, C> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let tiling = self.shared.tiling;
        let mut bands = Vec::from_iter((0..tiling.in_flight).map(|_| Band::new(&self.shared)));
        self.next = pipeline::run(&mut bands, self.next..tiling.bands(), |band| {
            out.push(C::slab(&band.rows.cells))?;
            Ok(out.flow())
        })?;
        Ok(Flow::stop_if(self.next == tiling.bands()))
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.next)?;
        let mut rings = self.shared.tiling.families.iter().zip(&self.shared.rings);
        rings.try_for_each(|(family, ring)| ring.exchange(family, tape))
    }

    fn form(&self) -> String {
        let places = self.shared.context.level().raw_places();
        format!(
            "{} deep, with lanes at {places:?}",
            self.shared.tiling.depth
        )
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        Some((Values::Grundy, self.shared.tiling.band_cells()))
    }

    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        self.next = stored.positions() / self.shared.tiling.band_cells();
        rebuild::rebuild(&self.shared, stored, self.next)
    }
}
