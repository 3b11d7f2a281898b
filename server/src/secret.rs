//! Room ids, keys and tokens.

use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Refusal, Role};
use subtle::ConstantTimeEq;

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// 130 bits.
const SECRET_LENGTH: usize = 26;

fn random<const LENGTH: usize>() -> String {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes.iter().map(|&byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()])).collect()
}

/// Not a secret, only unlikely to come twice: 60 bits.
pub fn room_id() -> String {
    random::<12>()
}

pub fn keys() -> Keys {
    Keys { host: random::<SECRET_LENGTH>(), edit: random::<SECRET_LENGTH>(), view: random::<SECRET_LENGTH>() }
}

/// The token that a client sent, unless it is short enough to guess, or else a new one.
pub fn token(sent: Option<String>) -> Result<String, Refusal> {
    let token = sent.unwrap_or_else(random::<SECRET_LENGTH>);
    let unfit = || Code::BadRequest.because("a token must be 16 to 128 characters long; use the one in `welcome`");
    (16..=128).contains(&token.len()).then_some(token).ok_or_else(unfit)
}

/// The role that `key` gives. How long this takes says nothing about how near a wrong key is.
pub fn role(keys: &Keys, key: &str) -> Option<Role> {
    keys.by_role().into_iter().find(|(_, known)| known.as_bytes().ct_eq(key.as_bytes()).into()).map(|(role, _)| role)
}
