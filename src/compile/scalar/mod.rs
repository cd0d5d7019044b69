//! Rules compiled to closures over machine integers.
//!
//! Compiled code never guesses. On an overflow, a fraction where an integer is needed or an
//! undefined value it sets [`Env::failed`], and the caller asks the exact evaluator instead.

mod exact;
mod formulas;
mod lister;
mod loops;
mod sorting;
mod stretch;
mod trees;

pub(crate) use lister::{Change, Lister, Scratch, Visit, moves};
pub(crate) use loops::searches_divisors;

use super::memo::Memo;
use crate::formula::{Cond, Evaluator};

/// The position and the loop variables, for one thread.
pub(crate) struct Env {
    /// The heaps, then the variables. Any `u8` is in range, so reading needs no check.
    slots: [i64; 256],
    failed: bool,
    turns_left: u64,
    /// For how many turns of the innermost loop everything evaluated so far stays linear.
    reach: i64,
    memo: Memo,
}

type Code<T> = Box<dyn Fn(&mut Env) -> T + Send + Sync>;

/// A compiled integer formula. Leaves are spelled out to save a call.
pub(crate) enum Int {
    Const(i64),
    Slot(u8),
    Code(Code<i64>),
}

/// A compiled condition.
pub(crate) enum Test {
    Const(bool),
    Code(Code<bool>),
}

/// Compiles formulas that will share an [`Env`]. It gives `None` for what it leaves to the evaluator.
pub(crate) struct Compiler {
    heaps: usize,
    /// The variables in scope, in the order of their slots.
    scope: Vec<usize>,
    /// How many functions use the memo.
    memos: i64,
}

impl Compiler {
    pub(crate) fn new(heaps: usize) -> Self {
        Self {
            heaps,
            scope: Vec::new(),
            memos: 0,
        }
    }

    fn slot(&self, var: usize) -> Option<u8> {
        u8::try_from(self.heaps + self.scope.iter().rposition(|&known| known == var)?).ok()
    }

    fn bind(&mut self, var: usize) -> Option<u8> {
        self.scope.push(var);
        self.slot(var)
    }

    /// Runs `compile`, then forgets the variables that it bound.
    fn scoped<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scope.len();
        let compiled = compile(self);
        self.scope.truncate(depth);
        compiled
    }
}

impl Env {
    pub(crate) fn new() -> Self {
        Self {
            slots: [0; 256],
            failed: false,
            turns_left: 0,
            reach: 0,
            memo: Memo::default(),
        }
    }

    /// What `work` gives at `position`, unless it fails.
    #[inline]
    pub(crate) fn at<T>(
        &mut self,
        position: &[u64],
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        debug_assert!(position.iter().all(|&heap| i64::try_from(heap).is_ok()));
        for (slot, &heap) in self.slots.iter_mut().zip(position) {
            *slot = heap as i64;
        }
        (self.failed, self.turns_left) = (false, Evaluator::MAX_TURNS);
        let result = work(self);
        (!self.failed).then_some(result)
    }

    /// What `work` gives, unless it fails, which is then no failure of the whole.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = std::mem::take(&mut self.failed);
        let result = work(self);
        (!std::mem::replace(&mut self.failed, before)).then_some(result)
    }

    /// The value, or a stand-in after noting the failure.
    #[inline(always)]
    fn sure<T: Default>(&mut self, value: Option<T>) -> T {
        value.unwrap_or_else(|| {
            self.failed = true;
            T::default()
        })
    }

    /// Counts `turns` of a loop. False if the loop must stop, as the work has failed.
    #[inline(always)]
    fn spend(&mut self, turns: u64) -> bool {
        self.turns_left = self.sure(self.turns_left.checked_sub(turns));
        !self.failed
    }
}

impl Int {
    fn code(code: impl Fn(&mut Env) -> i64 + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    #[inline(always)]
    pub(crate) fn get(&self, env: &mut Env) -> i64 {
        match self {
            Self::Slot(slot) => env.slots[usize::from(*slot)],
            Self::Const(value) => *value,
            Self::Code(code) => code(env),
        }
    }
}

impl Test {
    fn code(code: impl Fn(&mut Env) -> bool + Send + Sync + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    /// Joins `a` and `b` as `joint`, an `and`, an `or` or an `iff`, joins its own two parts.
    fn joined(joint: &Cond, a: Self, b: Self) -> Self {
        match joint {
            Cond::And(..) => Self::code(move |env| a.holds(env) && b.holds(env)),
            Cond::Or(..) => Self::code(move |env| a.holds(env) || b.holds(env)),
            _ => Self::code(move |env| a.holds(env) == b.holds(env)),
        }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, env: &mut Env) -> bool {
        match self {
            Self::Const(truth) => *truth,
            Self::Code(code) => code(env),
        }
    }
}
