//! The order of solving: coordinates in which every move leads to an earlier position.
//!
//! They are the heaps themselves unless a move raises one. For a knight's moves they are `x + y`
//! and `y`; for a staircase, the steps from the top down.

use super::closure::{Closure, dot, weights};
use crate::shape::{Affine, Facts, Rays};
use crate::solve::rays::convex::unit;

/// The most cells, which leaves room to add distances to their numbers.
const MOST_CELLS: i64 = 1 << 56;

/// A box of cells in the new coordinates, numbered in lexicographic order.
pub(super) struct Frame {
    /// What a step along each new axis adds to the position.
    basis: Vec<Vec<i64>>,
    /// The least value of each new coordinate, and how many values it has.
    lows: Vec<i64>,
    extents: Vec<u64>,
    /// What one more in each heap adds to the number of the cell.
    strides: Vec<i64>,
    /// The last of the new coordinates.
    column: Vec<i64>,
    /// How many of the leading axes are those of the table.
    pub aligned: usize,
    pub volume: u64,
}

impl Frame {
    pub(super) fn of(moves: &Rays, closure: &Closure) -> Option<Self> {
        let (forms, basis) = axes(moves, &closure.caps)?;
        let facts = Facts(closure.faces()?);
        let (mut lows, mut extents) = (Vec::new(), Vec::new());
        for form in &forms {
            let (low, high) = facts.bounds(&Affine::on_heaps(form, 0));
            lows.push(low?);
            extents.push(u64::try_from(high? - low? + 1).ok()?);
        }
        let (mut strides, mut volume) = (vec![0_i64; forms.len()], 1_i64);
        for (form, &extent) in forms.iter().zip(&extents).rev() {
            for (stride, &weight) in strides.iter_mut().zip(form) {
                *stride = stride.checked_add(volume.checked_mul(weight)?)?;
            }
            volume = volume
                .checked_mul(extent as i64)
                .filter(|&volume| volume < MOST_CELLS)?;
        }
        let aligned = forms
            .iter()
            .enumerate()
            .take_while(|(axis, form)| **form == unit(*axis, forms.len()))
            .count();
        Some(Self {
            basis,
            lows,
            extents,
            strides,
            column: forms.last()?.clone(),
            aligned,
            volume: volume as u64,
        })
    }

    pub(super) fn row_len(&self) -> u64 {
        self.extents[self.extents.len() - 1]
    }

    /// What the next cell of a row adds to the position.
    pub(super) fn along(&self) -> &[i64] {
        &self.basis[self.basis.len() - 1]
    }

    /// Sets `position` to that of the first cell of a row. It may have negative coordinates.
    pub(super) fn row_start(&self, mut row: u64, position: &mut [i64]) {
        position.fill(0);
        for (axis, step) in self.basis.iter().enumerate().rev() {
            let mut coordinate = self.lows[axis];
            if axis + 1 < self.basis.len() {
                coordinate += (row % self.extents[axis]) as i64;
                row /= self.extents[axis];
            }
            position
                .iter_mut()
                .zip(step)
                .for_each(|(x, step)| *x += coordinate * step);
        }
    }

    /// What one more in a heap adds to the number of the cell.
    pub(super) fn stride(&self, heap: usize) -> i64 {
        self.strides[heap]
    }

    /// How many cells back a move that takes `take` leads, if it can join two cells at all.
    pub(super) fn distance(&self, take: &[i64]) -> Option<u64> {
        u64::try_from(dot(&self.strides, take))
            .ok()
            .filter(|distance| (1..self.volume).contains(distance))
    }

    /// How many columns back it leads.
    pub(super) fn columns(&self, take: &[i64]) -> i64 {
        dot(&self.column, take) as i64
    }

    /// Whether a move that takes `take`, over that distance, stays in its row.
    pub(super) fn stays_in_row(&self, take: &[i64], distance: u64) -> bool {
        take.iter()
            .zip(self.along())
            .all(|(&take, &step)| Some(take) == step.checked_mul(distance as i64))
    }
}

type Matrix = Vec<Vec<i64>>;

/// The new coordinates as forms in the heaps, and the basis that is their inverse.
///
/// Each axis in turn is one along which no move rises, among those moves that keep the axes before it.
fn axes(moves: &Rays, caps: &[i64]) -> Option<(Matrix, Matrix)> {
    let heaps = caps.len();
    let mut forms: Matrix = (0..heaps).map(|axis| unit(axis, heaps)).collect();
    // Short rows are slow, so a flag gives the last place to the longest heap but the first.
    let longest = (1..heaps)
        .max_by_key(|&heap| caps[heap])
        .filter(|&heap| caps[heaps - 1] < caps[heap].min(15));
    forms[longest.unwrap_or(heaps - 1)..].rotate_left(1);
    let mut basis = forms.clone();
    let lowered = moves
        .computed
        .iter()
        .flat_map(|computed_move| computed_move.changed())
        .map(|heap| unit(heap, heaps));
    let mut open: Matrix = moves
        .vectors()
        .map(<[i64]>::to_vec)
        .chain(lowered)
        .collect();
    for axis in 0..heaps {
        let (forms, basis) = (&mut forms[axis..], &mut basis[axis..]);
        let seen = |take: &Vec<i64>| {
            forms
                .iter()
                .map(|form| i64::try_from(dot(form, take)).ok())
                .collect()
        };
        let takes: Matrix = open.iter().map(seen).collect::<Option<_>>()?;
        let one_way = |sign: i64| {
            (0..forms.len()).find(|&place| takes.iter().all(|take| take[place] * sign >= 0))
        };
        let place = match (one_way(1), one_way(-1)) {
            (Some(place), None) => place,
            (Some(place), Some(reversed)) if place <= reversed => place,
            (_, Some(reversed)) => {
                forms[reversed]
                    .iter_mut()
                    .chain(&mut basis[reversed])
                    .for_each(|entry| *entry = -*entry);
                reversed
            }
            (None, None) => {
                let takes: Vec<_> = takes.iter().map(Vec::as_slice).collect();
                let weights =
                    (0..forms.len()).find_map(|place| weights(&takes, place, forms.len()))?;
                shear(forms, basis, weights)?
            }
        };
        forms[..=place].rotate_right(1);
        basis[..=place].rotate_right(1);
        open.retain(|take| dot(&forms[0], take) == 0);
    }
    Some((forms, basis))
}

/// Makes one axis the weighted sum of them all, over a common factor, by Euclid's algorithm. Gives its place.
fn shear(forms: &mut [Vec<i64>], basis: &mut [Vec<i64>], mut weights: Vec<i64>) -> Option<usize> {
    loop {
        let mut weighted = (0..weights.len()).filter(|&place| weights[place] > 0);
        let light = weighted.clone().min_by_key(|&place| weights[place])?;
        let Some(heavy) = weighted.find(|&place| place != light) else {
            return Some(light);
        };
        weights[heavy] -= weights[light];
        for heap in 0..forms[light].len() {
            forms[light][heap] += forms[heavy][heap];
            basis[heavy][heap] -= basis[light][heap];
            if forms[light][heap].abs().max(basis[heavy][heap].abs()) > 64 {
                return None;
            }
        }
    }
}
