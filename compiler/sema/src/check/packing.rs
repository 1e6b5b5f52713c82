//! Finds out whether a file makes plain pointers to the members of packed structs.
//!
//! C leaves the use of a misaligned pointer undefined, but the host forgives it and a GPU faults.
//! Members are told apart by name alone, which errs on the safe side.

use super::scope::RecordState;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{Expr, ExprKind, ItemKind, Node, TranslationUnit, UnaryOp};
use rustc_hash::FxHashSet;

pub(super) fn has_unaligned_pointers(unit: &TranslationUnit, records: &[RecordState]) -> bool {
    let members = unaligned_members(records);
    let mut found = false;
    for item in unit.items.iter().filter(|_| !members.is_empty()) {
        let root = match &item.kind {
            ItemKind::Declaration(declaration) => Node::Declaration(declaration),
            ItemKind::Function(function) => Node::Stmt(&function.body),
            ItemKind::StaticAssert(_) | ItemKind::Directive(_) => continue,
        };
        root.walk(&mut |node| {
            found |= matches!(node, Node::Expr(Expr { kind: ExprKind::Unary(UnaryOp::AddressOf, place), .. })
                if lies_in(place, &members));
            !found
        });
    }
    found
}

fn unaligned_members(records: &[RecordState]) -> FxHashSet<Symbol> {
    let layouts = records.iter().flat_map(|state| &state.record.layout);
    let fields =
        layouts.flat_map(|layout| layout.fields.iter().map(|field| (field, layout.alignment)));
    fields
        .filter(|(field, alignment)| {
            field.bits.is_none() && (field.offset | alignment) % field.ty.alignment() != 0
        })
        .filter_map(|(field, _)| field.name)
        .collect()
}

fn lies_in(place: &Expr, members: &FxHashSet<Symbol>) -> bool {
    match &place.kind {
        ExprKind::Member { base, member, through_pointer } => {
            members.contains(&member.symbol) || (!through_pointer && lies_in(base, members))
        }
        ExprKind::Index { base, .. } => lies_in(base, members),
        _ => false,
    }
}
