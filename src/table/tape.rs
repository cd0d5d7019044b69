//! How a kernel's state goes to a file and comes back.

use bytemuck::{Pod, cast_slice_mut};

use crate::error::Result;

/// Either records the numbers that it is shown, or overwrites them with those it recorded.
/// So one function both saves and restores a state, and the two cannot disagree on the order.
pub(crate) struct Tape<'a>(pub &'a mut dyn FnMut(&mut [u8]) -> Result<()>);

/// Shows a tape all that a kernel needs to go on.
pub(crate) type State<'a> = dyn FnMut(&mut Tape<'_>) -> Result<()> + 'a;

impl Tape<'_> {
    pub(crate) fn one<T: Pod>(&mut self, number: &mut T) -> Result<()> {
        self.slice(std::slice::from_mut(number))
    }

    /// Slices are taped end to end, so they may come back cut in other places.
    pub(crate) fn slice<T: Pod>(&mut self, numbers: &mut [T]) -> Result<()> {
        (self.0)(cast_slice_mut(numbers))
    }

    pub(crate) fn vec<T: Pod>(&mut self, numbers: &mut Vec<T>) -> Result<()> {
        let mut len = numbers.len();
        self.one(&mut len)?;
        numbers.resize(len, T::zeroed());
        self.slice(numbers)
    }

    /// Records numbers that cannot be lent for writing. [`Self::vec`] restores them.
    pub(crate) fn record<T: Pod>(&mut self, numbers: &[T]) -> Result<()> {
        self.one(&mut numbers.len())?;
        (numbers.chunks(1 << 14)).try_for_each(|some| self.slice(&mut some.to_vec()))
    }
}
