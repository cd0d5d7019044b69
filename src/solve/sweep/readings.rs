//! Remembers the options within rows, since on three or more heaps most rows have those of an earlier one.

use rustc_hash::FxHashMap;

use super::form::{Slots, Span};
use super::kind::Kind;
use super::layout::Layout;
use super::matrix::Matrix;
use super::row::Row;
use super::series::Series;
use super::sources::{Kept, Source};

/// What a reading takes beside its contents, in a table that may be half empty.
const READING_BYTES: usize = 256;

/// All that the options within a row depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// A bit for each source, which says whether it is open.
    sources: u64,
    /// The row's address, were the heaps that they do not read 0.
    address: i64,
    solved: Span,
}

pub(super) enum Reading {
    Series(Vec<Series>),
    /// It will be worth a matrix if it comes again.
    Met,
    Matrix(Matrix),
}

pub(super) struct Readings {
    places: FxHashMap<Key, usize>,
    known: Vec<Reading>,
    /// The one that was asked for last.
    last: Option<(Key, usize)>,
    band: Option<Band>,
    /// The bytes that further readings may take.
    room: usize,
}

/// Some rows of a plane that have the same sources open.
#[derive(Clone, Copy)]
struct Band {
    rows: Span,
    /// As [`Key::sources`], and a bit for each heap that they read. `None` if no other row can share them.
    sources: Option<(u64, u64)>,
}

impl Band {
    /// The one that begins with the row `now`.
    fn of<K: Kind>(layout: &Layout, kept: &[Kept<K>], now: i64) -> Self {
        let mut rows = Span::new(now, Span::ALL.last);
        let (mut sources, mut reads) = (Some(1_u64), 0);
        let mut add = |(kept, source): (&Kept<K>, &Source)| {
            let is_open = kept.rows.holds(now);
            rows.end_at(kept.rows.first);
            rows.end_at(kept.rows.last + 1);
            sources = sources.and_then(|it| Some(it.checked_mul(2)? + u64::from(is_open)));
            reads |= if is_open { source.scan.reads } else { 0 };
            is_open
        };
        for (kept, source) in kept.iter().zip(&layout.along) {
            if let (true, Some(line)) = (add((kept, source)), &source.line) {
                (kept.inner.iter().zip(&line.sources)).for_each(|it| _ = add(it));
            }
        }
        let is_shared = reads != (1 << (layout.sides.len() - 1)) - 1;
        Self {
            rows,
            sources: sources.zip(is_shared.then_some(reads)),
        }
    }
}

impl Readings {
    pub fn new(room: usize) -> Self {
        Self {
            places: FxHashMap::default(),
            known: Vec::new(),
            last: None,
            band: None,
            room,
        }
    }

    /// Gets ready for another plane.
    pub fn open(&mut self) {
        self.band = None;
    }

    /// That of the `row` in the `slots`, unless no other can share it.
    #[inline(always)]
    pub fn key<K: Kind>(
        &mut self,
        layout: &Layout,
        kept: &[Kept<K>],
        row: Row,
        slots: &Slots,
    ) -> Option<Key> {
        let outer = Some(layout.sides.len() - 1).filter(|&it| it > 1)?;
        self.band.take_if(|it| !it.rows.holds(slots[outer - 1]));
        let band = (self.band).get_or_insert_with(|| Band::of(layout, kept, slots[outer - 1]));
        let (sources, reads) = band.sources?;
        let read = (0..outer).filter(|axis| reads >> axis & 1 == 1);
        Some(Key {
            sources,
            address: read.map(|axis| slots[axis] * layout.strides[axis]).sum(),
            solved: row.solved,
        })
    }

    #[inline(always)]
    pub fn get(&mut self, key: Key) -> Option<&Reading> {
        if self.last.is_none_or(|(last, _)| last != key) {
            self.last = Some((key, *self.places.get(&key)?));
        }
        self.known.get(self.last?.1)
    }

    /// Makes and keeps a `reading` of so many `bytes`, if there is room.
    pub fn keep(&mut self, key: Key, bytes: usize, reading: impl FnOnce() -> Reading) {
        if let Some(room) = self.room.checked_sub(READING_BYTES + bytes) {
            self.room = room;
            self.last = None;
            self.places.insert(key, self.known.len());
            self.known.push(reading());
        }
    }
}
