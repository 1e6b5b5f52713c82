//! One walk in dominance order that replaces each value by an earlier one or a constant where it can.

use super::Facts;
use super::fold::{environment_field, fold};
use crate::analysis::is_parallel;
use ompcc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Returns whether another walk may find more.
pub fn run(function: &mut Function, facts: &Facts) -> bool {
    let mut walk = Walk {
        facts,
        slots: classify_slots(function),
        replacements: vec![None; function.types.len()],
        is_argument: vec![false; function.types.len()],
        computed: FxHashMap::default(),
        environment_offsets: FxHashMap::default(),
        contents: vec![],
        open: vec![],
        regions: 0,
        opened_more: false,
        types: &function.types,
    };
    function
        .parameters
        .iter()
        .for_each(|parameter| walk.is_argument[parameter.value.index()] = true);
    walk.region(&mut function.body);
    walk.opened_more
}

#[derive(Clone, Copy, Default)]
struct SlotState {
    /// Whether it is a slot that is only ever loaded and stored whole, as one type.
    is_variable: bool,
    is_named: bool,
    ty: Option<Type>,
    stores: u32,
    /// What its only store put there.
    value: Option<(Operand, Place)>,
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    region: u32,
    block: BlockId,
}

/// What decides a pure operation's result.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Binary(BinaryOp, Latitude, Operand, Operand),
    Compare(Comparison, Latitude, Operand, Operand),
    Cast(Cast, Type, Operand),
    Offset(Operand, Operand, u64),
    Member(Operand, u64, u64),
    Position(Intrinsic),
}

struct Walk<'a> {
    facts: &'a Facts<'a>,
    types: &'a [Type],
    slots: Vec<SlotState>,
    replacements: Vec<Option<Operand>>,
    /// Parameters, constructs' arguments, and addresses within what those point to.
    is_argument: Vec<bool>,
    computed: FxHashMap<Key, (Value, Place)>,
    environment_offsets: FxHashMap<Value, u64>,
    /// What has been seen at some addresses, and nothing can have changed since.
    contents: Contents,
    open: Vec<(Flow, Place)>,
    regions: u32,
    opened_more: bool,
}

/// Addresses and their values.
type Contents = Vec<(Operand, Operand)>;

/// Bounds the search of `Walk::contents`.
const REMEMBERED_CONTENTS: usize = 32;

fn classify_slots(function: &Function) -> Vec<SlotState> {
    let mut slots = vec![SlotState::default(); function.types.len()];
    function.body.each_region(&mut |region| {
        for slot in &region.slots {
            slots[slot.address.index()] = SlotState {
                is_variable: true,
                is_named: slot.name.is_some(),
                ..SlotState::default()
            };
        }
    });
    let mut note = |operand: Operand, access: Option<(Type, u32)>| {
        let Some(slot) = operand.as_value().map(|value| &mut slots[value.index()]) else { return };
        slot.is_variable &= access.is_some_and(|(ty, _)| *slot.ty.get_or_insert(ty) == ty);
        slot.stores += access.map_or(0, |(_, stores)| stores);
    };
    function.body.each_op(&mut |op| match (&op.kind, op.result) {
        (OpKind::Load { address, access: Access::Plain, .. }, Some(result)) => {
            note(*address, Some((function.type_of(result), 0)))
        }
        (OpKind::Store { address, value, access: Access::Plain, .. }, _) => {
            note(*address, Some((function.type_of(*value), 1)));
            note(*value, None);
        }
        _ => op.each_operand(&mut |operand| note(operand, None)),
    });
    function
        .body
        .blocks
        .iter()
        .filter_map(|block| block.exit.operand())
        .for_each(|operand| note(operand, None));
    each_slot_that_threads_store(&function.body, &mut |slot| note(slot, None));
    slots
}

/// One thread's store to a slot that a parallel region shares may be followed by another's.
fn each_slot_that_threads_store(body: &Region, visit: &mut dyn FnMut(Operand)) {
    body.each_op(&mut |op| {
        let Some(region) = op.body().filter(|_| is_parallel(op)) else { return };
        let mut own = FxHashSet::default();
        region.each_definition(&mut |value| _ = own.insert(Operand::from(value)));
        region.each_op(&mut |op| match op.kind {
            OpKind::Store { address, .. } if !own.contains(&address) => visit(address),
            _ => {}
        });
    });
}

/// What every way into `block` leaves. A loop's way back has not been walked yet, and so leaves nothing.
fn common_contents(flow: &Flow, block: BlockId, left_by: &[Contents]) -> Contents {
    let predecessors = &flow.predecessors[block.index()];
    let Some((first, others)) = predecessors.split_first().filter(|_| block != BlockId::ENTRY)
    else {
        return vec![];
    };
    let is_common = |it: &_| others.iter().all(|other| left_by[other.index()].contains(it));
    left_by[first.index()].iter().copied().filter(is_common).collect()
}

impl Walk<'_> {
    fn region(&mut self, region: &mut Region) {
        let (flow, depth) = (Flow::of(region), self.open.len());
        let order = flow.order.clone();
        self.regions += 1;
        self.open.push((flow, Place { depth, region: self.regions, block: BlockId::ENTRY }));
        let mut left_by = vec![vec![]; region.blocks.len()];
        for id in order {
            self.open[depth].1.block = id;
            self.contents = common_contents(&self.open[depth].0, id, &left_by);
            let block = &mut region.blocks[id.index()];
            block.ops.retain_mut(|op| self.keep(op));
            self.exit(&mut block.exit);
            left_by[id.index()] = std::mem::take(&mut self.contents);
        }
        self.open.pop();
    }

    fn here(&self) -> Place {
        self.open.last().expect("a region is open").1
    }

    fn is_available(&self, place: Place) -> bool {
        self.open.get(place.depth).is_some_and(|(flow, at)| {
            at.region == place.region && flow.dominates(place.block, at.block)
        })
    }

    fn resolve(&self, operand: &mut Operand) {
        *operand = operand
            .as_value()
            .and_then(|value| self.replacements[value.index()])
            .unwrap_or(*operand);
    }

    fn exit(&mut self, exit: &mut Exit) {
        exit.operand_mut().into_iter().for_each(|operand| self.resolve(operand));
        let target = match (&*exit, exit.operand().and_then(Operand::as_int)) {
            (Exit::Branch { then, otherwise, .. }, Some(holds)) => {
                *if holds != 0 { then } else { otherwise }
            }
            (Exit::Switch { cases, default, .. }, Some(value)) => {
                cases.iter().find(|case| case.0 == value).map_or(*default, |case| case.1)
            }
            _ => return,
        };
        *exit = Exit::Jump(target);
        self.opened_more = true;
    }

    fn keep(&mut self, op: &mut Op) -> bool {
        op.each_operand_mut(&mut |operand| self.resolve(operand));
        if let Some(result) = op.result
            && let Some(equal) = self.equal_to(op, result)
        {
            // A slot whose address was only passed along may now be a plain variable.
            self.opened_more |= equal.as_value().is_some_and(|value| {
                self.slots[value.index()].stores > 0 || self.types[value.index()] == Type::Pointer
            });
            self.replacements[result.index()] = Some(equal);
            return false;
        }
        self.note_effects(op);
        op.arguments().iter().for_each(|argument| self.is_argument[argument.index()] = true);
        if let Some(body) = op.body_mut() {
            self.region(body);
            self.contents.clear();
        }
        true
    }

    fn equal_to(&mut self, op: &Op, result: Value) -> Option<Operand> {
        let ty = self.types[result.index()];
        match op.kind {
            OpKind::Load { address, access: Access::Plain, .. } => {
                return self.loaded(address, result, ty);
            }
            OpKind::Member { base, offset, .. } => {
                self.environment_offsets
                    .extend(self.environment_offset(base).map(|start| (result, start + offset)));
                if offset == 0 && self.facts.options.optimize && !self.facts.options.check {
                    return Some(base);
                }
            }
            OpKind::Offset { base: Operand::Value(base), .. } => {
                self.is_argument[result.index()] = self.is_argument[base.index()]
            }
            _ => {}
        }
        fold(&op.kind, ty, self.facts).or_else(|| self.computed_before(op, result, ty))
    }

    fn environment_offset(&self, address: Operand) -> Option<u64> {
        match address {
            Operand::Symbol(name) => (Some(name) == self.facts.environment).then_some(0),
            _ => self.environment_offsets.get(&address.as_value()?).copied(),
        }
    }

    fn computed_before(&mut self, op: &Op, result: Value, ty: Type) -> Option<Operand> {
        let key = match op.kind {
            _ if !self.facts.options.optimize => return None,
            OpKind::Binary(binary, a, b) => Key::Binary(binary, op.latitude, a, b),
            OpKind::Compare(comparison, a, b) => Key::Compare(comparison, op.latitude, a, b),
            OpKind::Cast(cast, a) => Key::Cast(cast, ty, a),
            OpKind::Offset { base, index, scale } => Key::Offset(base, index, scale),
            OpKind::Member { base, offset, size, .. } => Key::Member(base, offset, size),
            OpKind::Intrinsic(intrinsic, _) if intrinsic.class() == Class::Position => {
                Key::Position(intrinsic)
            }
            _ => return None,
        };
        if let Some((earlier, place)) = self.computed.get(&key)
            && self.is_available(*place)
        {
            return Some((*earlier).into());
        }
        self.computed.insert(key, (result, self.here()));
        None
    }

    fn variable(&self, address: Operand) -> Option<SlotState> {
        Some(self.slots[address.as_value()?.index()]).filter(|slot| slot.is_variable)
    }

    fn loaded(&mut self, address: Operand, result: Value, ty: Type) -> Option<Operand> {
        if let Some((value, place)) = self.variable(address).and_then(|slot| slot.value)
            && self.is_available(place)
        {
            return Some(value);
        }
        if let Some((environment, offset)) =
            self.facts.environment.zip(self.environment_offset(address))
        {
            return environment_field(environment, offset, ty, self.facts);
        }
        let seen = self
            .contents
            .iter()
            .find(|(at, value)| *at == address && self.type_of(*value) == ty)
            .map(|it| it.1);
        if seen.is_none() {
            self.remember(address, result.into());
        }
        seen
    }

    fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.types[value.index()],
            Operand::Int(ty, _) | Operand::Float(ty, _) => ty,
            Operand::Symbol(_) => Type::Pointer,
        }
    }

    fn remember(&mut self, address: Operand, value: Operand) {
        let options = self.facts.options;
        if options.optimize && (!options.check || self.variable(address).is_some()) {
            self.contents.drain(..self.contents.len().saturating_sub(REMEMBERED_CONTENTS));
            self.contents.push((address, value));
        }
    }

    fn note_effects(&mut self, op: &Op) {
        match op.kind {
            OpKind::Store { address, value, access: Access::Plain, .. } => {
                self.stored(address, value)
            }
            OpKind::Load { access: Access::Plain, .. } => {}
            _ if op.is_pure() => {}
            _ => self.contents.clear(),
        }
    }

    fn stored(&mut self, address: Operand, value: Operand) {
        let mut contents = std::mem::take(&mut self.contents);
        let variable = self.variable(address);
        contents.retain(|(at, _)| {
            *at != address && (variable.is_some() || self.variable(*at).is_some())
        });
        self.contents = contents;
        self.remember(address, value);
        // Unoptimised code keeps its variables, but for those that only name an argument.
        let names_argument = value.as_value().is_some_and(|value| self.is_argument[value.index()]);
        if let (Some(slot), Operand::Value(address)) = (variable, address)
            && slot.stores == 1
            && (self.facts.options.optimize || !slot.is_named || names_argument)
        {
            self.slots[address.index()].value = Some((value, self.here()));
        }
    }
}
