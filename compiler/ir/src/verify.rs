//! The verifier. A violation is a fault in the compiler, never in the user's program.
//!
//! 1. Every value is defined once, and its definition dominates its uses.
//! 2. Exits name blocks of their own region. The outermost region returns; nested ones yield.
//! 3. Operands and results have the types that their operation asks for.
//! 4. A direct call matches the parameters and result of a function that the module defines.
//! 5. Code generation gets no construct and no refusal.

use crate::*;
use std::fmt;

#[derive(Debug)]
pub struct Violation(String);

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A module that is fit for code generation.
#[derive(Clone, Debug, PartialEq)]
pub struct Verified(Module);

impl std::ops::Deref for Verified {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.0
    }
}

pub fn verify(module: Module) -> Result<Verified, Violation> {
    for function in module.functions.values() {
        verify_function(function)?;
        let unfit = |op: &Op| {
            matches!(op.kind, OpKind::Construct(..) | OpKind::Refused(_))
                || !call_matches(&module, function, op)
        };
        if let Some(op) = function.body.find_op(&unfit) {
            return Err(Violation(format!(
                "{}: an operation of '{}' is unfit for code generation",
                op.span, function.name
            )));
        }
    }
    Ok(Verified(module))
}

/// Checks rules 1 to 3, which hold at every stage.
pub fn verify_function(function: &Function) -> Result<(), Violation> {
    let mut checker = Checker { function, places: vec![None; function.types.len()], open: vec![] };
    let parameters = function.parameters.iter().map(|parameter| parameter.value).collect();
    checker
        .region(&function.body, parameters)
        .map_err(|problem| Violation(format!("in '{}': {problem}", function.name)))
}

fn call_matches(module: &Module, caller: &Function, op: &Op) -> bool {
    let (OpKind::Call { arguments, .. }, Some(name)) = (&op.kind, op.callee()) else { return true };
    module.functions.get(&name).is_none_or(|callee| callee.accepts(caller, arguments, op.result))
}

impl Function {
    /// Whether a call from `caller` with these arguments and this result agrees with its signature.
    pub fn accepts(&self, caller: &Function, arguments: &[Operand], result: Option<Value>) -> bool {
        let wanted = self.parameters.iter().map(|parameter| self.type_of(parameter.value));
        wanted.eq(arguments.iter().map(|argument| caller.type_of(*argument)))
            && self.result == result.map(|value| caller.type_of(value))
    }
}

#[derive(Clone, Copy)]
enum Place {
    /// In a block of the open region at this depth.
    Open(usize, BlockId),
    /// In a region that has ended.
    Closed,
}

struct Checker<'a> {
    function: &'a Function,
    /// Where each value was defined, of those seen so far.
    places: Vec<Option<Place>>,
    /// The regions around the current operation, each with the block that holds it.
    open: Vec<(Flow, BlockId)>,
}

impl Checker<'_> {
    fn region(&mut self, region: &Region, arguments: Vec<Value>) -> Result<(), String> {
        let mut targets = region.blocks.iter().flat_map(|block| block.exit.successors());
        if region.blocks.is_empty() || targets.any(|target| target.index() >= region.blocks.len()) {
            return Err("a block is missing".into());
        }
        let (flow, depth) = (Flow::of(region), self.open.len());
        let order = flow.order.clone();
        self.open.push((flow, BlockId::ENTRY));
        let mut defined = arguments;
        defined.extend(region.slots.iter().map(|slot| slot.address));
        defined.iter().try_for_each(|value| self.define(*value))?;
        for id in order {
            self.open[depth].1 = id;
            let block = &region.blocks[id.index()];
            for op in &block.ops {
                self.op(op).map_err(|problem| format!("{}: {problem}", op.span))?;
                defined.extend(op.result);
            }
            self.exit(&block.exit).map_err(|problem| format!("{}: {problem}", block.exit_span))?;
        }
        self.open.pop();
        defined.iter().for_each(|value| self.places[value.index()] = Some(Place::Closed));
        Ok(())
    }

    fn define(&mut self, value: Value) -> Result<(), String> {
        let depth = self.open.len() - 1;
        match self.places[value.index()].replace(Place::Open(depth, self.open[depth].1)) {
            None => Ok(()),
            Some(_) => Err("a value is defined twice".into()),
        }
    }

    fn is_available(&self, operand: Operand) -> bool {
        let Operand::Value(value) = operand else { return true };
        let Some(Place::Open(depth, block)) = self.places[value.index()] else { return false };
        let (flow, current) = &self.open[depth];
        flow.dominates(block, *current)
    }

    fn op(&mut self, op: &Op) -> Result<(), String> {
        let mut available = true;
        op.each_operand(&mut |operand| available &= self.is_available(operand));
        if !available {
            return Err(format!(
                "'{}' uses a value whose definition does not dominate it",
                op.kind.mnemonic()
            ));
        }
        if !self.is_well_typed(op) {
            return Err(format!(
                "'{}' has an operand or result of the wrong type",
                op.kind.mnemonic()
            ));
        }
        if let Some(body) = op.body() {
            self.region(body, op.arguments())?;
        }
        op.result.map_or(Ok(()), |result| self.define(result))
    }

    fn exit(&self, exit: &Exit) -> Result<(), String> {
        let ty = exit.operand().map(|operand| self.function.type_of(operand));
        let valid = match exit {
            Exit::Jump(_) | Exit::Unreachable => true,
            Exit::Branch { .. } => ty == Some(Type::Bool),
            Exit::Switch { .. } => ty.is_some_and(Type::is_integer),
            Exit::Return(_) => self.open.len() == 1 && ty == self.function.result,
            Exit::Yield => self.open.len() > 1,
        };
        let available = exit.operand().is_none_or(|operand| self.is_available(operand));
        if valid && available { Ok(()) } else { Err("a block's exit is not valid here".into()) }
    }

    fn is_well_typed(&self, op: &Op) -> bool {
        use Type::{Bool, I8, I64, Pointer};
        let ty = |operand: &Operand| self.function.type_of(*operand);
        let result = op.result.map(|value| self.function.type_of(value));
        let gives = |wanted| result == Some(wanted);
        match &op.kind {
            OpKind::Binary(op, a, b) => {
                gives(ty(a))
                    && ty(a) == ty(b)
                    && (ty(a).is_integer() || ty(a).is_float() && takes_floats(*op))
            }
            OpKind::Negate(a) => gives(ty(a)) && ty(a).is_float(),
            OpKind::Compare(_, a, b) => gives(Bool) && ty(a) == ty(b),
            OpKind::Cast(cast, a) => result.is_some_and(|to| is_valid_cast(*cast, ty(a), to)),
            OpKind::Select { condition, then, otherwise } => {
                ty(condition) == Bool && gives(ty(then)) && gives(ty(otherwise))
            }
            OpKind::Offset { base, index, .. } => {
                gives(Pointer) && [ty(base), ty(index)] == [Pointer, I64]
            }
            OpKind::Member { base, .. } => gives(Pointer) && ty(base) == Pointer,
            OpKind::Load { address, .. } => {
                ty(address) == Pointer && result.is_some_and(|ty| ty != Bool)
            }
            OpKind::Store { address, value, .. } => ty(address) == Pointer && ty(value) != Bool,
            OpKind::Copy { to, from, size, .. } => {
                [ty(to), ty(from), ty(size)] == [Pointer, Pointer, I64]
            }
            OpKind::Fill { to, byte, size, .. } => {
                [ty(to), ty(byte), ty(size)] == [Pointer, I8, I64]
            }
            OpKind::AtomicUpdate { address, value, .. } => {
                ty(address) == Pointer && gives(ty(value))
            }
            OpKind::CompareExchange { address, expected, new, .. } => {
                ty(address) == Pointer && gives(ty(expected)) && gives(ty(new))
            }
            OpKind::Call { callee, .. } => ty(callee) == Pointer,
            OpKind::Extract(wide, _) => {
                matches!(ty(wide), Type::Wide(element) if gives(element.ty()))
            }
            OpKind::Pack(parts) => {
                matches!(result, Some(Type::Wide(element)) if parts.iter().all(|part| ty(part) == element.ty()))
            }
            OpKind::Construct(construct, _) => self.is_well_typed_construct(construct),
            OpKind::Fence(_) | OpKind::Intrinsic(..) | OpKind::Refused(_) => true,
        }
    }

    fn is_well_typed_construct(&self, construct: &Construct) -> bool {
        let has = |operand: Option<Operand>, ty| {
            operand.is_none_or(|operand| self.function.type_of(operand) == ty)
        };
        let is_uniform = |it: &Dimension| {
            let operands = [it.index.into(), it.counter.into(), it.start, it.step, it.trip_count];
            [Type::I32, Type::I64]
                .into_iter()
                .any(|ty| operands.iter().all(|operand| has(Some(*operand), ty)))
        };
        match construct {
            Construct::Parallel { condition, num_threads } => {
                has(*condition, Type::Bool) && has(*num_threads, Type::I32)
            }
            Construct::Loop(nest) => {
                let mut schedules = nest.teams.iter().chain(&nest.threads);
                !nest.dimensions.is_empty()
                    && nest.dimensions.iter().all(is_uniform)
                    && schedules.all(|it| has(it.chunk, Type::I64))
            }
            Construct::Reduction { items, .. } => {
                items.iter().all(|item| has(Some(item.length), Type::I64))
            }
            Construct::Teams
            | Construct::Exclusive
            | Construct::Guard
            | Construct::Combine { .. } => true,
        }
    }
}

fn takes_floats(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide)
}

fn is_valid_cast(cast: Cast, from: Type, to: Type) -> bool {
    let integers = from.is_integer() && to.is_integer();
    match cast {
        Cast::Truncate => integers && from.bits() > to.bits(),
        Cast::SignExtend | Cast::ZeroExtend => integers && from.bits() < to.bits(),
        Cast::Float => from.is_float() && to.is_float() && from != to,
        Cast::SignedToFloat | Cast::UnsignedToFloat => from.is_integer() && to.is_float(),
        Cast::FloatToSigned | Cast::FloatToUnsigned => from.is_float() && to.is_integer(),
        Cast::Bits => from.bits() == to.bits() && from != to,
    }
}
