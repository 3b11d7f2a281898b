//! A drawing as SVG.

use std::fmt::{self, Write};

use springroom_protocol::one_line;

use super::drawing::Drawing;
use super::figure::{Figure, Outline, WHITE};
use super::labels::{Labels, Text};

/// The text of a standalone picture. A thumbnail has none.
pub struct Page<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub labels: Labels,
}

pub fn write(drawing: &Drawing, page: Option<Page>) -> String {
    let mut text = String::new();
    document(&mut text, drawing, page).expect("a string takes any text");
    text
}

fn document(out: &mut String, drawing: &Drawing, page: Option<Page>) -> fmt::Result {
    let Drawing { corner: [left, top], size: [width, height], pixels, figures } = drawing;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}""#)?;
    out.push_str(r#" stroke-linecap="round" stroke-linejoin="round""#);
    match &page {
        None => out.push('>'),
        Some(Page { title, description, .. }) => {
            let [width, height] = pixels;
            let [title, description] = [*title, *description].map(escape);
            write!(
                out,
                r#" width="{width}" height="{height}" role="img"><title>{title}</title><desc>{description}</desc>"#
            )?;
        }
    }
    // Enough for a tenth of a pixel or so, whatever the world's size.
    let digits = (4.0 - width.max(*height).log10()).ceil().max(0.0) as usize;
    figures.iter().try_for_each(|one| figure(out, one, digits))?;
    if let Some(Page { labels, .. }) = &page {
        write_labels(out, labels, digits)?;
    }
    writeln!(out, "</svg>")
}

fn write_labels(out: &mut String, Labels { font_size, slips, texts }: &Labels, digits: usize) -> fmt::Result {
    slips.iter().try_for_each(|slip| figure(out, slip, digits))?;
    for Text { at: [x, y], is_centred, colour, words } in texts {
        let anchor = if *is_centred { "middle" } else { "start" };
        write!(out, r#"<text x="{x:.digits$}" y="{y:.digits$}" text-anchor="{anchor}" font-family="sans-serif""#)?;
        write!(out, r##" font-size="{font_size:.digits$}" fill="#{colour:06x}">{}</text>"##, escape(words))?;
    }
    Ok(())
}

fn figure(out: &mut String, Figure { outline, colour, stroke }: &Figure, digits: usize) -> fmt::Result {
    match outline {
        Outline::Path(points) => path(out, std::slice::from_ref(points), "", digits)?,
        Outline::Polygon(points) => path(out, std::slice::from_ref(points), "Z", digits)?,
        Outline::Polygons(all) => path(out, all, "Z", digits)?,
        Outline::Circle { centre: [x, y], radius } => {
            write!(out, r#"<circle cx="{x:.digits$}" cy="{y:.digits$}" r="{radius:.digits$}""#)?;
        }
        Outline::Rectangle { corner: [x, y], size: [width, height] } => {
            write!(out, r#"<rect x="{x:.digits$}" y="{y:.digits$}""#)?;
            write!(out, r#" width="{width:.digits$}" height="{height:.digits$}""#)?;
        }
    }
    let (transparency, colour) = (colour >> 24, colour & WHITE);
    if transparency > 0 {
        write!(out, r#" opacity="{:.2}""#, 1.0 - f64::from(transparency) / 255.0)?;
    }
    match stroke {
        Some(width) => write!(out, r##" fill="none" stroke="#{colour:06x}" stroke-width="{width:.digits$}"/>"##),
        None => write!(out, r##" fill="#{colour:06x}"/>"##),
    }
}

fn path(out: &mut String, pieces: &[Vec<[f64; 2]>], ending: &str, digits: usize) -> fmt::Result {
    out.push_str("<path d=\"");
    for points in pieces.iter().filter(|points| !points.is_empty()) {
        for (index, [x, y]) in points.iter().enumerate() {
            write!(out, "{}{x:.digits$} {y:.digits$}", if index == 0 { 'M' } else { 'L' })?;
        }
        out.push_str(ending);
    }
    out.write_char('"')
}

/// `text` as the content of an element. XML has no way at all to write control characters, U+FFFE and U+FFFF.
fn escape(text: &str) -> String {
    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
