//! Works out the calls of a scan.

use super::scan::{Code, Compiled};
use super::scanner::Scanner;
use crate::compile::batch::{Answers, Batch, Feed, NoTable, Program};
use crate::formula::{Evaluator, Fold, ops};
use crate::math;

/// A search counts as so many turns.
const SEARCH_TURNS: usize = 16;
pub(super) const TOTAL: &str = "a call has a value wherever its needs are met";

impl<'a> Scanner<'a> {
    /// What `call` gives for `len` sets of inputs.
    pub fn answers(&mut self, call: &'a Compiled, len: usize, feeds: &[Feed<'_>]) -> &Answers {
        let program: &Program = &call.program;
        let known = (self.runners.iter()).position(|(known, _)| std::ptr::eq(*known, program));
        let place = known.unwrap_or_else(|| {
            self.runners
                .push((program, program.runner(self.level, &|| Ok(()))));
            self.runners.len() - 1
        });
        let batch = Batch::of_heaps(len, &feeds[..call.inputs.len()]);
        self.runners[place].1.run(&batch, &NoTable).expect(TOTAL)
    }

    pub fn passes(&mut self, test: &Compiled) -> bool {
        self.evaluate(test) != 0
    }

    /// A value, or 1 for a test that passes and 0 for one that fails.
    #[inline(always)]
    pub fn evaluate(&mut self, call: &Compiled) -> i64 {
        match (&call.code, &call.inputs[..]) {
            (Code::Operator(op), [x, y]) => {
                ops::checked_binary(*op, x.at(&self.slots), y.at(&self.slots)).expect(TOTAL)
            }
            _ => self.call(call),
        }
    }

    fn call(&mut self, call: &Compiled) -> i64 {
        for (input, form) in self.inputs.iter_mut().zip(&call.inputs) {
            *input = form.at(&self.slots) as u64;
        }
        match call.searched {
            None => self.work_out(call),
            Some(_) => self.search(call),
        }
    }

    /// The same for the `inputs` in hand, and a call with loops of its own.
    pub fn search(&mut self, call: &Compiled) -> i64 {
        if let Some(&mut known @ 1..) = self.searches.place(call, &self.inputs) {
            return i64::from(known) - 1;
        }
        self.budget.spend(SEARCH_TURNS);
        let value = self.work_out(call);
        if let Some(known) = self.searches.place(call, &self.inputs) {
            *known = value.wrapping_add(1).try_into().unwrap_or(0);
        }
        value
    }

    #[inline]
    fn work_out(&mut self, call: &Compiled) -> i64 {
        let inputs = &self.inputs[..call.inputs.len()];
        let input = |place: usize| inputs[place];
        // The compiled code gives up if a number on the way is too large for it.
        let value = match &call.code {
            Code::Value(code, formula) => (self.env.at(inputs, |env| code.get(env)))
                .or_else(|| Evaluator::new(inputs).number(formula).ok()?.as_i64()),
            Code::Test(code, test) => (self.env.at(inputs, |env| code.holds(env)))
                .or_else(|| Evaluator::new(inputs).truth(test).ok())
                .map(i64::from),
            Code::Operator(op) => ops::checked_binary(*op, input(0) as i64, input(1) as i64),
            Code::Factor(fold) => {
                let mut found = None;
                self.factors.primes(input(0), |prime, _| {
                    found = found.filter(|_| *fold == Fold::Min).or(Some(prime as i64))
                });
                found
            }
            Code::Divides(truth) => Some(i64::from(input(0).is_multiple_of(input(1)) == *truth)),
            Code::Prime(truth) => Some(i64::from(self.factors.is_prime(input(0)) == *truth)),
            Code::Coprime(truth) => Some(i64::from((math::gcd(input(0), input(1)) == 1) == *truth)),
        };
        value.expect(TOTAL)
    }
}
