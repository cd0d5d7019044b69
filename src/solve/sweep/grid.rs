//! The cells that options are read from: all layers, or a ring of the last few.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, cast_slice_mut};
use memmap2::MmapMut;

use super::kind::ZERO;
use crate::error::{Error, Result};
use crate::machine;
use crate::simd::prefetch;

/// How many cells a vector may read past those that it wants.
pub(super) const OVERRUN: usize = 64;

/// Cells that start as zeros. The system provides their pages only when they are touched.
pub(super) struct Grid<C> {
    map: MmapMut,
    layer: i64,
    layers: i64,
    cells: PhantomData<C>,
}

/// One thread's access to a [`Grid`], while it is at one layer.
///
/// It is asked for a cell by the address that it would have if all layers were held.
pub(super) struct View<'a, C> {
    start: *mut C,
    len: usize,
    /// The cells of the ring, and the address that its first has now.
    ring: i64,
    base: i64,
    grid: PhantomData<&'a mut [C]>,
}

// SAFETY: it is a borrow of plain numbers, and `Grid::views` says who may touch which.
unsafe impl<C: Pod> Send for View<'_, C> {}

impl<C: Pod> Grid<C> {
    pub fn new(layer: i64, layers: i64) -> Result<Self> {
        let bytes = (layer as usize * layers as usize + OVERRUN) * size_of::<C>();
        let map = machine::zeros(bytes)
            .map_err(|cause| Error::limit(format!("cannot allocate the grid: {cause}")))?;
        Ok(Self {
            map,
            layer,
            layers,
            cells: PhantomData,
        })
    }

    /// The cells of some `layers` that are held, in two parts since the ring may wrap.
    pub fn cells(&mut self, layers: Range<i64>) -> [&mut [C]; 2] {
        let place = |layers: i64| (layers * self.layer) as usize;
        let ring = &mut cast_slice_mut(&mut self.map)[..place(self.layers)];
        let (wrapped, cells) = ring.split_at_mut(place(layers.start % self.layers));
        let len = place(layers.end - layers.start);
        let first = len.min(cells.len());
        [&mut cells[..first], &mut wrapped[..len - first]]
    }

    pub fn view(&mut self) -> View<'_, C> {
        let cells: &mut [C] = cast_slice_mut(&mut self.map);
        View {
            start: cells.as_mut_ptr(),
            len: cells.len(),
            ring: self.layer * self.layers,
            base: 0,
            grid: PhantomData,
        }
    }

    /// A view for each of `count` threads, and the pages that they use.
    ///
    /// # Safety
    ///
    /// A cell that one view writes must not be used through another until the threads have synchronised.
    /// Only [`View::mark`] may meet itself.
    pub unsafe fn views(&mut self, count: usize) -> (Vec<View<'_, C>>, Pages<'_>) {
        let View {
            start,
            len,
            ring,
            base,
            ..
        } = self.view();
        let view = |_| View {
            start,
            len,
            ring,
            base,
            grid: PhantomData,
        };
        ((0..count).map(view).collect(), Pages(&self.map))
    }
}

/// The memory of a [`Grid`].
pub(super) struct Pages<'a>(&'a MmapMut);

impl Pages<'_> {
    /// Has the system provide them a little ahead of the `share` that is in use, while there is one. That changes no cell.
    #[cfg(target_os = "linux")]
    pub fn provide(&self, share: impl Fn() -> Option<f64>) {
        const HUGE_PAGE: usize = 1 << 21;
        let (map, mut first) = (self.0, 0);
        while let Some(share) = share() {
            // Two threads that ask for one page would both clear it.
            first = first.max((share * map.len() as f64) as usize + 2 * HUGE_PAGE);
            let len = map.len().saturating_sub(first).min(HUGE_PAGE);
            if len == 0 || (map.advise_range(memmap2::Advice::PopulateWrite, first, len)).is_err() {
                return;
            }
            first += HUGE_PAGE;
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn provide(&self, _: impl Fn() -> Option<f64>) {
        let _ = self.0;
    }
}

impl<C: Pod> View<'_, C> {
    /// Moves to the layer that begins at `address`.
    #[inline(always)]
    pub fn seek(&mut self, address: i64) {
        if !(self.base..self.base + self.ring).contains(&address) {
            self.base = address - address % self.ring;
        }
    }

    /// Where the cell at `address` is held. Nearby cells follow it if they are in its layer.
    #[inline(always)]
    pub fn place(&self, address: i64) -> usize {
        let place = address - self.base;
        (place + if place < 0 { self.ring } else { 0 }) as usize
    }

    #[inline(always)]
    pub fn get(&self, address: i64) -> C {
        self.read(self.place(address), 1)[0]
    }

    /// Begins `cells` with those at some `addresses`.
    #[inline(always)]
    pub fn get_each(&self, addresses: &[i64], cells: &mut [C]) {
        let pairs = cells.iter_mut().zip(addresses);
        // The fewer its instructions, the more misses of the cache are under way at once.
        match self.base {
            0 => pairs.for_each(|(cell, &it)| *cell = self.read(it as usize, 1)[0]),
            _ => pairs.for_each(|(cell, &it)| *cell = self.get(it)),
        }
    }

    /// The `count` cells from `address` on that are a `step` apart, unless the ring wraps between them.
    #[inline(always)]
    pub fn spaced(
        &self,
        address: i64,
        step: i64,
        count: usize,
    ) -> Option<impl Iterator<Item = C> + Clone> {
        let span = step.checked_mul(count.checked_sub(1)? as i64)?;
        let (first, last) = (self.place(address), self.place(address + span));
        (first.wrapping_add_signed(span as isize) == last).then_some(())?;
        assert!(first.max(last) < self.len);
        let start = self.start.wrapping_add(first);
        // SAFETY: each lies between two cells of the map, and no other thread writes it meanwhile.
        Some((0..count).map(move |turn| unsafe { *start.offset(step as isize * turn as isize) }))
    }

    /// Any place will do.
    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        prefetch(self.start.wrapping_add(place));
    }

    #[inline(always)]
    pub fn prefetch_all(&self, place: usize, len: usize) {
        let lines = (place..place + len).step_by(64 / size_of::<C>());
        lines.for_each(|place| self.prefetch(place));
    }

    #[inline(always)]
    pub fn read(&self, place: usize, len: usize) -> &[C] {
        assert!(place <= self.len && len <= self.len - place);
        // SAFETY: the cells are in the map, and no other thread writes them meanwhile.
        unsafe { std::slice::from_raw_parts(self.start.add(place), len) }
    }

    #[inline(always)]
    pub fn write(&mut self, place: usize, len: usize) -> &mut [C] {
        assert!(place <= self.len && len <= self.len - place);
        // SAFETY: the cells are in the map, and no other thread uses them meanwhile.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(place), len) }
    }

    /// Gives an outcome that is not solved yet the bit of P. Other threads may do so too.
    #[inline(always)]
    pub fn mark(&mut self, place: usize) {
        assert!(place < self.len && size_of::<C>() == 1);
        // SAFETY: the byte is in the map, and until the threads synchronise the others only mark it.
        unsafe { AtomicU8::from_ptr(self.start.add(place).cast()) }.store(ZERO as u8, Relaxed);
    }

    /// Copies `len` cells that are a `step` apart to a later place, where they lie side by side.
    #[inline(always)]
    pub fn copy_spaced(&mut self, (from, step): (usize, usize), to: usize, len: usize) {
        assert!(from + step * len.saturating_sub(1) < to);
        let source = self.start.wrapping_add(from);
        for (turn, cell) in self.write(to, len).iter_mut().enumerate() {
            // SAFETY: it lies before the target, which is in the map, and is finished.
            *cell = unsafe { *source.add(step * turn) };
        }
    }

    /// Copies `len` cells to a later place.
    #[inline(always)]
    pub fn copy(&mut self, from: usize, to: usize, len: usize) {
        assert!(from + len <= to);
        let target = self.write(to, len).as_mut_ptr();
        // SAFETY: the source lies before the target, which is in the map, and is finished.
        unsafe { std::ptr::copy_nonoverlapping(self.start.add(from), target, len) }
    }
}
