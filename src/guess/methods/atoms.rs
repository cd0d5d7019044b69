//! The conditions that a cover is made of, each with the sample points at which it holds.

use num_integer::Integer;

use crate::guess::build::Linear;
use crate::guess::data::{Points, Traits};
use crate::guess::term::{Op, Term};

/// Some of a sample's points.
#[derive(Clone, Hash)]
pub(super) struct Set(Vec<u64>);

pub(super) struct Atom {
    pub term: Term,
    pub cost: u32,
    pub set: Set,
}

impl Set {
    pub(super) fn of(members: impl Iterator<Item = bool>) -> Self {
        let members = Vec::from_iter(members);
        let word = |bits: &[bool]| {
            bits.iter()
                .rfold(0, |word, &bit| word << 1 | u64::from(bit))
        };
        Self(members.chunks(64).map(word).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.common(self)
    }

    pub(super) fn common(&self, other: &Self) -> usize {
        let words = self.0.iter().zip(&other.0);
        words.map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub(super) fn avoids(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a & b == 0)
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    fn zip(&self, other: &Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(&a, &b)| join(a, b))
                .collect(),
        )
    }
}

/// The atoms in the heaps themselves, or in the heaps in increasing order.
pub(super) fn atoms(sample: &Points, sorted: bool) -> Vec<Atom> {
    let traits = &sample.traits;
    let (heaps, mut atoms) = (traits.heaps, Vec::new());
    let mut rows = Vec::from_iter(sample.iter().map(|(position, _)| position.to_vec()));
    if sorted {
        rows.iter_mut().for_each(|row| row.sort_unstable());
    }
    let small = traits.constants.iter().filter(|&&it| it <= 24);
    let reach = match heaps {
        ..=2 => small.map(|it| it + 2).fold(6, i64::max),
        3 | 4 => 3,
        _ => 1,
    };
    let mut add = |term: Term, values: Vec<i64>, moduli: &[i64]| {
        compare(&term, &values, -reach..=reach, &mut atoms);
        for &modulus in moduli {
            let residues = Vec::from_iter(values.iter().map(|it| it.rem_euclid(modulus)));
            compare(
                &term.clone().by(Op::Mod, modulus),
                &residues,
                0..=modulus - 1,
                &mut atoms,
            );
        }
    };
    let moduli = moduli(traits);
    for factors in forms(heaps) {
        let value = |row: &Vec<i64>| row.iter().zip(&factors).map(|(x, it)| x * it).sum();
        let weight = factors.iter().map(|it| it.abs()).sum::<i64>();
        let moduli = match factors.iter().all(|it| it.abs() <= 1) {
            true if heaps <= 4 => &moduli[..],
            true if weight == 1 || weight == heaps as i64 => &moduli[..1],
            false if heaps == 2 && weight == 3 => &moduli[1..],
            _ => &[],
        };
        add(
            linear(&factors, sorted),
            rows.iter().map(value).collect(),
            moduli,
        );
    }
    let folds = [Op::Xor, Op::Min, Op::Max].map(|op| Term::fold(op, traits.group.clone()));
    let mut others = Vec::from_iter(folds.into_iter().filter(|_| heaps > 1));
    if traits.group.len() > 2 {
        let odd = Term::Var.by(Op::Mod, 2).by(Op::Eq, 1);
        others.push(Term::count(traits.group.clone(), odd));
        for extreme in [Op::Min, Op::Max].map(|op| Term::fold(op, traits.group.clone())) {
            let is_extreme = Term::raw(Op::Eq, Term::Var, extreme.clone());
            others.push(Term::count(traits.group.clone(), is_extreme));
            let heaps = traits.group.clone().filter(|_| !sorted);
            others.extend(heaps.map(|heap| Term::Heap(heap).op(Op::Sub, extreme.clone())));
        }
    }
    for term in others {
        let values = sample
            .iter()
            .map(|(at, _)| term.at(at).unwrap_or(0))
            .collect();
        let moduli = match term {
            Term::Fold(Op::Xor, ..) | Term::Binary(..) => &[],
            _ if heaps == 2 => &moduli[..],
            _ => &moduli[..1],
        };
        add(term, values, moduli);
    }
    atoms
}

fn moduli(traits: &Traits) -> Vec<i64> {
    let mut moduli = vec![2, 3, 4];
    let own = traits.constants.iter().flat_map(|&it| [it + 1, it, 2 * it]);
    for modulus in own.chain([5, 6]).filter(|it| (5..=16).contains(it)) {
        if !moduli.contains(&modulus) && moduli.len() < 15 - 3 * traits.heaps.min(4) {
            moduli.push(modulus);
        }
    }
    moduli
}

/// The factors of the small linear forms, without their multiples.
fn forms(heaps: usize) -> Vec<Vec<i64>> {
    let (largest, weight): (i64, i64) = match heaps {
        ..=2 => (4, 7),
        3 => (2, 4),
        4 | 5 => (1, 5),
        6..=8 => (1, 4),
        _ => (1, 2),
    };
    let mut forms = vec![Vec::<i64>::new()];
    for _ in 0..heaps {
        let longer = forms.iter().flat_map(|form| {
            let room = largest.min(weight - form.iter().map(|it| it.abs()).sum::<i64>());
            let least = if form.iter().all(|&it| it == 0) {
                0
            } else {
                -room
            };
            (least..=room).map(move |factor| [&form[..], &[factor]].concat())
        });
        forms = longer.collect();
    }
    forms.retain(|form| form.iter().fold(0, |gcd, it| it.gcd(&gcd)) == 1);
    // Of equal atoms the first is printed, so the first heaps go first.
    forms.sort_by_key(|form| Vec::from_iter(form.iter().map(|&it| it == 0)));
    forms.extend((heaps as i64 > weight).then(|| vec![1; heaps]));
    forms
}

fn linear(factors: &[i64], sorted: bool) -> Term {
    let heaps = factors.len();
    let [min, max, sum] = [Op::Min, Op::Max, Op::Add].map(|op| Term::fold(op, 0..heaps));
    let parts = match *factors {
        _ if factors.iter().all(|&it| it == 1) => vec![(1, sum)],
        _ if !sorted => factors.iter().copied().zip((0..).map(Term::Heap)).collect(),
        [1, -1] => vec![(-1, Term::gap())],
        [a, b] => vec![(a, min), (b, max)],
        [a, b, c] => vec![(b, sum), (a - b, min), (c - b, max)],
        _ => factors.iter().copied().zip(in_order(heaps)).collect(),
    };
    let parts = parts.into_iter();
    parts
        .fold(Linear::default(), |sum, (factor, it)| sum.plus(factor, it))
        .term()
}

/// Terms for up to five heaps in increasing order.
pub(super) fn in_order(heaps: usize) -> Vec<Term> {
    let [min, max, sum] = [Op::Min, Op::Max, Op::Add].map(|op| Term::fold(op, 0..heaps));
    let middle = (1..heaps - 1).map(|place| match heaps {
        3 => sum
            .clone()
            .op(Op::Sub, min.clone())
            .op(Op::Sub, max.clone()),
        _ => Term::Sorted(heaps, place),
    });
    [vec![min.clone()], middle.collect(), vec![max.clone()]].concat()
}

/// Adds the comparisons of `term`, which has these values, with each of `constants`.
fn compare(
    term: &Term,
    values: &[i64],
    constants: std::ops::RangeInclusive<i64>,
    atoms: &mut Vec<Atom>,
) {
    let (least, most) = (*constants.start() - 1, *constants.end() + 1);
    let mut equal = vec![Set(vec![0; values.len().div_ceil(64)]); (most - least + 1) as usize];
    for (place, value) in values.iter().enumerate() {
        equal[(value.clamp(&least, &most) - least) as usize].0[place / 64] |= 1 << (place % 64);
    }
    let all = Set::of(values.iter().map(|_| true));
    let mut above = all.without(&equal[0]);
    for (constant, equal) in constants.zip(&equal[1..]).filter(|(_, it)| !it.avoids(it)) {
        above = above.without(equal);
        let next = Term::Int(constant + 1);
        let sides = [
            (term.clone().by(Op::Eq, constant), equal.clone()),
            (term.clone().by(Op::Ne, constant), all.without(equal)),
            (term.clone().by(Op::Le, constant), all.without(&above)),
            (next.op(Op::Le, term.clone()), above.clone()),
        ];
        atoms.extend(sides.map(|(term, set)| Atom {
            cost: term.cost() + u32::from(!matches!(term, Term::Binary(Op::Eq, ..))),
            term,
            set,
        }));
    }
}
