//! Moves that are affine maps, such as clearing a heap or taking from the largest few.
//!
//! A place in the table is a sum with a term for each heap. If each heap of an option follows from the head alone or
//! from the tail alone, the head gives a block one place to start from, and a table says how far each tail leads from there.

use std::ops::Range;

use smallvec::SmallVec;

use super::PIECE_HEAPS;
use super::cut::Tables;
use super::kind::Kind;
use super::layer::{Piece, Ring};
use super::order::Order;
use crate::context::Context;
use crate::error::Result;
use crate::shape::patches::AffineMove;
use crate::shape::{Affine, Term};

/// With no more, one pass settles every value.
const MOST_MOVES: usize = 30;
/// With no larger numbers, no form of a position overflows.
const LARGEST: u64 = 1 << 40;

/// Nanoseconds: for a move from a head or from a tail, for a position, and for each of its options.
const PLACED: f64 = 40.0;
const POSITION: f64 = 2.0;
const OPTION: f64 = 0.8;

/// The moves, cut after a head of one length.
pub(super) struct AffineMoves {
    head: usize,
    moves: Vec<Move>,
}

struct Move {
    /// Those that read the head and at most the next heap, each with its factor of that. The others read the tail alone.
    limits: Vec<(i64, Form)>,
    tail_limits: Vec<Form>,
    /// The first heaps of the option. Each later one has its number, and follows from the head or else from the tail.
    piece: [Form; PIECE_HEAPS],
    heaps: [Vec<(usize, Form)>; 2],
}

struct Form {
    constant: i64,
    terms: SmallVec<[(usize, i64); 2]>,
}

impl Form {
    /// The part of `form` that leaves out the heap `apart`, if it reads no others than `heaps`.
    fn of(form: &Affine, heaps: Range<usize>, apart: Option<usize>) -> Option<Self> {
        let mut numbers = form.terms().map(|it| it.1).chain([form.constant]);
        numbers
            .all(|it| it.unsigned_abs() <= LARGEST)
            .then_some(())?;
        let term = |(term, factor)| match term {
            Term::Heap(heap) if heaps.contains(&heap) => Some((heap, factor)),
            _ => None,
        };
        let terms = form
            .terms()
            .filter(|it| Some(it.0) != apart.map(Term::Heap));
        Some(Self {
            constant: form.constant,
            terms: terms.map(term).collect::<Option<_>>()?,
        })
    }

    #[inline]
    fn at(&self, position: &[i32]) -> i64 {
        let term = |&(heap, factor): &(usize, i64)| factor * i64::from(position[heap]);
        self.constant + self.terms.iter().map(term).sum::<i64>()
    }
}

impl Move {
    fn cut(whole: &AffineMove, head: usize) -> Option<Self> {
        let parts = [0..head, head..whole.targets.len()];
        let read = |form, part: usize| Form::of(form, parts[part].clone(), None);
        let mut cut = Self {
            limits: Vec::new(),
            tail_limits: Vec::new(),
            piece: [read(&whole.targets[0], 0)?, read(&whole.targets[1], 0)?],
            heaps: [Vec::new(), Vec::new()],
        };
        for limit in &whole.limits {
            match Form::of(limit, 0..head, Some(head)) {
                Some(rest) => cut.limits.push((limit.coefficient(Term::Heap(head)), rest)),
                None => cut.tail_limits.push(read(limit, 1)?),
            }
        }
        for (heap, target) in whole.targets.iter().enumerate().skip(PIECE_HEAPS) {
            let (part, form) = (0..2).find_map(|it| Some((it, read(target, it)?)))?;
            cut.heaps[part].push((heap, form));
        }
        Some(cut)
    }

    /// What the head, or else the tail, of a `position` adds to the option's place in its piece, unless it can have none.
    #[inline]
    fn place(&self, order: &Order, part: usize, position: &[i32]) -> Option<usize> {
        let terms = self.heaps[part].iter();
        (terms.map(|(heap, size)| order.term(*heap, size.at(position)))).sum()
    }

    /// Those of the `len` tails of a `head` that meet the limits which read that.
    #[inline]
    fn tails(&self, order: &Order, head: &[i32], len: usize) -> Range<usize> {
        let (mut first, mut end) = (0, i64::MAX);
        for (factor, rest) in &self.limits {
            match (*factor, rest.at(head)) {
                (0, 0..) => {}
                (0, _) => return 0..0,
                (1.., rest) => first = first.max(-rest.div_euclid(*factor)),
                (_, rest) => end = end.min(rest.div_euclid(-factor) + 1),
            }
        }
        let before = |size: i64| match size {
            ..=0 => 0,
            _ => order.term(head.len(), size).map_or(len, |it| it.min(len)),
        };
        before(first)..before(end)
    }
}

impl AffineMoves {
    /// `None` unless they are few, and come apart after such a `head`.
    pub fn new(moves: &[AffineMove], head: usize) -> Option<Self> {
        (moves.len() <= MOST_MOVES).then_some(())?;
        let moves = moves.iter().map(|it| Move::cut(it, head));
        let moves = moves.collect::<Option<_>>()?;
        Some(Self { head, moves })
    }

    pub fn work(&self, order: &Order) -> f64 {
        let (moves, tails) = (self.moves.len() as f64, order.tails(self.head, i32::MAX));
        PLACED * moves * (order.heads(self.head) + tails as f64)
            + order.tails(0, i32::MAX) as f64 * (POSITION + OPTION * moves)
    }

    /// The entries of its tables, and the tails of a block.
    pub fn sizes(&self, order: &Order) -> [u64; 2] {
        let tails = order.tails(self.head, i32::MAX) as u64;
        [tails.saturating_mul(self.moves.len() as u64), tails]
    }

    /// Each move is a way across.
    pub fn tables(&self, order: &Order) -> Tables {
        let mut across = vec![Vec::new(); self.moves.len()];
        order.each_tail(&mut vec![i32::MAX; self.head], &mut |position| {
            for (entries, it) in across.iter_mut().zip(&self.moves) {
                let is_open = it.tail_limits.iter().all(|it| it.at(position) >= 0);
                let place = it.place(order, 1, position).filter(|_| is_open);
                entries.push(place.map_or(0, |it| 1 + it as u32));
            }
        });
        let within = Vec::new();
        Tables { across, within }
    }
}

/// Fills the `cells` of one piece.
pub(super) struct Solver<'a, K: Kind> {
    pub moves: &'a AffineMoves,
    pub tables: &'a Tables,
    pub order: &'a Order,
    pub ring: &'a Ring<K::Cell>,
    pub kind: K,
    pub context: &'a Context,
    pub cells: &'a mut [K::Cell],
    pub solved: usize,
    /// For each tail, its options in other pieces.
    pub sets: Vec<u32>,
}

/// What a move gives a block: an option for some `tails`, each at its entry's distance from the `start`.
struct Reading<'a> {
    tails: Range<usize>,
    start: usize,
    entries: &'a [u32],
}

/// The set of the cell that an `entry` leads to, if that is one of `cells`.
#[inline(always)]
fn option<K: Kind>(cells: &[K::Cell], start: usize, entry: u32) -> u32 {
    // An entry of 0 wraps round to a place beyond any piece.
    let place = start + entry.wrapping_sub(1) as usize;
    cells.get(place).map_or(0, |&cell| K::set(cell, 0))
}

impl<K: Kind> Solver<'_, K> {
    /// Solves all the positions that begin with `head`.
    pub fn all(&mut self, head: &mut Vec<i32>) -> Result<()> {
        if head.len() == self.moves.head {
            self.context.proceed()?;
            self.context.level().run(
                #[inline(always)]
                || self.block(head),
            );
            return Ok(());
        }
        self.order.sizes(head).try_for_each(|size| {
            head.push(size);
            self.all(head).map(|()| _ = head.pop())
        })
    }

    #[inline(always)]
    fn block(&mut self, head: &[i32]) {
        let (order, mut own) = (self.order, SmallVec::<[_; 8]>::new());
        let len = order.tails(head.len(), head[head.len() - 1]);
        self.sets.clear();
        self.sets.resize(len, 0);
        for (it, entries) in self.moves.moves.iter().zip(&self.tables.across) {
            let tails = it.tails(order, head, len);
            // Only a move that some tail can make is sure to lead to a piece that is solved.
            let is_made =
                (entries.get(tails.clone())).is_some_and(|it| it.iter().any(|&it| it > 0));
            let (true, Some(start)) = (is_made, it.place(order, 0, head)) else {
                continue;
            };
            let piece: Piece = it.piece.each_ref().map(|it| it.at(head) as i32);
            if piece == head[..PIECE_HEAPS] {
                own.push(Reading {
                    tails,
                    start,
                    entries,
                });
                continue;
            }
            let cells = &self.ring.read(piece)[..];
            for (set, &entry) in self.sets[tails.clone()].iter_mut().zip(&entries[tails]) {
                *set = K::union(*set, option::<K>(cells, start, entry));
            }
        }
        for (tail, &set) in self.sets.iter().enumerate() {
            let (earlier, cells) = self.cells.split_at_mut(self.solved + tail);
            let open = own.iter().filter(|it| it.tails.contains(&tail));
            let options = open.map(|it| option::<K>(earlier, it.start, it.entries[tail]));
            let set = options.fold(set, K::union);
            cells[0] = K::cell(self.kind.after(set), 0);
        }
        self.solved += len;
    }
}
