//! Declarative directives, at file scope and in blocks.

use super::codes::{self, BAD_LIST_ITEM, BAD_MAPPER, MISPLACED_DIRECTIVE};
use super::variant::Variants;
use super::{DeviceSymbol, DeviceSymbolKind, build, plan, reduction, sharing};
use crate::check::{Checked, Checker};
use crate::hir::{Expr, LocalId, Stmt, Storage, Uses, Variable};
use crate::types::Type;
use indexmap::IndexMap;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    self, Clause, ClauseKind, Directive, DirectiveArgument, DirectiveKind, Keyword,
};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The handles of `omp_cgroup_mem_alloc` and `omp_pteam_mem_alloc` in `omp.h`.
const TEAM_ALLOCATORS: [i128; 2] = [6, 7];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// The variables and functions under `declare target`.
    pub device_symbols: IndexMap<Symbol, DeviceSymbol>,
    /// The clauses of the `requires` directives.
    pub requirements: Vec<ClauseKind>,
    pub(super) atomic_order: Option<Keyword>,
    pub(super) variants: Variants,
    /// Whether some function has a `loop` that binds to its caller's parallel region.
    pub(super) has_orphaned_loop: bool,
    /// The globals that some function of the file changes.
    pub(super) changed_globals: FxHashSet<Symbol>,
    /// Whether some function of the file takes a lock.
    pub(super) has_locks: bool,
    definitions: Vec<Definition>,
    /// The `begin declare target` regions that have not ended.
    open_regions: Vec<DeviceSymbol>,
}

/// A reduction or a mapper for one type. Its expressions are checked where it is used, since their
/// variables have to be locals of that function.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Definition {
    kind: DefinitionKind,
    pub name: Symbol,
    pub ty: Type,
    pub directive: Arc<Directive>,
    is_at_file_scope: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DefinitionKind {
    Reduction,
    Mapper,
}

impl Checker<'_> {
    pub(crate) fn openmp_declaration(&mut self, directive: &Arc<Directive>) {
        use DirectiveKind::*;
        let leaf = directive.leaves.first().copied();
        let is_ours = matches!(
            leaf,
            Some(
                DeclareTarget
                    | BeginDeclareTarget
                    | EndDeclareTarget
                    | DeclareMapper
                    | Requires
                    | Groupprivate
                    | Error
            )
        );
        self.reporting(is_ours || super::is_offload(directive), |checker| {
            checker.check_clauses(directive);
            let declared = leaf.map_or(Ok(()), |leaf| checker.file_declaration(leaf, directive));
            checker.recover(declared);
        });
    }

    /// Applies the directives that cover the function or variable just declared.
    pub(crate) fn openmp_declared(&mut self, name: Symbol) {
        if let Some(&symbol) = self.file.openmp.open_regions.last() {
            self.file.to_mut().openmp.device_symbols.insert(name, symbol);
        }
        if self.file.openmp.variants.awaits_base() {
            self.file.to_mut().openmp.variants.declare_base(name);
        }
    }

    /// Notes a function's definition, and gives the name that the device knows it by.
    pub(crate) fn openmp_defined(
        &mut self,
        function: &ast::FunctionDefinition,
        item: usize,
    ) -> ast::Name {
        self.note_changed_globals(function);
        if function.has_directives {
            self.declare_targets_within(&function.body);
        }
        let declarations = &mut self.file.to_mut().openmp;
        declarations.has_orphaned_loop |=
            function.has_directives && plan::has_orphaned_loop(&function.body);
        declarations.has_locks |= sharing::takes_lock(&function.body);
        declarations.variants.define(function.name, item)
    }

    pub(crate) fn openmp_finish_file(&mut self, unit: &ast::TranslationUnit) {
        self.declare_targets_of_initializers(unit);
        for region in std::mem::take(&mut self.file.to_mut().openmp.open_regions) {
            let error = MISPLACED_DIRECTIVE
                .at(region.span, "this 'declare target' has no 'end declare target'");
            self.reporting(true, |checker| checker.report(error));
        }
    }

    fn file_declaration(&mut self, leaf: DirectiveKind, directive: &Arc<Directive>) -> Checked<()> {
        use DirectiveKind::*;
        match leaf {
            BeginDeclareTarget => {
                let region = self.device_symbol(directive, DeviceSymbolKind::Enter)?;
                self.file.to_mut().openmp.open_regions.push(region);
            }
            EndDeclareTarget => {
                let unopened = || {
                    MISPLACED_DIRECTIVE.at(directive.name_span, "no 'declare target' is open here")
                };
                self.file.to_mut().openmp.open_regions.pop().ok_or_else(unopened)?;
            }
            DeclareTarget => self.declare_target(directive)?,
            Requires => self.file.to_mut().openmp.require(directive),
            DeclareVariant | BeginDeclareVariant | EndDeclareVariant => {
                self.file.to_mut().openmp.variants.add(directive);
            }
            DeclareReduction | DeclareMapper => {
                let definitions = self.definitions_of(directive)?;
                self.file.to_mut().openmp.definitions.extend(definitions);
            }
            Allocate | Groupprivate | Threadprivate => _ = self.place_variables(directive)?,
            Error => _ = self.error_directive(directive)?,
            DeclareSimd | Assumes | BeginAssumes | EndAssumes | Nothing => {}
            _ => return Err(misplaced(directive, "in a function").into()),
        }
        Ok(())
    }

    pub(super) fn block_declaration(&mut self, directive: &Directive) -> Checked<()> {
        use DirectiveKind::*;
        match directive.leaves[0] {
            DeclareReduction | DeclareMapper => {
                for definition in self.definitions_of(&Arc::new(directive.clone()))? {
                    // No program can spell this name, and it goes out of scope with the block.
                    let marker = format!("definition {}", self.openmp.definitions.len()).into();
                    self.declare_local(marker, Type::INT, directive.span);
                    self.openmp.definitions.push((marker, definition));
                }
                Ok(())
            }
            Groupprivate | Threadprivate => self.place_variables(directive).map(drop),
            DeclareTarget => self.check_declared_targets(directive),
            DeclareSimd => Ok(()),
            Requires | Assumes | BeginAssumes | EndAssumes => {
                Err(misplaced(directive, "at file scope").into())
            }
            _ => Err(codes::unsupported(
                directive.name_span,
                format!("'{}' in a block", directive.name()),
            )
            .into()),
        }
    }

    /// Its statement mentions the allocator, so that an enclosing region captures what that needs.
    pub(super) fn allocate_directive(&mut self, directive: &Directive) -> Checked<Stmt> {
        let allocator = self.place_variables(directive)?.filter(|it| !it.is_constant());
        Ok(allocator.map_or_else(|| build::nothing(directive.span), build::evaluate))
    }

    /// `allocate`, `groupprivate` and `threadprivate`. Gives the allocator, if there is one.
    fn place_variables(&mut self, directive: &Directive) -> Checked<Option<Expr>> {
        let argument =
            |kind| directive.clause(kind).and_then(|it: &Clause| Some((it, it.arguments.first()?)));
        let allocator = argument(ClauseKind::Allocator)
            .map(|(clause, it)| self.allocator(it, clause))
            .transpose()?;
        let alignment = argument(ClauseKind::Align)
            .map(|(clause, it)| self.requested_alignment(it, clause))
            .transpose()?;
        let is_team_local = directive.has_leaf(DirectiveKind::Groupprivate)
            || allocator
                .as_ref()
                .and_then(Expr::as_integer)
                .is_some_and(|it| TEAM_ALLOCATORS.contains(&it));
        let is_thread_local = directive.has_leaf(DirectiveKind::Threadprivate);
        for written in listed(directive) {
            let crate::hir::ExprKind::Variable(variable) = self.expr(written)?.kind else {
                let message = format!("'{}' needs the name of a variable here", directive.name());
                return Err(BAD_LIST_ITEM.at(written.span, message).into());
            };
            self.place_variable(variable, alignment.unwrap_or(1), [is_team_local, is_thread_local]);
            if let Some(allocator) = allocator.as_ref().filter(|it| !it.is_constant()) {
                self.take_from_allocator(variable, allocator)?;
            }
        }
        Ok(allocator)
    }

    /// The storage is taken where the variable is declared, so the allocator has to exist by then.
    fn take_from_allocator(&mut self, variable: Variable, allocator: &Expr) -> Checked<()> {
        let is_earlier = |id: LocalId| {
            let uses = Uses::of_expr(allocator);
            uses.variables.keys().all(|it| !matches!(it, Variable::Local(used) if used.0 >= id.0))
        };
        match variable {
            Variable::Local(id) if !self.local(id).is_static() && is_earlier(id) => {
                self.locals[id.0 as usize].allocator = Some(Box::new(allocator.clone()));
                Ok(())
            }
            _ => {
                let message =
                    "only an automatic variable that is declared after it can have this allocator";
                Err(BAD_LIST_ITEM.at(allocator.span, message).into())
            }
        }
    }

    fn place_variable(
        &mut self,
        variable: Variable,
        alignment: u64,
        [is_team_local, is_thread_local]: [bool; 2],
    ) {
        match variable {
            Variable::Local(id) => {
                let local = &mut self.locals[id.0 as usize];
                local.alignment = local.alignment.max(alignment);
                if let Storage::Static(storage) = &mut local.storage {
                    storage.is_block_shared |= is_team_local;
                    storage.is_thread_local |= is_thread_local;
                }
            }
            Variable::Global(name) => {
                for global in self.file.to_mut().globals.iter_mut().filter(|it| it.name == name) {
                    global.alignment = global.alignment.max(alignment);
                    global.attributes.is_block_shared |= is_team_local;
                    global.attributes.is_thread_local |= is_thread_local;
                }
            }
        }
    }

    fn definitions_of(&mut self, directive: &Arc<Directive>) -> Checked<Vec<Definition>> {
        let (kind, name, types) = match &directive.argument {
            Some(DirectiveArgument::Reduction(it)) => {
                (DefinitionKind::Reduction, reduction::spelling(it.identifier), &it.types[..])
            }
            Some(DirectiveArgument::Mapper(it)) => {
                let name = it.identifier.map_or("default".into(), |name| name.symbol);
                (DefinitionKind::Mapper, name, std::slice::from_ref(&it.variable))
            }
            _ => return Ok(vec![]),
        };
        let is_at_file_scope = self.function_name.is_none();
        let define = |written: &ast::TypeName| {
            let ty = self.type_name(written)?;
            if kind == DefinitionKind::Mapper && !ty.is_record() {
                return Err(BAD_MAPPER
                    .at(written.span, "a mapper has to be for a struct or a union")
                    .into());
            }
            Ok(Definition { kind, name, ty, directive: directive.clone(), is_at_file_scope })
        };
        types.iter().map(define).collect()
    }

    pub(super) fn has_definitions(&self, kind: DefinitionKind) -> bool {
        let in_blocks = self.openmp.definitions.iter().map(|(_, definition)| definition);
        in_blocks.chain(&self.file.openmp.definitions).any(|definition| definition.kind == kind)
    }

    /// The innermost definition of this name for the type.
    pub(super) fn definition(
        &mut self,
        kind: DefinitionKind,
        name: Symbol,
        ty: &Type,
    ) -> Option<Definition> {
        let fits = |it: &Definition| {
            it.kind == kind
                && it.name == name
                && it.ty.unqualified().is_compatible(&ty.unqualified())
        };
        let in_blocks: Vec<_> =
            self.openmp.definitions.iter().filter(|(_, it)| fits(it)).cloned().collect();
        let visible = in_blocks
            .into_iter()
            .rfind(|(marker, it)| self.variable(*marker, it.directive.span).is_ok());
        visible
            .map(|(_, it)| it)
            .or_else(|| self.file.openmp.definitions.iter().rfind(|it| fits(it)).cloned())
    }

    /// Runs `check` in a new scope, with no local hiding a name that the definition uses.
    pub(super) fn where_defined<T>(
        &mut self,
        definition: &Definition,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        match definition.is_at_file_scope {
            true => self.at_file_scope(|checker| checker.scoped(check)),
            false => self.scoped(check),
        }
    }
}

impl Declarations {
    /// The name of the function that `item` defines, which differs from the written one for a variant.
    pub(crate) fn defined_name(&self, written: ast::Name, item: usize) -> ast::Name {
        ast::Name {
            symbol: self.variants.renamed.get(&item).copied().unwrap_or(written.symbol),
            ..written
        }
    }

    fn require(&mut self, directive: &Directive) {
        self.requirements.extend(directive.clauses.iter().map(|clause| clause.kind));
        let order =
            directive.clause(ClauseKind::AtomicDefaultMemOrder).and_then(|it| it.keywords().next());
        self.atomic_order = order.or(self.atomic_order);
    }
}

/// The list in parentheses after the directive's name.
pub(super) fn listed(directive: &Directive) -> &[ast::Expr] {
    if let Some(DirectiveArgument::List(list)) = &directive.argument { list } else { &[] }
}

fn misplaced(directive: &Directive, place: &str) -> ompcc_source::Diagnostic {
    MISPLACED_DIRECTIVE
        .at(directive.name_span, format!("'{}' has to stand {place}", directive.name()))
}
