//! Rate limits.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZero;

use governor::state::keyed::HashMapStateStore;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter, clock::DefaultClock};
use springroom_protocol::{Code, Refusal};

/// Whenever the number of tracked addresses or pupils reaches a multiple of this, the idle ones are forgotten.
const MOST_KEYS: usize = 10_000;

fn at_least_one(count: u32) -> NonZero<u32> {
    NonZero::new(count).unwrap_or(NonZero::<u32>::MIN)
}

/// Counts one member's or one key's commands.
pub struct CommandRate(DefaultDirectRateLimiter, u32);

impl CommandRate {
    pub fn new(per_second: u32) -> Self {
        Self(RateLimiter::direct(Quota::per_second(at_least_one(per_second))), per_second)
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let too_fast =
            |_| Code::TooFast.because(format!("at most {} commands a second are taken (--max-command-rate)", self.1));
        self.0.check().map_err(too_fast)
    }
}

/// Counts what each pupil writes, by their class's id and their own.
pub struct AnswerRate(RateLimiter<(String, u32), HashMapStateStore<(String, u32)>, DefaultClock>, u32);

impl AnswerRate {
    pub fn new(per_minute: u32) -> Self {
        Self(RateLimiter::hashmap(Quota::per_minute(at_least_one(per_minute))), per_minute)
    }

    pub fn check(&self, class: &str, pupil: u32) -> Result<(), Refusal> {
        if self.0.len().is_multiple_of(MOST_KEYS) {
            self.0.retain_recent();
        }
        self.0.check_key(&(class.into(), pupil)).map_err(|_| {
            Code::TooFast.because(format!(
                "at most {} answers a minute are taken from one pupil (--max-answer-rate); wait a little and try again",
                self.1
            ))
        })
    }
}

/// The network that a caller is counted under: its IPv4 address, or its IPv6 /64, since one household or school has a
/// whole /64.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
        address => address,
    }
}

/// Limits, by network, requests that carry no key.
pub struct AddressRate {
    limiter: RateLimiter<IpAddr, HashMapStateStore<IpAddr>, DefaultClock>,
    per_minute: u32,
    refusal_message: String,
}

impl AddressRate {
    /// `what` names the things counted, in the plural, and `flag` is the option that sets the limit. Both go in the
    /// refusal.
    pub fn new(per_minute: u32, what: &str, flag: &str) -> Self {
        Self {
            limiter: RateLimiter::hashmap(Quota::per_minute(at_least_one(per_minute))),
            per_minute,
            refusal_message: format!(
                "more than {per_minute} {what} have come from this network in a minute ({flag}); wait a little and try again"
            ),
        }
    }

    pub fn check(&self, address: IpAddr) -> Result<(), Refusal> {
        self.check_many(address, 1)
    }

    /// Counts `count` things, or none. More than a minute's allowance can still come at once, and uses it all.
    pub fn check_many(&self, address: IpAddr, count: u32) -> Result<(), Refusal> {
        if self.limiter.len().is_multiple_of(MOST_KEYS) {
            self.limiter.retain_recent();
        }
        match self.limiter.check_key_n(&network_of(address), at_least_one(count.min(self.per_minute))) {
            Ok(Ok(())) => Ok(()),
            _ => Err(Code::TooFast.because(&self.refusal_message)),
        }
    }
}
