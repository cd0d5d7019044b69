//! Chains of operations on one operand, such as `floor(phi * abs(_))`. A costly chain on an operand
//! of small range is tabulated when it is compiled, and along a row it then costs a copy.

use std::array;

use super::builder::{Builder, Int, Value};
use super::code::{Flag, Input, Instr, Integers, Op};
use super::compile::Compiler;

use super::{Batch, Feed, LANES, Mask, machine};
use crate::compile::lowering::Lowering;
use crate::formula::{Binary, Expr, Unary};
use crate::simd::Level;

/// A longer table would not stay in the cache.
const LONGEST: i128 = 1 << 18;
/// Bounds the time of compiling, and the memory.
const MOST_TABLES: usize = 32;
/// A table pays if the board has this many positions for each of its entries.
const LEAST_USES: i128 = 16;

/// The one operand of an operation whose others are constants.
fn operand(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Unary(_, x) => Some(x),
        Expr::Binary(_, x, y) if matches!(**y, Expr::Const(_)) => Some(x),
        Expr::Binary(_, x, y) if matches!(**x, Expr::Const(_)) => Some(y),
        _ => None,
    }
}

/// Applies the links of a chain, which are listed from the outermost, to `x`.
fn apply(out: &mut Builder, links: &[&Expr], x: Value) -> Value {
    links.iter().rfold(x, |x, link| match link {
        Expr::Unary(op, _) => out.unary(*op, x),
        Expr::Binary(op, _, right) if let Expr::Const(right) = &**right => {
            let right = out.number(right);
            out.binary(*op, x, right)
        }
        Expr::Binary(op, left, _) if let Expr::Const(left) = &**left => {
            let left = out.number(left);
            out.binary(*op, left, x)
        }
        _ => x,
    })
}

impl Compiler<'_> {
    /// A unary or binary operation.
    pub(super) fn operation(&mut self, expr: &Expr) -> Value {
        let (mut links, mut core) = (Vec::new(), expr);
        while let Some(inner) = operand(core) {
            links.push(std::mem::replace(&mut core, inner));
        }
        let x = match core {
            Expr::Binary(op, x, y) => {
                let (x, y) = (self.number(x), self.number(y));
                self.out.binary(*op, x, y)
            }
            _ => self.number(core),
        };
        self.tabulated(&links, x)
            .unwrap_or_else(|| apply(&mut self.out, &links, x))
    }

    fn tabulated(&mut self, links: &[&Expr], x: Value) -> Option<Value> {
        let sizes = self.domain.max.iter().map(|&max| i128::from(max) + 1);
        let worthwhile = 2..=LONGEST.min(sizes.fold(1, i128::saturating_mul) / LEAST_USES);
        if !x.is_integer()
            || !worthwhile.contains(&(x.a.hi - x.a.lo + 1))
            || self.tabulations == MOST_TABLES
        {
            return None;
        }
        let (mut scratch, result) = compiled_alone(links, x.a)?;
        self.tabulations += 1;
        let result = scratch.bounded(result, i32::MAX.into());
        let entries = run_over_range(&scratch, result, (x.a.hi - x.a.lo + 1) as usize)?;

        let (lo, hi) = (*entries.iter().min()?, *entries.iter().max()?);
        let tables = &mut self.out.code.tables;
        let table = tables
            .iter()
            .position(|known| *known == entries)
            .unwrap_or_else(|| {
                tables.push(entries);
                tables.len() - 1
            });
        let entry = Integers::Entry {
            table,
            index: x.a.reg,
            first: x.a.lo,
        };
        let entry = self.out.fill(entry, lo.into(), hi.into());
        Some(self.out.value(entry))
    }
}

/// Code for the chain at `range.lo` plus the first heap, if it is costly and gives integers.
fn compiled_alone(links: &[&Expr], range: Int) -> Option<(Builder, Int)> {
    let mut out = Builder::new();
    let (first, offset) = (
        out.constant(range.lo),
        out.input(Input::Heap(0), 0, range.hi - range.lo),
    );
    let x = out.int(Binary::Add, offset, first);
    let x = out.value(x);
    let result = apply(&mut out, links, x);
    let is_costly = |instr: &Instr| match instr {
        Instr::Fill(_, Integers::Op(op, ..)) => {
            matches!(
                op,
                Op::Root(_) | Op::Unary(Unary::Isqrt) | Op::Binary(Binary::FloorDiv | Binary::Mod)
            )
        }
        other => matches!(other, Instr::Fill(_, Integers::Call { .. })),
    };
    (result.is_integer() && out.code.instrs.iter().any(is_costly)).then_some((out, result.a))
}

/// The result for each first heap below `count`, unless one is deferred.
fn run_over_range(compiled: &Builder, result: Int, count: usize) -> Option<Vec<i32>> {
    let mut machine = machine::for_code(&compiled.code, Level::Portable);
    let steps: [u32; LANES] = array::from_fn(|lane| lane as u32);
    let (mut entries, mut values) = (Vec::with_capacity(count), [0; LANES]);
    for first in (0..count).step_by(LANES) {
        let len = LANES.min(count - first);
        machine
            .run(
                &Batch::of_heaps(len, &[Feed::Raised(first as u64, 1, &steps)]),
                None,
                &|| Ok(()),
            )
            .ok()?;
        if !machine.flag(Flag::DEFERRED).is_empty() {
            return None;
        }
        machine.read(result.reg, &Mask::ALL, &mut values);
        entries.extend(values[..len].iter().map(|&value| value as i32));
    }
    Some(entries)
}
