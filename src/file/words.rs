//! Reads `[words]` and `[techniques]`, in which a kind says how it is explained.

use super::document::{Document, Removable};
use super::keys::{FactStyle, Keyword, Tactic, TechniqueKey, WordsKey};
use super::read::{KeyedFields, Reader, TomlField};
use crate::diagnostic::{Code, Fault};
use crate::lang::{self, Expr, NameScope, Names};
use std::rc::Rc;
use toml::de::DeTable;

/// The names that the texts of `[words]` can use, in the order of their slots.
const FACT_NAMES: [&str; 3] = ["key", "it", "value"];
/// Likewise for `[techniques]`. The loop names of its rules come after them.
const TECHNIQUE_NAMES: [&str; 5] = ["it", "value", "many", "unit", "other"];

/// How the facts about one unknown or definition read.
#[derive(Debug)]
pub struct Wording {
    /// An array, of which each entry is something to find out, or a single value.
    pub of: Expr,
    pub style: Option<FactStyle>,
    pub thing: Option<String>,
    pub name: Option<Expr>,
    pub at: Option<Expr>,
    pub yes: Option<Expr>,
    pub no: Option<Expr>,
    pub is: Option<Expr>,
    pub is_not: Option<Expr>,
    pub fixed: Option<String>,
    pub is_quiet: bool,
    pub is_for_answers: bool,
}

/// A name for some steps, and perhaps a reason in the kind's own words.
#[derive(Debug)]
pub struct NamedTechnique {
    pub tactics: Vec<Tactic>,
    /// Names of rules, as they are written. Empty means any rule.
    pub rules: Vec<String>,
    /// The loop names of those rules.
    pub loop_names: Vec<Rc<str>>,
    pub when: Option<Expr>,
    pub because: Option<Expr>,
}

impl Reader<'_> {
    pub(super) fn words(&mut self, table: &DeTable, names: &mut Names) -> Removable<Wording> {
        self.removable(table, |reader, field| reader.wording(field, names))
    }

    fn wording(&mut self, field: TomlField, names: &mut Names) -> Option<Wording> {
        let (record, style) = match field.node.get_ref().as_table() {
            Some(table) => {
                let record = self.record(table, "an entry of [words]", WordsKey::ALL);
                let style = record.get(WordsKey::As).and_then(|style| self.keyword(style));
                (record, style)
            }
            None => (KeyedFields { fields: Vec::new() }, Some(self.keyword(field)?)),
        };
        let of = match record.get(WordsKey::Of) {
            Some(of) => self.expression(of, &mut NameScope::new(names, &[])),
            None => {
                let own_name = lang::parse_expression(&self.key_text(field), self.most_levels());
                Self::resolved(self.reported(own_name, self.key_span(field)), &mut NameScope::new(names, &[]))
            }
        };
        let of_key = &mut NameScope::new(names, &[FACT_NAMES[0].into()]);
        let name = record.get(WordsKey::Name).map(|name| self.template(name, of_key));
        let at = record.get(WordsKey::At).map(|at| self.expression(at, of_key));
        let of_fact = &mut NameScope::new(names, &FACT_NAMES.map(Rc::from));
        Some(Wording {
            of,
            style,
            name,
            at,
            yes: record.get(WordsKey::Yes).map(|yes| self.template(yes, of_fact)),
            no: record.get(WordsKey::No).map(|no| self.template(no, of_fact)),
            is: record.get(WordsKey::Is).map(|is| self.template(is, of_fact)),
            is_not: record.get(WordsKey::IsNot).map(|is_not| self.template(is_not, of_fact)),
            thing: record.get(WordsKey::Thing).and_then(|thing| self.string(thing)).map(String::from),
            fixed: record.get(WordsKey::Fixed).and_then(|fixed| self.string(fixed)).map(String::from),
            is_quiet: record.get(WordsKey::Quiet).is_some_and(|quiet| self.flag(quiet)),
            is_for_answers: record.get(WordsKey::Answer).is_some_and(|answer| self.flag(answer)),
        })
    }

    /// The rules of the document must have been read. One name may have a list of entries.
    pub(super) fn techniques(&mut self, table: &DeTable, document: &mut Document) {
        document.techniques = self.removable(table, |reader, field| {
            Some(Self::each(field).into_iter().filter_map(|one| reader.technique(one, document)).collect())
        });
    }

    fn technique(&mut self, field: TomlField, document: &mut Document) -> Option<NamedTechnique> {
        let mut technique = NamedTechnique {
            tactics: Vec::new(),
            rules: Vec::new(),
            loop_names: Vec::new(),
            when: None,
            because: None,
        };
        let Some(table) = field.node.get_ref().as_table() else {
            technique.tactics.push(self.keyword(field)?);
            return Some(technique);
        };
        let record = self.record(table, "a technique", TechniqueKey::ALL);
        technique.tactics = match record.get(TechniqueKey::Tactic) {
            Some(tactics) => Self::each(tactics).into_iter().filter_map(|it| self.keyword(it)).collect(),
            None => vec![Tactic::Direct, Tactic::Cases],
        };
        let starts = record.get(TechniqueKey::Rule).map_or(Vec::new(), |rules| self.strings(rules));
        for (start, span) in starts {
            let rules = document.rules.iter().filter(|rule| rule.item.is_some());
            let before = technique.rules.len();
            for rule in rules.clone().filter(|rule| rule.name.starts_with(&start)) {
                technique.rules.push(rule.name.to_string());
                let loops = rule.item.iter().flat_map(|rule| &rule.loops);
                technique.loop_names.extend(loops.flat_map(|clause| clause.names()).cloned());
            }
            if technique.rules.len() == before {
                self.skip(field, false);
                if !self.gaps.is_whole {
                    let message = format!("no rule of this file has a name that starts with \"{start}\"");
                    let otherwise = "write the name as it stands under [rules], braces included";
                    let names = rules.map(|rule| &*rule.name);
                    self.faults
                        .push(Fault::new(Code::BadValue, span, message).suggest(&start, names, otherwise));
                }
                return None;
            }
        }
        technique.loop_names.sort();
        technique.loop_names.dedup();
        let mut locals = TECHNIQUE_NAMES.map(Rc::from).to_vec();
        locals.extend(technique.loop_names.iter().cloned());
        let scope = &mut NameScope::new(&mut document.names, &locals);
        technique.when = record.get(TechniqueKey::When).map(|when| self.expression(when, scope));
        technique.because = record.get(TechniqueKey::Because).map(|because| self.template(because, scope));
        Some(technique)
    }
}
