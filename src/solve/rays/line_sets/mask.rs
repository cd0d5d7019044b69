//! Conditions on the position, answered for a stretch of a row at once, one bit a cell.

use crate::compile::scalar::{Compiler, Env, Test};
use crate::formula::Cond;
use crate::math::ones;
use crate::shape::Region;
use crate::solve::rays::convex::{Convex, bits_of};

/// A compiled condition. Linear parts cost the same for 64 cells as for one.
pub(super) enum Mask {
    Convex(Convex),
    All(Vec<Mask>),
    Any(Vec<Mask>),
    EachCell(Test),
}

/// Cells of one row, and what it takes to look at them one by one.
pub(super) struct Cursor<'a> {
    pub start: Vec<i64>,
    pub along: &'a [i64],
    pub cell: Vec<u64>,
    pub env: Env,
    /// The cells where a formula had no value as a machine integer.
    pub failed: u64,
}

impl Cursor<'_> {
    /// Sets `cell` to the position in that lane.
    #[inline]
    pub(super) fn seek(&mut self, lane: usize) {
        for ((x, start), step) in self.cell.iter_mut().zip(&self.start).zip(self.along) {
            *x = (start + lane as i64 * step) as u64;
        }
    }
}

impl Mask {
    pub(super) fn new(cond: &Cond, along: &[i64], compiler: &mut Compiler) -> Option<Self> {
        let mut both = |a, b| {
            Some(vec![
                Self::new(a, along, compiler)?,
                Self::new(b, along, compiler)?,
            ])
        };
        Some(match (Region::of(cond), cond) {
            (Some(region), _) => Self::of_region(region, along),
            (_, Cond::And(a, b)) => Self::All(both(a, b)?),
            (_, Cond::Or(a, b)) => Self::Any(both(a, b)?),
            _ => Self::EachCell(compiler.test(cond)?),
        })
    }

    fn of_region(region: Region, along: &[i64]) -> Self {
        let each = |parts: Vec<Region>| {
            parts
                .into_iter()
                .map(|part| Self::of_region(part, along))
                .collect()
        };
        match region {
            Region::Half(face) => Self::Convex(Convex::new(&[face], along)),
            Region::All(parts) => Self::All(each(parts)),
            Region::Any(parts) => Self::Any(each(parts)),
        }
    }

    /// Adds the columns of a row at which the answer may change. False if that could be anywhere.
    pub(super) fn edges(&self, start: &[i64], len: i64, edges: &mut Vec<i64>) -> bool {
        match self {
            Self::Convex(convex) => {
                let columns = convex.columns(start, len);
                edges.extend([columns.start, columns.end]);
                true
            }
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().all(|part| part.edges(start, len, edges))
            }
            Self::EachCell(_) => false,
        }
    }

    /// The cells among `asked` that meet the condition. It is not evaluated at any other.
    #[inline]
    pub(super) fn among(&self, asked: u64, cursor: &mut Cursor<'_>) -> u64 {
        match self {
            Self::All(parts) if parts.is_empty() => asked,
            Self::Any(parts) if parts.is_empty() => 0,
            _ if asked == 0 => 0,
            _ => self.evaluate(asked, cursor),
        }
    }

    fn evaluate(&self, asked: u64, cursor: &mut Cursor<'_>) -> u64 {
        match self {
            Self::Convex(convex) => asked & bits_of(&convex.columns(&cursor.start, 64), 0),
            Self::All(parts) => parts
                .iter()
                .fold(asked, |left, part| part.among(left, cursor)),
            Self::Any(parts) => parts
                .iter()
                .fold(0, |met, part| met | part.among(asked & !met, cursor)),
            Self::EachCell(test) => ones(asked).fold(0, |met, lane| {
                cursor.seek(lane);
                let truth = cursor.env.at(&cursor.cell, |env| test.holds(env));
                cursor.failed |= u64::from(truth.is_none()) << lane;
                met | u64::from(truth == Some(true)) << lane
            }),
        }
    }
}
