//! The memory that a tiling takes, and what it gives up to take less.

use std::sync::{Arc, Mutex};

use super::carried::{COLUMNS, ROWS};
use super::family::{Family, STEPS, STRIP};
use super::ring::Ring;
use super::sheet::{Room, Sheet, WORD};
use super::tiling::Tiling;
use crate::machine::Part;
use crate::simd::Level;
use crate::simd::lanes::Aligned;

/// Up to this many planes, or bytes of one family's lines, a thin board costs too little to matter.
const FEW_PLANES: i64 = 1000;
const FEW_BYTES: f64 = 64e6;
/// Past this many bytes of one family's lines for each cell, line sets take less.
const MOST_BYTES_EACH: f64 = 16.0;

impl Tiling {
    /// The same tiling if it fits `memory`; if not, the fastest that does, or else the smallest.
    pub fn within(self, memory: u64) -> Self {
        let mut choices = Vec::new();
        let mut in_flight = self.in_flight;
        while in_flight > 0 {
            let mut choose = |symmetric, depth, height| {
                choices.push(Self {
                    in_flight,
                    symmetric,
                    depth,
                    height,
                    ..self.clone()
                });
            };
            if self.has_planes() {
                choose(self.symmetric, self.depth, self.height);
                choose(self.symmetric, 1, self.height);
            } else {
                for symmetric in [self.symmetric, false] {
                    let heights = [self.height, 64, 32, STRIP].into_iter();
                    let heights = heights.filter(|height| !symmetric || height % STEPS as i64 == 0);
                    heights.for_each(|height| choose(symmetric, 1, height));
                }
            }
            in_flight /= 2;
        }
        let choices = choices.into_iter();
        let mut best = (choices.min_by_key(|choice| choice.memory().max(memory))).unwrap_or(self);
        best.is_roomy = best.memory() <= memory / 4;
        best
    }

    /// Whether the board is too thin for tiles: either its planes are many and each too small to
    /// keep the lanes busy, or some lines have so few cells that their sets would dwarf the table.
    pub fn is_thin(&self) -> bool {
        let cells: f64 = self.max.iter().map(|max| (max + 1) as f64).product();
        let sparse = |family| self.bytes(family) > (MOST_BYTES_EACH * cells).max(FEW_BYTES);
        self.max[0] > FEW_PLANES && self.height * (self.max[2] + 1) < STRIP
            || self.families.iter().any(sparse)
    }

    /// A ring for each family, empty unless the family is `shared` or not as asked.
    pub fn rings(&self, shared: bool, level: Level) -> Vec<Ring> {
        let ring = |(index, family): (usize, &Family)| {
            if self.is_shared(family) != shared {
                return Ring::new(0, Room::default(), None, None);
            }
            let raw = (index < self.carried).then_some(level);
            let mut room = self.room(family);
            let vectors =
                self.swept_sheets(family) as f64 * family.depth() as f64 * room.words as f64;
            room.stock = Arc::new(Mutex::new(Part::stock(vectors as usize, self.is_roomy)));
            Ring::new(self.live_sheets(family) as usize, room, raw, self.fold())
        };
        self.families.iter().enumerate().map(ring).collect()
    }

    /// The most sheets from the first that is still needed to the last that is in use.
    fn live_sheets(&self, family: &Family) -> i64 {
        let ([planes, down, across], bands) = (family.takes, self.in_flight as i64);
        let lines = if family.crosses() {
            self.max[1] + down * (bands * self.depth / planes + 1)
        } else if self.bands() == 1 && !self.has_planes() {
            self.height + down * self.piece / family.period() + 2 * down
        } else {
            // A piece is a rectangle of rows and steps, whose corners stick out of the board.
            let (rows, overhang) = match self.has_planes() {
                true => (self.piece, self.piece + 2 * STEPS as i64),
                false => (bands * self.height, self.height + 2 * STEPS as i64),
            };
            (down * (self.max[2] + 2 * overhang) + across * rows) / family.period() + 2 * down
        };
        lines / STRIP + 4
    }

    /// The words that one sheet of a family is swept in.
    fn room(&self, family: &Family) -> Room {
        if family.jump {
            return Room {
                words: 1,
                ..Room::default()
            };
        }
        let sides = self.max.iter();
        let below = 2 * (sides.clone().sum::<i64>() - sides.max().unwrap_or(&0) + STRIP);
        let mut values = self.largest_value();
        let has = |ray| (self.families.iter()).any(|it| it.is_ray(ray));
        for (ray, long, short) in [(ROWS, 2, 1), (COLUMNS, 1, 2)] {
            let (along, over) = (family.takes[long], family.takes[short]);
            if !self.has_planes() && over > 0 && has(ray) {
                // Each value is once in each row above, and from there each move bars it from one
                // cell of this row. So G(x, y) lies between y - x * moves and y + x + 1.
                let side = self.max[short] + 2 * STRIP;
                let slant = along * (side / over + 1) + family.period() * STRIP / over;
                let spread = side * self.families.len() as i64 + slant + 4 * STEPS as i64;
                values = values.min(spread + spread / 4);
            }
        }
        Room {
            words: values as usize / WORD + 2,
            below: below as usize / WORD,
            ..Room::default()
        }
    }

    /// Those of the live sheets that hold any words.
    fn swept_sheets(&self, family: &Family) -> i64 {
        let mut sheets = self.live_sheets(family);
        if family.takes[2] == 0 && !family.crosses() {
            // Columns stay where they are, so those that no tile meets are never swept.
            sheets = sheets.min((self.max[2] + 2 * STEPS as i64 + family.period()) / STRIP + 3);
        } else if family.takes[1] == 0 {
            sheets = sheets.min(self.max[1] / STRIP + 1);
        }
        sheets
    }

    /// The memory of one family's lines.
    fn bytes(&self, family: &Family) -> f64 {
        // The blank and the summaries take less than two more words and a hundredth.
        let vectors = 1.01 * (self.room(family).words + 2) as f64 * family.depth() as f64;
        let sheet = vectors * size_of::<Aligned>() as f64 + 2.0 * size_of::<Sheet>() as f64;
        let copies = if self.is_shared(family) {
            1
        } else {
            self.in_flight * self.depth as usize
        };
        copies as f64 * self.swept_sheets(family) as f64 * sheet
    }

    /// The lines that cross planes. Rebuilding those misses the cache at each cell, but along a band
    /// of rows it is quick, so two heaps save no state.
    pub fn state(&self) -> u64 {
        let crossing = self.families.iter().filter(|family| family.crosses());
        crossing.map(|family| self.bytes(family)).sum::<f64>() as u64 + u64::from(self.has_planes())
    }

    /// The most cells that wait for a later band.
    pub fn mirrored(&self) -> f64 {
        if !self.symmetric || self.has_planes() || self.bands() == 1 {
            return 0.0;
        }
        let half = (self.max[1] + self.height) as f64 / 2.0;
        half * (half + self.in_flight as f64 * self.height as f64)
    }

    pub fn memory(&self) -> u64 {
        let bands = self.in_flight as f64;
        let bytes: f64 = self.families.iter().map(|family| self.bytes(family)).sum();
        let cells = bands * self.band_cells() as f64 + self.mirrored();
        (bytes + cells * if self.is_wide() { 4.0 } else { 2.0 }) as u64
    }
}
