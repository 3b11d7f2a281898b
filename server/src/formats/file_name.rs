//! The names of downloads.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
/// File systems allow 255 bytes, and a browser may add a number to the name.
const LONGEST_STEM: usize = 200;

/// The parameters of a `Content-Disposition` that name a file after `title`: one in ASCII, and one that keeps any
/// script, which browsers prefer (RFC 6266).
pub fn parameters(title: &str, ending: &str) -> String {
    let ascii = stem(title, |character| character.is_ascii_alphanumeric());
    let full = stem(title, is_in_a_word);
    format!("filename=\"{ascii}.{ending}\"; filename*=UTF-8''{}.{ending}", utf8_percent_encode(&full, ESCAPED))
}

/// Beyond ASCII this keeps all but spaces, controls and general punctuation, so that combining marks stay with their
/// letters. Those that reorder text go, since they could disguise the ending.
fn is_in_a_word(character: char) -> bool {
    let is_punctuation = matches!(character, '\u{61c}' | '\u{2000}'..='\u{206f}' | '\u{feff}');
    character.is_alphanumeric()
        || !(character.is_ascii() || character.is_whitespace() || character.is_control() || is_punctuation)
}

/// The words of `title`, in lower case and joined by hyphens.
fn stem(title: &str, is_kept: fn(char) -> bool) -> String {
    let words: Vec<_> = title.split(|character| !is_kept(character)).filter(|word| !word.is_empty()).collect();
    let mut stem = if words.is_empty() { "scene".into() } else { words.join("-").to_lowercase() };
    stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
    stem
}
