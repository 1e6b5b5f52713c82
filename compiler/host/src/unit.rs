//! The file as a whole: the runtime's declarations, each top-level item, and a constructor that
//! registers the unit.

use crate::Rewritten;
use crate::offload::is_atomic;
use crate::rewriter::Rewriter;
use ompcc_abi::bundle::unit_symbol;
use ompcc_abi::entry::{self, requires, symbol};
use ompcc_sema::openmp::{DeviceSymbolKind, DeviceType};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{ClauseKind, Declaration, FunctionDefinition, Item, ItemKind};
use ompcc_syntax::quote;
use std::collections::{HashMap, HashSet};

/// The OpenMP routines that generated code calls, under names that no declaration can clash with.
const ROUTINES: &str = "\
    int __ompcc_default_device(void) __asm__(\"omp_get_default_device\"); \
    void __ompcc_set_default_device(int) __asm__(\"omp_set_default_device\"); \
    int __ompcc_device_count(void) __asm__(\"omp_get_num_devices\"); \
    void *__ompcc_mapped_pointer(const volatile void *, int) __asm__(\"omp_get_mapped_ptr\");";

impl<'a> Rewriter<'a> {
    pub fn unit(mut self) -> Rewritten {
        let input = self.input;
        let uses_device = !input.device_variables.is_empty()
            || self.requirements() != 0
            || input.file.openmp.device_symbols.values().any(|symbol| symbol.is_indirect)
            || input.functions.iter().any(|function| !function.offloads().is_empty());
        let Some(span) = input.tokens.last().map(|token| token.span) else {
            return Rewritten { text: String::new(), diagnostics: Vec::new(), uses_device: false };
        };
        self.printer.move_to(span);
        self.emit(span, ROUTINES);
        if uses_device {
            let hidden = "__attribute__((__visibility__(\"hidden\")))";
            let record =
                format!("void __ompcc_unit(void) __asm__(\"{}\")", unit_symbol(input.unit_id));
            self.emit(span, &format!("{} {record} {hidden};", entry::prototypes()));
        }
        self.align_globals();
        self.items();
        if uses_device {
            self.registration(span);
        }
        Rewritten { text: self.printer.finish(), diagnostics: self.diagnostics, uses_device }
    }

    fn items(&mut self) {
        let mut functions = HashMap::new();
        functions
            .extend(self.input.functions.iter().map(|it| ((it.name, it.span.start.line), *it)));
        let (mut copied, mut marked) = (0, HashSet::new());
        for item in &self.input.unit.items {
            if !self.variants.is_eliding() {
                self.copy(copied..item.tokens.start);
            }
            (self.origin, copied) = (item.tokens.start, item.tokens.end);
            match &item.kind {
                ItemKind::Directive(directive) => self.declarative_directive(directive),
                _ if self.variants.is_eliding() => {}
                ItemKind::StaticAssert(_) => self.copy(item.tokens.clone()),
                ItemKind::Declaration(declaration) => {
                    self.copy(item.tokens.clone());
                    self.variants.declare(declaration.declarators.first().map(|it| &it.declarator));
                    self.mark_device_variables(declaration, &mut marked);
                }
                ItemKind::Function(function) => {
                    let checked =
                        functions.get(&(function.name.symbol, function.name.span.start.line));
                    let offloads = checked.into_iter().flat_map(|checked| checked.offloads());
                    self.offloads = offloads.map(|(offload, _)| offload).collect();
                    self.offloads.sort_by_key(|offload| offload.tokens.start);
                    self.function(item, function);
                    self.offloads.clear();
                }
            }
        }
        self.copy(copied..self.input.tokens.len());
    }

    fn function(&mut self, item: &Item, function: &'a FunctionDefinition) {
        self.function_origin = self.origin;
        let body = self.locate(function.body.tokens);
        let (span, is_unoptimized) = (function.name.span, self.has_fragile_reduction(function));
        if is_unoptimized {
            self.any_pragma(span, "GCC push_options");
            self.any_pragma(span, "GCC optimize(\"O0\")");
        }
        self.variants.declare(Some(&function.declarator));
        self.function_head(item.tokens.start..body.start, function);
        if function.has_directives || !self.variants.is_empty() {
            self.statement(&function.body);
        } else {
            self.copy(body.clone());
        }
        self.copy(body.end..item.tokens.end);
        if is_unoptimized {
            self.any_pragma(span, "GCC pop_options");
        }
    }

    /// Without this, the host version of a region would get a private copy of such a variable.
    fn mark_device_variables(&mut self, declaration: &Declaration, marked: &mut HashSet<Symbol>) {
        let file = self.input.file;
        if file.openmp.device_symbols.is_empty() {
            return;
        }
        for name in declaration.declarators.iter().filter_map(|it| it.declarator.name) {
            let symbol = file.openmp.device_symbols.get(&name.symbol);
            let is_on_device = symbol.is_some_and(|it| it.device_type != DeviceType::Host);
            let is_mappable = file.global(name.symbol).is_some_and(|it| {
                !it.ty.is_function() && !is_atomic(&it.ty) && !self.may_lack_size(it)
            });
            if is_on_device && is_mappable && marked.insert(name.symbol) {
                self.pragma(name.span, &format!("declare target to({})", name.symbol));
            }
        }
    }

    fn registration(&mut self, span: Span) {
        let file = self.input.file;
        let register = |kind: u32, name: &str, object: Symbol| {
            let name = quote(name);
            format!("__ompcc_register_symbol(__ompcc_unit, {kind}, {name}, (void *)&{object});")
        };
        let mut calls = format!("__ompcc_register_unit(__ompcc_unit, {});", self.requirements());
        for &name in self.input.device_variables {
            let Some(global) = file.global(name) else { continue };
            let declared = file.openmp.device_symbols.get(&name);
            let kind = match declared.map(|it| (it.kind, it.device_type)) {
                Some((DeviceSymbolKind::Local, _) | (_, DeviceType::NoHost)) => continue,
                Some((DeviceSymbolKind::Link, _)) => symbol::LINK,
                Some((DeviceSymbolKind::Enter, _)) | None => symbol::ENTER,
            };
            calls += &register(kind, global.attributes.link_name.unwrap_or(name).as_str(), name);
        }
        for (&name, declared) in &file.openmp.device_symbols {
            if declared.is_indirect && file.global(name).is_some_and(|it| it.definition.is_some()) {
                let variable = symbol::host_address_of(name.as_str());
                calls += &register(symbol::HOST_ADDRESS, &variable, name);
            }
        }
        // The priority puts it before the program's own constructors, which may use a device.
        let head = "__attribute__((__constructor__(101))) static void __ompcc_register(void)";
        self.emit(span, &format!("{head} {{ {calls} }}"));
    }

    fn requirements(&self) -> u32 {
        let bit = |clause: &ClauseKind| match clause {
            ClauseKind::UnifiedSharedMemory | ClauseKind::SelfMaps => {
                requires::UNIFIED_SHARED_MEMORY
            }
            ClauseKind::UnifiedAddress => requires::UNIFIED_ADDRESS,
            ClauseKind::ReverseOffload => requires::REVERSE_OFFLOAD,
            _ => 0,
        };
        self.input.file.openmp.requirements.iter().map(bit).fold(0, |all, bit| all | bit)
    }
}
