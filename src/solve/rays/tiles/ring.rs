//! The sheets of one family, as the threads share them.

use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use super::family::Family;
use super::sheet::{Room, Sheet};
use crate::error::Result;
use crate::simd::Level;
use crate::simd::lanes::{Aligned, LANES};
use crate::solve::pipeline::lock;
use crate::table::Tape;

/// The sheets of one family that can still meet the board. A new one takes the place of a dead one.
///
/// The locks only hand sheets from thread to thread: the pipeline keeps its stages on different ones.
pub(super) struct Ring {
    sheets: Vec<Mutex<Sheet>>,
    room: Room,
    /// Where in a vector each line is kept. Those that are carried are in raw order.
    places: [usize; LANES],
    fold: Option<i64>,
}

impl Ring {
    pub fn new(sheets: usize, room: Room, raw: Option<Level>, fold: Option<i64>) -> Self {
        Self {
            sheets: (0..sheets).map(|_| Mutex::default()).collect(),
            room,
            places: raw.unwrap_or(Level::Portable).raw_places(),
            fold,
        }
    }

    /// Where in a vector a line is kept.
    pub fn place(&self, line: usize) -> usize {
        self.places[line % LANES]
    }

    /// Tapes the sheets of a family that runs from plane to plane. A ring of another size may take
    /// them back: they come lowest first, so those that lose their places are dead.
    pub fn exchange(&self, family: &Family, tape: &mut Tape<'_>) -> Result<()> {
        let names = self.sheets.iter().filter_map(|sheet| lock(sheet).name);
        let mut numbers = Vec::from_iter(names.map(|(_, number)| number));
        numbers.sort_unstable();
        tape.vec(&mut numbers)?;
        (numbers.into_iter()).try_for_each(|number| self.sheet(family, 0, number).exchange(tape))
    }

    pub fn summarise(&self) {
        self.sheets.par_iter().for_each(|sheet| {
            let mut sheet = lock(sheet);
            if sheet.name.is_some() {
                sheet.summarise();
            }
        });
    }

    pub fn sheet(&self, family: &Family, plane: i64, number: i64) -> MutexGuard<'_, Sheet> {
        let mut sheet = lock(&self.sheets[number.rem_euclid(self.sheets.len() as i64) as usize]);
        let name = (if family.crosses() { 0 } else { plane }, number);
        if sheet.name != Some(name) {
            let reorder = |lines: Aligned| {
                let mut kept = lines;
                (self.places.iter().zip(lines.0)).for_each(|(&place, line)| kept.0[place] = line);
                kept
            };
            sheet.reset(
                family,
                name,
                &self.room,
                family.blank(number, self.fold).map(reorder),
            );
        }
        sheet.prefetch_summaries();
        sheet
    }
}

/// Consecutive sheets of one family, held for some tiles.
pub(super) struct Held<'a> {
    pub family: &'a Family,
    /// The number of the first.
    pub first: i64,
    pub sheets: Vec<MutexGuard<'a, Sheet>>,
}
