//! Reductions, in two steps. [`privatize`] gives each member its copies before the mode is chosen,
//! and leaves a `Combine`; [`expand_combine`] later turns that into helpers and runtime calls.

mod atomic;
mod block_copy;
mod combine;
mod helpers;
mod privatize;

pub use block_copy::expand_block_copies;
pub use combine::expand_combine;
pub use privatize::privatize;

use ompcc_ir::*;
use ompcc_source::Span;

/// A copy on the heap is known by the address of its elements and their count.
const HEAP_DESCRIPTOR_SIZE: u64 = 16;

/// For each parameter, whether its only use is as the original of a scalar or struct reduction.
pub fn fold_only_parameters(kernel: &Function) -> Vec<bool> {
    let (mut folded, mut used) = (vec![], vec![]);
    kernel.body.each_op(&mut |op| match op.construct() {
        Some(Construct::Combine { among, copies }) => {
            // Teams that each folded into one variable would cross the bus once each.
            let is_once = *among == Group::Teams
                || kernel.body.find_op(&|op| op.construct() == Some(&Construct::Teams)).is_none();
            copies.iter().for_each(|copy| {
                if is_once && copy.length == Some(1) { &mut folded } else { &mut used }
                    .push(copy.original)
            });
        }
        _ => op.each_operand(&mut |operand| used.push(operand)),
    });
    let operands = kernel.parameters.iter().map(|parameter| Operand::from(parameter.value));
    operands.map(|parameter| folded.contains(&parameter) && !used.contains(&parameter)).collect()
}

/// Starts a function that the optimiser will inline.
fn helper(name: &str, span: Span) -> Builder {
    Builder::new(Function {
        inline: Inline::Always,
        ..Function::new(name.into(), Linkage::Internal, span)
    })
}

fn finish(mut helper: Builder) -> Function {
    helper.exit(Exit::Return(None));
    helper.finish()
}

/// Calls `function(left + i, right + i)` for each of `count` elements.
fn for_each_pair(
    builder: &mut Builder,
    function: Operand,
    [left, right]: [Operand; 2],
    count: Operand,
    element_size: u64,
) {
    builder.counted_loop(count, |builder, index| {
        let at = |builder: &mut Builder, base| {
            if base == Operand::NULL { base } else { builder.offset(base, index, element_size) }
        };
        let arguments = [at(builder, left), at(builder, right)];
        builder.call(function, &arguments);
    });
}
