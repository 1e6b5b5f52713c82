//! Sends each instruction to the family that decodes it.
//!
//! A family takes the modifiers that it understands. One that is left over makes the instruction
//! unsupported, so none is ever ignored by accident.

use super::function::Decoder;
use crate::Error;
use crate::formula::Formula;
use crate::program::{NOWHERE, Operation, Row};
use crate::ptx::{self, Operand, Space, Type};

pub type Decoding<T = ()> = Result<T, Problem>;

pub enum Problem {
    Unsupported,
    Operands,
    Invalid(String),
}

pub struct Instruction<'a> {
    pub name: &'a str,
    modifiers: Vec<&'a str>,
    pub operands: &'a [Operand<'a>],
}

impl<'a> Decoder<'a, '_> {
    pub fn instruction(&mut self, written: &'a ptx::Instruction<'a>) -> Decoding {
        let mut words = written.opcode.split('.');
        let name = words.next().unwrap_or_default();
        let mut instruction =
            Instruction { name, modifiers: words.collect(), operands: &written.operands };
        match &written.guard {
            None => self.dispatch(&mut instruction)?,
            Some(guard) if name == "bra" => {
                let target = self.branch_target(&mut instruction)?;
                self.branch_if(guard, true, target)?;
            }
            Some(guard) => {
                let after = self.new_label();
                self.branch_if(guard, false, after)?;
                self.dispatch(&mut instruction)?;
                self.place(after);
            }
        }
        if instruction.modifiers.is_empty() { Ok(()) } else { Err(Problem::Unsupported) }
    }

    fn branch_if(&mut self, guard: &Operand<'a>, holds: bool, target: u32) -> Decoding {
        let (predicate, when) = match *guard {
            Operand::Negated(name) => (self.value(name)?.0, !holds),
            _ => (self.source(guard, Type::PREDICATE)?, holds),
        };
        self.emit(Operation::Branch { when, target, rejoin: NOWHERE }, &[], &[predicate]);
        Ok(())
    }

    fn dispatch(&mut self, it: &mut Instruction<'a>) -> Decoding {
        match it.name {
            "mov" => self.mov(it),
            "cvta" => self.convert_address(it),
            "isspacep" => self.test_space(it),
            "cvt" => self.convert(it),
            "ld" | "ldu" => self.load(it),
            "st" => self.store(it),
            "atom" | "red" => self.atomic(it),
            "fence" | "membar" => self.fence(it),
            "alloca" | "stacksave" | "stackrestore" => self.stack(it),
            "setp" | "set" => self.compare(it),
            "selp" | "slct" => self.select(it),
            "bra" | "brx" | "ret" | "exit" | "trap" | "brkpt" | "nanosleep" => self.control(it),
            "call" => self.call(it),
            "bar" | "barrier" => self.barrier(it),
            "shfl" | "vote" | "match" | "redux" => self.exchange(it),
            "activemask" => self.active_mask(it),
            "dp4a" | "dp2a" => self.dot_product(it),
            "and" | "or" | "xor" | "not" | "cnot" | "lop3" | "shl" | "shr" | "shf" | "prmt"
            | "popc" | "clz" | "bfind" | "fns" | "brev" | "bfe" | "bfi" | "szext" | "bmsk" => {
                self.bits(it)
            }
            "prefetch" | "prefetchu" | "griddepcontrol" | "pmevent" => {
                it.modifiers.clear();
                self.derive(Formula::copy(), &[]);
                Ok(())
            }
            _ => self.arithmetic(it),
        }
    }

    fn arithmetic(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let ty = it.take_type()?;
        let (result, sources) = it.operands.split_first().ok_or(Problem::Unsupported)?;
        let (result, sources) = (self.result(result), self.sources(sources, ty));
        let (Ok(result), Ok(sources)) = (&result, &sources) else {
            // Operands that make no sense are no fault in an instruction that is unknown anyway.
            let problem = result.err().or(sources.err()).unwrap_or(Problem::Operands);
            return Err(if let Problem::Operands = problem {
                Problem::Unsupported
            } else {
                problem
            });
        };
        if !ty.is_pair {
            return self.scalar_arithmetic(it, ty, *result, sources);
        }
        let (ty, [low, high]) = (ty.element(), [self.temporary(), self.temporary()]);
        let upper = |&source| self.derive(Formula::extract(ty, ty.bits), &[source]);
        let upper_sources: Vec<_> = sources.iter().map(upper).collect();
        let modifiers = it.modifiers.clone();
        self.scalar_arithmetic(it, ty, high, &upper_sources)?;
        it.modifiers = modifiers;
        self.scalar_arithmetic(it, ty, low, sources)?;
        self.compute(*result, Formula::insert(ty, ty.bits), &[low, high]);
        Ok(())
    }

    fn scalar_arithmetic(
        &mut self,
        it: &mut Instruction,
        ty: Type,
        result: Row,
        sources: &[Row],
    ) -> Decoding {
        if ty.is_float() {
            self.float(it, ty, result, sources)
        } else {
            self.integer(it, ty, result, sources)
        }
    }
}

impl<'a> Instruction<'a> {
    pub fn operands<const N: usize>(&self) -> Decoding<&'a [Operand<'a>; N]> {
        self.operands.try_into().map_err(|_| Problem::Operands)
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.take_with(|word| (word == modifier).then_some(())).is_some()
    }

    /// The first of these modifiers that is present.
    pub fn take_any(&mut self, modifiers: &[&'static str]) -> Option<&'static str> {
        self.take_with(|word| modifiers.iter().copied().find(|&modifier| modifier == word))
    }

    pub fn take_from<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.take_with(|word| table.iter().find(|entry| entry.0 == word).map(|entry| entry.1))
    }

    /// The first type, which must fit in a cell.
    pub fn take_type(&mut self) -> Decoding<Type> {
        self.take_with(Type::from_name).filter(|ty| ty.bits <= 64).ok_or(Problem::Unsupported)
    }

    pub fn take_space(&mut self) -> Space {
        let in_memory = |word: &str| Space::from_name(word).filter(|&it| it != Space::Register);
        self.take_with(in_memory).unwrap_or(Space::Generic)
    }

    pub fn take_with<T>(&mut self, meaning: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let mut words = self.modifiers.iter().enumerate();
        let (index, found) = words.find_map(|(index, word)| Some((index, meaning(word)?)))?;
        self.modifiers.remove(index);
        Some(found)
    }
}

impl Problem {
    pub fn invalid(name: &str, problem: &str) -> Self {
        Self::Invalid(format!("'{name:.200}' {problem}"))
    }

    pub fn at(self, line: u32, what: &str) -> Error {
        let message = match self {
            Self::Unsupported => {
                return Error::Unsupported { line, instruction: format!("{what:.200}") };
            }
            Self::Operands => format!("the operands do not fit '{what:.200}'"),
            Self::Invalid(message) => message,
        };
        Error::InvalidPtx { line, message }
    }
}
