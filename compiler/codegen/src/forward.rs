//! Globals whose initial values hold each other's addresses, or their own.
//!
//! PTX wants a variable declared before its address is taken, and LLVM's back end gives up on a
//! cycle. So the address that closes one names a declaration, `x$forward`. In PTX that becomes an
//! `.extern` declaration of `x` itself; every other output has it replaced by `x` beforehand.

use crate::{
    Result,
    llvm::{self, Machine},
    target::GLOBAL_SPACE,
};
use inkwell::{
    module::{Linkage, Module},
    targets::FileType,
    types::BasicTypeEnum,
    values::GlobalValue,
};
use ompcc_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

const SUFFIX: &str = "$forward";

/// The references that close cycles: the back edges of a depth-first search.
#[derive(Default)]
pub struct Cycles {
    holders_by_target: FxHashMap<Symbol, FxHashSet<Symbol>>,
}

impl Cycles {
    pub fn of(module: &ompcc_ir::Module) -> Cycles {
        let mut cycles = Cycles::default();
        let (mut seen, mut path) = (FxHashSet::default(), FxHashSet::default());
        let mut stack: Vec<_> = module.globals.keys().map(|name| (*name, false)).collect();
        while let Some((name, finished)) = stack.pop() {
            if finished {
                path.remove(&name);
            } else if let Some(global) = module.globals.get(&name).filter(|_| seen.insert(name)) {
                path.insert(name);
                stack.push((name, true));
                for target in global.initializer.symbols() {
                    if path.contains(&target) {
                        cycles.holders_by_target.entry(target).or_default().insert(name);
                    }
                    stack.push((target, false));
                }
            }
        }
        cycles
    }

    pub fn needs_forward(&self, target: Symbol) -> bool {
        self.holders_by_target.contains_key(&target)
    }

    pub fn closes(&self, holder: Symbol, target: Symbol) -> bool {
        self.holders_by_target.get(&target).is_some_and(|holders| holders.contains(&holder))
    }
}

/// Declares the stand-in for `global`, and exports it, as ptxas requires of what is declared twice.
pub fn declare<'ctx>(
    module: &Module<'ctx>,
    global: GlobalValue<'ctx>,
    number: usize,
) -> GlobalValue<'ctx> {
    if global.get_linkage() == Linkage::Internal {
        // LLVM makes only internal names fit for PTX.
        let name = name_of(global).replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        global.set_name(&format!("{name}${number}"));
        global.set_linkage(Linkage::External);
    }
    let ty: BasicTypeEnum = module.get_context().i8_type().into();
    module.add_global(ty, Some(GLOBAL_SPACE.into()), &(name_of(global) + SUFFIX))
}

/// Replaces each stand-in by its global.
pub fn resolved<'a, 'ctx>(module: &'a Module<'ctx>) -> &'a Module<'ctx> {
    for (stand_in, name) in stand_ins(module) {
        if let Some(global) = module.get_global(&name) {
            llvm::replace_global(stand_in, global);
        }
    }
    module
}

/// Compiles to PTX, where each stand-in's declaration becomes that of its global.
pub fn ptx<'ctx>(machine: &Machine<'ctx>, module: &Module<'ctx>) -> Result<Vec<u8>> {
    let has_cycles = !stand_ins(module).is_empty();
    let ptx = machine.compile(module, FileType::Assembly)?;
    if !has_cycles {
        return Ok(ptx);
    }
    let ptx = String::from_utf8(ptx)?;
    let definitions = ptx.lines().filter_map(|line| variable(line.strip_prefix(".visible ")?));
    let declarations: FxHashMap<_, _> = definitions.collect();
    let lines = ptx.lines().map(|line| {
        let stand_in = line.strip_prefix(".extern ").and_then(variable);
        match stand_in.and_then(|(name, _)| declarations.get(name.strip_suffix(SUFFIX)?)) {
            Some(declaration) => format!(".extern {declaration};\n"),
            None => line.replace(&format!("{SUFFIX})"), ")") + "\n",
        }
    });
    Ok(lines.collect::<String>().into())
}

/// `x` and `.global .u64 x[2]`, of `.global .u64 x[2] = {1, 2};`.
fn variable(line: &str) -> Option<(&str, &str)> {
    let declaration = line.split(['=', ';']).next()?.trim_end();
    Some((declaration.rsplit(' ').next()?.split('[').next()?, declaration))
}

fn stand_ins<'ctx>(module: &Module<'ctx>) -> Vec<(GlobalValue<'ctx>, String)> {
    let declarations = module.get_globals().filter(|global| global.is_declaration());
    declarations.filter_map(|it| Some((it, name_of(it).strip_suffix(SUFFIX)?.into()))).collect()
}

fn name_of(global: GlobalValue) -> String {
    global.get_name().to_string_lossy().into_owned()
}
