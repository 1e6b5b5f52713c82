//! What the user's code calls the places that it reads and writes.
//!
//! The passes move and rewrite accesses but keep their spans, so names are kept by span. An access
//! whose span is not here was made by a pass.

use super::{Usage, addresses};
use ompcc_ir::*;
use ompcc_source::{Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer path says no more, and one that follows a chain of pointers could be as long as its function.
const MAX_STEPS: usize = 12;

/// A name is `None` where there is none, or where things with different names share a span.
#[derive(Default)]
pub struct Names {
    /// The place, such as `p->x`; then, on a line of its own, the last pointer on the way to it.
    accesses: FxHashMap<(Span, Usage), Option<Symbol>>,
    variables: FxHashMap<Span, Option<Symbol>>,
    declarations: FxHashSet<(Span, Symbol)>,
}

/// How each pointer of one function came about.
struct Sources<'a> {
    variables: FxHashMap<Value, Symbol>,
    ops: FxHashMap<Value, &'a OpKind>,
}

struct Path {
    place: String,
    pointer: String,
}

impl Names {
    pub fn of(module: &Module) -> Names {
        let mut names = Names::default();
        let of_reductions = reduction_functions(module);
        let is_users = |function: &&Function| {
            !function.span.is_embedded() && !of_reductions.contains(&function.name)
        };
        for function in module.functions.values().filter(is_users) {
            function.body.each_region(&mut |region| {
                region.slots.iter().for_each(|slot| names.add_variable(slot))
            });
            let sources = Sources::of(function);
            function.body.each_op(&mut |op| {
                if let Some(name) = variable_length_array(op) {
                    names.variables.insert(op.span, Some(name));
                }
                for (address, _, usage) in addresses::accesses(op, function) {
                    let name = sources.path(address, MAX_STEPS).map(Path::into_name);
                    agree(names.accesses.entry((op.span, usage)).or_insert(name), name);
                }
            });
        }
        names
    }

    /// `None` if the access is not the user's.
    pub fn of_access(&self, span: Span, usage: Usage) -> Option<Option<Symbol>> {
        self.accesses.get(&(span, usage)).copied()
    }

    pub fn of_variable(&self, span: Span) -> Option<Symbol> {
        self.variables.get(&span).copied().flatten()
    }

    pub fn declares(&self, slot: &Slot) -> bool {
        slot.name.is_some_and(|name| self.declarations.contains(&(slot.span, name)))
    }

    fn add_variable(&mut self, slot: &Slot) {
        if let Some(name) = slot.name {
            agree(self.variables.entry(slot.span).or_insert(slot.name), slot.name);
            self.declarations.insert((slot.span, name));
        }
    }
}

/// The runtime calls these on its own copies, which a mark would keep out of registers.
fn reduction_functions(module: &Module) -> FxHashSet<Symbol> {
    let mut found = FxHashSet::default();
    for function in module.functions.values() {
        function.body.each_op(&mut |op| {
            if let Some(Construct::Reduction { items, .. }) = op.construct() {
                found.extend(
                    items
                        .iter()
                        .flat_map(|it| [it.initializer, it.combiner])
                        .filter_map(Operand::as_symbol),
                );
            }
        });
    }
    found
}

/// Lowering names one by a member of no size, at the start of its storage.
fn variable_length_array(op: &Op) -> Option<Symbol> {
    if let OpKind::Member { offset: 0, size: 0, name, .. } = op.kind { name } else { None }
}

fn agree(known: &mut Option<Symbol>, name: Option<Symbol>) {
    *known = known.filter(|_| *known == name);
}

impl<'a> Sources<'a> {
    fn of(function: &'a Function) -> Sources<'a> {
        let mut variables: FxHashMap<_, _> =
            function.parameters.iter().map(|it| (it.value, it.name)).collect();
        let mut ops = FxHashMap::default();
        function.body.each_region(&mut |region| {
            variables
                .extend(region.slots.iter().filter_map(|slot| Some((slot.address, slot.name?))));
        });
        function.body.each_op(&mut |op| {
            ops.extend(op.result.map(|result| (result, &op.kind)));
            variables.extend(op.result.zip(variable_length_array(op)));
            if let Some(Construct::Reduction { items, .. }) = op.construct() {
                variables.extend(items.iter().map(|item| (item.private, item.name)));
            }
        });
        Sources { variables, ops }
    }

    /// The place that `address` points to. An index is left empty, and `*p` is `p->`.
    fn path(&self, address: Operand, steps: usize) -> Option<Path> {
        if let Some(name) =
            address.as_symbol().or_else(|| self.variables.get(&address.as_value()?).copied())
        {
            return Some(Path { place: name.to_string(), pointer: String::new() });
        }
        let inner = |address| self.path(address, steps.checked_sub(1)?);
        Some(match **self.ops.get(&address.as_value()?)? {
            OpKind::Load { address, .. } => {
                let Path { place, .. } = inner(address)?;
                Path { place: format!("{place}->"), pointer: place }
            }
            OpKind::Offset { base, .. } => {
                inner(base)?.then(|place| format!("{}[]", place.trim_end_matches("->")))
            }
            OpKind::Member { base, name: None, .. } => inner(base)?,
            OpKind::Member { base, name: Some(name), .. } => inner(base)?.then(|place| {
                format!("{place}{}{name}", if place.ends_with("->") { "" } else { "." })
            }),
            _ => return None,
        })
    }
}

impl Path {
    fn then(self, step: impl FnOnce(&str) -> String) -> Path {
        Path { place: step(&self.place), ..self }
    }

    fn into_name(self) -> Symbol {
        format!("{}\n{}", self.place.trim_end_matches(['[', ']', '-', '>']), self.pointer).into()
    }
}
