//! Symmetric rules: a band, or a piece of a plane, solves only the columns from its own first row on.
//!
//! What lies to the left of that, cells and the sets of lines alike, is the mirror image of what
//! lies above it.

use std::ops::Range;
use std::sync::Mutex;

use super::cell::{BandRows, TileCell};
use super::family::{Family, Line};
use super::ring::Ring;
use super::transpose::Transpose;
use crate::simd::lanes::LANES;
use crate::simd::{Level, prefetch};
use crate::solve::pipeline::lock;

/// For each band, the squares to the left of its own, in order, as the bands above finish them.
pub(super) struct Mirror<C> {
    side: usize,
    squares: Vec<Mutex<Vec<Vec<C>>>>,
}

impl<C: TileCell> Mirror<C> {
    pub fn new(bands: u64, side: usize) -> Self {
        let squares = (0..bands).map(|_| Mutex::default()).collect();
        Self { side, squares }
    }

    /// Keeps for a later `band` the image of its columns in `rows`, in a `spare` square if there is one.
    pub fn keep(&self, rows: &BandRows<C>, band: usize, spare: &mut Vec<Vec<C>>, level: Level) {
        let (side, first) = (self.side, band * self.side);
        let mut square = spare
            .pop()
            .unwrap_or_else(|| vec![C::zeroed(); side * side]);
        level.vectorise(Transpose {
            source: (&rows.cells[first..], rows.width),
            target: (&mut square, side),
            rows: side,
            columns: side.min(rows.width - first),
        });
        lock(&self.squares[band]).push(square);
    }

    /// Fills in the left of `band`, once every band above it has finished. Returns spare squares.
    pub fn fill(&self, rows: &mut BandRows<C>, band: usize) -> Vec<Vec<C>> {
        const TOGETHER: usize = 8;
        let width = rows.width;
        let mut squares = std::mem::take(&mut *lock(&self.squares[band]));
        debug_assert_eq!(squares.len(), band, "each band above leaves one square");
        // Several squares at a time make both the reads and the writes run on for many cache lines.
        for (group, squares) in squares.chunks(TOGETHER).enumerate() {
            for (x, row) in rows.cells.chunks_exact_mut(rows.width).enumerate() {
                let targets = row[group * TOGETHER * self.side..].chunks_exact_mut(self.side);
                for (target, square) in targets.zip(squares) {
                    let source = square[x * self.side..].as_chunks::<32>().0;
                    for (to, from) in target.as_chunks_mut().0.iter_mut().zip(source) {
                        prefetch(from.as_ptr().wrapping_add(2 * self.side));
                        prefetch(to.as_ptr().wrapping_add(width));
                        *to = *from;
                    }
                }
            }
        }
        squares.truncate(self.squares.len() - band);
        squares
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
                let place = |line: &Line| line.phase * LANES + line.lane;
                places.clear();
                places.extend(pairs.iter().map(|(from, to)| (place(from), place(to))));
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
