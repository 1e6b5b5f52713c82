//! Branches and calls (PTX ISA, section 9.7.12).

use super::Symbol;
use super::function::{Decoder, EPILOGUE};
use super::instruction::{Decoding, Instruction, Problem};
use super::names::Binding;
use crate::memory::address::Window;
use crate::program::{NOWHERE, Operation, Pc, Row};
use crate::ptx::{Operand, Type};

impl<'a> Decoder<'a, '_> {
    pub fn control(&mut self, it: &mut Instruction<'a>) -> Decoding {
        it.take("uni");
        let name = it.name;
        let operation = match name {
            "bra" => Operation::Jump(self.branch_target(it)?),
            "brx" if it.take("idx") => return self.switch(it),
            "ret" => Operation::Jump(EPILOGUE),
            "exit" => Operation::Exit,
            "trap" | "brkpt" => Operation::Trap,
            "nanosleep" if it.take("u32") => Operation::Sleep,
            _ => return Err(Problem::Unsupported),
        };
        self.emit(operation, &[], &[]);
        Ok(())
    }

    pub fn branch_target(&mut self, it: &mut Instruction<'a>) -> Decoding<Pc> {
        it.take("uni");
        let [Operand::Name(name)] = it.operands else { return Err(Problem::Operands) };
        self.label(name)
    }

    fn switch(&mut self, it: &Instruction<'a>) -> Decoding {
        let [index, Operand::Name(list)] = it.operands else { return Err(Problem::Operands) };
        let Some(Binding::BranchTargets(labels)) = self.look_up(list) else {
            return Err(Problem::invalid(list, "is not a list of branch targets"));
        };
        let targets = labels.iter().map(|name| self.label(name)).collect::<Decoding<_>>()?;
        let index = self.source(index, Type::U32)?;
        self.emit(Operation::Switch { targets, rejoin: NOWHERE }, &[], &[index]);
        Ok(())
    }

    pub fn call(&mut self, it: &mut Instruction<'a>) -> Decoding {
        it.take("uni");
        let (results, callee, rest) = match it.operands {
            [Operand::List(results), Operand::Name(callee), rest @ ..] => {
                (&results[..], *callee, rest)
            }
            [Operand::Name(callee), rest @ ..] => (&[][..], *callee, rest),
            _ => return Err(Problem::Operands),
        };
        let arguments =
            if let Some(Operand::List(arguments)) = rest.first() { &arguments[..] } else { &[] };
        let (results, arguments) = (self.arguments(results)?, self.arguments(arguments)?);
        let arguments: Vec<_> = arguments.into_iter().map(|row| self.passed(row)).collect();
        if results.iter().any(|result| result.is_constant) {
            return Err(Problem::Operands);
        }
        let address = match self.look_up(callee) {
            Some(Binding::Symbol(Symbol::Function { is_external: true, .. })) => {
                return self.external(callee, &results, &arguments);
            }
            Some(Binding::Symbol(Symbol::Function { index, .. })) => {
                self.calls.direct.push(index);
                self.constant(Window::Function.start() + index as u64)
            }
            _ => {
                self.calls.has_indirect = true;
                self.value(callee)?.0
            }
        };
        self.emit(Operation::Call, &results, &[&[address], &arguments[..]].concat());
        Ok(())
    }

    fn arguments(&mut self, operands: &[Operand<'a>]) -> Decoding<Vec<Row>> {
        let rows: Decoding<Vec<_>> =
            operands.iter().map(|operand| self.argument(operand)).collect();
        Ok(rows?.concat())
    }
}
