use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::formula::{Compare, Evaluator, Factoring};
use crate::math::Number;

const MAX: i64 = 6;
const COMPARISONS: [Compare; 6] = {
    use Compare::*;
    [Lt, Le, Eq, Ne, Ge, Gt]
};

fn formula() -> impl Strategy<Value = Expr> {
    use Binary::*;
    use Unary::*;
    let half = Number::ONE.over(&2_i64.into()).unwrap();
    let root = Number::from(2_i64).sqrt().unwrap();
    let leaf = prop_oneof![
        4 => (0..2_usize).prop_map(Expr::Heap),
        4 => (-3..5_i64).prop_map(Expr::int),
        1 => select(vec![half, root, Number::phi()]).prop_map(Expr::Const),
    ];
    let unary = [Neg, Abs, Floor, Ceil, Sqrt, Isqrt, Popcount, Bits, Fib];
    let binary = [
        Add, Sub, Mul, Div, FloorDiv, Mod, Pow, Xor, And, Shl, Shr, Min, Max, Gcd, Bit, Valuation,
        Zeckendorf, Or, Binomial,
    ];
    let folds = [
        Fold::Sum,
        Fold::Xor,
        Fold::Min,
        Fold::Max,
        Fold::Gcd,
        Fold::Or,
        Fold::Product,
    ];
    leaf.prop_recursive(3, 12, 2, move |x| {
        let items = prop_oneof![
            (x.clone(), x.clone()).prop_map(|(a, b)| Items::Range(a, b)),
            prop::collection::vec(x.clone(), 0..3).prop_map(Items::List),
            (
                select(vec![Factoring::Divisors, Factoring::Primes]),
                x.clone()
            )
                .prop_map(|(kind, x)| Items::Factoring(kind, x)),
        ];
        prop_oneof![
            3 => (select(unary.to_vec()), x.clone()).prop_map(|(op, x)| Expr::unary(op, x)),
            12 => (select(binary.to_vec()), x.clone(), x.clone())
                .prop_map(|(op, x, y)| Expr::binary(op, x, y)),
            1 => (select(folds.to_vec()), items.clone())
                .prop_map(|(fold, items)| Expr::Fold(fold, items.into())),
            1 => items.clone().prop_map(|items| Expr::Mex(items.into())),
            1 => (items, x.clone()).prop_map(|(items, at)| Expr::Item(items.into(), at.into())),
            2 => (select(COMPARISONS.to_vec()), -1..3_i64, [x.clone(), x.clone()], 0..4)
                .prop_map(|(op, bound, [x, y], form)| {
                    let test = Cond::Compare(op, y.clone(), Expr::int(bound));
                    let other = Cond::Compare(op, Expr::int(bound), x.clone());
                    let test = match form {
                        0 => test.and(other),
                        1 => test.or(other).negated(),
                        _ => test,
                    };
                    let rest = Expr::binary(Mod, x.clone(), y.clone());
                    let [yes, no] = if form == 2 { [y, rest] } else { [rest, x] };
                    Expr::If(test.into(), yes.into(), no.into())
                }),
            1 => (x.clone(), x).prop_map(|(x, y)| {
                let test = Cond::Compare(Compare::Lt, x.clone(), y.clone());
                Expr::If(test.into(), y.into(), x.into())
            }),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_shown_holds_at_every_position(expr in formula(), bounded: bool, by_branches: bool) {
        let analysis = Analysis::up_to(bounded.then_some([MAX; 2]).into_iter().flatten());
        let known = match by_branches {
            true => analysis.clone().by_branches(&expr).of(&expr),
            false => analysis.of(&expr),
        };
        let trend = analysis.trend(&expr, Leaf::Heap(0));
        let in_order = |a: Option<&Number>, b: Option<&Number>| {
            !a.zip(b).is_some_and(|(a, b)| a.compare(b).is_ok_and(|order| order.is_gt()))
        };
        for y in 0..=MAX as u64 {
            let mut before = None;
            for x in 0..=MAX as u64 {
                let Ok(value) = Evaluator::new(&[x, y]).with_turns(100).number(&expr) else {
                    prop_assert!(!known.is_total(), "no value at {x}, {y}");
                    continue;
                };
                let normal = Evaluator::new(&[x, y]).number(&analysis.normal(&expr));
                prop_assert!(!known.is_total() || normal.is_ok_and(|it| it == value));
                let now = Some(&value);
                prop_assert!(in_order(known.least.as_ref(), now), "{known:?} at {x}, {y}");
                prop_assert!(in_order(now, known.most.as_ref()), "{known:?} at {x}, {y}");
                prop_assert!(!known.is_integer() || value.is_integer());
                prop_assert!(!trend.never_falls || in_order(before.as_ref(), now));
                prop_assert!(!trend.never_rises || in_order(now, before.as_ref()));
                before = Some(value);
            }
        }
    }
}

#[test]
fn a_remainder_is_total_only_where_its_divisor_is_not_zero() {
    let rest = |y| Analysis::up_to([9, 4]).of(&Expr::binary(Binary::Mod, Expr::Heap(0), y));
    assert!(!rest(Expr::Heap(1)).is_total());
    let known = rest(Expr::binary(Binary::Add, Expr::Heap(1), Expr::int(1)));
    assert!(known.is_total() && known.is_integer() && known.at_least(0) && known.at_most(4));
}
