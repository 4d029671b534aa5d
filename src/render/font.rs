//! The embedded font, so that a figure looks the same on every machine.

use resvg::usvg;
use std::sync::{Arc, LazyLock};
use ttf_parser::Face;

/// Type has these sizes, in points, whatever the size of the page.
pub(super) const TITLE_SIZE: f64 = 10.0;
pub(super) const TEXT_SIZE: f64 = 8.0;
pub(super) const NOTE_SIZE: f64 = 7.0;
/// The distance between lines of text, as a multiple of their size.
pub(super) const LEADING: f64 = 1.35;
pub(super) const LINE: f64 = LEADING * TEXT_SIZE;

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

pub(super) fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts.map(|text| width(text, TEXT_SIZE)).fold(0.0, f64::max)
}

/// `text` as lines no wider than `room`; none if it is empty. "d = 5" stays on one line.
pub(super) fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    const TIED: &str = "\u{a0}=\u{a0}";
    let text = text.replace(" = ", TIED);
    let lines_of = |columns: usize| textwrap::wrap(&text, columns);
    let most_columns = ((room / width("i", size)) as usize).min(text.len());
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
    static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(
            dejavu::sans::regular(),
        )));
        Arc::new(fonts)
    });
    let options = usvg::Options {
        dpi: 72.0,
        fontdb: Arc::clone(&FONTS),
        ..usvg::Options::default()
    };
    usvg::Tree::from_str(svg, &options)
}
