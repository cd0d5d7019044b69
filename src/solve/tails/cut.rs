//! The jumps, cut into what they take from a head of one length and what from its tail.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::PIECE_HEAPS;
use super::order::Order;
use crate::game::Board;

/// Nanoseconds: for a heap that is moved and placed, for a block that is joined to others, for a cell of that,
/// and for a position and each entry that it has in a table.
const HEAP: f64 = 2.0;
const BLOCK: f64 = 6.0;
const JOINED: f64 = 0.08;
const POSITION: f64 = 1.5;
const ENTRY: f64 = 0.4;
/// To find a piece that is within reach of another.
const PIECE: f64 = 11.0;

/// So many ways within a block share a turn of the loop.
pub(super) const WAYS_AT_ONCE: usize = 3;

pub(super) struct Cut {
    /// The number of heaps in the head, and what jumps take from it, other than nothing.
    pub head: usize,
    pub takes: Vec<Vec<i32>>,
    /// Those of `takes` that leave the tail as it is.
    pub heads_alone: Vec<usize>,
    pub across: Vec<Way>,
    /// What jumps take from the tail alone, with the nearest last, since it is solved last.
    /// The first may lead nowhere, so as to fill the turns of the loop.
    pub within: Vec<Option<Vec<i32>>>,
}

/// What some jumps take from the tail, and which of [`Cut::takes`] from the head.
pub(super) struct Way {
    take: Vec<i32>,
    pub heads: Vec<usize>,
}

/// An entry is one more than the place in a block that a way leads to from some tail, or 0 if there is none.
pub(super) struct Tables {
    /// For each way, and each tail.
    pub across: Vec<Vec<u32>>,
    /// For each tail, and each way.
    pub within: Vec<[u32; WAYS_AT_ONCE]>,
}

/// The work with these `cuts`, of which the first has the shortest head, if no jump takes more than `reach` from a heap.
pub(super) fn work(cuts: &[Cut], order: &Order, reach: i32) -> f64 {
    let (positions, mut blocks) = (order.tails(0, i32::MAX) as f64, f64::INFINITY);
    let heads = cuts.iter().map(|cut| {
        blocks = order.heads(cut.head).min(blocks * f64::from(reach));
        blocks * cut.work_of_head() + cut.work_of_tables(order)
    });
    let pieces = order.heads(PIECE_HEAPS) * f64::from(reach + 1).powi(PIECE_HEAPS as i32);
    heads.sum::<f64>() + positions * cuts[0].work_of_tail() + pieces * PIECE
}

impl Cut {
    pub fn new(head: usize, jumps: &[Vec<u64>]) -> Self {
        let narrow = |take: &[u64]| Vec::from_iter(take.iter().map(|&it| it as i32));
        let moves = |take: &Vec<i32>| take.iter().any(|&it| it > 0);
        let takes = BTreeSet::from_iter(jumps.iter().map(|it| narrow(&it[..head])).filter(moves));
        let takes = Vec::from_iter(takes);
        let (mut heads_alone, mut across, mut within) = (Vec::new(), BTreeMap::new(), Vec::new());
        for jump in jumps {
            match (
                takes.binary_search(&narrow(&jump[..head])),
                narrow(&jump[head..]),
            ) {
                (Err(_), tail) => within.push(Some(tail)),
                (Ok(place), tail) if moves(&tail) => {
                    across.entry(tail).or_insert(vec![]).push(place)
                }
                (Ok(place), _) => heads_alone.push(place),
            }
        }
        within.resize(within.len().max(1).next_multiple_of(WAYS_AT_ONCE), None);
        within.sort_by_key(|it| it.clone().map(Reverse));
        Self {
            head,
            takes,
            heads_alone,
            across: Vec::from_iter(across.into_iter().map(|(take, heads)| Way { take, heads })),
            within,
        }
    }

    pub fn tables(&self, order: &Order) -> Tables {
        let (mut across, mut within) = (vec![Vec::new(); self.across.len()], Vec::new());
        order.each_tail(&mut vec![i32::MAX; self.head], &mut |position| {
            let tail = &position[self.head..];
            let entry = |take: &Vec<i32>| {
                let left = &mut [0; Board::MAX_HEAPS][..tail.len()];
                match order.jump(self.head, tail, take, left) {
                    true => 1 + order.place(self.head, left) as u32,
                    false => 0,
                }
            };
            (across.iter_mut().zip(&self.across)).for_each(|(it, way)| it.push(entry(&way.take)));
            let turns = self.within.as_chunks::<WAYS_AT_ONCE>().0.iter();
            within.extend(turns.map(|it| it.each_ref().map(|it| it.as_ref().map_or(0, entry))));
        });
        Tables { across, within }
    }

    fn ways(&self) -> usize {
        self.across.len() + self.within.len()
    }

    pub fn entries(&self, order: &Order) -> u64 {
        (order.tails(self.head, i32::MAX) as u64).saturating_mul(self.ways() as u64)
    }

    /// It has no end if a place might not fit an entry.
    fn work_of_tables(&self, order: &Order) -> f64 {
        let entries = u32::try_from(self.entries(order)).map_or(f64::INFINITY, f64::from);
        entries * HEAP * (1 + order.heaps() - self.head) as f64
    }

    fn work_of_head(&self) -> f64 {
        HEAP * (self.head * self.takes.len()) as f64 + BLOCK * (self.blocks() + self.ways() as f64)
    }

    fn work_of_tail(&self) -> f64 {
        POSITION + ENTRY * self.ways() as f64 + JOINED * self.blocks()
    }

    fn blocks(&self) -> f64 {
        let across = self.across.iter().map(|it| it.heads.len());
        (self.heads_alone.len() + across.sum::<usize>()) as f64
    }
}
