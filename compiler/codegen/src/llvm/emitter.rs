//! LLVM's instruction builder, in terms of our types, with what inkwell leaves out.

use crate::Result;
use inkwell::llvm_sys::core::*;
use inkwell::{
    AddressSpace, AtomicOrdering, AtomicRMWBinOp,
    attributes::{Attribute, AttributeLoc},
    basic_block::BasicBlock,
    builder::Builder,
    context::Context,
    module::Module,
    types::{ArrayType, AsTypeRef, BasicType, BasicTypeEnum, FunctionType, IntType},
    values::{AsValueRef, BasicValueEnum, CallSiteValue, FunctionValue, IntValue, PointerValue},
};
use ompcc_ir::Type;

pub type Value<'ctx> = BasicValueEnum<'ctx>;

pub struct Emitter<'ctx> {
    pub context: &'ctx Context,
    pub module: Module<'ctx>,
    pub builder: Builder<'ctx>,
}

impl<'ctx> Emitter<'ctx> {
    pub fn new(context: &'ctx Context, module: Module<'ctx>) -> Self {
        Emitter { context, module, builder: context.create_builder() }
    }

    pub fn ty(&self, ty: Type) -> BasicTypeEnum<'ctx> {
        match ty {
            Type::Bool => self.context.bool_type().into(),
            Type::I8 => self.context.i8_type().into(),
            Type::I16 => self.context.i16_type().into(),
            Type::I32 => self.context.i32_type().into(),
            Type::I64 => self.context.i64_type().into(),
            Type::I128 => self.context.i128_type().into(),
            Type::F16 => self.context.f16_type().into(),
            Type::F32 => self.context.f32_type().into(),
            Type::F64 => self.context.f64_type().into(),
            Type::Pointer => self.context.ptr_type(AddressSpace::default()).into(),
            Type::Wide(element) => {
                let count = (ty.size() / element.ty().size()) as u32;
                match self.ty(element.ty()) {
                    BasicTypeEnum::FloatType(float) => float.vec_type(count).into(),
                    integer => integer.into_int_type().vec_type(count).into(),
                }
            }
        }
    }

    pub fn integer_type(&self, ty: Type) -> IntType<'ctx> {
        self.ty(ty).into_int_type()
    }

    pub fn array_type(&self, element: Type, count: u64) -> ArrayType<'ctx> {
        // SAFETY: the result is an array type of this context.
        unsafe { ArrayType::new(LLVMArrayType2(self.ty(element).as_type_ref(), count)) }
    }

    pub fn bytes_type(&self, size: u64) -> ArrayType<'ctx> {
        self.array_type(Type::I8, size)
    }

    pub fn function_type(
        &self,
        result: Option<Type>,
        parameters: impl Iterator<Item = BasicTypeEnum<'ctx>>,
    ) -> FunctionType<'ctx> {
        let parameters: Vec<_> = parameters.map(Into::into).collect();
        match result {
            Some(ty) => self.ty(ty).fn_type(&parameters, false),
            None => self.context.void_type().fn_type(&parameters, false),
        }
    }

    /// An integer, or a pointer with this address.
    pub fn int(&self, ty: Type, value: i64) -> Value<'ctx> {
        match self.ty(ty) {
            BasicTypeEnum::PointerType(pointer) => self
                .context
                .i64_type()
                .const_int(value as u64, true)
                .const_to_pointer(pointer)
                .into(),
            integer => integer.into_int_type().const_int(value as u64, value < 0).into(),
        }
    }

    pub fn float(&self, ty: Type, value: f64) -> Value<'ctx> {
        self.ty(ty).into_float_type().const_float(value).into()
    }

    /// Truncates an integer, or extends it with zeros.
    pub fn resize(&self, value: Value<'ctx>, to: Type) -> Result<Value<'ctx>> {
        let (value, to) = (value.into_int_value(), self.integer_type(to));
        Ok(self.builder.build_int_cast_sign_flag(value, to, false, "")?.into())
    }

    /// `base + index * scale`. It is not `inbounds`: the base of a section may lie outside its copy.
    pub fn offset(
        &self,
        base: PointerValue<'ctx>,
        index: IntValue<'ctx>,
        scale: u64,
        name: &str,
    ) -> Result<Value<'ctx>> {
        let element = if scale == 1 { self.ty(Type::I8) } else { self.bytes_type(scale).into() };
        // SAFETY: one index is valid for any element type.
        Ok(unsafe { self.builder.build_gep(element, base, &[index], name) }?.into())
    }

    pub fn constant_offset(&self, base: PointerValue<'ctx>, bytes: i64) -> PointerValue<'ctx> {
        let index = self.int(Type::I64, bytes).into_int_value();
        // SAFETY: one index is valid for any element type.
        unsafe { base.const_gep(self.context.i8_type(), &[index]) }
    }

    /// An attribute such as `convergent`.
    pub fn attribute(&self, name: &str) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0)
    }

    pub fn set_option(&self, function: FunctionValue<'ctx>, key: &str, value: &str) {
        let attribute = self.context.create_string_attribute(key, value);
        function.add_attribute(AttributeLoc::Function, attribute);
    }

    /// Calls one of LLVM's intrinsics for its result.
    pub fn call(&self, name: &str, ty: Type, arguments: &[Value<'ctx>]) -> Result<Value<'ctx>> {
        let signature = self.function_type(Some(ty), arguments.iter().map(Value::get_type));
        Ok(self.call_as(name, signature, arguments)?.try_as_basic_value().unwrap_basic())
    }

    /// Calls one of LLVM's intrinsics that has no result.
    pub fn perform(&self, name: &str, arguments: &[Value<'ctx>]) -> Result<()> {
        let signature = self.function_type(None, arguments.iter().map(Value::get_type));
        self.call_as(name, signature, arguments).map(drop)
    }

    pub fn call_as(
        &self,
        name: &str,
        signature: FunctionType<'ctx>,
        arguments: &[Value<'ctx>],
    ) -> Result<CallSiteValue<'ctx>> {
        let declare = || self.module.add_function(name, signature, None);
        let function = self.module.get_function(name).unwrap_or_else(declare);
        self.call_pointer(function.as_global_value().as_pointer_value(), signature, arguments)
    }

    pub fn call_pointer(
        &self,
        callee: PointerValue<'ctx>,
        signature: FunctionType<'ctx>,
        arguments: &[Value<'ctx>],
    ) -> Result<CallSiteValue<'ctx>> {
        let arguments: Vec<_> = arguments.iter().map(|argument| (*argument).into()).collect();
        Ok(self.builder.build_indirect_call(signature, callee, &arguments, "")?)
    }

    /// Inline assembly. Unless its constraints name memory, it is a pure function.
    pub fn assembly(
        &self,
        text: &str,
        constraints: &str,
        ty: Type,
        arguments: &[Value<'ctx>],
    ) -> Result<Value<'ctx>> {
        let has_effect = constraints.contains("~{memory}");
        let signature = self.function_type(Some(ty), arguments.iter().map(Value::get_type));
        let code = self.context.create_inline_asm(
            signature,
            text.into(),
            constraints.into(),
            has_effect,
            false,
            None,
            false,
        );
        let call = self.call_pointer(code, signature, arguments)?;
        // `memory` with no value is `memory(none)`.
        for name in ["nounwind", "willreturn"].into_iter().chain((!has_effect).then_some("memory"))
        {
            call.add_attribute(AttributeLoc::Function, self.attribute(name));
        }
        Ok(call.try_as_basic_value().unwrap_basic())
    }

    pub fn current_block(&self) -> BasicBlock<'ctx> {
        self.builder.get_insert_block().expect("the builder is in a block")
    }

    /// A block just after the current one.
    pub fn new_block(&self, name: &str) -> BasicBlock<'ctx> {
        self.context.insert_basic_block_after(self.current_block(), name)
    }

    /// `condition ? then() : otherwise()`, with a branch.
    pub fn choose(
        &self,
        condition: IntValue<'ctx>,
        then: (&str, &dyn Fn() -> Result<Value<'ctx>>),
        otherwise: (&str, &dyn Fn() -> Result<Value<'ctx>>),
    ) -> Result<Value<'ctx>> {
        let [join, second, first] = ["join", otherwise.0, then.0].map(|name| self.new_block(name));
        self.builder.build_conditional_branch(condition, first, second)?;
        let mut ends = vec![];
        for (block, arm) in [(first, then.1), (second, otherwise.1)] {
            self.builder.position_at_end(block);
            ends.push((arm()?, self.current_block()));
            self.builder.build_unconditional_branch(join)?;
        }
        self.builder.position_at_end(join);
        let phi = self.builder.build_phi(ends[0].0.get_type(), "")?;
        ends.iter().for_each(|(value, block)| phi.add_incoming(&[(value, *block)]));
        Ok(phi.as_basic_value())
    }

    pub fn fence(&self, order: AtomicOrdering, scope: &str) {
        let (builder, scope) = (self.builder.as_mut_ptr(), self.scope_id(scope));
        // SAFETY: the builder is in a block.
        unsafe { LLVMBuildFenceSyncScope(builder, order.into(), scope, c"".as_ptr()) };
    }

    /// A relaxed `atomicrmw`.
    pub fn atomic_update(
        &self,
        op: AtomicRMWBinOp,
        address: PointerValue<'ctx>,
        value: Value<'ctx>,
        scope: &str,
    ) -> Value<'ctx> {
        // SAFETY: the builder is in a block, and the result has the type of `value`.
        unsafe {
            Value::new(LLVMBuildAtomicRMWSyncScope(
                self.builder.as_mut_ptr(),
                op.into(),
                address.as_value_ref(),
                value.as_value_ref(),
                AtomicOrdering::Monotonic.into(),
                self.scope_id(scope),
            ))
        }
    }

    /// `instruction` must be an atomic load, store or `cmpxchg`.
    pub fn set_scope(&self, instruction: impl AsValueRef, scope: &str) {
        // SAFETY: the instruction is alive and atomic.
        unsafe { LLVMSetAtomicSyncScopeID(instruction.as_value_ref(), self.scope_id(scope)) }
    }

    fn scope_id(&self, name: &str) -> u32 {
        // SAFETY: the name comes with its length.
        unsafe { LLVMGetSyncScopeID(self.context.raw(), name.as_ptr().cast(), name.len()) }
    }
}
