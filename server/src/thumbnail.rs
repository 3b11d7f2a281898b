//! A small SVG picture of a scene.

use std::fmt::Write;

use springroom_protocol::{Mass, Scene};

/// So many springs and masses are plenty for a picture of this size. Of more, an even sample is drawn.
const MOST_SHAPES: usize = 3000;
/// The least width of a line and radius of a mass, as shares of the picture's longer side.
const LINE: f64 = 1.0 / 220.0;
const DOT: f64 = 1.0 / 110.0;

/// The world, on a clear ground, in colours that show on light and on dark. It holds no text.
pub fn svg(scene: &Scene) -> String {
    let (width, height) = (scene.settings().width, scene.settings().height);
    let side = width.max(height);
    // A mass far outside the world must not make a number hundreds of digits long.
    let place = |mass: &Mass| [mass.x, height - mass.y].map(|value| value.clamp(-100.0 * side, 100.0 * side));
    let stride = |count: usize| count.div_ceil(MOST_SHAPES).max(1);

    let (mut springs, mut masses, mut nails) = (String::new(), String::new(), String::new());
    for spring in scene.springs().step_by(stride(scene.springs().len())) {
        if let [Some([x1, y1]), Some([x2, y2])] = [spring.a, spring.b].map(|end| scene.mass(end).map(place)) {
            _ = write!(springs, "M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}");
        }
    }
    for mass in scene.masses().step_by(stride(scene.masses().len())) {
        let ([x, y], radius) = (place(mass), mass.radius().max(DOT * side));
        _ = write!(
            if mass.fixed { &mut nails } else { &mut masses },
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#
        );
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<path d="{springs}" fill="none" stroke="#8791a3" stroke-width="{:.2}" stroke-linecap="round"/>
<g fill="#4f7df0">{masses}</g>
<g fill="#e07b39">{nails}</g>
</svg>
"##,
        LINE * side
    )
}
