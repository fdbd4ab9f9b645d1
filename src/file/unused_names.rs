//! Reports the givens and definitions that nothing mentions.

use super::document::Document;
use super::keys::{HeadKey, Keyword, SolveKey};
use super::link::Binding;
use super::merge::Program;
use crate::diagnostic::{Code, Fault, Faults, Span, listing};

impl Program<'_> {
    /// The fault for a value that is given under the name of a definition or a variable.
    fn not_a_given(&self, name: &str, span: Span) -> Option<Box<Fault>> {
        let definition = self.definitions.iter().rfind(|it| it.name == name && it.item.parameters.is_none());
        let variable = self.variables.iter().rfind(|it| it.name == name);
        let (place, what, help) = match (definition, variable) {
            (Some(definition), _) if self.loaded.sources.is_users(definition.span) => (
                definition.span,
                "a definition under [let]",
                format!("only a given can be set; move `{name}` from [let] to [given], as a plain value"),
            ),
            (Some(definition), _) => (
                definition.span,
                "a definition under [let]",
                "the kind works it out for itself; `gordian kinds KIND` lists the inputs that it takes"
                    .into(),
            ),
            (None, Some(variable)) if self.is_plan => (
                variable.span,
                "a variable under [state]",
                "only a given can be set; let its `start` name a given, and set that".into(),
            ),
            (None, Some(variable)) => (
                variable.span,
                "an unknown under [find]",
                format!("only a given can be set; to fix the value of `{name}`, add a rule"),
            ),
            (None, None) => return None,
        };
        let fault = Fault::new(Code::UnusedGiven, span, format!("`{name}` is {what}, not a given"));
        Some(fault.also(place, "defined here").help(help))
    }

    pub(super) fn report_unused(&self, faults: &mut Faults) {
        let (mut givens, mut definitions) =
            (vec![false; self.data.len()], vec![false; self.definitions.len()]);
        for binding in self.links.iter().flatten() {
            match *binding {
                Binding::Given(at) => givens[at] = true,
                Binding::Definition(at) => definitions[at] = true,
                _ => {}
            }
        }
        let own: &Document = self.loaded.own();
        let inputs = || self.data.iter().filter(|(_, datum)| datum.input.is_some()).map(|(name, _)| *name);
        // A misspelt mention leaves its target unused; one report is enough.
        let has_typos = self.links.iter().flatten().any(|&binding| binding == Binding::Missing);
        let gaps = &self.loaded.gaps;
        let unused = self.data.iter().zip(&givens).filter(|((name, datum), used)| {
            !**used && datum.input.is_none() && !datum.broken && !gaps.may_use(name)
        });
        for ((name, datum), _) in unused.take(Faults::MOST) {
            if datum.from_setting
                && let Some(fault) = self.not_a_given(name, datum.span)
            {
                faults.push(fault);
                continue;
            }

            let fault = Fault::new(Code::UnusedGiven, datum.span, format!("nothing uses the given `{name}`"));
            let otherwise = match (SolveKey::named(name).is_some(), inputs().next()) {
                (true, _) => "it belongs under [solve]".into(),
                _ if HeadKey::named(name).is_some() => {
                    "it belongs at the top of the file, above the first [table]".into()
                }
                (_, Some(_)) => {
                    format!("the kind takes {}", listing(inputs().map(|name| format!("`{name}`")), "and"))
                }
                (_, None) => "use it in a rule, or remove it".into(),
            };
            let candidates =
                self.data.iter().zip(&givens).filter(|((_, datum), used)| **used || datum.input.is_some());
            let fault = fault.suggest(name, candidates.map(|((name, _), _)| *name), otherwise);
            if !own.kinds.is_empty() || datum.from_setting || *name == HeadKey::Kind.name() {
                faults.push(fault);
            } else if !has_typos {
                faults.push(fault.warning());
            }
        }
        // The public definitions of a kind or a shared file are there for other files.
        let is_kind = !own.inputs.is_empty() || own.beyond_definitions.is_none();
        let unused = self.definitions.iter().zip(&definitions).filter(|(it, used)| {
            !**used
                && !has_typos
                && !gaps.may_use(it.name)
                && it.document + 1 == self.links.len()
                && (!is_kind || it.name.starts_with('_'))
        });
        for (definition, _) in unused {
            let fault = Fault::new(
                Code::UnusedDefinition,
                definition.span,
                format!("nothing uses the definition `{}`", definition.name),
            );
            let help = match self.data.get(definition.name) {
                Some(_) => "to set the kind's input, move this line under [given]",
                None if own.kinds.is_empty() => "use it in a rule, or remove it",
                None => "use it in a rule, or remove it; a kind goes on using its own definitions",
            };
            faults.push(fault.help(help).warning());
        }
    }
}
