//! Symmetric rules: a band, or a piece of a plane, solves only the columns from its own first row on.
//!
//! What lies to the left of that, cells and the sets of lines alike, is the mirror image of what
//! lies above it.

use std::ops::Range;
use std::sync::Mutex;

use super::cell::{BandRows, TileCell};
use super::family::{Family, Line};
use super::ring::Ring;
use super::tiling::Tiling;
use super::transpose::Transpose;
use crate::machine::Part;
use crate::simd::lanes::LANES;
use crate::simd::{Level, prefetch};
use crate::solve::pipeline::lock;

/// So many rows are turned at a time, while they are in cache. Rows whose length is a power of two crowd one another out.
pub(super) const SLAT: usize = 32;

/// For each band, the squares to the left of its own, in order, as the bands above finish them.
/// A square holds one slat of its columns after another.
pub(super) struct Mirror<C> {
    side: usize,
    squares: Vec<Mutex<Vec<Part<C>>>>,
    spare: Mutex<Vec<Part<C>>>,
    stock: Mutex<Part<C>>,
}

impl<C: TileCell> Mirror<C> {
    pub fn new(tiling: &Tiling) -> Self {
        Self {
            side: tiling.height as usize,
            squares: (0..tiling.bands()).map(|_| Mutex::default()).collect(),
            spare: Mutex::default(),
            stock: Mutex::new(Part::stock(tiling.mirrored() as usize, tiling.is_roomy)),
        }
    }

    /// Keeps for a later `band` the image of its columns in the slat of `rows` from `top` on.
    pub fn keep(&self, rows: &BandRows<C>, top: i64, band: usize, level: Level) {
        let (side, first, mut squares) = (self.side, band * self.side, lock(&self.squares[band]));
        let (square, column) = (top as usize / side, top as usize % side);
        if square == squares.len() {
            let spare = lock(&self.spare).pop();
            squares.push(spare.unwrap_or_else(|| lock(&self.stock).take(side * side)));
        }
        level.vectorise(Transpose {
            source: (&rows.cells[rows.start(top) + first..], rows.width),
            target: (&mut squares[square][column * side..], SLAT),
            rows: SLAT,
            columns: side.min(rows.width - first),
        });
    }

    /// Fills in the left of `band`, once every band above it has finished.
    pub fn fill(&self, rows: &mut BandRows<C>, band: usize) {
        const TOGETHER: usize = 8;
        let (width, mut squares) = (rows.width, std::mem::take(&mut *lock(&self.squares[band])));
        debug_assert_eq!(squares.len(), band, "each band above leaves one square");
        let slats = squares
            .iter()
            .flat_map(|it| it.as_chunks::<SLAT>().0.chunks(self.side));
        // Several slats at a time make both the reads and the writes run on for many cache lines.
        for (group, slats) in Vec::from_iter(slats).chunks(TOGETHER).enumerate() {
            for (x, row) in rows.cells.chunks_exact_mut(width).enumerate() {
                let targets = row[group * TOGETHER * SLAT..].as_chunks_mut().0;
                for (to, slat) in targets.iter_mut().zip(slats) {
                    prefetch(slat.as_ptr().wrapping_add(x + 8));
                    prefetch(to.as_ptr().wrapping_add(2 * width));
                    *to = slat[x];
                }
            }
        }
        lock(&self.spare).append(&mut squares);
    }
}

/// Fills in the left of some rows of a plane from the rows above them.
pub(super) fn reflect_plane<C: TileCell>(plane: &mut BandRows<C>, rows: &Range<i64>, level: Level) {
    let (first, width, start) = (rows.start as usize, plane.width, plane.start(0));
    let (above, below) = plane.cells[start..].split_at_mut(first * width);
    level.vectorise(Transpose {
        source: (&above[first..], width),
        target: (below, width),
        rows: first,
        columns: rows.end as usize - first,
    });
}

/// Gives each line that comes into `rows` of `band` from below the diagonal the set of its image.
pub(super) fn reflect_lines<C>(
    families: &[Family],
    rings: &[Ring],
    band: &BandRows<C>,
    rows: &Range<i64>,
) {
    let (corner, plane) = (rows.start, band.plane);
    let (mut words, mut places) = (Vec::new(), Vec::new());
    for (family, ring) in families.iter().zip(rings) {
        let [planes, down, across] = family.takes;
        let (image, image_ring) = (families.iter().zip(rings))
            .find(|(other, _)| other.takes == [planes, across, down] && other.jump == family.jump)
            .expect("symmetric rules have the image of each move");
        let (mut written, mut copied, mut first) = (Vec::new(), None, 0);
        for y in corner.max(across)..(corner + across).min(band.width as i64) {
            let entering = rows.clone().filter(|x| x - down > y - across);
            let pair = |x| (image.locate(plane, y, x), family.locate(plane, x, y));
            let pairs = Vec::from_iter(entering.map(pair));
            for pairs in pairs.chunk_by(|a, b| (a.0.sheet, a.1.sheet) == (b.0.sheet, b.1.sheet)) {
                let (from, to) = (pairs[0].0.sheet, pairs[0].1.sheet);
                if copied != Some(from) {
                    first = image_ring.sheet(image, plane, from).read_lines(&mut words);
                    copied = Some(from);
                }
                let place = |ring: &Ring, line: &Line| line.phase * LANES + ring.place(line.lane);
                places.clear();
                places.extend(
                    pairs
                        .iter()
                        .map(|(from, to)| (place(image_ring, from), place(ring, to))),
                );
                (ring.sheet(family, plane, to)).write_lines(&places, first, &words);
                written.push(to);
            }
        }
        written.sort_unstable();
        written.dedup();
        for sheet in written {
            ring.sheet(family, plane, sheet).summarise();
        }
    }
}
