//! The links' constants, packed eight to a row for the kernels.

use std::collections::HashMap;

use super::dense_link::OrientedSpring;
use super::law::{COINCIDE, Constants, Row, Rows, bitmask};
use super::link::Link;
use super::rest_lengths::{Drivers, RestLengths, Source};
use crate::array::LANES;
use crate::forces::muscle::Wave;
use crate::step::{AuxiliaryState, Stage};

#[derive(Debug, Clone)]
pub struct ConstantTable {
    rows: Vec<Row>,
    /// For each eight links, the row that has the squares of their strengths. It is empty if none can break.
    pub strengths: Vec<u32>,
    /// If any link is a muscle, all have their rest lengths here.
    rest_lengths: Option<RestLengths>,
}

impl ConstantTable {
    /// See [`RestLengths::follow`].
    pub fn follow(&mut self, wave: Wave, auxiliary: &AuxiliaryState) {
        if let Some(rest_lengths) = &mut self.rest_lengths {
            rest_lengths.follow(wave, auxiliary);
        }
    }

    /// The rows, if no link is a muscle.
    #[inline(always)]
    pub fn fixed(&self) -> Rows<'_> {
        debug_assert!(self.rest_lengths.is_none());
        Rows { constants: &self.rows, rest_lengths: &self.rows }
    }

    /// Calls `work` with the rows at the time of `at`.
    #[inline(always)]
    pub fn read<R>(&self, at: &Stage, work: impl FnOnce(Rows) -> R) -> R {
        let varying = self.rest_lengths.as_ref().map(|rest_lengths| rest_lengths.at(at, &self.rows));
        work(Rows { constants: &self.rows, rest_lengths: varying.as_ref().map_or(&self.rows, |cache| &cache.rows) })
    }
}

#[derive(Clone, Copy)]
enum Constant {
    Stiffness,
    Damping,
    RestLength,
    Least,
    Strength,
    Share,
    Phase,
}

/// Neighbouring links are mostly alike, so they share rows, and a step has that much less memory to read.
#[derive(Default)]
pub struct TableBuilder {
    rows: Vec<Row>,
    /// For each [`Constant`], the rows that it had last, latest first.
    recent: [[u32; 16]; 7],
    strengths: Option<Vec<u32>>,
    sources: Option<Vec<Source>>,
    /// The place among `sources` of each that has no drivers, by its bits. A wave that travels through a cloth repeats
    /// itself too far back for `recent`.
    known: HashMap<[[u64; LANES]; 3], u32>,
}

impl TableBuilder {
    pub fn new(springs: &[OrientedSpring]) -> Self {
        let links = || springs.iter().filter_map(|spring| spring.parts);
        Self {
            strengths: links().any(|link| link.breaks_at.is_some()).then(Vec::new),
            sources: links().any(Link::is_muscle).then(Vec::new),
            ..Self::default()
        }
    }

    /// At least one lane has a link.
    pub fn add(&mut self, lanes: [Option<&OrientedSpring>; LANES]) -> Constants {
        let any = lanes.iter().flatten().next().expect("no kernel packs an empty row");
        let springs = lanes.map(|spring| spring.unwrap_or(any));
        let mask = |has: fn(&OrientedSpring) -> bool| bitmask(lanes.map(|spring| spring.is_some_and(has)));
        if self.strengths.is_some() {
            let strength = |spring: &OrientedSpring| spring.parts?.breaks_at.map(|limit| limit * limit);
            let row = self.place(Constant::Strength, springs.map(|it| strength(it).unwrap_or(f64::INFINITY)));
            self.strengths.get_or_insert_default().push(row);
        }
        Constants {
            stiffness: self.place(Constant::Stiffness, springs.map(|spring| spring.link.law.stiffness)),
            damping: self.place(Constant::Damping, springs.map(|spring| spring.link.law.damping)),
            rest_length: self.rest_lengths(springs),
            least: self.place(Constant::Least, lanes.map(|it| if it.is_some() { COINCIDE } else { f64::INFINITY })),
            ropes: mask(|spring| spring.parts.is_some_and(Link::is_rope)),
            struts: mask(|spring| spring.parts.is_some_and(Link::is_strut)),
            owned: mask(|spring| spring.is_owned),
        }
    }

    fn rest_lengths(&mut self, springs: [&OrientedSpring; LANES]) -> u32 {
        let means = springs.map(|spring| spring.link.law.rest_length);
        let Some(next) = self.sources.as_ref().map(|sources| sources.len() as u32) else {
            return self.place(Constant::RestLength, means);
        };
        let muscles = springs.map(|spring| spring.parts.map(|link| &link.muscle).filter(|muscle| muscle.share > 0.0));
        let shares = muscles.map(|muscle| muscle.map_or(0.0, |muscle| muscle.share));
        let phases = muscles.map(|muscle| muscle.map_or(0.0, |muscle| muscle.phase));
        let own_waves = muscles.map(|muscle| muscle?.own_wave());
        let has_key = springs.iter().any(|spring| spring.parts.is_some_and(|link| link.has_key));
        let drivers = (has_key || own_waves.iter().any(Option::is_some))
            .then(|| Drivers::new(springs.map(|spring| spring.link.id), own_waves).into());
        if drivers.is_none() {
            let place = *self.known.entry([means, shares, phases].map(|row| row.map(f64::to_bits))).or_insert(next);
            if place != next {
                return place;
            }
        }
        let rows = [(Constant::RestLength, means), (Constant::Share, shares), (Constant::Phase, phases)];
        let rows = rows.map(|(constant, values)| self.place(constant, values));
        self.sources.get_or_insert_default().push(Source { rows, has_wave: shares != [0.0; LANES], drivers });
        next
    }

    fn place(&mut self, constant: Constant, values: [f64; LANES]) -> u32 {
        let (recent, row) = (&mut self.recent[constant as usize], Row(values));
        let age = recent.iter().position(|&place| self.rows.get(place as usize) == Some(&row)).unwrap_or_else(|| {
            recent[recent.len() - 1] = self.rows.len() as u32;
            self.rows.push(row);
            recent.len() - 1
        });
        recent[..=age].rotate_right(1);
        recent[0]
    }

    pub fn finish(self) -> ConstantTable {
        let rest_lengths = self.sources.map(|sources| RestLengths::new(sources, &self.rows));
        ConstantTable { rows: self.rows, strengths: self.strengths.unwrap_or_default(), rest_lengths }
    }
}
