//! Writes the code of a `MoveProgram`.

use super::{FAIL, MoveProgram, Op, ProgramPlace, REGISTERS, Register, Routine, Source};
use crate::model::state::{
    Bits, Branch, Check, Computed, Condition, Cut, Entries, Number, Packing, Scaled, Test, Total,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Registers that are kept for what all routines of one state share.
const MOST_SHARED: usize = 12;

/// With fewer free registers than this, what is known is forgotten before the next condition.
const FEW_FREE: usize = 8;

/// A longer sum or maximum keeps none of its parts for later use.
const FEW_PARTS: usize = 3;

/// Values stay below this, with room to add two of them.
const MOST_MAGNITUDE: i128 = 1 << 62;

/// `scale * register + offset`. Most scales and offsets vanish into the instruction that uses the value.
#[derive(Clone, Copy)]
struct Operand {
    register: Register,
    scale: i64,
    offset: i64,
}

impl Operand {
    fn of(register: Register) -> Self {
        Operand { register, scale: 1, offset: 0 }
    }

    fn constant(offset: i64) -> Self {
        Operand { register: 0, scale: 0, offset }
    }

    fn times(self, factor: i64) -> Option<Self> {
        Some(Operand {
            scale: self.scale.checked_mul(factor)?,
            offset: self.offset.checked_mul(factor)?,
            ..self
        })
    }

    fn plus(self, constant: i64) -> Option<Self> {
        Some(Operand { offset: self.offset.checked_add(constant)?, ..self })
    }
}

/// A jump whose target is not known yet.
type Label = u32;

/// How much was known at some point. What a branch learns is forgotten when it ends.
#[derive(Clone, Copy, Default)]
struct CompileScope {
    registers: usize,
    ops: usize,
    numbers: usize,
}

/// The methods that give an `Option` give `None` when the registers run out.
pub struct Compiler<'a> {
    packing: &'a Packing,
    program: MoveProgram,
    tables: FxHashMap<Vec<i64>, u32>,
    /// For each label of this routine, where it leads.
    labels: Vec<u32>,
    /// The position of the label that was placed last.
    last_target: usize,
    registers_used: usize,
    /// Instructions whose results are still in their registers. Each has register 0 as its target here.
    known_ops: Vec<(Op, Register)>,
    known_choices: Vec<(Number, Operand)>,
    /// What the routine from `share` leaves known.
    shared: CompileScope,
}

impl<'a> Compiler<'a> {
    pub fn new(packing: &'a Packing) -> Self {
        Compiler {
            packing,
            program: MoveProgram { fields: packing.fields.clone(), ..MoveProgram::default() },
            tables: FxHashMap::default(),
            labels: Vec::new(),
            last_target: 0,
            registers_used: 0,
            known_ops: Vec::new(),
            known_choices: Vec::new(),
            shared: CompileScope::default(),
        }
    }

    pub fn finish(self) -> MoveProgram {
        self.program
    }

    /// The number of instructions so far.
    pub fn size(&self) -> usize {
        self.program.code.len()
    }

    /// A routine that loads the fields which many of `sources` read. It must have run on the same state and
    /// registers before any routine that is compiled after it.
    pub fn share(&mut self, sources: &[&Source]) -> Option<Routine> {
        let first = self.size();
        let mut loads: Vec<(Op, usize)> = Vec::new();
        let sample = || sources.iter().step_by(sources.len().div_ceil(256).max(1));
        for source in sample() {
            self.routine(source);
            for mut op in self.program.code.drain(first..) {
                let (Op::Load { to, .. } | Op::LoadQuotient { to, .. } | Op::LoadRemainder { to, .. }) =
                    &mut op
                else {
                    continue;
                };
                *to = 0;
                match loads.iter_mut().find(|(other, _)| *other == op) {
                    Some((_, uses)) => *uses += 1,
                    None => loads.push((op, 1)),
                }
            }
        }
        loads.retain(|&(_, uses)| uses >= 2 && 8 * uses >= sample().count());
        self.restore(CompileScope::default());
        for &(load, _) in loads.iter().take(MOST_SHARED) {
            self.compute(|register| {
                let mut op = load;
                if let Op::Load { to, .. } | Op::LoadQuotient { to, .. } | Op::LoadRemainder { to, .. } =
                    &mut op
                {
                    *to = register;
                }
                op
            })?;
        }
        self.emit(Op::Succeed);
        self.shared = self.scope();
        (!loads.is_empty()).then_some(Routine(first as u32))
    }

    pub fn routine(&mut self, source: &Source) -> Routine {
        let first = self.size();
        self.restore(self.shared);
        self.labels = vec![FAIL];
        if self.body(source).is_none() {
            self.program.code.truncate(first);
            self.emit(Op::Walk { at: self.program.trees.len() as u32 });
            self.program.trees.push(source.clone());
        }
        for op in &mut self.program.code[first..] {
            if let Op::Jump { to: label }
            | Op::Bits { otherwise: label, .. }
            | Op::FieldAmong { otherwise: label, .. }
            | Op::FieldsRelated { otherwise: label, .. }
            | Op::Within { otherwise: label, .. }
            | Op::Among { otherwise: label, .. }
            | Op::EntryAmong { otherwise: label, .. }
            | Op::Related { otherwise: label, .. } = op
            {
                *label = self.labels[*label as usize];
            }
        }
        Routine(first as u32)
    }

    fn body(&mut self, source: &Source) -> Option<()> {
        let fail = 0;
        self.bits(&source.test.bits, fail);
        for condition in &source.test.conditions {
            self.make_room();
            self.condition(&condition.check, condition.wanted, fail)?;
        }
        for computed in &source.computed {
            self.make_room();
            self.store(computed)?;
        }
        let last = match &source.result {
            Some(result) => {
                self.make_room();
                let Operand { register, scale, offset } = self.number(result)?;
                Op::Return { from: register, scale, offset }
            }
            None => Op::Succeed,
        };
        self.emit(last);
        Some(())
    }

    fn scope(&self) -> CompileScope {
        CompileScope {
            registers: self.registers_used,
            ops: self.known_ops.len(),
            numbers: self.known_choices.len(),
        }
    }

    fn restore(&mut self, scope: CompileScope) {
        self.registers_used = scope.registers;
        self.known_ops.truncate(scope.ops);
        self.known_choices.truncate(scope.numbers);
    }

    fn make_room(&mut self) {
        if self.registers_used + FEW_FREE > REGISTERS {
            self.restore(self.shared);
        }
    }

    fn emit(&mut self, op: Op) {
        self.program.code.push(op);
    }

    fn label(&mut self) -> Label {
        self.labels.push(FAIL);
        self.labels.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.size() as u32;
        self.last_target = self.size();
    }

    fn register(&mut self) -> Option<Register> {
        self.registers_used += 1;
        (self.registers_used <= REGISTERS).then_some(self.registers_used as Register - 1)
    }

    /// The register with the result of an instruction, which is emitted unless its result is still known.
    fn compute(&mut self, op: impl Fn(Register) -> Op) -> Option<Register> {
        let key = op(0);
        if let Some(&(_, register)) = self.known_ops.iter().find(|(known, _)| *known == key) {
            return Some(register);
        }
        let register = self.register()?;
        self.emit(op(register));
        self.known_ops.push((key, register));
        Some(register)
    }

    fn table(&mut self, entries: Vec<i64>) -> u32 {
        let all = &mut self.program.tables;
        *self.tables.entry(entries).or_insert_with_key(|entries| {
            all.extend(entries);
            (all.len() - entries.len()) as u32
        })
    }

    fn entries(&mut self, entries: &Arc<Entries>) -> u32 {
        let all = &mut self.program.entries;
        let at = all.iter().position(|other| Arc::ptr_eq(other, entries)).unwrap_or(all.len());
        if at == all.len() {
            all.push(entries.clone());
        }
        at as u32
    }

    fn bits(&mut self, all: &[Bits], otherwise: Label) {
        for &Bits { word, mask, value } in all {
            self.emit(Op::Bits { word: word as u32, mask, value, otherwise });
        }
    }

    fn test(&mut self, test: &Test, otherwise: Label) -> Option<()> {
        self.bits(&test.bits, otherwise);
        for Condition { check, wanted } in &test.conditions {
            let scope = self.scope();
            self.condition(check, *wanted, otherwise)?;
            if self.registers_used + FEW_FREE > REGISTERS {
                self.restore(scope);
            }
        }
        Some(())
    }

    /// Goes on if the check gives `wanted`, and else jumps.
    fn condition(&mut self, check: &Check, wanted: bool, otherwise: Label) -> Option<()> {
        let as_wanted = |set: u64| if wanted { set } else { !set };
        let op = match check {
            Check::All(test) if wanted => return self.test(test, otherwise),
            Check::All(test) => {
                let (scope, some_part_fails) = (self.scope(), self.label());
                self.test(test, some_part_fails)?;
                self.emit(Op::Jump { to: otherwise });
                self.place(some_part_fails);
                self.restore(scope);
                return Some(());
            }
            Check::Among(Number::Field(field), set) => {
                Op::FieldAmong { field: ProgramPlace::of(*field), set: as_wanted(*set), otherwise }
            }
            Check::Among(Number::Lookup(at, entries), set) => {
                let Operand { register, offset, .. } = self.unscaled(at)?;
                let entries = self.entries(entries);
                Op::EntryAmong { at: register, offset, entries, set: as_wanted(*set), otherwise }
            }
            Check::Among(number, set) => {
                Op::Among { from: self.plain(number)?, set: as_wanted(*set), otherwise }
            }
            Check::Relation(x, y, rows) => {
                let table = self.table(rows.iter().map(|&row| as_wanted(row) as i64).collect());
                match (x, y) {
                    (Number::Field(x), Number::Field(y)) => Op::FieldsRelated {
                        x: ProgramPlace::of(*x),
                        y: ProgramPlace::of(*y),
                        table,
                        otherwise,
                    },
                    _ => Op::Related { x: self.plain(x)?, y: self.plain(y)?, table, otherwise },
                }
            }
            Check::AtMostZero(number) | Check::Zero(number) => {
                let mut operand = self.number(number)?;
                if operand.scale.abs() != 1 {
                    operand = Operand::of(self.materialize(operand)?);
                }
                // The value of the register at which the number is 0.
                let root = i128::from(-operand.offset) * i128::from(operand.scale);
                let (least, most) = match check {
                    Check::Zero(_) => (root, root),
                    _ if operand.scale > 0 => (-MOST_MAGNITUDE, root),
                    _ => (root, MOST_MAGNITUDE),
                };
                (least <= most).then_some(())?;
                // The numbers outside a range are a range that wraps round.
                let span = (most - least) as u64;
                let (least, span) = if wanted { (least, span) } else { (most + 1, u64::MAX - span - 1) };
                Op::Within { from: operand.register, least: least as i64, span, otherwise }
            }
        };
        self.emit_merged(op);
        Some(())
    }

    /// Joins a test of a range to one of the same register just before it.
    fn emit_merged(&mut self, op: Op) {
        let is_jumped_to = self.last_target == self.size();
        if let Op::Within { from, least, span, otherwise } = op
            && let Some(Op::Within {
                from: other,
                least: other_least,
                span: other_span,
                otherwise: other_label,
            }) = self.program.code.last_mut()
            && (from, otherwise) == (*other, *other_label)
            && !is_jumped_to
            && let (Some(first), Some(second)) = (as_range(least, span), as_range(*other_least, *other_span))
            && first.start().max(second.start()) <= first.end().min(second.end())
        {
            *other_least = *first.start().max(second.start());
            *other_span = first.end().min(second.end()).abs_diff(*other_least);
        } else {
            self.emit(op);
        }
    }

    fn store(&mut self, computed: &Computed) -> Option<()> {
        let field = ProgramPlace::of(self.packing.fields[computed.slot]);
        let op = match computed.as_transfer(self.packing) {
            Some(transfer) => {
                let values = transfer.table.iter().map(|value| value.unwrap_or(0).into()).collect();
                let from = ProgramPlace::of(self.packing.fields[transfer.from]);
                Op::Transfer { from, to: field, table: self.table(values) }
            }
            None => {
                let Operand { register, offset, .. } = self.unscaled(&computed.number)?;
                Op::Store { field, from: register, offset }
            }
        };
        self.emit(op);
        Some(())
    }

    fn materialize(&mut self, Operand { register: from, scale, offset }: Operand) -> Option<Register> {
        if scale == 1 && offset == 0 {
            Some(from)
        } else {
            self.compute(|to| Op::Affine { to, from, scale, offset })
        }
    }

    /// A register with the number itself.
    fn plain(&mut self, number: &Number) -> Option<Register> {
        let operand = self.number(number)?;
        self.materialize(operand)
    }

    /// The number, with a scale of 1.
    fn unscaled(&mut self, number: &Number) -> Option<Operand> {
        let operand = self.number(number)?;
        if operand.scale == 1 { Some(operand) } else { self.materialize(operand).map(Operand::of) }
    }

    fn number(&mut self, number: &Number) -> Option<Operand> {
        let register = match number {
            Number::Constant(constant) => return Some(Operand::constant(*constant)),
            Number::Field(field) => self.compute(|to| Op::Load { to, field: ProgramPlace::of(*field) })?,
            &Number::Scaled(Scaled { field, cut, scale, offset }) => {
                let field = ProgramPlace::of(field);
                let register = self.compute(|to| match cut {
                    Cut::Whole => Op::Load { to, field },
                    Cut::Quotient(divisor) => Op::LoadQuotient { to, field, divisor },
                    Cut::Remainder(divisor) => Op::LoadRemainder { to, field, divisor },
                })?;
                return Some(Operand { register, scale, offset });
            }
            Number::Lookup(at, entries) => {
                let Operand { register, offset, .. } = self.unscaled(at)?;
                let entries = self.entries(entries);
                self.compute(|to| Op::Entry { to, at: register, offset, entries })?
            }
            Number::Sum(total) => return self.total(total),
            Number::Table(pair, columns, table) => {
                let (x, y) = (self.plain(&pair[0])?, self.plain(&pair[1])?);
                let from = self.compute(|to| Op::Linear { to, x, x_scale: *columns, y, y_scale: 1 })?;
                let table = self.table(table.iter().map(|&entry| entry.into()).collect());
                self.compute(|to| Op::Weigh { to, from, table })?
            }
            Number::Maximum(parts) => self.maximum(parts)?,
            Number::Product(pair) | Number::Quotient(pair) => {
                let (x, y) = (self.plain(&pair[0])?, self.plain(&pair[1])?);
                let is_product = matches!(number, Number::Product(_));
                self.compute(
                    |to| if is_product { Op::Product { to, x, y } } else { Op::Quotient { to, x, y } },
                )?
            }
            Number::Truth(_) | Number::Select(_) | Number::Clamped(_) => return self.choice(number),
        };
        Some(Operand::of(register))
    }

    /// A number that takes more than one instruction to recognise.
    fn choice(&mut self, number: &Number) -> Option<Operand> {
        if let Some(&(_, operand)) = self.known_choices.iter().find(|(known, _)| known == number) {
            return Some(operand);
        }
        let to = self.register()?;
        match number {
            Number::Select(branches) => self.select(to, branches)?,
            Number::Truth(test) => {
                self.select(to, &[Branch { test: Test::clone(test), number: Number::Constant(1) }])?
            }
            _ => {
                self.emit(Op::Evaluate { to, number: self.program.numbers.len() as u32 });
                self.program.numbers.push(number.clone());
            }
        }
        self.known_choices.push((number.clone(), Operand::of(to)));
        Some(Operand::of(to))
    }

    fn select(&mut self, to: Register, branches: &[Branch]) -> Option<()> {
        let (scope, end) = (self.scope(), self.label());
        for branch in branches {
            let next = self.label();
            self.test(&branch.test, next)?;
            let Operand { register: from, scale, offset } = self.number(&branch.number)?;
            self.emit(Op::Affine { to, from, scale, offset });
            self.emit(Op::Jump { to: end });
            self.place(next);
            self.restore(scope);
        }
        self.emit(Op::Affine { to, from: 0, scale: 0, offset: 0 });
        self.place(end);
        Some(())
    }

    fn maximum(&mut self, parts: &[Number]) -> Option<Register> {
        let Some((first, rest)) = parts.split_first() else { return self.materialize(Operand::constant(0)) };
        let mut x = self.plain(first)?;
        let running = if parts.len() > FEW_PARTS { Some(self.register()?) } else { None };
        let scope = self.scope();
        for part in rest {
            let y = self.plain(part)?;
            x = self.fold(running, scope, |to| Op::Maximum { to, x, y })?;
        }
        Some(x)
    }

    /// One step of a sum or a maximum. A long one has a `running` register, and frees the others after each step.
    fn fold(
        &mut self,
        running: Option<Register>,
        scope: CompileScope,
        op: impl Fn(Register) -> Op,
    ) -> Option<Register> {
        let Some(to) = running else { return self.compute(op) };
        self.emit(op(to));
        self.restore(scope);
        Some(to)
    }

    fn total(&mut self, total: &Total) -> Option<Operand> {
        let parts = total.counts.len() + total.addends.len();
        let running = if parts > FEW_PARTS { Some(self.register()?) } else { None };
        let scope = self.scope();
        let mut sum = Operand::constant(total.constant);
        for at in 0..parts {
            let part = match total.addends.get(at) {
                Some(addend) if addend.weights.is_empty() => {
                    self.number(&addend.number)?.times(addend.scale)?
                }
                Some(addend) => {
                    let (from, table) = (self.plain(&addend.number)?, self.table(addend.weights.clone()));
                    Operand::of(self.compute(|to| Op::Weigh { to, from, table })?)
                }
                None => {
                    let count = total.counts[at - total.addends.len()];
                    let (word, mask) = (count.word as u32, count.mask);
                    Operand::of(self.compute(|to| Op::CountOnes { to, word, mask })?).times(count.scale)?
                }
            };
            if sum.scale == 0 {
                sum = part.plus(sum.offset)?;
                continue;
            }
            // With its first scale positive, `x - y` is known again as `y - x`.
            let sign = sum.scale.signum();
            let (x, y) = (sum.register, part.register);
            let (x_scale, y_scale) = (sign * sum.scale, sign * part.scale);
            let register = self.fold(running, scope, |to| Op::Linear { to, x, x_scale, y, y_scale })?;
            sum = Operand { register, scale: sign, offset: sum.offset }.plus(part.offset)?;
        }
        Some(sum)
    }
}

/// The values that `Op::Within` accepts, if they are one range among those that a register can have.
fn as_range(least: i64, span: u64) -> Option<std::ops::RangeInclusive<i64>> {
    let (least, most) = (i128::from(least), i128::from(least) + i128::from(span));
    // A range that wraps round may lie wholly outside the registers' values on one side.
    let (least, most) =
        if least > MOST_MAGNITUDE { (least - (1 << 64), most - (1 << 64)) } else { (least, most) };
    (most < (1 << 64) - MOST_MAGNITUDE)
        .then(|| least.max(-MOST_MAGNITUDE) as i64..=most.min(MOST_MAGNITUDE) as i64)
}
