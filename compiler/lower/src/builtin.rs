//! The builtins that checking could not say in other terms.

use crate::context::{Lowering, Rvalue};
use crate::types::memory_type;
use ompcc_ir::{Exit, Intrinsic, OpKind};
use ompcc_sema::hir::{Builtin, Expr};
use ompcc_sema::types::Type;

impl Lowering<'_> {
    pub(crate) fn builtin(&mut self, builtin: Builtin, operands: &[Expr], ty: &Type) -> Rvalue {
        let operands: Vec<_> = operands.iter().map(|operand| self.scalar(operand)).collect();
        let mut intrinsic =
            |it| Rvalue::Scalar(self.builder.intrinsic(memory_type(ty), it, &operands));
        match builtin {
            Builtin::CountLeadingZeros => intrinsic(Intrinsic::LeadingZeros),
            Builtin::CountTrailingZeros => intrinsic(Intrinsic::TrailingZeros),
            Builtin::CountOnes => intrinsic(Intrinsic::CountOnes),
            Builtin::SwapBytes => intrinsic(Intrinsic::SwapBytes),
            Builtin::ReverseBits => intrinsic(Intrinsic::ReverseBits),
            Builtin::FloatAbs => intrinsic(Intrinsic::Fabs),
            Builtin::FloatBits => Rvalue::Scalar(self.reinterpret(operands[0], memory_type(ty))),
            Builtin::Alloca => Rvalue::Scalar(self.alloca(operands[0])),
            Builtin::VaArg => self.next_variadic(operands[0], ty),
            Builtin::Cleanup => {
                self.call_on_leaving(operands[0], operands[1]);
                Rvalue::Void
            }
            Builtin::VaStart => {
                self.start_variadic(operands[0]);
                Rvalue::Void
            }
            Builtin::Trap => {
                self.builder.effect(OpKind::Intrinsic(Intrinsic::Trap, vec![]));
                Rvalue::Void
            }
            Builtin::Unreachable => {
                self.leave_block(Exit::Unreachable);
                Rvalue::Void
            }
        }
    }
}
