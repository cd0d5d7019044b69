//! Cuts long rows into strips, which threads solve one behind another.
//!
//! That works if no move leads to a later column. Each strip then needs of the one before only its
//! last few columns, the *halo*, and the lines that cross from there.

use super::chunk::Segment;
use super::links::{Link, Stride};

pub(super) const HANDED: &str = "a strip takes in just what the one before handed on";

#[derive(Clone, Copy, Debug)]
pub(super) struct Strips {
    pub count: u64,
    width: u64,
    halo: u64,
    row_len: u64,
}

/// What a segment is to the solver of one strip.
#[derive(PartialEq)]
pub(super) enum Role {
    Halo,
    Own,
    /// Its own, and in the halo of the next.
    Edge,
    Other,
}

impl Strips {
    pub fn one(row_len: u64) -> Self {
        Self {
            count: 1,
            width: row_len,
            halo: 0,
            row_len,
        }
    }

    /// At most `count` strips, if the `links` allow several that are `least` columns wide.
    pub fn new(links: &[Link], row_len: u64, count: u64, least: u64) -> Option<Self> {
        let mut strides = links
            .iter()
            .flat_map(|it| it.step.iter().chain([&it.first]));
        let halo = strides.try_fold(0, |halo, it| {
            Some(u64::try_from(it.columns).ok()?.max(halo))
        })?;
        let width = row_len.div_ceil(count).max(least).max(halo);
        (2 * width <= row_len + 1).then(|| Self {
            count: row_len.div_ceil(width),
            width,
            halo,
            row_len,
        })
    }

    /// The strip of a column, and how many of its columns there are from that one on.
    #[inline(always)]
    pub fn locate(&self, column: u64) -> (u64, u64) {
        match self.count {
            1 => (0, self.width - column),
            _ => (column / self.width, self.width - column % self.width),
        }
    }

    /// The first column of each strip but the first, and that of its halo.
    pub fn edges(&self) -> impl Iterator<Item = i64> {
        let firsts = (1..self.count).map(|strip| strip * self.width);
        firsts.flat_map(|first| [first - self.halo, first].map(|it| it as i64))
    }

    #[inline(always)]
    pub fn role(&self, strip: u64, segment: &Segment) -> Role {
        let is_edge = segment.rest < segment.len + self.halo && segment.strip + 1 < self.count;
        match strip.wrapping_sub(segment.strip) {
            0 if is_edge => Role::Edge,
            0 => Role::Own,
            1 if is_edge => Role::Halo,
            _ => Role::Other,
        }
    }

    /// How many lines with this `step` a strip keeps. It numbers its cells as if it and its halo were the board.
    #[inline(always)]
    pub fn lines(&self, step: &Stride) -> u64 {
        (step.rows * (self.width + self.halo)).wrapping_add_signed(step.columns)
    }

    /// That number for the cell of `row` with the `rest` of its strip from it on.
    #[inline(always)]
    pub fn number(&self, row: u64, rest: u64) -> u64 {
        (row + 1) * (self.width + self.halo) - rest
    }

    /// The same for a cell of the halo, by the number and the `rest` that it has as a [`Segment`].
    pub fn number_in_halo(&self, index: u64, rest: u64) -> u64 {
        self.number(index / self.row_len, self.width + rest)
    }
}
