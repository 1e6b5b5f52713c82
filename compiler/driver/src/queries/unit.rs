//! A file's device code: its kernels, what it declares for the device, and all that those reach.

use super::database::Db;
use super::stages::{Fragment, checked, definition, kernels};
use super::{Source, file_scope, library_defines, parsed, preprocessed};
use indexmap::IndexSet;
use ompcc_abi::entry::symbol::host_address_of;
use ompcc_explain::Outline;
use ompcc_ir::{Global, Initializer, Module, Space};
use ompcc_sema::openmp::DeviceType;
use ompcc_sema::{FileScope, Linkage, hir};
use ompcc_source::{Diagnostic, Symbol};
use ompcc_syntax::ast::ItemKind;
use rustc_hash::FxHashMap;

pub fn device_unit<'db>(db: &'db dyn Db, source: Source<'db>) -> Fragment {
    let mut unit = Fragment { diagnostics: syntax_diagnostics(db, source), ..Fragment::default() };
    if !unit.diagnostics.iter().any(Diagnostic::is_error) {
        gather(db, source, &mut unit);
    }
    let file = preprocessed(db, source);
    unit.diagnostics = unit.diagnostics.into_iter().map(|it| file.with_macro_history(it)).collect();
    unit
}

/// After a fault in preprocessing, such as a missing header, those of the parse would mislead.
pub fn syntax_diagnostics<'db>(db: &'db dyn Db, source: Source<'db>) -> Vec<Diagnostic> {
    let mut diagnostics = preprocessed(db, source).diagnostics.clone();
    if !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend_from_slice(&parsed(db, source).diagnostics);
    }
    diagnostics
}

/// The checked functions that hold OpenMP directives, in source order.
pub fn functions_with_directives<'db>(
    db: &'db dyn Db,
    source: Source<'db>,
) -> Vec<&'db hir::Function> {
    items_with_directives(db, source)
        .filter_map(|index| checked(db, source, index).as_ref())
        .collect()
}

pub fn outline<'db>(db: &'db dyn Db, source: Source<'db>) -> Outline {
    let (tokens, items) = (&preprocessed(db, source).tokens, &parsed(db, source).unit.items);
    let mut outline = Outline::default();
    for index in items_with_directives(db, source) {
        if let Some(function) = checked(db, source, index) {
            outline.add(function, &tokens[items[index].tokens.clone()]);
        }
    }
    outline
}

fn items_with_directives<'db>(db: &'db dyn Db, source: Source<'db>) -> impl Iterator<Item = usize> {
    let items = parsed(db, source).unit.items.iter().enumerate();
    items
        .filter(|(_, item)| matches!(&item.kind, ItemKind::Function(it) if it.has_directives))
        .map(|(index, _)| index)
}

fn gather<'db>(db: &'db dyn Db, source: Source<'db>, unit: &mut Fragment) {
    let file = file_scope(db, source);
    unit.diagnostics.extend_from_slice(&file.diagnostics);
    let declared = file
        .openmp
        .device_symbols
        .iter()
        .filter(|(_, symbol)| symbol.device_type != DeviceType::Host);
    let mut wanted: IndexSet<Symbol> = declared.map(|(name, _)| *name).collect();
    for index in items_with_directives(db, source) {
        unit.absorb(kernels(db, source, index), &mut wanted);
    }

    // The C library's headers have inline versions of `putchar` and others that suit only the host.
    let yields_to_library = |name| {
        file.global(name).is_some_and(|it| it.linkage == Linkage::Inline) && library_defines(name)
    };
    let mut next = 0;
    while let Some(&name) = wanted.get_index(next) {
        next += 1;
        if let (false, Some(fragment)) = (yields_to_library(name), definition(db, source, name)) {
            unit.absorb(fragment, &mut wanted);
        }
        wanted.extend(file.global(name).and_then(|global| global.attributes.alias));
    }
    expose_to_host(&mut unit.module, file);
    apply_link_names(&mut unit.module, file, &wanted);
}

/// Marks the variables that the host may update, and adds those through which it tells the
/// device its own address for each `indirect` function.
fn expose_to_host(module: &mut Module, file: &FileScope) {
    let declared = &file.openmp.device_symbols;
    for variable in module.globals.values_mut() {
        let name = ompcc_lower::c_name(variable.name);
        let may_change = file.global(name).is_some() && variable.space == Space::Global;
        variable.host_visible |= may_change || declared.contains_key(&name);
    }
    for (name, _) in declared.iter().filter(|(_, symbol)| symbol.is_indirect) {
        let Some(function) = module.functions.get(name) else { continue };
        module.add_global(Global {
            name: host_address_of(name.as_str()).into(),
            linkage: function.linkage,
            host_visible: true,
            space: Space::Global,
            size: 8,
            align: 8,
            initializer: Initializer::Zero,
            span: function.span,
        });
    }
}

/// Follows `alias` and `__asm__` labels, but not those that lead to the host's own C library.
/// A static function makes way where a builtin calls the library's function of the same name.
fn apply_link_names(module: &mut Module, file: &FileScope, reached: &IndexSet<Symbol>) {
    let link_name = |name: Symbol| {
        if let Some(hidden) = name.as_str().strip_prefix("__builtin_") {
            return Some(hidden.into());
        }
        let aliases = std::iter::successors(Some(name), |it| file.global(*it)?.attributes.alias);
        let target = aliases.take(reached.len()).last()?;
        if library_defines(target) {
            let hides_builtin = reached.contains(&Symbol::from(format!("__builtin_{target}")));
            return Some(if hides_builtin { format!("{target}.static").into() } else { target });
        }
        Some(file.global(target)?.attributes.link_name.unwrap_or(target))
    };
    let renamed: FxHashMap<_, _> = (reached.iter())
        .filter_map(|name| {
            Some((ompcc_lower::symbol(*name), ompcc_lower::symbol(link_name(*name)?)))
        })
        .filter(|(old, new)| old != new)
        .collect();
    if !renamed.is_empty() {
        module.rename(|symbol| renamed.get(&symbol).copied().unwrap_or(symbol));
    }
}

impl Fragment {
    fn absorb(&mut self, part: &Fragment, wanted: &mut IndexSet<Symbol>) {
        wanted.extend(missing_from(&part.module).into_iter().map(ompcc_lower::c_name));
        self.module.functions.extend(part.module.functions.clone());
        self.module.globals.extend(part.module.globals.clone());
        self.diagnostics.extend_from_slice(&part.diagnostics);
    }
}

/// The symbols that `module` names and does not define.
pub fn missing_from(module: &Module) -> IndexSet<Symbol> {
    let mut named: IndexSet<Symbol> =
        module.globals.values().flat_map(|it| it.initializer.symbols()).collect();
    for function in module.functions.values() {
        function.body.each_operand(&mut |operand| named.extend(operand.as_symbol()));
    }
    named.retain(|name| !module.defines(*name));
    named
}
