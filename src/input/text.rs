//! Text, however it was saved.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Error, Remedy, Result};

/// The bytes that the encoding is told by. The detector is slow, and no game's file is longer.
const SAMPLE: usize = 1 << 20;
/// Old DOS editors end a file with it.
const CTRL_Z: char = '\x1a';

/// The text of a file of at most `limit` bytes, with `\n` ending its lines.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.within(path.display()))
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.map_err(|cause| Error::file("read", path, cause))?;
    if bytes.len() as u64 > limit {
        let (path, limit) = (path.display(), limit >> 20);
        let why = format!("{path} is larger than the limit of {limit} MiB");
        return Err(Error::limit(why));
    }
    Ok(bytes)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding(bytes).decode(bytes);
    Ok(checked(&text)?.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The lines of a stream, each as soon as it ends.
pub(crate) fn lines(input: impl Read, longest: u64) -> impl Iterator<Item = Result<String>> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    let (mut decoder, mut text, mut start) = (None, String::new(), 0);
    let (mut after_return, mut ended) = (false, false);
    let mut next = move || loop {
        if let Some(length) = text[start..].find(['\n', '\r']) {
            let (line, end) = text[start..=start + length].split_at(length);
            let completes_pair = after_return && line.is_empty() && end == "\n";
            (start, after_return) = (start + length + 1, end == "\r");
            if completes_pair {
                continue;
            }
            return Ok(Some(checked(line)?.into()));
        }
        text.drain(..std::mem::take(&mut start));
        if text.len() as u64 > longest {
            return Err(Error::limit("it is too long").advise("; raise {}", [Remedy::Memory]));
        }
        if ended {
            return Ok(None);
        }
        let bytes = input.fill_buf()?;
        let decoder = decoder.get_or_insert_with(|| encoding(bytes).new_decoder());
        ended = bytes.is_empty();
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let (_, read, _) = decoder.decode_to_string(bytes, &mut text, ended);
        input.consume(read);
        text.extend((ended && !text.is_empty()).then_some('\n'));
    };
    let at = |line: u64| move |error: Error| error.within(format_args!("line {line}"));
    (1..).map_while(move |line| next().map_err(at(line)).transpose())
}

/// A byte-order mark overrules it. Without the Western hint, `2×k` in Latin-1 is taken for Big5.
fn encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(SAMPLE)], false);
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

fn checked(text: &str) -> Result<&str> {
    if text.contains('\0') {
        return Err(Error::invalid(
            "this is not a text file, or is UTF-16 without a byte-order mark; save it as UTF-8",
        ));
    }
    Ok(text.trim_end_matches(CTRL_Z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "# misère, 2×k\n\nheaps x\n";
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 6] = [
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            b"# mis\xe8re, 2\xd7k\n\nheaps x\n".into(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes).unwrap(), text);
            // A pipe may cut a character or a line's end in two.
            for cut in 14..bytes.len() {
                let lines = lines(bytes[..cut].chain(&bytes[cut..]), 99);
                assert_eq!(
                    lines.collect::<Result<Vec<_>>>().unwrap().join("\n") + "\n",
                    text
                );
            }
        }
        assert!(decode(&utf16(text, u16::to_le_bytes)).is_err());
        assert!(decode(b"\x93NUMPY\x01\x00 and so on").is_err());
    }
}
