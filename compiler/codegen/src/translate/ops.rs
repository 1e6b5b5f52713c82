//! Arithmetic, memory accesses and calls.

use super::function::Body;
use crate::{Failure, Result, llvm::Value};
use inkwell::{
    FloatPredicate, IntPredicate,
    attributes::AttributeLoc,
    values::{BasicValue, FastMathFlags, InstructionOpcode as Opcode, InstructionValue},
};
use ompcc_ir::{Access, BinaryOp, Cast, Comparison, Latitude, Op, OpKind, Operand, Type};

impl<'ctx> Body<'_, 'ctx> {
    pub fn op(&self, op: &Op) -> Result<Option<Value<'ctx>>> {
        let Some(result) = op.result else { return self.effect(op).map(|()| None) };
        let ty = self.source.type_of(result);
        let value = self.compute(op, ty)?;
        if matches!(op.kind, OpKind::Binary(..) | OpKind::Negate(_) | OpKind::Intrinsic(..)) {
            allow(value, op.latitude);
        }
        Ok(Some(value))
    }

    fn compute(&self, op: &Op, ty: Type) -> Result<Value<'ctx>> {
        let (emitter, builder) = (self.emitter, &self.emitter.builder);
        match &op.kind {
            OpKind::Binary(op, a, b) => {
                Ok(builder.build_binop(opcode(*op, ty), self.value(*a)?, self.value(*b)?, "")?)
            }
            OpKind::Negate(a) => {
                Ok(builder.build_float_neg(self.value(*a)?.into_float_value(), "")?.into())
            }
            OpKind::Compare(comparison, a, b) => {
                self.compare(*comparison, self.value(*a)?, self.value(*b)?)
            }
            OpKind::Cast(cast, a) => self.cast(*cast, self.value(*a)?, self.source.type_of(*a), ty),
            OpKind::Select { condition, then, otherwise } => {
                let (then, otherwise) = (self.value(*then)?, self.value(*otherwise)?);
                Ok(builder.build_select(self.integer(*condition)?, then, otherwise, "")?)
            }
            OpKind::Offset { base, index, scale } => {
                emitter.offset(self.pointer(*base)?, self.integer(*index)?, *scale, "")
            }
            OpKind::Member { base, offset, name, .. } => {
                let name = name.map_or("", |name| name.as_str());
                emitter.offset(self.pointer(*base)?, self.integer(Operand::size(*offset))?, 1, name)
            }
            OpKind::Load { address, align, access } => {
                self.load(ty, self.value(*address)?, *align, *access)
            }
            OpKind::AtomicUpdate { op: kind, address, value, atomic } => {
                self.atomic_update(*kind, *address, *value, *atomic, op.latitude)
            }
            OpKind::CompareExchange { address, expected, new, atomic } => {
                self.compare_exchange(*address, [*expected, *new], *atomic)
            }
            OpKind::Call { callee, arguments } => {
                self.call(*callee, arguments, Some(ty))?.ok_or_else(|| unfit(op))
            }
            OpKind::Intrinsic(intrinsic, arguments) => self.evaluate(*intrinsic, ty, arguments),
            OpKind::Extract(wide, index) => {
                let (wide, index) =
                    (self.value(*wide)?, self.integer(Operand::size((*index).into()))?);
                Ok(builder.build_extract_element(wide.into_vector_value(), index, "")?)
            }
            OpKind::Pack(parts) => self.pack(ty, parts),
            _ => Err(unfit(op)),
        }
    }

    fn effect(&self, op: &Op) -> Result<()> {
        let builder = &self.emitter.builder;
        match &op.kind {
            OpKind::Store { address, value, align, access } => {
                let store = builder.build_store(self.pointer(*address)?, self.value(*value)?)?;
                self.describe_access(store, *align, *access)?;
            }
            OpKind::Copy { to, from, size, align } => {
                let (to, from) = (self.pointer(*to)?, self.pointer(*from)?);
                builder.build_memcpy(to, *align, from, *align, self.integer(*size)?)?;
            }
            OpKind::Fill { to, byte, size, align } => {
                let (byte, size) = (self.integer(*byte)?, self.integer(*size)?);
                builder.build_memset(self.pointer(*to)?, *align, byte, size)?;
            }
            OpKind::Fence(atomic) => self.fence(*atomic),
            OpKind::Call { callee, arguments } => drop(self.call(*callee, arguments, None)?),
            OpKind::Intrinsic(intrinsic, arguments) => self.perform(*intrinsic, arguments)?,
            _ => return Err(unfit(op)),
        }
        Ok(())
    }

    pub fn compare(
        &self,
        comparison: Comparison,
        a: Value<'ctx>,
        b: Value<'ctx>,
    ) -> Result<Value<'ctx>> {
        let (integer, float) = match comparison {
            Comparison::Equal => (IntPredicate::EQ, FloatPredicate::OEQ),
            Comparison::NotEqual => (IntPredicate::NE, FloatPredicate::UNE),
            Comparison::Less => (IntPredicate::SLT, FloatPredicate::OLT),
            Comparison::LessOrEqual => (IntPredicate::SLE, FloatPredicate::OLE),
            Comparison::LessUnsigned => (IntPredicate::ULT, FloatPredicate::OLT),
            Comparison::LessOrEqualUnsigned => (IntPredicate::ULE, FloatPredicate::OLE),
            Comparison::Unordered if !a.is_float_value() => {
                return Ok(self.emitter.int(Type::Bool, 0));
            }
            Comparison::Unordered => (IntPredicate::NE, FloatPredicate::UNO),
        };
        let builder = &self.emitter.builder;
        let result = match a {
            Value::FloatValue(a) => builder.build_float_compare(float, a, b.into_float_value(), ""),
            Value::PointerValue(a) => {
                builder.build_int_compare(integer, a, b.into_pointer_value(), "")
            }
            _ => builder.build_int_compare(integer, a.into_int_value(), b.into_int_value(), ""),
        };
        Ok(result?.into())
    }

    pub fn cast(
        &self,
        cast: Cast,
        value: Value<'ctx>,
        from: Type,
        to: Type,
    ) -> Result<Value<'ctx>> {
        let opcode = match (cast, from, to) {
            (Cast::Truncate, ..) => Opcode::Trunc,
            (Cast::SignExtend, ..) => Opcode::SExt,
            (Cast::ZeroExtend, ..) => Opcode::ZExt,
            (Cast::Float, ..) if from.size() < to.size() => Opcode::FPExt,
            (Cast::Float, ..) => Opcode::FPTrunc,
            (Cast::SignedToFloat, ..) => Opcode::SIToFP,
            (Cast::UnsignedToFloat, ..) => Opcode::UIToFP,
            (Cast::FloatToSigned, ..) => Opcode::FPToSI,
            (Cast::FloatToUnsigned, ..) => Opcode::FPToUI,
            (Cast::Bits, Type::Pointer, Type::I64) => Opcode::PtrToInt,
            (Cast::Bits, Type::I64, Type::Pointer) => Opcode::IntToPtr,
            (Cast::Bits, Type::Pointer, Type::F64) | (Cast::Bits, Type::F64, Type::Pointer) => {
                return self.cast(cast, self.cast(cast, value, from, Type::I64)?, Type::I64, to);
            }
            (Cast::Bits, ..) => Opcode::BitCast,
        };
        Ok(self.emitter.builder.build_cast(opcode, value, self.emitter.ty(to), "")?)
    }

    pub fn load(
        &self,
        ty: Type,
        address: Value<'ctx>,
        align: u32,
        access: Access,
    ) -> Result<Value<'ctx>> {
        let value = self.emitter.builder.build_load(
            self.emitter.ty(ty),
            address.into_pointer_value(),
            "",
        )?;
        self.describe_access(
            value.as_instruction_value().expect("a load is never folded"),
            align,
            access,
        )?;
        Ok(value)
    }

    fn describe_access(
        &self,
        instruction: InstructionValue<'ctx>,
        align: u32,
        access: Access,
    ) -> Result<()> {
        instruction.set_alignment(align)?;
        match access {
            Access::Plain => Ok(()),
            Access::Volatile => Ok(instruction.set_volatile(true)?),
            Access::Atomic(atomic) => self.make_atomic(instruction, atomic),
        }
    }

    fn call(
        &self,
        callee: Operand,
        arguments: &[Operand],
        result: Option<Type>,
    ) -> Result<Option<Value<'ctx>>> {
        let arguments = self.values(arguments)?;
        let signature = self.emitter.function_type(result, arguments.iter().map(Value::get_type));
        let call = self.emitter.call_pointer(self.pointer(callee)?, signature, &arguments)?;
        if callee.as_symbol().is_none() {
            call.add_attribute(AttributeLoc::Function, self.emitter.attribute("convergent"));
        }
        Ok(call.try_as_basic_value().basic())
    }

    fn pack(&self, ty: Type, parts: &[Operand]) -> Result<Value<'ctx>> {
        let mut wide = self.emitter.ty(ty).into_vector_type().get_poison();
        for (index, part) in (0..).zip(parts) {
            let index = self.integer(Operand::size(index))?;
            wide =
                self.emitter.builder.build_insert_element(wide, self.value(*part)?, index, "")?;
        }
        Ok(wide.into())
    }
}

pub(super) fn opcode(op: BinaryOp, ty: Type) -> Opcode {
    match (op, ty.is_float()) {
        (BinaryOp::Add, true) => Opcode::FAdd,
        (BinaryOp::Add, false) => Opcode::Add,
        (BinaryOp::Subtract, true) => Opcode::FSub,
        (BinaryOp::Subtract, false) => Opcode::Sub,
        (BinaryOp::Multiply, true) => Opcode::FMul,
        (BinaryOp::Multiply, false) => Opcode::Mul,
        (BinaryOp::Divide, true) => Opcode::FDiv,
        (BinaryOp::Divide, false) => Opcode::SDiv,
        (BinaryOp::DivideUnsigned, _) => Opcode::UDiv,
        (BinaryOp::Remainder, _) => Opcode::SRem,
        (BinaryOp::RemainderUnsigned, _) => Opcode::URem,
        (BinaryOp::And, _) => Opcode::And,
        (BinaryOp::Or, _) => Opcode::Or,
        (BinaryOp::Xor, _) => Opcode::Xor,
        (BinaryOp::ShiftLeft, _) => Opcode::Shl,
        (BinaryOp::ShiftRight, _) => Opcode::AShr,
        (BinaryOp::ShiftRightUnsigned, _) => Opcode::LShr,
    }
}

/// Passes `latitude` on to LLVM. Fast math keeps infinities and NaNs, since a `min` reduction starts from one.
fn allow(value: Value, latitude: Latitude) {
    let Some(instruction) = value.as_instruction_value() else { return };
    // An instruction that has no such flag refuses it, and stays exact.
    let _ = match latitude {
        Latitude::Exact => Ok(()),
        Latitude::NoWrap => instruction.set_no_signed_wrap_flag(true),
        Latitude::Contract => instruction.set_fast_math_flags(FastMathFlags::AllowContract),
        Latitude::Fast => instruction.set_fast_math_flags(
            FastMathFlags::all() - FastMathFlags::NoNaNs - FastMathFlags::NoInfs,
        ),
    };
}

fn unfit(op: &Op) -> Failure {
    Failure::new(format!("{}: an operation is unfit for code generation", op.span))
}
