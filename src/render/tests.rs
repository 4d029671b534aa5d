//! What each format promises, on figures that use every kind of mark.

use super::fitting::fit;
use super::geometry::Marks;
use super::{FigureFormat, PageSize, Palette, font, latex, render};
use crate::contract::Quantity;
use crate::figure::{
    Axis, Dash, Datum, Figure, FigureGrid, HeatCell, HeatMap, Ink, Method, Scale, Series, Shape,
};
use crate::models::MODELS;
use std::path::Path;

const COMMAND: &str = "mib-tui plot --set alpha=0.5 -o rates.svg";

/// Markup in each of the formats, as a column's name might hold it.
const AWKWARD: &str = "=SUM(A1) </text><b>&amp; \\input{x} 100% $a_b^^e #1 ~\n√(}) Größe 中";

fn series(label: &str, shape: Shape, ink: Ink, points: Vec<Datum>) -> Series {
    let method = if points.iter().any(|p| p.se.is_some()) {
        Method::Simulated
    } else {
        Method::Exact
    };
    Series {
        key: "risk",
        label: label.into(),
        tag: String::new(),
        method,
        shape,
        ink,
        points,
    }
}

fn rates() -> Figure {
    let sizes = [10.0, 100.0, 1e3, 1e4, 1e5];
    let curve = |scale: f64| sizes.map(|n| Datum::exact(n, scale / n)).to_vec();
    let noisy = sizes.map(|n| Datum {
        x: n,
        y: 15.0 / n,
        se: Some(n.log10() * 2.0 / n),
    });
    Figure {
        title: "E‖θ̂−θ₀‖² against n".into(),
        subtitle: "gaussian, tempered: α = 0.5, σ² = 1".into(),
        x: Axis::spanning("n", Scale::Log, sizes).padded(0.03),
        y: Axis::spanning("E‖θ̂−θ₀‖²", Scale::Log, [2e-5, 5.0]),
        series: vec![
            series("E‖θ̂−θ₀‖²", Shape::Points, Ink::Risk, noisy.to_vec()),
            Series {
                tag: "MI".into(),
                ..series(
                    "√(I/2n)",
                    Shape::Line(Dash::Long),
                    Ink::Information,
                    curve(18.0),
                )
            },
            Series {
                tag: "PB".into(),
                ..series(
                    "KL(ρ̄‖π)",
                    Shape::Line(Dash::Chain),
                    Ink::PacBayes,
                    curve(130.0),
                )
            },
            series(
                "best β",
                Shape::Marker,
                Ink::Localised,
                vec![Datum::exact(300.0, 0.002)],
            ),
            series(
                "θ₀",
                Shape::Rule(Dash::Dotted),
                Ink::Guide,
                vec![Datum::exact(50.0, 0.0)],
            ),
            series("bars", Shape::Bars, Ink::Faint, curve(1.0)),
        ],
        band: None,
        heat: None,
        notes: vec!["n × risk levels off at 15.0, so there is no log n.".into()],
    }
}

fn map() -> Figure {
    let value = |value| HeatCell::Value { value, se: None };
    let absent = HeatCell::Absent("the risk is infinite".into());
    let heat = HeatMap {
        xs: vec![10.0, 100.0, 1000.0],
        ys: vec![0.25, 0.5],
        cells: vec![
            value(1.0),
            value(2.0),
            value(4.0),
            value(9.0),
            absent,
            HeatCell::Pending,
        ],
        scale: Axis::spanning("bound ÷ risk", Scale::Log, [1.0, 9.0]),
    };
    Figure {
        heat: Some(heat),
        series: Vec::new(),
        ..rates()
    }
}

fn awkward() -> Figure {
    let mut figure = Figure {
        title: AWKWARD.into(),
        subtitle: AWKWARD.repeat(4),
        ..rates()
    };
    (figure.x.label, figure.series[0].label) = (AWKWARD.into(), AWKWARD.into());
    figure
}

fn text(figure: &Figure, format: FigureFormat) -> String {
    String::from_utf8_lossy(&bytes(figure, format)).into_owned()
}

fn bytes(figure: &Figure, format: FigureFormat) -> Vec<u8> {
    render(
        &figure.clone().into(),
        Palette::PRINT,
        None,
        COMMAND,
        format,
    )
    .unwrap()
}

#[test]
fn the_extension_chooses_the_format() {
    assert_eq!(
        FigureFormat::of_path(Path::new("a.b/rates.PDF")),
        Ok(FigureFormat::Pdf)
    );
    for path in ["rates.jpg", "rates"] {
        let error = FigureFormat::of_path(Path::new(path))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with(path) && error.ends_with("svg, png, pdf, csv, tex, gif"),
            "{error}"
        );
    }
}

#[test]
fn every_format_carries_the_command() {
    for figure in [rates(), map(), awkward(), Figure::default()] {
        for &format in FigureFormat::ALL
            .iter()
            .filter(|&&format| format != FigureFormat::Gif)
        {
            assert!(text(&figure, format).contains(COMMAND), "{format:?}");
        }
    }
}

#[test]
fn the_pdf_is_vectors_with_an_embedded_font_and_the_png_has_ink() {
    let pdf = text(&rates(), FigureFormat::Pdf);
    assert!(pdf.starts_with("%PDF") && pdf.contains("/FontFile2"));
    assert!(!pdf.contains("/Subtype /Image"));

    let bytes = bytes(&rates(), FigureFormat::Png);
    let mut reader = png::Decoder::new(&bytes[..]).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    assert!(reader.next_frame(&mut pixels).unwrap().width > 1500);
    assert!(
        pixels
            .chunks(4)
            .any(|pixel| pixel == [0x0b, 0x3d, 0x91, 0xff])
    );
}

#[test]
fn nothing_is_drawn_beyond_the_page() {
    let panels = FigureGrid {
        panels: vec![
            Figure {
                title: "α = 0.5".into(),
                ..rates()
            };
            5
        ],
        ..rates().into()
    };
    let figure_grids = [rates().into(), map().into(), awkward().into(), panels];
    let sizes = [None, "8.6cm".parse().ok(), "7x5in".parse().ok()];
    for (figure_grid, asked) in figure_grids
        .iter()
        .flat_map(|figure_grid| sizes.map(|size| (figure_grid, size)))
    {
        let drawing = fit(figure_grid, Palette::PRINT, asked).unwrap();
        let tree = font::typeset(&drawing.document("")).unwrap();
        let (drawn, size) = (tree.root().abs_bounding_box(), tree.size());
        if let Some(PageSize { width, height }) = asked {
            assert!((f64::from(size.width()) - width).abs() < 0.011);
            assert!(height.is_none_or(|height| (f64::from(size.height()) - height).abs() < 0.011));
        }
        // The size is written to a hundredth of a point.
        let ends = [
            drawn.left(),
            drawn.top(),
            size.width() - drawn.right(),
            size.height() - drawn.bottom(),
        ];
        assert!(ends.iter().all(|&room| room > -0.01), "{drawn:?}");
    }
}

#[test]
fn the_legend_says_how_each_series_was_obtained() {
    let figure_grid = rates().into();
    let page = fit(&figure_grid, Palette::PRINT, None).unwrap().page;
    assert_eq!(page.legend[0].text, "E‖θ̂−θ₀‖² (simulated)");
    assert_eq!(page.legend[1].text, "√(I/2n) (exact)");
    let labels: Vec<&str> = page.x.ticks.iter().map(|tick| &tick.1[..]).collect();
    assert_eq!(labels, ["10", "10²", "10³", "10⁴", "10⁵"]);
}

#[test]
fn the_tags_of_curves_that_meet_part_evenly() {
    let mut figure = rates();
    figure.series[2].points = figure.series[1].points.clone();
    let figure_grid = figure.clone().into();
    let page = fit(&figure_grid, Palette::PRINT, None).unwrap().page;
    let [low, high] = [0, 1].map(|i| page.tags[i].height);
    assert!((high - low - font::TEXT_SIZE / page.grid.frame[1]).abs() < 1e-12);
    assert!((low.midpoint(high) - figure.y.position(18e-5).unwrap()).abs() < 1e-12);
}

#[test]
fn lines_break_at_gaps_and_stop_at_the_frame() {
    let points = [
        (0.0, 0.5),
        (0.25, 0.0),
        (0.5, 2.0),
        (0.6, f64::INFINITY),
        (0.7, 0.25),
    ];
    let points = points.map(|(x, y)| Datum::exact(x, y)).to_vec();
    let line = series("", Shape::Line(Dash::Solid), Ink::Risk, points);
    let marks = Marks::of(&line, &Figure::default());
    assert_eq!(marks.lines, [[[0.0, 0.5], [0.25, 0.0], [0.375, 1.0]]]);
    assert_eq!(marks.symbols, [[0.7, 0.25]]);
}

#[test]
fn an_interval_that_reaches_zero_runs_to_the_bottom_of_a_log_axis() {
    let figure = rates();
    let marks = Marks::of(&figure.series[0], &figure);
    assert_eq!(marks.error_bars[4][0][1], 0.0);
    assert_eq!(
        Some(marks.error_bars[4][1][1]),
        figure.y.position(15e-5 + 1.96 * 1e-4)
    );
}

#[test]
fn symbols_become_latex_maths() {
    let cases = [
        (
            "E‖θ̂−θ₀‖²",
            r"E$\Vert \hat{\theta} {-} \theta {}_{0} \Vert {}^{2} $",
        ),
        (
            "P_θ, n^−0.5. a_b",
            r"P\textsubscript{$\theta $}, $n $\textsuperscript{${-} $0.5}. a\_b",
        ),
        ("10⁻¹²", r"10${}^{{-} 1 2} $"),
        (
            "√(I/2n) ≤ ½",
            r"$\sqrt{\mbox{I/2$n $}} $ ${\le} $ $\frac12 $",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(latex::from_text(text), expected);
    }
}

#[test]
fn every_symbol_in_a_label_has_a_glyph_and_a_latex_spelling() {
    let parameters = MODELS
        .iter()
        .flat_map(|model| model.parameters())
        .map(|p| p.symbol);
    let labels = Quantity::ALL
        .iter()
        .flat_map(|quantity| [quantity.label(), quantity.about()]);
    let titles = MODELS.iter().map(|model| model.title());
    let notes = ["θ̂ ρ̄ ‖ ₀ ² ₐ ₙ α β ε π ψ λ √ × ÷ − ≤ ≥ ½ ¼ ⅛ ± · ≈ ∝ ∞ → ′ … ⁰¹³⁴⁵⁶⁷⁸⁹⁻ ᵀ ⱼ"];
    for text in parameters.chain(labels).chain(titles).chain(notes) {
        assert!(
            text.chars().all(|c| font::FACE.glyph_index(c).is_some()),
            "{text}"
        );
        assert!(!latex::from_text(text).contains("[U+"), "{text}");
    }
}

#[test]
fn users_text_stays_text() {
    let svg = text(&awkward(), FigureFormat::Svg);
    assert!(svg.contains("&lt;/text&gt;&lt;b&gt;&amp;amp;") && !svg.contains("<b>"));

    let tex = text(&awkward(), FigureFormat::Tex);
    let escaped = r"\textbackslash{}input\{x\} 100\% \$a\_b\textasciicircum{}\textasciicircum{}e";
    assert!(tex.contains(escaped) && tex.contains("Größe [U+4E2D]") && !tex.contains(r"\input{"));

    let table = text(&awkward(), FigureFormat::Csv);
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes())
        .into_records()
        .collect();
    let cells = || rows.iter().flat_map(|row| row.as_ref().unwrap());
    assert!(cells().any(|cell| cell.contains("=SUM")) && !cells().any(|c| c.starts_with('=')));
}

#[test]
fn the_csv_holds_every_point_and_cell() {
    let table = text(&rates(), FigureFormat::Csv);
    assert!(table.starts_with("series,curve,label,method,x,y,z,se,note\n"));
    assert!(table.contains("risk,1,E‖θ̂−θ₀‖²,simulated,10.0,1.5,,0.2,\n"));
    assert_eq!(
        table
            .lines()
            .filter(|line| line.starts_with("risk,"))
            .count(),
        22
    );

    let table = text(&map(), FigureFormat::Csv);
    assert!(table.contains("cell,,bound ÷ risk,exact,10.0,0.5,9.0,,\n"));
    assert!(table.contains("cell,,bound ÷ risk,,100.0,0.5,,,the risk is infinite\n"));
}

#[test]
fn a_size_is_read_in_the_units_of_journals() {
    let read = |text: &str| {
        text.parse()
            .ok()
            .map(|size: PageSize| (size.width.round(), size.height))
    };
    assert_eq!(read("8.6 cm"), Some((244.0, None)));
    assert_eq!(read("3.5X2in"), Some((252.0, Some(144.0))));
    assert_eq!(read("89mmx20pc"), Some((252.0, Some(240.0))));
    for text in ["86", "1mm", "1e9in", "nancm", "8cmx", "800x600px"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn a_subscript_moves_down_and_the_rest_moves_back() {
    let figure = Figure {
        title: "P_θ is".into(),
        ..Figure::default()
    };
    let lowered =
        r#"P<tspan font-size="7.0" dy="2.00">θ</tspan><tspan font-size="10.0" dy="-2.00"> is"#;
    assert!(text(&figure, FigureFormat::Svg).contains(lowered));
}
