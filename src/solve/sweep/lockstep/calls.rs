//! Works out a call for all points at once.

use bytemuck::cast_slice;

use super::{Lockstep, Scratch};
use crate::compile::batch::{Answers, Feed};
use crate::shape::patches::Call;
use crate::solve::sweep::calls::TOTAL;
use crate::solve::sweep::points::{Points, count_up, pick_natural};
use crate::solve::sweep::scan::{Code, Compiled};
use crate::solve::sweep::scanner::Scanner;

impl<'a> Lockstep<'_, 'a> {
    /// The value of `call` if it is the same at all points. Otherwise they become the latest values.
    pub(super) fn value(&mut self, call: &'a Compiled, points: &Points) -> Option<i64> {
        let Some(same) = self.inputs(call, points) else {
            return Some(self.scanner.evaluate(call));
        };
        if call.searched.is_some() {
            self.search(call, &same, points.len);
            return None;
        }
        let Scratch { inputs, values, .. } = &mut *self.room;
        let numbers = &answers(self.scanner, call, (&same, inputs), points.len).values[0];
        values.clear();
        match numbers.integers() {
            Some(all) => values.extend_from_slice(&all[..points.len]),
            None => values.extend((0..points.len).map(|it| numbers.get(it).as_i64().expect(TOTAL))),
        }
        None
    }

    /// Picks the points that pass `test`.
    pub(super) fn test(&mut self, test: &'a Compiled, points: &Points) -> usize {
        let Some(same) = self.inputs(test, points) else {
            return points.len * self.scanner.evaluate(test) as usize;
        };
        if test.searched.is_some() {
            self.search(test, &same, points.len);
            self.room.values.iter_mut().for_each(|it| *it -= 1);
            return pick_natural(&self.room.values, &mut self.room.picks);
        }
        let Scratch { inputs, picks, .. } = &mut *self.room;
        picks.clear();
        match (&test.code, same[1]) {
            (Code::Divides(true), Some(divisor)) if count_up(&inputs[0]) => {
                let multiples = (-inputs[0][0]).rem_euclid(divisor)..points.len as i64;
                picks.extend(multiples.step_by(divisor as usize).map(|it| it as u32));
            }
            (Code::Prime(truth), _) => {
                for number in &mut inputs[0] {
                    *number = -i64::from(self.scanner.factors.is_prime(*number as u64) != *truth);
                }
                return pick_natural(&inputs[0], picks);
            }
            _ => match answers(self.scanner, test, (&same, inputs), points.len).chosen {
                all if all.count() == points.len as u64 => return points.len,
                some => some.list(picks),
            },
        }
        picks.len()
    }

    /// Makes the latest values those of a call that searches, for `len` points.
    fn search(&mut self, call: &Compiled, same: &Same, len: usize) {
        let Scratch { inputs, values, .. } = &mut *self.room;
        values.clear();
        values.extend((0..len).map(|point| {
            for place in 0..call.inputs.len() {
                self.scanner.inputs[place] =
                    same[place].unwrap_or_else(|| inputs[place][point]) as u64;
            }
            self.scanner.search(call)
        }));
    }

    /// Evaluates the inputs of `call`, and gives those that are the same at all points, unless all are.
    fn inputs(&mut self, call: &Compiled, points: &Points) -> Option<Same> {
        let (Scanner { slots, level, .. }, mut same) = (&*self.scanner, [Some(0); _]);
        for ((input, each), same) in call.inputs.iter().zip(&mut self.room.inputs).zip(&mut same) {
            *same = points.evaluate(input, slots, *level, each);
        }
        same.contains(&None).then_some(same)
    }
}

type Same = [Option<i64>; Call::MOST_INPUTS];

fn answers<'s, 'a>(
    scanner: &'s mut Scanner<'a>,
    call: &'a Compiled,
    (same, each): (&Same, &[Vec<i64>]),
    len: usize,
) -> &'s Answers {
    let feeds: [_; Call::MOST_INPUTS] = std::array::from_fn(|input| match same[input] {
        Some(value) => Feed::Same(value as u64),
        None => Feed::U64(cast_slice(&each[input])),
    });
    scanner.answers(call, len, &feeds)
}
