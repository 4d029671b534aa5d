//! Two curves of one chart never look alike.

use super::{Dash, Figure, Ink, Method, Series, Shape};

/// In the order in which they are handed out.
const SPARE_DASHES: [Dash; 5] = [
    Dash::Short,
    Dash::Chain,
    Dash::Long,
    Dash::Dotted,
    Dash::Sparse,
];

/// Whether it is a named line that only its dash could tell from another of its colour.
fn needs_own_stroke(series: &Series) -> bool {
    let is_coloured = !matches!(series.ink, Ink::Guide | Ink::Faint | Ink::Nth(_));
    is_coloured && !series.label.is_empty() && matches!(series.shape, Shape::Line(_))
}

impl Figure {
    /// The lines that need a stroke of their own, guides last. A band's edges of one colour are one thing.
    fn rivals(&self) -> Vec<usize> {
        let band = self
            .band
            .filter(|&[low, high]| self.series[low].ink == self.series[high].ink);
        let is_edge = |at: &usize| band.is_some_and(|band| band.contains(at));
        let places = (0..self.series.len()).filter(|at| !is_edge(at));
        let mut places = Vec::from_iter(places.filter(|&at| needs_own_stroke(&self.series[at])));
        places.sort_by_key(|&at| self.series[at].method == Method::Guide);
        places
    }

    /// Gives another dash to a line whose colour and dash are taken.
    pub fn vary_dashes(&mut self) {
        let mut taken = Vec::new();
        for at in self.rivals() {
            let Series { ink, shape, .. } = &mut self.series[at];
            let choices = [*shape].into_iter().chain(SPARE_DASHES.map(Shape::Line));
            *shape = { choices }
                .find(|&shape| !taken.contains(&(*ink, shape)))
                .unwrap_or(*shape);
            taken.push((*ink, *shape));
        }
    }

    /// For a screen with colours, where dashes are loose dots: only a line whose colour is taken keeps one.
    pub fn make_solid(&mut self) {
        let (rivals, mut taken) = (self.rivals(), Vec::new());
        for (at, series) in self.series.iter_mut().enumerate() {
            if matches!(series.shape, Shape::Line(_)) && !rivals.contains(&at) {
                series.shape = Shape::Line(Dash::Solid);
            }
        }
        for at in rivals {
            let series = &mut self.series[at];
            if !taken.contains(&series.ink) {
                series.shape = Shape::Line(Dash::Solid);
                taken.push(series.ink);
            }
        }
        self.vary_dashes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guide_gives_way_to_a_bound_of_its_colour_and_is_solid_alone() {
        let line = |method, dash| Series {
            key: "",
            label: "named".into(),
            tag: String::new(),
            method,
            shape: Shape::Line(dash),
            ink: Ink::Information,
            points: Vec::new(),
        };
        let shapes = |series: Vec<Series>, change: fn(&mut Figure)| {
            let mut figure = Figure {
                series,
                ..Figure::default()
            };
            change(&mut figure);
            Vec::from_iter(figure.series.iter().map(|series| series.shape))
        };
        let (guide, bound) = (
            line(Method::Guide, Dash::Sparse),
            line(Method::Exact, Dash::Long),
        );
        assert_eq!(
            shapes(vec![guide.clone()], Figure::make_solid),
            [Shape::Line(Dash::Solid)]
        );
        let floor = Series {
            ink: Ink::Localised,
            ..bound.clone()
        };
        let in_corridor = |figure: &mut Figure| {
            figure.band = Some([1, 2]);
            figure.make_solid();
        };
        assert_eq!(
            shapes(vec![guide.clone(), floor, bound.clone()], in_corridor),
            [Dash::Sparse, Dash::Solid, Dash::Solid].map(Shape::Line)
        );
        assert_eq!(
            shapes(vec![guide, bound.clone()], Figure::make_solid),
            [Dash::Sparse, Dash::Solid].map(Shape::Line)
        );
        assert_eq!(
            shapes(vec![bound.clone(), bound], Figure::vary_dashes),
            [Dash::Long, Dash::Short].map(Shape::Line)
        );
    }
}
