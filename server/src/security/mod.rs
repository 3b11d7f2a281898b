//! Secrets and rate limits. What a key allows is decided higher up, in `access`.

pub mod rate_limit;
pub mod secret;
