//! Winning moves, and the list that gathers them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use num_bigint::BigUint;

use super::Answer;
use super::answer::Finding;
use crate::theory::Natural;

/// A move to a P-position. It stores only the heaps that it changes.
///
/// Moves compare as the positions that they leave.
#[derive(Clone)]
pub struct Move {
    from: Arc<[BigUint]>,
    /// In ascending order of index.
    changes: Vec<(usize, Vec<Natural>)>,
}

impl Move {
    /// The index, from 0, of each heap that changes, with its new size; or, if it is split, with the
    /// sizes of its parts, smallest first. If a piece with several coordinates is split, its last
    /// coordinate is followed by those of the other pieces.
    pub fn changes(&self) -> impl Iterator<Item = (usize, &[Natural])> {
        self.changes
            .iter()
            .map(|(index, parts)| (*index, &parts[..]))
    }

    /// All the heaps after the move. An emptied heap is 0.
    pub fn position(&self) -> impl Iterator<Item = Natural> {
        self.heaps_from(0).cloned().map(Natural)
    }

    /// What has become of the heaps from index `start` on.
    fn heaps_from(&self, start: usize) -> impl Iterator<Item = &BigUint> {
        let mut changes = self
            .changes()
            .skip_while(move |(index, _)| *index < start)
            .peekable();
        (start..self.from.len()).flat_map(move |index| {
            let parts = changes
                .next_if(|(at, _)| *at == index)
                .map(|(_, parts)| parts);
            let kept = parts.is_none().then_some(&self.from[index]);
            kept.into_iter()
                .chain(parts.into_iter().flatten().map(|part| &part.0))
        })
    }

    fn bytes(&self) -> u64 {
        let parts = self.changes().flat_map(|(_, parts)| parts);
        128 + parts.map(|part| 96 + part.0.bits() / 8).sum::<u64>()
    }
}

impl Ord for Move {
    /// Two moves from one position agree up to the first change that they do not share, so a
    /// comparison need not walk the heaps before it.
    fn cmp(&self, other: &Self) -> Ordering {
        if !Arc::ptr_eq(&self.from, &other.from) {
            return self.heaps_from(0).cmp(other.heaps_from(0));
        }
        let shared = self
            .changes()
            .zip(other.changes())
            .take_while(|(a, b)| a == b)
            .count();
        let next = [self, other]
            .into_iter()
            .filter_map(|it| it.changes.get(shared));
        match next.map(|(index, _)| *index).min() {
            Some(start) => self.heaps_from(start).cmp(other.heaps_from(start)),
            None => Ordering::Equal,
        }
    }
}

impl PartialOrd for Move {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Move {}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.changes()).finish()
    }
}

/// The distinct moves found so far. Adding one breaks once there is no room for it.
#[derive(Clone)]
pub(super) struct Moves {
    from: Arc<[BigUint]>,
    found: BTreeSet<Move>,
    /// If the position is a part of a sum, the value of the other parts. A winning move leaves that
    /// value, and the finding is about the whole sum. Even 0 asks for Grundy values.
    pub beside: Option<BigUint>,
    limit: usize,
    /// The bytes left, since a limit may be larger than any memory.
    room: u64,
    complete: bool,
}

impl Moves {
    pub fn new(from: Arc<[BigUint]>, limit: usize, room: u64) -> Self {
        Self {
            from,
            found: BTreeSet::new(),
            beside: None,
            limit,
            room,
            complete: true,
        }
    }

    /// A list that is full from the start, so that no move is looked for.
    pub fn unwanted(from: Arc<[BigUint]>) -> Self {
        Self {
            complete: false,
            ..Self::new(from, 0, 0)
        }
    }

    /// Adds the move that gives heaps new sizes, by index.
    pub fn resize(&mut self, sizes: impl IntoIterator<Item = (usize, BigUint)>) -> ControlFlow<()> {
        let changed = sizes
            .into_iter()
            .filter(|(index, size)| self.from[*index] != *size);
        let mut changes: Vec<_> = changed
            .map(|(index, size)| (index, vec![Natural(size)]))
            .collect();
        changes.sort_unstable_by_key(|(index, _)| *index);
        self.add(changes)
    }

    /// Adds the move that puts `parts` in the place of one heap.
    pub fn replace<T: Into<BigUint>>(
        &mut self,
        index: usize,
        parts: impl IntoIterator<Item = T>,
    ) -> ControlFlow<()> {
        let mut parts: Vec<_> = parts.into_iter().map(|part| Natural(part.into())).collect();
        parts.sort_unstable();
        self.add(vec![(index, parts)])
    }

    /// Adds the move that puts `pieces`, end to end, in the place of the one whose coordinates are at `places`.
    pub fn replace_piece(&mut self, places: Range<usize>, pieces: &[u64]) -> ControlFlow<()> {
        let (own, rest) = pieces.split_at(places.len() - 1);
        let sizes = own.iter().map(std::slice::from_ref).chain([rest]);
        let sizes = sizes.map(|sizes| Vec::from_iter(sizes.iter().map(Natural::from)));
        let is_new = |(index, sizes): &(usize, Vec<Natural>)| {
            sizes.len() > 1 || sizes[0].0 != self.from[*index]
        };
        self.add(places.zip(sizes).filter(is_new).collect())
    }

    fn add(&mut self, changes: Vec<(usize, Vec<Natural>)>) -> ControlFlow<()> {
        let from = self.from.clone();
        let new = Move { from, changes };
        if self.found.contains(&new) {
            return ControlFlow::Continue(());
        }
        if self.found.len() == self.limit || self.room == 0 {
            self.complete = false;
            return ControlFlow::Break(());
        }
        self.room = self.room.saturating_sub(new.bytes());
        self.found.insert(new);
        ControlFlow::Continue(())
    }

    /// An empty list for a part of the position that has these `heaps`.
    pub fn of_part(&self, heaps: &[BigUint]) -> Self {
        Self {
            complete: self.complete,
            ..Self::new(heaps.into(), self.limit, self.room / 2)
        }
    }

    /// Adds the moves of a `part`, whose heaps are at `places` and do not split.
    pub fn add_part(&mut self, part: Self, places: &[usize]) {
        let _ = part.found.iter().try_for_each(|win| {
            self.resize(
                win.changes()
                    .map(|(index, size)| (places[index], size[0].0.clone())),
            )
        });
        self.complete &= part.complete;
    }

    /// Whether a move has been turned away, so that there is no use in looking for more.
    pub fn is_full(&self) -> bool {
        !self.complete
    }

    /// The answer whose moves lead to as many of the distinct `options` as it has room for, in their order.
    pub fn in_order<'a>(
        mut self,
        options: impl Iterator<Item = &'a [u64]>,
        finding: Finding,
    ) -> Answer {
        let (mut moves, mut options) = (Vec::new(), options.peekable());
        while let Some(option) = options.next_if(|_| moves.len() < self.limit) {
            let _ = self.replace_piece(0..option.len(), option);
            moves.extend(self.found.pop_first());
        }
        let complete = self.complete && options.peek().is_none();
        Answer {
            finding,
            moves,
            complete,
        }
    }

    pub fn into_answer(self, finding: Finding) -> Answer {
        Answer {
            finding,
            moves: self.found.into_iter().collect(),
            complete: self.complete,
        }
    }
}
