//! Shortens learned clauses: it assumes that their facts fail, one by one, and keeps only those that the
//! conflict rests on (Piette, Hamadi and Saïs; for learned clauses, Luo, Li, Xiao, Manyà and Lü).

use super::Analysis;
use crate::engine::propagate::Network;
use crate::engine::store::Reason;
use crate::model::{DomainView, Fact};

/// On level 0, with nothing left to propagate: works on the newest good clauses until `pause`.
pub fn vivify(network: &mut Network, analysis: &mut Analysis, pause: u64) {
    debug_assert_eq!(network.store.level, 0);
    for clause in network.clauses.to_vivify() {
        if network.store.work >= pause {
            return;
        }
        let facts = network.clauses.facts(clause).to_vec();
        let mark = network.store.mark();
        network.store.level = 1;
        let shorter =
            needed_facts(network, analysis, &facts, pause).filter(|needed| needed.len() < facts.len());
        network.clear_queues();
        network.undo(mark, 0);
        let unit = network.clauses.finish_vivifying(clause, shorter.as_deref(), &network.store.domains);
        network.units.extend(unit);
    }
}

/// Those of the facts that cannot all fail. `None` if the work ran out.
fn needed_facts(
    network: &mut Network,
    analysis: &mut Analysis,
    facts: &[Fact],
    pause: u64,
) -> Option<Vec<Fact>> {
    for &fact in facts {
        let is_implied = network.store.holds(fact);
        match network.store.assign(!fact, Reason::Decision).and_then(|_| network.propagate(pause)) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(_) => {
                analysis.start(network);
                let decisions = analysis.decisions_behind(network);
                let is_needed = |own: &Fact| {
                    is_implied && *own == fact
                        || decisions.iter().any(|decision| decision.var() == (!*own).var())
                };
                return Some(facts.iter().copied().filter(is_needed).collect());
            }
        }
    }
    None
}
