//! What a column's heading says: its quantity, if none is stated, and the unit and the power that it asks for.

use springroom_protocol::{ColumnQuantity, Conversion};

use super::units::{self, Dimensions, Unit};

/// The quantity of a column that has only a heading, by the first release's rule: the heading starts with the
/// quantity's English name. Scenes, stored classes and programs rely on exactly this rule, so add no names to it.
pub fn quantity_from_legacy_heading(heading: &str) -> Option<ColumnQuantity> {
    legacy_name(heading).map(|(_, quantity)| quantity)
}

fn legacy_name(heading: &str) -> Option<(&'static str, ColumnQuantity)> {
    use ColumnQuantity::*;
    /// These match whatever follows them.
    const PREFIXES: [(&str, ColumnQuantity); 2] = [("failure load", FailureLoad), ("length", Length)];
    /// These must be followed by a space, a unit or nothing, so that "Massive" is not a mass.
    const WORDS: [(&str, ColumnQuantity); 10] = [
        ("period", Period),
        ("frequency", Frequency),
        ("amplitude", Amplitude),
        ("half-life", HalfLife),
        ("mass", Mass),
        ("stiffness", Stiffness),
        ("damping", Damping),
        ("drive frequency", DriveFrequency),
        ("drive amplitude", DriveAmplitude),
        ("drive height", DriveHeight),
    ];
    let heading = heading.to_lowercase();
    let ends_word = |rest: &str| rest.is_empty() || rest.starts_with([' ', '(', '[', '/']);
    let by_prefix = PREFIXES.into_iter().find(|(name, _)| heading.starts_with(name));
    by_prefix.or_else(|| WORDS.into_iter().find(|(name, _)| heading.strip_prefix(name).is_some_and(ends_word)))
}

fn dimensions_of(quantity: ColumnQuantity) -> Option<Dimensions> {
    use ColumnQuantity::*;
    Some(match quantity {
        Period | HalfLife => units::TIME,
        Frequency | DriveFrequency => units::FREQUENCY,
        Amplitude | DriveAmplitude | DriveHeight | Length => units::LENGTH,
        Mass => units::MASS,
        Stiffness => units::STIFFNESS,
        Damping => units::DAMPING,
        FailureLoad => units::FORCE,
        _ => return None,
    })
}

/// Splits a heading into its name and its unit. What is in brackets is a unit, and so is a known one after a slash or a
/// comma. A last word, as in `Mass in g`, counts only if it is a unit for these `dimensions`.
fn split_unit(heading: &str, dimensions: Dimensions) -> (String, Option<&str>) {
    if let Some((start, end)) = heading.rsplit_once([')', ']'])
        && let Some((start, unit)) = start.rsplit_once(['(', '['])
    {
        return (format!("{}{end}", start.trim_end()), Some(unit));
    }
    let fits = |unit| Unit::parse(unit).and_then(|unit| unit.power_of(dimensions)).is_some();
    let last_word = heading.rsplit_once(' ').filter(|&(name, unit)| !name.contains(['/', ',']) && fits(unit));
    let last_word = last_word.map(|(name, unit)| (name.strip_suffix(" in").unwrap_or(name), unit));
    let trailing = || heading.split_once(['/', ',']).filter(|(_, unit)| Unit::parse(unit).is_some());
    last_word.or_else(trailing).map_or((heading.into(), None), |(name, unit)| (name.trim_end().into(), Some(unit)))
}

/// Splits a name such as `T²`, `1/T` or `Period squared` into what is raised and the power.
fn split_power(name: &str) -> (&str, i32) {
    const ENDINGS: [(&str, i32); 7] =
        [("²", 2), ("^2", 2), (" squared", 2), ("³", 3), ("^3", 3), (" cubed", 3), ("⁻¹", -1)];
    let (name, sign) = name.strip_prefix("1/").map_or((name, 1), |name| (name, -1));
    let ending = ENDINGS.iter().find_map(|&(ending, power)| Some((name.strip_suffix(ending)?.trim_end(), power)));
    ending.map_or((name, sign), |(name, power)| (name, sign * power))
}

/// How a measured `quantity` becomes the number that `heading` asks for, or `None` if that cannot be told.
///
/// If the quantity `is_inferred` from the heading, words after its name may make it something else, as in "Period of ten
/// swings". The two that the server measures have always taken other words, so only a ratio is refused there.
pub fn conversion(heading: &str, quantity: ColumnQuantity, is_inferred: bool) -> Option<Conversion> {
    let dimensions = dimensions_of(quantity)?;
    let (name, unit) = split_unit(heading, dimensions);
    let name = name.to_lowercase();
    let (name, power) = split_power(&name);
    let is_ratio = name.contains('/') || name.split(' ').any(|word| word == "per");
    let takes_other_words = matches!(quantity, ColumnQuantity::FailureLoad | ColumnQuantity::Length) && !is_ratio;
    if is_inferred && !takes_other_words && legacy_name(heading)?.0 != name {
        return None;
    }
    let Some(unit) = unit else { return Some(Conversion::new(power, Some(1.0))) };
    let Some(unit) = Unit::parse(unit) else { return Some(Conversion::new(power, None)) };
    let unit_power = unit.power_of(dimensions).filter(|&unit_power| power == 1 || unit_power == power)?;
    Some(Conversion::new(unit_power, Some(unit.factor).filter(|factor| factor.is_normal())))
}

#[cfg(test)]
mod tests {
    use ColumnQuantity::*;

    use super::*;

    #[test]
    fn a_heading_alone_means_what_it_did_in_the_first_release() {
        for (heading, quantity) in [
            ("Period (s)", Some(Period)),
            ("period/s", Some(Period)),
            ("Period squared", Some(Period)),
            ("FREQUENCY[Hz]", Some(Frequency)),
            ("Amplitude(m)", Some(Amplitude)),
            ("Half-life", Some(HalfLife)),
            ("Mass (g)", Some(Mass)),
            ("Stiffness", Some(Stiffness)),
            ("Damping", Some(Damping)),
            ("Drive frequency (Hz)", Some(DriveFrequency)),
            ("Drive amplitude", Some(DriveAmplitude)),
            ("Drive height", Some(DriveHeight)),
            ("Failure loads", Some(FailureLoad)),
            ("Length, m", Some(Length)),
            ("Massive", None),
            ("Mass, kg", None),
            ("Total mass", None),
            ("Drive", None),
        ] {
            assert_eq!(quantity_from_legacy_heading(heading), quantity, "{heading}");
        }
    }

    #[test]
    fn a_heading_gets_the_number_that_it_asks_for_or_none() {
        let filled = |heading, stated: Option<ColumnQuantity>| {
            let quantity = stated.or_else(|| quantity_from_legacy_heading(heading)).unwrap();
            conversion(heading, quantity, stated.is_none())?.apply(0.5, true)
        };
        for (heading, stated, expected) in [
            ("Mass", None, Some(0.5)),
            ("Mass (Kg)", None, Some(0.5)),
            ("Mass (g)", None, Some(500.0)),
            ("MASS [grams]", None, Some(500.0)),
            ("Mass / g", None, Some(500.0)),
            ("Period (ms)", None, Some(500.0)),
            ("Period squared", None, Some(0.25)),
            ("Period Squared (s²)", None, Some(0.25)),
            ("Period (ms^2)", None, Some(250_000.0)),
            ("Half-life (seconds)", None, Some(0.5)),
            ("Frequency (1/min)", None, Some(30.0)),
            ("Frequency/s⁻¹", None, Some(0.5)),
            ("Stiffness (N/cm)", None, Some(0.005)),
            ("Stiffness / N m-1", None, Some(0.5)),
            ("Damping (N·s/m)", None, Some(0.5)),
            ("Damping (g/s)", None, Some(500.0)),
            ("Length of links, cm", None, Some(50.0)),
            ("Failure loads (kN)", None, Some(0.0005)),
            ("Masse de la bille (g)", Some(Mass), Some(500.0)),
            ("Mass in g", None, Some(500.0)),
            ("Stiffness in N/cm", None, Some(0.005)),
            ("Failure load in kN", None, Some(0.0005)),
            ("Mass (g) of the bob", Some(Mass), Some(500.0)),
            ("Masse m", Some(Mass), Some(0.5)),
            ("Failure load per metre", None, None),
            ("Failure load / length", None, None),
            ("T²", Some(Period), Some(0.25)),
            ("1/T (Hz)", Some(Period), Some(2.0)),
            ("Period of ten swings (s)", None, None),
            ("Period / 2", None, None),
            ("Period squared (s)", None, None),
            ("Damping ratio", None, None),
            ("Frequency (rad/s)", None, None),
            ("Mass (N)", None, None),
            ("Mass (Mg)", None, None),
            ("Mass (g^999)", None, None),
            ("Failure load (elephants)", None, None),
        ] {
            assert_eq!(filled(heading, stated), expected, "{heading}");
        }
    }

    #[test]
    fn a_number_without_a_unit_takes_only_the_power() {
        let filled = |heading| conversion(heading, Amplitude, true)?.apply(3.0, false);
        assert_eq!(["Amplitude (px)", "Amplitude (cm)", "Amplitude squared"].map(filled), [3.0, 3.0, 9.0].map(Some));
    }

    proptest::proptest! {
        #[test]
        fn no_heading_panics(heading in "(Period|İ|)[ (\\[/,^²⁻1-9msgİ·-]{0,50}[)\\]]?", is_inferred: bool) {
            let value = conversion(&heading, Period, is_inferred).and_then(|it| it.apply(0.5, true));
            proptest::prop_assert!(value.is_none_or(f64::is_finite));
        }
    }
}
