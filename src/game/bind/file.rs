//! A whole file, statement by statement.

use std::collections::HashSet;

use super::functions::Let;
use super::scope::{Meaning, taken};
use super::{Binder, Scope};
use crate::error::{Error, Remedy, Result};
use crate::formula::Cond;
use crate::game::octal::Code;
use crate::game::{Claim, Definition, Param, Rule, Rules};
use crate::lang::syntax::{self, Form, Name, Setting, Statement, Term};
use crate::lang::{self, Parsed, Span};

/// The most heaps of a game. A table takes fewer, but one position may have this many.
pub(super) const MAX_HEAPS: usize = 10_000_000;

/// All that a file says.
#[derive(Debug)]
pub(crate) struct Bound {
    pub name: Option<String>,
    pub params: Vec<(String, Param)>,
    /// The parameter that is the length of the one heap array, and how many other heaps there are.
    pub sized_by: Option<(String, usize)>,
    pub scope: Scope,
    pub rules: Rules,
    /// Whether misère play is the user's wish and not the file's.
    pub made_misere: bool,
    pub claims: Vec<Claim>,
}

struct Reader<'a> {
    definition: &'a Definition,
    bound: Bound,
    only: Vec<Cond>,
    stop: Vec<Cond>,
    claim_names: HashSet<String>,
    /// The statement being read, and its line.
    span: Span,
    line: usize,
    parts: usize,
}

pub(crate) fn file(definition: &Definition) -> Result<Bound> {
    let Definition {
        name, text, origin, ..
    } = definition;
    let origin = origin.clone().unwrap_or_else(|| format!("{name}.game"));
    let statements =
        lang::parse_file(text).map_err(|diagnostic| diagnostic.render(text, &origin))?;
    check_param_names(definition, &statements)?;
    let mut reader = Reader::new(
        definition,
        statements
            .iter()
            .any(|(each, _)| matches!(each, Statement::Misere)),
    );
    let loopy = (statements.iter()).any(|(each, _)| matches!(each, Statement::Loopy));
    (reader.bound.rules.loopy, reader.bound.scope.loopy) = (loopy, loopy);
    let statements = with_codes(statements, text);
    for (statement, span) in &statements {
        reader.line += text[reader.span.start..span.start].matches('\n').count();
        reader.span = *span;
        reader
            .statement(statement)
            .map_err(|diagnostic| diagnostic.render(text, &origin))?;
    }
    let Reader {
        mut bound,
        only,
        stop,
        ..
    } = reader;
    (bound.rules.only, bound.rules.stop) = (Cond::all(only), Cond::any(stop));
    if bound.rules.heaps == 0 {
        return Err(Error::invalid(format!(
            "{origin}: the game has no heaps; declare them, as in `heaps x, y`"
        )));
    }
    if !statements
        .iter()
        .any(|(each, _)| matches!(each, Statement::Rule(..) | Statement::Octal(_)))
    {
        return Err(Error::invalid(format!(
            "{origin}: the game has no moves; add one, as in `move x -= k for k in 1..`"
        )));
    }
    check_loopy(&bound.rules).map_err(|error| error.within(origin))?;
    Ok(bound)
}

/// Refuses what does not go with `loopy`, and what goes only with it.
fn check_loopy(rules: &Rules) -> Result<()> {
    Err(match rules.loopy {
        true if rules.splits() => Error::invalid(
            "a loopy game cannot split, since the results of its parts do not tell that of their sum",
        ),
        true if rules.block.is_some() => Error::invalid("`block` cannot be used with `loopy`"),
        false if rules.reach.is_some() => {
            Error::invalid("without `loopy` every move is followed to its end, so")
                .advise(" {} does not apply", [Remedy::Reach])
        }
        _ => return Ok(()),
    })
}

/// `0.3E1` reads as a number. It is a code where `octal` takes it, or the parameter that it sets.
fn with_codes(mut statements: Vec<(Statement, Span)>, text: &str) -> Vec<(Statement, Span)> {
    let taken = statements.iter().filter_map(|(each, _)| match each {
        Statement::Octal(Setting::Term(Term {
            form: Form::Name(name),
            ..
        })) => Some(name.clone()),
        _ => None,
    });
    let taken = Vec::from_iter(taken);
    for (statement, _) in &mut statements {
        let setting = match statement {
            Statement::Octal(setting) => setting,
            Statement::Param(name, setting) if taken.contains(&name.text) => setting,
            _ => continue,
        };
        if let Setting::Term(Term {
            form: Form::Number(_),
            span,
            ..
        }) = *setting
            && span.of(text).contains('.')
        {
            let text = span.of(text).into();
            *setting = Setting::Code(Name { text, span });
        }
    }
    statements
}

fn check_param_names(definition: &Definition, statements: &[(Statement, Span)]) -> Result<()> {
    let declared = statements
        .iter()
        .filter_map(|(statement, _)| match statement {
            Statement::Param(name, _) => Some(name.text.as_str()),
            _ => None,
        });
    let declared: Vec<_> = declared.collect();
    let Some(unknown) = definition
        .params
        .keys()
        .find(|given| !declared.contains(&given.as_str()))
    else {
        return Ok(());
    };
    let others = if declared.is_empty() {
        "none".into()
    } else {
        declared.join(", ")
    };
    Err(Error::invalid(format!(
        "{} has no parameter `{unknown}`; it has {others}",
        definition.name
    )))
}

impl<'a> Reader<'a> {
    fn new(definition: &'a Definition, own_misere: bool) -> Self {
        let misere = own_misere || definition.misere;
        let rules = Rules {
            heaps: 0,
            moves: Vec::new(),
            only: Cond::TRUE,
            stop: Cond::FALSE,
            misere,
            block: None,
            unordered: Vec::new(),
            loopy: false,
            reach: definition.reach,
        };
        let bound = Bound {
            name: None,
            params: Vec::new(),
            sized_by: None,
            scope: Scope::default(),
            rules,
            made_misere: misere != own_misere,
            claims: Vec::new(),
        };
        Self {
            definition,
            bound,
            only: Vec::new(),
            stop: Vec::new(),
            claim_names: HashSet::new(),
            span: Span::default(),
            line: 1,
            parts: 0,
        }
    }

    fn statement(&mut self, statement: &Statement) -> Parsed<()> {
        match statement {
            Statement::Game(_) if self.bound.name.is_some() => return Err(self.twice("game")),
            Statement::Game(name) => self.bound.name = Some(name.text.clone()),
            Statement::Param(name, default) => self.param(name, default)?,
            Statement::Require(term) => self.require(term)?,
            Statement::Let(name, parameters, body) => {
                let (parameters, body) = (parameters.clone(), body.clone());
                let function = Let { parameters, body }.into();
                self.bind(true, |binder| binder.try_out(name, &function))?;
                self.bound.scope.define(name, Meaning::Let(function))?;
            }
            Statement::Heaps(heaps) => self.heaps(heaps)?,
            Statement::Unordered(_) if !self.bound.claims.is_empty() => {
                let error = self.span.error("`unordered` comes after a claim");
                return Err(error.help("move it up, to just below `heaps`"));
            }
            Statement::Unordered(heaps) => {
                let group = self.bind(false, |binder| binder.group(heaps))?;
                if group.len() > 1 {
                    self.only.insert(0, Rules::falling(&group));
                    self.bound.scope.unordered.push(group.clone());
                    self.bound.rules.unordered.push(group);
                }
            }
            Statement::Rule(action, clauses) => {
                let source = self.source();
                let rule = self.bind(false, |binder| binder.rule(action, clauses, source))?;
                self.add_rules(vec![rule]);
            }
            Statement::Sequence(name, sequence) => {
                let meaning = self.bind(true, |binder| binder.sequence(sequence))?;
                self.bound.scope.define(name, meaning)?;
            }
            Statement::Automaton(written) => {
                let automaton = self.bind(false, |binder| binder.automaton(written))?;
                let meaning = Meaning::Automaton(automaton.into());
                self.bound.scope.define(&written.name, meaning)?;
            }
            Statement::Octal(code) => self.octal(code)?,
            Statement::Only(term) => {
                let cond = self.bind(false, |binder| binder.truth(term))?;
                self.only.push(cond);
            }
            Statement::Stop(term) => {
                let cond = self.bind(false, |binder| binder.truth(term))?;
                self.stop.push(cond);
            }
            Statement::Misere | Statement::Loopy => {}
            Statement::Block(term) => self.block(term)?,
            Statement::Claim {
                name,
                applies,
                claim,
                span,
            } => self.claim(name, applies.as_ref(), claim, *span)?,
        }
        Ok(())
    }

    /// Binds a statement's terms, counting their size with the rest of the file's.
    fn bind<T>(&mut self, values: bool, work: impl FnOnce(&mut Binder) -> Parsed<T>) -> Parsed<T> {
        let mut binder = Binder {
            values,
            parts: self.parts,
            ..Binder::for_rules(&self.bound.scope)
        };
        let bound = work(&mut binder);
        self.parts = binder.parts;
        bound
    }

    fn add_rules(&mut self, rules: Vec<Rule>) {
        self.bound
            .rules
            .moves
            .extend(rules.into_iter().filter(|rule| rule.guard != Cond::FALSE));
    }

    fn param(&mut self, name: &Name, default: &Setting) -> Parsed<()> {
        let mut value = match default {
            Setting::Code(code) => Param::Code(parse_code(code)?),
            Setting::Term(term) => self.bind(false, |binder| binder.param(term))?,
        };
        if let Some(text) = self.definition.params.get(&name.text) {
            // `4/2` is an integer, but it is written to allow a fraction.
            if let (Param::Integer(whole), Setting::Term(term)) = (&value, default)
                && matches!(term.form, Form::Infix("/", ..))
            {
                value = Param::Fraction(whole.clone());
            }
            value = value.overridden(text).map_err(|error| {
                let reason = error.to_string();
                let reason = reason.lines().next().unwrap_or_default();
                self.span.error(format!(
                    "bad value for the parameter `{}`: {reason}",
                    name.text
                ))
            })?;
        }
        self.bound.params.push((name.text.clone(), value.clone()));
        self.bound.scope.define(name, Meaning::Param(value.into()))
    }

    fn require(&mut self, term: &Term) -> Parsed<()> {
        if self.bind(false, |binder| binder.constant_truth(term))? {
            return Ok(());
        }
        let values: Vec<_> = self
            .bound
            .params
            .iter()
            .map(|(name, value)| format!("{name} = {value}"))
            .collect();
        let rest = self.definition.text[self.span.end..]
            .lines()
            .next()
            .unwrap_or_default();
        let why = rest
            .split_once('#')
            .map_or("the game does not allow these parameters", |(_, why)| {
                why.trim()
            });
        let mut refusal = term.span.error(format!("{why} ({})", values.join(", ")));
        refusal.cause = lang::Cause::Required;
        Err(refusal)
    }

    fn heaps(&mut self, heaps: &[(Name, Option<Term>)]) -> Parsed<()> {
        if self.bound.rules.heaps > 0 {
            return Err(self
                .twice("heaps")
                .help("list them all in one: `heaps x, y`"));
        }
        let mut sized_by = Vec::new();
        for (name, length) in heaps {
            let first = self.bound.scope.heaps();
            let Some(term) = length else {
                self.bound.scope.define(name, Meaning::Heap(first))?;
                continue;
            };
            let length = self.count(
                term,
                "an array's length",
                1,
                MAX_HEAPS.saturating_sub(first) as u64,
            )? as usize;
            self.bound
                .scope
                .define(name, Meaning::Array(first..first + length))?;
            if let Form::Name(param) = &term.form
                && self.bound.params.iter().any(|(name, _)| name == param)
            {
                sized_by.push((param.clone(), length));
            }
        }
        self.bound.rules.heaps = self.bound.scope.heaps();
        if let [(param, length)] = &sized_by[..] {
            self.bound.sized_by = Some((param.clone(), self.bound.rules.heaps - length));
        }
        Ok(())
    }

    fn octal(&mut self, code: &Setting) -> Parsed<()> {
        self.need_one_heap("octal")?;
        let code = match code {
            Setting::Code(code) => parse_code(code)?,
            Setting::Term(term) => {
                let param = self
                    .bound
                    .params
                    .iter()
                    .find(|(name, _)| matches!(&term.form, Form::Name(used) if used == name));
                let Some((_, Param::Code(code))) = param else {
                    let error = term.span.error(
                        "`octal` takes a code such as `0.137`, or a parameter that holds one",
                    );
                    return Err(error
                        .help("a code has a full stop, with a digit after it; `·` is a product"));
                };
                code.clone()
            }
        };
        let (rules, span) = (code.rules(&self.source()), self.span);
        self.bind(false, |binder| binder.spend(10 * rules.len(), span))?;
        self.add_rules(rules);
        Ok(())
    }

    fn block(&mut self, term: &Term) -> Parsed<()> {
        if self.bound.rules.block.is_some() {
            return Err(self.twice("block"));
        }
        if self.bound.rules.misere {
            return Err(self.span.error("`block` cannot be used with misère play"));
        }
        self.bound.rules.block =
            Some(self.count(term, "the number of blocked options", 0, u32::MAX.into())?);
        Ok(())
    }

    fn claim(
        &mut self,
        name: &Name,
        applies: Option<&Term>,
        claim: &syntax::Claim,
        span: Span,
    ) -> Parsed<()> {
        if !self.claim_names.insert(name.text.clone()) {
            return Err(taken(name));
        }
        let text = &self.definition.text;
        let statement = match applies {
            Some(term) if !self.bind(false, |binder| binder.constant_truth(term))? => {
                Err(format!("it needs {}", one_line(term.span.of(text))))
            }
            _ if self.bound.made_misere => Err("it is about normal play".into()),
            _ => Ok(self.bind(true, |binder| binder.claim(claim))?),
        };
        self.bound.claims.push(Claim {
            name: name.text.clone(),
            text: one_line(span.of(text)),
            statement,
        });
        Ok(())
    }

    fn count(&mut self, term: &Term, what: &str, least: u64, most: u64) -> Parsed<u64> {
        let value = self.bind(false, |binder| binder.param(term))?;
        match &value {
            Param::Integer(count)
                if let Some(count) = count
                    .as_u64()
                    .filter(|count| (least..=most).contains(count)) =>
            {
                Ok(count)
            }
            _ => Err(term.span.error(format!(
                "{what} must be from {least} to {most}, not {value}"
            ))),
        }
    }

    fn need_one_heap(&self, keyword: &str) -> Parsed<()> {
        match self.bound.rules.heaps {
            1 => Ok(()),
            _ => Err(self
                .span
                .error(format!("`{keyword}` is for games of one heap"))
                .help("declare just one before it: `heaps n`")),
        }
    }

    fn twice(&self, keyword: &str) -> lang::Diagnostic {
        self.span
            .error(format!("a game has only one `{keyword}` statement"))
    }

    fn source(&self) -> String {
        format!(
            "line {}: `{}`",
            self.line,
            one_line(self.span.of(&self.definition.text))
        )
    }
}

fn parse_code(code: &Name) -> Parsed<Code> {
    Code::parse(&code.text).map_err(|why| {
        code.span
            .error(why)
            .help("a lone decimal here is an octal code; write a fraction as `3/2`")
    })
}

/// A statement without its comments and line breaks.
fn one_line(text: &str) -> String {
    let code = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    code.flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}
