//! What one cell of a spreadsheet says.

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    /// Empty, or a mark for a missing value.
    Blank,
    /// A natural number; `u64::MAX` for any that is larger.
    Natural(u64),
    /// The letter `P` or `N`.
    IsP(bool),
    Truth(bool),
    /// It stands where a number would, but is no natural number, for this reason.
    Misfit(&'static str),
    Text,
}

const NOT_WHOLE: &str = "is not a whole number";
const POINT: &str = "is not a whole number; if the point groups thousands, take it out";
const AMBIGUOUS: &str =
    "could be a number of thousands or have three decimals; write it with digits alone";

/// Refuses `1.000`, which a formula would take for 1.
pub(crate) fn ensure_one_meaning(text: &str) -> Result<()> {
    if Cell::read(text) == Cell::Misfit(AMBIGUOUS) {
        return Err(Error::invalid(format!("`{}` {AMBIGUOUS}", text.trim())));
    }
    Ok(())
}

/// Spaces and quotes that spreadsheets and typing leave around a cell.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}' | '\u{200b}')
    })
}

/// Whether `text` begins with a spreadsheet's error, in any language, such as `#DIV/0!`.
pub(super) fn is_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|name| {
        let end = name.trim_start_matches(|c: char| c.is_uppercase() || "/0¡¿".contains(c));
        let is_missing = ["N/A", "NV"].contains(&&name[..name.len() - end.len()]);
        is_missing || end.len() < name.len() && end.starts_with(['!', '?'])
    })
}

impl Cell {
    pub(crate) fn read(text: &str) -> Self {
        if let Ok(number) = text.parse() {
            return Self::Natural(number);
        }
        // `="12"` is how a spreadsheet is told to leave a number alone.
        let text = trimmed(trimmed(text).trim_start_matches('='));
        let unsigned = text.trim_start_matches(['+', '-', '−', '*']);
        let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        match text {
            "" | "-" | "." | "?" | "–" | "—" | "..." | "…" => Self::Blank,
            _ if is(&["NA", "N/A", "#N/A", "#NV", "NaN", "null", "None"]) => Self::Blank,
            _ if is(&["P", "N"]) => Self::IsP(is(&["P"])),
            _ if is(&["true", "false"]) => Self::Truth(is(&["true"])),
            _ if is_error(text) => Self::Misfit("is a spreadsheet's error, and no number"),
            _ if !unsigned.starts_with(|c: char| c.is_ascii_digit()) => Self::Text,
            _ if text.starts_with(['-', '−']) => Self::Misfit("is negative"),
            _ => natural(unsigned).map_or_else(Self::Misfit, Self::Natural),
        }
    }

    pub(crate) fn is_value(self) -> bool {
        matches!(self, Self::Natural(_) | Self::IsP(_) | Self::Truth(_))
    }

    /// Whether it is data, sound or not, that no header has. `n` may be a name.
    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Natural(_) | Self::Truth(_) | Self::Misfit(_))
    }
}

/// A whole number written with grouped digits, a fraction of zeros or an exponent.
fn natural(text: &str) -> Result<u64, &'static str> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let shift = usize::from(exponent.parse::<u8>().or(Err(NOT_WHOLE))?);
    let point = mantissa.matches(['.', ',']).next_back().unwrap_or(".");
    let (whole, fraction) = match mantissa.split_once(point) {
        Some((whole, rest)) if ungrouped(text).is_none() => (whole, rest.trim_end_matches('0')),
        Some((_, "000")) => return Err(AMBIGUOUS),
        Some((_, rest)) if point == "." && rest.len() == 3 => return Err(POINT),
        _ => (mantissa, ""),
    };
    let whole = ungrouped(whole).unwrap_or_else(|| whole.into());
    let digits = format!("{whole}{fraction:0<shift$}");
    if fraction.len() > shift || !digits.bytes().all(|it| it.is_ascii_digit()) {
        return Err(NOT_WHOLE);
    }
    Ok(digits.parse().unwrap_or(u64::MAX))
}

/// The digits alone, if they stand in threes with one kind of mark between them.
fn ungrouped(text: &str) -> Option<String> {
    let mark = text.chars().find(|it| !it.is_ascii_digit())?;
    let (first, rest) = text.split_once(mark)?;
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
    let is_mark = ",._'’".contains(mark) || mark.is_whitespace();
    (is_mark && first.len() <= 3 && !first.starts_with('0') && rest.split(mark).all(is_group))
        .then(|| text.replace(mark, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_however_they_are_dressed() {
        let forms = [
            "1234",
            " 1234\u{a0}",
            "+1234",
            "001234",
            "1234.0",
            "1234,00",
            "1,234",
            "1 234",
            "1'234",
            "1,234.00",
            "1.234,00",
            "1.234E+03",
            "=\"1234\"",
            "*1234",
        ];
        for form in forms {
            assert_eq!(Cell::read(form), Cell::Natural(1234), "{form}");
        }
        assert_eq!(Cell::read("1.000.000"), Cell::Natural(1_000_000));
        assert_eq!(Cell::read("0.000"), Cell::Natural(0));
        for form in [
            "1.234",
            "1,000",
            "1.000",
            "1.5",
            "12,34",
            "-3",
            "1 2",
            "3x",
            "1e-3",
            "1.25e1",
            "2024-01-05",
            "1,234,0",
            "1,234 000",
        ] {
            assert!(matches!(Cell::read(form), Cell::Misfit(_)), "{form}");
        }
    }
}
