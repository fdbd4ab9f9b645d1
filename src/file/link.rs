//! Ties each name that a file mentions to what it stands for, and reports those that stand for nothing.

use super::document::Document;
use super::merge::{Program, Table};
use crate::diagnostic::{Code, Fault, Faults, Span, closest, listing, plural};
use crate::lang::{self, Builtin, Expr, Form, Mention, Role};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Given(usize),
    Definition(usize),
    Variable(usize),
    Builtin(Builtin),
    Move(usize),
    Plan(PlanWord),
    /// Its fault has been reported.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanWord {
    Plan,
    Moves,
    Cost,
}

/// The names that each document defines.
type Scopes<'p> = Vec<Table<'p, (Binding, Span)>>;

impl<'p> Program<'p> {
    pub(super) fn link(&mut self, faults: &mut Faults) {
        let scopes = self.scopes(faults);
        for (at, document) in self.loaded.documents.iter().enumerate() {
            let bind = |((name, role), mention): (&(std::rc::Rc<str>, Role), &Mention)| {
                self.bind(&scopes, at, name, *role).unwrap_or_else(|callee| {
                    if !faults.is_full() && (callee.is_some() || !self.loaded.gaps.may_define(name)) {
                        let fault = match (callee, *role) {
                            (Some(callee), Role::Call(count)) => self.wrong_count(name, callee, count),
                            (None, Role::Call(_)) => self.unknown_function(&scopes, at, name),
                            _ => self.unknown_name(&scopes, at, name, mention),
                        };
                        mention.spans.iter().for_each(|&span| faults.push(fault.clone().at(span)));
                    }
                    Binding::Missing
                })
            };
            let links = document.names.iter().map(bind).collect();
            self.links.push(links);
        }
        self.varying = self.definitions_that_reach(|binding| {
            matches!(
                binding,
                Binding::Variable(_) | Binding::Plan(_) | Binding::Builtin(Builtin::Trace | Builtin::Random)
            )
        });
        self.calls_functions = self.definitions_that_reach(|binding| self.parameters(binding).is_some());
        self.report_unused(faults);
    }

    fn scopes(&self, faults: &mut Faults) -> Scopes<'p> {
        let mut scopes: Scopes = vec![Table::default(); self.loaded.documents.len()];
        for (scope, document) in scopes.iter_mut().zip(&self.loaded.documents) {
            let inputs = document.inputs.iter().map(|entry| (&*entry.name, entry.span));
            for (name, span) in inputs.chain(document.givens.iter().map(|entry| (&*entry.name, entry.span))) {
                scope.extend(self.data.get_index_of(name).map(|index| (name, (Binding::Given(index), span))));
            }
        }
        let definitions = self
            .definitions
            .iter()
            .enumerate()
            .map(|(at, it)| (it.document, it.name, it.span, Binding::Definition(at)));
        let variables = self
            .variables
            .iter()
            .enumerate()
            .map(|(at, it)| (it.document, it.name, it.span, Binding::Variable(at)));
        for (document, name, span, binding) in definitions.chain(variables) {
            if let Some((_, other)) = scopes[document].insert(name, (binding, span)) {
                let fault =
                    Fault::new(Code::DuplicateName, span.max(other), format!("`{name}` is defined twice"));
                let help = "givens, definitions, unknowns and state share their names; rename one";
                faults.push(fault.label("again here").also(span.min(other), "first here").help(help));
            }
        }
        scopes
    }

    fn parameters(&self, binding: Binding) -> Option<usize> {
        match binding {
            Binding::Definition(at) => self.definitions[at].item.parameters.as_ref().map(Vec::len),
            _ => None,
        }
    }

    /// What `document` can see under `name`, nearest first.
    fn visible(&self, scopes: &Scopes, document: usize, name: &str) -> impl Iterator<Item = Binding> {
        let found = (0..=document).rev().filter_map(move |at| Some((at, scopes[at].get(name)?.0)));
        let is_private = name.starts_with('_');
        let found = found.filter(move |&(at, binding)| {
            at == document || !is_private || matches!(binding, Binding::Given(_))
        });
        found.map(|(_, binding)| binding).chain(self.data.get_index_of(name).map(Binding::Given))
    }

    /// A call with the wrong number of arguments fails with what it calls.
    fn bind(
        &self,
        scopes: &Scopes,
        document: usize,
        name: &str,
        role: Role,
    ) -> Result<Binding, Option<Binding>> {
        let Role::Call(arguments) = role else {
            let word = [("plan", PlanWord::Plan), ("moves", PlanWord::Moves), ("cost", PlanWord::Cost)];
            let word = word
                .into_iter()
                .find(|word| word.0 == name && self.is_plan)
                .map(|word| Binding::Plan(word.1));
            let value =
                self.visible(scopes, document, name).find(|&binding| self.parameters(binding).is_none());
            let found = if role == Role::Shown { word.or(value) } else { value.or(word) };
            return found.ok_or(None);
        };
        let function =
            self.visible(scopes, document, name).find(|&binding| self.parameters(binding).is_some());
        let a_move = || self.moves.iter().position(|each| each.name == name).map(Binding::Move);
        let callee = function.or_else(a_move).or(Builtin::named(name).map(Binding::Builtin)).ok_or(None)?;
        if self.arity(callee).contains(&arguments) { Ok(callee) } else { Err(Some(callee)) }
    }

    fn arity(&self, callee: Binding) -> std::ops::RangeInclusive<usize> {
        let count = match callee {
            Binding::Builtin(builtin) => return builtin.arity(),
            Binding::Move(at) => self.moves[at].item.loops.len(),
            _ => self.parameters(callee).unwrap_or(0),
        };
        count..=count
    }

    fn wrong_count(&self, name: &str, callee: Binding, count: usize) -> Box<Fault> {
        let arity = self.arity(callee);
        let wanted = plural(if count < *arity.start() { arity.start() } else { arity.end() }, "argument");
        let fault = Fault::unplaced(
            Code::ArgumentCount,
            format!("`{name}` takes {wanted}, but this call has {count}"),
        );
        match callee {
            Binding::Definition(at) => fault
                .also(self.definitions[at].span, "defined here")
                .help("give one value for each parameter"),
            Binding::Builtin(builtin) => fault.help(format!("write {}", builtin.usage())),
            _ => fault.help("a move takes one argument for each loop in its `for`"),
        }
    }

    fn names_in_reach<'s>(
        &'s self,
        scopes: &'s Scopes,
        document: usize,
        functions: bool,
    ) -> impl Iterator<Item = &'s str> {
        let all = scopes[..=document]
            .iter()
            .enumerate()
            .flat_map(|(at, scope)| scope.iter().map(move |(name, entry)| (at, *name, entry.0)));
        all.filter(move |&(at, name, binding)| {
            (at == document || !name.starts_with('_')) && self.parameters(binding).is_some() == functions
        })
        .map(|(_, name, _)| name)
    }

    fn unknown_name(&self, scopes: &Scopes, document: usize, name: &str, mention: &Mention) -> Box<Fault> {
        if let Some(help) = lang::name_habit(name).filter(|_| !lang::is_everyday_word(name)) {
            return Fault::unplaced(Code::ForeignHabit, format!("`{name}` has no meaning here")).help(help);
        }
        let fault =
            Fault::unplaced(Code::UnknownName, format!("nothing is called `{name}`")).label("unknown name");
        let names = || {
            mention.locals.iter().map(|local| &**local).chain(self.names_in_reach(scopes, document, false))
        };
        fault.help(if self.holds_text(name) {
            format!("for the text, write '{name}' in single quotes: this string is read as an expression")
        } else if name.ends_with(['²', '³']) {
            "write a power with `**`, as in `x ** 2`".into()
        } else if let Some(near) = closest(name, names()) {
            format!("did you mean `{near}`?")
        } else if name.starts_with('_') && scopes.iter().any(|scope| scope.contains_key(name)) {
            "a name that starts with `_` is private to the file that defines it".into()
        } else if matches!(name, "int" | "integer" | "boolean" | "Bool") {
            "write the values themselves, such as \"1..9\", or the word \"bool\"".into()
        } else if self.rules.iter().chain(&self.checks).any(|rule| rule.name == name) {
            format!("`{name}` is the name of a rule; move it under [given] if it is data, or under [let]")
        } else if self.show.iter().any(|entry| entry.name == name) {
            "a name under [show] is only a label; define it under [let] to use it".into()
        } else if self.visible(scopes, document, name).next().is_some() || Builtin::named(name).is_some() {
            format!("`{name}` is a function; call it as `{name}(...)`")
        } else if ["plan", "moves", "cost"].contains(&name) {
            format!("`{name}` speaks of a plan, and this puzzle has no [state]")
        } else if ["i", "j", "k", "r", "c"].contains(&name) {
            format!("a loop gives it a value, as in `all(... for {name} in 1..9)`; for a text, write '{name}' in single quotes")
        } else if names().next().is_none() {
            format!("define it under [given] or [let], or write '{name}' in single quotes for a text")
        } else {
            format!(
                "here you can use {}; for a text, write '{name}' in single quotes",
                listing(names().map(|name| format!("`{name}`")), "and")
            )
        })
    }

    /// Whether a given or a list of possible values has this text.
    fn holds_text(&self, text: &str) -> bool {
        fn inside(value: &Value, text: &str) -> bool {
            value.as_str() == Some(text)
                || value.as_array().is_some_and(|array| {
                    array.iter().take(1_000).any(|item| item.weight() < 100 && inside(&item, text))
                })
        }
        fn written(expr: &Expr, text: &str) -> bool {
            matches!(&expr.form, Form::Constant(value) if inside(value, text))
                || expr.any_part(&mut |part| written(part, text))
        }
        self.variables.iter().take(200).any(|variable| written(&variable.item.domain, text))
            || self
                .data
                .values()
                .take(200)
                .filter_map(|datum| datum.value.as_ref())
                .any(|value| inside(value, text))
    }

    fn unknown_function(&self, scopes: &Scopes, document: usize, name: &str) -> Box<Fault> {
        let message = format!("there is no function called `{name}`");
        if let Some(help) = lang::function_habit(name) {
            return Fault::unplaced(Code::ForeignHabit, message).help(help);
        }
        let fault = Fault::unplaced(Code::UnknownFunction, message).label("unknown function");
        if self.visible(scopes, document, name).next().is_some() {
            return fault.help(format!("`{name}` is a value; write `{name}[key]` for one of its items, or `{name} * (...)` to multiply"));
        }
        let names =
            self.names_in_reach(scopes, document, true).chain(self.moves.iter().map(|each| each.name));
        fault.suggest(
            name,
            names.chain(Builtin::NAMES.iter().copied()),
            format!("define it under [let], as in \"{name}(a)\" = \"a + 1\""),
        )
    }

    /// Whether `test` holds for a name or a function that `expr` mentions directly.
    pub fn mentions(&self, document: usize, expr: &Expr, test: &mut impl FnMut(Binding) -> bool) -> bool {
        matches!(expr.form, Form::Global(name) | Form::Call { callee: name, .. } if test(self.links[document][name as usize]))
            || expr.any_part(&mut |part| self.mentions(document, part, test))
    }

    /// Like `mentions`, and through definitions too.
    pub fn reaches(&self, document: usize, expr: &Expr, mut test: impl FnMut(Binding) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![(document, expr)], vec![false; self.definitions.len()]);
        while let Some((document, expr)) = pending.pop() {
            let mut visit = |binding| {
                if let Binding::Definition(at) = binding
                    && !std::mem::replace(&mut seen[at], true)
                {
                    pending.push((self.definitions[at].document, &self.definitions[at].item.body));
                }
                test(binding)
            };
            if self.mentions(document, expr, &mut visit) {
                return true;
            }
        }
        false
    }

    /// For each definition, whether `test` holds for a name that it mentions, itself or through others.
    fn definitions_that_reach(&self, test: impl Fn(Binding) -> bool) -> Vec<bool> {
        let mut users = vec![Vec::new(); self.definitions.len()];
        let mut pending = Vec::new();
        for (at, definition) in self.definitions.iter().enumerate() {
            self.mentions(definition.document, &definition.item.body, &mut |binding| {
                if test(binding) {
                    pending.push(at);
                } else if let Binding::Definition(used) = binding {
                    users[used].push(at);
                }
                false
            });
        }
        let mut reaches = vec![false; self.definitions.len()];
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut reaches[at], true) {
                pending.extend(&users[at]);
            }
        }
        reaches
    }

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

    fn report_unused(&self, faults: &mut Faults) {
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
            let otherwise = match (super::SOLVE_KEYS.contains(name), inputs().next()) {
                (true, _) => "it belongs under [solve]".into(),
                _ if ["kind", "title", "about", "author", "tags"].contains(name) => {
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
            if !own.kinds.is_empty() || datum.from_setting || *name == "kind" {
                faults.push(fault);
            } else if !has_typos {
                faults.push(fault.warning());
            }
        }
        // A kind's public definitions are there for the files that build on it.
        let is_kind = !own.inputs.is_empty();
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
