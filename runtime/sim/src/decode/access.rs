//! Loads, stores, atomics and fences (PTX ISA, sections 9.7.9 and 9.7.13).

use rustc_apfloat::Round;

use super::float::{exponent_mask, single};
use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use super::names::{Binding, rows};
use super::rounding::{narrow, widen};
use crate::formula::{Formula, Scalar};
use crate::memory::address::Window;
use crate::program::{Access, Fold, Operation, Ordering, Row, Scope, Special, Update};
use crate::ptx::{Kind, Operand, Space, Type};

const ORDERINGS: [(&str, Ordering); 6] = [
    ("volatile", Ordering::RELAXED),
    ("relaxed", Ordering::RELAXED),
    ("acquire", Ordering { acquires: true, releases: false }),
    ("release", Ordering { acquires: false, releases: true }),
    ("acq_rel", Ordering::BOTH),
    ("sc", Ordering::BOTH),
];

/// No launch has clusters, so a cluster is a block.
const SCOPES: [(&str, Scope); 5] = [
    ("cta", Scope::Block),
    ("cluster", Scope::Block),
    ("gpu", Scope::Device),
    ("gl", Scope::Device),
    ("sys", Scope::Device),
];

/// What a load or store names: memory, or the rows that hold a function's parameter.
enum Place {
    Memory(Row, Access),
    Rows { first: Row, bytes: u64, access: Access },
}

impl<'a> Decoder<'a, '_> {
    pub fn load(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let (mut access, [values, address]) = access(it)?;
        // LLVM starts a compare-and-swap loop with a weak load, whose value the loop only guesses with.
        if self.survey.swapped.contains(address) {
            access.strength = access.strength.or(Some((Ordering::RELAXED, Scope::Device)));
            access.is_widened = access.bytes == 4;
        }
        let results = self.elements(values, access, |decoder, value| decoder.result(value))?;
        if let ([result], Some(argument)) = (&results[..], self.kernel_argument(address, access)) {
            self.emit(Operation::Read(argument), &[*result], &[]);
            return Ok(());
        }
        match self.place_of(address, access)? {
            Place::Memory(address, access) => {
                self.emit(Operation::Load(access), &results, &[address])
            }
            Place::Rows { first, access, .. } => {
                for (result, (row, position)) in results.into_iter().zip(fields(first, access)) {
                    self.compute(result, Formula::extract(access.element, position), &[row]);
                }
            }
        }
        Ok(())
    }

    pub fn store(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let (access, [address, values]) = access(it)?;
        let values =
            self.elements(values, access, |decoder, value| decoder.source(value, access.element))?;
        match self.place_of(address, access)? {
            Place::Memory(address, access) => {
                self.emit(Operation::Store(access), &[], &[&[address], &values[..]].concat())
            }
            Place::Rows { first, bytes, access } => {
                for (value, (row, position)) in values.into_iter().zip(fields(first, access)) {
                    if access.element.bytes() == bytes.min(8) {
                        self.pass(row, value);
                    } else {
                        self.compute(row, Formula::insert(access.element, position), &[row, value]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Stores a parameter's rows to the stack.
    pub fn spill(&mut self, address: Row, cells: &[Row]) {
        for (offset, &cell) in (0..).step_by(8).zip(cells) {
            let (space, element) = (Space::Local, Type::U64);
            let access =
                Access { space, element, bytes: 8, offset, strength: None, is_widened: false };
            self.emit(Operation::Store(access), &[], &[address, cell]);
        }
    }

    pub fn atomic(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let (result, operands) = match (it.name, it.operands) {
            ("atom", [result, operands @ ..]) => (result, operands),
            (_, operands) => (&Operand::Name("_"), operands),
        };
        let (address, values) = operands.split_first().ok_or(Problem::Operands)?;
        let ty = it.take_with(Type::from_name).ok_or(Problem::Unsupported)?;
        let name = it
            .take_with(|word| ATOMICS.contains(&word).then_some(word))
            .ok_or(Problem::Unsupported)?;
        let mut access = access_of(it, ty, 1);
        access.strength = access.strength.or(Some((Ordering::RELAXED, take_scope(it))));
        access.is_widened = access.bytes == 4 && matches!(name, "cas" | "and" | "or" | "xor");
        let values = values.get(..1 + usize::from(name == "cas")).ok_or(Problem::Operands)?;
        let Place::Memory(address, access) = self.place_of(address, access)? else {
            return Err(Problem::Unsupported);
        };
        let mut sources = vec![address];
        if ty == Type::U128 && matches!(name, "cas" | "exch") {
            values
                .iter()
                .try_for_each(|value| self.halves(value).map(|rows| sources.extend(rows)))?;
            let results = self.halves(result)?;
            self.emit(Operation::WideAtomic(access), &results, &sources);
            return Ok(());
        }
        it.take("noftz");
        // `atom.add.f32` flushes subnormals outside shared memory. For AMD, LLVM picks a form that does not.
        let flushes =
            ty == Type::F32 && access.space != Space::Shared && !self.linker.program.is_lock_step;
        let computes = !access.is_widened && !matches!(name, "exch" | "cas");
        let update = Update { apply: update(name, ty, flushes)?, computes };
        sources.extend(self.sources(values, ty)?);
        sources.resize(3, self.constant(0));
        let result = self.result(result)?;
        self.emit(Operation::Atomic(access, update), &[result], &sources);
        Ok(())
    }

    pub fn fence(&mut self, it: &mut Instruction) -> Decoding {
        let ordering = it.take_from(&ORDERINGS[2..]).unwrap_or(Ordering::BOTH);
        self.emit(Operation::Fence(ordering, take_scope(it)), &[], &[]);
        Ok(())
    }

    /// A read that is known to be inside a kernel's parameter needs no check when it runs.
    fn kernel_argument(&mut self, address: &Operand<'a>, access: Access) -> Option<Special> {
        let &Operand::Address(Some(name), offset) = address else { return None };
        let Binding::Argument { address, bytes } = self.look_up(name)? else { return None };
        let place = (address - Window::Arguments.start()).checked_add(offset)?;
        let is_valid =
            offset.checked_add(access.bytes)? <= bytes && place.is_multiple_of(access.bytes);
        is_valid.then_some(Special::Argument(place as u32, access.element))
    }

    /// One row for each element that an access moves.
    fn elements(
        &mut self,
        values: &Operand<'a>,
        access: Access,
        mut row: impl FnMut(&mut Self, &Operand<'a>) -> Decoding<Row>,
    ) -> Decoding<Vec<Row>> {
        let count = (access.bytes / access.element.bytes()) as usize;
        match values.elements() {
            [wide] if count == 2 => self.halves(wide),
            values if values.len() == count => {
                values.iter().map(|value| row(self, value)).collect()
            }
            _ => Err(Problem::Operands),
        }
    }

    fn place_of(&mut self, address: &Operand<'a>, access: Access) -> Decoding<Place> {
        let &Operand::Address(base, offset) = address else { return Err(Problem::Operands) };
        let mut access = Access { offset, ..access };
        let Some(name) = base else { return Ok(Place::Memory(self.constant(0), access)) };
        match self.look_up(name) {
            Some(Binding::Parameter { first, bytes }) => {
                let fits = offset.saturating_add(access.bytes) <= bytes;
                if !fits || offset % access.element.bytes() != 0 {
                    return Err(Problem::invalid(
                        name,
                        "is accessed out of its range or alignment",
                    ));
                }
                return Ok(Place::Rows { first, bytes, access });
            }
            Some(Binding::Register { first, bytes: 4 }) => {
                let wrap =
                    Formula::bitwise(move |a, _, _| a.wrapping_add(offset) & Type::U32.mask());
                return Ok(Place::Memory(
                    self.derive(wrap, &[first]),
                    Access { offset: 0, ..access },
                ));
            }
            _ => {}
        }
        let (address, space) = self.value(name)?;
        // A function's parameter whose address is taken lives on the stack.
        if access.space == Space::Parameter && !self.is_kernel {
            access.space = Space::Local;
        } else if access.space == Space::Generic && space != Space::Register {
            access.space = space;
        }
        Ok(Place::Memory(address, access))
    }
}

const ATOMICS: [&str; 10] = ["add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"];

/// Reads the modifiers of a load or store, and its two operands.
fn access<'a>(it: &mut Instruction<'a>) -> Decoding<(Access, &'a [Operand<'a>; 2])> {
    let ty = it.take_with(Type::from_name).ok_or(Problem::Unsupported)?;
    let length = it.take_from(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1);
    let has_policy = it.take("L2::cache_hint");
    let is_hint = |word: &str| {
        let is_named =
            ["weak", "mmio", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"].contains(&word);
        (is_named || word.starts_with("L1::") || word.starts_with("L2::")).then_some(())
    };
    while it.take_with(is_hint).is_some() {}
    let operands =
        it.operands.first_chunk().filter(|_| it.operands.len() == 2 + usize::from(has_policy));
    Ok((access_of(it, ty, length), operands.ok_or(Problem::Operands)?))
}

fn access_of(it: &mut Instruction, ty: Type, length: u64) -> Access {
    let is_whole = !ty.is_pair && (8..=64).contains(&ty.bits);
    let element =
        if is_whole { ty } else { Type::new(Kind::Unsigned, 8 * ty.bytes().min(8) as u32) };
    let strength = it.take_from(&ORDERINGS[..5]).map(|ordering| (ordering, take_scope(it)));
    Access {
        space: it.take_space(),
        element,
        bytes: ty.bytes() * length,
        offset: 0,
        strength,
        is_widened: false,
    }
}

fn take_scope(it: &mut Instruction) -> Scope {
    it.take_from(&SCOPES).unwrap_or(Scope::Device)
}

/// The row and bit position of each element that an access to a parameter names.
fn fields(first: Row, access: Access) -> impl Iterator<Item = (Row, u32)> {
    let offsets =
        (access.offset..access.offset + access.bytes).step_by(access.element.bytes() as usize);
    offsets
        .filter_map(move |offset| Some((rows(first, offset + 1).last()?, 8 * (offset % 8) as u32)))
}

/// The new value, from the old one and the instruction's operands.
fn update(name: &str, ty: Type, flushes: bool) -> Decoding<Scalar> {
    let mask = ty.mask();
    Ok(match name {
        _ if ty.bits > 64 || ty.bits < 16 => return Err(Problem::Unsupported),
        "add" if ty.is_float() => float_sum(ty, flushes),
        _ if ty.is_float() || ty.is_pair => return Err(Problem::Unsupported),
        "exch" => Box::new(|_, new, _| new),
        "cas" => Box::new(move |old, expected, new| if old == expected & mask { new } else { old }),
        "inc" => Box::new(move |old, limit, _| if old >= limit & mask { 0 } else { old + 1 }),
        "dec" => Box::new(
            move |old, limit, _| if old == 0 || old > limit & mask { limit } else { old - 1 },
        ),
        _ => {
            let fold =
                Fold::NAMES.iter().find(|entry| entry.0 == name).ok_or(Problem::Unsupported)?.1;
            Box::new(move |old, value, _| fold.apply(ty, old, value))
        }
    })
}

fn float_sum(ty: Type, flushes: bool) -> Scalar {
    let element = ty.element();
    let add = move |a, b| {
        narrow(element, widen(element, a) + widen(element, b), Round::NearestTiesToEven)
    };
    if ty.is_pair {
        return Box::new(move |a, b, _| add(a, b) | add(a >> ty.bits, b >> ty.bits) << ty.bits);
    }
    if !flushes {
        return Box::new(move |a, b, _| add(a, b));
    }
    let exponent = exponent_mask(ty);
    let flush = move |cell: u64| if cell & exponent == 0 { cell & ty.top_bit() } else { cell };
    Box::new(move |a, b, _| flush((single(flush(a)) + single(flush(b))).to_bits().into()))
}
