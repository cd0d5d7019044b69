//! How a board is cut into bands and pieces.

use super::carried;
use super::family::{Family, STRIP};
use crate::shape::Lines;

/// Keeps every value within 32 bits, and every product of two coordinates within 64.
const MAX_SUM: u64 = 1 << 31;

/// The rows in a piece of a symmetric plane. It pays only if there are several.
const FOLD: i64 = 32;
/// With more planes in a band, their own lines crowd the verticals out of the cache.
const DEPTH: i64 = 4;
/// About the cells in a piece of a plane, and the steps in a piece of a band of rows: enough to
/// outweigh taking the sheets' locks, and few enough for the next band to follow closely.
const PIECE_CELLS: i64 = 1 << 14;
const PIECE_STEPS: i64 = 512;
/// A band of rows has about this many cells, so that a narrow board is not cut into tiny ones.
const BAND_CELLS: i64 = 1 << 16;
/// Its rows are many, so that a sheet of columns serves many strips while it is in cache, and
/// bounded, since each band in flight holds its cells.
const LEAST_HEIGHT: i64 = 128;
const MOST_HEIGHT: i64 = 1024;

#[derive(Clone, Debug)]
pub(super) struct Tiling {
    /// The bounds of (plane, x, y).
    pub max: [i64; 3],
    /// The moves that fit the board, the carried ones first.
    pub families: Vec<Family>,
    /// How many families are carried.
    pub carried: usize,
    pub misere: bool,
    /// Whether only half of each plane is solved.
    pub symmetric: bool,
    /// The planes of a band. Each piece is solved in all of them while its verticals are in cache.
    pub depth: i64,
    /// The rows of a band.
    pub height: i64,
    /// The steps of a band, or the rows of a plane, in one piece of work.
    pub piece: i64,
    /// How far a band stays behind the one ahead, so that they hold different sheets.
    pub lag: i64,
    /// The bands that are being solved or emitted at one time.
    pub in_flight: usize,
    /// Whether memory is so ample that room which may go unused can lie in huge pages.
    pub is_roomy: bool,
}

/// Two or three coordinates as (plane, x, y).
fn padded(vector: &[u64]) -> [i64; 3] {
    let mut padded = [0; 3];
    for (to, from) in padded.iter_mut().rev().zip(vector.iter().rev()) {
        *to = *from as i64;
    }
    padded
}

impl Tiling {
    /// The fastest tiling for two or three heaps, before it is fitted to the memory.
    pub fn new(lines: &Lines, bounds: &[u64], misere: bool, threads: usize) -> Option<Self> {
        if !(2..=3).contains(&bounds.len()) || bounds.iter().sum::<u64>() >= MAX_SUM {
            return None;
        }
        let max = padded(bounds);
        let rays = lines.rays.iter().map(|ray| (ray, false));
        let mut families: Vec<_> = (rays.chain(lines.jumps.iter().map(|jump| (jump, true))))
            .filter(|(takes, _)| takes.iter().zip(bounds).all(|(take, max)| take <= max))
            .map(|(takes, jump)| Family::new(padded(takes), jump, max))
            .collect();
        let has = |takes, jump| (families.iter()).any(|f| f.takes == takes && f.jump == jump);
        let symmetric = max[1] <= max[2]
            && (max[0] == 0 || max[1] >= 4 * FOLD)
            && families.iter().all(|family| match family.takes {
                [0, down, across] => has([0, across, down], family.jump),
                // A line that drifts from plane to plane would cross to the half that is not solved.
                [_, down, across] => down + across == 0,
            });
        let carried = carried::bring_forward(&mut families);

        let width = max[2] + 1;
        let (height, piece, lag) = if max[0] > 0 {
            let strips = (PIECE_CELLS / (STRIP * width)).max(2);
            (
                max[1] + 1,
                if symmetric { FOLD } else { strips * STRIP },
                STRIP,
            )
        } else {
            let descending = families.iter().filter(|family| family.takes[1] > 0);
            let lag = descending.map(|f| f.period() * ((STRIP - 1) / f.takes[1] + 1));
            let height = (BAND_CELLS / width / 64 * 64).clamp(LEAST_HEIGHT, MOST_HEIGHT);
            (height, PIECE_STEPS, lag.max().unwrap_or(0))
        };
        let mut tiling = Self {
            max,
            families,
            carried,
            misere,
            symmetric,
            depth: (max[0] + 1).min(DEPTH),
            height,
            piece,
            lag,
            in_flight: if threads > 1 { threads + 2 } else { 1 },
            is_roomy: false,
        };
        tiling.in_flight = tiling.in_flight.min(tiling.bands() as usize);
        Some(tiling)
    }

    pub fn has_planes(&self) -> bool {
        self.max[0] > 0
    }

    pub fn bands(&self) -> u64 {
        match self.has_planes() {
            true => (self.max[0] / self.depth) as u64 + 1,
            false => (self.max[1] / self.height) as u64 + 1,
        }
    }

    /// The cells of every band but perhaps the last.
    pub fn band_cells(&self) -> u64 {
        (self.depth * self.height.min(self.max[1] + 1) * (self.max[2] + 1)) as u64
    }

    /// With symmetry, how many rows begin at the same column.
    pub fn fold(&self) -> Option<i64> {
        let rows = if self.has_planes() {
            self.piece
        } else {
            self.height
        };
        self.symmetric.then_some(rows)
    }

    /// The first column of a row that is solved, and not reflected.
    pub fn first_column(&self, x: i64) -> i64 {
        self.fold().map_or(0, |fold| x - x % fold)
    }

    /// The first column of a row that has a move.
    pub fn first_with_move(&self, plane: i64, x: i64) -> i64 {
        let takes = self.families.iter().map(|family| family.takes);
        let possible = takes.filter(|takes| takes[0] <= plane && takes[1] <= x);
        possible.map(|takes| takes[2]).min().unwrap_or(i64::MAX)
    }

    /// No value exceeds the longest play, nor the number of options, by more than one.
    pub fn largest_value(&self) -> i64 {
        let options = self.families.iter().map(Family::most_moves);
        options.sum::<i64>().min(self.max.iter().sum()) + i64::from(self.misere)
    }

    /// Whether values may need 32 bits. The largest 16-bit number is not a value.
    pub fn is_wide(&self) -> bool {
        self.largest_value() >= u16::MAX.into()
    }

    /// Whether a family's lines run from band to band.
    pub fn leaves_band(&self, family: &Family) -> bool {
        family.takes[usize::from(!self.has_planes())] > 0
    }

    /// Whether all bands use one ring for a family.
    pub fn is_shared(&self, family: &Family) -> bool {
        family.crosses() || !self.has_planes()
    }
}
