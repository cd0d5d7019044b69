//! The instructions that formulas compile to.
//!
//! A register holds an integer for each lane and a flag holds a bit. No instruction can fail: a
//! lane that it cannot serve is marked in [`Flag::DEFERRED`], and carries on with garbage.

use std::sync::Arc;

use crate::automata::Automaton;
use crate::compile::memo::Memo;
use crate::formula::{Binary, Predicate, Unary, ops};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reg(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Flag(pub usize);

impl Flag {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(1);
    /// The lanes that hold a position.
    pub(super) const PRESENT: Self = Self(2);
    /// The P-positions, for a table that stores no Grundy values.
    pub(super) const IS_P: Self = Self(3);
    /// The lanes that are left to the exact evaluator.
    pub(super) const DEFERRED: Self = Self(4);
    /// The lanes that looked up a position that the table does not have.
    pub(super) const SKIP: Self = Self(5);
    pub(super) const RESERVED: usize = 6;
}

/// An operation on all lanes at once, exact for the ranges that the compiler has proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// `abs`, `popcount`, `bits` or `isqrt`.
    Unary(Unary),
    /// One that a processor has, or `gcd` of 32-bit numbers: not `/`, `**`, `bit`, `valuation` or `zeckendorf`.
    Binary(Binary),
    /// `floor(a * sqrt(d))`, for this `d` that is not a square.
    Root(u64),
}

/// A function that is computed lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Call {
    Unary(Unary),
    Binary(Binary),
    Test(Predicate),
}

impl Call {
    /// The result, if there is one and it is an integer that fits.
    #[inline]
    pub(super) fn result(self, a: i64, b: i64, memo: &mut Memo) -> Option<i64> {
        let key = match self {
            Self::Unary(op) => [3 * op as i64 + 1, a, 0],
            Self::Binary(op) => [3 * op as i64 + 2, a, b],
            Self::Test(predicate) => [3 * predicate as i64 + 3, a, 0],
        };
        memo.get(key).or_else(|| {
            let result = match self {
                Self::Unary(op) => ops::checked_unary(op, a),
                Self::Binary(op) => ops::checked_binary(op, a, b),
                Self::Test(predicate) => ops::test(predicate, &a.into()).ok().map(i64::from),
            };
            result.inspect(|&result| memo.insert(key, result))
        })
    }
}

/// How to fill a register.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Integers {
    Op(Op, Reg, Reg),
    Select(Flag, Reg, Reg),
    /// For the lanes of `active`. A result beyond `-bound..=bound` is deferred.
    Call {
        call: Call,
        operands: [Reg; 2],
        bound: i64,
        active: Flag,
    },
    /// The entry of one of the code's tables, which begins at `first`.
    Entry {
        table: usize,
        index: Reg,
        first: i128,
    },
    /// For the lanes of `active`, an automaton's output for these natural numbers.
    Run {
        automaton: Arc<Automaton>,
        at: Vec<Reg>,
        active: Flag,
    },
    /// For the lanes of `active`, the table's value at these coordinates, which are on its board.
    LookUp {
        at: Vec<Reg>,
        active: Flag,
    },
}

/// How to fill a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Bits {
    Less(Reg, Reg),
    Equal(Reg, Reg),
    And(Flag, Flag),
    AndNot(Flag, Flag),
    Or(Flag, Flag),
    Xor(Flag, Flag),
}

#[derive(Clone, Debug)]
pub(super) enum Instr {
    /// The register is newer than those it is filled from.
    Fill(Reg, Integers),
    Set(Flag, Bits),
    Copy {
        to: Reg,
        from: Reg,
    },
    /// Jumps ahead if the flag has no lanes.
    Unless(Flag, usize),
    /// Jumps back for another turn of the flag's lanes.
    Repeat(Flag, usize),
}

/// What a register holds before the first instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Constant(i128),
    Heap(usize),
    Grundy,
}

#[derive(Debug, Default)]
pub(super) struct Code {
    pub inputs: Vec<(Reg, Input)>,
    pub instrs: Vec<Instr>,
    pub tables: Vec<Vec<i32>>,
    pub registers: usize,
    pub flags: usize,
    /// No value that matters is further from zero.
    pub magnitude: i128,
}

/// The turns of loops that one batch may take before its lanes are deferred.
/// A sum of that many items then has a range that fits 128 bits, and often 64.
pub(super) const MOST_TURNS: i128 = 1 << 22;
