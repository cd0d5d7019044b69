//! Grundy values in their three widths.

use bytemuck::Pod;

use super::Dtype;

/// A Grundy value, or the type's largest number for a position that does not exist.
pub(crate) trait Cell: Pod + Ord + Into<u32> {
    const DTYPE: Dtype;

    /// The value plus one, which is 0 for a position that does not exist.
    fn successor(self) -> Self;

    /// The low bits of `value`.
    fn truncate(value: u32) -> Self;

    /// The same value, which must fit, in another width.
    #[inline(always)]
    fn resize<T: Cell>(self) -> T {
        if size_of::<T>() <= size_of::<Self>() {
            T::truncate(self.into())
        } else {
            T::truncate(self.successor().into().wrapping_sub(1))
        }
    }
}

macro_rules! cell {
    ($type:ty, $dtype:ident) => {
        impl Cell for $type {
            const DTYPE: Dtype = Dtype::$dtype;

            #[inline(always)]
            fn successor(self) -> Self {
                self.wrapping_add(1)
            }

            #[inline(always)]
            fn truncate(value: u32) -> Self {
                value as Self
            }
        }
    };
}

cell!(u8, Uint8);
cell!(u16, Uint16);
cell!(u32, Uint32);
