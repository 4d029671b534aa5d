//! Curves as dots. All share one Braille layer, so that none erases another.

use crate::figure::{Axis, Dash, Datum, ERROR_BAR, Scale, Series, Shape};

/// The bit of each dot in a Braille character, by row and column.
const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

impl Dash {
    /// Whether the `step`-th dot along a line is drawn.
    pub(super) fn is_inked(self, step: usize) -> bool {
        let pattern: &[u8] = match self {
            Self::Solid => b"#",
            Self::Long => b"######..",
            Self::Short => b"###..",
            Self::Chain => b"####..#..",
            Self::Dotted => b"#.",
            Self::Sparse => b"#..",
        };
        pattern[step % pattern.len()] == b'#'
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    pub dots: u8,
    /// The series that pass through, most important first.
    pub owners: Vec<usize>,
}

pub struct Raster<'a> {
    axes: [&'a Axis; 2],
    columns: usize,
    rows: usize,
    pub cells: Vec<Cell>,
}

impl<'a> Raster<'a> {
    pub fn new(x: &'a Axis, y: &'a Axis, columns: u16, rows: u16) -> Self {
        let (columns, rows) = (usize::from(columns), usize::from(rows));
        Self {
            axes: [x, y],
            columns,
            rows,
            cells: vec![Cell::default(); columns * rows],
        }
    }

    fn extent(&self) -> [f64; 2] {
        [
            2.0 * self.columns as f64 - 1.0,
            4.0 * self.rows as f64 - 1.0,
        ]
    }

    /// In dots from the bottom left; it may lie outside.
    fn place(&self, x: f64, y: f64) -> Option<[f64; 2]> {
        let [width, height] = self.extent();
        Some([
            self.axes[0].position(x)? * width,
            self.axes[1].position(y)? * height,
        ])
    }

    pub fn column_of(&self, x: f64) -> Option<u16> {
        self.axes[0].holds(x).then(|| {
            (self.axes[0].position(x).unwrap_or(0.0) * self.extent()[0]).round() as u16 / 2
        })
    }

    /// Counted from the top.
    pub fn row_of(&self, y: f64) -> Option<u16> {
        let from_top =
            |position: f64| (self.extent()[1] - (position * self.extent()[1]).round()) as u16 / 4;
        self.axes[1]
            .holds(y)
            .then(|| from_top(self.axes[1].position(y).unwrap_or(0.0)))
    }

    pub fn cell_of(&self, point: &Datum) -> Option<(u16, u16)> {
        self.column_of(point.x).zip(self.row_of(point.y))
    }

    /// The value and the row of a series' last point, if that is near the right edge.
    pub fn end_of(&self, series: &Series) -> Option<(f64, u16)> {
        let [x, y] = self.axes;
        let last = series
            .points
            .iter()
            .rfind(|point| y.position(point.y).is_some())?;
        let row = self.row_of(last.y)?;
        (x.position(last.x)? > 0.9).then_some((last.y, row))
    }

    /// The cells whose centres lie between a lower and an upper curve.
    pub fn cells_between(&self, curves: [&Series; 2]) -> Vec<(u16, u16)> {
        let height = |series: &Series, x: f64| {
            series.points.windows(2).find_map(|pair| {
                let (from, to) = (
                    self.place(pair[0].x, pair[0].y)?,
                    self.place(pair[1].x, pair[1].y)?,
                );
                let share = (x - from[0]) / (to[0] - from[0]);
                (0.0..=1.0)
                    .contains(&share)
                    .then_some(from[1] + share * (to[1] - from[1]))
            })
        };
        let mut cells = Vec::new();
        for column in 0..self.columns as u16 {
            if let [Some(low), Some(high)] =
                curves.map(|series| height(series, 2.0 * f64::from(column) + 0.5))
            {
                let is_inside = |&row: &u16| {
                    (low..=high).contains(&(self.extent()[1] - 4.0 * f64::from(row) - 1.5))
                };
                cells.extend(
                    (0..self.rows as u16)
                        .filter(is_inside)
                        .map(|row| (column, row)),
                );
            }
        }
        cells
    }

    /// A glyph sits at the centre of its cell. Whether that would make several steps between
    /// neighbours visibly too large or too small, among points that are surer than that.
    pub fn glyphs_would_zigzag(&self, series: &Series) -> bool {
        let error = |point: &Datum| {
            let height = |y| Some(self.place(point.x, y)?[1] / 4.0);
            let reach = height(point.y + ERROR_BAR * point.se.unwrap_or(0.0))? - height(point.y)?;
            (reach < 0.5).then_some(height(point.y)? + f64::from(self.row_of(point.y)?))
        };
        // Along a straight slope the eye catches a smaller one.
        let tolerance = if self.axes[1].scale == Scale::Log {
            0.2
        } else {
            0.5
        };
        let errors: Vec<f64> = series.points.iter().filter_map(error).collect();
        errors
            .windows(2)
            .filter(|pair| (pair[0] - pair[1]).abs() > tolerance)
            .count()
            > 1
    }

    /// The dots within `reach` of each point, which a glyph could not place as finely.
    pub fn add_beads(&mut self, owner: usize, series: &Series, reach: i64) {
        for point in &series.points {
            let Some([x, y]) = self
                .place(point.x, point.y)
                .filter(|_| self.cell_of(point).is_some())
            else {
                continue;
            };
            for (across, up) in
                (-reach..=reach).flat_map(|across| (-reach..=reach).map(move |up| (across, up)))
            {
                self.ink(owner, x.round() as i64 + across, y.round() as i64 + up);
            }
        }
    }

    pub fn add(&mut self, owner: usize, series: &Series, dash: Dash) {
        let y_axis = self.axes[1];
        match series.shape {
            Shape::Line(_) => self.add_line(owner, series, dash),
            Shape::Rule(_) => {
                for point in &series.points {
                    self.add_upright(owner, point.x, [y_axis.min, y_axis.max], dash);
                }
            }
            Shape::Bars => {
                for point in series.points.iter().filter(|point| point.y > 0.0) {
                    self.add_upright(owner, point.x, [y_axis.min, point.y], Dash::Solid);
                }
            }
            Shape::Points | Shape::Marker | Shape::Boxes => {}
        }
        for point in series.points.iter().filter(|point| point.y.is_finite()) {
            let reach = ERROR_BAR * point.se.unwrap_or(0.0);
            let ends = [
                (point.y - reach).max(y_axis.min),
                (point.y + reach).min(y_axis.max),
            ];
            if ends[0] < ends[1] {
                self.add_upright(owner, point.x, ends, Dash::Solid);
            }
        }
    }

    fn add_upright(&mut self, owner: usize, x: f64, [low, high]: [f64; 2], dash: Dash) {
        if let Some((from, to)) = self.place(x, low).zip(self.place(x, high)) {
            for (_, [x, y]) in self
                .walk(from, to)
                .enumerate()
                .filter(|(step, _)| dash.is_inked(*step))
            {
                self.ink(owner, x.round() as i64, y.round() as i64);
            }
        }
    }

    fn add_line(&mut self, owner: usize, series: &Series, dash: Dash) {
        let places: Vec<_> = series
            .points
            .iter()
            .map(|point| self.place(point.x, point.y))
            .collect();
        let (mut step, mut last) = (0, None);
        for (at, from) in places
            .iter()
            .enumerate()
            .filter_map(|(at, place)| Some((at, (*place)?)))
        {
            let to = places.get(at + 1).copied().flatten().unwrap_or(from);
            for [x, y] in self.walk(from, to) {
                let (column, dot) = (x.round() as i64, y.round() as i64);
                // One dot in each column keeps a gentle slope thin.
                let is_gentle = (to[1] - from[1]).abs() <= (to[0] - from[0]).abs();
                if last.is_some_and(|(c, d)| c == column && (d == dot || is_gentle)) {
                    continue;
                }
                last = Some((column, dot));
                if dash.is_inked(step) {
                    self.ink(owner, column, dot);
                }
                step += 1;
            }
        }
    }

    /// Places about a dot apart along the part of a segment that is inside.
    fn walk(&self, from: [f64; 2], to: [f64; 2]) -> impl Iterator<Item = [f64; 2]> + use<> {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        let delta = [to[0] - from[0], to[1] - from[1]];
        for (axis, end) in self.extent().into_iter().enumerate() {
            let [a, b] = [-0.49, end + 0.49].map(|edge| (edge - from[axis]) / delta[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        let longest = self.extent()[0] + self.extent()[1] + 2.0;
        let steps = ((leave - enter) * delta[0].abs().max(delta[1].abs()))
            .min(longest)
            .ceil()
            .max(1.0);
        let count = if enter <= leave {
            steps as usize + 1
        } else {
            0
        };
        (0..count).map(move |i| {
            [0, 1]
                .map(|axis| from[axis] + delta[axis] * (enter + (leave - enter) * i as f64 / steps))
        })
    }

    fn ink(&mut self, owner: usize, x: i64, y: i64) {
        let from_top = 4 * self.rows as i64 - 1 - y;
        if (0..2 * self.columns as i64).contains(&x) && y >= 0 && from_top >= 0 {
            let (x, y) = (x as usize, from_top as usize);
            let cell = &mut self.cells[y / 4 * self.columns + x / 2];
            cell.dots |= BITS[y % 4][x % 2];
            if !cell.owners.contains(&owner) {
                cell.owners.push(owner);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::{Ink, Method};

    fn dots(curves: &[&[(f64, f64)]]) -> u32 {
        let (x, y) = (
            Axis::spanning("", Scale::Log, [1.0, 1e4]),
            Axis::spanning("", Scale::Log, [1e-9, 10.0]),
        );
        let mut raster = Raster::new(&x, &y, 40, 10);
        for (owner, curve) in curves.iter().enumerate() {
            let points = curve.iter().map(|&(x, y)| Datum::exact(x, y)).collect();
            let (method, shape) = (Method::Exact, Shape::Line(Dash::Solid));
            raster.add(
                owner,
                &Series {
                    key: "",
                    label: String::new(),
                    tag: String::new(),
                    method,
                    shape,
                    ink: Ink::Risk,
                    points,
                },
                Dash::Solid,
            );
        }
        raster.cells.iter().map(|cell| cell.dots.count_ones()).sum()
    }

    #[test]
    fn a_curve_is_drawn_where_it_is_whatever_lies_beside_it() {
        let level = [(1.0, 1.0), (1e4, 1.0)];
        assert_eq!(dots(&[&level]), 80);
        assert_eq!(dots(&[&level, &[(1.0, 1.05), (1e4, 1.05)]]), 80);
    }

    #[test]
    fn no_line_runs_through_a_value_with_no_place() {
        for gap in [f64::NAN, f64::INFINITY, 0.0] {
            assert_eq!(dots(&[&[(1.0, 1.0), (100.0, gap), (1e4, 1.0)]]), 2);
        }
    }
}
