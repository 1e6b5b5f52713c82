//! Intrinsics that LLVM spells alike for both targets. The rest go to the target.

use super::function::Body;
use crate::{Failure, Result, llvm::Value, target::suffix};
use ompcc_ir::{Intrinsic, Operand, Type};

impl<'ctx> Body<'_, 'ctx> {
    pub fn evaluate(
        &self,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[Operand],
    ) -> Result<Value<'ctx>> {
        let mut arguments = self.values(arguments)?;
        let Some(name) = portable_name(intrinsic) else {
            let value = self.unit.target.evaluate(self.emitter, intrinsic, ty, &arguments);
            return value.unwrap_or_else(|| Err(misused(intrinsic)));
        };
        if matches!(intrinsic, Intrinsic::LeadingZeros | Intrinsic::TrailingZeros) {
            let zero_is_poison = self.emitter.int(Type::Bool, 0);
            arguments.push(zero_is_poison);
        }
        self.emitter.call(&format!("llvm.{name}.{}", suffix(ty)), ty, &arguments)
    }

    pub fn perform(&self, intrinsic: Intrinsic, arguments: &[Operand]) -> Result<()> {
        let done = self.unit.target.perform(self.emitter, intrinsic, &self.values(arguments)?);
        done.unwrap_or_else(|| Err(misused(intrinsic)))
    }
}

fn portable_name(intrinsic: Intrinsic) -> Option<&'static str> {
    Some(match intrinsic {
        Intrinsic::CountOnes => "ctpop",
        Intrinsic::LeadingZeros => "ctlz",
        Intrinsic::TrailingZeros => "cttz",
        Intrinsic::SwapBytes => "bswap",
        Intrinsic::ReverseBits => "bitreverse",
        Intrinsic::Sqrt => "sqrt",
        Intrinsic::Fma => "fma",
        Intrinsic::Fabs => "fabs",
        Intrinsic::Fmin => "minnum",
        Intrinsic::Fmax => "maxnum",
        Intrinsic::Copysign => "copysign",
        Intrinsic::Floor => "floor",
        Intrinsic::Ceil => "ceil",
        Intrinsic::Trunc => "trunc",
        Intrinsic::Rint => "rint",
        Intrinsic::Exp2 => "exp2",
        _ => return None,
    })
}

fn misused(intrinsic: Intrinsic) -> Failure {
    Failure::new(format!("'{}' cannot be called in this way", intrinsic.name()))
}
