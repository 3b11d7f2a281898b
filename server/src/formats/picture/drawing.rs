//! What a picture of a scene holds, from the back to the front. The twin of `canvas/draw-scene.js`.

use springroom_protocol::{Backdrop, Scene};

use super::bodies::{self, MOST_SHADED};
use super::figure::{Figure, blend};
use super::lab::LabKit;
use super::palette::Palette;
use super::pen::Pen;
use super::solids::{self, Tints};
use super::view::View;
use super::{backdrops, course, links, masses};

/// A scene with this many masses or links is drawn without effects.
const CROWD_OF_MASSES: usize = 1000;
const CROWD_OF_LINKS: usize = 3000;
/// However many skins there are, each may keep so many corners.
const FEWEST_CORNERS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Small, with no walls and nothing behind it but a backdrop that the scene has chosen.
    Thumbnail,
    Still,
    /// A frame of a clip. The arcs of hinge springs would only hide the motion, so they are left out.
    Moving,
}

impl Style {
    /// If a scene has more objects of one kind than this, an even sample of them is drawn.
    fn most(self) -> usize {
        if self == Self::Thumbnail { 3000 } else { 50_000 }
    }

    pub fn pen(self, scene: &Scene, view: View) -> Pen<'_> {
        let backdrop = scene.settings().backdrop;
        let is_transparent = self == Self::Thumbnail && backdrop == Backdrop::None;
        Pen::new(scene, view, if is_transparent { Palette::TRANSPARENT } else { Palette::on(backdrop) }, self.most())
    }
}

pub struct Drawing {
    /// Its top left corner, and its width and height.
    pub corner: [f64; 2],
    pub size: [f64; 2],
    pub pixels: [u32; 2],
    pub figures: Vec<Figure>,
}

impl Drawing {
    pub fn of(scene: &Scene, view: View, style: Style) -> Self {
        let (settings, mut pen) = (scene.settings(), style.pen(scene, view));
        let is_full = style != Style::Thumbnail;
        let has_backdrop = is_full || settings.backdrop != Backdrop::None;
        if has_backdrop {
            // A thumbnail's backdrop reaches far past the world, to fill a frame of any shape.
            pen.view = view.bounds.grown(if is_full { 0.0 } else { pen.side });
            backdrops::draw(&mut pen);
        } else {
            solids::draw_ground(&mut pen, false);
        }
        let is_crowded = scene.masses().len() >= CROWD_OF_MASSES || scene.springs().len() >= CROWD_OF_LINKS;
        let is_toy = !is_crowded && settings.backdrop != Backdrop::Lab;
        let mut bodies = if is_toy { bodies::find(scene) } else { Vec::new() };
        let liveries = course::liveries(scene);
        for body in &mut bodies {
            body.livery = liveries.get(&body.masses[0].id).copied();
        }
        course::draw_flags(&mut pen);
        if is_full {
            backdrops::draw_walls(&mut pen);
            bodies::draw_shadows(&mut pen, &bodies);
        }
        let bodies = if settings.show_springs { bodies } else { Vec::new() };
        bodies::fill(&mut pen, &bodies, has_backdrop);

        let stride = |count: usize| count.div_ceil(style.most()).max(1);
        let mut tints = Tints::new();
        let skin_count = scene.skins().len();
        let corners = (style.most() / skin_count.max(1)).max(FEWEST_CORNERS);
        for skin in scene.skins().step_by(stride(skin_count)) {
            solids::draw_skin(&mut pen, skin, corners, is_toy, &mut tints);
        }

        let shown = scene.springs().step_by(stride(scene.springs().len()));
        let mut links = Vec::from_iter(shown.filter(|link| settings.show_springs || link.parts.solid));
        let mut masses = Vec::from_iter(scene.masses().step_by(stride(scene.masses().len())));
        let (mut behind, mut in_front) = (Vec::new(), Vec::new());
        if let Some(kit) = LabKit::of(&pen) {
            behind = kit.supports();
            links.retain(|link| kit.link(link).map(|look| behind.extend(look)).is_none());
            masses.retain(|mass| kit.mass(mass).map(|look| in_front.extend(look)).is_none());
        }
        pen.figures.extend(behind);
        links::draw(&mut pen, &links, &tints, &bodies::bracing(&bodies));
        for hinge in scene.hinges().step_by(stride(scene.hinges().len())) {
            if settings.show_springs && (style != Style::Moving || hinge.motor_speed.is_some()) {
                solids::draw_hinge(&mut pen, hinge);
            }
        }
        for body in bodies.iter().filter(|body| body.is_filled()) {
            let tint = blend(body.livery.unwrap_or(body.hue), pen.palette.mass, 0.4);
            tints.extend(body.masses.iter().map(|mass| (mass.id, tint)));
        }
        masses::draw(&mut pen, &masses, &tints, is_full && is_toy && masses.len() <= MOST_SHADED);
        pen.figures.extend(in_front);
        course::draw_markers(&mut pen);

        let View { bounds, pixels } = view;
        let corner = [bounds.left, settings.height - bounds.top];
        Self { corner, size: [bounds.width(), bounds.height()], pixels, figures: pen.figures }
    }
}
