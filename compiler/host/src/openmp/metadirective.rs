//! A metadirective becomes the variant that suits the host, or an `if` chain over several.

use crate::rewriter::Rewriter;
use ompcc_sema::openmp::{Candidate, Condition, Setting, metadirective_variants};
use ompcc_syntax::ast::{Directive, DirectiveKind, Label, Node, Stmt, StmtKind};

impl<'a> Rewriter<'a> {
    pub(super) fn metadirective(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        let mut candidates = metadirective_variants(directive, self.setting(&self.constructs));
        // `teams` must stand alone in its `target`, so no test can be put around it. Every variant
        // is a way to run the same code, and the last needs no test.
        let starts_teams = |it: &Candidate<Option<&Directive>>| {
            it.choice.is_some_and(|variant| variant.leaves[0] == DirectiveKind::Teams)
        };
        if self.constructs.contains(&DirectiveKind::Target) && candidates.iter().any(starts_teams) {
            candidates.drain(..candidates.len() - 1);
        }
        if let [only] = &candidates[..] {
            return self.variant(only.choice, body);
        }
        self.printer.text("{");
        for Candidate { conditions, choice } in candidates {
            let test = if conditions.is_empty() { None } else { Some(self.test(&conditions)) };
            let head = test.as_ref().map_or(String::new(), |test| format!("if ({test})"));
            self.emit(directive.span, &format!("{head} {{"));
            body.into_iter().for_each(|body| self.respell_labels(body));
            self.variant(choice, body);
            self.printer.text(if test.is_some() { "} else" } else { "}" });
        }
        self.printer.text("}");
    }

    /// Keeps apart the labels of a body that is written more than once.
    fn respell_labels(&mut self, body: &Stmt) {
        let (mut labels, mut mentions) = (Vec::new(), Vec::new());
        Node::Stmt(body).walk(&mut |node| {
            match node {
                Node::Stmt(Stmt { kind: StmtKind::Label(Label::Named(name)), tokens, .. }) => {
                    labels.push(name.symbol);
                    mentions.push((name.symbol, self.locate(*tokens).start));
                }
                Node::Stmt(Stmt { kind: StmtKind::Goto(name), tokens, .. }) => {
                    mentions.push((name.symbol, self.locate(*tokens).start + 1));
                }
                _ => {}
            }
            true
        });
        let prefix = self.fresh_name("label");
        for (name, index) in mentions.into_iter().filter(|(name, _)| labels.contains(name)) {
            self.respelled.insert(index, format!("{prefix}_{name}").into());
        }
    }

    fn variant(&mut self, variant: Option<&'a Directive>, body: Option<&'a Stmt>) {
        match variant {
            Some(variant) => self.directive(variant, body),
            None => self.optional_statement(body),
        }
    }

    pub(super) fn setting<'s>(&'s self, constructs: &'s [DirectiveKind]) -> Setting<'s> {
        Setting { is_device: false, constructs, requirements: &self.input.file.openmp.requirements }
    }

    /// C that holds if all the conditions do.
    pub(super) fn test(&self, conditions: &[Condition]) -> String {
        let test = |condition: &Condition| match *condition {
            Condition::User(expr) => self.operand(expr.tokens),
            Condition::Architecture(_) => "0".into(),
            Condition::TargetDevice { number, is_gpu } => {
                let number = number.map(|number| self.operand(number.tokens));
                let number = number.as_deref().unwrap_or("__ompcc_default_device()");
                // The host is both -1 and the number after the last device.
                match is_gpu {
                    Some(true) => format!("(unsigned){number} < __ompcc_device_count()"),
                    Some(false) => format!("(unsigned){number} >= __ompcc_device_count()"),
                    None => format!("{number} <= __ompcc_device_count()"),
                }
            }
        };
        conditions.iter().map(test).collect::<Vec<_>>().join(" && ")
    }
}
