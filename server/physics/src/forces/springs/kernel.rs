//! One set of links, packed for whichever kernel suits it.

use super::bands::Bands;
use super::constants::ConstantTable;
use super::mesh::Mesh;
use super::mixed::Mixed;
use super::scratch::Scratch;
use crate::forces::uniform::UniformPass;
use crate::machine::vectorised;
use crate::prefetch::Prefetch;
use crate::step::Stage;

#[derive(Debug, Clone)]
pub enum Kernel {
    /// Plain springs only.
    Bands(Bands),
    /// Either plain springs or other links.
    Mesh(Mesh),
    /// Both together.
    Mixed(Mixed),
}

impl Kernel {
    fn table(&self) -> &ConstantTable {
        match self {
            Self::Bands(bands) | Self::Mixed(Mixed { bands, .. }) => &bands.table,
            Self::Mesh(mesh) => &mesh.table,
        }
    }

    pub fn table_mut(&mut self) -> &mut ConstantTable {
        match self {
            Self::Bands(bands) | Self::Mixed(Mixed { bands, .. }) => &mut bands.table,
            Self::Mesh(mesh) => &mut mesh.table,
        }
    }

    /// See `Springs::accelerate`. Only a mixed kernel has any use for `with_others`.
    pub fn accelerate(&self, at: &Stage, pass: UniformPass, with_others: bool) {
        let (instructions, count) = (at.executor.instructions(), pass.out[0].len());
        Scratch::with(|scratch| match self {
            Self::Bands(bands) if bands.lanes() == 0 => pass.apply_in_place(instructions),
            Self::Bands(bands) => vectorised!(@all instructions, simd => {
                let forces = bands.forces(simd, at.state, count, pass.prefetch(), scratch);
                pass.apply(forces);
            }),
            Self::Mesh(mesh) => vectorised!(@all instructions, simd => {
                let [x, y] = mesh.forces(simd, at.state, pass.prefetch(), scratch);
                pass.apply([x.iter().copied(), y.iter().copied()]);
            }),
            Self::Mixed(mixed) => mixed.accelerate(at, pass, with_others, scratch),
        });
    }

    /// See `Springs::add_others`. It must have been packed with some.
    pub fn add_others(&self, at: &Stage, out: [&mut [f64]; 2], prefetch: Prefetch) {
        Scratch::with(|scratch| {
            match self {
            Self::Bands(_) => {}
            Self::Mesh(mesh) => mesh.table.read(at, |rows| {
                vectorised!(at.executor.instructions(), simd => mesh.add_forces(simd, at.state, rows, prefetch, scratch, out));
            }),
            Self::Mixed(mixed) => mixed.add_others(at, out, scratch),
        }
        });
    }

    /// The energy in the links that the partition owns. One with no free end can give it to nothing, and is left out.
    pub fn energy(&self, at: &Stage) -> f64 {
        let instructions = at.executor.instructions();
        self.table().read(at, |rows| match self {
            Self::Bands(bands) | Self::Mixed(Mixed { bands, .. }) => {
                vectorised!(instructions, simd => bands.energy(simd, at, rows))
            }
            Self::Mesh(mesh) => {
                Scratch::with(|scratch| vectorised!(instructions, simd => mesh.energy(simd, at, rows, scratch)))
            }
        })
    }

    /// False if no link breaks. It compares squares, so true is not certain.
    pub fn may_break(&self, at: &Stage) -> bool {
        let instructions = at.executor.instructions();
        !self.table().strengths.is_empty()
            && self.table().read(at, |rows| match self {
                Self::Bands(bands) | Self::Mixed(Mixed { bands, .. }) => {
                    vectorised!(instructions, simd => bands.may_break(simd, at.state, rows))
                }
                Self::Mesh(mesh) => Scratch::with(
                    |scratch| vectorised!(instructions, simd => mesh.may_break(simd, at.state, rows, scratch)),
                ),
            })
    }
}
