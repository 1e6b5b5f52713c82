//! Moves between registers and between address spaces, and the stack (PTX ISA, section 9.7.9).

use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use crate::formula::Formula;
use crate::memory::address::Window;
use crate::program::{Operation, Row, Special};
use crate::ptx::{Kind, Operand, Space, Type};

const DEFAULT_STACK_ALIGNMENT: u64 = 8;

impl<'a> Decoder<'a, '_> {
    pub fn mov(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let [result, source] = it.operands()?;
        if it.take("b128") {
            return self.move_wide(result, source);
        }
        let ty = it.take_type()?;
        match (result, source) {
            (Operand::List(results), _) => {
                let whole = self.source(source, ty)?;
                self.unpack(results, whole, part_of(ty, results)?)
            }
            (_, Operand::List(parts)) => self.pack(result, parts, part_of(ty, parts)?),
            _ => {
                let (source, result) = (self.source(source, ty)?, self.result(result)?);
                self.copy(result, source);
                Ok(())
            }
        }
    }

    fn unpack(&mut self, results: &[Operand<'a>], whole: Row, part: Type) -> Decoding {
        for (position, result) in (0..).step_by(part.bits as usize).zip(results) {
            let result = self.result(result)?;
            self.compute(result, Formula::extract(part, position), &[whole]);
        }
        Ok(())
    }

    fn pack(&mut self, result: &Operand<'a>, parts: &[Operand<'a>], part: Type) -> Decoding {
        let (parts, result) = (self.sources(parts, part)?, self.result(result)?);
        self.compute(result, Formula::insert(part, part.bits), &parts[..2]);
        for (index, &source) in (0..).zip(&parts).skip(2) {
            self.compute(result, Formula::insert(part, index * part.bits), &[result, source]);
        }
        Ok(())
    }

    fn move_wide(&mut self, result: &Operand<'a>, source: &Operand<'a>) -> Decoding {
        let sources = match source {
            Operand::List(halves) => self.sources(halves, Type::U64)?,
            _ => self.halves(source)?,
        };
        let results = match result {
            Operand::List(halves) => {
                halves.iter().map(|half| self.result(half)).collect::<Decoding<_>>()?
            }
            _ => self.halves(result)?,
        };
        if (results.len(), sources.len()) != (2, 2) {
            return Err(Problem::Unsupported);
        }
        results.into_iter().zip(sources).for_each(|(result, source)| self.copy(result, source));
        Ok(())
    }

    pub fn convert_address(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let [result, source] = it.operands()?;
        let (to_space, space, ty) = (it.take("to"), it.take_space(), it.take_type()?);
        let (source, result) = (self.source(source, ty)?, self.result(result)?);
        let sources = [source, self.window_start(space)];
        let formula =
            if to_space { Formula::bitwise(|a, b, _| a.wrapping_sub(b)) } else { Formula::sum() };
        self.compute(result, formula.moving_bits(), &sources);
        Ok(())
    }

    /// The generic address of address 0 in `space`.
    pub fn window_start(&mut self, space: Space) -> Row {
        match space {
            Space::Shared => self.read(Special::SharedWindow),
            Space::Local => self.read(Special::LocalWindow),
            Space::Generic
            | Space::Global
            | Space::Constant
            | Space::Parameter
            | Space::Register => self.constant(0),
        }
    }

    pub fn test_space(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let [result, address] = it.operands()?;
        let (address, result) = (self.source(address, Type::U64)?, self.result(result)?);
        self.compute(result, space_test(it.take_space()).ok_or(Problem::Unsupported)?, &[address]);
        Ok(())
    }

    pub fn stack(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let ty = it.take_type()?;
        it.take("local");
        let (operation, results, sources) = match (it.name, it.operands) {
            ("stacksave", [_]) => (Operation::Read(Special::StackTop), it.operands, &[][..]),
            ("stackrestore", [_]) => (Operation::RestoreStack, &[][..], it.operands),
            ("alloca", [_, _] | [_, _, _]) => {
                let alignment = it.operands.get(2).and_then(|it| it.literal(Type::U32));
                let alignment = alignment.unwrap_or(0).clamp(DEFAULT_STACK_ALIGNMENT, 1 << 23);
                (Operation::Allocate { alignment }, &it.operands[..1], &it.operands[1..2])
            }
            _ => return Err(Problem::Operands),
        };
        let sources = self.sources(sources, ty)?;
        let sources: Vec<_> =
            sources.iter().map(|&it| self.derive(Formula::extract(ty, 0), &[it])).collect();
        let results = results.iter().map(|it| self.result(it)).collect::<Decoding<Vec<_>>>()?;
        self.emit(operation, &results, &sources);
        Ok(())
    }
}

pub fn space_test(space: Space) -> Option<Formula> {
    let windows: &[_] = match space {
        Space::Global => &[Window::Global, Window::Host, Window::Arguments],
        Space::Shared => &[Window::Shared],
        Space::Local => &[Window::Local],
        Space::Parameter => &[Window::Arguments],
        // Constants are read-only global memory here, and have no window.
        Space::Constant => &[],
        Space::Generic | Space::Register => return None,
    };
    Some(Formula::rare(Type::U64, |a, _, _| windows.contains(&Window::of(a)).into()))
}

/// The type of each of the `parts` that make up a value of type `whole`.
fn part_of(whole: Type, parts: &[Operand]) -> Decoding<Type> {
    let bits = whole.bytes() as u32 * 8;
    match parts.len() as u32 {
        count @ (2 | 4) if bits >= 8 * count => Ok(Type::new(Kind::Unsigned, bits / count)),
        _ => Err(Problem::Operands),
    }
}
