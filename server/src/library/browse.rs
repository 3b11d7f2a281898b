//! Lists the library as people look through it. The databases' own collations differ, and neither knows that "Bridge 2"
//! comes before "Bridge 10", so the order is worked out here.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Deserialize;
use springroom_protocol::{Code, Refusal, SceneList};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use utoipa::ToSchema;

use super::{Library, fold_case, terms_of};

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// By name, whatever its case and accents, with numbers by their value.
    Alphabetical,
    /// The last to be saved comes first.
    Newest,
}

/// A part of a name. Of two numbers with no leading zeros, the longer is the greater.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Number { length: usize, digits: Vec<u8> },
    Text(Vec<u8>),
}

/// A scene's place in the list. No two scenes have the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    saved: Reverse<i64>,
    pieces: Vec<Piece>,
    name: String,
}

impl Rank {
    fn new(saved: i64, name: &str) -> Self {
        let piece = |run: &[u8]| {
            if !run[0].is_ascii_digit() {
                return Piece::Text(run.to_vec());
            }
            let digits: Vec<_> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            Piece::Number { length: digits.len(), digits }
        };
        let letters = unaccented(&fold_case(name)).into_bytes();
        let pieces = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(piece).collect();
        Self { saved: Reverse(saved), pieces, name: name.to_owned() }
    }

    /// It holds the whole rank, so the next page does not depend on the scene still being there.
    fn cursor(&self) -> String {
        format!("{}/{}", self.saved.0, self.name)
    }

    fn of_cursor(cursor: &str) -> Result<Self, Refusal> {
        let rank = cursor.split_once('/').and_then(|(saved, name)| Some(Self::new(saved.parse().ok()?, name)));
        rank.ok_or_else(|| Code::BadValue.because("`after` must be the `next` of a page in the same `order`"))
    }
}

/// Drops accents and apostrophes, as the gallery's search does.
fn unaccented(text: &str) -> String {
    if text.is_ascii() {
        return text.replace('\'', "");
    }
    text.nfd().filter(|&letter| !is_combining_mark(letter) && !matches!(letter, '\'' | '’')).collect()
}

impl Library {
    /// As `list`, but in `order`, and the search ignores accents and apostrophes. It holds one page at a time.
    pub async fn browse(&self, search: &str, order: Order, after: &str, count: usize) -> Result<SceneList, Refusal> {
        let terms: Vec<_> = terms_of(search)?.iter().map(|term| unaccented(term)).collect();
        let after = (!after.is_empty()).then(|| Rank::of_cursor(after)).transpose()?;
        let (mut page, mut more) = (BTreeMap::new(), false);
        let scan = self.store.scan_library(|scene, words| {
            let words = if terms.is_empty() { words } else { unaccented(&words) };
            if !terms.iter().all(|term| words.contains(term)) {
                return;
            }
            let rank = Rank::new(if matches!(order, Order::Newest) { scene.updated } else { 0 }, &scene.name);
            if after.as_ref().is_none_or(|after| rank > *after) {
                page.insert(rank, scene);
            }
            if page.len() > count {
                page.pop_last();
                more = true;
            }
        });
        scan.await?;
        let next = page.last_key_value().filter(|_| more).map(|(rank, _)| rank.cursor());
        Ok(SceneList { scenes: page.into_values().collect(), next })
    }
}
