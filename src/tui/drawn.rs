//! What is on the screen, as keys, clicks and the next frame need to know it.

use super::keys::Action;
use crate::charts::Panel;
use crate::figure::Axis;
use crate::scene::Chart;
use ratatui::layout::Rect;

/// What a frame leaves for the next key, click or frame.
#[derive(Default)]
pub struct Drawn {
    /// Later ones lie on top.
    pub hits: Vec<(Rect, Hit)>,
    pub audit_rows: usize,
    /// How far the help can scroll.
    pub help_scroll: usize,
    /// The axes of the main chart and of the one beside it.
    pub charts: [Option<Pinned<[Axis; 2]>>; 2],
    pub text_rows: u16,
    pub ladder_rows: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Models,
    Parameters,
    Chart,
}

/// What a part of the screen stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Hit {
    Action(Action, isize),
    Pane(Pane),
    Entry(usize),
    Control(&'static str),
    Slider(&'static str),
    /// A plot whose x axis is n.
    Sizes(Axis),
    MapCell {
        n: u64,
        row: usize,
    },
    AuditRow(usize),
}

/// Something that belongs to one chart with one quantity on its y axis.
#[derive(Clone)]
pub struct Pinned<T> {
    pub chart: Chart,
    labels: [String; 2],
    pub item: T,
}

impl<T> Pinned<T> {
    pub fn new(chart: Chart, panel: &Panel, item: T) -> Self {
        Self {
            chart,
            labels: [panel.figure.x.label.clone(), panel.figure.y.label.clone()],
            item,
        }
    }

    pub fn on(&self, chart: Chart, panel: &Panel) -> Option<&T> {
        let labels = [&panel.figure.x.label, &panel.figure.y.label];
        (chart == self.chart && labels == self.labels.each_ref()).then_some(&self.item)
    }
}
