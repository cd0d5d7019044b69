//! What the guesser found, for people, as data, and as a game's file.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::search::Finding;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::export;
use crate::game::{Game, Param};

/// What a form gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum About {
    /// The Grundy values.
    G,
    /// The P-positions.
    P,
}

/// A claim that the guesser found. It prints as a few lines for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Guess {
    /// What it gives.
    pub about: About,
    /// The claim, in the rule language.
    pub claim: String,
    /// The statements that the claim needs in the game's file, such as an automaton.
    pub definitions: Vec<String>,
    /// The bounds of the board that it was learnt on.
    pub learnt: Vec<u64>,
    /// The bounds of a wider board on which it holds. Only a proved claim may have none.
    pub confirmed: Option<Vec<u64>>,
    /// Whether it is proved for every position.
    pub proved: bool,
    /// Why the prover left it open.
    pub reason: Option<String>,
}

/// The result of [`guess`](crate::guess). It prints as the forms, for people.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Guesses {
    /// Those about G, and then those about P. Those about either fix it at every position.
    pub guesses: Vec<Guess>,
    /// For each of G and P that was looked for in vain, what was tried.
    pub tried: Vec<String>,
    #[serde(skip)]
    game: Game,
}

/// A board as the other commands print it, but that a long run of equal sides is a power.
pub(super) fn board(max: &[u64]) -> String {
    match max {
        [first, _, _, _, ..] if max.iter().all(|it| it == first) => {
            format!("0..{first} in each of {} heaps", max.len())
        }
        _ => Vec::from_iter(max.iter().map(|max| format!("0..{max}"))).join(" x "),
    }
}

impl Guesses {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            guesses: Vec::new(),
            tried: Vec::new(),
            game: game.clone(),
        }
    }

    pub(super) fn add(&mut self, about: About, found: &Finding) {
        match found {
            Ok(found) => self
                .guesses
                .extend(found.iter().flat_map(|it| it.guesses(about))),
            Err(tried) => self.tried.push(format!("{about}: no form found ({tried})")),
        }
    }

    /// The game's text with the forms at its end, each as a `theorem` if it is proved and else as a
    /// `conjecture`. There is none if no form was found.
    pub fn game_text(&self) -> Option<String> {
        let mut text = self.game.standalone_text();
        let mut names = Vec::from_iter(self.game.claims().iter().map(|it| it.name.clone()));
        let (condition, setting) = (self.condition(), self.setting());
        for guess in &self.guesses {
            let stem = if guess.about == About::G {
                "values"
            } else {
                "p-positions"
            };
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            let name = [stem.to_owned()]
                .into_iter()
                .chain(numbered)
                .find(|it| !names.contains(it))?;
            text += "\n";
            for definition in &guess.definitions {
                if !text.contains(&format!("\n{definition}\n")) {
                    text += &format!("{definition}\n");
                }
            }
            let (standing, kind) = match (guess.proved, &guess.confirmed) {
                (false, Some(max)) => (
                    format!("Confirmed on {}, and not proved", board(max)),
                    "conjecture",
                ),
                _ => ("Proved for every position".into(), "theorem"),
            };
            text += &format!(
                "# {standing}{setting}.\n{kind} {name}{condition}: {}\n",
                guess.claim
            );
            names.push(name);
        }
        (!self.guesses.is_empty()).then_some(text)
    }

    /// The `if` that keeps a claim to the parameters that it was found for.
    fn condition(&self) -> String {
        let item = if self.game.defines("item") {
            "item'"
        } else {
            "item"
        };
        let parts = self.game.params().iter().filter_map(|(name, value)| match value {
            Param::Integer(_) | Param::Fraction(_) => Some(format!("{name} == {value}")),
            Param::List(_) => Some(format!(
                "all({item} in {name} for {item} in {value}) and all({item} in {value} for {item} in {name})"
            )),
            _ => None,
        });
        match Vec::from_iter(parts).join(" and ").as_str() {
            "" => String::new(),
            condition => format!(" if {condition}"),
        }
    }

    /// The parameters that no `if` can speak of, in words.
    fn setting(&self) -> String {
        let params = self.game.params().iter();
        let params =
            params.filter(|(_, value)| matches!(value, Param::Code(_) | Param::Vectors(_)));
        params
            .map(|(name, value)| format!(", with {name} = {value}"))
            .collect()
    }

    /// Writes [`game_text`](Self::game_text) to a file, whole or not at all. It is an error if no form
    /// was found, or if the file holds a table, a study, or a game that the text does not begin with.
    pub fn save(&self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        let (path, none) = (path.as_ref(), || {
            Error::invalid("no form was found, so there is none to write")
        });
        let text = self.game_text().ok_or_else(none)?;
        let old = path.is_file().then(|| Game::read(path).ok()).flatten();
        if old.is_none_or(|old| !text.starts_with(old.text().trim_end())) {
            export::may_replace(path)?;
        }
        export::replace(path, context, |out| Ok(out.write_all(text.as_bytes())?))
    }
}

impl fmt::Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::G { "G" } else { "P" })
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for definition in &self.definitions {
            writeln!(f, "{definition}")?;
        }
        write!(f, "{}\n  learnt     on {}", self.claim, board(&self.learnt))?;
        if let Some(max) = &self.confirmed {
            write!(f, "\n  confirmed  on {}", board(max))?;
        }
        match &self.reason {
            _ if self.proved => write!(f, "\n  proved     for every position"),
            reason => write!(
                f,
                "\n  open       {}",
                reason.as_deref().unwrap_or_default()
            ),
        }
    }
}

impl fmt::Display for Guesses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.game)?;
        self.guesses.iter().try_for_each(|it| write!(f, "\n{it}"))?;
        self.tried.iter().try_for_each(|it| write!(f, "\n{it}"))
    }
}
