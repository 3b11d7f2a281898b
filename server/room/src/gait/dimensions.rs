//! Speeding up motion by the dimensions in the property tables. Lengths and masses keep their numbers.

use springroom_protocol::{Kind, Property, PropertyValues, Range, Value};

/// The power of time in a property's unit: -1 for m/s, and -2 for N/m. The client's `scene/time-unit.js` has its twin.
pub fn time_power(property: &Property) -> i32 {
    let Kind::Number(Range { si: Some(si), .. }) = property.kind else { return i32::from(property.name == "clock") };
    let seconds_in = |unit| match unit {
        "s" => 1,
        "s²" => 2,
        "Hz" => -1,
        "N" | "J" => -2,
        _ => 0,
    };
    let mut sides = si.symbol.split('/').map(|side| side.split(['·', ' ']).map(seconds_in).sum::<i32>());
    sides.next().unwrap_or(0) - sides.next().unwrap_or(0)
}

/// What a value of `property` is multiplied by, for the same motion at `pace` times the speed.
pub fn factor(property: &Property, pace: f64) -> f64 {
    libm::pow(pace, f64::from(-time_power(property)))
}

/// Converts each of `object`'s values that has a time in its unit, as far as its range allows.
pub fn speed_up(object: &mut dyn PropertyValues, pace: f64) {
    for (index, property, value) in object.entries() {
        if let (Kind::Number(range), Value::Number(number)) = (property.kind, value)
            && time_power(property) != 0
        {
            let scaled = number * factor(property, pace);
            let limited = scaled.clamp(range.min.unwrap_or(f64::MIN), range.max.unwrap_or(f64::MAX));
            object.set_value(index, Some(Value::Number(if range.holds(limited) { limited } else { number })));
        }
    }
}
