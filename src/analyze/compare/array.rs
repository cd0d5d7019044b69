//! A plain numpy array, as the text that `savetxt` would make of it.

use std::fmt::Write;

use crate::error::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// An array of more than two axes gets a row for each entry, with its indices first.
pub(super) fn text(file: &[u8], limit: u64) -> Result<String> {
    let array = Array::parse(file).ok_or_else(|| {
        Error::invalid(
            "it is cut short, or is a numpy array of something other than numbers or booleans",
        )
    })?;
    let (mut text, mut at) = (String::new(), vec![0; array.shape.len()]);
    for rank in 0..array.data.len() / array.size {
        let mut rest = rank;
        for (x, length) in at.iter_mut().zip(&array.shape).rev() {
            (*x, rest) = (rest % length, rest / length);
        }
        if at.len() > 2 {
            at.iter().for_each(|x| _ = write!(text, "{x},"));
        }
        let axes = at.iter().zip(&array.shape);
        let transposed = axes.rfold(0, |place, (x, length)| place * length + x);
        array.write(if array.by_columns { transposed } else { rank }, &mut text);
        let goes_on = at.len() == 2 && at[1] + 1 < array.shape[1];
        text.push(if goes_on { ',' } else { '\n' });
        if text.len() as u64 > limit {
            let why = format!("as text it is larger than the limit of {} MiB", limit >> 20);
            return Err(Error::limit(why));
        }
    }
    Ok(text)
}

struct Array<'a> {
    shape: Vec<usize>,
    by_columns: bool,
    big_endian: bool,
    /// numpy's letter for the kind of entry, and the bytes of each.
    kind: char,
    size: usize,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    fn parse(file: &'a [u8]) -> Option<Self> {
        let (length, rest) = file
            .get(8..)?
            .split_at_checked(if file[6] == 1 { 2 } else { 4 })?;
        let length = length
            .iter()
            .rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
        let (header, data) = rest.split_at_checked(length)?;
        let header = str::from_utf8(header).ok()?.replace(' ', "");
        let field = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);
        let shape = field("'shape':(", ')')?.split_terminator(',');
        let shape: Vec<usize> = shape.map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let descr = field("'descr':'", '\'')?;
        let (kind, size) = (descr.chars().nth(1)?, descr.get(2..)?.parse().ok()?);
        let bytes = shape
            .iter()
            .try_fold(size, |bytes: usize, it| bytes.checked_mul(*it))?;
        matches!(
            (kind, size),
            ('b', 1) | ('i' | 'u', 1 | 2 | 4 | 8) | ('f', 4 | 8)
        )
        .then_some(Self {
            by_columns: header.contains("'fortran_order':True"),
            big_endian: descr.starts_with('>'),
            data: data.get(..bytes)?,
            shape,
            kind,
            size,
        })
    }

    fn write(&self, place: usize, text: &mut String) {
        let bytes = self.data[place * self.size..][..self.size].iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.big_endian {
            bytes.fold(0, append)
        } else {
            bytes.rfold(0, append)
        };
        let spare = 64 - 8 * self.size;
        _ = match (self.kind, self.size) {
            ('b', _) => write!(text, "{}", bits != 0),
            ('u', _) => write!(text, "{bits}"),
            ('i', _) => write!(text, "{}", (bits << spare) as i64 >> spare),
            (_, 4) => write!(text, "{}", f32::from_bits(bits as u32)),
            _ => write!(text, "{}", f64::from_bits(bits)),
        };
    }
}
