//! The search tree of a report, in the forms that `--tree` writes.

use super::{LoadedPuzzle, Printable, Report, Run, Style};
use crate::render::tree::{self, BoardReel};
use crate::solve::tree::{LabelledTree, draw_boards};

/// Once a limit is reached, only so many boards are drawn.
const BOARDS_AFTER_HALT: usize = 2_000;

#[derive(Clone, Copy)]
pub enum TreeLayout {
    Text,
    Dot,
    Svg,
    Page,
}

impl LoadedPuzzle {
    /// `report` is that of a search of this puzzle.
    pub(crate) fn tree(&self, report: &Report, layout: TreeLayout, run: &Run) -> String {
        let bare = LabelledTree::unsearched();
        let labelled = report.result.tree.as_ref().filter(|tree| !tree.nodes.is_empty()).unwrap_or(&bare);
        match layout {
            TreeLayout::Text => tree::text(labelled),
            TreeLayout::Dot => tree::dot(labelled),
            TreeLayout::Svg => tree::svg(labelled),
            TreeLayout::Page => {
                let budget = self.budget(run);
                let mut reel = BoardReel::default();
                draw_boards(&self.loaded, labelled, &budget.grace(), &mut |board| {
                    reel.add(labelled, board) && (reel.len() < BOARDS_AFTER_HALT || budget.poll().is_ok())
                });
                tree::page(
                    self.title().unwrap_or(&self.name),
                    &report.text(Style::default()),
                    labelled,
                    &reel,
                )
            }
        }
    }
}
