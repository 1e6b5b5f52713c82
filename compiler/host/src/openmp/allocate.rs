//! The `allocate` directive. The host has one kind of memory, so of a predefined allocator only the
//! alignment matters.

use crate::rewriter::Rewriter;
use crate::tree::{argument, declares, has_declarator, name_of};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    ClauseKind, Directive, DirectiveArgument, DirectiveKind, ItemKind, Stmt, StmtKind,
};

impl Rewriter<'_> {
    /// Puts the alignments that the file's directives ask for in front of its declarations.
    pub fn align_globals(&mut self) {
        let items = &self.input.unit.items;
        for (position, item) in items.iter().enumerate() {
            let ItemKind::Directive(directive) = &item.kind else { continue };
            self.origin = item.tokens.start;
            for (name, attribute) in self.alignments(directive) {
                let found = items[..position].iter().rfind(|item| {
                    matches!(&item.kind, ItemKind::Declaration(it) if has_declarator(it, name))
                });
                found.into_iter().for_each(|it| self.put_before(it.tokens.start, &attribute));
            }
        }
    }

    /// The same for a block.
    pub fn align_locals(&mut self, block: &[Stmt]) {
        for (position, stmt) in block.iter().enumerate() {
            let StmtKind::Directive { directive, .. } = &stmt.kind else { continue };
            for (name, attribute) in self.alignments(directive) {
                if let Some(found) = block[..position].iter().rfind(|it| declares(it, name)) {
                    self.put_before(self.locate(found.tokens).start, &attribute);
                }
            }
        }
    }

    /// Whether host code names an allocator with traits, which only the host compiler can honour.
    pub(super) fn has_own_allocator(&self, directive: &Directive) -> bool {
        let allocator = argument(directive, ClauseKind::Allocator);
        !self.constructs.contains(&DirectiveKind::Target)
            && allocator.is_some_and(|it| !self.spell(it.tokens).starts_with("omp_"))
    }

    fn put_before(&mut self, index: usize, text: &str) {
        let written = self.input.tokens[index].text();
        let spelling = self.respelled.get(&index).map_or(written, |it| it.as_str());
        self.respelled.insert(index, format!("{text} {spelling}").into());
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
