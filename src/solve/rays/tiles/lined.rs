//! Cells that begin on a line of the cache, so that no vector of them lies in two.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice_mut};
use memmap2::MmapMut;

use crate::machine;
use crate::simd::lanes::Aligned;

/// Its own part of a map, which it may share so that small ones lie in huge pages too.
pub(super) struct Lined<C> {
    cells: NonNull<[C]>,
    _map: Option<Arc<MmapMut>>,
}

// SAFETY: it owns its cells, which are plain numbers, as a `Vec` would.
unsafe impl<C: Pod> Send for Lined<C> {}
// SAFETY: as above.
unsafe impl<C: Pod> Sync for Lined<C> {}

impl<C: Pod> Lined<C> {
    pub fn empty() -> Self {
        Self {
            cells: NonNull::from(&mut []),
            _map: None,
        }
    }

    /// So many of `len` zeros each. Neither may be 0.
    pub fn several(count: usize, len: usize) -> impl Iterator<Item = Self> {
        let bytes = (len * size_of::<C>()).next_multiple_of(size_of::<Aligned>());
        let mut map = machine::zeros(count * bytes).unwrap_or_else(|_| {
            handle_alloc_error(Layout::array::<u8>(count * bytes).unwrap_or(Layout::new::<C>()))
        });
        let parts = map.chunks_exact_mut(bytes);
        let parts = Vec::from_iter(parts.map(|it| NonNull::from(&mut cast_slice_mut(it)[..len])));
        let map = Arc::new(map);
        parts.into_iter().map(move |cells| Self {
            cells,
            _map: Some(map.clone()),
        })
    }
}

impl<C> Deref for Lined<C> {
    type Target = [C];

    #[inline(always)]
    fn deref(&self) -> &[C] {
        // SAFETY: it keeps the map alive, and nothing else reaches these cells.
        unsafe { self.cells.as_ref() }
    }
}

impl<C> DerefMut for Lined<C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [C] {
        // SAFETY: as above.
        unsafe { self.cells.as_mut() }
    }
}
