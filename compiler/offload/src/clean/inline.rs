//! Inlines calls, from the top down, so that a branch that folds away never has its calls inlined.

use super::{Copier, Facts, simplify};
use crate::program::Program;
use ompcc_ir::*;
use ompcc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

/// Past this many values a function stops growing, and its remaining calls stay calls.
const LARGEST_FUNCTION: usize = 200_000;
const DEEPEST_NESTING: usize = 24;

pub fn op_count(region: &Region) -> usize {
    let mut count = 0;
    region.each_op(&mut |_| count += 1);
    count
}

/// Inlines into `function` the calls whose callee is `wanted`, then those that this brings in.
pub fn inline_calls(
    program: &mut Program,
    function: &mut Function,
    environment: Option<Symbol>,
    wanted: &mut dyn FnMut(&Program, &Function) -> bool,
) {
    let mut decisions: FxHashMap<Symbol, bool> = FxHashMap::default();
    for _ in 0..DEEPEST_NESTING {
        simplify(function, &Facts { environment, ..program.facts() });
        let mut any = false;
        function.body.each_op(&mut |op| {
            let Some(name) = op.callee().filter(|name| *name != function.name) else { return };
            any |=
                *decisions.entry(name).or_insert_with(|| {
                    program.load(name);
                    program.module.functions.get(&name).is_some_and(|callee| {
                        callee.inline != Inline::Never && wanted(program, callee)
                    })
                });
        });
        if !any || function.types.len() > LARGEST_FUNCTION {
            return;
        }
        inline_once(function, |name| {
            decisions.get(&name).is_some_and(|it| *it).then(|| &program.module.functions[&name])
        });
    }
    simplify(function, &Facts { environment, ..program.facts() });
}

fn inline_once<'a>(function: &mut Function, callee: impl Fn(Symbol) -> Option<&'a Function>) {
    function.rebuild(|builder, op| match (&op.kind, op.callee().and_then(&callee)) {
        (OpKind::Call { arguments, .. }, Some(callee))
            if callee.accepts(&builder.function, arguments, op.result) =>
        {
            inline(builder, callee, arguments, op.result, op.span);
        }
        _ => builder.push(op),
    });
}

fn inline(
    builder: &mut Builder,
    callee: &Function,
    arguments: &[Operand],
    result: Option<Value>,
    call: Span,
) {
    let mut copier = Copier::default();
    callee
        .parameters
        .iter()
        .zip(arguments)
        .for_each(|(parameter, argument)| copier.bind(parameter.value, *argument));
    let mut body = copier.region(&callee.body, Some(&callee.types), &mut builder.function);
    let returned = callee.result.map(|ty| (builder.temporary(ty), ty.size() as u32));
    for block in &mut body.blocks {
        if let Exit::Return(value) = block.exit {
            block.exit = Exit::Yield;
            let store = |(value, (address, align))| OpKind::Store {
                address,
                value,
                align,
                access: Access::Plain,
            };
            block.ops.extend(value.zip(returned).map(|it| Op::new(None, store(it), call)));
        }
    }
    builder.splice(body);
    if let Some((address, align)) = returned {
        builder.push(Op::new(result, OpKind::Load { address, align, access: Access::Plain }, call));
    }
}
