//! Resolves operands to rows: registers, literals, addresses of variables and special registers.

use super::Symbol;
use super::function::Decoder;
use super::instruction::{Decoding, Problem};
use crate::SHAPE;
use crate::formula::Formula;
use crate::program::{Pc, Row, Special};
use crate::ptx::{Operand, Space, Type};

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A 128-bit register takes two rows.
    Register {
        first: Row,
        bytes: u64,
    },
    /// `%r<size>`, whose members are bound as they are met.
    Family {
        size: u64,
        bytes: u64,
    },
    /// A function's parameter or result, on either side of a call, held in rows of 8 bytes.
    Parameter {
        first: Row,
        bytes: u64,
    },
    /// A kernel's parameter, by its address.
    Argument {
        address: u64,
        bytes: u64,
    },
    /// A variable on the stack, by the row that holds its address.
    Local(Row),
    Label(Pc),
    BranchTargets(&'a [&'a str]),
    Symbol(Symbol),
}

pub fn rows(first: Row, bytes: u64) -> impl Iterator<Item = Row> {
    (0..bytes.div_ceil(8) as u32).map(move |index| Row { start: first.start + index, ..first })
}

impl<'a> Decoder<'a, '_> {
    pub fn source(&mut self, operand: &Operand<'a>, ty: Type) -> Decoding<Row> {
        match *operand {
            Operand::Name(name) => Ok(self.value(name)?.0),
            Operand::Negated(name) => {
                let value = self.value(name)?.0;
                Ok(self.derive(Formula::bitwise(|a, _, _| !a), &[value]))
            }
            Operand::Offset(name, offset) => {
                let sources = [self.value(name)?.0, self.constant(offset)];
                Ok(self.derive(Formula::sum(), &sources))
            }
            _ => Ok(self.constant(operand.literal(ty).ok_or(Problem::Operands)?)),
        }
    }

    pub fn sources(&mut self, operands: &[Operand<'a>], ty: Type) -> Decoding<Vec<Row>> {
        operands.iter().map(|operand| self.source(operand, ty)).collect()
    }

    pub fn result(&mut self, operand: &Operand<'a>) -> Decoding<Row> {
        match *operand {
            Operand::Name("_") => Ok(self.temporary()),
            Operand::Name(name) => match self.look_up(name) {
                Some(Binding::Register { first, .. }) => Ok(first),
                _ => Err(Problem::invalid(name, "is not a register")),
            },
            _ => Err(Problem::Operands),
        }
    }

    /// `value|predicate`, or a value alone.
    pub fn result_pair(&mut self, operand: &Operand<'a>) -> Decoding<Vec<Row>> {
        match *operand {
            Operand::Pair(first, second) => {
                [first, second].iter().map(|name| self.result(&Operand::Name(name))).collect()
            }
            _ => Ok(vec![self.result(operand)?]),
        }
    }

    /// The two rows of a 128-bit register.
    pub fn halves(&mut self, operand: &Operand<'a>) -> Decoding<Vec<Row>> {
        let &Operand::Name(name) = operand else { return Err(Problem::Operands) };
        match self.look_up(name) {
            Some(Binding::Register { first, bytes: 16 }) => Ok(rows(first, 16).collect()),
            _ => Err(Problem::invalid(name, "is not a 128-bit register")),
        }
    }

    /// The rows of a call's argument or result.
    pub fn argument(&mut self, operand: &Operand<'a>) -> Decoding<Vec<Row>> {
        if let Operand::Name(name) = operand
            && let Some(Binding::Parameter { first, bytes } | Binding::Register { first, bytes }) =
                self.look_up(name)
        {
            return Ok(rows(first, bytes).collect());
        }
        Ok(vec![self.source(operand, Type::U64)?])
    }

    pub fn label(&mut self, name: &'a str) -> Decoding<Pc> {
        match self.look_up(name) {
            Some(Binding::Label(label)) => Ok(label),
            _ => Err(Problem::invalid(name, "is not a label")),
        }
    }

    /// The value of a register, or the address of a variable with the space that it is in.
    pub fn value(&mut self, name: &'a str) -> Decoding<(Row, Space)> {
        Ok(match self.look_up(name) {
            Some(Binding::Register { first, .. }) => (first, Space::Register),
            Some(Binding::Argument { address, .. }) => (self.constant(address), Space::Parameter),
            Some(Binding::Local(address)) => (address, Space::Local),
            Some(Binding::Symbol(Symbol::Shared(index))) => {
                (self.read(Special::SharedVariable(index)), Space::Shared)
            }
            Some(Binding::Symbol(symbol))
                if let Some(address) = self.linker.fixed_address(symbol) =>
            {
                (self.constant(address), Space::Global)
            }
            Some(_) => return Err(Problem::invalid(name, "has no value")),
            None => (self.special(name)?, Space::Register),
        })
    }

    pub fn bind(&mut self, name: &'a str, binding: Binding<'a>) {
        self.scopes.last_mut().expect("a function has a scope").insert(name, binding);
    }

    pub fn look_up(&mut self, name: &'a str) -> Option<Binding<'a>> {
        let family = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        for depth in (0..self.scopes.len()).rev() {
            if let Some(&binding) = self.scopes[depth].get(name) {
                return Some(binding);
            }
            if let Some(&Binding::Family { size, bytes }) = self.scopes[depth].get(family)
                && name[family.len()..].parse().is_ok_and(|member: u64| member < size)
            {
                let binding = Binding::Register { first: self.cells(bytes), bytes };
                self.scopes[depth].insert(name, binding);
                return Some(binding);
            }
        }
        self.linker.symbols.get(name).map(|&symbol| Binding::Symbol(symbol))
    }

    fn special(&mut self, name: &str) -> Decoding<Row> {
        let (register, component) = name.split_once('.').unwrap_or((name, ""));
        let special = match (register, axis(component)) {
            ("%tid", Some(axis)) => Special::Thread(axis),
            ("%ntid", Some(axis)) => Special::BlockSize(axis),
            ("%ctaid", Some(axis)) => Special::Block(axis),
            ("%nctaid", Some(axis)) => Special::GridSize(axis),
            ("%laneid", _) => Special::Lane,
            ("%warpid", _) => Special::Warp,
            ("%smid", _) => Special::Multiprocessor,
            ("%clock" | "%clock64" | "%globaltimer" | "%globaltimer_lo", _) => Special::Clock,
            ("%dynamic_smem_size", _) => Special::DynamicSharedBytes,
            ("%total_smem_size", _) => Special::SharedBytes,
            _ => return self.derived_special(name),
        };
        Ok(self.read(special))
    }

    fn derived_special(&mut self, name: &str) -> Decoding<Row> {
        let warp_size = self.linker.program.warp_size as u64;
        let (special, function): (_, fn(u64) -> u64) = match name {
            "WARP_SZ" => return Ok(self.constant(warp_size)),
            "%nsmid" => return Ok(self.constant(SHAPE.multiprocessors.into())),
            "%nwarpid" => {
                return Ok(self.constant(u64::from(SHAPE.threads_per_multiprocessor) / warp_size));
            }
            "%clock_hi" | "%globaltimer_hi" => (Special::Clock, |time| time >> 32),
            "%lanemask_eq" => (Special::Lane, |lane| 1u64.unbounded_shl(lane as u32)),
            "%lanemask_lt" => (Special::Lane, |lane| !u64::MAX.unbounded_shl(lane as u32)),
            "%lanemask_le" => (Special::Lane, |lane| !(!1u64).unbounded_shl(lane as u32)),
            "%lanemask_gt" => (Special::Lane, |lane| (!1u64).unbounded_shl(lane as u32)),
            "%lanemask_ge" => (Special::Lane, |lane| u64::MAX.unbounded_shl(lane as u32)),
            _ => return Err(Problem::invalid(name, "is not defined")),
        };
        let value = self.read(special);
        Ok(self.derive(Formula::rare(Type::U64, move |a, _, _| function(a)), &[value]))
    }
}

pub fn axis(name: &str) -> Option<usize> {
    ["x", "y", "z"].iter().position(|&axis| axis == name)
}
