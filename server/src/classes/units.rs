//! The units that a column's heading may state, such as `g`, `kN/m` or `s²`.

/// A unit: how many of it make the SI unit, and its powers of mass, length and time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    pub factor: f64,
    pub dimensions: Dimensions,
}

pub type Dimensions = [i32; 3];

pub const MASS: Dimensions = [1, 0, 0];
pub const LENGTH: Dimensions = [0, 1, 0];
pub const TIME: Dimensions = [0, 0, 1];
pub const FREQUENCY: Dimensions = [0, 0, -1];
pub const FORCE: Dimensions = [1, 1, -2];
pub const STIFFNESS: Dimensions = [1, 0, -2];
pub const DAMPING: Dimensions = [1, 0, -1];

const STANDARD_GRAVITY: f64 = 9.80665;
const POUND: f64 = 0.453_592_37;

/// The ways to write each unit. A name of several small letters may also have a capital, or be in the plural.
const UNITS: [(&str, f64, Dimensions); 24] = [
    ("1", 1.0, [0; 3]),
    ("kg kilogram", 1.0, MASS),
    ("g gram", 1e3, MASS),
    ("mg milligram", 1e6, MASS),
    ("lb pound", 1.0 / POUND, MASS),
    ("oz ounce", 16.0 / POUND, MASS),
    ("km kilometre kilometer", 1e-3, LENGTH),
    ("m metre meter", 1.0, LENGTH),
    ("cm centimetre centimeter", 1e2, LENGTH),
    ("mm millimetre millimeter", 1e3, LENGTH),
    ("in inch inches", 1.0 / 0.0254, LENGTH),
    ("ft foot feet", 1.0 / 0.3048, LENGTH),
    ("s sec second", 1.0, TIME),
    ("ms millisecond", 1e3, TIME),
    ("min minute", 1.0 / 60.0, TIME),
    ("Hz hz hertz", 1.0, FREQUENCY),
    ("mHz", 1e3, FREQUENCY),
    ("kHz", 1e-3, FREQUENCY),
    ("N newton", 1.0, FORCE),
    ("mN", 1e3, FORCE),
    ("kN kilonewton", 1e-3, FORCE),
    ("kgf", 1.0 / STANDARD_GRAVITY, FORCE),
    ("lbf", 1.0 / (POUND * STANDARD_GRAVITY), FORCE),
    ("Ns", 1.0, [1, 1, -1]),
];

impl Unit {
    /// Reads a product of units with whole exponents. All that follows a slash divides.
    pub fn parse(text: &str) -> Option<Self> {
        let mut unit = Self { factor: 1.0, dimensions: [0; 3] };
        for (index, part) in text.split('/').enumerate() {
            for term in part.split([' ', '·', '⋅', '*', '.']).filter(|term| !term.is_empty()) {
                let (name, exponent) = split_exponent(term)?;
                let Self { factor, dimensions } = Self::named(name)?;
                let exponent = if index == 0 { exponent } else { -exponent };
                unit.factor *= factor.powi(exponent);
                unit.dimensions = [0, 1, 2].map(|axis| unit.dimensions[axis] + dimensions[axis] * exponent);
            }
        }
        Some(unit)
    }

    fn named(name: &str) -> Option<Self> {
        let find = |name: &str| UNITS.iter().find(|(names, ..)| names.split(' ').any(|known| known == name));
        let word = name.to_lowercase();
        let as_word =
            || find(&word).or_else(|| find(word.strip_suffix('s')?)).filter(|_| word.len() > 2 || word == "kg");
        find(name).or_else(as_word).map(|&(_, factor, dimensions)| Self { factor, dimensions })
    }

    /// The power to which a quantity of `dimensions` must be raised to be measured in this unit.
    pub fn power_of(self, dimensions: Dimensions) -> Option<i32> {
        (-3..=3).find(|&power| power != 0 && dimensions.map(|axis| axis * power) == self.dimensions)
    }
}

/// Splits `s²`, `s^2`, `s-1` or `s` into a name and an exponent.
fn split_exponent(term: &str) -> Option<(&str, i32)> {
    let is_exponent = |c: char| "^-−⁻¹²³".contains(c) || c.is_ascii_digit();
    let start = term.char_indices().skip(1).find(|&(_, c)| is_exponent(c)).map_or(term.len(), |(index, _)| index);
    let (name, exponent) = term.split_at(start);
    if exponent.is_empty() {
        return Some((name, 1));
    }
    let plain = exponent.replace(['−', '⁻'], "-").replace('¹', "1").replace('²', "2").replace('³', "3");
    Some((name, plain.trim_start_matches('^').parse::<i8>().ok()?.into()))
}
