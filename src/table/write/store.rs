//! Brings a slab to the table's kind of values and width.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::blocks::Blocks;
use super::checkpoint::Journal;
use super::{Writer, helpers};
use crate::error::{Error, Remedy, Result};
use crate::machine::{self, Bytes};
use crate::simd::Level;
use crate::table::envelope::BLOCK;
use crate::table::{Cell, Dtype, Layout, Slab, Values};

/// How many items go through two passes together, few enough to stay in the nearest cache.
const BATCH: usize = 8192;

impl Writer<'_> {
    pub(super) fn store(&mut self, slab: Slab<'_>) -> Result<()> {
        match slab {
            Slab::Grundy8(cells) => self.store_grundy(cells),
            Slab::Grundy16(cells) => self.store_grundy(cells),
            Slab::Grundy32(cells) => self.store_grundy(cells),
            Slab::Outcomes(words) => self.store_outcomes(words),
            Slab::Positions(coordinates) => self.store_positions(coordinates),
        }
    }

    fn store_grundy<T: Cell>(&mut self, cells: &[T]) -> Result<()> {
        let (level, marks) = (self.context.level(), self.layout.values.marks());
        if !self.layout.values.has_numbers() {
            let mut words = Vec::new();
            return cells.chunks(BATCH).try_for_each(|cells| {
                words.clear();
                self.cursor.zeros.find(level, cells, &mut words);
                self.store_outcomes(&words)
            });
        }
        if T::DTYPE <= self.layout.dtype {
            return append(&mut self.blocks, level, cells, (self.layout.dtype, marks));
        }
        cells.chunks(BATCH).try_for_each(|cells| {
            let needed = narrowest(level, cells, marks);
            if needed > self.layout.dtype {
                self.widen(needed)?;
            }
            append(&mut self.blocks, level, cells, (self.layout.dtype, marks))
        })
    }

    fn store_outcomes(&mut self, words: &[u64]) -> Result<()> {
        match self.layout.values {
            Values::Outcome => self.cursor.rows.pack(words, &mut self.blocks),
            Values::PList => {
                let mut coordinates = Vec::new();
                words.chunks(BATCH / 64).try_for_each(|words| {
                    coordinates.clear();
                    self.cursor
                        .rows
                        .list(self.context.level(), words, &mut coordinates);
                    self.store_positions(&coordinates)
                })
            }
            _ => Err(too_poor()),
        }
    }

    fn store_positions(&mut self, coordinates: &[u64]) -> Result<()> {
        if self.layout.values != Values::PList {
            return Err(too_poor());
        }
        debug_assert!(coordinates.len().is_multiple_of(self.layout.board.heaps()));
        if let Some(last) = coordinates.len().checked_sub(self.layout.board.heaps()) {
            self.cursor.reached = coordinates[last];
        }
        match self.layout.dtype {
            Dtype::Uint64 => self.blocks.append(cast_slice(coordinates)),
            _ => (self.blocks).append_converted(self.context.level(), coordinates, |x| x as u32),
        }
    }

    /// Rewrites the values so far as `dtype`.
    ///
    /// Values mostly outgrow a width within the first rows, before any has left memory. Otherwise
    /// they are copied to a second file, which replaces the first only when it is durable.
    #[cold]
    fn widen(&mut self, dtype: Dtype) -> Result<()> {
        let layout = Layout {
            dtype,
            ..self.layout.clone()
        };
        if self.check_room(&layout).is_err() {
            // The table comes before the kernel's state.
            self.destination.remove_state();
            self.check_room(&layout)?;
        }
        let in_memory = self.blocks.len() < BLOCK as u64 && self.journal.last.is_none();
        let disk = match in_memory {
            true => Arc::clone(self.blocks.disk()),
            false => Arc::new(self.destination.open_wider()?),
        };
        let mut wider = Blocks::new(Arc::clone(&disk), helpers(self.context));
        let (context, narrow) = (self.context, self.layout.dtype);
        let to = (dtype, layout.values.marks());
        self.blocks.read_back(|bytes| {
            if !in_memory {
                context.proceed()?;
            }
            match narrow {
                Dtype::Uint8 => append(&mut wider, context.level(), bytes, to),
                _ => append::<u16>(&mut wider, context.level(), cast_slice(bytes), to),
            }
        })?;
        if let Some(name) = self.destination.wider().filter(|_| !in_memory) {
            let mut checkpoint = self.checkpoint(&wider.flush()?, wider.len());
            (checkpoint.dtype, checkpoint.complete) = (dtype, false);
            let mut journal = Journal::new(layout.bytes());
            journal.commit(&disk, checkpoint)?;
            disk.rename(&name, disk.path())?;
            self.journal = journal;
        }
        (self.blocks, self.layout) = (wider, layout);
        Ok(())
    }

    /// Refuses at once if the table, now that it is known to be wider, cannot fit.
    fn check_room(&self, layout: &Layout) -> Result<()> {
        let (bytes, folder) = (layout.bytes().unwrap_or(0), self.destination.folder());
        let copy = layout.bytes_for(self.layout.positions_in(self.blocks.len()));
        let (free, dtype) = (machine::free_space(folder), layout.dtype);
        if bytes.saturating_sub(self.blocks.len()).max(copy) <= free {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the values need {dtype}, so the table takes {} of disk, with {} free",
            Bytes(bytes),
            Bytes(free),
        ))
        .advise(
            "; `{}` or a smaller `{}` takes less",
            [Remedy::Values(Values::Outcome), Remedy::Board],
        ))
    }
}

/// The narrowest type whose largest numbers, the `marks`, exceed every value in `cells`.
fn narrowest<T: Cell>(level: Level, cells: &[T], marks: u32) -> Dtype {
    let top = level.run(
        #[inline(always)]
        || (cells.iter()).fold(T::zeroed(), |top, cell| top.max(cell.raised(marks))),
    );
    Dtype::holding(top.into().into())
}

/// Appends `cells` to an array of `dtype`, which must hold them.
fn append<T: Cell>(
    blocks: &mut Blocks,
    level: Level,
    cells: &[T],
    (dtype, marks): (Dtype, u32),
) -> Result<()> {
    match dtype {
        _ if dtype == T::DTYPE => blocks.append(cast_slice(cells)),
        Dtype::Uint8 => blocks.append_converted(level, cells, |it| it.resize_with::<u8>(marks)),
        Dtype::Uint16 => blocks.append_converted(level, cells, |it| it.resize_with::<u16>(marks)),
        _ => blocks.append_converted(level, cells, |it| it.resize_with::<u32>(marks)),
    }
}

fn too_poor() -> Error {
    Error::invalid("internal error: the engine gives less than the table stores")
}
