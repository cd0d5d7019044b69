//! The one way that values leave a kernel.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cell, State, Stored};
use crate::error::Result;
use crate::formula::{Aspect, Expr, Place};

/// What a table stores about its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Values {
    /// The Grundy value of every position.
    Grundy,
    /// One bit a position: P or N.
    Outcome,
    /// Only the P-positions.
    PList,
    /// How many moves the game lasts, if the winner hurries and the loser delays.
    Remoteness,
    /// How many moves the game lasts, if the winner delays and the loser hurries.
    Suspense,
    /// The [`Standing`](crate::Standing) of every position of a loopy game.
    #[serde(rename = "result")]
    Results,
}

impl Values {
    /// The kinds that a game without cycles has.
    pub(crate) const ACYCLIC: &[Self] = &[
        Self::Grundy,
        Self::Outcome,
        Self::PList,
        Self::Remoteness,
        Self::Suspense,
    ];

    /// Whether such a table is an array with a number for each position.
    pub(crate) fn has_numbers(self) -> bool {
        !matches!(self, Self::Outcome | Self::PList)
    }

    /// Whether those numbers say how long play lasts.
    pub(crate) fn is_length(self) -> bool {
        matches!(self, Self::Remoteness | Self::Suspense)
    }

    /// How many of a type's largest numbers are no values. Lengths have a draw and an unknown too.
    pub(crate) fn marks(self) -> u32 {
        if self.is_length() { 3 } else { 1 }
    }

    /// What formulas call its values, if they are numbers to compute with.
    pub(crate) fn letter(self) -> Option<&'static str> {
        match self {
            Self::Grundy => Some("G"),
            Self::Remoteness => Some("R"),
            Self::Suspense => Some("S"),
            Self::Outcome | Self::PList | Self::Results => None,
        }
    }

    /// The formula for that letter.
    pub(crate) fn formula(self) -> Option<Expr> {
        match self {
            Self::Grundy => Some(Expr::Grundy(Place::Here)),
            Self::Remoteness => Some(Expr::Stored(Aspect::Remoteness, Place::Here)),
            Self::Suspense => Some(Expr::Stored(Aspect::Suspense, Place::Here)),
            Self::Outcome | Self::PList | Self::Results => None,
        }
    }

    /// What one of its values is called in a sentence.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Grundy => "Grundy value",
            Self::Outcome | Self::PList => "outcome",
            Self::Remoteness => "remoteness",
            Self::Suspense => "suspense",
            Self::Results => "result",
        }
    }

    /// What must be known of every position to make such a table.
    pub(crate) fn of_each_position(self) -> Self {
        match self {
            Self::PList => Self::Outcome,
            other => other,
        }
    }

    /// Whether such a table needs Grundy values. For the kernels that take it, outcomes are otherwise enough.
    pub(crate) fn needs_grundy(self) -> bool {
        self == Self::Grundy
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Grundy => "grundy",
            Self::PList => "p-list",
            other => other.noun(),
        })
    }
}

/// The next stretch of a table, in table order. It may be of any length and end within a row.
///
/// A kernel keeps to one kind of values, which may be richer than the table's: the sink turns
/// Grundy values into outcomes and outcomes into a P-list. The width may change between slabs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slab<'a> {
    /// Grundy values, or the table's own numbers. In each width the largest number marks a position that does not exist.
    Grundy8(&'a [u8]),
    Grundy16(&'a [u16]),
    Grundy32(&'a [u32]),
    /// One bit a position, lowest first, 1 for P. Each row is padded to whole words, with any bits.
    Outcomes(&'a [u64]),
    /// The coordinates of whole P-positions, one after another.
    Positions(&'a [u64]),
}

impl Slab<'_> {
    /// Adds its values to `cells`, until those are `most`. Outcomes, which must be of a board of one
    /// row, become 0 for P and 1 for N.
    pub(crate) fn append_to(self, cells: &mut Vec<u32>, most: usize) {
        let room = most - cells.len();
        cells.reserve_exact(room);
        match self {
            Self::Grundy8(slab) => {
                cells.extend(slab.iter().take(room).map(|it| it.resize::<u32>()))
            }
            Self::Grundy16(slab) => {
                cells.extend(slab.iter().take(room).map(|it| it.resize::<u32>()))
            }
            Self::Grundy32(slab) => cells.extend(&slab[..room.min(slab.len())]),
            Self::Outcomes(words) => {
                let bits = 0..room.min(64 * words.len());
                cells.extend(bits.map(|bit| (!words[bit / 64] >> (bit % 64) & 1) as u32));
            }
            Self::Positions(_) => unreachable!("a P-list has no value for each position"),
        }
    }
}

/// Whether to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Stop,
}

impl Flow {
    pub(crate) fn stop_if(stop: bool) -> Self {
        if stop { Self::Stop } else { Self::Continue }
    }
}

/// Takes a table's slabs in order. Only the driver of the kernels calls it.
///
/// The first push goes on from what `exchange` or `stored` gave back, or else from nothing.
pub(crate) trait Sink: Send {
    /// Takes the next slab, and says whether it wants more. It fails when the work is cancelled.
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow>;

    /// How much has come, out of how much.
    fn extent(&self) -> (u64, u64) {
        (0, 0)
    }

    /// What an interrupted run stored, in whole `step`s of positions, if it can be read as `kind`.
    fn stored(&mut self, _kind: Values, _step: u64) -> Result<Option<Stored>> {
        Ok(None)
    }

    /// Whether it is time to keep the kernel's state.
    fn wants_state(&mut self) -> bool {
        false
    }

    /// Keeps or restores all that the kernel needs to push what comes next, and says whether it did.
    /// `form` names the kernel, and whatever its state depends on beyond the rules, the board and
    /// the kind of values. Only a state of the same form is restored.
    fn exchange(&mut self, _way: Way, _form: &str, _state: &mut State<'_>) -> Result<bool> {
        Ok(false)
    }
}

/// Which way a kernel's state goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Keep,
    Restore,
}
