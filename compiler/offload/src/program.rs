//! The whole device program, which takes functions from the library as they are named.

use crate::analysis::address_taken;
use crate::clean::{Facts, simplify};
use crate::{Library, Options, codes, runtime};
use indexmap::IndexSet;
use ompcc_ir::*;
use ompcc_source::{Diagnostic, Span, Symbol, closest_name};
use rustc_hash::{FxBuildHasher, FxHashSet};

pub type Symbols = IndexSet<Symbol, FxBuildHasher>;

pub struct Program<'a> {
    pub module: Module,
    pub options: &'a Options,
    library: &'a dyn Library,
    /// What has been through [`Program::load`].
    loaded: FxHashSet<Symbol>,
    /// The user's `static` names, which the library must not see.
    private: FxHashSet<Symbol>,
}

impl<'a> Program<'a> {
    pub fn new(module: Module, library: &'a dyn Library, options: &'a Options) -> Program<'a> {
        let functions = module.functions.values().map(|it| (it.name, it.linkage));
        let globals =
            module.globals.values().filter(|it| !it.host_visible).map(|it| (it.name, it.linkage));
        let private = functions
            .chain(globals)
            .filter(|it| it.1 == Linkage::Internal)
            .map(|it| it.0)
            .collect();
        Program { module, options, library, loaded: FxHashSet::default(), private }
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts { options: self.options, module: &self.module, environment: None }
    }

    /// Makes sure that `name` is in the module, with the target's grid values folded into it.
    pub fn load(&mut self, name: Symbol) {
        if !self.loaded.insert(name) {
            return;
        }
        if !self.module.defines(name) {
            self.take_from_library(name);
        }
        if self.module.functions.contains_key(&name) {
            self.edit(name, |program, function| simplify(function, &program.facts()));
        }
    }

    fn take_from_library(&mut self, name: Symbol) {
        let Some(mut definition) = self.library.definition(name) else { return };
        // A user's `static` function may share its name with one that the library calls.
        let mut hidden = vec![];
        for function in definition.functions.values() {
            each_reference(function, &mut |name, _| hidden.extend(self.private.get(&name)));
        }
        for name in hidden {
            self.private.remove(&name);
            let alias = self.module.unused_name(name.as_str());
            self.module.rename(|it| if it == name { alias } else { it });
            self.loaded.remove(&name);
        }
        definition.functions.retain(|name, _| !self.module.defines(*name));
        definition.globals.retain(|name, _| !self.module.defines(*name));
        self.module.functions.extend(definition.functions);
        self.module.globals.extend(definition.globals);
    }

    /// Lends out a function for changes that need the rest of the program too. It looks empty meanwhile.
    pub fn edit<T>(&mut self, name: Symbol, edit: impl FnOnce(&mut Self, &mut Function) -> T) -> T {
        let place = &mut self.module.functions[&name];
        let mut function = std::mem::replace(place, Function::new(name, place.linkage, place.span));
        let result = edit(self, &mut function);
        if cfg!(debug_assertions) {
            verify_function(&function)
                .unwrap_or_else(|violation| panic!("invalid IR {violation}\n{function}"));
        }
        self.module.functions[&name] = function;
        result
    }

    /// Adds a function under its name, or under that name with a suffix.
    pub fn add_function(&mut self, mut function: Function) -> Operand {
        function.name = self.module.unused_name(function.name.as_str());
        let name = function.name;
        self.module.add_function(function);
        Operand::Symbol(name)
    }

    /// Adds zeroed or, if shared, uninitialised storage.
    pub fn add_storage(
        &mut self,
        wanted: &str,
        space: Space,
        size: u64,
        align: u32,
        span: Span,
    ) -> Symbol {
        let name = self.module.unused_name(wanted);
        let (linkage, initializer) = (Linkage::Internal, Initializer::Zero);
        self.module.add_global(Global {
            name,
            linkage,
            host_visible: false,
            space,
            size,
            align,
            initializer,
            span,
        });
        name
    }

    /// Storage that all kernels use in turn, which takes the shape of the largest use.
    pub fn grow_storage(
        &mut self,
        name: &str,
        space: Space,
        size: u64,
        initializer: Initializer,
        span: Span,
    ) -> Operand {
        if !self.module.defines(name.into()) {
            self.add_storage(name, space, 0, runtime::ALLOCATION_ALIGN, span);
        }
        let global = &mut self.module.globals[&Symbol::from(name)];
        if size > global.size {
            (global.size, global.initializer) = (size, initializer);
        }
        Operand::Symbol(global.name)
    }

    pub fn kernel_names(&self) -> Vec<Symbol> {
        self.module.kernels().map(|kernel| kernel.name).collect()
    }

    /// `roots` and everything that they name, in the order found.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Symbol>) -> Symbols {
        let mut found: Symbols = roots.into_iter().collect();
        let mut next = 0;
        while let Some(name) = found.get_index(next).copied() {
            self.each_reference_of(name, &mut |name, _| _ = found.insert(name));
            next += 1;
        }
        found
    }

    /// All that a kernel may use. Through a pointer it may call a function whose address another kernel or the host took.
    pub fn reachable_with_pointers(&self, kernel: Symbol) -> Symbols {
        let found = self.reachable([kernel]);
        if !self.calls_pointer(&found) {
            return found;
        }
        let mut pointed_to: Vec<_> = address_taken(&self.module).into_iter().collect();
        pointed_to.sort_by_key(|name| self.module.functions.get_index_of(name));
        self.reachable(found.into_iter().chain(pointed_to))
    }

    pub fn calls_pointer(&self, functions: &Symbols) -> bool {
        let is_indirect =
            |op: &Op| matches!(op.kind, OpKind::Call { callee: Operand::Value(_), .. });
        functions
            .iter()
            .filter_map(|name| self.module.functions.get(name))
            .any(|function| function.body.find_op(&is_indirect).is_some())
    }

    fn each_reference_of(&self, name: Symbol, visit: &mut dyn FnMut(Symbol, Span)) {
        if let Some(function) = self.module.functions.get(&name) {
            each_reference(function, visit);
        } else if let Some(global) = self.module.globals.get(&name) {
            global.initializer.symbols().into_iter().for_each(|name| visit(name, global.span));
        }
    }

    /// Loads all that the kernels and the host can reach, and drops the rest.
    pub fn link(&mut self) {
        // Hiding a user's `static` name changes what has been found so far.
        let found = loop {
            let private = self.private.len();
            let found = self.load_reachable();
            if self.private.len() == private {
                break found;
            }
        };
        self.module.functions.retain(|name, _| found.contains(name));
        self.module.globals.retain(|name, _| found.contains(name));
        self.loaded.retain(|name| found.contains(name));
        self.private.retain(|name| found.contains(name));
    }

    fn load_reachable(&mut self) -> Symbols {
        let shown = self
            .module
            .globals
            .values()
            .filter(|global| global.host_visible)
            .map(|global| global.name);
        let mut found: Symbols = self.kernel_names().into_iter().chain(shown).collect();
        let mut next = 0;
        while let Some(name) = found.get_index(next).copied() {
            self.load(name);
            self.each_reference_of(name, &mut |name, _| _ = found.insert(name));
            next += 1;
        }
        found
    }

    /// The errors of a linked program: what is missing, and what no GPU can run.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let mut faults = vec![];
        let mut missing = FxHashSet::default();
        for name in self.module.functions.keys().chain(self.module.globals.keys()) {
            self.each_reference_of(*name, &mut |name, span| {
                if !self.module.defines(name)
                    && !name.as_str().starts_with(DRIVER_PREFIX)
                    && !self.library.provides(name)
                    && !crate::instrument::is_marker(name)
                    && missing.insert(name)
                {
                    faults.push(undefined(name, span, self.library));
                }
            });
        }
        for function in self.module.functions.values() {
            function.body.each_op(&mut |op| faults.extend(self.fault_of(function, op)));
        }
        faults.dedup();
        faults
    }

    fn fault_of(&self, caller: &Function, op: &Op) -> Option<Diagnostic> {
        match &op.kind {
            OpKind::Refused(diagnostic) => Some((**diagnostic).clone()),
            OpKind::Call { arguments, .. } => {
                let callee = self.module.functions.get(&op.callee()?)?;
                let refused =
                    callee.body.find_op(&|op| matches!(op.kind, OpKind::Refused(_))).is_some();
                (!callee.accepts(caller, arguments, op.result) && !refused)
                    .then(|| mismatched(callee, op.span))
            }
            _ => None,
        }
    }
}

pub fn each_reference(function: &Function, visit: &mut dyn FnMut(Symbol, Span)) {
    function.body.each_region(&mut |region| {
        for block in &region.blocks {
            for op in &block.ops {
                op.each_operand(&mut |operand| {
                    operand.as_symbol().into_iter().for_each(|name| visit(name, op.span))
                });
            }
            block
                .exit
                .operand()
                .and_then(Operand::as_symbol)
                .into_iter()
                .for_each(|name| visit(name, block.exit_span));
        }
    });
}

fn undefined(name: Symbol, span: Span, library: &dyn Library) -> Diagnostic {
    // A short name, such as `fopen`, is more often another function than a slip.
    let similar = closest_name(name.as_str(), library.names()).filter(|it| it.len() >= 8);
    let hint = similar.map(|it| format!("; did you mean '{it}'?")).unwrap_or_default();
    codes::UNDEFINED_SYMBOL
        .at(span, format!("'{name}' has no definition for the device"))
        .label(span, format!("device code uses it here{hint}"))
        .note("a target region can use what this file defines, the device library, and what other files mark 'declare target'")
        .help(format!("define '{name}' in this file, or between '#pragma omp declare target' and '#pragma omp end declare target' in one that is linked with it"))
}

fn mismatched(callee: &Function, span: Span) -> Diagnostic {
    let name = callee.name;
    let diagnostic = codes::MISMATCHED_CALL
        .at(span, format!("this call of '{name}' does not match its definition"))
        .note("on a GPU, a call's arguments and result must have exactly the types that the function is defined with")
        .help(format!("declare '{name}' with its full prototype before the call"));
    if callee.span.is_embedded() {
        diagnostic
    } else {
        diagnostic.label(callee.span, "defined here")
    }
}
