//! Terms as text in the rule language.

use std::ops::Range;

use super::term::{Line, Op, Term, Unary};
use crate::game::Game;

/// How tightly a text holds together, the loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Compare,
    Bitwise,
    Sum,
    Product,
    Power,
    Atom,
}

type Text = (String, Level);

/// Writes the terms of one form, with names that the game has not taken.
pub(super) struct Printer<'a> {
    game: &'a Game,
    heaps: Vec<String>,
    var: String,
    /// Each name that was made up, and what it stands for.
    names: Vec<(String, String)>,
}

pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// A lone item has no brackets.
pub(super) fn tuple<T: ToString>(items: impl AsRef<[T]>) -> String {
    match items.as_ref() {
        [item] => item.to_string(),
        items => format!("({})", list(items.iter().map(T::to_string))),
    }
}

impl<'a> Printer<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        Self {
            game,
            heaps: game.heap_names(),
            var: String::new(),
            names: Vec::new(),
        }
    }

    /// The statements that the texts so far need.
    pub(super) fn definitions(&self) -> Vec<String> {
        let statement = |(name, text): &(String, String)| format!("let {name} = {text}");
        self.names.iter().map(statement).collect()
    }

    /// The first of `wishes` that is free, or else one with a prime.
    pub(super) fn fresh(&self, wishes: &[&str]) -> String {
        let primed = (1..).map(|primes| format!("{}{}", wishes[0], "'".repeat(primes)));
        let mut names = wishes.iter().map(ToString::to_string).chain(primed);
        let is_made = |name: &String| self.names.iter().any(|(other, _)| other == name);
        let free = names.find(|name| !self.game.defines(name) && !is_made(name));
        free.unwrap_or_default()
    }

    /// A side of `==`.
    pub(super) fn value(&mut self, term: &Term) -> String {
        self.within(term, Level::Bitwise)
    }

    /// A side of `iff`.
    pub(super) fn condition(&mut self, term: &Term) -> String {
        self.within(term, Level::Or)
    }

    /// A term in which [`Term::Var`] is called `var`.
    pub(super) fn body(&mut self, term: &Term, var: &str) -> String {
        self.inside(term, var, Level::Or)
    }

    fn inside(&mut self, term: &Term, var: &str, level: Level) -> String {
        let outer = std::mem::replace(&mut self.var, var.into());
        let text = self.within(term, level);
        self.var = outer;
        text
    }

    /// A term whose heaps are called `heaps`.
    fn renamed(&mut self, term: &Term, heaps: Vec<String>) -> String {
        let outer = std::mem::replace(&mut self.heaps, heaps);
        let text = self.within(term, Level::Or);
        self.heaps = outer;
        text
    }

    fn within(&mut self, term: &Term, level: Level) -> String {
        match self.text(term) {
            (text, own) if own < level => format!("({text})"),
            (text, _) => text,
        }
    }

    fn array(&self, heaps: &Range<usize>) -> Option<String> {
        let mut arrays = self.game.arrays().into_iter();
        arrays.find_map(|(name, own)| (own == *heaps).then_some(name))
    }

    /// These heaps as a list.
    fn items(&self, heaps: &Range<usize>) -> String {
        let listed = || format!("[{}]", list(&self.heaps[heaps.clone()]));
        self.array(heaps).unwrap_or_else(listed)
    }

    fn name(&mut self, wish: &str, text: String) -> String {
        if let Some((name, _)) = self.names.iter().find(|(_, other)| *other == text) {
            return name.clone();
        }
        let is_stated = self.game.states(&format!("let {wish} = {text}"));
        let name = if is_stated {
            wish.into()
        } else {
            self.fresh(&[wish])
        };
        self.names.push((name.clone(), text));
        name
    }

    fn item(&mut self, items: &str, index: &Term) -> Text {
        let index = self.within(&index.clone().by(Op::Add, 1), Level::Choice);
        (format!("{items}[{index}]"), Level::Atom)
    }

    fn member(&mut self, terms: &[Term], word: &str, items: &[i64]) -> Text {
        let own = tuple(Vec::from_iter(terms.iter().map(|term| self.value(term))));
        let items = list(items.chunks(terms.len()).map(tuple));
        (format!("{own} {word} [{items}]"), Level::Compare)
    }

    fn text(&mut self, term: &Term) -> Text {
        let atom = |text| (text, Level::Atom);
        match term {
            Term::Int(value) if *value < 0 => (value.to_string(), Level::Product),
            Term::Int(value) => atom(value.to_string()),
            Term::Truth(truth) => (format!("0 == {}", u8::from(!truth)), Level::Compare),
            Term::Heap(heap) => atom(self.heaps[*heap].clone()),
            Term::Var => atom(self.var.clone()),
            Term::Unary(op, a) => self.unary(*op, a),
            Term::Binary(op, a, b) => self.binary(*op, a, b),
            Term::Floor(line, t) => atom(format!("floor({})", self.line(*line, t))),
            Term::If(parts) => match &**parts {
                [test, Term::Truth(false), Term::Truth(true)] => match test {
                    Term::In(terms, items) => self.member(terms, "not in", items),
                    _ => (
                        format!("not {}", self.within(test, Level::Atom)),
                        Level::And,
                    ),
                },
                [test, yes, no] => {
                    let (yes, test) = (self.condition(yes), self.condition(test));
                    let text = format!("{yes} if {test} else {}", self.text(no).0);
                    (text, Level::Choice)
                }
            },
            Term::Item(items, index) => self.item(&format!("[{}]", list(items)), index),
            Term::In(terms, items) => self.member(terms, "in", items),
            Term::Fold(op, heaps, body) => self.fold(*op, heaps, body),
            Term::Pairs(count, body) => {
                let (x, i, j) = (
                    self.items(&(0..*count)),
                    self.fresh(&["i"]),
                    self.fresh(&["j"]),
                );
                let body = self.renamed(body, vec![format!("{x}[{i}]"), format!("{x}[{j}]")]);
                atom(format!(
                    "xor({body} for {i} in 1..{count}, {j} in {i} + 1..{count})"
                ))
            }
            Term::Rotations(count, body) => {
                let (x, i) = (self.items(&(0..*count)), self.fresh(&["i", "j"]));
                let turned = (0..*count).map(|by| match by {
                    0 => format!("{x}[{i} + 1]"),
                    _ => format!("{x}[({i} + {by}) % {count} + 1]"),
                });
                let body = self.renamed(body, turned.collect());
                atom(format!("any({body} for {i} in 0..{})", count - 1))
            }
            Term::Coins(body) => {
                let (n, j) = (self.heaps[0].clone(), self.fresh(&["j", "i"]));
                let body = self.inside(body, &j, Level::Power);
                atom(format!(
                    "xor(bit({n}, {j}) * {body} for {j} in 0..bits({n}))"
                ))
            }
            Term::Columns(count, modulus) => {
                let (h, b) = (self.fresh(&["h", "u"]), self.fresh(&["b", "j"]));
                let largest = self.value(&Term::fold(Op::Max, 0..*count));
                let column = format!("sum(bit({h}, {b}) for {h} in {})", self.items(&(0..*count)));
                atom(format!(
                    "all({column} % {modulus} == 0 for {b} in 0..bits({largest}))"
                ))
            }
            Term::Sorted(count, place) => atom(format!(
                "sorted({})[{}]",
                self.items(&(0..*count)),
                place + 1
            )),
            Term::Named(wish, term) => match &**term {
                Term::Item(items, index) => {
                    let lines = Vec::from_iter(items.chunks(24).map(list));
                    let name = self.name(wish, format!("[\n  {}]", lines.join(",\n  ")));
                    self.item(&name, index)
                }
                _ => {
                    let text = self.text(term).0;
                    atom(self.name(wish, text))
                }
            },
        }
    }

    fn unary(&mut self, op: Unary, a: &Term) -> Text {
        let bare = self.text(a).0;
        let text = match op {
            Unary::Square => {
                return (
                    format!("{} ** 2", self.within(a, Level::Atom)),
                    Level::Power,
                );
            }
            Unary::Power => {
                return (
                    format!("2 ** {}", self.within(a, Level::Atom)),
                    Level::Power,
                );
            }
            Unary::LowBit => return (format!("2 ** valuation({bare}, 2)"), Level::Power),
            Unary::Abs => format!("abs({bare})"),
            Unary::Isqrt => format!("isqrt({bare})"),
            Unary::Bits => format!("bits({bare})"),
            Unary::Popcount => format!("popcount({bare})"),
            Unary::Valuation(base) => format!("valuation({bare}, {base})"),
            Unary::Zeckendorf => format!("zeckendorf({bare}, 1)"),
        };
        (text, Level::Atom)
    }

    fn binary(&mut self, op: Op, a: &Term, b: &Term) -> Text {
        use Level::{And, Bitwise, Compare, Or, Power, Product, Sum};
        let (symbol, level, left, right) = match op {
            Op::Min | Op::Max | Op::Gcd => {
                let mut operands = Vec::new();
                gather(op, a, &mut operands);
                gather(op, b, &mut operands);
                let operands = list(operands.into_iter().map(|it| self.text(it).0));
                return (format!("{}({operands})", function(op)), Level::Atom);
            }
            Op::Eq | Op::Ne | Op::Lt | Op::Le => return (self.comparison(op, a, b), Compare),
            Op::Add => ("+", Sum, Sum, Sum),
            Op::Sub => ("-", Sum, Sum, Product),
            Op::Mul => ("*", Product, Product, Power),
            Op::Div => ("//", Product, Product, Power),
            Op::Mod => ("%", Product, Product, Power),
            Op::Xor => ("xor", Bitwise, Product, Product),
            Op::BitOr => ("bitor", Bitwise, Product, Product),
            Op::BitAnd => ("&", Bitwise, Product, Product),
            Op::Shr => (">>", Bitwise, Product, Product),
            Op::And => ("and", And, And, And),
            Op::Or => ("or", Or, Compare, Compare),
        };
        let mut side = |term: &Term, least| match term {
            Term::Binary(own, ..) if *own == op && matches!(op, Op::Xor | Op::Or) => {
                self.text(term).0
            }
            _ => self.within(term, least),
        };
        (
            format!("{} {symbol} {}", side(a, left), side(b, right)),
            level,
        )
    }

    fn comparison(&mut self, op: Op, a: &Term, b: &Term) -> String {
        let (left, right) = match (op, a, b) {
            // An integer is at most a number's floor if it is at most the number.
            (Op::Le, _, Term::Floor(line, t)) => (self.value(a), self.line(*line, t)),
            (Op::Lt, Term::Floor(line, t), _) => (self.line(*line, t), self.value(b)),
            _ => (self.value(a), self.value(b)),
        };
        let is_turned = matches!(a, Term::Int(_) | Term::Floor(..)) && !matches!(b, Term::Int(_));
        let (symbol, turned) = match op {
            Op::Eq => ("==", "=="),
            Op::Ne => ("!=", "!="),
            Op::Lt => ("<", ">"),
            _ => ("<=", ">="),
        };
        match is_turned {
            true => format!("{right} {turned} {left}"),
            false => format!("{left} {symbol} {right}"),
        }
    }

    fn fold(&mut self, op: Op, heaps: &Range<usize>, body: &Term) -> Text {
        let (h, array) = (self.fresh(&["h", "u"]), self.array(heaps));
        let each = format!("for {h} in {}", self.items(heaps));
        let text = match (body, array) {
            (Term::Var, Some(array)) => format!("{}({array})", function(op)),
            (Term::If(parts), _) if op == Op::Add && parts[1..] == [Term::Int(1), Term::Int(0)] => {
                format!("count({} {each})", self.body(&parts[0], &h))
            }
            (_, None) if *body == Term::Var || heaps.len() == 2 && body.cost() < 12 => {
                return self.text(&Term::written_out(op, heaps.clone(), body));
            }
            _ => format!("{}({} {each})", function(op), self.body(body, &h)),
        };
        (text, Level::Atom)
    }

    /// `slope * t + offset`.
    fn line(&mut self, line: Line, t: &Term) -> String {
        let Line {
            mut p,
            mut q,
            d,
            mut c,
            r,
            w,
        } = line;
        let mut root = format!("sqrt({d})");
        if d == 5 && (p - q) % c == 0 && 2 * q % c == 0 && p != 0 {
            (p, q, c, root) = ((p - q) / c, 2 * q / c, 1, "phi".into());
        }
        let multiple = match q.abs() {
            1 => root.clone(),
            q => format!("{q} * {root}"),
        };
        let t = self.within(t, Level::Power);
        let mut text = match (p, q) {
            (1, 1) if root == "phi" => format!("phi ** 2 * {t}"),
            (-1, 1) if root == "phi" => format!("{t} / phi"),
            (0, _) => format!("{multiple} * {t}"),
            _ if p < 0 => format!("({multiple} - {}) * {t}", -p),
            _ if q < 0 => format!("({p} - {multiple}) * {t}"),
            _ => format!("({p} + {multiple}) * {t}"),
        };
        if c > 1 {
            text += &format!(" / {c}");
        }
        if r != 0 {
            text += &format!(" {} {} / {w}", if r > 0 { '+' } else { '-' }, r.abs());
        }
        text
    }
}

fn function(op: Op) -> &'static str {
    match op {
        Op::Min => "min",
        Op::Max => "max",
        Op::Gcd => "gcd",
        Op::BitOr => "bitor",
        Op::Xor => "xor",
        Op::And => "all",
        Op::Or => "any",
        _ => "sum",
    }
}

/// The operands of a run of `op`.
fn gather<'t>(op: Op, term: &'t Term, operands: &mut Vec<&'t Term>) {
    match term {
        Term::Binary(own, a, b) if *own == op => {
            gather(op, a, operands);
            gather(op, b, operands);
        }
        _ => operands.push(term),
    }
}
