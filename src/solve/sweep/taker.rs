//! What takes the options of many cells, from progressions where a scan has some and else from lockstep.

use super::form::Span;
use super::progressions::Progression;
use super::scan::Scan;
use super::scanner::Scanner;
use super::vectors::open_part;
use crate::compile::batch::LANES;

pub(super) trait Taker {
    fn take(&mut self, progression: Progression);

    /// Gives each of `cells` the option at one of `addresses`.
    fn take_each(&mut self, cells: &[i64], addresses: &[i64]) {
        for (&cell, &address) in cells.iter().zip(addresses) {
            self.take(Progression::run(Span::new(cell, cell), address));
        }
    }

    /// The same for each of some `shifts` of those addresses.
    fn take_shifted(&mut self, cells: &[i64], addresses: &mut [i64], shifts: &[i64]) {
        take_in_turn(self, cells, addresses, shifts);
    }

    /// The sets of outcomes from some cell on, if one with an option that is P needs no other.
    fn outcomes(&self) -> Option<(i64, &[u8])> {
        None
    }

    /// The least part of `cells` outside which none needs another option.
    #[inline(always)]
    fn open(&self, cells: Span) -> Span {
        self.outcomes().map_or(cells, |sets| open_part(sets, cells))
    }
}

/// Does what [`Taker::take_shifted`] does, one shift at a time.
pub(super) fn take_in_turn(
    taker: &mut (impl Taker + ?Sized),
    cells: &[i64],
    addresses: &mut [i64],
    shifts: &[i64],
) {
    let mut made = 0;
    for &shift in shifts {
        let gain = shift.wrapping_sub(std::mem::replace(&mut made, shift));
        (addresses.iter_mut()).for_each(|it| *it = it.wrapping_add(gain));
        taker.take_each(cells, addresses);
    }
}

impl<F: FnMut(Progression)> Taker for F {
    #[inline(always)]
    fn take(&mut self, progression: Progression) {
        self(progression);
    }
}

impl<'a> Scanner<'a> {
    /// Shows `taker` the options of some `cells`, which differ in the slot `axis`.
    pub fn list(&mut self, scan: &'a Scan, (axis, cells): (usize, Span), taker: &mut impl Taker) {
        let mut cells = scan.cells_on(axis, cells, &self.slots);
        self.slots[scan.column] = 0;
        while !cells.is_empty() {
            let mut own = self.progressions(scan, (axis, cells), taker);
            cells = Span::NONE;
            // A value that changes often here may do so seldom further on.
            if scan.level(axis).is_some() && own.len() > LANES {
                cells = Span::new(own.first + LANES as i64, own.last);
                own.last = cells.first - 1;
            }
            if !own.is_empty() {
                self.in_lockstep(scan, (axis, own), taker);
            }
        }
    }
}
