//! The LLVM passes that clean up after our own.
//!
//! Most of the time that LLVM's stock pipeline takes goes into analysing loops, and the loops that
//! the offload passes build gain nothing from it. So every function gets a short pipeline, and only
//! one that still has a counting loop of its own gets the rest.

use crate::{Result, llvm::Machine};
use inkwell::{
    module::Module,
    values::{BasicValue, FunctionValue, InstructionOpcode as Opcode, InstructionValue, PhiValue},
};

/// Callees first, each put into registers before the inliner weighs it.
const INLINE: &str =
    "cgscc(inline, function(sroa, early-cse, simplifycfg), function-attrs), globaldce";

/// Unrolling gives private arrays constant indices, so they too can go to registers. Hoisting is
/// not speculative, or every thread would compute what only the last one needs.
const EVERY_FUNCTION: &str = "
    loop-mssa(loop-rotate, licm<no-allowspeculation>), loop(loop-unroll-full), sroa,
    early-cse<memssa>, infer-address-spaces, instcombine<no-verify-fixpoint>, adce, simplifycfg";

/// The last line is the strength reduction that the back ends are told to leave out.
const COUNTING_LOOPS: &str = "
    loop-mssa(loop-rotate, licm, simple-loop-unswitch), simplifycfg, loop(indvars, loop-deletion),
    gvn, dse, loop-unroll<O3>, sroa, early-cse<memssa>, infer-address-spaces,
    instcombine<no-verify-fixpoint>, adce, simplifycfg,
    separate-const-offset-from-gep, early-cse, loop(loop-reduce)";

pub fn optimize<'ctx>(machine: &Machine<'ctx>, module: &Module<'ctx>) -> Result<()> {
    machine.run_passes(
        module,
        None,
        &format!("{INLINE}, function({EVERY_FUNCTION}), globaldce"),
    )?;
    let mut counting = module.get_functions().filter(|function| has_counting_loop(*function));
    counting.try_for_each(|function| machine.run_passes(module, Some(function), COUNTING_LOOPS))
}

fn has_counting_loop(function: FunctionValue) -> bool {
    function.get_basic_block_iter().any(|block| {
        block.get_instructions().map_while(|first| PhiValue::try_from(first).ok()).any(is_counter)
    })
}

/// Whether `phi` is fed by itself plus a constant.
fn is_counter(phi: PhiValue) -> bool {
    let is_step = |step: InstructionValue| {
        let operand = |index| step.get_operand(index).and_then(|operand| operand.value());
        matches!(step.get_opcode(), Opcode::Add | Opcode::GetElementPtr)
            && operand(0) == Some(phi.as_basic_value())
            && operand(1)
                .is_some_and(|amount| amount.is_int_value() && amount.into_int_value().is_const())
    };
    phi.get_incomings().filter_map(|(value, _)| value.as_instruction_value()).any(is_step)
}
