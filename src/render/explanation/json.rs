//! An explanation as keys of the JSON result.

use crate::analyze::explain::{Explanation, Relation, Statement, Step, Technique};
use crate::render::json::JsonKeys;
use crate::value::Value;
use serde_json::{Value as Json, json};

fn statement_json(statement: &Statement, supposed: Option<&Statement>) -> Json {
    let values = || statement.values.iter().map(Value::to_json).collect();
    let (key, value) = match statement.relation {
        Relation::Is => ("is", statement.values[0].to_json()),
        Relation::Among => ("among", values()),
        Relation::IsNot => ("is_not", values()),
        Relation::AtLeast => ("at_least", statement.values[0].to_json()),
        Relation::AtMost => ("at_most", statement.values[0].to_json()),
    };
    let mut json = json!({"subject": statement.subject, key: value, "text": statement.text});
    if !statement.cells.is_empty() {
        json["cells"] = json!(statement.cells);
    }
    if let Some(supposed) = supposed.filter(|_| statement.is_conditional) {
        json["text"] = format!("if {}, then {}", supposed.text, statement.text).into();
        json["if"] = statement_json(supposed, None);
    }
    json
}

fn step_json(step: &Step) -> Json {
    let all = |statements: &[Statement]| {
        statements.iter().map(|it| statement_json(it, step.supposed.as_ref())).collect::<Json>()
    };
    let mut json = json!({
        "text": step.sentence(),
        "technique": step.technique.name(),
        "rules": step.rules,
        "known": all(&step.known),
        "conclusions": all(&step.conclusions),
    });
    if let Some(name) = &step.name {
        json["name"] = name.clone().into();
    }
    if step.technique != Technique::Move {
        json["effort"] = ((step.effort * 100.0).round() / 100.0).into();
    }
    if !step.rests_on.is_empty() {
        json["cells"] = json!(step.rests_on);
    }
    if let Some(supposed) = &step.supposed {
        json["suppose"] = statement_json(supposed, None);
    }
    for (key, steps) in [("chain", &step.chain), ("alike", &step.alike)] {
        if !steps.is_empty() {
            json[key] = steps.iter().map(step_json).collect();
        }
    }
    if let Some(cases) = &step.cases {
        json["cases"] =
            cases.shown.iter().map(|case| json!({"text": case.text, "facts": all(&case.facts)})).collect();
        json["more_cases"] = cases.others.into();
    }
    json
}

/// The steps, the grade and the score.
pub fn keys(explanation: &Explanation) -> JsonKeys {
    let mut keys = JsonKeys::new();
    keys.insert("steps".into(), explanation.steps.iter().map(step_json).collect());
    if let Some(rating) = explanation.rating {
        keys.insert("grade".into(), rating.grade.name().into());
        keys.insert("score".into(), rating.score.into());
    }
    keys
}
