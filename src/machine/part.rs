//! Small arrays that share huge pages. Apart, each 4 KiB would cost a fault and a place in the TLB.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::{MmapMut, MmapRaw};

/// Items that start as zeros. It alone can reach them, though its mapping may hold other parts.
pub(crate) struct Part<T> {
    start: NonNull<T>,
    len: usize,
    map: Option<Arc<MmapRaw>>,
}

// SAFETY: it owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Part<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Part<T> {}

impl<T> Default for Part<T> {
    fn default() -> Self {
        Self {
            start: NonNull::dangling(),
            len: 0,
            map: None,
        }
    }
}

impl<T: Pod> Part<T> {
    /// A stock to [`Self::take`] from, which begins on a page. It is empty if the system has not so much.
    /// In `huge` pages, items that are never touched mostly take memory too.
    pub fn stock(len: usize, huge: bool) -> Self {
        const { assert!(align_of::<T>() <= 4096) };
        let mapped = || {
            let bytes = len.checked_mul(size_of::<T>()).filter(|&it| it > 0)?;
            let map = if huge {
                super::zeros(bytes)
            } else {
                MmapMut::map_anon(bytes)
            };
            let map = MmapRaw::from(map.ok()?);
            Some(Self {
                start: NonNull::new(map.as_mut_ptr().cast())?,
                len,
                map: Some(Arc::new(map)),
            })
        };
        mapped().unwrap_or_default()
    }

    /// Gives up its first `len` items, or if it has fewer, maps as many zeros.
    pub fn take(&mut self, len: usize) -> Self {
        if len > self.len {
            let own = Self::stock(len, false);
            if own.len < len {
                handle_alloc_error(Layout::array::<T>(len).unwrap_or(Layout::new::<T>()));
            }
            return own;
        }
        let (start, map) = (self.start, self.map.clone());
        // SAFETY: it stays within the items, or just past them.
        (self.start, self.len) = (unsafe { start.add(len) }, self.len - len);
        Self { start, len, map }
    }
}

impl<T> Deref for Part<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `map` keeps the items, which are aligned, plain data, and in no other part.
        unsafe { NonNull::slice_from_raw_parts(self.start, self.len).as_ref() }
    }
}

impl<T> DerefMut for Part<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { NonNull::slice_from_raw_parts(self.start, self.len).as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_zeros_that_never_overlap_and_outlive_their_stock() {
        let mut stock = Part::<u32>::stock(10, true);
        let mut parts = [4, 0, 7, 6, 1].map(|len| stock.take(len));
        assert!(stock.is_empty());
        drop(stock);
        for (mark, part) in (1..).zip(&mut parts) {
            assert!(part.iter().all(|&it| it == 0));
            part.fill(mark);
        }
        let marks = parts.each_ref().map(|part| part.to_vec());
        assert_eq!(marks, [vec![1; 4], vec![], vec![3; 7], vec![4; 6], vec![5]]);
        assert!(Part::<u32>::stock(usize::MAX, true).is_empty());
    }
}
