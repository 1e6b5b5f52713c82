//! AMDGCN IR to PTX, so that the simulator can run it.
//!
//! The printed module is rewritten for LLVM's other back end. Each `llvm.amdgcn` intrinsic becomes
//! a call that the simulator answers, and `__amdgcn_wavefront_size` tells it to run in lock step.

use crate::{Options, Result, forward, llvm::Session, target};
use inkwell::values::InstructionOpcode;
use ompcc_abi::Arch;
use ompcc_ir::Module;

const REPLACEMENTS: [(&str, &str); 11] = [
    // The stack and the hidden arguments are reached by generic pointers.
    (", addrspace(5)", ""),
    (" addrspace(5)", ""),
    (" addrspace(4)", ""),
    (" amdgpu_kernel ", " ptx_kernel "),
    ("\"amdgpu-flat-work-group-size\"=\"1,", "\"nvvm.maxntid\"=\""),
    ("\"target-cpu\"", "\"amdgpu-cpu\""),
    ("syncscope(\"agent\")", "syncscope(\"device\")"),
    ("syncscope(\"workgroup\")", "syncscope(\"block\")"),
    ("syncscope(\"wavefront\")", "syncscope(\"block\")"),
    ("@llvm.readsteadycounter", "@llvm.amdgcn.s.memrealtime"),
    (" immarg", ""),
];

/// As in AMD's back end. A wave's lanes then meet at the first block that both sides of a branch
/// reach, even where optimisation has made a way around it.
const STRUCTURE: &str =
    "function(lower-switch, mergereturn, fix-irreducible, unify-loop-exits, structurizecfg)";

pub fn ptx(source: &Module, amdgcn: &str, options: &Options) -> Result<Vec<u8>> {
    let lines = amdgcn.lines().filter(|line| !line.starts_with("target "));
    let mut text: String = lines.map(|line| rewrite(line) + "\n").collect();
    let lanes = options.arch.grid().warp_size;
    text += &format!("@__amdgcn_wavefront_size = addrspace(4) constant i32 {lanes}\n");
    Session::run(true, |session| {
        let machine =
            session.machine(target::of(Arch::DEFAULT).as_ref(), source, options.optimize)?;
        let module = machine.parse(&text)?;
        if options.optimize {
            return_after_traps(&module)?;
            machine.run_passes(&module, None, STRUCTURE)?;
        }
        forward::ptx(&machine, &module)
    })
}

/// AMD's back end does so too, since only a region with one exit can be given structure.
fn return_after_traps(module: &inkwell::module::Module) -> Result<()> {
    let builder = module.get_context().create_builder();
    for function in module.get_functions() {
        let result = function.get_type().get_return_type().map(|ty| ty.const_zero());
        let exits = function.get_basic_block_iter().filter_map(|block| block.get_terminator());
        for dead_end in exits.filter(|exit| exit.get_opcode() == InstructionOpcode::Unreachable) {
            builder.position_before(&dead_end);
            builder.build_return(result.as_ref().map(|it| it as _))?;
            dead_end.erase_from_basic_block();
        }
    }
    Ok(())
}

fn rewrite(line: &str) -> String {
    // Only globals and metadata hold the user's strings, and neither needs a change.
    if line.starts_with(['@', '!']) {
        return line.into();
    }
    let mut line = line.to_string();
    for (from, to) in REPLACEMENTS {
        if line.contains(from) {
            line = line.replace(from, to);
        }
    }
    without_idle_casts(&with_external_calls(&line))
}

/// `@llvm.amdgcn.s.barrier` becomes `@__amdgcn_s_barrier`.
fn with_external_calls(line: &str) -> String {
    let call = line.split_once("@llvm.amdgcn.").and_then(|(a, b)| Some((a, b.split_once('(')?)));
    match call {
        Some((before, (name, after))) => {
            format!("{before}@__amdgcn_{}({after}", name.replace('.', "_"))
        }
        None => line.into(),
    }
}

/// A cast between two spaces that have both become generic must be a `bitcast`.
fn without_idle_casts(line: &str) -> String {
    const CAST: &str = "addrspacecast ";
    let Some((before, after)) = line.split_once(CAST) else { return line.into() };
    let operand = after.trim_prefix('(');
    let is_generic = |ty: &str| !ty.starts_with("ptr addrspace(");
    let is_idle = is_generic(operand) && destination(operand).is_some_and(is_generic);
    format!("{before}{}{}", if is_idle { "bitcast " } else { CAST }, without_idle_casts(after))
}

/// What follows the first `to` outside parentheses.
fn destination(cast: &str) -> Option<&str> {
    let mut ends =
        cast.match_indices(" to ").map(|(at, word)| (&cast[..at], &cast[at + word.len()..]));
    ends.find(|(operand, _)| operand.matches('(').count() == operand.matches(')').count())
        .map(|it| it.1)
}
