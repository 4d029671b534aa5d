//! What is on the screen, as keys, clicks and the next frame need to know it.

use super::keys::Action;
use crate::charts::{Panel, Subject};
use crate::figure::{Axis, Figure, Still};
use crate::render::Cursor;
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
    /// Whether the main chart has more curves than it opens with.
    pub has_extras: bool,
    pub is_side_blank: bool,
    /// The command line that is shown for copying, and its first row.
    pub command: Option<(u16, String)>,
    /// The charts whose cells were left blank for an image.
    pub pictures: Vec<Picture>,
    pub stage: Stage,
}

/// Where the results are drawn: all of `area` but the `sidebar`.
#[derive(Clone, Copy, Default)]
pub struct Stage {
    pub area: Rect,
    pub sidebar: Rect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub area: Rect,
    pub figure: Figure,
    /// In the Watch view, the moment whose trace that is.
    pub still: Option<Box<Still>>,
    pub cursor: Option<Cursor>,
    pub is_along_n: bool,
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
    /// The folded controls, of which this is the first.
    Unfold(&'static str),
    /// A plot whose x axis is n.
    Sizes(Axis),
    MapCell {
        n: u64,
        row: usize,
    },
    AuditRow(usize),
}

/// Something that belongs to the charts of one subject.
#[derive(Clone)]
pub struct Pinned<T> {
    pub subject: Subject,
    pub item: T,
}

impl<T> Pinned<T> {
    pub fn on(&self, panel: &Panel) -> Option<&T> {
        (panel.subject == self.subject).then_some(&self.item)
    }

    /// Pins `item` on the `panel`, or lets go of what is pinned there. True if it is now pinned.
    pub fn toggle(pinned: &mut Option<Self>, panel: &Panel, item: T) -> bool {
        let was_here = pinned.as_ref().is_some_and(|old| old.on(panel).is_some());
        *pinned = (!was_here).then_some(Self {
            subject: panel.subject,
            item,
        });
        !was_here
    }
}

impl Pinned<[Axis; 2]> {
    pub fn axes_of(panel: &Panel) -> Self {
        Self {
            subject: panel.subject,
            item: [panel.figure.x.clone(), panel.figure.y.clone()],
        }
    }
}
