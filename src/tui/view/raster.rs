//! Curves as dots. All share one Braille layer, so that none erases another.

use crate::figure::{Axis, Dash, ERROR_BAR, Method, Scale, Series, Shape};

/// The bit of each dot in a Braille character, by row and column.
const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// Curves that differ by more than this share are never drawn on the same dot.
const DISTINCT: f64 = 0.02;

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
    /// For each column of dots: the dot, value and series of the curves drawn there so far.
    taken: Vec<Vec<(i64, f64, usize)>>,
}

impl<'a> Raster<'a> {
    pub fn new(x: &'a Axis, y: &'a Axis, columns: u16, rows: u16) -> Self {
        let (columns, rows) = (usize::from(columns), usize::from(rows));
        Self {
            axes: [x, y],
            columns,
            rows,
            cells: vec![Cell::default(); columns * rows],
            taken: vec![Vec::new(); 2 * columns],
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

    pub fn add(&mut self, owner: usize, series: &Series) {
        let y_axis = self.axes[1];
        match series.shape {
            Shape::Line(dash) => self.add_line(owner, series, dash),
            Shape::Rule(dash) => {
                for point in &series.points {
                    self.add_upright(owner, point.x, [y_axis.min, y_axis.max], dash);
                }
            }
            Shape::Bars => {
                for point in series.points.iter().filter(|point| point.y > 0.0) {
                    self.add_upright(owner, point.x, [y_axis.min, point.y], Dash::Solid);
                }
            }
            Shape::Points | Shape::Marker => {}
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
        // Only curves over a log x axis run side by side; others cross, and may touch as they do.
        let keeps_apart = series.method != Method::Guide && self.axes[0].scale == Scale::Log;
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
                let dot = if keeps_apart {
                    self.free_dot(owner, column, y)
                } else {
                    dot
                };
                if dash.is_inked(step) {
                    self.ink(owner, column, dot);
                }
                step += 1;
            }
        }
    }

    /// The dot for height `y`, moved by one towards its own side if a distinct curve has it.
    fn free_dot(&mut self, owner: usize, column: i64, y: f64) -> i64 {
        let (dot, value) = (
            y.round() as i64,
            self.axes[1].value_at(y / self.extent()[1]),
        );
        let Some(taken) = self.taken.get_mut(column as usize) else {
            return dot;
        };
        let is_in_the_way = |&&(d, v, o): &&(i64, f64, usize)| {
            d == dot && o != owner && (v - value).abs() > DISTINCT * v.abs()
        };
        let dot = taken
            .iter()
            .find(is_in_the_way)
            .map_or(dot, |other| if value > other.1 { dot + 1 } else { dot - 1 });
        taken.push((dot, value, owner));
        dot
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
    use crate::figure::{Datum, Ink};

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
            );
        }
        raster.cells.iter().map(|cell| cell.dots.count_ones()).sum()
    }

    #[test]
    fn curves_a_fifth_apart_keep_all_their_dots() {
        let risk = [(1.0, 1.0), (1e4, 1e-4)];
        assert_eq!(dots(&[&risk]), 80);
        assert_eq!(dots(&[&risk, &[(1.0, 1.2), (1e4, 1.2e-4)]]), 160);
        assert_eq!(dots(&[&risk, &risk]), 80);
    }

    #[test]
    fn no_line_runs_through_a_value_with_no_place() {
        for gap in [f64::NAN, f64::INFINITY, 0.0] {
            assert_eq!(dots(&[&[(1.0, 1.0), (100.0, gap), (1e4, 1.0)]]), 2);
        }
    }
}
