//! The version of a region that runs when there is no device.
//!
//! It stays a `target` construct that is never offloaded, so that the host compiler applies the
//! rules of data sharing by itself. That makes it an independent check on the device's version.

use crate::rewriter::Rewriter;
use crate::tree::{leaf_of, lists, mentions, name_of, reduced_bounds};
use ompcc_sema::Global;
use ompcc_sema::openmp::{Capture, Kernel, Passing};
use ompcc_sema::types::Type;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    Clause, ClauseKind, Directive, DirectiveKind, Expr, ExprKind, Keyword, ModifierKind, Node,
    Stmt, TokenRange,
};

impl<'a> Rewriter<'a> {
    pub(super) fn host_version(
        &mut self,
        written: &'a Directive,
        kernel: &Kernel,
        body: Option<&'a Stmt>,
    ) {
        let directive = &*self.with_safe_reductions(written);
        let allocators = self.make_allocators(directive);
        let (depth, renames) = (self.constructs.len(), self.renames.len());
        self.hide_atomics(directive, kernel, body);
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
            Some(rest) if !combines_with_target(directive) => {
                self.pragma(directive.span, &format!("target {own}"));
                self.pragma(directive.span, &format!("{rest} {inner}"));
            }
            _ => self.pragma(directive.span, &format!("{name} {own} {inner}")),
        }
        self.restated_body(written, &directive.leaves[1..], body);
        self.constructs.truncate(depth);
        self.renames.truncate(renames);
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
                    // A pointer that stands for a variable may be to a temporary.
                    || !self.renames.is_empty()
                    || self.awaits_all_memory(directive);
                (!must_wait).then(|| "nowait".to_owned())
            }
            Firstprivate => self.copied_variables(directive, clause),
            If => self.inner_condition(directive, clause),
            Reduction => Some(self.reduction_with_plain_bounds(directive, clause)),
            // The other behaviours show in how each variable is captured.
            Defaultmap if !clause.has(Keyword::Firstprivate) => None,
            Defaultmap if clause.has(Keyword::All) => Some("defaultmap(firstprivate)".to_owned()),
            _ => self.clause(directive, clause),
        }
    }

    /// A `firstprivate` clause, without the variables that pointers stand for.
    fn copied_variables(&self, directive: &Directive, clause: &Clause) -> Option<String> {
        let names = clause.arguments.iter().filter_map(name_of);
        let plain: Vec<_> = names
            .filter(|name| self.variable(*name, directive.tokens) == name.as_str())
            .map(|it| it.as_str())
            .collect();
        (!plain.is_empty()).then(|| format!("firstprivate({})", plain.join(", ")))
    }

    /// gcc 12 crashes on many a computed bound here, so each has been evaluated into a variable.
    fn reduction_with_plain_bounds(&self, directive: &Directive, clause: &Clause) -> String {
        let (mut text, mut rest, mut values) = (String::new(), clause.tokens, vec![]);
        for bound in reduced_bounds(directive) {
            if let Some(value) =
                self.value_of(bound).filter(|_| (rest.start..rest.end).contains(&bound.start))
            {
                text +=
                    &format!("{} {value} ", self.spell(TokenRange { end: bound.start, ..rest }));
                rest.start = bound.end;
                values.push(value);
            }
        }
        text += &self.spell(rest);
        let is_listed = directive.clause(ClauseKind::Default).is_some() && !values.is_empty();
        if is_listed { format!("{text} firstprivate({})", values.join(", ")) } else { text }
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

    /// gcc lets no `_Atomic` variable into a region, so the region gets a pointer to it, or to a copy.
    fn hide_atomics(&mut self, directive: &Directive, kernel: &Kernel, body: Option<&Stmt>) {
        let Some(body) = body else { return };
        let captured = kernel.captures.iter().map(|it| {
            (it.item.name, &it.item.ty, matches!(it.passing, Passing::Value | Passing::PrivateCopy))
        });
        let resident = self
            .resident_globals(body, |global| is_atomic(&global.ty))
            .map(|it| (it.name, &it.ty, false));
        let atomics: Vec<_> = captured.chain(resident).filter(|(_, ty, _)| is_atomic(ty)).collect();
        for (name, _, is_copied) in atomics {
            let variable = self.variable(name, directive.tokens);
            let copy = format!("(__typeof__({variable})[1]){{{variable}}}");
            let address = if is_copied { copy } else { format!("&{variable}") };
            self.reach_through_pointer(directive.span, name, &variable, &address, body);
        }
    }

    /// The device's arrays that a region names, and that gcc could not map whole.
    fn unsized_arrays(&self, body: Option<&Stmt>) -> Vec<Symbol> {
        let is_unsized =
            |it: &Global| it.ty.is_array() && !is_atomic(&it.ty) && self.may_lack_size(it);
        let arrays = body.into_iter().flat_map(|body| self.resident_globals(body, is_unsized));
        arrays.map(|it| it.name).collect()
    }

    /// Whether the host compiler may not know the variable's size at the current top-level item.
    pub fn may_lack_size(&self, global: &Global) -> bool {
        let is_later = |item: usize| self.input.unit.items[item].tokens.start > self.origin;
        global.ty.size().is_none()
            || (global.ty.is_array() && global.definition.is_some_and(is_later))
    }

    /// The variables under `declare target` that are wanted, and that a region names.
    fn resident_globals(
        &self,
        body: &Stmt,
        is_wanted: impl Fn(&Global) -> bool,
    ) -> impl Iterator<Item = &'a Global> {
        let file = self.input.file;
        let declared = file.openmp.device_symbols.keys().filter_map(|name| file.global(*name));
        declared.filter(move |it| is_wanted(it) && mentions(Node::Stmt(body), it.name))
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

/// Whether gcc knows the directive as one with `target` in front.
fn combines_with_target(directive: &Directive) -> bool {
    use DirectiveKind::{Loop, Masked, Master, Sections, Single, Target, Taskloop};
    directive.leaves != [Target, Loop]
        && ![Masked, Master, Sections, Single, Taskloop].iter().any(|it| directive.has_leaf(*it))
        && !directive.clauses.iter().any(|it| it.has(Keyword::Inscan))
}

pub fn is_atomic(ty: &Type) -> bool {
    ty.innermost_element().qualifiers.is_atomic
}
