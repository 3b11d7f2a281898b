//! From text to numbered lines, and from a line to its words.

use std::sync::LazyLock;

use crate::{Kind, ObjectKind};

/// The names of the objects' properties that take a text.
static TEXT_PROPERTIES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let properties = ObjectKind::ALL.iter().flat_map(|kind| kind.properties());
    properties.filter(|property| matches!(property.kind, Kind::Text { .. })).map(|property| property.name).collect()
});

/// No record has this many words, so a longer line is not split further.
const MOST_WORDS: usize = 128;

/// The lines that are not blank, trimmed and numbered from 1 as an editor would, whichever line ends they have.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .split('\n')
        .map(|line| line.trim_end_matches('\r'))
        .flat_map(|line| line.splitn(if is_tidy(line) { 1 } else { usize::MAX }, ['\r', '\u{85}', '\u{2028}']));
    (1..).zip(lines.map(|line| line.trim_matches(is_space))).filter(|(_, line)| !line.is_empty())
}

/// Whether `line` has only letters, digits, signs, points and spaces. Nearly all do, and need none of the care below.
fn is_tidy(line: &str) -> bool {
    let tidy =
        |byte: u8| byte.is_ascii_alphanumeric() | (byte == b' ') | (byte == b'.') | (byte == b'-') | (byte == b'+');
    line.bytes().fold(true, |all, byte| all & tidy(byte))
}

/// White space, with the invisible characters that editors leave behind: NUL, Ctrl-Z, zero-width ones and marks.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\x1a' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Fills `words` with those of `line`, up to any comment. Semicolons and quotes, as spreadsheets write them, count as
/// spaces. So do commas, unless they could be part of a number. An object's text is one word, with its quotes.
pub fn split<'a>(line: &'a str, words: &mut Vec<&'a str>) {
    words.clear();
    if is_tidy(line) {
        return words.extend(line.split_ascii_whitespace().take(MOST_WORDS));
    }
    let mut rest = line;
    while let Some((before, text, after)) =
        first_text(rest).filter(|_| line.starts_with('+') && words.len() < MOST_WORDS)
    {
        split_plain(before, words);
        words.push(text);
        rest = after;
    }
    split_plain(rest, words);
}

/// What stands before an object's first quoted text, the text with its quotes, and the rest. A text is the value of a
/// property that takes one, and is written as in JSON.
fn first_text(line: &str) -> Option<(&str, &str, &str)> {
    let follows_its_name = |before: &str| {
        let name = before.trim_end_matches(is_space).rsplit(is_space).next().unwrap_or_default();
        TEXT_PROPERTIES.iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    let is_start = |&at: &usize| line[..at].ends_with(is_space) && follows_its_name(&line[..at]);
    let (before, rest) = line.split_at(line.match_indices('"').map(|(at, _)| at).find(is_start)?);
    if before.contains('#') || before.contains("//") {
        return None;
    }
    let mut is_escaped = false;
    let closes = |byte: u8| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    let (text, after) = rest.split_at(rest.bytes().skip(1).position(closes).map_or(rest.len(), |at| at + 2));
    Some((before, text, after))
}

/// Adds the words of a part of a line that has no text in it.
fn split_plain<'a>(line: &'a str, words: &mut Vec<&'a str>) {
    let line = line.split('#').next().unwrap_or_default();
    let line = line.split("//").next().unwrap_or_default();
    let after_keyword = line.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '"');
    let comma_separated = after_keyword.starts_with(',') && !after_keyword.starts_with(", ");
    for (index, part) in line.split('"').enumerate() {
        let commas_part = comma_separated && index % 2 == 0;
        let parts = part.split(|c| is_space(c) || c == ';' || (commas_part && c == ','));
        let room = MOST_WORDS.saturating_sub(words.len());
        words.extend(parts.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty()).take(room));
    }
}
