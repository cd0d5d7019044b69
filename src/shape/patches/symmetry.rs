//! Proves that two heaps can change places.

use super::{Function, Patch};
use crate::shape::{Affine, Facts, Term};

/// Whether exchanging `heap` and the next maps `domain` and each set of patches to itself.
pub(super) fn swaps(heap: usize, domain: &Facts, sets: [&[&Patch]; 3]) -> bool {
    let holds = |facts: &Facts, form: &Affine| facts.0.contains(form) || facts.ensures(form);
    let swap = |it| match it {
        _ if it == heap => heap + 1,
        _ if it == heap + 1 => heap,
        _ => it,
    };
    // An exchange undoes itself, so a set that maps into itself maps onto itself.
    let maps_into = |set: &[&Patch]| -> Option<()> {
        let renamed: Vec<_> = set
            .iter()
            .map(|patch| renamed(patch))
            .collect::<Option<_>>()?;
        set.iter().try_for_each(|patch| {
            let image = self::renamed(&image(patch, swap)?)?;
            (renamed.iter().any(|other| image.lies_in(other, domain))).then_some(())
        })
    };
    (domain.0.iter()).all(|form| {
        form.substituted(&moved(swap))
            .is_some_and(|it| holds(domain, &it))
    }) && sets.into_iter().all(|set| maps_into(set).is_some())
}

/// What each term becomes when each heap moves to its `axis`.
pub(super) fn moved(axis: impl Fn(usize) -> usize) -> impl Fn(Term) -> Option<Affine> {
    move |term| {
        Some(Affine::term(match term {
            Term::Heap(heap) => Term::Heap(axis(heap)),
            Term::Var(_) => term,
        }))
    }
}

/// What `patch` then becomes.
pub(super) fn image(patch: &Patch, axis: impl Fn(usize) -> usize) -> Option<Patch> {
    let mut image = patch.substituted(&moved(&axis))?;
    for (heap, target) in image.targets.clone().into_iter().enumerate() {
        image.targets[axis(heap)] = target;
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
