//! The Grundy values that an interrupted run stored, for a kernel that reads them as it needs.

use bytemuck::cast_slice_mut;

use super::{Cell, Dtype};
use crate::error::Result;

/// Fills a buffer with the array's bytes from an offset on.
type Source = Box<dyn Fn(u64, &mut [u8]) -> Result<()> + Sync>;

/// The first positions of a table. Any number of threads may read them at once.
pub(crate) struct Earlier {
    positions: u64,
    dtype: Dtype,
    source: Source,
}

impl Earlier {
    pub(crate) fn new(positions: u64, dtype: Dtype, source: Source) -> Self {
        Self {
            positions,
            dtype,
            source,
        }
    }

    pub(crate) fn positions(&self) -> u64 {
        self.positions
    }

    /// Fills `cells`, whose type must hold the values, from the position `first` on.
    pub(crate) fn read<T: Cell>(&self, first: u64, cells: &mut [T]) -> Result<()> {
        match self.dtype {
            _ if self.dtype == T::DTYPE => self.copy(first, cells),
            Dtype::Uint8 => self.convert::<u8, T>(first, cells),
            Dtype::Uint16 => self.convert::<u16, T>(first, cells),
            _ => self.convert::<u32, T>(first, cells),
        }
    }

    fn copy<S: Cell>(&self, first: u64, cells: &mut [S]) -> Result<()> {
        (self.source)(first * self.dtype.bytes(), cast_slice_mut(cells))
    }

    fn convert<S: Cell, T: Cell>(&self, first: u64, cells: &mut [T]) -> Result<()> {
        const BATCH: usize = 1 << 15;
        let mut stored = vec![S::zeroed(); BATCH.min(cells.len())];
        for (first, cells) in (first..).step_by(BATCH).zip(cells.chunks_mut(BATCH)) {
            self.copy(first, &mut stored[..cells.len()])?;
            for (cell, stored) in cells.iter_mut().zip(&stored) {
                *cell = stored.resize();
            }
        }
        Ok(())
    }
}
