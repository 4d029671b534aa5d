//! The embedded font, so that a figure looks the same on every machine.

use resvg::usvg;
use std::sync::LazyLock;
use ttf_parser::Face;

/// For viewers of an SVG that lack the embedded font, Verdana has nearly the same widths.
pub(super) const FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"));

/// The width of `text` in the units of `size`, without kerning.
pub(super) fn width(text: &str, size: f64) -> f64 {
    let advance = |c| {
        FACE.glyph_index(c)
            .and_then(|glyph| FACE.glyph_hor_advance(glyph))
    };
    let em = FACE.units_per_em();
    text.chars()
        .map(|c| f64::from(advance(c).unwrap_or(em)))
        .sum::<f64>()
        * size
        / f64::from(em)
}

/// `text` as lines no wider than `room`; none if it is empty. "d = 5" stays on one line.
pub(super) fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    const TIED: &str = "\u{a0}=\u{a0}";
    let text = text.replace(" = ", TIED);
    let lines_of = |columns: usize| textwrap::wrap(&text, columns);
    let most_columns = (room / width("i", size)) as usize;
    let mut candidates = (1..=most_columns).rev().map(lines_of);
    let lines = candidates.find(|lines| lines.iter().all(|line| width(line, size) <= room));
    lines
        .into_iter()
        .flatten()
        .filter(|line| !line.is_empty())
        .map(|line| line.replace(TIED, " = "))
        .collect()
}

/// An SVG drawing with its text shaped in the embedded font.
pub(super) fn typeset(svg: &str) -> Result<usvg::Tree, usvg::Error> {
    let mut options = usvg::Options {
        dpi: 72.0,
        ..usvg::Options::default()
    };
    options
        .fontdb_mut()
        .load_font_data(dejavu::sans::regular().to_vec());
    usvg::Tree::from_str(svg, &options)
}
