//! Appends operations to a function, at the end of a current block.

use crate::*;
use ompcc_source::{Span, Symbol};

/// A new block ends in [`Exit::Unreachable`] until it is given an exit.
pub struct Builder {
    pub function: Function,
    /// Given to everything that is added.
    pub span: Span,
    /// The regions being built, outermost first, each with its current block.
    open: Vec<(Region, BlockId)>,
}

impl Builder {
    /// Starts a new body for `function`, whose values stay valid.
    pub fn new(function: Function) -> Builder {
        let mut builder = Builder { span: function.span, function, open: vec![] };
        builder.open_region();
        builder
    }

    pub fn finish(mut self) -> Function {
        self.function.body = self.close_region();
        self.function
    }

    pub fn parameter(&mut self, name: impl Into<Symbol>, ty: Type) -> Operand {
        let value = self.function.new_value(ty);
        self.function.parameters.push(Parameter { value, name: name.into() });
        value.into()
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.function.type_of(operand)
    }

    /// Starts a nested region; [`Builder::close_construct`] ends it.
    pub fn open_region(&mut self) {
        self.open.push((Region::default(), BlockId::ENTRY));
        self.new_block();
    }

    /// Yields from the current block, and adds the region as the body of `construct`.
    pub fn close_construct(&mut self, construct: Construct, span: Span) {
        self.exit(Exit::Yield);
        let body = self.close_region();
        self.span = span;
        self.effect(OpKind::Construct(Box::new(construct), body));
    }

    pub fn close_region(&mut self) -> Region {
        self.open.pop().expect("a region is open").0
    }

    /// The innermost open region.
    pub fn region(&mut self) -> &mut Region {
        &mut self.open.last_mut().expect("a region is open").0
    }

    /// Storage in the innermost open region.
    pub fn slot(&mut self, name: Option<Symbol>, size: u64, align: u32) -> Operand {
        let slot = Slot {
            address: self.function.new_value(Type::Pointer),
            size,
            align,
            name,
            span: self.span,
        };
        self.region().slots.push(slot);
        slot.address.into()
    }

    /// An unnamed slot for one scalar.
    pub fn temporary(&mut self, ty: Type) -> Operand {
        self.slot(None, ty.size(), ty.size() as u32)
    }

    pub fn new_block(&mut self) -> BlockId {
        let block = Block { ops: vec![], exit: Exit::Unreachable, exit_span: self.span };
        let blocks = &mut self.region().blocks;
        blocks.push(block);
        BlockId(blocks.len() as u32 - 1)
    }

    pub fn current_block(&self) -> BlockId {
        self.open.last().expect("a region is open").1
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.open.last_mut().expect("a region is open").1 = block;
    }

    fn block(&mut self) -> &mut Block {
        let current = self.current_block();
        &mut self.region().blocks[current.index()]
    }

    /// Sets the current block's exit. Switch to another block before adding more.
    pub fn exit(&mut self, exit: Exit) {
        let span = self.span;
        let block = self.block();
        (block.exit, block.exit_span) = (exit, span);
    }

    /// Jumps to `block` and goes on there.
    pub fn continue_in(&mut self, block: BlockId) {
        self.exit(Exit::Jump(block));
        self.switch_to(block);
    }

    pub fn push(&mut self, op: Op) {
        self.block().ops.push(op);
    }

    /// Adds an operation that has no result.
    pub fn effect(&mut self, kind: OpKind) {
        self.push(Op::new(None, kind, self.span));
    }

    pub fn value(&mut self, ty: Type, kind: OpKind) -> Operand {
        self.value_with(ty, kind, Latitude::Exact)
    }

    pub fn value_with(&mut self, ty: Type, kind: OpKind, latitude: Latitude) -> Operand {
        let result = self.function.new_value(ty);
        self.push(Op { result: Some(result), kind, latitude, span: self.span });
        result.into()
    }

    pub fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.value(self.type_of(left), OpKind::Binary(op, left, right))
    }

    pub fn compare(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Operand {
        self.value(Type::Bool, OpKind::Compare(comparison, left, right))
    }

    /// Whether an integer or pointer is not zero.
    pub fn is_set(&mut self, value: Operand) -> Operand {
        self.compare(Comparison::NotEqual, value, Operand::int(self.type_of(value), 0))
    }

    pub fn cast(&mut self, cast: Cast, value: Operand, to: Type) -> Operand {
        if self.type_of(value) == to { value } else { self.value(to, OpKind::Cast(cast, value)) }
    }

    /// Extends or truncates an integer.
    pub fn resize(&mut self, value: Operand, sign: Sign, to: Type) -> Operand {
        let cast = match sign {
            _ if to.bits() < self.type_of(value).bits() => Cast::Truncate,
            Sign::Signed => Cast::SignExtend,
            Sign::Unsigned => Cast::ZeroExtend,
        };
        self.cast(cast, value, to)
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.value(self.type_of(then), OpKind::Select { condition, then, otherwise })
    }

    pub fn offset(&mut self, base: Operand, index: Operand, scale: u64) -> Operand {
        if index.as_int() == Some(0) {
            base
        } else {
            self.value(Type::Pointer, OpKind::Offset { base, index, scale })
        }
    }

    pub fn offset_bytes(&mut self, base: Operand, bytes: u64) -> Operand {
        self.offset(base, Operand::size(bytes), 1)
    }

    /// A plain load at the type's natural alignment.
    pub fn load(&mut self, ty: Type, address: Operand) -> Operand {
        self.value(ty, OpKind::Load { address, align: ty.size() as u32, access: Access::Plain })
    }

    pub fn store(&mut self, address: Operand, value: Operand) {
        let align = self.type_of(value).size() as u32;
        self.effect(OpKind::Store { address, value, align, access: Access::Plain });
    }

    /// Like [`Builder::store`], for a `Bool` too.
    pub fn store_any(&mut self, address: Operand, value: Operand) {
        let is_bool = self.type_of(value) == Type::Bool;
        let value = if is_bool { self.cast(Cast::ZeroExtend, value, Type::I8) } else { value };
        self.store(address, value);
    }

    /// Defines `result` as what [`Builder::store_any`] put at `address`.
    pub fn load_into(&mut self, result: Value, address: Operand) {
        let kind = match self.function.type_of(result) {
            Type::Bool => OpKind::Cast(Cast::Truncate, self.load(Type::I8, address)),
            ty => OpKind::Load { address, align: ty.size() as u32, access: Access::Plain },
        };
        self.push(Op::new(Some(result), kind, self.span));
    }

    pub fn copy(&mut self, to: Operand, from: Operand, size: u64, align: u32) {
        self.effect(OpKind::Copy { to, from, size: Operand::size(size), align });
    }

    /// Calls a function that returns nothing.
    pub fn call(&mut self, callee: Operand, arguments: &[Operand]) {
        self.effect(OpKind::Call { callee, arguments: arguments.to_vec() });
    }

    pub fn call_for(&mut self, ty: Type, callee: Operand, arguments: &[Operand]) -> Operand {
        self.value(ty, OpKind::Call { callee, arguments: arguments.to_vec() })
    }

    pub fn intrinsic(&mut self, ty: Type, intrinsic: Intrinsic, arguments: &[Operand]) -> Operand {
        self.value(ty, OpKind::Intrinsic(intrinsic, arguments.to_vec()))
    }

    /// Goes on in a new block if `condition` holds. Returns the block that runs if it does not.
    pub fn branch_if(&mut self, condition: Operand) -> BlockId {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.exit(Exit::Branch { condition, then, otherwise });
        self.switch_to(then);
        otherwise
    }

    pub fn if_then(&mut self, condition: Operand, then: impl FnOnce(&mut Builder)) {
        let after = self.branch_if(condition);
        then(self);
        self.continue_in(after);
    }

    /// `while (condition) body`.
    pub fn while_loop(
        &mut self,
        condition: impl FnOnce(&mut Builder) -> Operand,
        body: impl FnOnce(&mut Builder),
    ) {
        let head = self.new_block();
        self.continue_in(head);
        let condition = condition(self);
        let after = self.branch_if(condition);
        body(self);
        self.exit(Exit::Jump(head));
        self.switch_to(after);
    }

    /// `for (i = first; i < end; i += stride) body(i)`, unsigned; `end + stride` must not wrap.
    pub fn strided_loop(
        &mut self,
        [first, end, stride]: [Operand; 3],
        body: impl FnOnce(&mut Builder, Operand),
    ) {
        let ty = self.type_of(first);
        let counter = self.temporary(ty);
        self.store(counter, first);
        let more = |builder: &mut Builder| {
            let index = builder.load(ty, counter);
            builder.compare(Comparison::LessUnsigned, index, end)
        };
        self.while_loop(more, |builder| {
            let index = builder.load(ty, counter);
            body(builder, index);
            let next = builder.binary(BinaryOp::Add, index, stride);
            builder.store(counter, next);
        });
    }

    /// `for (i = 0; i < count; i++) body(i)`.
    pub fn counted_loop(&mut self, count: Operand, body: impl FnOnce(&mut Builder, Operand)) {
        let ty = self.type_of(count);
        if count.as_int() == Some(1) {
            return body(self, Operand::int(ty, 0));
        }
        self.strided_loop([Operand::int(ty, 0), count, Operand::int(ty, 1)], body);
    }

    /// Hands each operation of `region` itself to `replace`, which adds whatever should stand in its place.
    pub fn rebuild(&mut self, region: Region, replace: &mut dyn FnMut(&mut Builder, Op)) -> Region {
        let (count, span) = (region.blocks.len() as u32, self.span);
        self.open.push((region, BlockId::ENTRY));
        for id in (0..count).map(BlockId) {
            self.switch_to(id);
            let emptied = Block { ops: vec![], exit: Exit::Unreachable, exit_span: span };
            let block = std::mem::replace(self.block(), emptied);
            for op in block.ops {
                self.span = op.span;
                replace(self, op);
            }
            self.span = block.exit_span;
            self.exit(block.exit);
        }
        self.span = span;
        self.close_region()
    }

    /// Like [`Builder::rebuild`], for the region of `op` if it has one.
    pub fn rebuild_body(&mut self, op: &mut Op, replace: &mut dyn FnMut(&mut Builder, Op)) {
        if let Some(body) = op.body_mut() {
            *body = self.rebuild(std::mem::take(body), replace);
        }
    }

    /// Like [`Builder::rebuild`], at every depth, a construct after the operations inside it.
    pub fn rebuild_all(
        &mut self,
        region: Region,
        replace: &mut dyn FnMut(&mut Builder, Op),
    ) -> Region {
        self.rebuild(region, &mut |builder, mut op| {
            if let Some(body) = op.body_mut() {
                *body = builder.rebuild_all(std::mem::take(body), replace);
            }
            replace(builder, op);
        })
    }

    /// Builds a region that yields at its end.
    pub fn nested(&mut self, build: impl FnOnce(&mut Builder)) -> Region {
        self.open_region();
        build(self);
        self.exit(Exit::Yield);
        self.close_region()
    }

    pub fn construct(&mut self, construct: Construct, body: Region) {
        self.effect(OpKind::Construct(Box::new(construct), body));
    }

    /// Runs `region`'s blocks here, and goes on wherever it yields.
    pub fn splice(&mut self, region: Region) {
        let first = self.region().blocks.len() as u32;
        let after = BlockId(first + region.blocks.len() as u32);
        self.exit(Exit::Jump(BlockId(first)));
        self.region().slots.extend(region.slots);
        for mut block in region.blocks {
            block.exit.retarget(|target| BlockId(first + target.0));
            if block.exit == Exit::Yield {
                block.exit = Exit::Jump(after);
            }
            self.region().blocks.push(block);
        }
        self.new_block();
        self.switch_to(after);
    }
}

impl Function {
    /// Replaces the body by what `edit` makes of it. The builder has no region open.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Builder, Region) -> Region) {
        let mut function =
            std::mem::replace(self, Function::new(self.name, self.linkage, self.span));
        let body = std::mem::take(&mut function.body);
        let mut builder = Builder { span: function.span, function, open: vec![] };
        let body = edit(&mut builder, body);
        *self = Function { body, ..builder.function };
    }

    /// Runs [`Builder::rebuild_all`] over the body.
    pub fn rebuild(&mut self, mut replace: impl FnMut(&mut Builder, Op)) {
        self.edit(|builder, body| builder.rebuild_all(body, &mut replace));
    }
}
