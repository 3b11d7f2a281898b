//! Reading a number as a pupil types it: "1,73", "−1.2e3", "1 234.5", "6.7 × 10^-3" or "25 cm".

use springroom_protocol::{Code, Conversion, Refusal, excerpt};

use crate::classes::units::Unit;

/// In characters.
const LONGEST: usize = 100;
/// The zero of each script's digits, from Arabic to Khmer. The other nine follow it.
const ZEROS: [u32; 16] =
    [0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20, 0x1040, 0x17e0];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";

/// The number in `typed`, in the question's `unit`. It may be followed by that unit, or by another of the same kind.
pub fn read(typed: &str, unit: &str) -> Result<f64, Refusal> {
    if typed.chars().nth(LONGEST).is_some() {
        return Err(Code::Limit.because(format!("a number may be at most {LONGEST} characters long")));
    }
    let refuse = |cause: &str| Code::BadValue.because(format!("`{}` {cause}", excerpt(typed.trim())));
    let [text, wanted] = [typed, unit].map(|text| text.chars().map(plain).collect::<String>());
    let (text, wanted) = (text.trim_start_matches([' ', '=', '≈', '~']).trim_end(), wanted.trim());
    // The unit comes off first, as one such as `1/s` would pass for more digits.
    let is_apart = |rest: &&str| rest.ends_with(' ') || !wanted.starts_with(|c: char| c.is_ascii_digit());
    let bare = text.strip_suffix(wanted).filter(is_apart).and_then(|rest| split(rest).ok());
    let (number, given) = bare.filter(|(_, rest)| rest.is_empty()).map_or_else(|| split(text), Ok).map_err(refuse)?;
    let units = Unit::parse(given).zip(Unit::parse(wanted)).filter(|(from, to)| from.dimensions == to.dimensions);
    let number = match units {
        _ if given.is_empty() => Some(number),
        _ if given.contains(|c: char| c.is_ascii_digit()) && !given.contains(char::is_alphabetic) => {
            return Err(refuse("is not one number; work it out, and type the result"));
        }
        _ if wanted.is_empty() => return Err(refuse("has more than a number; this question takes no unit")),
        Some((from, to)) => Conversion::new(1, Some(to.factor / from.factor)).apply(number, true),
        None if given.replace(' ', "").eq_ignore_ascii_case(&wanted.replace(' ', "")) => Some(number),
        None => return Err(refuse(&format!("is not in {unit}; give the number in that unit"))),
    };
    number.filter(|number| number.is_finite()).ok_or_else(|| refuse("is too large"))
}

/// The ASCII character that another stands for. NFKC would not do, since it makes 10³ into 103.
fn plain(character: char) -> char {
    let code = u32::from(character);
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((code - 0xfee0) as u8),
        '−' | '–' | '‐' | '‑' | 'ー' => '-',
        '٫' | '。' => '.',
        '’' | '٬' => '\'',
        // Right-to-left keyboards add marks of direction.
        '\u{200e}' | '\u{200f}' | '\u{61c}' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => ZEROS.iter().find_map(|&zero| char::from_digit(code.checked_sub(zero)?, 10)).unwrap_or(character),
    }
}

/// Splits `text` after its first run of characters that `fit`.
fn run_of(text: &str, fit: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !fit(c)).unwrap_or(text.len()))
}

/// The number that `text` starts with, and what follows it. The error completes a sentence about the text.
fn split(text: &str) -> Result<(f64, &str), &'static str> {
    let not_a_number = "is not a number; type one such as 1.5 or 1,5";
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, rest) = run_of(unsigned, |c| c.is_ascii_digit() || ".,' ".contains(c));
    if !digits.contains(|c: char| c.is_ascii_digit()) {
        return Err(not_a_number);
    }
    let unclear = "could be read in more than one way; type it with one decimal mark, and none between thousands";
    let mantissa = mantissa(digits.trim()).ok_or(unclear)?;
    let (exponent, rest) = exponent(rest).unwrap_or((0, rest));
    Ok((format!("{sign}{mantissa}e{exponent}").parse().map_err(|_| not_a_number)?, rest.trim()))
}

/// `digits` with a decimal point and no other marks. The last point or comma is the decimal mark, unless it comes more
/// than once. So 1,234 is a little over one, and 1,234.5 and 1.234.567 have their thousands marked.
fn mantissa(digits: &str) -> Option<String> {
    let mark = digits.chars().rfind(|c| ".,".contains(*c)).filter(|&mark| digits.matches(mark).count() == 1);
    let (whole, fraction) = mark.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, ""));
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    let whole = whole.trim_end();
    let groups: Vec<_> = whole.split(whole.chars().find(|c| !c.is_ascii_digit()).unwrap_or(' ')).collect();
    let is_well_grouped = match groups[..] {
        // In India, the groups before the last have two digits.
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
        }
        _ => true,
    };
    let decimals: Vec<_> = fraction.split_whitespace().collect();
    let are_in_threes = decimals.iter().rev().skip(1).all(|group| group.len() == 3);
    (is_well_grouped && are_in_threes && groups.iter().chain(&decimals).all(is_digits))
        .then(|| format!("0{}.{}", groups.concat(), decimals.concat()))
}

/// The power of ten that `text` starts with, as in `e-3`, `× 10^-3` or `x10⁻³`, and what follows it.
fn exponent(text: &str) -> Option<(i32, &str)> {
    let after_ten =
        || Some(text.strip_prefix(['x', 'X', '×', '*', '·', '⋅'])?.trim_start().strip_prefix("10")?.trim_start());
    if let Some(power) = text.strip_prefix(['e', 'E']).or_else(|| after_ten()?.strip_prefix('^')) {
        let (power, rest) = run_of(power.trim_start(), |c| c.is_ascii_digit() || "+-".contains(c));
        return Some((power.parse().ok()?, rest));
    }
    let (power, rest) = run_of(after_ten()?, |c| SUPERSCRIPTS.contains(c));
    let lowered = |c| SUPERSCRIPTS.chars().zip("0123456789+-".chars()).find(|pair| pair.0 == c).map(|pair| pair.1);
    Some((power.chars().filter_map(lowered).collect::<String>().parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::read;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for (typed, unit, number) in [
            ("1,73", "", 1.73),
            ("1,732", "", 1.732),
            (" 1, 5 ", "", 1.5),
            (",5", "", 0.5),
            ("5.", "", 5.0),
            ("− 2", "", -2.0),
            ("≈ +2", "", 2.0),
            ("1.2e3", "", 1200.0),
            ("1,2 E−3", "", 0.0012),
            ("6.7 × 10^-3", "", 0.0067),
            ("2x10³ N", "N", 2000.0),
            ("－１．７３", "", -1.73),
            ("١٫٥", "", 1.5),
            ("1,234.5", "", 1234.5),
            ("1.234,5", "", 1234.5),
            ("1\u{202f}234,5", "", 1234.5),
            ("1’234", "", 1234.0),
            ("12,34,567", "", 1_234_567.0),
            ("1.234 56", "", 1.234_56),
            ("1.73s", "s", 1.73),
            ("1.73 seconds", "s", 1.73),
            ("7 cm", "m", 0.07),
            ("9.8 m/s^2", "m/s²", 9.8),
            ("20 n / m", "N/m", 20.0),
            ("30°", "°", 30.0),
            ("2 1/s", "1/s", 2.0),
            ("21/s", "1/s", 21.0),
        ] {
            assert_eq!(read(typed, unit), Ok(number), "{typed}");
        }
    }

    #[test]
    fn anything_else_is_refused_with_its_cause() {
        for (typed, unit, cause) in [
            ("soon", "", "not a number"),
            ("NaN", "", "not a number"),
            ("--1", "", "not a number"),
            ("1,2,3", "", "more than one way"),
            ("1.23,4", "", "more than one way"),
            ("1 5", "", "more than one way"),
            ("1.5 2.5", "", "more than one way"),
            ("1/2", "m", "not one number"),
            ("2 * 1", "m", "not one number"),
            ("10³", "", "no unit"),
            ("25 cm", "", "no unit"),
            ("2 kg", "m", "not in m"),
            ("1e999", "", "too large"),
            (&"1".repeat(101), "", "at most 100"),
        ] {
            let message = read(typed, unit).unwrap_err().message;
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }

    proptest! {
        #[test]
        fn no_text_gives_a_panic_or_an_infinity(typed in "([-+0-9., 'ex×^³⁻/cmsN]|10|\\PC){0,16}", unit in "[1cms/²é]{0,3}") {
            prop_assert!(read(&typed, &unit).ok().is_none_or(f64::is_finite));
        }

        #[test]
        fn every_number_reads_back_with_either_mark(number in prop::num::f64::NORMAL) {
            prop_assert_eq!(read(&format!("{number:?}"), ""), Ok(number));
            prop_assert_eq!(read(&format!("{number:?} m").replace('.', ","), "m"), Ok(number));
        }
    }
}
