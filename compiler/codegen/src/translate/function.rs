//! The body of one function: its slots, blocks and exits.

use super::Unit;
use crate::{
    Failure, Result,
    llvm::{Emitter, Lines, Value},
};
use inkwell::{
    basic_block::BasicBlock,
    values::{FunctionValue, IntValue, PointerValue},
};
use ompcc_ir::{BlockId, Exit, Flow, Function, OpKind, Operand, Type};

pub(super) struct Body<'a, 'ctx> {
    pub unit: &'a Unit<'a, 'ctx>,
    pub emitter: &'a Emitter<'ctx>,
    pub source: &'a Function,
    values: Vec<Option<Value<'ctx>>>,
    /// None for a block that nothing reaches.
    blocks: Vec<Option<BasicBlock<'ctx>>>,
}

pub(super) fn define<'a, 'ctx>(
    unit: &'a Unit<'a, 'ctx>,
    source: &'a Function,
    function: FunctionValue<'ctx>,
    mut lines: Option<&mut Lines<'_, 'ctx>>,
) -> Result<()> {
    let (values, blocks) = (vec![None; source.types.len()], vec![None; source.body.blocks.len()]);
    let mut body = Body { unit, emitter: unit.emitter, source, values, blocks };
    if let Some(lines) = &mut lines {
        lines.start_function(function, source.name, source.span);
    }
    let mut move_to = |span| lines.iter_mut().for_each(|lines| lines.move_to(span));
    let order = Flow::order_of(&source.body);
    body.enter(function, &order)?;
    for id in order {
        let block = &source.body.blocks[id.index()];
        body.emitter.builder.position_at_end(body.block(id));
        for op in &block.ops {
            move_to(op.span);
            let value = body.op(op)?;
            op.result.iter().for_each(|result| body.values[result.index()] = value);
        }
        move_to(block.exit_span);
        body.exit(&block.exit)?;
    }
    Ok(())
}

impl<'ctx> Body<'_, 'ctx> {
    /// Makes the parameters, slots and blocks.
    fn enter(&mut self, function: FunctionValue<'ctx>, order: &[BlockId]) -> Result<()> {
        let Emitter { context, builder, .. } = self.emitter;
        for (parameter, value) in self.source.parameters.iter().zip(function.get_param_iter()) {
            value.set_name(parameter.name.as_str());
            self.values[parameter.value.index()] = Some(value);
        }
        let entry = context.append_basic_block(function, "entry");
        builder.position_at_end(entry);
        self.allocate_slots()?;
        let mut targets = self.source.body.blocks.iter().flat_map(|block| block.exit.successors());
        // Nothing may jump to LLVM's entry block.
        let is_reentered = targets.any(|target| target == BlockId::ENTRY);
        for (number, id) in order.iter().enumerate() {
            let new_block = || context.append_basic_block(function, &format!("block{number}"));
            self.blocks[id.index()] =
                Some(if number > 0 || is_reentered { new_block() } else { entry });
        }
        if is_reentered {
            builder.build_unconditional_branch(self.block(BlockId::ENTRY))?;
        }
        Ok(())
    }

    fn allocate_slots(&mut self) -> Result<()> {
        let (emitter, stored) = (self.emitter, self.stored_types());
        for slot in &self.source.body.slots {
            let scalar = stored[slot.address.index()].filter(|ty| ty.size() == slot.size);
            let bytes = || emitter.bytes_type(slot.size.max(1)).into();
            let name = slot.name.map_or("", |name| name.as_str());
            let address = emitter
                .builder
                .build_alloca(scalar.map_or_else(bytes, |ty| emitter.ty(ty)), name)?;
            if let Some(alloca) = address.as_instruction() {
                alloca.set_alignment(slot.align)?;
            }
            self.values[slot.address.index()] = Some(address.into());
        }
        // AMD's stack has an address space of its own; elsewhere this cast is no instruction.
        let generic = emitter.ty(Type::Pointer).into_pointer_type();
        for slot in &self.source.body.slots {
            let address = self.pointer(slot.address.into())?;
            let address = emitter.builder.build_address_space_cast(address, generic, "")?;
            self.values[slot.address.index()] = Some(address.into());
        }
        Ok(())
    }

    /// By address: a type that is stored there. A slot of that type reads better, and LLVM turns it
    /// into a register sooner.
    fn stored_types(&self) -> Vec<Option<Type>> {
        let mut types = vec![None; self.values.len()];
        self.source.body.each_op(&mut |op| {
            if let OpKind::Store { address: Operand::Value(address), value, .. } = op.kind {
                types[address.index()] = Some(self.source.type_of(value));
            }
        });
        types
    }

    fn exit(&self, exit: &Exit) -> Result<()> {
        let builder = &self.emitter.builder;
        match exit {
            Exit::Jump(target) => builder.build_unconditional_branch(self.block(*target)),
            Exit::Branch { condition, then, otherwise } => {
                let (then, otherwise) = (self.block(*then), self.block(*otherwise));
                builder.build_conditional_branch(self.integer(*condition)?, then, otherwise)
            }
            Exit::Switch { value, cases, default } => {
                let constant =
                    |case| self.emitter.int(self.source.type_of(*value), case).into_int_value();
                let cases: Vec<_> =
                    cases.iter().map(|it| (constant(it.0), self.block(it.1))).collect();
                builder.build_switch(self.integer(*value)?, self.block(*default), &cases)
            }
            Exit::Return(Some(value)) => builder.build_return(Some(&self.value(*value)?)),
            Exit::Return(None) => builder.build_return(None),
            Exit::Unreachable => builder.build_unreachable(),
            Exit::Yield => return Err(Failure::new("a region yields outside any construct")),
        }?;
        Ok(())
    }

    fn block(&self, id: BlockId) -> BasicBlock<'ctx> {
        self.blocks[id.index()].expect("a reachable block's successors are reachable")
    }

    pub fn value(&self, operand: Operand) -> Result<Value<'ctx>> {
        let defined = operand.as_value().and_then(|value| self.values[value.index()]);
        defined.map_or_else(|| self.unit.constant(operand), Ok)
    }

    pub fn values(&self, operands: &[Operand]) -> Result<Vec<Value<'ctx>>> {
        operands.iter().map(|operand| self.value(*operand)).collect()
    }

    pub fn integer(&self, operand: Operand) -> Result<IntValue<'ctx>> {
        Ok(self.value(operand)?.into_int_value())
    }

    pub fn pointer(&self, operand: Operand) -> Result<PointerValue<'ctx>> {
        Ok(self.value(operand)?.into_pointer_value())
    }
}
