//! The vector instructions that the solver's loops are compiled for.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Fallback, Level};

/// A set of vector instructions that this processor has. The default is the widest. All give the same bits.
#[derive(Debug, Clone, Copy)]
pub struct Instructions(pub(crate) Token);

/// Each holds the proof that the processor has those instructions.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Token {
    Plain(Fallback),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

/// Compiles `$body` for each set, and runs it for `$instructions`. What it calls must be inlined to gain by that.
///
/// Each set adds to the time of a build. Every x86-64 processor has SSE2, so a release build for one leaves out the
/// plain version, unless `@all` comes first. Debug builds keep it, so that the tests run it.
macro_rules! vectorised {
    ($instructions:expr, $simd:pat => $body:expr) => {{
        #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
        let result = match $instructions.0 {
            $crate::machine::Token::Plain(_) | $crate::machine::Token::Sse2(_) => {
                let token = fearless_simd::Level::baseline().as_sse2().expect("it is part of x86-64");
                vectorised!(@with token, $simd, $body)
            }
            $crate::machine::Token::Avx2(token) => vectorised!(@with token, $simd, $body),
            $crate::machine::Token::Avx512(token) => vectorised!(@with token, $simd, $body),
        };
        #[cfg(not(all(target_arch = "x86_64", not(debug_assertions))))]
        let result = vectorised!(@all $instructions, $simd => $body);
        result
    }};
    (@all $instructions:expr, $simd:pat => $body:expr) => {
        match $instructions.0 {
            $crate::machine::Token::Plain(token) => vectorised!(@with token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::machine::Token::Sse2(token) => vectorised!(@with token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::machine::Token::Avx2(token) => vectorised!(@with token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::machine::Token::Avx512(token) => vectorised!(@with token, $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::machine::Token::Neon(token) => vectorised!(@with token, $simd, $body),
        }
    };
    (@with $token:ident, $simd:pat, $body:expr) => {
        fearless_simd::Simd::vectorize($token, #[inline(always)] || {
            let $simd = $token;
            $body
        })
    };
}
pub(crate) use vectorised;

impl Instructions {
    const PLAIN: Self = Self(Token::Plain(Fallback::new()));

    /// The sets that this processor has, from the narrowest to the widest.
    pub fn available() -> impl Iterator<Item = Self> {
        std::iter::once(Self::PLAIN).chain(wider(Level::new()).into_iter().flatten().map(Self))
    }
}

fn wider(_level: Level) -> impl IntoIterator<Item = Option<Token>> {
    [
        #[cfg(target_arch = "x86_64")]
        _level.as_sse2().map(Token::Sse2),
        #[cfg(target_arch = "x86_64")]
        _level.as_avx2().map(Token::Avx2),
        #[cfg(target_arch = "x86_64")]
        _level.as_avx512().map(Token::Avx512),
        #[cfg(target_arch = "aarch64")]
        _level.as_neon().map(Token::Neon),
    ]
}

impl Default for Instructions {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self::PLAIN)
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self.0 {
            Token::Plain(_) => "plain",
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(_) => "sse2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
        })
    }
}

/// A name that is none of [`Instructions::available`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("this processor has only these: {}", Instructions::available().map(|set| set.to_string()).collect::<Vec<_>>().join(", "))]
pub struct NoSuchInstructions;

impl FromStr for Instructions {
    type Err = NoSuchInstructions;

    fn from_str(name: &str) -> Result<Self, NoSuchInstructions> {
        Self::available().find(|set| set.to_string().eq_ignore_ascii_case(name)).ok_or(NoSuchInstructions)
    }
}
