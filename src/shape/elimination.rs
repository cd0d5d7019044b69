//! Fourier-Motzkin elimination, on a dense matrix because a plan does thousands of these.

use num_integer::Integer;

use super::affine::{Affine, LARGEST, Term};

/// The most inequalities that an elimination keeps. Dropping one only weakens the rest.
const MOST: usize = 400;
/// Most systems have no more numbers than this, and allocators are quick with so few bytes.
const ROOM: usize = 128;

/// Inequalities that hold at some integer point. A row is its coefficients and then its constant.
#[derive(Clone)]
pub(super) struct System {
    terms: Vec<Term>,
    rows: Vec<i64>,
    /// Whether it is proved that no point meets them all.
    pub is_empty: bool,
}

impl System {
    /// No inequality yet, with room for every term of `forms`.
    pub fn over<'a>(forms: impl IntoIterator<Item = &'a Affine>) -> Self {
        let mut terms = Vec::with_capacity(16);
        for (term, _) in forms.into_iter().flat_map(Affine::terms) {
            if let Err(place) = terms.binary_search(&term) {
                terms.insert(place, term);
            }
        }
        Self {
            terms,
            rows: Vec::with_capacity(ROOM),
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
        self.rows.resize(start + self.terms.len(), 0);
        for (term, factor) in form.terms() {
            self.rows[start + self.terms.partition_point(|&it| it < term)] = sign * factor;
        }
        self.rows.push(sign * form.constant - i64::from(!truth));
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
        let is_parallel = |other: &[i64]| other.iter().zip(&row[..len]).all(|(a, b)| a == b);
        match earlier.chunks_exact_mut(len + 1).find(|it| is_parallel(it)) {
            Some(other) => other[len] = other[len].min(row[len]),
            None if divisor > 0 && start < MOST * (len + 1) => return,
            None => {}
        }
        self.rows.truncate(start);
    }

    /// Leaves the consequences that do not mention `term`.
    pub fn eliminate(&mut self, term: Term) {
        if let Ok(column) = self.terms.binary_search(&term) {
            self.eliminate_column(column);
        }
    }

    fn eliminate_column(&mut self, column: usize) {
        let old = std::mem::replace(&mut self.rows, Vec::with_capacity(ROOM));
        let width = self.terms.len() + 1;
        let with = |sign| (old.chunks_exact(width)).filter(move |row| row[column].signum() == sign);
        with(0).for_each(|row| self.rows.extend_from_slice(row));
        for (low, high) in with(1).flat_map(|low| with(-1).map(move |high| (low, high))) {
            let (a, b) = (i128::from(-high[column]), i128::from(low[column]));
            let sums = (low.iter().zip(high)).map(|(&x, &y)| a * i128::from(x) + b * i128::from(y));
            if sums.clone().all(|sum| sum.unsigned_abs() <= LARGEST.into()) {
                self.rows.extend(sums.map(|sum| sum as i64));
                self.settle_last();
            }
        }
    }

    /// Leaves the consequences that mention no term but `kept`.
    pub fn project(mut self, kept: Option<Term>) -> Self {
        let mut signs = vec![[0_usize; 2]; self.terms.len()];
        while !self.is_empty || kept.is_some() {
            signs.fill([0; 2]);
            for row in self.rows.chunks_exact(self.terms.len() + 1) {
                for ([below, above], &factor) in signs.iter_mut().zip(row) {
                    *below += usize::from(factor > 0);
                    *above += usize::from(factor < 0);
                }
            }
            let is_left =
                |&column: &usize| signs[column] != [0; 2] && Some(self.terms[column]) != kept;
            let pairs = |&column: &usize| signs[column][0] * signs[column][1];
            match (0..signs.len()).filter(is_left).min_by_key(pairs) {
                Some(column) => self.eliminate_column(column),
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
