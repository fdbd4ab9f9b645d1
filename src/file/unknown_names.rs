//! The errors for a name that stands for nothing, and for a call with the wrong number of arguments.

use super::link::{Binding, PlanWord, Scopes};
use super::merge::Program;
use crate::diagnostic::{Code, Fault, closest, listing, plural};
use crate::lang::{self, Builtin, Expr, Form, Mention};
use crate::value::Value;

impl Program<'_> {
    pub(super) fn wrong_count(&self, name: &str, callee: Binding, count: usize) -> Box<Fault> {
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
        let all = Vec::from_iter(self.loaded.in_sight_of(document))
            .into_iter()
            .rev()
            .flat_map(move |at| scopes[at].iter().map(move |(name, &(binding, _))| (at, *name, binding)));
        all.filter(move |&(at, name, binding)| {
            (at == document || !name.starts_with('_')) && self.parameters(binding).is_some() == functions
        })
        .map(|(_, name, _)| name)
    }

    pub(super) fn unknown_name(
        &self,
        scopes: &Scopes,
        document: usize,
        name: &str,
        mention: &Mention,
    ) -> Box<Fault> {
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
        } else if let Some(help) = self.why_out_of_sight(scopes, document, name) {
            help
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
        } else if PlanWord::named(name).is_some() {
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

    /// For a public name that a shared file has, or that one is kept from seeing.
    fn why_out_of_sight(&self, scopes: &Scopes, document: usize, name: &str) -> Option<String> {
        if name.starts_with('_') || self.visible(scopes, document, name).next().is_some() {
            return None;
        }
        let owner = scopes.iter().position(|scope| scope.contains_key(name))?;
        if self.loaded.is_shared(owner) {
            let file = self.loaded.documents[owner].file.as_ref()?;
            return Some(format!("{} defines it; name that file under `use` in this one too", file.name));
        }
        let help = "a file under `use` does not see the puzzle's names; make this a parameter";
        self.loaded.is_shared(document).then(|| help.into())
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

    pub(super) fn unknown_function(&self, scopes: &Scopes, document: usize, name: &str) -> Box<Fault> {
        let message = format!("there is no function called `{name}`");
        if let Some(help) = lang::function_habit(name) {
            return Fault::unplaced(Code::ForeignHabit, message).help(help);
        }
        let fault = Fault::unplaced(Code::UnknownFunction, message).label("unknown function");
        if let Some(help) = self.why_out_of_sight(scopes, document, name) {
            return fault.help(help);
        }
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
}
