//! Fourier-Motzkin elimination, on a dense matrix because a plan does thousands of these.

use num_integer::Integer;
use smallvec::SmallVec;

use super::affine::{Affine, LARGEST, Term};

/// The most inequalities that an elimination keeps. Dropping one only weakens the rest.
const MOST: usize = 400;
/// Most systems have no more numbers than this, and allocators are quick with so few bytes.
const ROOM: usize = 128;
const FEW_TERMS: usize = 12;
const WEIGHT: i64 = 0x2545_f491_4f6c_dd1d;

/// Inequalities that hold at some integer point. A row is its coefficients and then its constant.
#[derive(Clone)]
pub(super) struct System {
    terms: SmallVec<[Term; FEW_TERMS]>,
    rows: Vec<i64>,
    /// For each row, a sum of its coefficients with random weights, by which a parallel one is found.
    keys: Vec<i64>,
    /// Whether it is proved that no point meets them all.
    pub is_empty: bool,
}

impl System {
    /// No inequality yet, with room for every term of `forms`.
    pub fn over<'a>(forms: impl IntoIterator<Item = &'a Affine>) -> Self {
        let (mut terms, mut heaps) = (SmallVec::new(), 0);
        for (term, _) in forms.into_iter().flat_map(Affine::terms) {
            match term {
                Term::Heap(heap) => heaps = heaps.max(heap + 1),
                _ if let Err(place) = terms.binary_search(&term) => terms.insert(place, term),
                _ => {}
            }
        }
        terms.insert_many(0, (0..heaps).map(Term::Heap));
        Self {
            terms,
            rows: Vec::with_capacity(ROOM),
            keys: Vec::with_capacity(ROOM / 4),
            is_empty: false,
        }
    }

    pub fn of<'a>(forms: impl IntoIterator<Item = &'a Affine, IntoIter: Clone>) -> Self {
        let forms = forms.into_iter();
        let mut system = Self::over(forms.clone());
        forms.for_each(|form| system.add(form, true));
        system
    }

    /// Adds that `form >= 0` has the value `truth`.
    pub fn add(&mut self, form: &Affine, truth: bool) {
        let (start, sign) = (self.rows.len(), if truth { 1 } else { -1 });
        self.rows.resize(start + self.terms.len() + 1, 0);
        let row = &mut self.rows[start..];
        for (term, factor) in form.terms() {
            row[match term {
                Term::Heap(heap) => heap,
                Term::Var(_) => self.terms.partition_point(|&it| it < term),
            }] = sign * factor;
        }
        row[self.terms.len()] = sign * form.constant - i64::from(!truth);
        self.settle_last();
    }

    /// Tightens the last row, and drops it if it has no term or is parallel to another.
    fn settle_last(&mut self) {
        let len = self.terms.len();
        let start = self.rows.len() - len - 1;
        let (earlier, row) = self.rows.split_at_mut(start);
        let divisor = match row[..len].iter().any(|factor| factor.abs() == 1) {
            true => 1,
            false => row[..len].iter().fold(0, |gcd, factor| gcd.gcd(factor)),
        };
        if divisor > 1 {
            row.iter_mut().for_each(|it| *it = it.div_euclid(divisor));
        }
        self.is_empty |= divisor == 0 && row[len] < 0;
        let key =
            (row[..len].iter()).fold(0, |key: i64, it| key.wrapping_mul(WEIGHT).wrapping_add(*it));
        let mut is_new = divisor > 0 && self.keys.len() < MOST;
        let is_alike = |it: &(usize, &i64)| *it.1 == key || *it.1 == key.wrapping_neg();
        for (place, _) in self.keys.iter().enumerate().filter(is_alike) {
            let other = &mut earlier[place * (len + 1)..][..=len];
            let is_times = |sign| other.iter().zip(&row[..len]).all(|(a, b)| *a == sign * b);
            if is_times(1) {
                (other[len], is_new) = (other[len].min(row[len]), false);
            } else {
                self.is_empty |= other[len] + row[len] < 0 && is_times(-1);
            }
        }
        match is_new {
            true => self.keys.push(key),
            false => self.rows.truncate(start),
        }
    }

    /// Leaves the consequences that do not mention `term`.
    pub fn eliminate(&mut self, term: Term) {
        if let Ok(column) = self.terms.binary_search(&term) {
            self.eliminate_column(column, &mut Vec::new());
        }
    }

    /// Makes `taken` the rows that have a term in `column`.
    fn take_out(&mut self, column: usize, taken: &mut Vec<i64>) {
        let (width, mut kept) = (self.terms.len() + 1, 0);
        taken.clear();
        for place in 0..self.keys.len() {
            let row = place * width..(place + 1) * width;
            if self.rows[row.start + column] != 0 {
                taken.extend_from_slice(&self.rows[row]);
                continue;
            } else if kept < place {
                self.rows.copy_within(row, kept * width);
                self.keys[kept] = self.keys[place];
            }
            kept += 1;
        }
        self.rows.truncate(kept * width);
        self.keys.truncate(kept);
    }

    fn eliminate_column(&mut self, column: usize, old: &mut Vec<i64>) {
        self.take_out(column, old);
        let width = self.terms.len() + 1;
        let with = |sign| (old.chunks_exact(width)).filter(move |row| row[column].signum() == sign);
        for (low, high) in with(1).flat_map(|low| with(-1).map(move |high| (low, high))) {
            let (a, b) = (i128::from(-high[column]), i128::from(low[column]));
            let sums = (low.iter().zip(high)).map(|(&x, &y)| a * i128::from(x) + b * i128::from(y));
            let (start, mut fits) = (self.rows.len(), true);
            self.rows.extend(sums.map(|sum| {
                fits &= sum.unsigned_abs() <= LARGEST.into();
                sum as i64
            }));
            match fits {
                true => self.settle_last(),
                false => self.rows.truncate(start),
            }
        }
    }

    /// Leaves the consequences that mention no term but `kept`.
    pub fn project(mut self, kept: Option<Term>) -> Self {
        let mut signs = SmallVec::<[[u32; 2]; FEW_TERMS]>::from_elem([0; 2], self.terms.len());
        let (signs, mut old) = (&mut signs[..], Vec::with_capacity(ROOM));
        let kept = kept.map(|it| self.terms.binary_search(&it));
        while !self.is_empty || kept.is_some() {
            signs.fill([0; 2]);
            for row in self.rows.chunks_exact(signs.len() + 1) {
                for ([below, above], &factor) in signs.iter_mut().zip(row) {
                    *below += u32::from(factor > 0);
                    *above += u32::from(factor < 0);
                }
            }
            let is_left = |&column: &usize| signs[column] != [0; 2] && Some(Ok(column)) != kept;
            let pairs = |&column: &usize| signs[column][0] * signs[column][1];
            match (0..signs.len()).filter(is_left).min_by_key(pairs) {
                Some(column) => self.eliminate_column(column, &mut old),
                None => break,
            }
        }
        self
    }

    pub fn forms(&self) -> Vec<Affine> {
        let len = self.terms.len();
        let form = |row: &[i64]| {
            Affine::new(
                self.terms.iter().copied().zip(row.iter().copied()),
                row[len],
            )
        };
        let never = self.is_empty.then(|| Affine::constant(-1));
        self.rows
            .chunks_exact(len + 1)
            .map(form)
            .chain(never)
            .collect()
    }
}
