//! The loops of a [`Nest`], compiled.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::chains::Chain;
use super::form::{Bounds, Form, Names, SLOTS, Slots, Span};
use super::lockstep::LEAST_SPREAD;
use super::progressions::Progressions;
use crate::compile::batch::{Domain, Program, Question};
use crate::compile::scalar::{Compiler, Int, Test};
use crate::formula::{Binary, Compare, Cond, Expr, Fold, Predicate};
use crate::shape::patches::{self, Call, Function, LONGEST_SIDE, Nest};
use crate::shape::{Affine, Term};

/// No sum in a limit comes near overflow if each of its terms stays below this.
const LARGEST_TERM: i128 = 1 << 55;
/// Nor does a small multiple of a product below this.
const LARGEST_PRODUCT: i64 = 1 << 58;
/// A longer loop is left to the general solver, which refuses it.
const LONGEST_LOOP: i128 = 1 << 38;
/// With no more candidates than this, divisors are found by trying each.
const FEW_DIVISORS: i64 = 8;

/// A compiled [`Nest`].
pub(super) struct Scan {
    /// The rows of a plane that it may have options for.
    pub gate: Bounds,
    pub tests: Vec<Compiled>,
    pub scopes: Vec<Scope>,
    /// The slot of the column.
    pub column: usize,
    /// For each part of an option: its cell, and what the next turn of the last loop adds to that.
    pub cells: Vec<(Form, i64)>,
    /// As [`Nest::is_wide`].
    pub is_wide: bool,
    /// As [`Nest::is_masked`], if a run of cells has a run of options.
    pub is_masked: bool,
    /// Whether each of its [`Self::columns`] has one option of one part, with no loop or test.
    pub is_plain: bool,
    /// Whether the row of an option is the same for all cells of a row, at each turn.
    pub is_in_one_row: bool,
    /// Whether each cell has one loop, and there is no call.
    pub is_one_loop: bool,
    /// The place of its last loop, if each turn of that gives every cell of a run one option. An operator may come between.
    pub loop_over_runs: Option<usize>,
    /// Whether it ends with a multiplier and its product, so that its options are evenly spaced.
    pub ends_in_multiple: bool,
    /// Whether it ends so, and an outer loop works out a value at each turn too, as in `i * y + j * z`.
    pub has_two_products: bool,
    /// The place of its last loop, if that is of one cell and computes a value at each turn.
    pub computing_loop: Option<usize>,
    pub progressions: Option<Progressions>,
    pub chain: Option<Chain>,
    /// As [`Nest::of_any_row`].
    pub of_any_row: Option<Box<Self>>,
    /// A bit for each heap of the row that its turns depend on, or the column of an option does.
    pub reads: u64,
    /// The largest number whose factors it needs.
    pub factored: i64,
}

pub(super) struct Scope {
    pub slot: usize,
    pub bounds: Bounds,
    /// The same as whole forms, but for those that a quotient is sure to meet.
    pub limits: Vec<Form>,
    pub value: Option<Compiled>,
    pub ends_loop: bool,
    /// Whether it is a loop, and the next scope a multiple of its variable, as in `k * y`. Neither has a test.
    pub is_multiplier: bool,
    pub tests: Vec<Compiled>,
    /// If its first test asks for the divisors of a number: the turn that gives the divisor in its slot, as a fraction.
    pub turn_of_divisor: Option<(Form, i64)>,
    /// If it is a quotient: the place of the bound whose greatest solution it is.
    pub pinned_by: Option<usize>,
}

pub(super) struct Compiled {
    pub inputs: Vec<Form>,
    pub code: Code,
    /// If it has loops of its own: how many values each input has.
    pub searched: Option<Vec<u64>>,
    /// The same for many inputs at once.
    pub program: LazyLock<Program, Box<dyn FnOnce() -> Program + Send>>,
}

pub(super) enum Code {
    Value(Int, Expr),
    Test(Test, Cond),
    /// The first input and the second, joined by this.
    Operator(Binary),
    /// The least or the greatest prime factor of the input.
    Factor(Fold),
    Divides(bool),
    Coprime(bool),
    Prime(bool),
}

impl Scan {
    /// `None` if a number could overflow. `strides` are those of the grid.
    pub fn new(nest: &Nest, strides: &[i64], compiler: &mut Compiler) -> Option<Self> {
        let (column, is_var) = (strides.len() - 1, |term: &Term| {
            matches!(term, Term::Var(_))
        });
        let names = Names(
            nest.scopes
                .iter()
                .map(|it| it.term)
                .filter(is_var)
                .collect(),
        );
        (names.0.len() + strides.len() < SLOTS && is_small(nest)).then_some(())?;
        let of_any_row = (nest.of_any_row.as_ref()).and_then(|it| Self::new(it, strides, compiler));
        let mut compile = |call: &Call| {
            Some(Compiled {
                inputs: call
                    .inputs
                    .iter()
                    .map(|it| names.form(it, None))
                    .collect::<Option<_>>()?,
                searched: (call.searches).then(|| call.most().map(|it| it as u64 + 1).collect()),
                program: LazyLock::new(Box::new({
                    let call = call.clone();
                    move || program(&call)
                })),
                code: match &call.function {
                    Function::Value(_, Expr::Binary(op, x, y)) if is_operator(*op, x, y) => {
                        Code::Operator(*op)
                    }
                    _ if let Some(fold) = call.fold_of_primes() => Code::Factor(fold),
                    Function::Value(_, formula) => {
                        Code::Value(compiler.int(formula)?, formula.clone())
                    }
                    Function::Test(test) => Code::Test(compiler.test(test)?, test.clone()),
                    Function::Divides(truth) => Code::Divides(*truth),
                    Function::Coprime(truth) => Code::Coprime(*truth),
                    Function::Prime(truth) => Code::Prime(*truth),
                },
            })
        };
        let mut scopes = Vec::new();
        for (place, scope) in nest.scopes.iter().enumerate() {
            let mut tests = Vec::from_iter(&scope.tests);
            // The first test picks the turns, so it should be the one that finds them fastest.
            tests.sort_by_key(|it| {
                (
                    turn_of_divisor(it, scope.term).is_none(),
                    it.function != Function::Divides(true),
                    !matches!(it.function, Function::Divides(_) | Function::Coprime(_)),
                    it.searches,
                    it.reads(Term::Heap(column)),
                )
            });
            if let [first, others @ ..] = &mut tests[..] {
                let is_of_divisor = |it: &Call| it.inputs.first() == first.inputs.get(1);
                others
                    .sort_by_key(|it| !(it.function == Function::Prime(true) && is_of_divisor(it)));
            }
            let is_loop = scope.value.is_none() && is_var(&scope.term);
            let pin = quotient(&scope.limits, scope.term).filter(|_| is_loop);
            let is_met =
                |it: usize| pin.is_some_and(|(upper, lower)| upper == it || lower == Some(it));
            let others = (0..scope.limits.len()).filter(|&it| !is_met(it));
            let turn = (tests.first()).and_then(|test| turn_of_divisor(test, scope.term));
            scopes.push(Scope {
                pinned_by: pin.map(|(upper, _)| upper),
                turn_of_divisor: turn
                    .and_then(|(turn, step)| Some((names.form(&turn, None)?, step))),
                limits: (others.map(|it| names.form(&scope.limits[it], None)))
                    .collect::<Option<_>>()?,
                slot: names.slot(scope.term)?,
                bounds: names.bounds(&scope.limits, scope.term)?,
                value: scope
                    .value
                    .as_ref()
                    .map_or(Some(None), |call| compile(call).map(Some))?,
                ends_loop: scope.ends_loop,
                is_multiplier: is_loop && is_multiplier(&nest.scopes[place..]),
                tests: tests.into_iter().map(&mut compile).collect::<Option<_>>()?,
            });
        }
        let (last, mut cells) = (scopes.last()?.slot, Vec::new());
        for part in nest.targets.chunks(strides.len()) {
            let cell = names.address(part, strides)?;
            let step = cell.factor(last);
            cells.push((cell, step));
        }
        let tests = nest.scopes.iter().flat_map(|scope| &scope.tests);
        let is_untested = nest.tests.iter().chain(tests.clone()).next().is_none();
        let ends_in_multiple =
            cells.len() == 1 && matches!(&scopes[..], [.., it, _] if it.is_multiplier);
        // The cells of a lone heap differ in the first slot.
        let axis = if strides == [1, 1] { 0 } else { column };
        Some(Self {
            gate: names.bounds(&nest.gate, Term::Heap(column - 1))?,
            tests: nest.tests.iter().map(compile).collect::<Option<_>>()?,
            is_plain: scopes.len() == 1 && cells.len() == 1 && is_untested,
            is_in_one_row: nest.is_in_one_row(),
            is_one_loop: matches!(&scopes[..], [first, last] if first.slot == column && last.value.is_none())
                && !cells.is_empty()
                && is_untested,
            loop_over_runs: loop_over_runs(&scopes, column).filter(|_| cells.len() == 1),
            is_masked: nest.is_masked && matches!(cells[..], [(_, 1)]),
            ends_in_multiple,
            has_two_products: ends_in_multiple
                && computing_loop(&scopes[..scopes.len() - 2], column).is_some(),
            computing_loop: computing_loop(&scopes, column)
                .filter(|_| cells.len() == 1 && !ends_in_multiple),
            progressions: match &cells[..] {
                [(cell, _)] => Progressions::of(nest, (&scopes, &names), cell, axis),
                [] => Progressions::of(nest, (&scopes, &names), &Form::default(), axis)
                    .filter(|it| !it.are_multiples()),
                _ => None,
            },
            chain: Chain::of(nest, strides),
            of_any_row: of_any_row.map(Box::new),
            reads: (0..column).fold(0, |all, it| all | u64::from(nest.reads(it)) << it),
            scopes,
            column,
            cells,
            is_wide: nest.is_wide(),
            factored: (tests.chain(nest.scopes.iter().flat_map(|it| &it.value)))
                .filter_map(Call::most_factored)
                .max()
                .unwrap_or(0),
        })
    }

    /// Whether one cell at a time finds the turns of a loop from the factors of a number, and lockstep does not.
    pub fn sifts_by_factors(&self) -> bool {
        let is_loop = |it: &&Scope| it.value.is_none() && it.slot != self.column;
        self.scopes.iter().filter(is_loop).any(|scope| {
            scope.tests.first().is_some_and(|test| {
                matches!(test.code, Code::Divides(_) | Code::Coprime(_))
                    && scope.turn_of_divisor.is_none()
            })
        })
    }

    /// Its progressions, if it has some for cells that differ in `axis`.
    #[inline(always)]
    pub fn progressions(&self, axis: usize) -> Option<&Progressions> {
        self.progressions.as_ref().filter(|it| it.axis == axis)
    }

    /// The scope whose value seldom changes, if that gives it such progressions.
    #[inline(always)]
    pub fn level(&self, axis: usize) -> Option<&Scope> {
        Some(&self.scopes[self.progressions(axis)?.level()?])
    }

    /// Its progressions along a row, if they are of multiples, which no other way lists faster.
    #[inline(always)]
    pub fn multiples(&self) -> Option<&Progressions> {
        self.progressions(self.column)
            .filter(|it| it.are_multiples())
    }

    /// Whether a row has only a few progressions, since they are of divisors that its cells must share with it.
    #[inline(always)]
    pub fn has_common_divisors(&self) -> bool {
        (self.progressions.as_ref()).is_some_and(Progressions::are_of_common_divisors)
    }

    /// Whether it multiplies something for each cell, so that its options lie far apart.
    pub fn has_scattered_multiples(&self) -> bool {
        !self.is_wide && self.multiples().is_some()
    }

    /// Whether cells that differ in `axis` have one option each, and those lie side by side.
    pub fn is_jump(&self, axis: usize) -> bool {
        self.is_plain
            && match axis == self.column {
                true => self.is_in_one_row && self.cells[0].1 == 1,
                false => self.scopes[0].bounds.0.is_empty() && self.cells[0].0.factor(axis) == 1,
            }
    }

    /// Its tests and its values.
    pub fn calls(&self) -> impl Iterator<Item = &Compiled> {
        let own = self
            .scopes
            .iter()
            .flat_map(|it| it.tests.iter().chain(&it.value));
        self.tests.iter().chain(own)
    }

    /// Whether it may test a number for being prime at each turn.
    pub fn asks_for_primes(&self) -> bool {
        let mut tests = self.scopes.iter().flat_map(|it| &it.tests);
        tests.any(|it| matches!(it.code, Code::Prime(_)))
    }

    /// Whether the cell in the slots has a loop so long that its turns are best taken side by side.
    pub fn has_long_loop(&self, slots: &Slots) -> bool {
        let turns = || self.scopes[1].bounds.within(Span::ALL, slots).len();
        self.computing_loop == Some(1)
            && self.scopes[0].slot == self.column
            && turns() >= LEAST_SPREAD
    }

    /// Whether a cell has one option at most.
    pub fn is_single(&self) -> bool {
        let is_fixed = |it: &Scope| it.value.is_some() || it.pinned_by.is_some();
        (self.scopes.iter()).all(|it| it.slot == self.column || is_fixed(it))
    }

    /// Whether a cell's options may come as runs of adjacent cells.
    pub fn has_runs(&self) -> bool {
        let is_untested = self.scopes.last().is_some_and(|it| it.tests.is_empty());
        !self.is_wide && is_untested && matches!(self.cells[..], [(_, -1 | 1)])
    }

    /// A part of some `cells`, which differ in `axis`, outside which it has no option.
    pub fn cells_on(&self, axis: usize, cells: Span, slots: &Slots) -> Span {
        match axis == self.column {
            true => self.columns(cells, slots),
            false => self.gate.within(cells, slots),
        }
    }

    /// A part of `columns` outside which it has no option.
    #[inline(always)]
    pub fn columns(&self, columns: Span, slots: &Slots) -> Span {
        let limit = |own: Span, (factor, rest): &(_, Form)| own.limited(*factor, rest.at(slots));
        self.column_limits().iter().fold(columns, limit)
    }

    /// The limits on the column that no variable has a say in.
    #[inline(always)]
    pub fn column_limits(&self) -> &[(i64, Form)] {
        match &self.scopes[0] {
            scope if scope.slot == self.column => &scope.bounds.0,
            _ => &[],
        }
    }
}

impl Scope {
    /// Whether its second test says that the divisors which its first asks for must be prime.
    pub fn wants_primes(&self) -> bool {
        matches!(&self.tests[..], [first, second, ..]
            if matches!(second.code, Code::Prime(true)) && second.inputs[0] == first.inputs[1])
    }

    /// No value of this size meets its limits, and none that is smaller makes them overflow.
    pub fn too_large(&self) -> i64 {
        let factors = self.bounds.0.iter().map(|(factor, _)| factor.abs());
        (factors.max()).map_or(i64::MAX, |factor| LARGEST_TERM as i64 / factor + 1)
    }
}

/// Whether it is an operator on the first two inputs that machine integers always serve, when its value fits one.
fn is_operator(op: Binary, x: &Expr, y: &Expr) -> bool {
    use Binary::{And, FloorDiv, Gcd, Mod, Mul, Or, Xor};
    matches!(
        (op, x, y),
        (
            Mul | FloorDiv | Mod | And | Or | Xor | Gcd,
            Expr::Heap(0),
            Expr::Heap(1)
        )
    )
}

/// The place of an upper limit that, with a lower one, leaves `var` one value at most. Then that of the lower, if it always leaves one.
fn quotient(limits: &[Affine], var: Term) -> Option<(usize, Option<usize>)> {
    limits.iter().enumerate().find_map(|(place, upper)| {
        let widest = -upper.coefficient(var) - 1;
        let width = |lower| {
            upper
                .plus(1, lower)?
                .as_constant()
                .filter(|it| (0..=widest).contains(it))
        };
        let (lower, width) =
            (limits.iter().enumerate()).find_map(|(place, it)| Some((place, width(it)?)))?;
        Some((place, (width == widest).then_some(lower)))
    })
}

fn turn_of_divisor(test: &Call, var: Term) -> Option<(Affine, i64)> {
    let (Function::Divides(true), [number, divisor]) = (&test.function, &test.inputs[..]) else {
        return None;
    };
    let step = divisor.coefficient(var);
    (step != 0 && number.coefficient(var) == 0 && test.most().last()? > FEW_DIVISORS)
        .then_some(())?;
    let turn = Affine::new([(var, step.signum() + step.abs())], 0).plus(-step.signum(), divisor)?;
    Some((turn, step.abs()))
}

fn program(call: &Call) -> Program {
    let is = |op, value| {
        let found = Expr::binary(op, Expr::Heap(0), Expr::Heap(1));
        Cond::Compare(Compare::Eq, found, Expr::int(value))
    };
    let (test, truth) = match call.function {
        Function::Value(..) => (Cond::TRUE, true),
        Function::Test(ref test) => (test.clone(), true),
        Function::Divides(truth) => (is(Binary::Mod, 0), truth),
        Function::Coprime(truth) => (is(Binary::Gcd, 1), truth),
        Function::Prime(truth) => (Cond::Test(Predicate::Prime, Expr::Heap(0)), truth),
    };
    let question = Question {
        condition: Cond::TRUE,
        test: if truth { test } else { test.negated() },
        values: match &call.function {
            Function::Value(_, formula) => vec![formula.clone()],
            _ => Vec::new(),
        },
    };
    let max = &Vec::from_iter(call.most().map(|most| most.max(0) as u64));
    Program::new(question, &Domain::up_to(max))
}

/// Whether the second of `scopes` is a multiple of the first, which can be put in its limits before it is known to meet them.
fn is_multiplier(scopes: &[patches::Scope]) -> bool {
    let [own, product, ..] = scopes else {
        return false;
    };
    let is_small = |form: &Affine| form.terms().all(|(_, factor)| factor.abs() <= 16);
    let is_multiple = |call: &Call| {
        call.factors()
            .is_some_and(|all| all.iter().any(|it| it.coefficient(own.term) == 0))
            && call.inputs.iter().chain(&product.limits).all(is_small)
            && call
                .most()
                .try_fold(1, i64::checked_mul)
                .is_some_and(|it| it < LARGEST_PRODUCT)
    };
    own.tests.is_empty() && product.tests.is_empty() && product.value.iter().any(is_multiple)
}

fn loop_over_runs(scopes: &[Scope], column: usize) -> Option<usize> {
    let (last, others) = scopes.split_last()?;
    let place = others.iter().rposition(|it| it.value.is_none())?;
    let suits = match &others[place..] {
        [_] => true,
        [own, value] => {
            matches!(value.value.as_ref()?.code, Code::Operator(_))
                && !(own.is_multiplier || value.ends_loop)
                && value.tests.is_empty()
        }
        _ => false,
    };
    (suits && last.slot == column && last.tests.is_empty()).then_some(place)
}

fn computing_loop(scopes: &[Scope], column: usize) -> Option<usize> {
    let place = scopes
        .iter()
        .rposition(|it| it.value.is_none() && it.pinned_by.is_none())?;
    let scope = &scopes[place];
    (scope.slot != column && scope.turn_of_divisor.is_none() && place + 1 < scopes.len())
        .then_some(place)
}

/// Whether every loop is of a length that can be run, and every term of every limit is small.
fn is_small(nest: &Nest) -> bool {
    let limits = nest.scopes.iter().flat_map(|scope| &scope.limits);
    let terms = Vec::from_iter(limits.chain(&nest.gate).flat_map(Affine::terms));
    let size = |term| match term {
        Term::Heap(_) => Some(LONGEST_SIDE.into()),
        Term::Var(_) => {
            let (least, most) = nest.facts.bounds(&Affine::term(term));
            Some(i128::from(least?.abs().max(most?.abs())))
        }
    };
    let is_loop = |term| {
        nest.scopes
            .iter()
            .any(|it| it.term == term && it.value.is_none())
    };
    BTreeSet::from_iter(terms.iter().map(|&(term, _)| term))
        .into_iter()
        .all(|term| {
            let factor = terms
                .iter()
                .filter(|it| it.0 == term)
                .map(|it| it.1.abs())
                .fold(0, i64::max);
            size(term).is_some_and(|size| {
                size * i128::from(factor) < LARGEST_TERM && (size < LONGEST_LOOP || !is_loop(term))
            })
        })
        || nest.facts.is_empty()
}
