//! Clauses in the forms that gcc 12 knows.

use crate::rewriter::Rewriter;
use crate::tree::{argument, leaf_of, lists};
use ompcc_sema::openmp::teams_condition;
use ompcc_syntax::ast::{
    Clause, ClauseKind, Directive, DirectiveKind, Expr, Keyword, Modifier, ModifierKind,
};

impl Rewriter<'_> {
    /// `None` drops the clause. [`Self::collapse`] and [`Self::dependences`] write their own.
    pub fn clause(&self, directive: &Directive, clause: &Clause) -> Option<String> {
        use ClauseKind::*;
        let first = || clause.arguments.first().map(|it| self.spell(it.tokens));
        match clause.kind {
            Collapse | Depend => None,
            Allocate if directive.has_leaf(DirectiveKind::Scope) => None,
            Firstprivate if directive.has_leaf(DirectiveKind::Scope) => {
                Some(format!("private({})", self.list(&clause.arguments)))
            }
            // Hints, and leave to do what the host's tasks and threads do anyway.
            Order | Memscope | Safesync | Threadset | Replayable | GraphId | GraphReset => None,
            Message | Severity if !directive.has_leaf(DirectiveKind::Error) => None,
            // Not waiting is never required.
            Nowait if !clause.arguments.is_empty() => None,
            Nowait if directive.has_leaf(DirectiveKind::Taskwait) => None,
            // It has been checked already, and gcc would hold its own temporaries to it.
            Default
                if clause.has(Keyword::None)
                    && self.constructs.contains(&DirectiveKind::Target) =>
            {
                None
            }
            // A region's allocators choose among the device's kinds of memory.
            Allocate if self.constructs.contains(&DirectiveKind::Target) => None,
            If if teams_condition(directive) == Some(clause) => {
                Some(self.condition_on_teams(directive, clause, &first()?))
            }
            NumTeams if teams_condition(directive).is_some() => None,
            Bind if directive.has_leaf(DirectiveKind::Teams)
                && directive.clause(NumTeams).is_none() =>
            {
                None
            }
            // Where no `parallel` has started any threads, the one that there is runs the loop.
            Bind if clause.has(Keyword::Parallel) && self.is_in_initial_thread(directive) => {
                Some("bind(thread)".into())
            }
            // What is shared of a variable that a pointer stands for is the pointer.
            Shared => Some(format!(
                "shared({})",
                self.list(&clause.arguments).replace(['(', '*', ')'], "")
            )),
            NumThreads => Some(format!("num_threads({})", first()?)),
            Destroy => Some("destroy".into()),
            Update if clause.has(Keyword::Inoutset) => Some("update(inout)".into()),
            Doacross if clause.has(Keyword::Source) => Some("depend(source)".into()),
            Doacross => Some(format!("depend(sink: {})", self.list(&clause.arguments))),
            Reduction if self.can_hide_lengths(directive) && leaf_of(clause).is_none() => {
                Some(self.with_hidden_lengths(clause))
            }
            Linear if !directive.has_leaf(DirectiveKind::DeclareSimd) => Some(self.linear(clause)),
            _ => Some(self.without_leaf_modifier(clause)),
        }
    }

    /// The directive's `depend` clauses. One on all memory becomes a wait, which is written first.
    pub fn dependences(&mut self, directive: &Directive) -> String {
        if self.awaits_all_memory(directive) {
            self.pragma(directive.span, "taskwait");
            return String::new();
        }
        // `inout` orders all that `inoutset` does, and more.
        let clauses = directive.clauses_of(ClauseKind::Depend).map(|clause| {
            let text = self.spell(clause.tokens);
            if clause.has(Keyword::Inoutset) { text.replacen("inoutset", "inout", 1) } else { text }
        });
        clauses.collect::<Vec<_>>().join(" ")
    }

    /// Waits here for what a directive depends on.
    pub fn await_dependences(&mut self, directive: &Directive) {
        let dependences = self.dependences(directive);
        if !dependences.is_empty() {
            self.pragma(directive.span, &format!("task if(0) {dependences}"));
            // gcc deletes an empty task, with its dependences.
            self.emit(directive.span, "__asm__ __volatile__(\"\");");
        }
    }

    pub fn awaits_all_memory(&self, directive: &Directive) -> bool {
        lists(directive, ClauseKind::Depend, "omp_all_memory".into())
    }

    pub fn clauses_as_written(&self, directive: &Directive, kind: ClauseKind) -> String {
        let clauses: Vec<_> = directive.clauses_of(kind).map(|it| self.spell(it.tokens)).collect();
        clauses.join(" ")
    }

    pub(super) fn is_in_initial_thread(&self, directive: &Directive) -> bool {
        use DirectiveKind::{Parallel, Target};
        let mut outward = directive.leaves.iter().rev().chain(self.constructs.iter().rev());
        outward.find(|leaf| matches!(leaf, Parallel | Target)) == Some(&Target)
    }

    /// A false condition means one team, which a true one allows too unless it has a `num_teams`.
    fn condition_on_teams(
        &self,
        directive: &Directive,
        clause: &Clause,
        condition: &str,
    ) -> String {
        let count = argument(directive, ClauseKind::NumTeams).map(|it| self.operand(it.tokens));
        let teams = format!("num_teams(({condition}) ? {} : 1)", count.as_deref().unwrap_or("1"));
        let has_inner_leaf =
            directive.has_leaf(DirectiveKind::Parallel) || directive.has_leaf(DirectiveKind::Simd);
        if has_inner_leaf && leaf_of(clause).is_none() {
            format!("{teams} if({condition})")
        } else {
            teams
        }
    }

    fn linear(&self, clause: &Clause) -> String {
        let step = clause.modifiers.iter().find_map(|modifier| match &modifier.kind {
            ModifierKind::Step(step) => Some(self.operand(step.tokens)),
            _ => None,
        });
        format!("linear({} : {})", self.list(&clause.arguments), step.unwrap_or("1".into()))
    }

    /// Before OpenMP 6.0 only `if` could name the leaf that it is for.
    fn without_leaf_modifier(&self, clause: &Clause) -> String {
        let names_leaf = |modifier: &&Modifier| matches!(modifier.kind, ModifierKind::Directive(_));
        if clause.kind == ClauseKind::If || !clause.modifiers.iter().any(|it| names_leaf(&it)) {
            return self.spell(clause.tokens);
        }
        let others = clause.modifiers.iter().filter(|modifier| !names_leaf(modifier));
        let modifiers: Vec<_> = others.map(|modifier| self.spell(modifier.tokens)).collect();
        let colon = if modifiers.is_empty() || clause.arguments.is_empty() { "" } else { ":" };
        format!("{}({}{colon}{})", clause.kind, modifiers.join(", "), self.list(&clause.arguments))
    }

    pub(super) fn list(&self, items: &[Expr]) -> String {
        items.iter().map(|item| self.spell(item.tokens)).collect::<Vec<_>>().join(", ")
    }
}
