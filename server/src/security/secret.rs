//! Ids, keys, tokens and class codes.

use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Refusal, Role};
use subtle::ConstantTimeEq;

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// No vowels, so that no word comes up, and nothing that is easily misread from the back of a room.
const CODE_ALPHABET: &[u8; 27] = b"23456789BCDFGHJKMNPQRSTVWXZ";
const ID_LENGTH: usize = 12;
/// 130 bits.
const SECRET_LENGTH: usize = 26;

fn random<const LENGTH: usize>(alphabet: &[u8]) -> String {
    let mut pairs = [[0; 2]; LENGTH];
    getrandom::fill(pairs.as_flattened_mut()).expect("the system has a source of randomness");
    pairs.iter().map(|&pair| char::from(alphabet[usize::from(u16::from_le_bytes(pair)) % alphabet.len()])).collect()
}

/// A random id of 60 bits. It is unique in practice, but not secret.
pub fn id() -> String {
    random::<ID_LENGTH>(ALPHABET)
}

/// Whether `text` has the form of an [`id`]. Anything else need not be looked up.
pub fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|byte| ALPHABET.contains(&byte))
}

pub fn key() -> String {
    random::<SECRET_LENGTH>(ALPHABET)
}

/// What pupils type to join a class: one of 387 million.
pub fn code() -> String {
    random::<6>(CODE_ALPHABET)
}

/// A number from 0 up to 1.
pub fn fraction() -> f64 {
    (getrandom::u64().expect("the system has a source of randomness") >> 11) as f64 / (1_u64 << 53) as f64
}

pub fn keys() -> Keys {
    Keys { host: key(), edit: key(), view: key() }
}

/// The member token that a client sent, or a new one if it sent none. One that is short enough to guess is refused.
pub fn token(sent: Option<String>) -> Result<String, Refusal> {
    let token = sent.unwrap_or_else(key);
    let invalid = || Code::BadRequest.because("a token must be 16 to 128 characters long; use the one in `welcome`");
    (16..=128).contains(&token.len()).then_some(token).ok_or_else(invalid)
}

/// Compares keys in constant time.
pub fn is_same(known: &str, key: &str) -> bool {
    known.as_bytes().ct_eq(key.as_bytes()).into()
}

/// The role that `key` gives.
pub fn role(keys: &Keys, key: &str) -> Option<Role> {
    keys.by_role().into_iter().find(|(_, known)| is_same(known, key)).map(|(role, _)| role)
}

/// The operator's key.
#[derive(Clone)]
pub struct AdminKey(String);

impl AdminKey {
    pub(crate) fn is(&self, key: &str) -> bool {
        is_same(&self.0, key)
    }
}

impl std::str::FromStr for AdminKey {
    type Err = &'static str;

    fn from_str(key: &str) -> Result<Self, Self::Err> {
        let fits = key.len() >= 16 && key.bytes().all(|byte| byte.is_ascii_graphic());
        fits.then(|| Self(key.into())).ok_or("the admin key must be 16 or more letters, digits and signs of ASCII")
    }
}

// Written by hand, so that the key cannot reach a log through `{:?}`.
impl std::fmt::Debug for AdminKey {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("AdminKey").finish_non_exhaustive()
    }
}
