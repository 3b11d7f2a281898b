//! Mutual authentication of nodes, by HMAC with a secret from the database that never crosses the network between them.
//! Before each request the caller sends a greeting, which is a signed nonce. The answer signs that greeting and sets a
//! challenge. The request then signs the challenge, which is valid once.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use sha2::Sha256;

use crate::security::secret;

/// How long a challenge is good for.
const CHALLENGE_LIFETIME: Duration = Duration::from_secs(30);

pub struct NodeAuth {
    key: Hmac<Sha256>,
    node: String,
    challenges: Mutex<HashMap<String, Instant>>,
}

impl NodeAuth {
    pub fn new(secret: &str, node: &str) -> Self {
        let key = Hmac::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
        Self { key, node: node.into(), challenges: Mutex::default() }
    }

    /// `payload`, and then a signature that also covers `context`.
    fn sign(&self, payload: &str, context: &[&str]) -> String {
        let signature = self.key.clone().chain_update(format!("{context:?} {payload}")).finalize().into_bytes();
        format!("{payload} {}", BASE64_STANDARD.encode(signature))
    }

    fn verify<'a>(&self, signed: &'a str, context: &[&str]) -> Option<&'a str> {
        let (payload, _) = signed.rsplit_once(' ')?;
        secret::is_same(&self.sign(payload, context), signed).then_some(payload)
    }

    pub fn greeting(&self, to: &str) -> String {
        self.sign(&secret::key(), &["greeting", to])
    }

    /// `None` unless `greeting` is from a node, and meant for this one.
    pub fn answer(&self, greeting: &str) -> Option<String> {
        self.verify(greeting, &["greeting", &self.node])?;
        let challenge = secret::key();
        let mut open = self.challenges.lock();
        open.retain(|_, set_at| set_at.elapsed() < CHALLENGE_LIFETIME);
        open.insert(challenge.clone(), Instant::now());
        Some(self.sign(&challenge, &["answer", greeting]))
    }

    /// The challenge in `answer`, if that is a node's answer to `greeting`.
    pub fn challenge<'a>(&self, answer: &'a str, greeting: &str) -> Option<&'a str> {
        self.verify(answer, &["answer", greeting])
    }

    /// Signs a request, and the address of the `client` that it came from.
    pub fn sign_request(&self, challenge: &str, client: SocketAddr, method: &str, path: &str) -> String {
        self.sign(&format!("{challenge} {client}"), &["request", method, path])
    }

    /// Returns the client's address if a node signed this request, and uses up the challenge.
    pub fn verify_request(&self, signed: &str, method: &str, path: &str) -> Option<SocketAddr> {
        let (challenge, client) = self.verify(signed, &["request", method, path])?.split_once(' ')?;
        self.challenges.lock().remove(challenge)?;
        client.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_node_gets_a_request_through_and_only_once() {
        let [caller, callee, outsider] =
            [("s", "a"), ("s", "b"), ("t", "b")].map(|(key, node)| NodeAuth::new(key, node));
        assert_eq!([callee.answer(&outsider.greeting("b")), callee.answer(&caller.greeting("c"))], [None, None]);
        let greeting = caller.greeting("b");
        let client = "10.0.0.1:2".parse().unwrap();
        let answer = callee.answer(&greeting).unwrap();
        assert_eq!(caller.challenge(&answer, &caller.greeting("b")), None, "an answer to another greeting");
        assert_eq!(caller.challenge(&outsider.sign("x", &["answer", &greeting]), &greeting), None);

        let challenge = caller.challenge(&answer, &greeting).unwrap();
        let signed = caller.sign_request(challenge, client, "GET", "/a");
        assert_eq!(callee.verify_request(&outsider.sign_request(challenge, client, "GET", "/a"), "GET", "/a"), None);
        assert_eq!(callee.verify_request(&signed.replace("10.0.0.1", "10.0.0.2"), "GET", "/a"), None);
        assert_eq!(callee.verify_request(&signed, "PUT", "/a"), None);
        assert_eq!([(); 2].map(|()| callee.verify_request(&signed, "GET", "/a")), [Some(client), None]);
    }
}
