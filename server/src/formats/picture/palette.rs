//! The colours of a picture. They are those of the browser's light theme, from `canvas/palette.js`.

use springroom_protocol::Backdrop;

use super::figure::{Rgb, blend};

#[derive(Clone, Copy)]
pub struct Palette {
    pub is_dark: bool,
    /// Around a world that does not stand in a landscape.
    pub outside: Rgb,
    /// Inside it.
    pub board: Rgb,
    /// What fills fade into.
    pub paper: Rgb,
    /// The world's walls.
    pub frame: Rgb,
    pub rod: Rgb,
    pub mass: Rgb,
    pub spring: Rgb,
    pub pushing: Rgb,
    pub pulling: Rgb,
    pub muscle: Rgb,
    pub food: Rgb,
    pub grass: Rgb,
    pub earth: Rgb,
    pub skin: Rgb,
    pub hinge: Rgb,
}

impl Palette {
    const LIGHT: Self = Self {
        is_dark: false,
        outside: 0xc5d3f2,
        board: 0xedf3ff,
        paper: 0xffffff,
        frame: 0xdfa764,
        rod: 0x4a5169,
        mass: 0x232842,
        spring: 0x6f7896,
        pushing: 0x0a6cd6,
        pulling: 0xe5600b,
        muscle: 0xd6336c,
        food: 0x2b8a3e,
        grass: 0x4caf50,
        earth: 0xe3c9a0,
        skin: 0x74c0fc,
        hinge: 0x0c8599,
    };

    const NIGHT: Self = Self {
        is_dark: true,
        outside: 0x101219,
        board: 0x0c1230,
        paper: 0x0c1230,
        frame: 0x8a6a4c,
        rod: 0x8a92ad,
        mass: 0xeef0f8,
        spring: 0x7f89b3,
        pushing: 0x4db2ff,
        pulling: 0xff9a3d,
        muscle: 0xff7aa8,
        food: 0xb6f36b,
        grass: 0x5cbf60,
        earth: 0x54422f,
        skin: 0x3f8fd6,
        hinge: 0x3bc9db,
    };

    /// For a picture with nothing behind it, which must show on light and on dark.
    pub const TRANSPARENT: Self = Self { rod: 0x8791a3, mass: 0x4f7df0, spring: 0x8791a3, ..Self::LIGHT };

    pub fn on(backdrop: Backdrop) -> Self {
        let on_paper = |paper, rod, inks| Self { board: paper, paper, rod, ..inks };
        match backdrop {
            Backdrop::Night => Self::NIGHT,
            Backdrop::Paper => on_paper(0xfbf6e9, 0x6b6350, Self { spring: 0x8d8877, ..Self::LIGHT }),
            Backdrop::Garden => {
                let inks = Self { spring: 0xc9b6a3, earth: 0x2e1f16, ..Self::NIGHT };
                on_paper(0x483225, 0x2f6b2c, inks)
            }
            Backdrop::Lab => on_paper(Self::LIGHT.paper, Self::LIGHT.rod, Self::LIGHT),
            _ => Self::LIGHT,
        }
    }

    /// Tints `colour` for a `strain` from -1, the hardest push, to 1, the hardest pull.
    pub fn strained(&self, colour: Rgb, strain: f64) -> Rgb {
        blend(colour, if strain < 0.0 { self.pushing } else { self.pulling }, strain.abs())
    }
}
