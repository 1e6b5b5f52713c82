//! Decodes one function: its frame, its statements, and then its branches and registers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::{Decoding, Problem};
use super::names::Binding;
use super::{Calls, Linker, flow, kernel, registers};
use crate::Error;
use crate::formula::Formula;
use crate::machine::arguments::FIRST_ARGUMENT;
use crate::program::{self, Marker, Operation, Origin, Pc, Row, Special, Step};
use crate::ptx::{self, Operand, Space, Statement, Variable};

/// The label of the function's last step, the only one that returns or falls off the end.
pub const EPILOGUE: Pc = 0;
const MAX_DEFERRED: usize = 32;
const MAX_PARAMETER_BYTES: u64 = 1 << 20;

pub struct Decoder<'a, 'l> {
    pub linker: &'l mut Linker<'a>,
    pub is_kernel: bool,
    pub scopes: Vec<FxHashMap<&'a str, Binding<'a>>>,
    /// Until the function is complete, a step's targets are indices into this.
    labels: Vec<Pc>,
    steps: Vec<Step>,
    origins: Vec<Origin>,
    origin: Origin,
    /// The line of a marker whose access is still to come.
    announced: Option<(u32, u32)>,
    /// The instructions that no step stands for yet.
    uncounted: u32,
    /// Copies to a call's parameters that are put off, since the call can usually read their sources.
    deferred: Vec<(Row, Row)>,
    register_count: u32,
    pub carry: Row,
    pub calls: Calls,
    local_bytes: u64,
    pub survey: Survey<'a>,
}

/// What must be known about a body before its first statement is decoded.
#[derive(Default)]
pub struct Survey<'a> {
    locals: Vec<&'a Variable<'a>>,
    /// The names that `mov` or `cvta` reads, and so the parameters whose address is taken.
    moved: FxHashSet<&'a str>,
    has_alloca: bool,
    /// The addresses of compare-and-swaps.
    pub swapped: FxHashSet<&'a Operand<'a>>,
}

pub fn decode<'a>(linker: &mut Linker<'a>, function: &'a ptx::Function<'a>) -> Result<(), Error> {
    let mut decoder = Decoder::new(linker, function);
    let in_heading = |problem: Problem| problem.at(function.line, function.name);
    let results = decoder.declare_all(&function.results).map_err(in_heading)?;
    let parameters = decoder.declare_parameters(function).map_err(in_heading)?;
    decoder.carry = decoder.temporary();
    let stack_top = decoder.prologue(function).map_err(in_heading)?;
    match &function.body {
        Some(body) => decoder.block(body)?,
        None => decoder.external(function.name, &results, &parameters).map_err(in_heading)?,
    }
    decoder.place(EPILOGUE);
    if let Some(top) = stack_top {
        decoder.emit(Operation::RestoreStack, &[], &[top]);
    }
    decoder.emit(if function.is_kernel { Operation::Exit } else { Operation::Return }, &[], &[]);
    decoder.finish(function.name, results.len(), parameters.len());
    Ok(())
}

impl<'a, 'l> Decoder<'a, 'l> {
    fn new(linker: &'l mut Linker<'a>, function: &'a ptx::Function<'a>) -> Self {
        let mut survey = Survey::default();
        survey.visit(function.body.as_deref().unwrap_or_default());
        let index = linker.program.functions.len() as u32;
        Self {
            carry: linker.constant(0),
            linker,
            is_kernel: function.is_kernel,
            scopes: vec![FxHashMap::default()],
            labels: vec![0],
            steps: Vec::new(),
            origins: Vec::new(),
            origin: Origin { function: index, ptx_line: function.line, source: None },
            announced: None,
            uncounted: 0,
            deferred: Vec::new(),
            register_count: 0,
            calls: Calls::default(),
            local_bytes: 0,
            survey,
        }
    }

    pub fn emit(&mut self, operation: Operation, results: &[Row], sources: &[Row]) {
        let is_needed = |(parameter, value): &(Row, Row)| {
            results.contains(value) || results.contains(parameter) || sources.contains(parameter)
        };
        let goes_on =
            matches!(operation, Operation::Compute(_) | Operation::Read(_) | Operation::Load(_));
        if !goes_on || self.deferred.iter().any(is_needed) {
            self.make_deferred_copies();
        }
        self.follow_announcement(&operation);
        let instructions = std::mem::take(&mut self.uncounted);
        self.steps.push(Step {
            operation,
            results: results.into(),
            sources: sources.into(),
            instructions,
        });
        self.origins.push(self.origin);
    }

    /// LLVM may give an access the line of its neighbour, but never moves it away from its marker.
    fn follow_announcement(&mut self, operation: &Operation) {
        match operation {
            Operation::Marker(Marker::Read | Marker::Copy | Marker::Write) => {
                self.announced = self.origin.source
            }
            Operation::Load(_) | Operation::Store(_) | Operation::Atomic(..) => {
                self.origin.source = self.announced.take().or(self.origin.source)
            }
            Operation::Compute(_) | Operation::Read(_) | Operation::Marker(_) => {}
            _ => self.announced = None,
        }
    }

    pub fn compute(&mut self, result: Row, formula: Formula, sources: &[Row]) {
        let mut padded = [self.constant(0); 3];
        padded[..sources.len()].copy_from_slice(sources);
        self.emit(Operation::Compute(formula), &[result], &padded);
    }

    /// Computes into a new temporary.
    pub fn derive(&mut self, formula: Formula, sources: &[Row]) -> Row {
        let result = self.temporary();
        self.compute(result, formula, sources);
        result
    }

    pub fn copy(&mut self, result: Row, source: Row) {
        self.compute(result, Formula::copy(), &[source]);
    }

    /// Sets a whole row of a parameter.
    pub fn pass(&mut self, parameter: Row, value: Row) {
        if self.deferred.len() == MAX_DEFERRED || self.deferred.iter().any(|it| it.0 == parameter) {
            self.make_deferred_copies();
        }
        self.deferred.push((parameter, value));
    }

    /// Where a call finds the value of a parameter's row, which nothing reads after the call.
    pub fn passed(&mut self, parameter: Row) -> Row {
        self.deferred.extract_if(.., |it| it.0 == parameter).next().map_or(parameter, |it| it.1)
    }

    fn make_deferred_copies(&mut self) {
        std::mem::take(&mut self.deferred)
            .into_iter()
            .for_each(|(parameter, value)| self.copy(parameter, value));
    }

    pub fn read(&mut self, special: Special) -> Row {
        let result = self.temporary();
        self.emit(Operation::Read(special), &[result], &[]);
        result
    }

    pub fn constant(&mut self, value: u64) -> Row {
        self.linker.constant(value)
    }

    pub fn temporary(&mut self) -> Row {
        self.temporaries(1)
    }

    /// The first of `count` virtual registers with consecutive numbers.
    pub fn temporaries(&mut self, count: u32) -> Row {
        self.register_count += count;
        Row { start: self.register_count - count, is_constant: false }
    }

    pub fn new_label(&mut self) -> Pc {
        self.labels.push(0);
        self.labels.len() as Pc - 1
    }

    pub fn place(&mut self, label: Pc) {
        self.make_deferred_copies();
        self.labels[label as usize] = self.steps.len() as Pc;
    }

    fn declare_parameters(&mut self, function: &'a ptx::Function) -> Decoding<Vec<Row>> {
        if !function.is_kernel {
            return self.declare_all(&function.parameters);
        }
        for (variable, place) in
            function.parameters.iter().zip(kernel::lay_out_parameters(function))
        {
            let address = FIRST_ARGUMENT + place.offset as u64;
            if place.offset as u64 + variable.bytes > MAX_PARAMETER_BYTES {
                return Err(Problem::invalid(variable.name, "is too large"));
            }
            self.bind(variable.name, Binding::Argument { address, bytes: variable.bytes });
        }
        Ok(Vec::new())
    }

    fn declare_all(&mut self, variables: &'a [Variable]) -> Decoding<Vec<Row>> {
        let first = self.register_count;
        variables.iter().try_for_each(|variable| self.declare(variable))?;
        Ok((first..self.register_count).map(|start| Row { start, is_constant: false }).collect())
    }

    fn declare(&mut self, variable: &'a Variable) -> Decoding {
        let bytes = variable.bytes;
        let binding = match (variable.space, variable.family_size) {
            (Space::Local, _) => return Ok(()),
            (Space::Shared, _) => Binding::Symbol(self.linker.add_shared(variable)),
            (Space::Register, _) if bytes != variable.element.bytes() => {
                return Err(Problem::Unsupported);
            }
            (Space::Register, Some(size)) => Binding::Family { size, bytes },
            (Space::Register, None) => Binding::Register { first: self.cells(bytes), bytes },
            (Space::Parameter, _) if bytes <= MAX_PARAMETER_BYTES => {
                Binding::Parameter { first: self.cells(bytes), bytes }
            }
            (Space::Parameter | Space::Generic | Space::Global | Space::Constant, _) => {
                return Err(Problem::invalid(variable.name, "is too large or in the wrong space"));
            }
        };
        self.bind(variable.name, binding);
        Ok(())
    }

    pub fn cells(&mut self, bytes: u64) -> Row {
        self.temporaries(bytes.div_ceil(8) as u32)
    }

    /// Puts locals, and parameters whose address is taken, on the stack. Returns its old top.
    fn prologue(&mut self, function: &'a ptx::Function) -> Decoding<Option<Row>> {
        let is_spilled =
            |it: &&Variable| it.space == Space::Parameter && self.survey.moved.contains(it.name);
        let parameters = if function.is_kernel { &[] } else { &function.parameters[..] };
        let spilled: Vec<_> = parameters.iter().filter(is_spilled).collect();
        let locals = std::mem::take(&mut self.survey.locals);
        if spilled.is_empty() && locals.is_empty() && !self.survey.has_alloca {
            return Ok(None);
        }
        let top = self.read(Special::StackTop);
        for local in locals {
            self.move_to_stack(local);
        }
        for parameter in spilled {
            let cells = self.argument(&Operand::Name(parameter.name))?;
            let address = self.move_to_stack(parameter);
            self.spill(address, &cells);
        }
        Ok(Some(top))
    }

    fn move_to_stack(&mut self, variable: &'a Variable) -> Row {
        let (bytes, alignment) = (variable.bytes.next_multiple_of(8), variable.alignment.max(8));
        let (address, size) = (self.temporary(), self.constant(bytes));
        self.emit(Operation::Allocate { alignment }, &[address], &[size]);
        self.local_bytes += bytes + alignment - 8;
        self.bind(variable.name, Binding::Local(address));
        address
    }

    fn block(&mut self, statements: &'a [Statement]) -> Result<(), Error> {
        self.scopes.push(FxHashMap::default());
        for statement in statements {
            if let Statement::Label(name) = statement {
                let label = self.new_label();
                self.bind(name, Binding::Label(label));
            } else if let Statement::BranchTargets { name, labels } = statement {
                self.bind(name, Binding::BranchTargets(labels));
            }
        }
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.scopes.pop();
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<(), Error> {
        match statement {
            Statement::Block(statements) => self.block(statements)?,
            Statement::Variable(variable) => {
                self.declare(variable).map_err(|it| it.at(variable.line, variable.name))?
            }
            Statement::Label(name) => {
                let label = self.label(name).map_err(|it| it.at(self.origin.ptx_line, name))?;
                self.place(label);
            }
            Statement::BranchTargets { .. } | Statement::SourceLine { line: 0, .. } => {}
            Statement::SourceLine { file, line } => {
                let source = self.linker.user_files.get(file).map(|&file| (file, *line));
                self.origin.source = source.or(self.origin.source);
            }
            Statement::Instruction(instruction) => {
                self.origin.ptx_line = instruction.line;
                self.uncounted += 1;
                self.instruction(instruction)
                    .map_err(|it| it.at(instruction.line, instruction.opcode))?;
            }
        }
        Ok(())
    }

    fn finish(mut self, name: &str, result_rows: usize, parameter_rows: usize) {
        let program = &mut *self.linker.program;
        let start = program.steps.len() as Pc;
        let blocks = flow::resolve(&mut self.steps, &self.labels, start);
        let frame = registers::Frame {
            virtual_registers: self.register_count as usize,
            fixed_rows: result_rows + parameter_rows,
            row_cells: program.warp_size,
        };
        let frame_cells = registers::allocate(&mut self.steps, &blocks, frame);
        program.steps.append(&mut self.steps);
        program.origins.append(&mut self.origins);
        program.functions.push(program::Function {
            name: name.to_owned(),
            steps: start..program.steps.len() as Pc,
            result_rows,
            parameter_rows,
            frame_cells,
            local_bytes: self.local_bytes,
        });
        self.linker.calls.push(self.calls);
    }
}

impl<'a> Survey<'a> {
    fn visit(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            match statement {
                Statement::Block(statements) => self.visit(statements),
                Statement::Variable(variable) if variable.space == Space::Local => {
                    self.locals.push(variable)
                }
                Statement::Instruction(instruction) => self.note(instruction),
                _ => {}
            }
        }
    }

    fn note(&mut self, instruction: &'a ptx::Instruction) {
        let opcode = instruction.opcode;
        match (opcode.split('.').next(), instruction.operands.get(1)) {
            (Some("alloca"), _) => self.has_alloca = true,
            (Some("mov" | "cvta"), Some(Operand::Name(name) | Operand::Offset(name, _))) => {
                self.moved.insert(name);
            }
            (Some("atom"), Some(address)) if opcode.contains(".cas") => {
                self.swapped.insert(address);
            }
            _ => {}
        }
    }
}
