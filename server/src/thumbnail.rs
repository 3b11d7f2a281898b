//! A small SVG picture of a scene. It holds no text.

use std::fmt::{self, Write};

use springroom_protocol::{Backdrop, Colour, LinkKind, LinkStyle, Mass, Scene, Shape, Spring};

/// So many links and masses are plenty for a picture of this size. Of more, an even sample is drawn.
const MOST_SHAPES: usize = 3000;
/// The least width of a line and radius of a mass, as shares of the world's longer side.
const LINE: f64 = 1.0 / 220.0;
const DOT: f64 = 1.0 / 110.0;
/// The sky above a garden, as a share of the world's height.
const SKY: f64 = 0.2;

/// The default colours show on light and on dark.
const LINK: &str = "8791a3";
const MUSCLE: &str = "e0527a";
const MASS: &str = "4f7df0";
const NAIL: &str = "e07b39";
const FOOD: &str = "3fb950";

pub fn svg(scene: &Scene) -> String {
    Picture { scene, side: scene.settings().width.max(scene.settings().height) }.to_string()
}

struct Picture<'a> {
    scene: &'a Scene,
    side: f64,
}

fn paint(own: Option<Colour>, usual: &str) -> String {
    own.map_or_else(|| format!("#{usual}"), |colour| format!("#{colour}"))
}

impl Picture<'_> {
    /// A mass far outside the world must not make a number hundreds of digits long.
    fn place(&self, mass: &Mass) -> [f64; 2] {
        [mass.x, self.scene.settings().height - mass.y].map(|value| value.clamp(-100.0 * self.side, 100.0 * self.side))
    }

    fn link(&self, f: &mut impl Write, link: &Spring) -> fmt::Result {
        let (Some(a), Some(b)) = (self.scene.mass(link.a), self.scene.mass(link.b)) else { return Ok(()) };
        let width = match link.parts.style {
            _ if link.parts.broken || link.parts.kind == LinkKind::Seek => return Ok(()),
            LinkStyle::Hidden => return Ok(()),
            LinkStyle::Body => a.radius() + b.radius(),
            LinkStyle::Line | LinkStyle::Coil => LINE * self.side,
        };
        let ([x1, y1], [x2, y2]) = (self.place(a), self.place(b));
        let colour = paint(link.parts.colour, if link.parts.muscle > 0.0 { MUSCLE } else { LINK });
        write!(f, r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}" stroke-width="{width:.2}"/>"#)
    }

    fn mass(&self, f: &mut impl Write, mass: &Mass) -> fmt::Result {
        let ([x, y], r) = (self.place(mass), mass.parts.radius.unwrap_or_else(|| mass.radius().max(DOT * self.side)));
        let usual = if mass.parts.food {
            FOOD
        } else if mass.fixed {
            NAIL
        } else {
            MASS
        };
        let colour = paint(mass.parts.colour, usual);
        let ink = if mass.parts.outline {
            format!(r#"fill="none" stroke="{colour}" stroke-width="{:.2}""#, LINE * self.side)
        } else {
            format!(r#"fill="{colour}""#)
        };
        match mass.parts.shape {
            Shape::Ball => write!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{r:.1}" {ink}/>"#),
            Shape::Box => write!(
                f,
                r#"<rect x="{:.1}" y="{:.1}" width="{side:.1}" height="{side:.1}" {ink}/>"#,
                x - r,
                y - r,
                side = 2.0 * r
            ),
            Shape::Hidden => Ok(()),
        }
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (scene, settings) = (self.scene, self.scene.settings());
        let (width, height) = (settings.width, settings.height);
        let sky = if settings.backdrop == Backdrop::Garden { SKY * height } else { 0.0 };
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {} {width} {}" stroke-linecap="round">"#,
            -sky,
            height + sky
        )?;
        // Each band runs down from its top, and far past the world, to fill a frame of any shape.
        let bands: &[(f64, &str)] = match settings.backdrop {
            Backdrop::None => &[],
            Backdrop::Night => &[(-self.side, "10141f")],
            Backdrop::Paper => &[(-self.side, "f6f0e1")],
            Backdrop::Garden => &[(-self.side, "a9d8f5"), (-sky / 4.0, "5aa646"), (0.0, "5b4030")],
        };
        for (top, colour) in bands {
            write!(
                f,
                r##"<rect x="{}" y="{top}" width="{span}" height="{span}" fill="#{colour}"/>"##,
                -self.side,
                span = 3.0 * self.side
            )?;
        }
        let stride = |count: usize| count.div_ceil(MOST_SHAPES).max(1);
        let mut links = scene.springs().step_by(stride(scene.springs().len())).filter(|_| settings.show_springs);
        links.try_for_each(|link| self.link(f, link))?;
        scene.masses().step_by(stride(scene.masses().len())).try_for_each(|mass| self.mass(f, mass))?;
        writeln!(f, "</svg>")
    }
}
