//! The passes that clean up after our own.

use ompcc_ir::Module;

const SIMPLIFY: &str = "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>";

const LOOPS: &str = "loop-mssa(loop-rotate,licm),simplifycfg,loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,sccp,infer-address-spaces,instcombine<no-verify-fixpoint>,dse,loop-unroll<O2>,instcombine<no-verify-fixpoint>,adce,simplifycfg";

pub fn for_module(module: &Module) -> String {
    let has_calls = module.functions.len() > module.kernels().count();
    let inline = if has_calls {
        format!("cgscc(inline,function({SIMPLIFY}),function-attrs),globaldce,")
    } else {
        String::new()
    };
    format!("function({SIMPLIFY}),{inline}function({LOOPS}),globaldce")
}
