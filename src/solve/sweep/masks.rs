//! Which cells of a row pass the tests of one turn, as in `move x -= k if gcd(k, y) == 1`.
//!
//! Other rows ask the same, so the answers are kept.

use rustc_hash::FxHashMap;

use super::form::{SLOTS, Span};

use super::scan::Scope;
use super::scanner::Scanner;

/// What a mask takes beside its bytes, in a table that may be half empty.
const MASK_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct Masks {
    /// By the scope, and the inputs that its tests would have at column 0.
    places: FxHashMap<Vec<i64>, usize>,
    known: Vec<Mask>,
    /// The bytes that further masks may take. Any other is worked out each time.
    room: usize,
    width: usize,
    key: Vec<i64>,
    spare: Mask,
    picks: Vec<u32>,
}

/// For each column from the `first`, all ones if it passes, and else 0.
#[derive(Default)]
struct Mask {
    first: i64,
    bytes: Vec<i8>,
}

impl Masks {
    /// For rows of this `width`.
    pub fn new(room: usize, width: usize) -> Self {
        Self {
            room,
            width,
            ..Self::default()
        }
    }

    /// The mask of `columns`, which meet the limits of `scope`.
    pub fn of<'a>(&mut self, scope: &'a Scope, columns: Span, scanner: &mut Scanner<'a>) -> &[i8] {
        scanner.slots[scope.slot % SLOTS] = 0;
        self.key.clear();
        self.key.push(std::ptr::from_ref(scope).addr() as i64);
        for input in scope.tests.iter().flat_map(|test| &test.inputs) {
            self.key.push(input.at(&scanner.slots));
        }
        // Growing may double its bytes.
        let bytes = MASK_BYTES + 2 * self.width;
        let mask = if let Some(&place) = self.places.get(&self.key) {
            &mut self.known[place]
        } else if let Some(room) = self.room.checked_sub(bytes) {
            self.room = room;
            self.places.insert(self.key.clone(), self.known.len());
            self.known.push_mut(Mask::default())
        } else {
            self.spare.bytes.clear();
            &mut self.spare
        };
        if !(0..=mask.bytes.len() as i64).contains(&(columns.first - mask.first)) {
            mask.first = columns.first;
            mask.bytes.clear();
        }
        let mut rest = Span::new(mask.first + mask.bytes.len() as i64, columns.last);
        mask.bytes.resize(mask.bytes.len() + rest.len(), 0);
        while !rest.is_empty() {
            let batch = scanner.pick(scope, rest, &mut self.picks);
            let bytes = &mut mask.bytes[(batch.first - mask.first) as usize..];
            (self.picks.iter()).for_each(|&pick| bytes[pick as usize] = !0);
            rest.first = batch.last + 1;
        }
        &mask.bytes[(columns.first - mask.first) as usize..][..columns.len()]
    }
}
