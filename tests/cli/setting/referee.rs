//! Checks explanations without the engine: the rules are written again here, and tried on every value.

use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The values that each unknown can still have.
pub type State = BTreeMap<String, BTreeSet<i64>>;
type Test = Box<dyn Fn(&[i64]) -> bool>;

pub enum Rule {
    Different(Vec<String>),
    Test(Vec<String>, Test),
}

impl Rule {
    pub fn test(scope: &[&str], test: impl Fn(&[i64]) -> bool + 'static) -> Rule {
        Rule::Test(scope.iter().map(|name| name.to_string()).collect(), Box::new(test))
    }

    fn scope(&self) -> &[String] {
        let (Rule::Different(scope) | Rule::Test(scope, _)) = self;
        scope
    }

    fn can_hold(&self, domains: &[Vec<i64>], chosen: &mut Vec<i64>, failed: &mut HashSet<u128>) -> bool {
        let taken = chosen.iter().fold(0, |taken, value| taken | 1u128 << value);
        match (self, domains.get(chosen.len())) {
            (Rule::Test(_, test), None) => test(chosen),
            (Rule::Different(_), _)
                if (taken.count_ones() as usize) < chosen.len() || !failed.insert(taken) =>
            {
                false
            }
            (Rule::Different(_), None) => true,
            (_, Some(values)) => values.iter().any(|&value| {
                chosen.push(value);
                let can_hold = self.can_hold(domains, chosen, failed);
                chosen.pop();
                can_hold
            }),
        }
    }

    fn cross_out(&self, state: &mut State) {
        for (at, name) in self.scope().iter().enumerate() {
            let mut domains: Vec<Vec<i64>> =
                self.scope().iter().map(|it| Vec::from_iter(state[it].clone())).collect();
            state.get_mut(name).unwrap().retain(|&value| {
                domains[at] = vec![value];
                self.can_hold(&domains, &mut Vec::new(), &mut HashSet::new())
            });
        }
    }
}

fn is_satisfiable(rules: &[&Rule], mut state: State) -> bool {
    let size = |state: &State| state.values().map(BTreeSet::len).sum::<usize>();
    let mut before = usize::MAX;
    while size(&state) < before {
        before = size(&state);
        rules.iter().for_each(|rule| rule.cross_out(&mut state));
        if state.values().any(BTreeSet::is_empty) {
            return false;
        }
    }
    let open = rules.iter().flat_map(|rule| rule.scope()).filter(|name| state[*name].len() > 1);
    open.min_by_key(|name| state[*name].len()).is_none_or(|name| {
        state[name].iter().any(|&value| {
            let mut tried = state.clone();
            tried.insert(name.clone(), [value].into());
            is_satisfiable(rules, tried)
        })
    })
}

fn allows(statement: &Json, value: i64) -> bool {
    let has = |key: &str| statement[key].as_array().map(|list| list.contains(&value.into()));
    let bounds = [("is", value..=value), ("at_least", i64::MIN..=value), ("at_most", value..=i64::MAX)];
    let bounded = bounds.into_iter().find_map(|(key, range)| Some(range.contains(&statement[key].as_i64()?)));
    bounded.or(has("among")).or(has("is_not").map(|has| !has)).unwrap()
}

fn narrowed(mut state: State, statement: &Json, holds: bool) -> State {
    state
        .get_mut(statement["subject"].as_str().unwrap())
        .unwrap()
        .retain(|&value| allows(statement, value) == holds);
    state
}

fn list<'a>(step: &'a Json, key: &str) -> &'a [Json] {
    step[key].as_array().map_or(&[], Vec::as_slice)
}

fn is_known(state: &State, statement: &Json) -> bool {
    state[statement["subject"].as_str().unwrap()].iter().all(|&value| allows(statement, value))
}

pub struct Referee {
    pub start: State,
    pub rules: BTreeMap<String, Rule>,
}

impl Referee {
    /// Every step must use only what is known, and prove its conclusions from the rules and facts that it names.
    /// Gives what is known in the end.
    pub fn follow(&self, steps: &[Json], mut state: State) -> State {
        let mut supposed = state.clone();
        for step in steps {
            for fact in list(step, "known") {
                assert!(
                    is_known(if fact["if"].is_null() { &state } else { &supposed }, fact),
                    "{fact} is not known in {step}"
                );
            }
            self.check(step);
            for fact in list(step, "conclusions") {
                assert!(fact["if"].is_null() || fact["if"] == step["suppose"], "{step}");
                supposed = narrowed(supposed, fact, true);
                if fact["if"].is_null() {
                    state = narrowed(state, fact, true);
                    supposed = state.clone();
                } else {
                    supposed = narrowed(supposed, &fact["if"], true);
                }
            }
        }
        state
    }

    fn check(&self, step: &Json) {
        let known =
            list(step, "known").iter().fold(self.start.clone(), |state, fact| narrowed(state, fact, true));
        let rules: Vec<&Rule> =
            list(step, "rules").iter().map(|name| &self.rules[name.as_str().unwrap()]).collect();
        let (chain, conclusions) = (list(step, "chain"), list(step, "conclusions"));
        if let Some(last) = chain.last() {
            assert!(
                chain
                    .iter()
                    .flat_map(|inner| list(inner, "rules"))
                    .all(|rule| list(step, "rules").contains(rule))
            );
            let inside =
                step.get("suppose").map_or(known.clone(), |supposed| narrowed(known.clone(), supposed, true));
            let mut end = self.follow(chain, inside);
            if list(last, "conclusions").is_empty() {
                // Facts that rest on the supposition fall with it.
                let plain = list(step, "known").iter().filter(|fact| fact["if"].is_null());
                end = narrowed(
                    plain.fold(self.start.clone(), |state, fact| narrowed(state, fact, true)),
                    &step["suppose"],
                    false,
                );
            } else {
                assert!(
                    step["suppose"].is_null() || conclusions.iter().all(|fact| fact["if"] == step["suppose"]),
                    "{step}"
                );
            }
            assert!(conclusions.iter().all(|fact| is_known(&end, fact)), "{step}");
        } else if conclusions.is_empty() {
            assert!(!is_satisfiable(&rules, known), "no rule breaks in {step}");
        } else if step["technique"] != "choice" {
            for fact in conclusions {
                assert!(
                    !is_satisfiable(&rules, narrowed(known.clone(), fact, false)),
                    "{fact} does not follow in {step}"
                );
            }
        }
    }

    /// The steps must be sound, and end at a solution.
    pub fn judge(&self, result: &Json) {
        assert_eq!(result["status"], "solved", "{result}");
        let end = self.follow(list(result, "steps"), self.start.clone());
        assert!(end.values().all(|values| values.len() == 1), "{end:?}");
        assert!(is_satisfiable(&Vec::from_iter(self.rules.values()), end));
    }
}
