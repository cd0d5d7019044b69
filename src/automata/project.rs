//! "There is a number such that": hide its track, and follow every run at once.

use rustc_hash::FxHashMap;

use super::budget::{Budget, Work, block, slot};
use super::dfa::{BITS, Bit, Builder, Dfa, Link, NO_BIT, Numbering};
use super::{Order, Track};

/// A simulation takes a byte for each pair of states.
const MOST_SIMULATED: usize = 4000;

impl Dfa {
    /// Accepts what this accepts with some number on `track`.
    pub(super) fn projected(&self, track: Track, order: Order, budget: &mut Budget) -> Work<Self> {
        let hidden = track as Bit;
        let (start, accepting) = self.padded(hidden, order);
        // Pruning pays once the subsets cost more than the simulation would.
        let states = self.states();
        let patience = (states < MOST_SIMULATED).then_some(200 + states * states / 40);
        let mut pruning: Option<Simulation> = None;
        'attempt: loop {
            let (mut splitter, mut subsets) = (Splitter::new(self, hidden), Numbering::default());
            let mut leaf = |set: &[Link]| match &pruning {
                Some(simulation) => subsets.number(simulation.greatest(set)),
                None => subsets.number(set.into()),
            };
            splitter.diagram(&start, &mut leaf, budget)?;
            while let Some(set) = subsets.list.get(splitter.out.dfa.states()) {
                if pruning.is_none() && patience.is_some_and(|most| subsets.list.len() > most) {
                    drop((splitter, subsets));
                    budget.held = 0;
                    pruning = Some(Simulation::new(self, hidden, &accepting, budget)?);
                    continue 'attempt;
                }
                budget.entry(2 * set.len(), 0)?;
                let accepts = set.iter().any(|state| accepting[state.index()]);
                let roots: Vec<_> = set.iter().map(|state| self.roots[state.index()]).collect();
                let mut leaf = |set: &[Link]| match &pruning {
                    Some(simulation) => subsets.number(simulation.greatest(set)),
                    None => subsets.number(set.into()),
                };
                let root = splitter.diagram(&roots, &mut leaf, budget)?;
                splitter.out.state(accepts, root);
            }
            let dfa = std::mem::take(&mut splitter.out.dfa);
            drop((splitter, subsets));
            return dfa.minimised(budget);
        }
    }

    /// The starting and the accepting states, given that the hidden number may be longer than the rest.
    fn padded(&self, hidden: Bit, order: Order) -> (Vec<Link>, Vec<bool>) {
        let mut edges = vec![Vec::new(); self.states()];
        for (state, &root) in self.roots.iter().enumerate() {
            let mut links = vec![root];
            while let Some(link) = links.pop() {
                match (self.bit(link), order) {
                    (NO_BIT, Order::Msd) => edges[state].push(link.index()),
                    (NO_BIT, Order::Lsd) => edges[link.index()].push(state),
                    (bit, _) if bit / BITS == hidden => links.extend(self.branches(link, bit)),
                    (bit, _) => links.push(self.branches(link, bit)[0]),
                }
            }
        }
        let mut reached = match order {
            Order::Msd => (0..self.states()).map(|state| state == 0).collect(),
            Order::Lsd => self.accepting.clone(),
        };
        let marked = |marks: &[bool]| (0..marks.len()).filter(|&s| marks[s]).collect::<Vec<_>>();
        let mut waiting = marked(&reached);
        while let Some(state) = waiting.pop() {
            let new = |&&next: &&usize| !std::mem::replace(&mut reached[next], true);
            waiting.extend(edges[state].iter().filter(new));
        }
        match order {
            Order::Msd => {
                let start = marked(&reached).into_iter().map(Link::to_state);
                (start.collect(), self.accepting.clone())
            }
            Order::Lsd => (vec![Link::START], reached),
        }
    }
}

/// Reads a letter from many links at once, and tries every digit on the hidden track.
struct Splitter<'a> {
    dfa: &'a Dfa,
    hidden: Bit,
    /// The states that reject everything and accept everything.
    sinks: [Option<Link>; 2],
    /// The sets in hand, one after another.
    stack: Vec<Link>,
    seen: FxHashMap<Box<[Link]>, Link>,
    out: Builder,
}

impl<'a> Splitter<'a> {
    fn new(dfa: &'a Dfa, hidden: Bit) -> Self {
        Self {
            dfa,
            hidden,
            sinks: [dfa.sink(false), dfa.sink(true)],
            stack: Vec::new(),
            seen: FxHashMap::default(),
            out: Builder::default(),
        }
    }

    /// The diagram of where `links` lead, with `leaf` to number each set of states.
    fn diagram(
        &mut self,
        links: &[Link],
        leaf: &mut impl FnMut(&[Link]) -> usize,
        budget: &mut Budget,
    ) -> Work<Link> {
        self.stack.clear();
        links.iter().for_each(|&link| self.push(link));
        self.split(0, leaf, budget)
    }

    fn push(&mut self, link: Link) {
        if self.dfa.bit(link) / BITS == self.hidden {
            let [low, high] = self.dfa.nodes[link.index()].next;
            self.push(low);
            self.push(high);
        } else if Some(link) != self.sinks[0] {
            self.stack.push(link);
        }
    }

    /// Works on the set that fills the stack from `start`.
    fn split(
        &mut self,
        start: usize,
        leaf: &mut impl FnMut(&[Link]) -> usize,
        budget: &mut Budget,
    ) -> Work<Link> {
        self.tidy(start);
        let (dfa, end) = (self.dfa, self.stack.len());
        budget.spend(1 + (end - start) / 4, 0)?;
        if let Some(&link) = self.seen.get(&self.stack[start..]) {
            return Ok(link);
        }
        let list = block(size_of_val(&self.stack[start..]));
        budget.entry(end - start, slot::<(Box<[Link]>, Link)>() + list)?;
        let link = match self.stack[start..].iter().map(|&link| dfa.bit(link)).min() {
            None | Some(NO_BIT) => {
                budget.spend(0, Numbering::<Box<[Link]>>::BYTES + 2 * list)?;
                Link::to_state(leaf(&self.stack[start..]))
            }
            Some(bit) => {
                budget.spend(0, Builder::BYTES)?;
                let mut next = [Link::START; 2];
                for (side, next) in next.iter_mut().enumerate() {
                    for place in start..end {
                        self.push(dfa.branches(self.stack[place], bit)[side]);
                    }
                    *next = self.split(end, leaf, budget)?;
                    self.stack.truncate(end);
                }
                self.out.node(bit, next)
            }
        };
        self.seen.insert(self.stack[start..].into(), link);
        Ok(link)
    }

    /// Sorts the set and drops what is repeated, or all else if one state accepts everything.
    fn tidy(&mut self, start: usize) {
        let set = &mut self.stack[start..];
        set.sort_unstable();
        let mut kept = 0;
        for place in 0..set.len() {
            if Some(set[place]) == self.sinks[1] {
                (set[0], kept) = (set[place], 1);
                break;
            }
            if kept == 0 || set[kept - 1] != set[place] {
                set[kept] = set[place];
                kept += 1;
            }
        }
        self.stack.truncate(start + kept);
    }
}

/// Which states can answer each step of which others, and so accept all that those accept.
pub(super) struct Simulation {
    states: usize,
    below: Vec<bool>,
}

impl Simulation {
    /// With no track hidden it is inclusion of the states' languages.
    pub(super) fn of(dfa: &Dfa, budget: &mut Budget) -> Work<Self> {
        Self::new(dfa, Bit::MAX, &dfa.accepting, budget)
    }

    fn new(dfa: &Dfa, hidden: Bit, accepting: &[bool], budget: &mut Budget) -> Work<Self> {
        let (mut splitter, mut sets) = (Splitter::new(dfa, hidden), Numbering::default());
        for &root in &dfa.roots {
            let root = splitter.diagram(&[root], &mut |set| sets.number(set.to_vec()), budget)?;
            splitter.out.state(false, root);
        }
        let states = dfa.states();
        budget.spend(states * states / 16, states * states)?;
        let pairs = accepting
            .iter()
            .flat_map(|x| accepting.iter().map(move |y| x <= y));
        let mut refiner = Refiner {
            simulation: Self {
                states,
                below: pairs.collect(),
            },
            steps: &splitter.out.dfa,
            sets: &sets.list,
            seen: FxHashMap::default(),
        };
        while refiner.pass(budget)? {}
        Ok(refiner.simulation)
    }

    pub(super) fn is_below(&self, x: Link, y: Link) -> bool {
        self.below[x.index() * self.states + y.index()]
    }

    /// The states of `set` that no other makes needless. Of equals, the last stays.
    fn greatest(&self, set: &[Link]) -> Box<[Link]> {
        let outdoes = |y: Link, x: Link| self.is_below(x, y) && (y > x || !self.is_below(y, x));
        let needed = |&x: &Link| !set.iter().any(|&y| outdoes(y, x));
        set.iter().copied().filter(needed).collect()
    }
}

struct Refiner<'a> {
    simulation: Simulation,
    /// Each state's transitions, whose leaves are numbers of `sets`.
    steps: &'a Dfa,
    sets: &'a [Vec<Link>],
    seen: FxHashMap<(Link, Link), bool>,
}

impl Refiner<'_> {
    const MOST_SEEN: usize = 1 << 18;

    /// Strikes out the pairs that fail, and says whether there were any.
    fn pass(&mut self, budget: &mut Budget) -> Work<bool> {
        let (states, roots, mut changed) = (self.simulation.states, &self.steps.roots, false);
        self.seen.clear();
        for x in (0..states).rev() {
            let seen = self.seen.len();
            for y in 0..states {
                if self.simulation.below[x * states + y] && !self.answers(roots[x], roots[y]) {
                    self.simulation.below[x * states + y] = false;
                    changed = true;
                }
            }
            budget.spend(1 + states / 16 + self.seen.len() - seen, 0)?;
            let spare = (budget.room - budget.held) / slot::<(Link, Link, bool)>();
            if self.seen.len() > Self::MOST_SEEN.min(spare) {
                self.seen.clear();
            }
        }
        Ok(changed)
    }

    /// Whether, on every letter, each state that `x` leads to is below one that `y` leads to.
    fn answers(&mut self, x: Link, y: Link) -> bool {
        if x == y {
            return true;
        }
        let bit = self.steps.bit(x).min(self.steps.bit(y));
        if bit == NO_BIT {
            let (xs, ys) = (&self.sets[x.index()], &self.sets[y.index()]);
            return xs
                .iter()
                .all(|&x| ys.iter().any(|&y| self.simulation.is_below(x, y)));
        }
        if let Some(&known) = self.seen.get(&(x, y)) {
            return known;
        }
        let (xs, ys) = (self.steps.branches(x, bit), self.steps.branches(y, bit));
        let answer = self.answers(xs[0], ys[0]) && self.answers(xs[1], ys[1]);
        self.seen.insert((x, y), answer);
        answer
    }
}
