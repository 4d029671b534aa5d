//! The page as a standalone LaTeX document, whose `tikzpicture` can be pasted into a paper.

use super::font;
use super::geometry::{Block, Marks, Spot};
use super::latex::from_text;
use super::page::{Entry, FRAME, Heat, Page, Ruler, TEXT_SIZE};
use super::style::{ERROR_BAR_WIDTH, Style, Symbol};
use crate::figure::{Scale, Shape};
use crate::numerics::text::rounded;
use colorous::Color;
use std::fmt::{self, Write};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{amsmath, amssymb, pgfplots}
\pgfplotsset{compat=1.16}
\newsavebox{\chart}
\begin{document}
\begin{lrbox}{\chart}
\begin{tikzpicture}[font=\small]";

/// The `standalone` class would crop the page too, but small TeX installations lack it.
const ENDING: &str = r"\end{tikzpicture}
\end{lrbox}
% Crop the page to the chart.
\pdfpagewidth=\dimexpr\wd\chart+12pt\relax \pdfpageheight=\dimexpr\ht\chart+12pt\relax
\hoffset=\dimexpr6pt-1in\relax \voffset=\hoffset
\shipout\box\chart
\end{document}";

/// The width of the title and the notes, which start this far left of the frame.
const TEXT_WIDTH: f64 = FRAME[0] + 2.0 * OVERHANG;
const OVERHANG: f64 = 32.0;

pub(super) fn write(page: &Page, command: &str) -> Result<String, fmt::Error> {
    let is_map = page.heat.is_some();
    let (x, y) = (
        Coordinate::of(&page.x, is_map),
        Coordinate::of(&page.y, is_map),
    );
    let mut plot = Plot {
        tex: format!("% {command}\n{PREAMBLE}\n"),
        x,
        y,
    };
    plot.begin_axis(page)?;
    page.legend
        .iter()
        .try_for_each(|entry| plot.legend_entry(entry))?;
    page.heat.iter().try_for_each(|heat| plot.cells(heat))?;
    page.layers
        .iter()
        .try_for_each(|(style, marks)| plot.marks(marks, style))?;
    for tag in &page.tags {
        let (at, colour) = (plot.pair([1.0, tag.height]), colour(tag.colour));
        let text = from_text(&tag.text);
        writeln!(
            plot.tex,
            r"\node[right, font=\footnotesize, text={colour}] at {at} {{{text}}};"
        )?;
    }
    let title = from_text(&page.figure.title);
    let subtitle = from_text(&page.figure.subtitle).replace(" = ", "~=~");
    let notes: Vec<String> = page.notes.iter().map(|note| from_text(note)).collect();
    let (tex, notes) = (plot.tex, notes.join("\\par\n  "));
    let block = format!("text width={TEXT_WIDTH}pt, align=flush left, inner xsep=0pt");
    Ok(format!(
        r"{tex}\end{{axis}}
\coordinate (margin) at ([xshift=-{OVERHANG}pt]frame.north west);
\node[above right, {block}] at ([yshift=4pt]margin)
  {{{{\normalsize {title}\par}}{{\footnotesize\color{{black!70}} {subtitle}\par}}}};
\node[below right, {block}, font=\footnotesize, text=black!70]
  at (margin |- current bounding box.south)
  {{{notes}}};
{ENDING}
"
    ))
}

fn colour(Color { r, g, b }: Color) -> String {
    format!("{{rgb,255:red,{r};green,{g};blue,{b}}}")
}

fn line_options(style: &Style) -> String {
    let mut options = format!(
        "color={}, line width={}pt",
        colour(style.colour),
        style.width
    );
    if !style.dashes.is_empty() {
        let pairs = style
            .dashes
            .chunks(2)
            .map(|pair| format!("on {}pt off {}pt", pair[0], pair[1]));
        options += &format!(", dash pattern={}", pairs.collect::<Vec<_>>().join(" "));
    }
    options
}

fn symbol_options(style: &Style) -> String {
    let (mark, scale) = match style.symbol {
        Symbol::Circle => ("*", 0.9),
        Symbol::Square => ("square*", 0.8),
        Symbol::Triangle => ("triangle*", 1.2),
        Symbol::Pentagon => ("pentagon*", 1.05),
        Symbol::Diamond => ("diamond*", 1.0),
    };
    let (colour, size) = (colour(style.colour), scale * style.radius);
    format!("color={colour}, only marks, mark={mark}, mark size={size:.1}pt")
}

/// How positions along a ruler are written.
struct Coordinate<'a> {
    ruler: &'a Ruler<'a>,
    /// As the data's own values, or else as shares of the axis.
    as_values: bool,
}

impl<'a> Coordinate<'a> {
    /// TeX's arithmetic has about five digits, too few for values on a very narrow axis.
    fn of(ruler: &'a Ruler<'a>, is_map: bool) -> Self {
        let (min, max) = (ruler.axis.min, ruler.axis.max);
        let size = min.abs().max(max.abs());
        let is_plain = max - min > 0.05 * size && (1e-30..1e30).contains(&size);
        Self {
            ruler,
            as_values: is_plain && !is_map,
        }
    }

    fn number(&self, position: f64) -> String {
        let axis = self.ruler.axis;
        let value = if self.as_values {
            axis.value_at(position)
        } else {
            position
        };
        // A value of 0 would come back from its position as 1e-17.
        let is_zero = axis
            .position(0.0)
            .is_some_and(|zero| (zero - position).abs() < 1e-9);
        rounded(
            if self.as_values && is_zero {
                0.0
            } else {
                value
            },
            7,
        )
    }

    fn options(&self, name: char) -> String {
        let list = |items: Vec<String>| format!("{{{}}}", items.join(", "));
        let Ruler {
            axis,
            ticks,
            minor_ticks,
        } = self.ruler;
        let mode = if self.as_values && axis.scale == Scale::Log {
            "log"
        } else {
            "normal"
        };
        let (min, max, label) = (self.number(0.0), self.number(1.0), from_text(&axis.label));
        let places = list(ticks.iter().map(|tick| self.number(tick.0)).collect());
        let labels = list(
            ticks
                .iter()
                .map(|tick| format!("{{{}}}", from_text(&tick.1)))
                .collect(),
        );
        let minor = list(minor_ticks.iter().map(|&at| self.number(at)).collect());
        let length = FRAME[usize::from(name == 'y')];
        let remark = if self.as_values {
            ""
        } else {
            " % Coordinates are shares of this axis."
        };
        format!(
            "  {name}mode={mode}, {name}min={min}, {name}max={max},{remark}
  {name}label={{{label}}}, {name}label style={{text width={length}pt, align=flush center}},
  {name}tick={places},
  {name}ticklabels={labels},
  minor {name}tick={minor},"
        )
    }
}

struct Plot<'a> {
    tex: String,
    x: Coordinate<'a>,
    y: Coordinate<'a>,
}

impl Plot<'_> {
    fn pair(&self, [across, up]: Spot) -> String {
        format!("({},{})", self.x.number(across), self.y.number(up))
    }

    fn begin_axis(&mut self, page: &Page) -> fmt::Result {
        let ([width, height], x, y) = (FRAME, self.x.options('x'), self.y.options('y'));
        let drop = 3 + 11 * font::wrap(&page.figure.x.label, TEXT_SIZE, width).len();
        let columns = if page.legend_width() < 0.48 * TEXT_WIDTH {
            2
        } else {
            1
        };
        writeln!(
            self.tex,
            r"\begin{{axis}}[
  name=frame, scale only axis, width={width}pt, height={height}pt, clip=false,
  scaled ticks=false, tick align=outside, tick pos=left, tick style={{black}},
  major tick length=3pt, minor tick length=1.6pt, line join=round, unbounded coords=jump,
{x}
{y}
  legend columns={columns}, legend cell align=left,
  legend style={{at={{(xticklabel cs:0,{drop}pt)}}, anchor=north west, xshift=-{OVERHANG}pt,
    draw=none, fill=none, inner xsep=0pt, font=\footnotesize, column sep=3pt}},"
        )?;
        let Some(heat) = &page.heat else {
            return writeln!(self.tex, "  grid=major, grid style={{black!9}},\n]");
        };
        let bar = Coordinate::of(&heat.bar, true).options('y');
        writeln!(
            self.tex,
            "  axis on top, colormap/viridis, colorbar, point meta min=0, point meta max=1,
  colorbar style={{width=9pt, tick align=outside, ytick pos=right,
{bar}
  }},
]"
        )
    }

    fn legend_entry(&mut self, Entry { text, shape, style }: &Entry) -> fmt::Result {
        let options = match shape {
            Shape::Line(_) | Shape::Rule(_) => line_options(style),
            Shape::Points | Shape::Marker => symbol_options(style),
            Shape::Bars => format!("area legend, color={0}, fill={0}", colour(style.colour)),
        };
        writeln!(
            self.tex,
            "\\addlegendimage{{{options}}}\n\\addlegendentry{{{}}}",
            from_text(text)
        )
    }

    fn block(&mut self, command: &str, [low, high]: Block, fill: Color) -> fmt::Result {
        let (low, high, fill) = (self.pair(low), self.pair(high), colour(fill));
        writeln!(
            self.tex,
            r"\{command}[color={fill}] {low} rectangle {high};"
        )
    }

    fn cells(&mut self, heat: &Heat) -> fmt::Result {
        heat.cells
            .iter()
            .try_for_each(|&([low, high], fill)| match fill {
                Some(fill) => self.block("filldraw", [low, high], fill),
                None => {
                    let centre = self.pair([0, 1].map(|i| (low[i] + high[i]) / 2.0));
                    writeln!(
                        self.tex,
                        r"\node[font=\tiny, black!70] at {centre} {{$\times$}};"
                    )
                }
            })
    }

    /// One plot through each of `lines`, with a gap between them.
    fn add_plot(&mut self, options: &str, lines: &[Vec<Spot>]) -> fmt::Result {
        let row = |spots: &[Spot]| {
            spots
                .iter()
                .map(|&s| self.pair(s))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let rows = |line: &Vec<Spot>| line.chunks(4).map(row).collect::<Vec<_>>().join("\n  ");
        let body = lines
            .iter()
            .map(rows)
            .collect::<Vec<_>>()
            .join(" (nan,nan)\n  ");
        if body.is_empty() {
            return Ok(());
        }
        writeln!(
            self.tex,
            "\\addplot[{options}, forget plot] coordinates {{\n  {body}\n}};"
        )
    }

    fn marks(&mut self, marks: &Marks, style: &Style) -> fmt::Result {
        marks
            .bars
            .iter()
            .try_for_each(|&bar| self.block("fill", bar, style.colour))?;
        self.add_plot(&line_options(style), &marks.lines)?;
        let error_bar = Style {
            width: ERROR_BAR_WIDTH,
            dashes: &[],
            ..*style
        };
        self.add_plot(&line_options(&error_bar), &marks.error_bars)?;
        self.add_plot(&symbol_options(style), std::slice::from_ref(&marks.symbols))
    }
}
