//! Proves that two heaps can change places.

use super::{Function, Patch};
use crate::shape::{Affine, Facts, Term};

/// Whether exchanging `heap` and the next maps `domain` and each set of patches to itself.
pub(super) fn swaps(heap: usize, domain: &Facts, sets: [&[&Patch]; 3]) -> bool {
    let holds = |facts: &Facts, form: &Affine| facts.0.contains(form) || facts.ensures(form);
    // An exchange undoes itself, so a set that maps into itself maps onto itself.
    let maps_into = |set: &[&Patch]| -> Option<()> {
        let renamed: Vec<_> = set
            .iter()
            .map(|patch| renamed(patch))
            .collect::<Option<_>>()?;
        set.iter().try_for_each(|patch| {
            let image = self::renamed(&image(patch, heap)?)?;
            (renamed.iter().any(|other| image.lies_in(other, domain))).then_some(())
        })
    };
    (domain.0.iter()).all(|form| {
        form.substituted(&swap(heap))
            .is_some_and(|it| holds(domain, &it))
    }) && sets.into_iter().all(|set| maps_into(set).is_some())
}

/// What each term becomes when `heap` and the next change places.
pub(super) fn swap(heap: usize) -> impl Fn(Term) -> Option<Affine> {
    move |term| {
        Some(Affine::term(match term {
            Term::Heap(it) if it == heap => Term::Heap(heap + 1),
            Term::Heap(it) if it == heap + 1 => Term::Heap(heap),
            _ => term,
        }))
    }
}

/// What `patch` then becomes.
pub(super) fn image(patch: &Patch, heap: usize) -> Option<Patch> {
    let mut image = patch.substituted(&swap(heap))?;
    if !image.targets.is_empty() {
        image.targets.swap(heap, heap + 1);
    }
    Some(image)
}

/// The same moves, with variables that are coordinates of the target where they can be, numbered in order.
fn renamed(patch: &Patch) -> Option<Patch> {
    let (mut patch, mut order) = (patch.clone(), Vec::new());
    for axis in 0..patch.targets.len() {
        let target = &patch.targets[axis];
        if let Some(unit @ (var, _)) = patch.unit(target, &order) {
            patch = patch.solved(target, unit, &Affine::term(var))?;
            order.push(var);
        }
    }
    let others = Vec::from_iter(patch.loops().into_iter().filter(|var| !order.contains(var)));
    order.extend(
        others
            .into_iter()
            .chain(patch.calls.iter().filter_map(|call| call.result())),
    );
    let name = |term| {
        order
            .iter()
            .position(|&it| it == term)
            .map_or(term, Term::Var)
    };
    let mut patch = patch.substituted(&|term| Some(Affine::term(name(term))))?;
    for call in &mut patch.calls {
        if let Function::Value(var, _) = &mut call.function {
            *var = name(*var);
        }
    }
    Some(patch)
}
