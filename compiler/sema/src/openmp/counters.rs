//! Finds the variables that a function uses only to count loops, as in `int i; ... for (i = 0; ...)`.
//!
//! No value passes from one such loop to another, so a thread may keep a counter of its own. Old C
//! declares them all at the top of the function, where OpenMP makes them shared.

use ompcc_source::Symbol;
use ompcc_syntax::ast::{ClauseKind, Directive, Expr, ExprKind, For, Node, Stmt, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Places in it are the indices of tokens.
#[derive(Default)]
pub struct Counters {
    /// For each name, the loops that start by setting it, each from its condition to its end.
    loops: FxHashMap<Symbol, Vec<Range<u32>>>,
    /// The mentions that need no earlier value: where a loop sets its counter, and in `private`.
    harmless: FxHashSet<u32>,
    used_otherwise: FxHashSet<Symbol>,
}

impl Counters {
    pub fn of(function_body: &Stmt) -> Counters {
        let mut counters = Counters::default();
        Node::Stmt(function_body).walk(&mut |node| {
            counters.visit(node);
            true
        });
        counters
    }

    /// Whether the variable has a value only within loops, and the directive lies in none of them.
    pub fn is_dead_at(&self, name: Symbol, directive: &Directive) -> bool {
        self.loops.contains_key(&name)
            && !self.used_otherwise.contains(&name)
            && !self.is_counting(name, directive.tokens.start)
    }

    fn visit(&mut self, node: Node) {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::For(header), tokens, .. }) => {
                self.enter_loop(header, tokens.end)
            }
            Node::Directive(directive) => {
                let listed = directive.clauses_of(ClauseKind::Private).flat_map(|it| &it.arguments);
                self.harmless.extend(listed.map(|item| item.tokens.start));
            }
            Node::Expr(Expr { kind: ExprKind::Name(name), tokens, .. })
                if !self.harmless.contains(&tokens.start)
                    && !self.is_counting(*name, tokens.start) =>
            {
                self.used_otherwise.insert(*name);
            }
            _ => {}
        }
    }

    fn enter_loop(&mut self, header: &For, end: u32) {
        let Some(name) = header.counter() else { return };
        let init = header.init.tokens;
        if self.is_counting(name, init.start) {
            self.used_otherwise.insert(name);
        }
        self.harmless.insert(init.start);
        self.loops.entry(name).or_default().push(init.end..end);
    }

    fn is_counting(&self, name: Symbol, place: u32) -> bool {
        self.loops.get(&name).is_some_and(|loops| loops.iter().rev().any(|it| it.contains(&place)))
    }
}
