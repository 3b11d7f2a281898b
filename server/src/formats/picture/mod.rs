//! Pictures of a scene. One [`Drawing`] says what is in it, and is written as SVG or painted as PNG.

mod drawing;
mod lab;
mod labels;
mod png;
mod svg;

use drawing::{Drawing, Pen, Style};
use labels::Labels;
use springroom_protocol::Scene;

/// The most pixels along either side.
pub const LONGEST_SIDE: u32 = 2048;

/// A small SVG picture that shows on light and on dark, and fills a frame of any size. It holds no text.
pub fn thumbnail(scene: &Scene) -> String {
    svg::write(&Drawing::of(scene, &Style::THUMBNAIL), None)
}

/// A full SVG picture, with names and notes, and the scene's title and description for screen readers.
pub fn svg(scene: &Scene, width: u32) -> String {
    let drawing = Drawing::of(scene, &Style::FULL);
    let size = drawing.pixels(width);
    let settings = scene.settings();
    let labels = Labels::of(&Pen::new(scene, &Style::FULL));
    svg::write(&drawing, Some(svg::Page { size, title: &settings.title, description: &settings.description, labels }))
}

pub fn png(scene: &Scene, width: u32) -> Vec<u8> {
    let drawing = Drawing::of(scene, &Style::FULL);
    png::paint(&drawing, drawing.pixels(width))
}
