//! A race's standings as CSV.

use springroom_protocol::{Race, RacePhase, Settings, Standing};

use super::csv::{Dialect, as_text};

const HEADINGS: [&str; 6] = ["place", "name", "driver", "time", "distance", "status"];

/// In a scene with a scale, distances are in metres. It starts with a byte order mark, so that Excel reads names right.
pub fn csv(race: &Race, settings: &Settings, dialect: Dialect) -> Vec<u8> {
    let row = |standing: &Standing| {
        let status = match race.phase {
            RacePhase::Void => "void",
            RacePhase::Ready | RacePhase::Countdown => "entered",
            _ if standing.retired => "retired",
            _ if standing.time.is_some() => "finished",
            RacePhase::Running => "racing",
            _ => "did not finish",
        };
        vec![
            standing.place.map(|place| place.to_string()).unwrap_or_default(),
            as_text(&standing.name),
            as_text(standing.driver.as_deref().unwrap_or_default()),
            dialect.number(standing.time),
            dialect.number(Some(settings.to_si(standing.distance))),
            status.into(),
        ]
    };
    dialect.write("\u{feff}", [HEADINGS.map(String::from).into()].into_iter().chain(race.standings.iter().map(row)))
}
