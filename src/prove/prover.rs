//! Takes claims from a small board to automata and back, and chooses numerations and lemmas.

use num_bigint::BigUint;

use super::argument::Fact;
use super::board::{Boards, Size};
use super::knowledge::Knowledge;
use super::session::{Finding, Halt, Session, mentions_grundy};
use super::tracks;
use super::translate::{Stuck, Translator};
use crate::automata::{Formula, Numeration, Spent};
use crate::context::Context;
use crate::error::Result;
use crate::formula::show_position;
use crate::game::{Claim, Game, Statement};

/// The steps that automata get before a large board is tried: about a tenth of a second.
pub(super) const QUICK: u64 = 3_000_000;
/// The steps that a whole run may take: about half a minute.
pub(super) const PATIENT: u64 = 300_000_000;

/// Ends a search in which each fact suggests another, as those may take no steps.
const MOST_FACTS: usize = 256;

pub(super) struct Prover {
    pub game: Game,
    pub context: Context,
    pub sessions: Vec<Session>,
    boards: Boards,
    /// Whether to leave an open claim untested on a large board, as the caller has one of its own.
    pub is_hasty: bool,
    /// The numeration that the rules need, if they need one.
    needed: Result<Option<Numeration>, Stuck>,
}

/// What became of a claim.
#[derive(Clone, Debug)]
pub(super) enum Ruling {
    Proved(Support),
    /// With whether the counterexample is the least.
    Refuted(Vec<BigUint>, bool),
    Open(String),
    /// It is open for want of steps.
    Unfinished,
    NotApplicable(String),
}

/// Where a proof is.
#[derive(Clone, Debug)]
pub(super) struct Support {
    pub session: usize,
    /// How many of the session's facts it may use.
    pub facts: usize,
    /// At how many positions they agree with the solver's table.
    pub compared: u64,
}

/// Work in a session that is done once it gives something. Until then it gets more lemmas.
pub(super) type Goal<'a, T> = dyn FnMut(&mut Session) -> Result<Result<T, String>, Halt> + 'a;

/// How work towards a goal ended.
pub(super) enum Reached<T> {
    Goal(T, usize),
    Open(String),
    Unfinished,
}

impl Prover {
    pub(super) fn new(game: &Game, context: &Context) -> Self {
        let nothing = Knowledge::none(Formula::constant(true));
        let mut translator = Translator::new(game.rules().heaps, None, &nothing);
        Self {
            game: game.clone(),
            context: context.clone(),
            sessions: Vec::new(),
            boards: Boards::new(game, context),
            is_hasty: false,
            needed: translator
                .play(game.rules())
                .map(|_| translator.numeration()),
        }
    }

    /// Judges the claims with `steps` between them, beyond a quick try at each.
    pub(super) fn judge(&mut self, claims: &[Claim], mut steps: u64) -> Result<Vec<Ruling>> {
        let mut rulings = Vec::new();
        for claim in claims {
            rulings.push(self.first_look(claim, claims)?);
        }
        let is_waiting = |ruling: &Ruling| matches!(ruling, Ruling::Unfinished);
        for (place, claim) in claims.iter().enumerate() {
            if let (true, Ok(statement)) =
                (is_waiting(&rulings[place]) && steps > 0, &claim.statement)
            {
                let waiting = rulings[place..]
                    .iter()
                    .filter(|ruling| is_waiting(ruling))
                    .count();
                let before = self.steps();
                rulings[place] =
                    self.by_automata(claim, statement, claims, steps / waiting as u64)?;
                steps = steps.saturating_sub(self.steps() - before);
            }
        }
        Ok(rulings)
    }

    pub(super) fn steps(&self) -> u64 {
        self.sessions
            .iter()
            .map(|session| session.solver.steps())
            .sum()
    }

    fn first_look(&mut self, claim: &Claim, others: &[Claim]) -> Result<Ruling> {
        let statement = match &claim.statement {
            Err(why) => return Ok(Ruling::NotApplicable(why.clone())),
            // A board cannot refute it either, since a term may be missing.
            Ok(Statement::Each(_)) => return Ok(Ruling::Open(Stuck::ranking().0)),
            Ok(statement) if !self.applies(statement) => {
                return Ok(Ruling::NotApplicable(
                    "a game with `block` has no Grundy values".into(),
                ));
            }
            Ok(statement) => statement,
        };
        if let Some(refuted) = self.boards.refute(claim, Size::SMALL)? {
            return Ok(refuted);
        }
        Ok(match self.by_automata(claim, statement, others, QUICK)? {
            open @ (Ruling::Open(_) | Ruling::Unfinished) if !self.is_hasty => {
                let size = self.boards.large_for(claim);
                self.boards.refute(claim, size)?.unwrap_or(open)
            }
            ruling => ruling,
        })
    }

    fn applies(&self, statement: &Statement) -> bool {
        self.game.rules().block.is_none() || !mentions_grundy(statement)
    }

    fn by_automata(
        &mut self,
        claim: &Claim,
        statement: &Statement,
        others: &[Claim],
        steps: u64,
    ) -> Result<Ruling> {
        let needed = self.needs(|translator| translator.claim(statement).map(drop));
        let lemmas: Vec<_> = others
            .iter()
            .chain(self.game.claims())
            .filter(|other| other.text != claim.text)
            .cloned()
            .collect();
        let reached = self.pursue(needed, &lemmas, steps, &mut |session| {
            Ok(match session.settle(statement)? {
                Finding::Proved => Ok(None),
                Finding::Refuted(at, is_least) => Ok(Some((at, is_least))),
                Finding::Open(why) => Err(why),
            })
        })?;
        let (refutation, session) = match reached {
            Reached::Goal(refutation, session) => (refutation, session),
            Reached::Open(why) => return Ok(Ruling::Open(why)),
            Reached::Unfinished => return Ok(Ruling::Unfinished),
        };
        Ok(match (self.confirm(session)?, refutation) {
            (Err(why), _) => Ruling::Open(why),
            (Ok(_), Some((at, is_least))) => self.boards.revisit(claim, at, is_least)?,
            (Ok(compared), None) => Ruling::Proved(Support {
                session,
                facts: self.sessions[session].facts.len(),
                compared,
            }),
        })
    }

    /// The numeration that the rules need together with what `translate` reads, if they need one.
    pub(super) fn needs(
        &self,
        translate: impl FnOnce(&mut Translator<'_>) -> Result<(), Stuck>,
    ) -> Result<Option<Numeration>, Stuck> {
        let nothing = Knowledge::none(Formula::constant(true));
        let mut translator =
            Translator::new(self.game.rules().heaps, self.needed.clone()?, &nothing);
        translate(&mut translator).map(|()| translator.numeration())
    }

    /// Works towards a goal in the numeration that it needs, or else in each that a lemma does.
    pub(super) fn pursue<T>(
        &mut self,
        needed: Result<Option<Numeration>, Stuck>,
        lemmas: &[Claim],
        steps: u64,
        goal: &mut Goal<'_, T>,
    ) -> Result<Reached<T>> {
        let statements = lemmas
            .iter()
            .filter_map(|lemma| lemma.statement.as_ref().ok());
        let lemmas: Vec<_> = statements.filter(|lemma| self.applies(lemma)).collect();
        let (mut numerations, is_free) = match needed {
            Ok(needed) => (vec![needed.unwrap_or(Numeration::BINARY)], needed.is_none()),
            Err(Stuck(why)) => return Ok(Reached::Open(why)),
        };
        let (mut failure, mut tried) = (None, 0);
        while let Some(&numeration) = numerations.get(tried) {
            let before = self.steps();
            match self.pursue_in(numeration, &lemmas, steps, goal)? {
                Reached::Open(why) => drop(failure.get_or_insert(Reached::Open(why))),
                Reached::Unfinished => failure = Some(Reached::Unfinished),
                goal => return Ok(goal),
            }
            tried += 1;
            if steps > QUICK && self.steps() - before >= steps {
                break;
            }
            for lemma in lemmas.iter().filter(|_| is_free && tried == 1) {
                let needed = self.needs(|translator| translator.claim(lemma).map(drop));
                numerations.extend(
                    needed
                        .ok()
                        .flatten()
                        .filter(|new| !numerations.contains(new)),
                );
            }
        }
        Ok(failure.unwrap_or(Reached::Unfinished))
    }

    fn pursue_in<T>(
        &mut self,
        numeration: Numeration,
        lemmas: &[&Statement],
        steps: u64,
        goal: &mut Goal<'_, T>,
    ) -> Result<Reached<T>> {
        let is_it = |session: &Session| session.solver.numeration() == numeration;
        let place = self
            .sessions
            .iter()
            .position(is_it)
            .unwrap_or(self.sessions.len());
        if place == self.sessions.len() {
            match Session::new(&self.game, numeration, &self.context) {
                Ok(session) => self.sessions.push(session),
                Err(Stuck(why)) => return Ok(Reached::Open(why)),
            }
        }
        for other in self.sessions.iter_mut().filter(|other| !is_it(other)) {
            other.solver.rest();
        }
        let session = &mut self.sessions[place];
        session.solver.allow(steps);
        let halt = loop {
            let why = match goal(session) {
                Ok(Ok(reached)) => return Ok(Reached::Goal(reached, place)),
                Ok(Err(why)) => why,
                Err(halt) => break halt,
            };
            let known = session.facts.len();
            let mut learnt = learn(session, lemmas);
            let is_period = |(fact, _): &(Fact, _)| matches!(fact, Fact::Period(_));
            if learnt.is_ok()
                && session.facts.len() == known
                && !session.facts.iter().any(is_period)
                && let Some((period, start)) = self.boards.period()?
            {
                learnt = session.try_period(period, start);
            }
            match learnt {
                Err(spent @ Halt::Spent(_)) => break spent,
                _ if session.facts.len() == known || known >= MOST_FACTS => {
                    return Ok(Reached::Open(why));
                }
                _ => {}
            }
        };
        Ok(match halt {
            Halt::Stuck(why) => Reached::Open(why),
            Halt::Spent(spent) => self
                .stopped(spent)?
                .map_or(Reached::Unfinished, Reached::Open),
        })
    }

    /// Why the automata stopped, unless more steps may help.
    fn stopped(&self, spent: Spent) -> Result<Option<String>> {
        self.context.proceed()?;
        Ok((spent == Spent::Memory).then(|| "the automata outgrow the memory limit".into()))
    }

    /// Compares all that a session knows with the solver's table. It gives the number of positions.
    pub(super) fn confirm(&mut self, session: usize) -> Result<Result<u64, String>> {
        let session = &mut self.sessions[session];
        let (heaps, numeration) = (session.play.heaps, session.solver.numeration());
        session.solver.allow(PATIENT / 4);
        let mut listing = |formula, tracks: Vec<_>| session.solver.listing(formula, &tracks, None);
        let exists = listing(&session.play.exists, tracks::position(heaps));
        let possible = session.known.possible();
        let (exists, possible) = match (exists, listing(&possible, tracks::valued_position(heaps)))
        {
            (Ok(exists), Ok(possible)) => (exists, possible),
            (Err(spent), _) | (_, Err(spent)) => {
                return Ok(Err(self
                    .stopped(spent)?
                    .unwrap_or_else(|| TOO_LARGE.into())));
            }
        };
        self.boards
            .compare(numeration, |digits| match digits.len() == heaps {
                true => exists.accepts(digits),
                false => possible.accepts(digits),
            })
    }
}

pub(super) const TOO_LARGE: &str = "the automata grow past the budget";

/// Works through the lemmas until one gives a new fact.
fn learn(session: &mut Session, lemmas: &[&Statement]) -> Result<(), Halt> {
    let known = session.facts.len();
    for lemma in lemmas {
        match session.settle(lemma) {
            Err(spent @ Halt::Spent(_)) => return Err(spent),
            _ if session.facts.len() > known => break,
            _ => {}
        }
    }
    Ok(())
}

/// The reason for a verdict that two parts of this program disagree on.
pub(super) fn disagreement(position: &[impl std::fmt::Display]) -> String {
    format!(
        "the automata and the solver's table disagree at {}, which is a fault in grundy: please report it",
        show_position(position)
    )
}
