//! Pencil marks, and the values that can be read off them.

use super::deduction::Deduction;
use super::houses::HouseValue;
use super::reasoner::Reasoner;
use super::score;
use super::trail::Justification;
use crate::eval::Valued;
use crate::file::keys::Tactic;
use crate::model::{DomainView, Fact, Var};

impl Reasoner<'_, '_> {
    /// Rubs out the pencil marks that settled values rule out. That is routine, and never a step.
    pub fn strike(&mut self) {
        while let Some(by) = self.agenda.unstruck.pop_front() {
            let rivals: Vec<(usize, Fact)> =
                self.rules.houses.rivals(by).map(|(house, rival)| (house.part, rival)).collect();
            for (part, rival) in rivals {
                if self.trail.is_broken() {
                    return;
                }
                if self.trail.domains.holds(rival) {
                    let tactic =
                        if self.trail.is_settled(rival.var()) { Tactic::Direct } else { Tactic::LastValue };
                    let clash = Deduction::new(tactic, vec![part], vec![by, rival], vec![Fact::FALSE]);
                    self.accept(Deduction { focus: vec![rival], effort: score::PLAIN, ..clash });
                } else if !self.trail.domains.fails(rival) {
                    self.record(&[!rival], Justification::Struck { part, by });
                }
            }
        }
    }

    /// The value of a term that has one pencil mark left.
    fn last_value(&self, var: Var) -> Deduction {
        let value: Vec<Fact> = self.trail.domains.describe(var).collect();
        let houses = &self.rules.houses;
        let is_filled = |house: usize| {
            let house = &houses.all[house];
            house.is_full && house.members.iter().all(|&other| other == var || self.trail.is_settled(other))
        };
        let effort =
            if houses.of_term(var).any(is_filled) { score::PLAIN } else { score::last_value(var.size()) };
        Deduction { effort, ..Deduction::new(Tactic::LastValue, Vec::new(), value.clone(), value) }
    }

    /// The one place that a house has left for a value, or that it has none.
    fn last_place(&self, list: HouseValue) -> Option<Deduction> {
        let places = self.rules.houses.places(list);
        let mut open = places.iter().copied().filter(|&place| !self.trail.domains.fails(place));
        let left = open.next();
        if open.next().is_some() || left.is_some_and(|place| self.trail.is_settled(place.var())) {
            return None;
        }
        let house = &self.rules.houses.all[list.house];
        let premises = places.iter().filter(|&&place| Some(place) != left).map(|&place| !place).collect();
        Some(Deduction {
            focus: vec![left.unwrap_or(places[0])],
            effort: if house.is_compact { score::LAST_PLACE_IN_CLUMP } else { score::LAST_PLACE_IN_LINE },
            ..Deduction::new(Tactic::LastPlace, vec![house.part], premises, vec![left.unwrap_or(Fact::FALSE)])
        })
    }

    /// Every single that is there now.
    pub fn singles(&mut self) -> Vec<Deduction> {
        let trail = &self.trail;
        self.agenda.lone.retain(|&var| !trail.is_settled(var));
        let mut singles: Vec<Deduction> = self.agenda.lone.iter().map(|&var| self.last_value(var)).collect();
        singles.extend(self.rules.houses.needed_values().filter_map(|list| self.last_place(list)));
        singles
    }

    pub fn take_single(&mut self) -> Valued<()> {
        let ease = |single: &Deduction| if single.is_break() { 0.0 } else { single.effort };
        if let Some(easiest) = self.singles().into_iter().min_by(|a, b| ease(a).total_cmp(&ease(b))) {
            self.accept(easiest);
        }
        Ok(())
    }
}
