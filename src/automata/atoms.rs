//! The automata of atoms. But for a listed one, each reads the leading digit first.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::budget::{Budget, Work, slot};
use super::dfa::{BITS, Bit, Builder, Dfa, Link, Numbering, width};
use super::{Atom, Numeration, Track};

/// What a machine remembers, between letters and within one.
type Memory = [i64; 2];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Reading(Memory),
    /// No later digit can change the answer.
    Settled(bool),
}

/// An automaton as arithmetic. It starts with a memory of zeros.
struct Machine<'a> {
    /// Begins a letter.
    open: &'a dyn Fn(Memory) -> Memory,
    /// Takes in the digit of one argument.
    read: &'a dyn Fn(Memory, usize, i64) -> Memory,
    /// Ends a letter.
    close: &'a dyn Fn(Memory) -> State,
    accepts: &'a dyn Fn(Memory) -> bool,
}

/// Builds automata for one list of arguments.
pub(super) struct Maker<'a> {
    pub numeration: Numeration,
    pub arguments: &'a [Track],
    pub budget: &'a mut Budget,
}

impl Maker<'_> {
    /// The automaton of `atom`. On digits that are no greedy form it may answer anything.
    pub(super) fn atom(self, atom: &Atom) -> Work<Dfa> {
        let keep = |good: bool| good.then_some(0);
        match *atom {
            Atom::Linear {
                ref factors,
                constant,
                exactly,
            } => self.linear(factors, constant, exactly),
            Atom::Is(ref number) => {
                let digits = self.numeration.digits(number);
                let step = |read: i64, [x, ..]: [i64; 3]| match digits.get(read as usize) {
                    _ if read == 0 && x == 0 => Some(0),
                    next => (next == Some(&(x as u8))).then_some(read + 1),
                };
                self.small(step, |read| read as usize == digits.len())
            }
            Atom::Xor => self.small(|_, [x, y, z]| keep(x ^ y == z), |_| true),
            Atom::And => self.small(|_, [x, y, z]| keep(x & y == z), |_| true),
            Atom::Shift => self.small(|due, [x, y, _]| (x == due).then_some(y), |due| due == 0),
            Atom::Meet => self.small(|met, [x, y, _]| Some((met + x * y).min(1)), |met| met == 1),
            Atom::DigitSum { sum, modulo } => {
                let step = |so_far: i64, [x, ..]: [i64; 3]| match modulo {
                    Some(modulus) => Some((so_far + x) % modulus),
                    None => Some(so_far + x).filter(|&so_far| so_far <= sum),
                };
                self.small(step, |so_far| so_far == sum)
            }
            Atom::Length { length, modulo } => {
                let step = |read: i64, [x, ..]: [i64; 3]| match (read, x) {
                    (0, 0) => Some(0),
                    _ => Some(read % modulo + 1),
                };
                self.small(step, |read| read % modulo == length)
            }
            Atom::Listed(ref listing) => self.build(&Machine {
                open: &|[row, _]| [listing.enter(row as usize) as i64, 0],
                read: &|[row, _], track, x| [listing.read(row as usize, track, x as u8) as i64, 0],
                close: &State::Reading,
                accepts: &|[row, _]| listing.is_accepting(row as usize),
            }),
        }
    }

    /// The one argument's digits are the greedy form of a number.
    pub(super) fn greedy(self) -> Work<Dfa> {
        let Numeration { a, b } = self.numeration;
        // The state is 1 while the digits since the last largest one are as large as they may be.
        let step = |tight: i64, [x, ..]: [i64; 3]| match (b, tight) {
            (0, _) => Some(0),
            (1, 0) => Some(i64::from(x == a)),
            (1, _) => (x == 0).then_some(0),
            (_, 0) => Some(i64::from(x == a - 1)),
            _ => (x < a - 1).then_some(i64::from(x == a - 2)),
        };
        self.small(step, |tight| tight == 0 || a == 1 || b != 1)
    }

    /// With i digits still to come, the memory (p, q) stands for p U(i) + q U(i - 1).
    fn linear(self, factors: &[i64], constant: i64, exactly: bool) -> Work<Dfa> {
        let (Numeration { a, b }, before) = (self.numeration, self.numeration.before_one());
        // Whether `sign` times the sum must end above 0. The rest of each number is below U(i), so
        // it is at least s(i) + against + constant, and s obeys the recurrence of the place values.
        let is_sure = |sign: i64, [p, q]: Memory| {
            let against: i64 = factors.iter().map(|factor| (-sign * factor).max(0)).sum();
            let (p, q) = (sign * p - against, sign * q);
            let (first, second) = (p + q * before, p * (a + b * before) + q);
            let enough = (1 - against - sign * constant).max(0);
            first >= enough && second >= if b < 0 { first } else { enough }
        };
        self.build(&Machine {
            open: &|[p, q]| [a * p + q, b * p],
            read: &|[p, q], argument, digit| [p + factors[argument] * digit, q],
            close: &|memory| match (is_sure(1, memory), is_sure(-1, memory)) {
                (false, false) => State::Reading(memory),
                (above, _) => State::Settled(above && !exactly),
            },
            accepts: &|[p, q]| match (p + q * before + constant).cmp(&0) {
                Ordering::Equal => true,
                order => order.is_gt() && !exactly,
            },
        })
    }

    /// A machine of up to three arguments that sees whole letters, and rejects if `step` gives nothing.
    fn small(
        self,
        step: impl Fn(i64, [i64; 3]) -> Option<i64>,
        accepts: impl Fn(i64) -> bool,
    ) -> Work<Dfa> {
        self.build(&Machine {
            open: &|memory| memory,
            read: &|[state, letter], argument, digit| [state, letter | digit << (8 * argument)],
            close: &|[state, letter]| match step(state, [0, 8, 16].map(|at| letter >> at & 255)) {
                Some(state) => State::Reading([state, 0]),
                None => State::Settled(false),
            },
            accepts: &|[state, _]| accepts(state),
        })
    }

    fn build(self, machine: &Machine<'_>) -> Work<Dfa> {
        let mut order: Vec<_> = self.arguments.iter().copied().zip(0..).collect();
        order.sort_unstable();
        let mut run = Run {
            maker: self,
            machine,
            order,
            states: Numbering::default(),
            seen: FxHashMap::default(),
            out: Builder::default(),
        };
        run.states.number(State::Reading([0, 0]));
        while let Some(&state) = run.states.list.get(run.out.dfa.states()) {
            let (accepting, root) = match state {
                State::Settled(answer) => (answer, Link::to_state(run.out.dfa.states())),
                State::Reading(memory) => (
                    (machine.accepts)(memory),
                    run.link(0, (machine.open)(memory))?,
                ),
            };
            run.out.state(accepting, root);
        }
        let Run {
            maker,
            states,
            seen,
            out,
            ..
        } = run;
        let dfa = { out }.dfa;
        drop((states, seen));
        dfa.minimised(maker.budget)
    }
}

struct Run<'a> {
    maker: Maker<'a>,
    machine: &'a Machine<'a>,
    /// Each track with its argument's number, the lowest first.
    order: Vec<(Track, usize)>,
    states: Numbering<State>,
    seen: FxHashMap<(usize, Memory), Link>,
    out: Builder,
}

impl Run<'_> {
    /// The diagram for the rest of a letter, of which `done` digits are read.
    fn link(&mut self, done: usize, memory: Memory) -> Work<Link> {
        let Some(&(track, argument)) = self.order.get(done) else {
            let known = self.states.list.len();
            let state = self.states.number((self.machine.close)(memory));
            self.maker
                .budget
                .spend(0, usize::from(state == known) * Numbering::<State>::BYTES)?;
            return Ok(Link::to_state(state));
        };
        if let Some(&link) = self.seen.get(&(done, memory)) {
            return Ok(link);
        }
        let (radix, width) = (self.maker.numeration.radix(), width(self.maker.numeration));
        let bytes = slot::<(usize, Memory, Link)>() + ((1 << width) - 1) * Builder::BYTES;
        self.maker.budget.spend(2 << width, bytes)?;
        let mut links = Vec::with_capacity(1 << width);
        for digit in 0..1_i64 << width {
            links.push(match digit < radix.into() {
                true => self.link(done + 1, (self.machine.read)(memory, argument, digit))?,
                false => Link::to_state(self.states.number(State::Settled(false))),
            });
        }
        for place in (0..width).rev() {
            for pair in 0..1 << place {
                let next = [links[2 * pair], links[2 * pair + 1]];
                links[pair] = self.out.node(track as Bit * BITS + place, next);
            }
        }
        self.seen.insert((done, memory), links[0]);
        Ok(links[0])
    }
}
