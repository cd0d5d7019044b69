//! Conditions as unions and intersections of half-spaces.

use super::affine::{Affine, Rest, Term};
use super::fractions::{common, fraction, quotient};
use crate::formula::{Binary, Compare, Cond, Expr, Items, Loop, Unary};

/// A set of integer points. It is exactly the set where its condition holds, and that condition
/// cannot fail.
#[derive(Clone, Debug)]
pub(crate) enum Region {
    /// Where the form is at least 0.
    Half(Affine),
    All(Vec<Region>),
    Any(Vec<Region>),
}

/// The most parts of one condition that are read.
const MOST_STEPS: usize = 1 << 12;

/// Turns conditions into regions.
pub(super) struct Reader {
    /// Each `min`, `max`, `abs` or `iff` doubles the work, so it is rationed.
    steps_left: usize,
}

impl Region {
    /// The region of a condition built from affine forms, fractions, `min`, `max`, `abs`, `//` and the signs of products.
    pub(crate) fn of(cond: &Cond) -> Option<Self> {
        Reader::new().cond(cond, true)
    }

    /// The points outside, if no number grows too large.
    pub(super) fn complement(&self) -> Option<Self> {
        let each = |parts: &[Self]| parts.iter().map(Self::complement).collect::<Option<_>>();
        Some(match self {
            Self::Half(form) => Self::Half(form.times(-1)?.shifted(-1)?),
            Self::All(parts) => Self::Any(each(parts)?),
            Self::Any(parts) => Self::All(each(parts)?),
        })
    }

    /// Sorts the region's intersected parts into half-spaces and unions.
    pub(super) fn split(self, halves: &mut Vec<Affine>, unions: &mut Vec<Self>) {
        match self {
            Self::Half(form) => halves.push(form),
            Self::All(parts) => parts
                .into_iter()
                .for_each(|part| part.split(halves, unions)),
            Self::Any(_) => unions.push(self),
        }
    }

    /// The region as a union of intersections of half-spaces, unless that takes too many.
    pub(super) fn cases(&self) -> Option<Vec<Vec<Affine>>> {
        const MOST: usize = 256;
        let cases = match self {
            Self::Half(form) => vec![vec![form.clone()]],
            Self::Any(parts) => parts
                .iter()
                .map(Self::cases)
                .collect::<Option<Vec<_>>>()?
                .concat(),
            Self::All(parts) => parts.iter().try_fold(vec![Vec::new()], |cases, part| {
                let more = part
                    .cases()
                    .filter(|more| more.len() * cases.len() <= MOST)?;
                let pairs = cases
                    .iter()
                    .flat_map(|a| more.iter().map(move |b| [&a[..], b].concat()));
                Some(pairs.collect())
            })?,
        };
        (cases.len() <= MOST).then_some(cases)
    }

    /// Whether raising `term` never brings a point in.
    fn shrinks_with(&self, term: Term) -> bool {
        match self {
            Self::Half(form) => form.coefficient(term) <= 0,
            Self::All(parts) | Self::Any(parts) => parts.iter().all(|part| part.shrinks_with(term)),
        }
    }

    pub(super) fn joined(all: bool, parts: Vec<Self>) -> Self {
        if all {
            Self::All(parts)
        } else {
            Self::Any(parts)
        }
    }
}

impl Reader {
    pub(super) fn new() -> Self {
        Self {
            steps_left: MOST_STEPS,
        }
    }

    pub(super) fn steps_taken(&self) -> usize {
        MOST_STEPS - self.steps_left
    }

    /// Where `cond` has the value `truth`.
    pub(super) fn cond(&mut self, cond: &Cond, truth: bool) -> Option<Region> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(match cond {
            Cond::Const(value) => Region::joined(*value == truth, Vec::new()),
            Cond::Not(a) => self.cond(a, !truth)?,
            Cond::And(a, b) => {
                Region::joined(truth, vec![self.cond(a, truth)?, self.cond(b, truth)?])
            }
            Cond::Or(a, b) => {
                Region::joined(!truth, vec![self.cond(a, truth)?, self.cond(b, truth)?])
            }
            Cond::Iff(a, b) => Region::Any(vec![
                Region::All(vec![self.cond(a, true)?, self.cond(b, truth)?]),
                Region::All(vec![self.cond(a, false)?, self.cond(b, !truth)?]),
            ]),
            Cond::Compare(Compare::Eq, x, y) => self.equal(x, y, truth)?,
            Cond::Compare(Compare::Ne, x, y) => self.equal(x, y, !truth)?,
            Cond::Compare(Compare::Ge, x, y) => self.at_least(x, y, truth)?,
            Cond::Compare(Compare::Le, x, y) => self.at_least(y, x, truth)?,
            Cond::Compare(Compare::Lt, x, y) => self.at_least(x, y, !truth)?,
            Cond::Compare(Compare::Gt, x, y) => self.at_least(y, x, !truth)?,
            Cond::In(x, Items::Range(first, last)) if fraction(x).is_none() => Region::joined(
                truth,
                vec![
                    self.at_least(x, first, truth)?,
                    self.at_least(last, x, truth)?,
                ],
            ),
            Cond::In(x, Items::List(list)) if !list.is_empty() => {
                let parts = list.iter().map(|item| self.equal(x, item, truth));
                Region::joined(!truth, parts.collect::<Option<_>>()?)
            }
            Cond::In(..) | Cond::IsP(_) | Cond::Test(..) | Cond::Any(..) => return None,
        })
    }

    /// The values that a loop's variable takes.
    pub(super) fn turns(&mut self, each: &Loop) -> Option<Region> {
        let var = Expr::Var(each.var);
        let Items::Open { start, until } = &each.items else {
            return self.cond(&Cond::In(var, each.items.clone()), true);
        };
        let going = Reader::new().cond(until, false)?;
        // The loop ends at the first failure, so no later turn may pass again.
        if !going.shrinks_with(Term::Var(each.var)) {
            return None;
        }
        Some(Region::All(vec![going, self.at_least(&var, start, true)?]))
    }

    fn equal(&mut self, x: &Expr, y: &Expr, truth: bool) -> Option<Region> {
        if let (Expr::Binary(Binary::Mul, a, b), Some(0)) = (x, y.as_i64())
            && Affine::of(x).is_none()
        {
            let factors = vec![self.equal(a, y, truth)?, self.equal(b, y, truth)?];
            return Some(Region::joined(!truth, factors));
        }
        Some(Region::joined(
            truth,
            vec![self.at_least(x, y, truth)?, self.at_least(y, x, truth)?],
        ))
    }

    /// Where `x >= y` has the value `truth`.
    fn at_least(&mut self, x: &Expr, y: &Expr, truth: bool) -> Option<Region> {
        let whole = common([x, y]);
        let [x, y] = whole.as_ref().map_or([x, y], |it| it.0.each_ref());
        let (sign, constant) = if truth { (1, 0) } else { (-1, -1) };
        self.sum(Affine::constant(constant), vec![(sign, x), (-sign, y)])
    }

    /// Where `form` plus `parts` is at least 0. Every part that it accepts is an integer.
    fn sum(&mut self, mut form: Affine, parts: Rest<'_>) -> Option<Region> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let mut rest = Vec::new();
        for (factor, part) in parts {
            form.gather(factor, part, &mut rest)?;
        }
        let Some((factor, last)) = rest.pop() else {
            return Some(Region::Half(form.tightened()));
        };
        if let (Expr::Binary(Binary::Mul, x, y), [], Some(constant)) =
            (last, &rest[..], form.as_constant())
            && factor != 0
        {
            return self.product([x, y], factor.signum(), -constant.div_euclid(factor.abs()));
        }
        let mut with =
            |factor, part| self.sum(form.clone(), [&rest[..], &[(factor, part)]].concat());
        Some(match last {
            Expr::Binary(Binary::Min, x, y) => {
                Region::joined(factor > 0, vec![with(factor, x)?, with(factor, y)?])
            }
            Expr::Binary(Binary::Max, x, y) => {
                Region::joined(factor < 0, vec![with(factor, x)?, with(factor, y)?])
            }
            Expr::Unary(Unary::Abs, x) => {
                Region::joined(factor < 0, vec![with(factor, x)?, with(-factor, x)?])
            }
            Expr::If(test, yes, no) => {
                let (yes, no) = (with(factor, yes)?, with(factor, no)?);
                let branches = [[self.cond(test, true)?, yes], [self.cond(test, false)?, no]];
                Region::Any(branches.map(|branch| Region::All(branch.into())).into())
            }
            _ => {
                // For an integer s, s + floor(e / m) >= 0 says m s + e >= 0,
                // and s - floor(e / m) >= 0 says m s - e + m - 1 >= 0.
                let (dividend, divisor) = quotient(last).filter(|_| factor.abs() == 1)?;
                let form =
                    form.times(divisor)?
                        .shifted(if factor < 0 { divisor - 1 } else { 0 })?;
                let scale = |&(factor, part): &(i64, _)| {
                    Some((
                        factor
                            .checked_mul(divisor)
                            .filter(|f| f.unsigned_abs() < 1 << 32)?,
                        part,
                    ))
                };
                let mut rest: Rest<'_> = rest.iter().map(scale).collect::<Option<_>>()?;
                rest.push((factor, &dividend));
                self.sum(form, rest)?
            }
        })
    }

    /// Where a product times a `sign` is at least 0 or 1, which its factors' signs decide.
    fn product(&mut self, [x, y]: [&Expr; 2], sign: i64, least: i64) -> Option<Region> {
        let mut both = |own: i64| {
            let mut is_large =
                |sign, factor| self.sum(Affine::constant(-least), vec![(sign, factor)]);
            Some(Region::All(vec![
                is_large(own, x)?,
                is_large(own * sign, y)?,
            ]))
        };
        matches!(least, 0 | 1).then_some(())?;
        Some(Region::Any(vec![both(1)?, both(-1)?]))
    }
}
