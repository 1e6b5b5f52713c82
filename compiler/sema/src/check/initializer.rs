//! Flattens an initialiser into values at byte offsets (C17 6.7.9).
//!
//! A *cursor* is a stack of the aggregates that have been entered within one pair of braces, each
//! with the position of its next member. Designators move it, and missing braces deepen it.

use super::member::{member_path, no_member};
use super::{Checked, Checker, host_only};
use crate::codes;
use crate::hir::{Expr, ExprKind, Initializer, Part};
use crate::types::{Array, BitField, Length, RecordId, Type, TypeKind};
use ompcc_source::Span;
use ompcc_syntax::ast::{self, Designator};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How many elements the `[first ... last]` designators of one initialiser may cover.
const MOST_REPEATS: u64 = 1 << 20;

/// The object being initialised, or a part of it.
#[derive(Clone)]
struct Slot {
    ty: Type,
    offset: u64,
    bits: Option<BitField>,
}

#[derive(Clone)]
struct Frame {
    aggregate: Slot,
    next: u64,
}

type Cursor = Vec<Frame>;

/// The values so far. A later one replaces those that it covers.
#[derive(Default)]
struct Parts {
    /// By first and last bit, so that a whole record comes before a change to one member.
    by_position: BTreeMap<(u128, Reverse<u128>), Part>,
    /// The member last chosen in each union.
    active: FxHashMap<(u64, RecordId), u64>,
    repeats: u64,
    /// Whether the entry being placed is repeated by a range.
    is_repeated: bool,
}

impl Checker<'_> {
    /// Gives an array of unknown length its length.
    pub fn initializer(
        &mut self,
        ty: &mut Type,
        written: &ast::Initializer,
    ) -> Checked<Initializer> {
        let written = match written {
            ast::Initializer::List(list) => return self.initializer_list(ty, list),
            ast::Initializer::Expr(written) => written,
        };
        let expr = match self.inferred_value.take_if(|(tokens, _)| *tokens == written.tokens) {
            Some((_, value)) => value,
            None => self.expr(written)?,
        };
        let Some(array) = ty.as_array() else {
            let value = self.load(expr)?;
            return Ok(Initializer::Value(self.convert_as_assigned(value, ty)?));
        };
        let (length, parts) = match expr.kind {
            ExprKind::CompoundLiteral(_, parts) if expr.ty.matches_unqualified(ty) => {
                (capacity(&expr.ty), *parts)
            }
            _ if takes_string(array, &expr) => {
                let length = capacity(&expr.ty);
                let part = Part { offset: 0, bits: None, value: string_value(expr, array) };
                (length, Initializer::Parts(vec![part]))
            }
            _ => return Err(invalid(written.span, "an array needs a list in braces, or a string")),
        };
        set_length(ty, length, written.span)?;
        Ok(parts)
    }

    /// For an automatic object, which has no room for a flexible array member's elements.
    pub(super) fn bounded_initializer(
        &mut self,
        ty: &mut Type,
        written: &ast::Initializer,
    ) -> Checked<Initializer> {
        let initializer = self.initializer(ty, written)?;
        check_bounds(ty, &initializer).map(|()| initializer)
    }

    pub(super) fn initializer_list(
        &mut self,
        ty: &mut Type,
        list: &ast::InitializerList,
    ) -> Checked<Initializer> {
        if !ty.is_array() {
            self.require_complete(ty, list.span)?;
        } else if ty.size().is_some() && ty.fixed_size().is_none() && !list.entries.is_empty() {
            return Err(invalid(
                list.span,
                "a variable-length array can only be initialised by '{}'",
            ));
        }
        let mut parts = Parts::default();
        let length =
            self.braced(&Slot { ty: ty.clone(), offset: 0, bits: None }, list, &mut parts)?;
        set_length(ty, length, list.span)?;
        let mut parts: Vec<Part> = parts.by_position.into_values().collect();
        if !ty.is_scalar() {
            return Ok(Initializer::Parts(parts));
        }
        let zero = || Expr::integer(0, Type::INT, list.span).converted(ty);
        Ok(Initializer::Value(parts.pop().map_or_else(zero, |part| part.value)))
    }

    /// Gives the number of members or elements that the list reaches.
    fn braced(
        &mut self,
        slot: &Slot,
        list: &ast::InitializerList,
        parts: &mut Parts,
    ) -> Checked<u64> {
        parts.clear(slot);
        if let Some(length) = self.braced_string(slot, list, parts)? {
            return Ok(length);
        }
        let mut cursor = vec![Frame { aggregate: slot.clone(), next: 0 }];
        let mut length = 0;
        for entry in &list.entries {
            if !entry.designators.is_empty() {
                cursor.truncate(1);
            }
            length =
                length.max(self.entry(&mut cursor, &entry.designators, &entry.value, parts)?);
        }
        Ok(length)
    }

    /// `char s[] = { "text" };`
    fn braced_string(
        &mut self,
        slot: &Slot,
        list: &ast::InitializerList,
        parts: &mut Parts,
    ) -> Checked<Option<u64>> {
        if let [ast::InitializerEntry { designators, value: ast::Initializer::Expr(written) }] =
            &list.entries[..]
            && designators.is_empty()
            && matches!(written.kind, ast::ExprKind::String(_))
            && let Some(array) = slot.ty.as_array()
            && let string = self.expr(written)?
            && takes_string(array, &string)
        {
            let length = capacity(&string.ty);
            parts.store(slot, string_value(string, array));
            return Ok(Some(length));
        }
        Ok(None)
    }

    /// Follows the designators and places the value. Gives how far into the braces it lies.
    fn entry(
        &mut self,
        cursor: &mut Cursor,
        designators: &[Designator],
        value: &ast::Initializer,
        parts: &mut Parts,
    ) -> Checked<u64> {
        let Some((designator, rest)) = designators.split_first() else {
            return self.place(cursor, value, parts);
        };
        let (first, last) = self.designate(cursor, designator, parts)?;
        let (depth, was_repeated) = (cursor.len(), parts.is_repeated);
        parts.is_repeated |= last > first;
        let mut reach = 0;
        for index in first..=last {
            cursor.truncate(depth);
            cursor[depth - 1].next = index;
            if !rest.is_empty() {
                descend(cursor, parts);
            }
            reach = self.entry(cursor, rest, value, parts)?;
        }
        parts.is_repeated = was_repeated;
        Ok(reach)
    }

    /// The first and last position that a designator names in the cursor's innermost aggregate,
    /// after entering any anonymous members on the way.
    fn designate(
        &mut self,
        cursor: &mut Cursor,
        designator: &Designator,
        parts: &mut Parts,
    ) -> Checked<(u64, u64)> {
        let ty = cursor[cursor.len() - 1].aggregate.ty.clone();
        let (first, last) = match designator {
            Designator::Index(index) => (index, index),
            Designator::Range(first, last) => (first, last),
            Designator::Member(name) => {
                let path = member_path(&ty, name.symbol);
                let mut path = path.ok_or_else(|| no_member(&ty, name.symbol, name.span))?;
                let index = path.pop().unwrap_or_default() as u64;
                for anonymous in path {
                    let depth = cursor.len();
                    cursor[depth - 1].next = anonymous as u64;
                    descend(cursor, parts);
                }
                return Ok((index, index));
            }
        };
        let (span, first, last) =
            (first.span, self.integer_constant(first)?, self.integer_constant(last)?);
        if !ty.is_array() || first < 0 || first > last || last >= capacity(&ty).into() {
            return Err(invalid(span, &format!("this is not an index of '{ty}'")));
        }
        parts.repeats = parts.repeats.saturating_add((last - first) as u64);
        if parts.repeats > MOST_REPEATS {
            let message =
                format!("the ranges in this initialiser cover more than {MOST_REPEATS} elements");
            return Err(codes::TOO_LARGE.at(span, message).into());
        }
        Ok((first as u64, last as u64))
    }

    /// Puts a value at the cursor and moves on. Like gcc, drops a value that has no place left.
    fn place(
        &mut self,
        cursor: &mut Cursor,
        value: &ast::Initializer,
        parts: &mut Parts,
    ) -> Checked<u64> {
        let Some(mut slot) = current(cursor, parts) else { return Ok(0) };
        match value {
            ast::Initializer::List(list) => _ = self.braced(&slot, list, parts)?,
            ast::Initializer::Expr(written) => {
                let expr = self.expr(written)?;
                while is_aggregate(&slot.ty)
                    && !takes_whole(&slot.ty, &expr)
                    && capacity(&slot.ty) > 0
                {
                    cursor.push(Frame { aggregate: slot, next: 0 });
                    let Some(inner) = current(cursor, parts) else { return Ok(0) };
                    slot = inner;
                }
                self.store(&slot, expr, parts)?;
            }
        }
        let reach = cursor[0].next + 1;
        advance(cursor);
        Ok(reach)
    }

    fn store(&mut self, slot: &Slot, expr: Expr, parts: &mut Parts) -> Checked<()> {
        if parts.is_repeated && expr.has_side_effects() {
            return Err(
                host_only("a side effect in the value for a range of elements", expr.span).into()
            );
        }
        let value = match slot.ty.as_array() {
            Some(array) if takes_string(array, &expr) => string_value(expr, array),
            _ if is_aggregate(&slot.ty) && !takes_whole(&slot.ty, &expr) => return Ok(()),
            _ => {
                let value = self.load(expr)?;
                self.convert_as_assigned(value, &self.complete(&slot.ty))?
            }
        };
        parts.store(slot, value);
        Ok(())
    }
}

/// The slot that the next value goes to, leaving any aggregates that are full.
fn current(cursor: &mut Cursor, parts: &mut Parts) -> Option<Slot> {
    loop {
        let frame = cursor.last()?;
        if frame.next < capacity(&frame.aggregate.ty) {
            parts.choose_member(frame);
            return Some(frame.member());
        }
        if cursor.len() == 1 {
            return None;
        }
        cursor.pop();
        advance(cursor);
    }
}

fn descend(cursor: &mut Cursor, parts: &mut Parts) {
    if let Some(aggregate) = current(cursor, parts) {
        cursor.push(Frame { aggregate, next: 0 });
    }
}

fn advance(cursor: &mut Cursor) {
    if let Some(frame) = cursor.last_mut() {
        let is_union = frame.aggregate.ty.as_record().is_some_and(|record| record.is_union);
        frame.next = if is_union { u64::MAX } else { frame.next + 1 };
    }
}

impl Frame {
    /// A scalar in braces is its own only member.
    fn member(&self) -> Slot {
        let Slot { ty, offset, .. } = &self.aggregate;
        match &ty.kind {
            TypeKind::Array(array) | TypeKind::Vector(array) => {
                let step = array.element.fixed_size().unwrap_or(0);
                Slot { ty: array.element.clone(), offset: offset + self.next * step, bits: None }
            }
            TypeKind::Record(_) => {
                let field = &ty.fields()[self.next as usize];
                Slot { ty: field.ty.clone(), offset: offset + field.offset, bits: field.bits }
            }
            _ => self.aggregate.clone(),
        }
    }
}

impl Slot {
    /// Its first bit, and the one past its last.
    fn extent(&self, size: Option<u64>) -> (u128, u128) {
        let start = u128::from(self.offset) * 8 + self.bits.map_or(0, |bits| bits.first.into());
        let whole = u128::from(size.unwrap_or(u64::MAX)) * 8;
        (start, start + self.bits.map_or(whole, |bits| bits.width.into()))
    }
}

impl Parts {
    fn store(&mut self, slot: &Slot, value: Expr) {
        self.clear(slot);
        let (start, end) = slot.extent(value.ty.fixed_size());
        self.by_position
            .insert((start, Reverse(end)), Part { offset: slot.offset, bits: slot.bits, value });
    }

    fn clear(&mut self, slot: &Slot) {
        let (start, end) = slot.extent(slot.ty.fixed_size());
        if start < end {
            let inside = (start, Reverse(end))..(end, Reverse(u128::MAX));
            self.by_position.extract_if(inside, |_, _| true).for_each(drop);
        }
    }

    /// Turning to another member of a union forgets the one before.
    fn choose_member(&mut self, frame: &Frame) {
        if let Some(union) = frame.aggregate.ty.as_record().filter(|record| record.is_union) {
            let before = self.active.insert((frame.aggregate.offset, union.id), frame.next);
            if before.is_some_and(|before| before != frame.next) {
                self.clear(&frame.aggregate);
            }
        }
    }
}

fn is_aggregate(ty: &Type) -> bool {
    ty.is_array() || ty.is_record() || ty.is_vector()
}

/// How many values fit directly inside braces for this type.
fn capacity(ty: &Type) -> u64 {
    match &ty.kind {
        TypeKind::Array(array) | TypeKind::Vector(array) => match array.length {
            Length::Fixed(length) => length,
            _ => super::declarator::SIZE_LIMIT / array.element.fixed_size().unwrap_or(1).max(1),
        },
        TypeKind::Record(_) => ty.fields().len() as u64,
        _ => 1,
    }
}

fn takes_whole(aggregate: &Type, expr: &Expr) -> bool {
    match aggregate.as_array() {
        Some(array) => takes_string(array, expr),
        None => aggregate.matches_unqualified(&expr.ty),
    }
}

fn takes_string(array: &Array, expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::String(_))
        && array.element.is_integer()
        && expr.ty.element().is_some_and(|unit| unit.size() == array.element.size())
}

/// As much of a string as fits the array.
fn string_value(string: Expr, array: &Array) -> Expr {
    match (&string.kind, array.length, array.element.fixed_size()) {
        (ExprKind::String(bytes), Length::Fixed(length), Some(unit))
            if length < capacity(&string.ty) =>
        {
            let kind = ExprKind::String(bytes[..(length * unit) as usize].into());
            Expr::new(kind, array.element.unqualified().array_of(array.length), string.span)
                .loaded()
        }
        _ => string.loaded(),
    }
}

fn set_length(ty: &mut Type, length: u64, span: Span) -> Checked<()> {
    if let Some(array) = ty.as_array().filter(|array| array.length == Length::Unknown) {
        if array.element.fixed_size().is_none() {
            return Err(invalid(
                span,
                "an array whose elements vary in size cannot be initialised",
            ));
        }
        *ty = ty.with_kind(array.element.clone().array_of(Length::Fixed(length)).kind);
    }
    Ok(())
}

pub(super) fn check_bounds(ty: &Type, initializer: &Initializer) -> Checked<()> {
    match (initializer, ty.fixed_size()) {
        (Initializer::Parts(parts), Some(size)) => {
            match parts.last().filter(|part| part.end() > size) {
                Some(part) => Err(invalid(
                    part.value.span,
                    "only a static object's flexible array can be initialised",
                )),
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

impl Part {
    /// The offset just past it.
    pub(super) fn end(&self) -> u64 {
        self.offset
            + self.bits.map_or(self.value.ty.fixed_size().unwrap_or(0), BitField::byte_count)
    }
}

fn invalid(span: Span, message: &str) -> super::Fault {
    codes::INVALID_INITIALIZER.at(span, message).into()
}
