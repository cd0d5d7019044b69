//! Deterministic automata whose transitions are one shared decision diagram.
//!
//! A letter is a digit from each track, so 32 tracks have 2^32 letters. A state does not list them:
//! it tests the bits of the digits in a fixed order, and the leaves are the next states.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::budget::{Budget, Work, block, slot};
use super::{Listing, Numeration, Order, Row, Track};

/// A node of the diagram, or a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link(u32);

/// Which bit of a letter: [`BITS`] times the track, plus the bit's place from the digit's top.
pub(super) type Bit = u32;
pub(super) const BITS: Bit = 8;
/// What a state counts as testing, so that it comes after every node.
pub(super) const NO_BIT: Bit = Bit::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub bit: Bit,
    pub next: [Link; 2],
}

/// State 0 is the start, and a node comes after those that it leads to.
#[derive(Clone, Debug, Default)]
pub(super) struct Dfa {
    pub nodes: Vec<Node>,
    /// Where each state begins to read a letter.
    pub roots: Vec<Link>,
    pub accepting: Vec<bool>,
}

/// An automaton in the making, in which no node stands twice.
#[derive(Default)]
pub(super) struct Builder {
    pub dfa: Dfa,
    unique: FxHashMap<Node, Link>,
}

/// Gives things numbers in the order of their first appearance.
pub(super) struct Numbering<T> {
    pub list: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    And,
    AndNot,
    Or,
}

impl Link {
    const STATE: u32 = 1 << 31;
    pub(super) const START: Self = Self(Self::STATE);

    pub(super) fn to_state(state: usize) -> Self {
        Self(state as u32 | Self::STATE)
    }

    pub(super) fn is_state(self) -> bool {
        self.0 >= Self::STATE
    }

    /// The number of the state or the node.
    pub(super) fn index(self) -> usize {
        (self.0 & !Self::STATE) as usize
    }
}

/// How many bits a digit has.
pub(super) fn width(numeration: Numeration) -> Bit {
    (numeration.radix() - 1).ilog2() + 1
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    /// The most bytes for a thing, apart from what it points to.
    pub(super) const BYTES: usize = 2 * size_of::<T>() + slot::<(T, usize)>();

    pub(super) fn number(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.list.push(thing.clone());
            self.list.len() - 1
        })
    }
}

impl Builder {
    /// The most bytes for a node or a state.
    pub(super) const BYTES: usize = 2 * size_of::<Node>() + slot::<(Node, Link)>();

    pub(super) fn node(&mut self, bit: Bit, next: [Link; 2]) -> Link {
        if next[0] == next[1] {
            return next[0];
        }
        let nodes = &mut self.dfa.nodes;
        *self.unique.entry(Node { bit, next }).or_insert_with(|| {
            nodes.push(Node { bit, next });
            Link(nodes.len() as u32 - 1)
        })
    }

    pub(super) fn state(&mut self, accepting: bool, root: Link) {
        self.dfa.accepting.push(accepting);
        self.dfa.roots.push(root);
    }

    /// Copies `nodes` with `leaf(state)` for each state, and returns what each of `roots` becomes.
    fn copy(&mut self, nodes: &[Node], roots: &[Link], leaf: impl Fn(usize) -> usize) -> Vec<Link> {
        let mut copies = Vec::with_capacity(nodes.len());
        let copy = |copies: &[Link], link: Link| match link.is_state() {
            true => Link::to_state(leaf(link.index())),
            false => copies[link.index()],
        };
        for node in nodes {
            let next = node.next.map(|link| copy(&copies, link));
            copies.push(self.node(node.bit, next));
        }
        roots.iter().map(|&root| copy(&copies, root)).collect()
    }
}

impl Dfa {
    pub(super) fn constant(truth: bool) -> Self {
        Self {
            nodes: Vec::new(),
            roots: vec![Link::START],
            accepting: vec![truth],
        }
    }

    pub(super) fn states(&self) -> usize {
        self.roots.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Node>() * self.nodes.len() + 5 * self.states() + 200
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    #[inline]
    pub(super) fn bit(&self, link: Link) -> Bit {
        if link.is_state() {
            return NO_BIT;
        }
        self.nodes[link.index()].bit
    }

    /// Where `link` leads if `bit`, which it tests now or never, is 0 and if it is 1.
    #[inline]
    pub(super) fn branches(&self, link: Link, bit: Bit) -> [Link; 2] {
        if self.bit(link) == bit {
            return self.nodes[link.index()].next;
        }
        [link; 2]
    }

    /// The state that is never left and gives this answer.
    pub(super) fn sink(&self, accepting: bool) -> Option<Link> {
        let mut states = (0..self.states()).map(Link::to_state);
        states.find(|&s| self.roots[s.index()] == s && self.accepting[s.index()] == accepting)
    }

    /// The same automaton on other tracks, in the same order.
    pub(super) fn renamed(mut self, new: impl Fn(Track) -> Track) -> Self {
        for node in &mut self.nodes {
            node.bit = new((node.bit / BITS) as Track) as Bit * BITS + node.bit % BITS;
        }
        self
    }

    /// Moore's method: split classes of states until those in one class have one diagram.
    /// The tables that built the automaton must be gone by now.
    pub(super) fn minimised(self, budget: &mut Budget) -> Work<Self> {
        let for_state = Numbering::<(u32, Link)>::BYTES + 3 * size_of::<usize>();
        let tables = self.nodes.len() * Builder::BYTES + self.states() * for_state;
        budget.held = self.bytes();
        budget.spend(0, tables)?;
        let mut first = Numbering::default();
        let distances = self.distances(budget)?.into_iter();
        let mut classes: Vec<_> = distances.map(|distance| first.number(distance)).collect();
        let mut count = first.list.len();
        let (mut out, mut finer) = (Builder::default(), Numbering::default());
        out.unique.reserve(self.nodes.len());
        loop {
            budget.spend((self.nodes.len() + self.states()) / 2 + 1, 0)?;
            let roots = out.copy(&self.nodes, &self.roots, |state| classes[state]);
            for (state, root) in roots.into_iter().enumerate() {
                classes[state] = finer.number((classes[state] as u32, root));
                if classes[state] == out.dfa.states() {
                    out.state(self.accepting[state], root);
                }
            }
            // Classes are numbered by their first states, so without a split the numbers stay.
            if std::mem::replace(&mut count, out.dfa.states()) == count {
                budget.held = out.dfa.bytes();
                out.dfa.nodes.shrink_to_fit();
                return Ok(out.dfa);
            }
            out.dfa = Self::default();
            out.unique.clear();
            finer.list.clear();
            finer.numbers.clear();
        }
    }

    /// For each state, the length of its shortest accepted word. As first classes these save a round
    /// for each digit of a long constant.
    fn distances(&self, budget: &mut Budget) -> Work<Vec<u32>> {
        let mut distances: Vec<_> = self
            .accepting
            .iter()
            .map(|&yes| if yes { 0 } else { u32::MAX })
            .collect();
        let mut below = vec![0; self.nodes.len()];
        loop {
            budget.spend(self.nodes.len() / 16, 0)?;
            let of = |link: Link, below: &[u32], distances: &[u32]| match link.is_state() {
                true => distances[link.index()],
                false => below[link.index()],
            };
            for (place, Node { next, .. }) in self.nodes.iter().enumerate() {
                below[place] = of(next[0], &below, &distances).min(of(next[1], &below, &distances));
            }
            let mut changed = false;
            for (state, &root) in self.roots.iter().enumerate() {
                let distance = of(root, &below, &distances).saturating_add(1);
                changed |= distance < distances[state];
                distances[state] = distances[state].min(distance);
            }
            if !changed {
                return Ok(distances);
            }
        }
    }

    pub(super) fn product(&self, join: Join, other: &Self, budget: &mut Budget) -> Work<Self> {
        let mut product = Product {
            sides: [self, other],
            deciding: [self.sink(join == Join::Or), other.sink(join != Join::And)],
            decided: None,
            pairs: Vec::new(),
            seen: FxHashMap::default(),
            out: Builder::default(),
            budget,
        };
        product.link([Link::START; 2])?;
        while let Some(&pair) = product.pairs.get(product.out.dfa.states()) {
            let [x, y] = pair.map(Link::index);
            let accepting = match join {
                Join::And => self.accepting[x] && other.accepting[y],
                Join::AndNot => self.accepting[x] && !other.accepting[y],
                Join::Or => self.accepting[x] || other.accepting[y],
            };
            let root = match product.decided {
                Some(own) if own.index() == product.out.dfa.states() => own,
                _ => product.link([self.roots[x], other.roots[y]])?,
            };
            product.out.state(accepting, root);
        }
        let dfa = std::mem::take(&mut product.out.dfa);
        drop(product);
        dfa.minimised(budget)
    }

    /// The automaton that reads the letters in the other order. Its state is the set of our states
    /// from which the letters so far lead to acceptance.
    pub(super) fn reversed(&self, budget: &mut Budget) -> Work<Self> {
        let mut letters = Letters {
            dfa: self,
            seen: FxHashMap::default(),
            maps: Vec::new(),
            out: Builder::default(),
        };
        let top = letters.link(self.roots.clone(), budget)?;
        let Letters {
            maps, out, seen, ..
        } = letters;
        let nodes = { out }.dfa.nodes;
        drop(seen);
        let (mut out, mut sets) = (Builder::default(), Numbering::default());
        sets.number(self.accepting.clone());
        while let Some(set) = sets.list.get(out.dfa.states()).cloned() {
            let for_set = Numbering::<Vec<bool>>::BYTES + 2 * block(set.len());
            let mut leaves = Vec::with_capacity(maps.len());
            for map in &maps {
                let known = sets.list.len();
                leaves.push(sets.number(map.iter().map(|to| set[to.index()]).collect()));
                budget.spend(1 + set.len() / 8, (sets.list.len() - known) * for_set)?;
            }
            let known = out.dfa.nodes.len();
            let root = out.copy(&nodes, &[top], |map| leaves[map])[0];
            out.state(set[0], root);
            budget.spend(nodes.len(), (out.dfa.nodes.len() - known) * Builder::BYTES)?;
        }
        let dfa = { out }.dfa;
        drop((sets, maps));
        dfa.minimised(budget)
    }

    /// The automaton as plain data, with whole digits in place of bits.
    pub(super) fn listing(
        &self,
        numeration: Numeration,
        order: Order,
        tracks: usize,
        budget: &mut Budget,
    ) -> Work<Listing> {
        let (radix, width) = (numeration.radix(), width(numeration));
        let for_row = 2 * size_of::<Row>() + block(size_of::<usize>() * usize::from(radix));
        budget.spend(
            0,
            (self.states() + self.nodes.len()) * (for_row + Numbering::<Link>::BYTES),
        )?;
        let mut links = Numbering::default();
        for state in 0..self.states() {
            links.number(Link::to_state(state));
        }
        let mut rows = Vec::new();
        while let Some(&link) = links.list.get(rows.len()) {
            rows.push(if link.is_state() {
                Row::State {
                    accepting: self.accepting[link.index()],
                    next: links.number(self.roots[link.index()]),
                }
            } else {
                let track = self.bit(link) / BITS;
                let after = |digit: u8| {
                    links.number((0..width).fold(link, |link, place| {
                        let bit = usize::from(digit >> (width - 1 - place) & 1);
                        self.branches(link, track * BITS + place)[bit]
                    }))
                };
                Row::Test {
                    track: track as usize,
                    next: (0..radix).map(after).collect(),
                }
            });
        }
        Ok(Listing::new(order, tracks, radix, rows).expect("every operation ignores padding"))
    }
}

struct Product<'a> {
    sides: [&'a Dfa; 2],
    /// The sink of each side that settles the answer, and the one state that stands for them.
    deciding: [Option<Link>; 2],
    decided: Option<Link>,
    pairs: Vec<[Link; 2]>,
    seen: FxHashMap<(Link, Link), Link>,
    out: Builder,
    budget: &'a mut Budget,
}

impl Product<'_> {
    fn link(&mut self, [x, y]: [Link; 2]) -> Work<Link> {
        let settled = self.deciding[0] == Some(x) || self.deciding[1] == Some(y);
        if settled {
            return Ok(*self.decided.get_or_insert_with(|| {
                let state = |link: Link| if link.is_state() { link } else { Link::START };
                self.pairs.push([state(x), state(y)]);
                Link::to_state(self.pairs.len() - 1)
            }));
        }
        if let Some(&link) = self.seen.get(&(x, y)) {
            return Ok(link);
        }
        self.budget
            .entry(4, slot::<([Link; 2], Link)>() + Builder::BYTES)?;
        let [left, right] = self.sides;
        let bit = left.bit(x).min(right.bit(y));
        let link = if bit == NO_BIT {
            self.pairs.push([x, y]);
            Link::to_state(self.pairs.len() - 1)
        } else {
            let (xs, ys) = (left.branches(x, bit), right.branches(y, bit));
            let next = [self.link([xs[0], ys[0]])?, self.link([xs[1], ys[1]])?];
            self.out.node(bit, next)
        };
        self.seen.insert((x, y), link);
        Ok(link)
    }
}

/// A diagram that sorts the letters by what they do to every state.
struct Letters<'a> {
    dfa: &'a Dfa,
    seen: FxHashMap<Vec<Link>, Link>,
    /// For each leaf, where it takes each state.
    maps: Vec<Vec<Link>>,
    out: Builder,
}

impl Letters<'_> {
    fn link(&mut self, links: Vec<Link>, budget: &mut Budget) -> Work<Link> {
        if let Some(&link) = self.seen.get(&links) {
            return Ok(link);
        }
        let lists = 2 * block(size_of_val(&links[..]));
        budget.entry(
            2 * links.len(),
            slot::<(Vec<Link>, Link)>() + Builder::BYTES + lists,
        )?;
        let dfa = self.dfa;
        let link = match links.iter().map(|&link| dfa.bit(link)).min() {
            None | Some(NO_BIT) => {
                self.maps.push(links.clone());
                Link::to_state(self.maps.len() - 1)
            }
            Some(bit) => {
                let side =
                    |side: usize| links.iter().map(|&x| dfa.branches(x, bit)[side]).collect();
                let next = [self.link(side(0), budget)?, self.link(side(1), budget)?];
                self.out.node(bit, next)
            }
        };
        self.seen.insert(links, link);
        Ok(link)
    }
}
