//! A mapper's clauses are written out at each use, where a local variable may hide a global that
//! they name. So they reach globals through small functions, defined in the mapper's own place.

use crate::rewriter::{Rename, Rewriter};
use ompcc_sema::openmp::Mapper;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{Directive, DirectiveArgument, Expr, ExprKind, ModifierKind, Node};

/// A `declare mapper` at file scope.
pub struct MapperScope {
    /// Where its token ranges count from.
    origin: usize,
    globals: Vec<Rename>,
}

impl Rewriter<'_> {
    pub fn declare_mapper(&mut self, directive: &Directive) {
        let mut globals = Vec::new();
        for name in free_names(directive) {
            if self.input.file.global(name).is_some() {
                let accessor = self.fresh_name("global");
                let head = format!("static __inline__ __typeof__({name}) *{accessor}(void)");
                self.emit(directive.span, &format!("{head} {{ return &{name}; }}"));
                globals.push(Rename::everywhere(name, format!("(*{accessor}())")));
            }
        }
        self.mappers.insert(directive.span, MapperScope { origin: self.origin, globals });
    }

    /// Where a mapper's token ranges count from, and how its globals are spelled.
    pub(super) fn scope_of(&self, mapper: &Mapper) -> (usize, Vec<Rename>) {
        match mapper.declared_at.and_then(|span| self.mappers.get(&span)) {
            Some(scope) => (scope.origin, scope.globals.clone()),
            None => (self.function_origin, Vec::new()),
        }
    }
}

/// The names in a mapper's clauses, but for its own variable and iterators.
fn free_names(directive: &Directive) -> Vec<Symbol> {
    let mut bound = Vec::new();
    if let Some(DirectiveArgument::Mapper(mapper)) = &directive.argument {
        bound.extend(mapper.variable.declarator.name.map(|name| name.symbol));
    }
    let mut exprs: Vec<_> = directive.clauses.iter().flat_map(|it| &it.arguments).collect();
    for modifier in directive.clauses.iter().flat_map(|clause| &clause.modifiers) {
        if let ModifierKind::Iterators(iterators) = &modifier.kind {
            bound.extend(iterators.iter().map(|iterator| iterator.name.symbol));
            exprs.extend(
                iterators.iter().flat_map(|it| [&it.begin, &it.end].into_iter().chain(&it.step)),
            );
        }
    }
    let mut names = Vec::new();
    let mut collect = |node| {
        if let Node::Expr(Expr { kind: ExprKind::Name(name), .. }) = node
            && !bound.contains(name)
            && !names.contains(name)
        {
            names.push(*name);
        }
        true
    };
    exprs.into_iter().for_each(|expr| Node::Expr(expr).walk(&mut collect));
    names
}
