//! From text to numbered lines, and from a line to its words.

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
/// spaces. So do commas, unless they could be part of a number.
pub fn split<'a>(line: &'a str, words: &mut Vec<&'a str>) {
    words.clear();
    if is_tidy(line) {
        return words.extend(line.split_ascii_whitespace().take(MOST_WORDS));
    }
    let line = line.split('#').next().unwrap_or_default();
    let line = line.split("//").next().unwrap_or_default();
    let after_keyword = line.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '"');
    let comma_separated = after_keyword.starts_with(',') && !after_keyword.starts_with(", ");
    for (index, part) in line.split('"').enumerate() {
        let commas_part = comma_separated && index % 2 == 0;
        let parts = part.split(|c| is_space(c) || c == ';' || (commas_part && c == ','));
        let room = MOST_WORDS - words.len();
        words.extend(parts.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty()).take(room));
    }
}
