//! The page as LaTeX, which compiles alone, and can be pasted or `\input` into a paper.

use super::fitting::MARGIN;
use super::font::{LEADING, NOTE_SIZE, TEXT_SIZE, TITLE_SIZE};
use super::geometry::{Block, Marks, Spot};
use super::latex::from_text;
use super::page::{Entry, Page, PanelFrame, Place};
use super::ruler::Ruler;
use super::style::{ERROR_BAR_WIDTH, Style, Symbol};
use super::svg::{COLOUR_BAR, Drawing, SAMPLE, TextLayout};
use crate::figure::{Scale, Shape};
use crate::numerics::text::rounded;
use colorous::Color;

/// LaTeX makes `\@nodocument` harmless once a document has begun.
const PREAMBLE: &str = r"% Compile this file alone, or \input it in a paper that has \usepackage{pgfplots}.
\expandafter\ifx\csname @nodocument\endcsname\relax\else
\documentclass{article}
\usepackage{pgfplots}
\pgfplotsset{compat=1.16}
\newsavebox{\mibchart}
\begin{document}
\begin{lrbox}{\mibchart}
\fi";

/// The `standalone` class would crop the page too, but small TeX installations lack it.
const ENDING: &str = r"%
\ifdefined\mibchart % Alone, the page is cropped to the chart.
\end{lrbox}
\ifdefined\pdfpagewidth\else \let\pdfpagewidth\pagewidth \let\pdfpageheight\pageheight \fi % LuaTeX
\pdfpagewidth=\wd\mibchart \pdfpageheight=\ht\mibchart \hoffset=-1in \voffset=-1in
\shipout\box\mibchart
\csname fi\endcsname\end{document}
\fi";

/// One drawing, or `rows` of several.
pub(super) fn write(rows: &[Vec<Drawing>], command: &str) -> String {
    let pictures = |row: &Vec<Drawing>| Vec::from_iter(row.iter().map(tikz_picture)).join("%\n");
    let body = match rows {
        [row] => pictures(row),
        _ => {
            let boxes = rows
                .iter()
                .map(|row| format!("\\hbox{{{}}}", pictures(row)));
            format!("\\vbox{{{}}}", String::from_iter(boxes))
        }
    };
    format!("% {command}\n{PREAMBLE}\n{body}{ENDING}\n")
}

fn tikz_picture(Drawing { page, layout, .. }: &Drawing) -> String {
    let is_map = page.colour_bar.is_some();
    let mut picture = TikzPicture {
        tex: String::new(),
        page,
        layout,
        x: TexCoordinate::of(&page.x, is_map),
        y: TexCoordinate::of(&page.frames[0].y, is_map),
    };
    picture.shared_options();
    for (at, frame) in page.frames.iter().enumerate() {
        picture.y = TexCoordinate::of(&frame.y, is_map);
        picture.axis(at, frame);
    }
    picture.surroundings();
    let (font, body) = (font(TEXT_SIZE), picture.tex);
    format!("\\begin{{tikzpicture}}[font={font}]\n{body}\\end{{tikzpicture}}")
}

fn font(size: f64) -> String {
    format!(r"\fontsize{{{size}}}{{{:.1}}}\selectfont", LEADING * size)
}

fn colour(Color { r, g, b }: Color) -> String {
    format!("{{rgb,255:red,{r};green,{g};blue,{b}}}")
}

/// A place on the page, whose y runs downwards.
fn point([x, y]: Place) -> String {
    format!("({x:.2}pt,{:.2}pt)", 0.0 - y)
}

/// The same for a node of the first axis.
fn shifted([x, y]: Place) -> String {
    format!("at={{(0,1)}}, xshift={x:.2}pt, yshift={:.2}pt", 0.0 - y)
}

fn line_options(style: &Style) -> String {
    let (colour, width) = (colour(style.colour), style.width);
    let mut options = format!("color={colour}, line width={width}pt");
    if !style.dashes.is_empty() {
        let pairs = style.dashes.chunks(2);
        let pairs = pairs.map(|pair| format!("on {}pt off {}pt", pair[0], pair[1]));
        options += &format!(", dash pattern={}", Vec::from_iter(pairs).join(" "));
    }
    options
}

fn symbol_options(style: &Style) -> String {
    format!(
        "color={}, only marks, {}",
        colour(style.colour),
        mark_options(style)
    )
}

fn mark_options(style: &Style) -> String {
    let (mark, scale) = match style.symbol {
        Symbol::Circle => ("*", 0.9),
        Symbol::Square => ("square*", 0.8),
        Symbol::Triangle => ("triangle*", 1.2),
        Symbol::Pentagon => ("pentagon*", 1.05),
        Symbol::Diamond => ("diamond*", 1.2),
    };
    format!("mark={mark}, mark size={:.1}pt", scale * style.radius)
}

/// How positions along a ruler are written.
struct TexCoordinate<'a> {
    ruler: &'a Ruler<'a>,
    /// As the data's own values, or else as shares of the axis.
    as_values: bool,
}

impl<'a> TexCoordinate<'a> {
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
        // A value of 0 would come back from its position as 1e-17.
        let is_zero = |zero: f64| (zero - position).abs() < 1e-9;
        match self.as_values {
            true if axis.position(0.0).is_some_and(is_zero) => "0".into(),
            true => rounded(axis.value_at(position), 7),
            false => rounded(position, 7),
        }
    }

    fn options(&self, name: char) -> String {
        let Ruler {
            axis,
            ticks,
            minor_ticks,
        } = self.ruler;
        let (mode, remark) = match (self.as_values, axis.scale) {
            (true, Scale::Log) => ("log", ""),
            (true, Scale::Linear) => ("normal", ""),
            (false, _) => ("normal", " % Coordinates are shares of this axis."),
        };
        let (min, max) = (self.number(0.0), self.number(1.0));
        let places = ticks.iter().map(|tick| self.number(tick.0));
        let labels = ticks
            .iter()
            .map(|tick| format!("{{{}}}", from_text(&tick.1)));
        let minor = minor_ticks.iter().map(|&at| self.number(at));
        let [places, labels, minor] =
            [Vec::from_iter(places), labels.collect(), minor.collect()].map(|list| list.join(", "));
        format!(
            "  {name}mode={mode}, {name}min={min}, {name}max={max},{remark}
  {name}tick={{{places}}},
  {name}ticklabels={{{labels}}},
  minor {name}tick={{{minor}}},"
        )
    }
}

struct TikzPicture<'a> {
    tex: String,
    page: &'a Page<'a>,
    layout: &'a TextLayout,
    x: TexCoordinate<'a>,
    y: TexCoordinate<'a>,
}

impl TikzPicture<'_> {
    fn add(&mut self, line: impl AsRef<str>) {
        self.tex.extend([line.as_ref(), "\n"]);
    }

    fn pair(&self, [across, up]: Spot) -> String {
        format!("({},{})", self.x.number(across), self.y.number(up))
    }

    /// The left edge of the text around the frames, and its width.
    fn text_block(&self) -> (f64, f64) {
        let [[left, _], [right, _]] = self.layout.extent;
        (left + MARGIN, right - left - 2.0 * MARGIN)
    }

    /// They last only as long as the picture, so a paper's own `compat` is left alone.
    fn shared_options(&mut self) {
        let [width, height] = self.page.grid.frame;
        let ground = match self.page.colour_bar {
            Some(_) => "axis on top",
            None => "grid=major, grid style={black!9}",
        };
        self.add(format!(
            r"\pgfplotsset{{compat=1.16, mib ticks/.style={{
  scaled ticks=false, tick align=outside, tick style={{black}}, tick label style={{inner sep=2pt}},
  major tick length=3pt, minor tick length=1.6pt,
}}, mib frame/.style={{
  mib ticks, anchor=north west, scale only axis, width={width:.2}pt, height={height:.2}pt, clip=false,
  tick pos=left, line join=round, unbounded coords=jump, {ground},
}}}}"
        ));
    }

    fn axis(&mut self, at: usize, frame: &PanelFrame) {
        let (page, origin) = (self.page, point(frame.origin));
        let (x, y) = (self.x.options('x'), self.y.options('y'));
        self.add(format!(
            "\\begin{{axis}}[mib frame, at={{{origin}}},\n{x}\n{y}"
        ));
        for (name, is_labelled) in [('x', frame.labels_x), ('y', frame.labels_y)] {
            if !is_labelled {
                self.add(format!(r"  {name}ticklabels=\empty,"));
            }
        }
        if !frame.heading.is_empty() {
            self.add(format!(
                r"  title={{\strut {}}}, every axis title/.style={{at={{(0.5,1)}}, above, inner sep=0.5pt}},",
                from_text(&frame.heading)
            ));
        }
        if at == 0 {
            self.label_options();
            page.colour_bar
                .iter()
                .for_each(|bar| self.colour_bar_options(bar));
        }
        self.add("]");
        for &(block, fill) in &frame.cells {
            self.cell(block, fill);
        }
        if let Some((outline, fill)) = &frame.band {
            let options = format!("draw=none, fill={}, fill opacity=0.2", colour(*fill));
            self.plot(&options, std::slice::from_ref(outline));
        }
        for (style, marks) in &frame.layers {
            self.marks(marks, style);
        }
        if at == 0 {
            self.legend();
        }
        for tag in &page.tags {
            let (at, colour) = (self.pair([1.0, tag.height]), colour(tag.colour));
            let text = from_text(&tag.text);
            self.add(format!(
                r"\node[right=4pt, inner sep=0pt, text={colour}] at {at} {{{text}}};"
            ));
        }
        self.add(r"\end{axis}");
    }

    /// The first axis carries the labels and the legend of all.
    fn label_options(&mut self) {
        let (page, layout, (left, room)) = (self.page, self.layout, self.text_block());
        let [width, height] = page.corner;
        let [x_label, y_label] =
            [&page.x, page.widest_y()].map(|ruler| from_text(&ruler.axis.label));
        let below = shifted([width / 2.0, layout.x_label_top]);
        let beside = shifted([layout.y_label_x, height / 2.0]);
        let (legend, [sample, gap]) = (shifted([left, layout.legend_top]), SAMPLE);
        let columns = layout.legend_columns;
        let wrapping = match layout.legend_columns {
            1 => format!(
                ", text width={:.1}pt, align=flush left",
                room - sample - 4.0 * gap
            ),
            _ => String::new(),
        };
        self.add(format!(
            r"  xlabel={{\strut {x_label}}}, every axis x label/.style={{{below},
    below, inner sep=0pt, text width={width:.1}pt, align=flush center}},
  ylabel={{{y_label}}}, every axis y label/.style={{{beside},
    rotate=90, inner sep=0pt, text width={height:.1}pt, align=flush center}},
  legend columns={columns}, legend cell align=left,
  legend style={{{legend}, anchor=north west, draw=none, fill=none,
    /tikz/every even column/.append style={{column sep=10pt}}, /tikz/every odd column/.append style={{column sep={gap}pt}},
    inner xsep=0pt, inner ysep=0pt, nodes={{inner sep=0pt, text depth={wrapping}}}}},"
        ));
    }

    fn colour_bar_options(&mut self, bar: &Ruler) {
        let stop = |stop: u8| {
            let Color { r, g, b } = self.page.palette.heat(f64::from(stop) / 8.0);
            format!("rgb255=({r},{g},{b})")
        };
        let stops = Vec::from_iter((0..=8).map(stop)).join(" ");
        let ([left, right], [across, height]) = (COLOUR_BAR, self.page.corner);
        let (place, width) = (point([across + left, 0.0]), right - left);
        let (ruler, label) = (
            TexCoordinate::of(bar, true).options('y'),
            from_text(&bar.axis.label),
        );
        self.add(format!(
            "  colormap={{mib}}{{{stops}}},
  colorbar, point meta min=0, point meta max=1, colorbar shift/.style={{}},
  colorbar style={{mib ticks, at={{{place}}}, anchor=north west, width={width}pt, height={height:.2}pt,
  ytick pos=right, ylabel={{{label}}},
  ylabel style={{inner sep=1pt, text width={height:.1}pt, align=flush center}},
{ruler}
  }},"
        ));
    }

    /// It reads down its columns, and pgfplots fills it by rows.
    fn legend(&mut self) {
        let (entries, columns) = (&self.page.legend, self.layout.legend_columns);
        let rows = entries.len().div_ceil(columns);
        for at in 0..rows * columns {
            match entries.get(at % columns * rows + at / columns) {
                Some(entry) => self.legend_entry(entry),
                None => self.add(r"\addlegendimage{empty legend}\addlegendentry{}"),
            }
        }
    }

    fn legend_entry(
        &mut self,
        Entry {
            text,
            shape,
            style,
            symbols,
        }: &Entry,
    ) {
        let options = match shape {
            Shape::Line(_) | Shape::Rule(_) => match symbols {
                Some(symbols) => format!(
                    "{}, {}, mark options=solid",
                    line_options(style),
                    mark_options(symbols)
                ),
                None => line_options(style),
            },
            Shape::Points | Shape::Marker => symbol_options(style),
            Shape::Bars | Shape::Boxes => {
                format!("area legend, color={0}, fill={0}", colour(style.colour))
            }
        };
        self.add(format!(r"\addlegendimage{{{options}}}"));
        self.add(format!(
            r"\addlegendentry{{\strut {}\strut}}",
            from_text(text)
        ));
    }

    /// The title and the notes, and then the corners, which give the picture its size.
    fn surroundings(&mut self) {
        let (figure_grid, layout, (left, room)) =
            (self.page.figure_grid, self.layout, self.text_block());
        let block = format!("text width={room:.1}pt, align=flush left, inner sep=0pt");
        let (large, small) = (font(TITLE_SIZE), font(NOTE_SIZE) + r"\color{black!70}");
        if !(figure_grid.title.is_empty() && figure_grid.subtitle.is_empty()) {
            let (title, at) = (
                from_text(&figure_grid.title),
                point([left, layout.heading_bottom]),
            );
            let subtitle = from_text(&figure_grid.subtitle).replace(" = ", "~=~");
            self.add(format!(
                "\\node[above right, {block}] at {at}\n  {{{{{large} {title}\\par}}{{{small} {subtitle}\\par}}}};"
            ));
        }
        if !figure_grid.notes.is_empty() {
            let notes = Vec::from_iter(figure_grid.notes.iter().map(|note| from_text(note)));
            self.add(format!(
                "\\node[below right, yshift=-3pt, {block}]\n  at ({left:.2}pt,0 |- current bounding box.south)\n  {{{small} {}\\par}};",
                notes.join("\\par\n  ")
            ));
        }
        let [near, far] = layout.extent.map(point);
        self.add(format!(r"\path {near} {far};"));
    }

    fn block(&mut self, command: &str, [low, high]: Block, fill: Color) {
        let (low, high, fill) = (self.pair(low), self.pair(high), colour(fill));
        self.add(format!(r"\{command}[color={fill}] {low} rectangle {high};"));
    }

    fn cell(&mut self, [low, high]: Block, fill: Option<Color>) {
        let centre = self.pair([0, 1].map(|i| low[i].midpoint(high[i])));
        match fill {
            Some(fill) => self.block("filldraw", [low, high], fill),
            None => self.add(format!(
                r"\node[font=\tiny, black!70] at {centre} {{$\times$}};"
            )),
        }
    }

    /// One plot through each of `lines`, with a gap between them.
    fn plot(&mut self, options: &str, lines: &[Vec<Spot>]) {
        let row = |spots: &[Spot]| Vec::from_iter(spots.iter().map(|&s| self.pair(s))).join(" ");
        let rows = |line: &Vec<Spot>| Vec::from_iter(line.chunks(4).map(row)).join("\n  ");
        let body = Vec::from_iter(lines.iter().map(rows)).join(" (nan,nan)\n  ");
        if !body.is_empty() {
            self.add(format!(
                "\\addplot[{options}, forget plot] coordinates {{\n  {body}\n}};"
            ));
        }
    }

    fn marks(&mut self, marks: &Marks, style: &Style) {
        for &bar in &marks.bars {
            self.block("fill", bar, style.colour);
        }
        self.plot(&line_options(style), &marks.lines);
        let error_bar = Style {
            width: ERROR_BAR_WIDTH,
            dashes: &[],
            ..*style
        };
        self.plot(&line_options(&error_bar), &marks.error_bars);
        self.plot(&symbol_options(style), std::slice::from_ref(&marks.symbols));
    }
}
