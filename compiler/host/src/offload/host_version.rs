//! The version of a region that runs when there is no device.
//!
//! It stays a `target` construct that is never offloaded, so that the host compiler applies the
//! rules of data sharing by itself. That makes it an independent check on the device's version.

use crate::Input;
use crate::rewriter::Rewriter;
use crate::tree::{leaf_of, lists, mentions};
use ompcc_sema::Global;
use ompcc_sema::openmp::{Capture, Kernel, Passing};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    Clause, ClauseKind, Directive, DirectiveKind, Expr, ExprKind, Keyword, ModifierKind, Node, Stmt,
};

impl<'a> Rewriter<'a> {
    pub(super) fn host_version(
        &mut self,
        directive: &'a Directive,
        kernel: &Kernel,
        body: Option<&'a Stmt>,
    ) {
        let allocators = self.make_allocators(directive);
        let depth = self.constructs.len();
        self.constructs.push(DirectiveKind::Target);
        let (mut own, mut inner) =
            (vec!["if(target: 0)".to_owned()], vec![self.collapse(directive, body)]);
        for clause in &directive.clauses {
            let is_own = matches!(
                clause.kind,
                ClauseKind::Defaultmap | ClauseKind::Nowait | ClauseKind::ThreadLimit
            );
            if is_own { &mut own } else { &mut inner }
                .extend(self.host_version_clause(directive, clause));
        }
        own.extend(kernel.captures.iter().filter_map(|it| self.sharing_clause(directive, it)));
        own.extend(
            self.unsized_arrays(body).iter().map(|name| format!("map(tofrom: {name}[0:0])")),
        );
        if directive.clause(ClauseKind::InReduction).is_none() {
            own.push(self.dependences(directive));
        }
        let (name, own, inner) = (directive.name(), own.join(" "), inner.join(" "));
        match name.strip_prefix("target ") {
            // gcc combines `target` with neither.
            Some(rest)
                if rest == "loop" || directive.clauses.iter().any(|it| it.has(Keyword::Inscan)) =>
            {
                self.pragma(directive.span, &format!("target {own}"));
                self.pragma(directive.span, &format!("{rest} {inner}"));
            }
            _ => self.pragma(directive.span, &format!("{name} {own} {inner}")),
        }
        self.body_within(&directive.leaves[1..], body);
        self.constructs.truncate(depth);
        for allocator in allocators {
            self.emit(directive.span, &format!("omp_destroy_allocator({allocator});"));
        }
    }

    fn host_version_clause(&self, directive: &Directive, clause: &Clause) -> Option<String> {
        use ClauseKind::*;
        match clause.kind {
            Map | Device | DeviceType | IsDevicePtr | HasDeviceAddr | UsesAllocators => None,
            InReduction | Depend | Priority => None,
            Nowait => {
                let must_wait = directive.clause(InReduction).is_some()
                    || !clause.arguments.is_empty()
                    || self.awaits_all_memory(directive);
                (!must_wait).then(|| "nowait".to_owned())
            }
            If => self.inner_condition(directive, clause),
            // The other behaviours show in how each variable is captured.
            Defaultmap if !clause.has(Keyword::Firstprivate) => None,
            Defaultmap if clause.has(Keyword::All) => Some("defaultmap(firstprivate)".to_owned()),
            _ => self.clause(directive, clause),
        }
    }

    /// An `if` clause, restated for the leaves other than `target`.
    fn inner_condition(&self, directive: &Directive, clause: &Clause) -> Option<String> {
        let value = match leaf_of(clause) {
            Some(DirectiveKind::Target) => return None,
            Some(_) => return self.clause(directive, clause),
            None => self.value_of(clause.arguments.first()?.tokens)?,
        };
        let leaves = [DirectiveKind::Parallel, DirectiveKind::Simd].into_iter();
        let conditions = leaves.filter(|leaf| directive.has_leaf(*leaf));
        let conditions: String = conditions.map(|leaf| format!("if({leaf}: {value}) ")).collect();
        let is_listed = directive.clause(ClauseKind::Default).is_some() && !conditions.is_empty();
        Some(if is_listed { format!("{conditions} firstprivate({value})") } else { conditions })
    }

    /// The clause that makes the host version share a variable that the kernel shares.
    fn sharing_clause(&self, directive: &Directive, capture: &Capture) -> Option<String> {
        let name = capture.item.name;
        let is_shared = matches!(capture.passing, Passing::Mapped | Passing::DeviceAddress);
        let is_private = lists(directive, ClauseKind::Firstprivate, name);
        let is_renamed = self.rename_of(name, self.locate(directive.tokens).start).is_some();
        if !is_shared || is_renamed || is_private {
            return None;
        }
        let section = if capture.item.ty.size().is_none() { "[0:0]" } else { "" };
        Some(format!("map(tofrom: {name}{section})"))
    }

    /// The device's arrays that a region names, and that the host compiler may know no size for yet.
    fn unsized_arrays(&self, body: Option<&Stmt>) -> Vec<Symbol> {
        let Input { file, unit, .. } = self.input;
        let is_defined_later = |global: &Global| {
            global.definition.is_some_and(|it| unit.items[it].tokens.start > self.function_origin)
        };
        let declared = file.openmp.device_symbols.keys().filter_map(|name| file.global(*name));
        declared
            .filter(|it| it.ty.is_array() && (it.ty.size().is_none() || is_defined_later(it)))
            .map(|global| global.name)
            .filter(|name| body.is_some_and(|body| mentions(Node::Stmt(body), *name)))
            .collect()
    }

    /// Declares the allocators of `uses_allocators` that are not predefined, and names them.
    fn make_allocators(&mut self, directive: &Directive) -> Vec<String> {
        let mut names = Vec::new();
        for clause in directive.clauses_of(ClauseKind::UsesAllocators) {
            let (mut space, mut traits) = (None, None);
            for modifier in &clause.modifiers {
                match &modifier.kind {
                    ModifierKind::MemorySpace(expr) => space = Some(expr),
                    ModifierKind::Traits(expr) => traits = Some(expr),
                    _ => {}
                }
            }
            for argument in &clause.arguments {
                names.extend(match &argument.kind {
                    ExprKind::Call { callee, arguments } => {
                        self.make_allocator(callee, space, arguments.first())
                    }
                    _ => self.make_allocator(argument, space, traits),
                });
            }
        }
        names
    }

    fn make_allocator(
        &mut self,
        allocator: &Expr,
        space: Option<&Expr>,
        traits: Option<&Expr>,
    ) -> Option<String> {
        let name = self.spell(allocator.tokens);
        if name.starts_with("omp_") {
            return None;
        }
        let space = space.map_or("omp_default_mem_space".into(), |it| self.spell(it.tokens));
        let traits = match traits.map(|it| self.operand(it.tokens)) {
            Some(array) => format!("sizeof {array} / sizeof *{array}, {array}"),
            None => "0, 0".into(),
        };
        let declaration =
            format!("omp_allocator_handle_t {name} = omp_init_allocator({space}, {traits});");
        self.emit(allocator.span, &declaration);
        Some(name)
    }
}
