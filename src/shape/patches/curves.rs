//! Cuts a cone with curved sides, such as `(k - l) ** 2 <= k`, into rays.
//!
//! Its takes are the same at every position. So trying each proves that they go on along some step.

use super::{Call, Function, Patch};
use crate::formula::Evaluator;
use crate::shape::{Affine, Facts, Term};

/// So many pairs are tried in about a second.
const MOST_PAIRS: i64 = 1 << 22;
const MOST_RAYS: usize = 1 << 8;
const STEPS: [[i64; 2]; 5] = [[1, 1], [1, 2], [2, 1], [1, 0], [0, 1]];

/// The pairs of two loop variables that keep `limits` at least 0 and pass `calls`.
struct Takes<'a> {
    vars: [Term; 2],
    limits: Vec<&'a Affine>,
    calls: &'a [Call],
}

impl Patch {
    /// The same moves as rays with no call, if they are such a cone and the rays are few.
    pub(super) fn as_rays(&self, domain: &Facts) -> Option<Vec<Self>> {
        (!self.calls.is_empty() && !self.is_short()).then_some(())?;
        let vars @ [k, l] = Vec::from_iter(self.loops()).try_into().ok()?;
        let is_straight = |form: &&Affine| {
            (self.calls.iter().filter_map(Call::result)).all(|it| form.coefficient(it) == 0)
        };
        let inputs = self.calls.iter().flat_map(|call| &call.inputs);
        let curved = Vec::from_iter(inputs.chain(self.limits.iter().filter(|it| !is_straight(it))));
        let slope = |form: &Affine| [k, l].map(|it| i128::from(form.coefficient(it)));
        let cross = |[a, b]: [i128; 2], [c, d]: [i128; 2]| a * d != b * c;
        // If one step keeps all of them, that makes a line with no trial.
        let is_cone = (curved.iter()).any(|a| curved.iter().any(|b| cross(slope(a), slope(b))));
        let is_fixed = !curved.iter().any(|it| it.has_heaps());
        (is_cone && is_fixed && self.targets.iter().all(|it| is_straight(&it))).then_some(())?;

        let limits = (self.limits.iter()).chain(self.calls.iter().flat_map(|it| &it.needs));
        let plain = Self {
            limits: limits.filter(is_straight).cloned().collect(),
            targets: self.targets.clone(),
            ..Self::default()
        };
        let [ks, ls] = vars.map(|var| {
            let (least, most) = plain.facts(domain).bounds(&Affine::term(var));
            Some([least?, most?]).filter(|[least, most]| most.abs_diff(*least) < MOST_PAIRS as u64)
        });
        let ends @ [ks, ls] = [ks?, ls?];
        ((ks[1] - ks[0] + 1) * (ls[1] - ls[0] + 1) <= MOST_PAIRS).then_some(())?;
        let takes = Takes {
            vars,
            limits: self.limits.iter().filter(|it| !it.has_heaps()).collect(),
            calls: &self.calls,
        };
        let (step, starts) =
            (STEPS.into_iter()).find_map(|it| Some((it, takes.starts(ends, it)?)))?;
        let mut rays = Vec::new();
        for start in starts {
            let ray = plain.substituted(&|term| match vars.iter().position(|&it| it == term) {
                Some(var) => Some(Affine::new([(k, step[var])], start[var])),
                None => Some(Affine::term(term)),
            })?;
            rays.extend(ray.with([Affine::term(k)]).tidied(domain)?);
        }
        Some(rays)
    }
}

impl Takes<'_> {
    /// The first on each line with this `step` between the `ends` of the variables, if all later ones there are takes too.
    fn starts(&self, ends: [[i64; 2]; 2], step: [i64; 2]) -> Option<Vec<[i64; 2]>> {
        let is_inside =
            |pair: &[i64; 2]| (0..2).all(|it| (ends[it][0]..=ends[it][1]).contains(&pair[it]));
        let moved = |pair: [i64; 2], times: i64| [0, 1].map(|it| pair[it] + times * step[it]);
        let (mut starts, mut known) = (Vec::new(), Vec::new());
        let pairs =
            (ends[0][0]..=ends[0][1]).flat_map(|k| (ends[1][0]..=ends[1][1]).map(move |l| [k, l]));
        for first in pairs.filter(|&it| !is_inside(&moved(it, -1))) {
            let mut has_begun = false;
            for pair in (0..).map(|times| moved(first, times)).take_while(is_inside) {
                match (has_begun, self.has(pair, &mut known)?) {
                    (false, true) if starts.len() < MOST_RAYS => starts.push(pair),
                    (before, now) if before != now => return None,
                    _ => continue,
                }
                has_begun = true;
            }
        }
        Some(starts)
    }

    /// `None` if a call asks about factors, whose answers never settle. It leaves its values in `known`.
    fn has(&self, pair: [i64; 2], known: &mut Vec<(Term, i64)>) -> Option<bool> {
        let at = |form: &Affine, known: &[(Term, i64)]| {
            let term = |&(term, value): &_| i128::from(form.coefficient(term)) * i128::from(value);
            i128::from(form.constant) + known.iter().map(term).sum::<i128>()
        };
        known.clear();
        known.extend(self.vars.into_iter().zip(pair));
        for call in self.calls {
            if call.needs.iter().any(|it| at(it, known) < 0) {
                return Some(false);
            }
            let mut inputs = [0; Call::MOST_INPUTS];
            (inputs.iter_mut().zip(&call.inputs)).for_each(|(to, it)| *to = at(it, known) as u64);
            let mut evaluator = Evaluator::new(&inputs[..call.inputs.len()]);
            match &call.function {
                Function::Value(var, it) => {
                    known.push((*var, evaluator.number(it).ok()?.as_i64()?))
                }
                Function::Test(test) if !evaluator.truth(test).ok()? => return Some(false),
                Function::Test(_) => {}
                _ => return None,
            }
        }
        Some(self.limits.iter().all(|it| at(it, known) >= 0))
    }
}
