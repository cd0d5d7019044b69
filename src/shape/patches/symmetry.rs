//! Proves that two heaps can change places.

use std::collections::BTreeSet;

use super::{Call, Function, Patch, holds};
use crate::shape::{Affine, Facts, Term};

/// Whether exchanging `heap` and the next maps to itself a `domain`, the `whole` set that moves may land in, and each set of patches.
pub(super) fn swaps(heap: usize, [domain, whole]: [&Facts; 2], sets: [&[&Patch]; 3]) -> bool {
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
    let is_kept = |facts: &Facts| {
        let mut images = facts.0.iter().map(|it| it.substituted(&moved(swap)));
        images.all(|image| image.is_some_and(|it| holds(facts, &it)))
    };
    is_kept(domain) && is_kept(whole) && sets.into_iter().all(|set| maps_into(set).is_some())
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
    let mut others = Vec::from_iter(patch.loops().into_iter().filter(|var| !order.contains(var)));
    others.extend(patch.calls.iter().filter_map(Call::result));
    // In `i * y + j * z` an exchange of the heaps is one of the variables too.
    others.sort_by_cached_key(|&var| {
        let calls = (patch.calls.iter()).filter(|it| it.reads(var) || it.result() == Some(var));
        let terms = calls.flat_map(|it| &it.inputs).flat_map(Affine::terms);
        let heaps = terms.filter(|it| matches!(it.0, Term::Heap(_)));
        (!patch.is_loop(var), BTreeSet::from_iter(heaps))
    });
    order.extend(others);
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
