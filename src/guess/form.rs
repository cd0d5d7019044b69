//! A form that fits a board, and its statements in the rule language.

use super::About;
use super::data::Grid;
use super::print::{Printer, list, tuple};
use super::term::{Op, Term};
use crate::automata::Automaton;
use crate::game::Game;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// The value, or the condition for P.
    Term(Term),
    /// The P-positions: single ones, and curves in [`Term::Var`] from 0.
    Sets {
        singles: Vec<Vec<i64>>,
        curves: Vec<Vec<Term>>,
    },
    /// After its `first` values, a heap has that of the one `period` smaller.
    Recurrence {
        first: Vec<i32>,
        period: usize,
    },
    /// Steps along which the values repeat, and a term that gives them all.
    Periodic(Vec<Step>, Term),
    Automaton(Automaton),
}

/// With each heap at least `from`, the value is `saltus` more than `by` further back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub by: Vec<i64>,
    pub from: Vec<i64>,
    pub saltus: i64,
}

/// Claims that together fix the values, and the statements that they need.
#[derive(Clone, Debug, Default)]
pub(super) struct Statements {
    pub definitions: Vec<String>,
    pub claims: Vec<String>,
}

impl Form {
    /// What a long period costs, as a recurrence that need not be read to its end.
    pub(super) const RECURRENCE: u32 = 70;

    /// The recurrence for the values of one heap, if its start can be listed.
    pub(super) fn recurrence(grid: &Grid, start: usize, period: usize) -> Option<Self> {
        const LONGEST: usize = 20_000;
        let first = grid.cells[..start + period]
            .iter()
            .map(|&value| value.max(0));
        (start + period <= LONGEST).then(|| Self::Recurrence {
            first: first.collect(),
            period,
        })
    }

    /// How hard it is to read, in the units of [`Term::cost`].
    pub(super) fn cost(&self) -> u32 {
        match self {
            Self::Term(term) => term.cost(),
            Self::Sets { singles, curves } => {
                let curves = curves.iter().flatten().map(|term| term.cost() + 3);
                10 + 4 * singles.len() as u32 + curves.sum::<u32>()
            }
            Self::Recurrence { .. } | Self::Periodic(..) => Self::RECURRENCE,
            Self::Automaton(automaton) => 200 + 4 * automaton.states() as u32,
        }
    }

    pub(super) fn statements(&self, about: About, game: &Game) -> Statements {
        let (mut printer, heaps) = (Printer::new(game), game.heap_names());
        let head = if about == About::G { "G ==" } else { "P iff" };
        let mut definitions = Vec::new();
        let claims = match self {
            Self::Term(Term::Truth(truth)) => vec![if *truth { "P" } else { "N" }.into()],
            Self::Term(term) => vec![claim(about, term, &mut printer)],
            Self::Periodic(steps, term) => {
                let mut claims =
                    Vec::from_iter(steps.iter().map(|it| it.claim(about, &mut printer)));
                claims.push(claim(about, term, &mut printer));
                claims
            }
            Self::Sets { singles, curves } => {
                let n = printer.fresh(&["n", "k"]);

                let singles = singles.iter().map(|at| format!("{{{}}}", tuple(at)));
                let curves = curves.iter().map(|curve| {
                    let at = tuple(Vec::from_iter(
                        curve.iter().map(|term| printer.body(term, &n)),
                    ));
                    format!("{{{at} for {n} in 0..}}")
                });
                vec![format!(
                    "P is {}",
                    Vec::from_iter(singles.chain(curves)).join(" | ")
                )]
            }
            Self::Recurrence { first, period } => {
                let (n, end) = (&heaps[0], first.len());
                let earlier = printer.value(&Term::Heap(0).by(Op::Sub, *period as i64));
                vec![
                    format!("G == G({earlier}) where {n} >= {end}"),
                    format!("G == [{}][{n} + 1] where {n} < {end}", list(first)),
                ]
            }
            Self::Automaton(automaton) => {
                let name = printer.fresh(&[if about == About::G { "value" } else { "cold" }]);
                definitions.push(automaton.statement(&name, &heaps));
                vec![format!("{head} {name}({})", list(&heaps))]
            }
        };
        definitions.extend(printer.definitions());
        Statements {
            definitions,
            claims,
        }
    }
}

fn claim(about: About, term: &Term, printer: &mut Printer<'_>) -> String {
    match about {
        About::G => format!("G == {}", printer.value(term)),
        About::P => format!("P iff {}", printer.condition(term)),
    }
}

impl Step {
    fn claim(&self, about: About, printer: &mut Printer<'_>) -> String {
        let heaps = || (0..).map(Term::Heap);
        let back = list(
            heaps()
                .zip(&self.by)
                .map(|(x, &by)| printer.value(&x.by(Op::Sub, by))),
        );
        let limits = heaps().zip(&self.from).filter(|(_, from)| **from > 0);
        let limits = printer.condition(&Term::all(
            limits.map(|(x, &from)| Term::Int(from).op(Op::Le, x)),
        ));
        match (about, self.saltus) {
            (About::P, _) => format!("P iff P({back}) where {limits}"),
            (About::G, 0) => format!("G == G({back}) where {limits}"),
            (About::G, saltus) => format!("G == G({back}) + {saltus} where {limits}"),
        }
    }
}
