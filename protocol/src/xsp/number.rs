//! Numbers as people write them. A comma is a decimal mark unless it could be grouping thousands.

use crate::excerpt;

/// The decimal marks that a file's unambiguous numbers use. They settle what `1,250` and `1.250` mean.
#[derive(Debug, Clone, Copy, Default)]
pub struct Marks {
    comma: bool,
    point: bool,
}

impl Marks {
    /// Takes note of one value in the file.
    pub fn observe(&mut self, word: &str) {
        let decimal = |mark| word.contains(mark) && !could_group(word, mark) && loosely(word).is_some();
        self.comma = self.comma || decimal(',');
        self.point = self.point || decimal('.');
    }

    /// Reads a finite number. The error says what is wrong with it.
    pub fn read(self, word: &str) -> Result<f64, String> {
        let unclear = |mark| {
            let (whole, fraction) = (word.replace(mark, ""), word.replace(mark, "."));
            let remedy = if mark == ',' { "write it without the comma" } else { "use one decimal mark in the file" };
            format!("`{word}` could be {whole} or {fraction}; {remedy}")
        };
        if could_group(word, ',') && (self.point || !self.comma) {
            return Err(unclear(','));
        }
        if self.comma && !self.point && could_group(word, '.') {
            return Err(unclear('.'));
        }
        match loosely(word) {
            Some(number) if number.is_finite() => Ok(number),
            Some(_) => Err(format!("`{}` is not a finite number", excerpt(word))),
            None => Err(format!("`{}` is not a number", excerpt(word))),
        }
    }

    /// Reads a whole number, which a spreadsheet may have written as `7.0`.
    pub fn read_whole(self, word: &str) -> Result<i64, String> {
        const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        word.parse().or_else(|_| match self.read(word)? {
            number if number.abs() >= LARGEST_EXACT => Err(format!("`{}` is too large", excerpt(word))),
            number if number.fract() != 0.0 => Err(format!("`{}` is not a whole number", excerpt(word))),
            number => Ok(number as i64),
        })
    }
}

/// The number that `word` spells, taking a comma for a point and a typographic minus for a plain one.
pub fn loosely(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.replace(',', ".").replace(['\u{2212}', '\u{2013}'], "-").parse().ok())
}

/// Whether `word` looks like `12,500`: one to three digits that do not start with 0, the mark, and three digits.
fn could_group(word: &str, mark: char) -> bool {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    word.trim_start_matches(['+', '-', '\u{2212}', '\u{2013}']).split_once(mark).is_some_and(|(head, tail)| {
        tail.len() == 3 && (1..=3).contains(&head.len()) && !head.starts_with('0') && digits(head) && digits(tail)
    })
}
