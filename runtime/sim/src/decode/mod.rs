//! Turns a parsed module into a [`Program`], and places its variables in device memory.
//!
//! Every instruction is decoded here, once, so a module that loads has nothing the simulator lacks.

mod access;
mod bits;
mod collective;
mod compare;
mod control;
mod convert;
mod external;
mod float;
mod flow;
mod function;
mod instruction;
mod integer;
mod kernel;
mod moves;
mod names;
mod registers;
mod rounding;

use rustc_hash::FxHashMap;

use crate::memory::Memory;
use crate::memory::address::Window;
use crate::program::{Program, Row, SharedVariable};
use crate::ptx::{self, Initial, Operand, Space, Type};
use crate::{Error, Global, SHAPE};
pub use kernel::Entry;

/// The constant that marks code for an AMD GPU, and gives its wave size.
const WAVE_SIZE_SYMBOL: &str = "__amdgcn_wavefront_size";
/// How the names of the compiler's embedded sources start.
const RUNTIME_FOLDER: &str = "<ompcc>/";

#[derive(Default)]
pub struct Decoded {
    pub program: Program,
    pub entries: Vec<Entry>,
    pub globals: FxHashMap<String, Global>,
}

/// After a failure too, `decoded.globals` lists the memory that was taken.
pub fn decode(
    module: &ptx::Module,
    memory: &mut Memory,
    decoded: &mut Decoded,
) -> Result<(), Error> {
    let mut linker = Linker::new(module, &mut decoded.program)?;
    let functions = linker.declare_functions(module);
    for variable in &module.variables {
        linker.declare_variable(variable, memory, &mut decoded.globals)?;
    }
    for variable in module.variables.iter().filter(|it| !it.initial.is_empty()) {
        linker.initialise(variable, memory)?;
    }
    for function in &functions {
        function::decode(&mut linker, function)?;
    }
    decoded.entries = kernel::entries(&linker, &functions);
    Ok(())
}

/// What a name means throughout a module.
#[derive(Clone, Copy)]
enum Symbol {
    Global(Global),
    Shared(usize),
    Function { index: usize, is_external: bool },
}

struct Linker<'a> {
    program: &'a mut Program,
    symbols: FxHashMap<&'a str, Symbol>,
    constants: FxHashMap<u64, Row>,
    /// From a `.file` number to its place in `program.files`, for the user's own files.
    user_files: FxHashMap<u64, u32>,
    /// For each function decoded so far, what it calls.
    calls: Vec<Calls>,
    /// The functions that an indirect call might reach.
    address_taken: Vec<usize>,
}

#[derive(Default)]
struct Calls {
    direct: Vec<usize>,
    has_indirect: bool,
}

impl<'a> Linker<'a> {
    fn new(module: &ptx::Module, program: &'a mut Program) -> Result<Self, Error> {
        let marker = module.variables.iter().find(|it| it.name == WAVE_SIZE_SYMBOL);
        program.is_lock_step = marker.is_some();
        program.warp_size = marker.map_or(Ok(SHAPE.warp_size as usize), wave_size)?;
        let mut user_files = FxHashMap::default();
        for (number, name) in module.files.iter().filter(|it| !it.1.contains(RUNTIME_FOLDER)) {
            user_files.insert(*number, program.files.len() as u32);
            program.files.push(name.trim_prefix("./").to_owned());
        }
        Ok(Self {
            program,
            symbols: FxHashMap::default(),
            constants: FxHashMap::default(),
            user_files,
            calls: Vec::new(),
            address_taken: Vec::new(),
        })
    }

    /// Numbers the functions that have a body, and those that only have a declaration.
    fn declare_functions(&mut self, module: &'a ptx::Module) -> Vec<&'a ptx::Function<'a>> {
        let (defined, declared): (Vec<_>, Vec<_>) =
            module.functions.iter().partition(|function| function.body.is_some());
        let mut functions = Vec::new();
        self.number(defined, &mut functions);
        for (alias, original) in &module.aliases {
            if let Some(&symbol) = self.symbols.get(original) {
                self.symbols.insert(alias, symbol);
            }
        }
        self.number(declared, &mut functions);
        functions
    }

    fn number(&mut self, new: Vec<&'a ptx::Function>, all: &mut Vec<&'a ptx::Function<'a>>) {
        for function in new {
            self.symbols.entry(function.name).or_insert_with(|| {
                all.push(function);
                Symbol::Function { index: all.len() - 1, is_external: function.body.is_none() }
            });
        }
    }

    fn declare_variable(
        &mut self,
        variable: &'a ptx::Variable,
        memory: &mut Memory,
        globals: &mut FxHashMap<String, Global>,
    ) -> Result<(), Error> {
        let symbol = if variable.space == Space::Shared {
            self.add_shared(variable)
        } else if variable.is_external {
            return Ok(());
        } else if globals.contains_key(variable.name) {
            return Err(invalid(variable, "is defined twice"));
        } else {
            let allocation = memory.allocate_zeroed(variable.bytes)?;
            allocation.is_constant = variable.space == Space::Constant;
            allocation.name = Some(variable.name.to_owned());
            allocation.addresses = address_offsets(variable);
            let global = Global { address: allocation.start, bytes: variable.bytes };
            globals.insert(variable.name.to_owned(), global);
            Symbol::Global(global)
        };
        self.symbols.insert(variable.name, symbol);
        Ok(())
    }

    fn add_shared(&mut self, variable: &ptx::Variable) -> Symbol {
        self.program.shared_variables.push(SharedVariable {
            name: variable.name.to_owned(),
            bytes: (!variable.is_external).then_some(variable.bytes),
            alignment: variable.alignment,
        });
        Symbol::Shared(self.program.shared_variables.len() - 1)
    }

    fn initialise(&mut self, variable: &ptx::Variable, memory: &Memory) -> Result<(), Error> {
        let Some(&Symbol::Global(global)) = self.symbols.get(variable.name) else {
            return Err(invalid(variable, "cannot have an initialiser"));
        };
        let mut bytes = Vec::new();
        for initial in &variable.initial {
            let value = self.initial_value(initial, variable.element);
            let value = value.ok_or_else(|| invalid(variable, "starts as an unknown address"))?;
            bytes.extend(&u128::from(value).to_le_bytes()[..variable.element.bytes() as usize]);
        }
        memory.range(global.address, bytes.len() as u64)?.write(&bytes);
        Ok(())
    }

    fn initial_value(&mut self, initial: &Initial, ty: Type) -> Option<u64> {
        let value = match initial.value {
            Operand::Offset(name, offset) => {
                self.fixed_address(*self.symbols.get(name)?)?.wrapping_add(offset)
            }
            ref literal => literal.literal(ty)?,
        };
        let mask = initial.byte_mask.unwrap_or(u64::MAX);
        (value & mask).checked_shr(mask.trailing_zeros())
    }

    /// An address that is the same in every launch.
    fn fixed_address(&mut self, symbol: Symbol) -> Option<u64> {
        match symbol {
            Symbol::Global(global) => Some(global.address),
            Symbol::Shared(_) => None,
            Symbol::Function { index, .. } => {
                self.address_taken.push(index);
                Some(Window::Function.start() + index as u64)
            }
        }
    }

    fn constant(&mut self, value: u64) -> Row {
        *self.constants.entry(value).or_insert_with(|| {
            let start = self.program.constants.len();
            self.program.constants.resize(start + self.program.warp_size, value);
            Row { start: start as u32, is_constant: true }
        })
    }
}

fn address_offsets(variable: &ptx::Variable) -> Vec<u64> {
    let starts_address = |initial: &Initial| {
        matches!((&initial.value, initial.byte_mask), (Operand::Offset(..), None | Some(0xff)))
    };
    let offsets = (0..).step_by(variable.element.bytes() as usize).zip(&variable.initial);
    offsets.filter(|(_, initial)| starts_address(initial)).map(|(offset, _)| offset).collect()
}

fn wave_size(marker: &ptx::Variable) -> Result<usize, Error> {
    match marker.initial.first().map(|initial| &initial.value) {
        Some(&Operand::Integer(size @ (32 | 64))) => Ok(size as usize),
        _ => Err(invalid(marker, "must be 32 or 64")),
    }
}

fn invalid(variable: &ptx::Variable, problem: &str) -> Error {
    Error::InvalidPtx { line: variable.line, message: format!("'{}' {problem}", variable.name) }
}
