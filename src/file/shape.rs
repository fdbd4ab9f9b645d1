//! Checks that the tables of a merged puzzle fit together.

use super::document::Document;
use super::keys::SolveKey;
use super::merge::{In, Program};
use crate::diagnostic::{Code, Fault, Faults, Span};
use crate::lang::{Expr, Form};

/// Whether a puzzle of moves must have an `until`. A census needs none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GoalNeed {
    Required,
    Optional,
}

impl<'p> Program<'p> {
    /// The name that an entry consists of, with or without brackets around it.
    fn bare_name(&self, entry: In<Expr>) -> Option<&'p str> {
        let Form::Global(index) = entry.item.form else { return None };
        let ((name, _), _) = self.loaded.documents[entry.document].names.get_index(index as usize)?;
        Some(name)
    }

    pub(super) fn check_shape(&self, goal: GoalNeed, faults: &mut Faults) {
        let last = |span: fn(&Document) -> Span| {
            self.loaded.documents.iter().map(|document| span(document)).rfind(|span| !span.is_none())
        };
        let (find, state) = (last(|document| document.find_span), last(|document| document.state_span));
        let shape = |span, message: &str, help: &str| Fault::new(Code::PuzzleShape, span, message).help(help);
        if let (Some(find), Some(state)) = (find, state) {
            let (first, second) =
                if self.loaded.sources.is_users(find) { (state, find) } else { (find, state) };
            let help = "use [find] for unknowns to fill in, or [state] for a position that moves change";
            return faults.push(
                shape(second, "a puzzle has [find] or [state], never both", help)
                    .also(first, "the other one"),
            );
        }
        if self.loaded.incomplete {
            return;
        }
        if let Some(layer) = self.draw.first()
            && !self.draw.iter().any(|layer| matches!(layer.name, "board" | "nodes"))
        {
            let fault =
                Fault::new(Code::MissingKey, layer.span, "[draw] needs a `board` for this to be drawn on");
            faults.push(fault.help("add `board = \"[height, width]\"`, or name a grid; a graph has `nodes`"));
        }
        if let [own] = &self.loaded.documents[..]
            && let Some(given) = own.givens.first()
            && (own.expect.is_some() || !own.solve.is_empty())
            && find.or(state).is_none()
            && own.rules.is_empty()
            && own.show.is_empty()
        {
            let help =
                "name its kind above the first table, as in kind = \"sudoku\"; `gordian kinds` lists them";
            return faults.push(shape(given.span, "this file has data and a question, but no puzzle", help));
        }
        let Some(state) = state else {
            let keys = SolveKey::OF_PLANS.iter().filter_map(|&key| self.setting(key));
            for (name, span) in keys
                .map(|key| (key.name, key.span))
                .chain(self.moves.iter().map(|each| (each.name, each.span)))
            {
                let message = format!("`{name}` belongs to a puzzle of moves, and this one has no [state]");
                faults.push(shape(span, &message, "add a [state] table, or remove this"));
            }
            return;
        };
        if goal == GoalNeed::Required && self.setting(SolveKey::Until).is_none() {
            let fault = Fault::new(Code::MissingKey, state, "a puzzle with [state] needs a goal");
            faults.push(fault.help("add `until = \"...\"` under [solve]"));
        }
        if let Some(objective) = self.objective()
            && (self.maximizes() || self.bare_name(objective) != Some("cost"))
        {
            let help = "write minimize = \"cost\", and give the moves a `cost` if it is not 1";
            faults.push(shape(
                objective.item.span,
                "a puzzle of moves can only minimize the cost of its plan",
                help,
            ));
        }
    }
}
