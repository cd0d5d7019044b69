//! The options of a position, listed as the rules state them.

use super::{Action, Assign, Rule, Rules};
use crate::error::{Error, Result};
use crate::formula::{Evaluator, Expr, Fault, Items, show_position};
use crate::math::{Number, Undefined};

/// Receives one option. After a split it is a sum of several heaps.
type Visit<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

impl Rules {
    /// Whether the position meets `only`.
    pub(crate) fn exists(&self, position: &[u64]) -> Result<bool> {
        let exists = Evaluator::new(position).truth(&self.only);
        exists.map_err(|fault| fault.at(position).within("in `only`"))
    }

    /// Calls `visit` with every option, some perhaps more than once.
    pub(crate) fn options(
        &self,
        position: &[u64],
        mut visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let stops = Evaluator::new(position).truth(&self.stop);
        if stops.map_err(|fault| fault.at(position).within("in `stop`"))? {
            return Ok(());
        }
        let mut lister = Lister {
            rules: self,
            position,
            option: Vec::new(),
            visit: &mut visit,
        };
        self.moves.iter().try_for_each(|rule| lister.rule(rule))
    }
}

struct Lister<'a, 'b> {
    rules: &'a Rules,
    position: &'a [u64],
    option: Vec<u64>,
    visit: &'a mut Visit<'b>,
}

impl Lister<'_, '_> {
    /// Lowering is recursive in the heaps that it chooses.
    const MOST_LOWERED: usize = 1000;

    fn rule(&mut self, rule: &Rule) -> Result<()> {
        let position = self.position;
        let listed =
            Evaluator::new(position).for_each_passing(&rule.loops, &rule.guard, &mut |at| {
                match &rule.action {
                    Action::Move(assigns) => self.assign(assigns, at)?,
                    Action::Split(parts) => self.split(parts, at)?,
                    Action::Lower {
                        least,
                        most,
                        heaps,
                        by,
                    } => self.lower((least, most), heaps, by.as_ref(), at)?,
                }
                Ok(true)
            });
        listed.map(drop).map_err(|fault| match fault {
            Fault::Failed(error) => error,
            _ => Error::invalid(format!(
                "{fault}, at {} in {}",
                show_position(position),
                rule.source
            )),
        })
    }

    fn assign(&mut self, assigns: &[Assign], at: &mut Evaluator) -> Result<(), Fault> {
        self.option.clear();
        self.option.extend(self.position);
        let mut changed = Vec::with_capacity(assigns.len());
        for assign in assigns {
            let heap = heap_number(&at.number(&assign.heap)?);
            if changed.contains(&heap) {
                return Err(Undefined("a move changes one heap twice").into());
            }
            changed.push(heap);
            match size(&at.number(&assign.value)?)? {
                Some(size) => self.option[heap] = size,
                None => return Ok(()),
            }
        }
        self.offer()
    }

    fn split(&mut self, parts: &[Expr], at: &mut Evaluator) -> Result<(), Fault> {
        self.option.clear();
        for part in parts {
            match size(&at.number(part)?)? {
                Some(0) if self.rules.heaps == 1 => {}
                Some(size) => self.option.push(size),
                None => return Ok(()),
            }
        }
        // With every part gone, heap 0 is what is left.
        if self.option.is_empty() {
            self.option.push(0);
        }
        self.offer()
    }

    fn lower(
        &mut self,
        count: (&Expr, &Expr),
        heaps: &Items,
        by: Option<&Expr>,
        at: &mut Evaluator,
    ) -> Result<(), Fault> {
        let mut count_of =
            |bound| size(&at.number(bound)?).map(|count| count.unwrap_or(0) as usize);
        let (least, most) = (count_of(count.0)?, count_of(count.1)?);
        let by = by.map(|by| at.number(by)).transpose()?;
        let mut choices = Vec::new();
        for heap in at.list(heaps)?.iter().map(heap_number) {
            let now = self.position[heap];
            let sizes = match &by {
                None => 0..now,
                Some(by) => {
                    size(&Number::from(now).minus(by)?)?.map_or(0..0, |size| size..size + 1)
                }
            };
            choices.extend((!sizes.is_empty()).then_some((heap, sizes)));
        }
        choices.sort_by_key(|(heap, _)| *heap);
        choices.dedup();
        if most.min(choices.len()) > Self::MOST_LOWERED {
            return Err(Undefined("a move lowers more than the limit of 1000 heaps").into());
        }
        self.option.clear();
        self.option.extend(self.position);
        self.choose(&choices, least, most)
    }

    /// Offers every way to lower from `least` to `most` more heaps, each to one of its sizes.
    fn choose(
        &mut self,
        choices: &[(usize, std::ops::Range<u64>)],
        least: usize,
        most: usize,
    ) -> Result<(), Fault> {
        if least == 0 {
            self.offer()?;
        }
        for (place, (heap, sizes)) in choices.iter().enumerate() {
            if most == 0 || least > most || choices.len() - place < least {
                break;
            }
            for size in sizes.clone() {
                self.option[*heap] = size;
                self.choose(&choices[place + 1..], least.saturating_sub(1), most - 1)?;
            }
            self.option[*heap] = self.position[*heap];
        }
        Ok(())
    }

    fn offer(&mut self) -> Result<(), Fault> {
        let option = self.rules.sorted(&self.option);
        if *option == *self.position && !self.rules.loopy {
            return Ok(());
        }
        for part in option.chunks(self.rules.heaps) {
            if !self.rules.exists(part)? {
                return Ok(());
            }
        }
        Ok((self.visit)(&option)?)
    }
}

/// Binding has made sure that this is the number of a coordinate.
fn heap_number(number: &Number) -> usize {
    number.as_u64().unwrap_or_default() as usize
}

/// The size of a heap, or nothing if it would be negative.
fn size(number: &Number) -> Result<Option<u64>, Fault> {
    match number.as_i64() {
        _ if number.sign().is_lt() => Ok(None),
        Some(size) => Ok(Some(size as u64)),
        None if number.is_integer() => {
            Err(Undefined("a move makes a heap larger than the limit of 2^63").into())
        }
        None => Err(Undefined(
            "a move needs an integer and gets a fraction or an irrational (`//` rounds down)",
        )
        .into()),
    }
}
