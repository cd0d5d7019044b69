//! The rules of a game: all that a solver may see of it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::formula::{Compare, Cond, Expr, Items, Loop};

/// A game's rules, with its parameters filled in.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// The number of coordinates.
    pub heaps: usize,
    pub moves: Vec<Rule>,
    /// Positions that fail this do not exist.
    pub only: Cond,
    /// Positions that meet this have no moves.
    pub stop: Cond,
    pub misere: bool,
    /// How many options the opponent may forbid.
    pub block: Option<u64>,
    /// Groups of two or more heaps that are sorted after each move. `only` has them fall.
    pub unordered: Vec<Vec<usize>>,
    /// Whether moves may form cycles, or change nothing.
    pub loopy: bool,
    /// The largest coordinate that the moves of a loopy game are followed to, if one is set.
    pub reach: Option<u64>,
}

/// One statement that gives moves: `action`, at each turn of `loops` that meets `guard`.
///
/// A result that is negative, fails `only` or changes nothing is dropped; but in a loopy game the
/// last is a pass.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub loops: Vec<Loop>,
    pub guard: Cond,
    pub action: Action,
    /// Where the rule was written and how, for messages only.
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Move(Vec<Assign>),
    /// Lowers from `least` to `most` of `heaps`, which are coordinate numbers from 0 and may repeat.
    Lower {
        least: Expr,
        most: Expr,
        heaps: Items,
        by: Option<Expr>,
    },
    /// Replaces the position by a sum of pieces, whose coordinates stand end to end. With one heap,
    /// empty pieces vanish. With more, there are at least two.
    Split(Vec<Expr>),
}

/// Coordinate number `heap` becomes `value`; `x -= k` is held as `x = x - k`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Assign {
    pub heap: Expr,
    pub value: Expr,
}

impl Rules {
    /// Whether a move can leave a sum of several heaps.
    pub(crate) fn splits(&self) -> bool {
        self.moves
            .iter()
            .any(|rule| matches!(&rule.action, Action::Split(parts) if parts.len() > 1))
    }

    /// Makes each group of unordered heaps fall.
    pub(crate) fn sort<T: Ord>(&self, position: &mut [T]) {
        for group in &self.unordered {
            if let [first, .., last] = group[..]
                && last - first < group.len()
            {
                position[first..=last].sort_by(|a, b| b.cmp(a));
                continue;
            }
            for end in 1..group.len() {
                for pair in group[..=end].windows(2).rev() {
                    if position[pair[0]] < position[pair[1]] {
                        position.swap(pair[0], pair[1]);
                    }
                }
            }
        }
    }

    /// That no heap of `group` exceeds the one before.
    pub(crate) fn falling(group: &[usize]) -> Cond {
        let step =
            |pair: &[usize]| Cond::Compare(Compare::Ge, Expr::Heap(pair[0]), Expr::Heap(pair[1]));
        Cond::all(group.windows(2).map(step).collect())
    }

    /// Whether each group of unordered heaps falls.
    pub(crate) fn is_sorted<T: Ord>(&self, position: &[T]) -> bool {
        let mut pairs = self.unordered.iter().flat_map(|it| it.windows(2));
        pairs.all(|pair| position[pair[0]] >= position[pair[1]])
    }

    /// The position, or each piece of a sum, as it exists, in whatever order its unordered heaps were given.
    pub(crate) fn sorted<'a, T: Ord + Clone>(&self, position: &'a [T]) -> Cow<'a, [T]> {
        let mut sorted = Cow::Borrowed(position);
        for (place, piece) in position
            .chunks_exact(self.heaps)
            .enumerate()
            .take_while(|_| !self.unordered.is_empty())
        {
            if !self.is_sorted(piece) {
                self.sort(&mut sorted.to_mut()[place * self.heaps..]);
            }
        }
        sorted
    }

    /// A hash that is the same for rules that differ only in their names, layout or order.
    pub(crate) fn fingerprint(&self) -> String {
        let describe = |rule: &Rule| {
            let mut action = rule.action.clone();
            if let Action::Move(assigns) = &mut action {
                assigns.sort_by_key(|assign| assign.heap.as_i64());
            }
            format!("{:?}", (&rule.loops, &rule.guard, action))
        };
        let moves: BTreeSet<_> = self.moves.iter().map(describe).collect();
        let mut whole = format!(
            "{:?}",
            (
                self.heaps,
                moves,
                &self.only,
                &self.stop,
                self.misere,
                self.block
            )
        );
        if self.loopy {
            whole += &format!(" loopy {:?}", self.reach);
        }
        let groups = self.unordered.iter().map(|it| format!("{it:?}"));
        blake3::hash(String::from_iter([whole].into_iter().chain(groups)).as_bytes()).to_string()
    }
}
