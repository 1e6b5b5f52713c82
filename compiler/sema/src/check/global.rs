//! Builds a file's scope from its outermost declarations, and checks one global's initialiser.

use super::attributes::Attributes;
use super::builtins::is_library_function;
use super::scope::{Binding, Scope};
use super::{Checked, Checker, Fault};
use crate::hir::{Expr, Initializer};
use crate::types::{Length, Type};
use crate::{Dialect, FileScope, Global, GlobalAttributes, Linkage, VariableDefinition, codes};
use ompcc_source::{Diagnostic, Symbol};
use ompcc_syntax::ast::{self, ItemKind, Storage};
use std::borrow::Cow;

/// Reads no function body, and only those initialisers that decide a type or a constant.
pub fn check_file(unit: &ast::TranslationUnit, dialect: Dialect) -> FileScope {
    let mut checker = Checker::new(Cow::Owned(FileScope { dialect, ..FileScope::default() }));
    checker.file.to_mut().scope.names.reserve(unit.items.len());
    for (index, item) in unit.items.iter().enumerate() {
        checker.file_item(&item.kind, index);
        checker.pending.clear();
        checker.inferred_value = None;
    }
    checker.complete_globals();
    checker.reporting(true, |checker| checker.openmp_finish_file(unit));
    let (diagnostics, _) = checker.take_diagnostics();
    let has_unaligned_pointers = super::packing::has_unaligned_pointers(unit, &checker.records);
    FileScope {
        diagnostics,
        has_unaligned_pointers,
        records: checker.records,
        ..checker.file.into_owned()
    }
}

/// The first contents of the global `name`, from the declaration that defines it.
pub fn check_variable(
    file: &FileScope,
    name: Symbol,
    declaration: &ast::Declaration,
) -> VariableDefinition {
    let mut checker = Checker::new(Cow::Borrowed(file));
    checker.must_report = true;
    checker.blocks.push(Scope::default());
    let initializer = declaration
        .declarators
        .iter()
        .filter(|it| it.declarator.name.is_some_and(|declared| declared.symbol == name))
        .find_map(|it| it.initializer.as_ref());
    let data = checker.attempt(|checker| {
        let span = file.global(name).map_or(declaration.span, |global| global.span);
        let mut ty = checker.name(name, span)?.ty;
        let initializer =
            initializer.map(|it| checker.static_initializer(&mut ty, it)).transpose()?;
        checker.encode(&ty, initializer.as_ref(), span)
    });
    VariableDefinition { data: data.unwrap_or_default(), diagnostics: checker.take_diagnostics().0 }
}

/// One declarator with its type worked out.
pub(super) struct Declared<'a> {
    pub name: ast::Name,
    pub ty: Type,
    pub attributes: Attributes,
    pub specifiers: &'a ast::Specifiers,
    pub initializer: Option<&'a ast::Initializer>,
}

impl Checker<'_> {
    fn file_item(&mut self, item: &ItemKind, index: usize) {
        match item {
            ItemKind::Declaration(declaration) => {
                self.for_each_declared(declaration, |checker, declared| {
                    checker.global_declaration(declared, index)
                });
            }
            ItemKind::Function(function) => {
                let declared = self.function_declaration(function, index);
                self.mark_if_faulty(function.name.symbol, declared);
            }
            ItemKind::StaticAssert(assertion) => {
                let outcome = self.static_assertion(assertion);
                let has_failed =
                    outcome.as_ref().is_err_and(|it| it.0.code == codes::STATIC_ASSERTION);
                self.reporting(has_failed, |checker| checker.recover(outcome));
            }
            ItemKind::Directive(directive) => self.reporting(true, |checker| {
                checker.openmp_declaration(directive);
            }),
        }
    }

    fn global_declaration(&mut self, mut declared: Declared, item: usize) -> Checked<()> {
        let Declared { name, specifiers, initializer, .. } = declared;
        let is_object = !declared.ty.is_function();
        let is_definition = initializer.is_some() || specifiers.storage != Some(Storage::Extern);
        let index = self.merge_global(&declared, initializer.is_some())?;
        if is_object && is_definition {
            let global = &mut self.file.to_mut().globals[index];
            if initializer.is_some() || global.definition.is_none() {
                (global.definition, global.span) = (Some(item), name.span);
            }
            declared.ty = global.ty.clone();
        }
        if let Some(initializer) = initializer {
            let constant = self.early_initializer(&mut declared.ty, initializer)?;
            let global = &mut self.file.to_mut().globals[index];
            global.constant = constant.filter(|_| !global.attributes.is_weak);
            global.ty = declared.ty;
        }
        self.openmp_declared(name.symbol);
        Ok(())
    }

    /// Finds an array's length, or the value of a constant. Other initialisers can wait.
    fn early_initializer(
        &mut self,
        ty: &mut Type,
        written: &ast::Initializer,
    ) -> Checked<Option<Expr>> {
        if ty.as_array().is_some_and(|array| array.length == Length::Unknown) {
            self.initializer(ty, written)?;
        } else if can_be_constant(ty)
            && let Ok(Initializer::Value(value)) = self.static_initializer(ty, written)
        {
            return Ok(value.is_constant().then_some(value));
        }
        Ok(None)
    }

    fn function_declaration(
        &mut self,
        function: &ast::FunctionDefinition,
        item: usize,
    ) -> Checked<()> {
        let ast::FunctionDefinition { name, specifiers, declarator, .. } = function;
        let base = self.specifiers(specifiers)?;
        let (ty, attributes) = self.declarator(base, specifiers, declarator)?;
        // Such a body is an optional stand-in. glibc's reach into the host's own library.
        let is_stand_in = attributes.is_gnu_inline
            && specifiers.storage == Some(Storage::Extern)
            && (!attributes.global.is_always_inline || is_library_function(name.symbol.as_str()));
        let declared = Declared { name: *name, ty, attributes, specifiers, initializer: None };
        let mut index = self.merge_global(&declared, true)?;
        let own_name = self.openmp_defined(function, item);
        if own_name != *name {
            index = self.merge_global(&Declared { name: own_name, ..declared }, true)?;
            self.file.to_mut().globals[index].linkage = Linkage::Internal;
        }
        let global = &mut self.file.to_mut().globals[index];
        if !is_stand_in {
            if global.definition.is_some() && global.linkage != Linkage::Inline {
                return Err(conflict(*name, global, "is defined twice").into());
            }
            (global.definition, global.span) = (Some(item), name.span);
        }
        self.openmp_declared(name.symbol);
        Ok(())
    }

    /// Adds a declaration to what is known of its name, and gives the global's index.
    fn merge_global(&mut self, declared: &Declared, is_definition: bool) -> Checked<usize> {
        let name = declared.name;
        let file = self.file.to_mut();
        let next = file.globals.len();
        let index = match file.scope.names.entry(name.symbol).or_insert(Binding::Global(next)) {
            Binding::Global(index) => *index,
            Binding::Faulty(fault) => return Err(fault.clone()),
            _ => return Err(super::local::redeclared(name)),
        };
        if index == next {
            file.globals.push(declared.to_global());
            return Ok(index);
        }
        let (earlier, later) = (&mut file.globals[index], declared.to_global());
        if !earlier.ty.is_compatible(&later.ty) {
            return Err(type_conflict(name, earlier, &later.ty));
        }
        let decides_alone = declared.attributes.is_gnu_inline && is_definition;
        if earlier.linkage != Linkage::Internal
            && (later.linkage != Linkage::Inline || decides_alone)
        {
            earlier.linkage = later.linkage;
        }
        earlier.ty = earlier.ty.clone().composite(later.ty);
        earlier.alignment = earlier.alignment.max(later.alignment);
        earlier.attributes.add(&later.attributes);
        Ok(index)
    }

    /// A tentative definition can come before its struct's, or never get a length (C17 6.9.2).
    fn complete_globals(&mut self) {
        for index in 0..self.file.globals.len() {
            let ty = self.complete(&self.file.globals[index].ty);
            let global = &mut self.file.to_mut().globals[index];
            global.ty = match ty.as_array() {
                Some(array) if array.length == Length::Unknown && global.definition.is_some() => {
                    array.element.clone().array_of(Length::Fixed(1))
                }
                _ => ty,
            };
            global.alignment = global.alignment.max(global.ty.alignment());
        }
    }
}

impl Declared<'_> {
    fn to_global(&self) -> Global {
        let is_extern = self.specifiers.storage == Some(Storage::Extern);
        let linkage =
            if self.specifiers.storage == Some(Storage::Static) || self.specifiers.is_constexpr {
                Linkage::Internal
            } else if self.specifiers.is_inline && is_extern == self.attributes.is_gnu_inline {
                Linkage::Inline
            } else {
                Linkage::External
            };
        Global {
            name: self.name.symbol,
            ty: self.ty.clone(),
            span: self.name.span,
            alignment: self.attributes.alignment.unwrap_or(1),
            linkage,
            definition: None,
            attributes: GlobalAttributes {
                is_thread_local: self.specifiers.is_thread_local,
                ..self.attributes.global.clone()
            },
            constant: None,
        }
    }
}

impl GlobalAttributes {
    fn add(&mut self, later: &GlobalAttributes) {
        self.link_name = self.link_name.or(later.link_name);
        self.alias = self.alias.or(later.alias);
        self.is_weak |= later.is_weak;
        self.is_always_inline |= later.is_always_inline;
        self.is_noinline |= later.is_noinline;
        self.is_noreturn |= later.is_noreturn;
        self.is_thread_local |= later.is_thread_local;
        self.is_block_shared |= later.is_block_shared;
    }
}

/// Whether a variable of this type keeps its first value, so that reads of it can be folded.
pub(super) fn can_be_constant(ty: &Type) -> bool {
    ty.is_arithmetic() && ty.qualifiers.is_const && !ty.qualifiers.is_volatile
}

pub(super) fn type_conflict(name: ast::Name, earlier: &Global, ty: &Type) -> Fault {
    conflict(name, earlier, &format!("was declared as '{}', but here is '{ty}'", earlier.ty)).into()
}

fn conflict(name: ast::Name, earlier: &Global, problem: &str) -> Diagnostic {
    codes::CONFLICTING_DECLARATION
        .at(name.span, format!("'{}' {problem}", name.symbol))
        .label(earlier.span, "the earlier declaration")
}
