//! The `allocate` directive. The host has one kind of memory, so only the alignment matters.

use crate::rewriter::Rewriter;
use crate::tree::{argument, declares, name_of};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{ClauseKind, Directive, DirectiveArgument, DirectiveKind, Stmt, StmtKind};

impl Rewriter<'_> {
    pub(super) fn align_globals(&mut self, directive: &Directive) {
        for (name, attribute) in self.alignments(directive) {
            self.emit(directive.span, &format!("extern __typeof__({name}) {name} {attribute};"));
        }
    }

    /// Puts the alignments that a block's directives ask for in front of its declarations.
    pub fn align_locals(&mut self, block: &[Stmt]) {
        for (position, stmt) in block.iter().enumerate() {
            let StmtKind::Directive { directive, .. } = &stmt.kind else { continue };
            for (name, attribute) in self.alignments(directive) {
                let Some(found) = block[..position].iter().rfind(|it| declares(it, name)) else {
                    continue;
                };
                let first = self.locate(found.tokens).start;
                let written = self.input.tokens[first].text();
                let spelling = self.respelled.get(&first).map_or(written, |it| it.as_str());
                self.respelled.insert(first, format!("{attribute} {spelling}").into());
            }
        }
    }

    fn alignments(&self, directive: &Directive) -> Vec<(Symbol, String)> {
        let ([DirectiveKind::Allocate], Some(DirectiveArgument::List(items)), Some(alignment)) =
            (&directive.leaves[..], &directive.argument, argument(directive, ClauseKind::Align))
        else {
            return Vec::new();
        };
        let attribute = format!("__attribute__((__aligned__{}))", self.operand(alignment.tokens));
        items.iter().filter_map(name_of).map(|name| (name, attribute.clone())).collect()
    }
}
