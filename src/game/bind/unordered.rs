//! `unordered`.

use std::collections::BTreeSet;

use super::file::MAX_HEAPS;
use super::{Binder, Value};
use crate::formula::Expr;
use crate::formula::simplify::listed;
use crate::lang::Parsed;
use crate::lang::syntax::Term;

impl Binder<'_> {
    /// The heaps that `terms` name, in table order.
    pub(super) fn group(&mut self, terms: &[Term]) -> Parsed<Vec<usize>> {
        let earlier = BTreeSet::from_iter(self.scope.unordered().iter().flatten().copied());
        let mut group = BTreeSet::new();
        for term in terms {
            let no_heap = || {
                let error = term.span.error("only heaps can be unordered");
                error.help("write `unordered x` for an array, or `unordered a, b, c`")
            };
            let items = match self.value(term)? {
                Value::Number(one) => vec![one],
                Value::Numbers(list) => listed(&list, MAX_HEAPS).ok_or_else(no_heap)?,
                _ => return Err(no_heap()),
            };
            for item in items {
                let Expr::Heap(heap) = item else {
                    return Err(no_heap());
                };
                if earlier.contains(&heap) || !group.insert(heap) {
                    let error = term.span.error("this heap is unordered already");
                    return Err(error.help("name each heap of a multiset once, in one statement"));
                }
            }
        }
        if let ([only], 1) = (terms, group.len())
            && matches!(self.value(only)?, Value::Number(_))
        {
            let error = only.span.error("one heap has no order to forget");
            return Err(error.help("name all that can change places: `unordered a, b, c`"));
        }
        Ok(group.into_iter().collect())
    }
}
