//! Nested loops that visit the points of a patch, for one row of positions.

use super::{Call, Function, Patch, heap};
use crate::shape::{Affine, Facts, Term};

/// A margin that is narrower than this makes a poor innermost loop.
const NARROW: i64 = 8;
/// Up to so many options at fixed distances are taken as jumps.
pub(super) const MOST_JUMPS: u16 = 32;

/// Loops for a row that meets `gate`. The row's own coordinate is one of their terms.
pub(crate) struct Nest {
    pub gate: Vec<Affine>,
    /// The calls that need no loop and give no value.
    pub tests: Vec<Call>,
    /// The outermost first.
    pub scopes: Vec<Scope>,
    pub targets: Vec<Affine>,
    /// All that holds at its points.
    pub facts: Facts,
    /// Whether its last loop is over the cells of the row, and tests pick among them at each turn of the others.
    pub is_masked: bool,
    /// As [`Patch::in_any_row`], if it makes calls for each cell.
    pub of_any_row: Option<Box<Self>>,
}

/// The values of `term` that keep `limits` at least 0 and pass `tests`.
pub(crate) struct Scope {
    pub term: Term,
    pub limits: Vec<Affine>,
    /// The call whose value it is, unless it is looped over.
    pub value: Option<Call>,
    /// Whether a value that is too large stays so for the rest of the loop just outside.
    pub ends_loop: bool,
    pub tests: Vec<Call>,
}

impl Nest {
    /// `None` if a loop has no end. The last of `sides` runs along the row, and the targets may lie `along` it.
    pub(super) fn new(patch: &Patch, domain: &Facts, sides: &[i64], along: bool) -> Option<Self> {
        let axes = sides.len();
        let (patch, order) = ordered(patch, domain, sides, along)?;
        let (mut calls, mut order) = (patch.calls.clone(), order.into_iter());
        let (mut scopes, mut tests) = (Vec::<Scope>::new(), Vec::new());
        let scope = |term, value| Scope {
            term,
            limits: Vec::new(),
            value,
            ends_loop: false,
            tests: Vec::new(),
        };
        loop {
            let is_known = |term| {
                matches!(term, Term::Heap(heap) if heap + 1 < axes)
                    || scopes.iter().any(|it| it.term == term)
            };
            let is_ready = |call: &Call| {
                call.inputs
                    .iter()
                    .flat_map(Affine::terms)
                    .all(|(term, _)| is_known(term))
            };
            // A test goes before a value, since it may spare that.
            let ready = (0..calls.len())
                .filter(|&it| is_ready(&calls[it]))
                .min_by_key(|&it| calls[it].result());
            match ready.map(|place| calls.remove(place)) {
                Some(call) => match call.result() {
                    Some(var) => scopes.push(scope(var, Some(call))),
                    None => scopes
                        .last_mut()
                        .map_or(&mut tests, |last| &mut last.tests)
                        .push(call),
                },
                None if let Some(term) = order.next() => scopes.push(scope(term, None)),
                None => break,
            }
        }
        calls.is_empty().then_some(())?;

        // Each limit goes to the last loop that it mentions, and leaves its consequences for the outer ones.
        let lemmas = |scope: &Scope| {
            scope
                .value
                .iter()
                .flat_map(|call| call.lemmas.clone())
                .collect::<Vec<_>>()
        };
        let needs = patch.calls.iter().flat_map(|call| &call.needs);
        let own = Vec::from_iter(patch.limits.iter().chain(needs).cloned());
        let mut left = own.clone();
        for scope in scopes.iter_mut().rev() {
            let mentions = |form: &Affine| form.coefficient(scope.term) != 0;
            (scope.limits, left) = left.into_iter().partition(mentions);
            let sure = domain
                .0
                .iter()
                .filter(|it| mentions(it))
                .cloned()
                .chain(lemmas(scope));
            left.extend(
                Facts(sure.chain(scope.limits.clone()).collect())
                    .without(scope.term)
                    .0,
            );
        }
        let gate = domain.needed(left);
        let mut known = domain.with(&gate);
        for place in 0..scopes.len() {
            let outer = place
                .checked_sub(1)
                .filter(|&it| scopes[it].value.is_none() && scopes[it].tests.is_empty())
                .map(|it| scopes[it].term);
            let scope = &mut scopes[place];
            // A mere consequence must not keep a value from ending its loop.
            if let Some(outer @ Term::Var(_)) = outer.filter(|_| scope.value.is_some()) {
                let loosens =
                    |it: &Affine| it.coefficient(scope.term) < 0 && it.coefficient(outer) > 0;
                scope.limits.retain(|it| own.contains(it) || !loosens(it));
            }
            known.0.extend(lemmas(scope));
            scope.limits = known.needed(std::mem::take(&mut scope.limits));
            known.0.extend_from_slice(&scope.limits);
            let (limits, term) = (&scope.limits, scope.term);
            let side = |sign| {
                limits
                    .iter()
                    .filter(move |it| it.coefficient(term).signum() == sign)
            };
            let is_bounded = side(1).next().is_some() && side(-1).next().is_some();
            if matches!(scope.term, Term::Var(_))
                && scope.value.is_none()
                && !is_bounded
                && !known.is_empty()
            {
                return None;
            }
            let ends = |(call, outer): (&Call, Term)| {
                let is_column = matches!(outer, Term::Heap(_));
                !is_column
                    && call.rises_with(outer)
                    && side(-1).all(|it| it.coefficient(outer) <= 0)
            };
            scope.ends_loop = scope.value.as_ref().zip(outer).is_some_and(ends);
        }
        let is_masked = |it: &Scope| {
            it.term == Term::Heap(axes - 1) && it.tests.iter().any(|it| is_mask(it, sides, along))
        };
        Some(Self {
            is_masked: scopes.last().is_some_and(is_masked),
            of_any_row: None,
            gate,
            tests,
            scopes,
            targets: patch.targets,
            facts: known,
        })
    }

    /// Whether the last loop is over the cells of the row, and not over the options of one cell.
    pub(crate) fn is_wide(&self) -> bool {
        (self.scopes.last()).is_some_and(|it| matches!(it.term, Term::Heap(_)))
    }

    /// Whether one turn of the other loops gives all cells options in the same row.
    pub(crate) fn is_in_one_row(&self) -> bool {
        let column = Term::Heap(self.targets.len().saturating_sub(1));
        let mut values = self.scopes.iter().flat_map(|it| &it.value);
        scattered(&self.targets, column).is_none() && !values.any(|it| it.reads(column))
    }

    /// Whether this heap has a say in its turns, or in the last coordinate of an option.
    pub(crate) fn reads(&self, heap: usize) -> bool {
        let own = (self.scopes.iter()).flat_map(|it| it.value.iter().chain(&it.tests));
        let inputs = own.chain(&self.tests).flat_map(|it| &it.inputs);
        let limits = self.scopes.iter().flat_map(|it| &it.limits);
        (limits.chain(inputs).chain(self.targets.last()))
            .any(|it| it.coefficient(Term::Heap(heap)) != 0)
    }

    /// The most that an option lies back on the first axis.
    pub(crate) fn reach(&self) -> Option<i64> {
        let back = |part: &[Affine]| self.facts.bounds(&heap(0).plus(-1, &part[0])?).1;
        self.targets.get(..1).map_or(Some(0), back)
    }
}

/// The patch in variables that suit loops, and the order of those and of the column.
///
/// With the column last, one turn of the variables serves a run of cells, from a run of options.
fn ordered(
    patch: &Patch,
    domain: &Facts,
    sides: &[i64],
    along: bool,
) -> Option<(Patch, Vec<Term>)> {
    let column = Term::Heap(sides.len() - 1);
    let (mut patch, mut counted, mut narrow) = (patch.clone(), Vec::new(), Vec::new());
    // Divisors name the turns of the last loop, so that should be the longest.
    let names_turns = (patch.calls.iter()).any(|it| it.function == Function::Divides(true));
    // In `y = m for m in y - 5..y - 1`, let the variable count from 0 to 4.
    while let Some((unit, margin)) = patch
        .margins()
        .into_iter()
        .find_map(|it| Some((patch.unit(&it.form, &counted)?, it)))
    {
        patch = patch.solved(&margin.form, unit, &Affine::term(unit.0))?;
        counted.push(unit.0);
        narrow.extend((margin.width < NARROW || names_turns).then_some(unit.0));
    }
    patch = aligned(&patch, column, &counted).unwrap_or(patch);
    let mut order = Vec::from_iter(patch.loops());
    let margins = patch.margins();
    // A quotient of the position has one turn, which should not be worked out again for each turn of another loop.
    let is_settled = |var: Term| {
        margins.iter().any(|it| {
            let mut others = it.form.terms().filter(|it| it.0 != var);
            it.width < it.form.coefficient(var).abs()
                && others.all(|it| matches!(it.0, Term::Heap(_)))
        })
    };
    order.sort_by_cached_key(|&var| (!is_settled(var), !narrow.contains(&var)));

    // If a call pins the column, as `k * k` may, then each turn has its own few cells.
    let turns = |call: &&Call| order.iter().any(|&var| call.reads(var));
    let values = Vec::from_iter(patch.calls.iter().filter(turns).filter_map(Call::result));
    let is_pinned = margins.iter().any(|it| {
        it.width < NARROW * it.form.coefficient(column).abs()
            && values.iter().all(|&value| it.form.coefficient(value) == 0)
    });
    let is_read = (patch.calls.iter()).any(|it| it.reads(column) && !is_mask(it, sides, along));
    let is_scattered = scattered(&patch.targets, column).is_some();
    // Within a row, every run is looked at for every cell.
    let is_long =
        along && patch.calls.is_empty() && patch.most_turns().is_none_or(|it| it > MOST_JUMPS);
    // The same goes for the few cells that share a quotient, which two limits of opposite slopes hem in.
    let is_quotient = |&var: &Term| {
        let slopes = patch
            .limits
            .iter()
            .map(|it| [column, var].map(|term| it.coefficient(term)));
        let has_opposite = |[a, b]: [i64; 2]| slopes.clone().any(|it| it == [-a, -b]);
        (slopes.clone()).any(|[a, b]| a != 0 && b.abs() > 1 && has_opposite([a, b]))
    };
    let is_divided = along && order.iter().any(is_quotient);
    let is_first =
        is_pinned || is_divided || is_read || is_scattered || is_long || sides.last() == Some(&1);
    // Of two multipliers, one can serve the whole row.
    let outer = outer_multiplier(&patch, domain, column).filter(|_| sides.last() > Some(&1));
    order.sort_by_key(|&var| Some(var) != outer);
    let first = usize::from(outer.is_some() && !along);
    order.insert(if is_first { first } else { order.len() }, column);
    Some((patch, order))
}

/// If `patch` has just two loops and a multiple of each: one whose unit does not depend on the `column`. A larger unit makes fewer turns.
fn outer_multiplier(patch: &Patch, domain: &Facts, column: Term) -> Option<Term> {
    let parts = |call: &Call| {
        let [times, unit] = call.factors().filter(|it| !it[1].has_vars())?;
        let var = times.terms().map(|it| it.0).find(|&it| patch.is_loop(it))?;
        Some((var, unit.clone(), call.reads(column)))
    };
    let ([first, second], 2) = (&patch.calls[..], patch.loops().len()) else {
        return None;
    };
    let mut both = [parts(first)?, parts(second)?];
    if patch
        .facts(domain)
        .ensures(&both[1].1.plus(-1, &both[0].1)?)
    {
        both.reverse();
    }
    both.into_iter().find(|it| !it.2).map(|it| it.0)
}

/// Whether `call` is a test of each turn whose answers for one row serve others too. Divisors are too few for that.
fn is_mask(call: &Call, sides: &[i64], along: bool) -> bool {
    let is_test = call.result().is_none() && call.function != Function::Divides(true);
    let is_shared = (0..sides.len() - 1).any(|axis| !call.reads(Term::Heap(axis)));
    is_test && call.turns() && is_shared && !along && sides.last() > Some(&NARROW)
}

/// A coordinate of the option's row that depends on the column.
fn scattered(targets: &[Affine], column: Term) -> Option<&Affine> {
    let (_, row) = targets.split_last()?;
    row.iter().find(|it| it.coefficient(column) != 0)
}

/// The patch in variables with which the option's row does not depend on the column, if it does now.
///
/// In `y = z - k, z = z - k` that is `m = z - k`. The variables that are `counted` stay.
fn aligned(patch: &Patch, column: Term, counted: &[Term]) -> Option<Patch> {
    let target = scattered(&patch.targets, column)?;
    let unit @ (var, _) = patch.unit(target, counted)?;
    (!patch.calls.iter().any(|call| call.reads(var))).then_some(())?;
    let patch = patch.solved(target, unit, &Affine::term(var))?;
    scattered(&patch.targets, column).is_none().then_some(patch)
}
