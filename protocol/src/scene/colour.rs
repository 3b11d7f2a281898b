//! The colour of a mass or a link.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const HUES: [u32; 12] = [
    0xe5484d, 0x3e7bfa, 0x2fa86b, 0xf2a20c, 0x9b5de5, 0x12b5cb, 0xf0689f, 0x8db52a, 0xf26b21, 0x5b5bd6, 0xa9744f,
    0x6f8499,
];

/// Red, green and blue, written as six hexadecimal digits with no `#`, which would start a comment in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Colour(u32);

impl Colour {
    /// As `0xRRGGBB`.
    pub fn rgb(self) -> u32 {
        self.0
    }

    /// The colours that a race's entrants are given: some hues, then darker, and then lighter.
    #[doc(hidden)]
    pub fn for_entrants() -> impl Iterator<Item = Self> + Clone {
        let shades: [fn(u32) -> u32; 3] = [|part| part, |part| part * 2 / 3, |part| (part * 2 + 255) / 3];
        let shaded = |shade: fn(u32) -> u32| {
            HUES.map(|hue| Self([16, 8, 0].into_iter().map(|shift| shade((hue >> shift) & 0xff) << shift).sum()))
        };
        shades.into_iter().flat_map(shaded)
    }

    /// A `#` may stand first, as colour pickers have it.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let fits = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| fits).map(Self)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:06x}", self.0)
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not six hexadecimal digits"))
    }
}
