//! Declares and defines structs and unions, and finds a definition from an earlier mention.

use super::declarator::check_size;
use super::scope::{RecordState, Tag};
use super::{Checked, Checker, Fault, host_only};
use crate::codes;
use crate::types::layout::{self, Member, Rules};
use crate::types::{Array, Layout, Length, Record, RecordId, Signature, Type, TypeKind};
use ompcc_source::Span;
use ompcc_syntax::ast;
use rustc_hash::FxHashSet;
use std::sync::Arc;

impl Checker<'_> {
    /// A faulty definition leaves the record incomplete, so that pointers to it still work.
    pub(super) fn record_specifier(&mut self, written: &ast::Record) -> Checked<Type> {
        let id = self.record_id(written, written.members.is_some())?;
        if let Some(members) = &written.members {
            if let Some(tag) = written.tag.filter(|_| self.record_state(id).record.layout.is_some())
            {
                let message = format!("'{}' is defined twice", tag.symbol);
                return Err(codes::CONFLICTING_DECLARATION.at(tag.span, message).into());
            }
            let layout = self.record_layout(written, members);
            self.recover(layout.as_ref().map(drop).map_err(Fault::clone));
            let state = &mut self.records[id.0 as usize - self.file.records.len()];
            match layout {
                Ok(layout) => Arc::make_mut(&mut state.record).layout = Some(layout),
                Err(fault) => state.fault = Some(fault),
            }
        }
        Ok(Type::new(TypeKind::Record(self.record_state(id).record.clone())))
    }

    /// A definition, and `struct tag;` alone, hide any outer record of that tag.
    pub(super) fn record_id(&mut self, written: &ast::Record, hides: bool) -> Checked<RecordId> {
        let searched = if hides { 1 } else { usize::MAX };
        if let Some(tag) = written.tag
            && let Some(found) =
                self.scopes().take(searched).find_map(|it| it.tags.get(&tag.symbol))
        {
            return match found {
                Tag::Record(id) if self.record_state(*id).record.is_union == written.is_union => {
                    Ok(*id)
                }
                _ => Err(wrong_kind_of_tag(tag)),
            };
        }
        let id = RecordId((self.file.records.len() + self.records.len()) as u32);
        let tag = written.tag.map(|tag| tag.symbol);
        let record = Arc::new(Record { id, is_union: written.is_union, tag, layout: None });
        self.records.push(RecordState { record, fault: None });
        if let Some(tag) = tag {
            self.innermost_scope().tags.insert(tag, Tag::Record(id));
        }
        Ok(id)
    }

    fn record_state(&self, id: RecordId) -> &RecordState {
        let index = id.0 as usize;
        self.file
            .records
            .get(index)
            .unwrap_or_else(|| &self.records[index - self.file.records.len()])
    }

    fn record_layout(&mut self, written: &ast::Record, list: &[ast::Member]) -> Checked<Layout> {
        let mut members = vec![];
        // Go on past a fault, since later members may declare tags and enumerators.
        let outcomes: Vec<_> = list.iter().map(|it| self.add_members(it, &mut members)).collect();
        outcomes.into_iter().collect::<Checked<()>>()?;
        check_members(&members, written.span)?;
        let attributes = self.attributes(&written.attributes, &mut Type::VOID.clone())?;
        let rules = Rules {
            is_union: written.is_union,
            is_packed: attributes.is_packed,
            alignment: attributes.alignment,
            pack: written.pack.map(u64::from),
        };
        let mut layout = layout::lay_out(members, &rules);
        check_size(layout.size.into(), written.span)?;
        for field in &mut layout.fields {
            forget_pointees(&mut field.ty);
        }
        Ok(layout)
    }

    fn add_members(&mut self, written: &ast::Member, members: &mut Vec<Member>) -> Checked<()> {
        let (specifiers, fields) = match written {
            ast::Member::Fields { specifiers, fields } => (specifiers, fields),
            ast::Member::StaticAssert(assertion) => return self.static_assertion(assertion),
        };
        let mut base = self.specifiers(specifiers)?;
        for field in fields {
            members.push(self.field(base.clone(), specifiers, field)?);
        }
        let has_no_tag =
            matches!(&specifiers.ty, ast::TypeSpecifier::Record(it) if it.tag.is_none());
        if fields.is_empty() && has_no_tag {
            self.require_complete(&base, specifiers.span)?;
            let attributes = self.attributes(&specifiers.attributes, &mut base)?;
            let (alignment, is_packed) = (attributes.alignment, attributes.is_packed);
            members.push(Member { name: None, ty: base, width: None, alignment, is_packed });
        }
        Ok(())
    }

    fn field(
        &mut self,
        base: Type,
        specifiers: &ast::Specifiers,
        field: &ast::Field,
    ) -> Checked<Member> {
        let span = field.declarator.span;
        let name = field.declarator.name.map(|name| name.symbol);
        let (ty, attributes) = self.declarator(base, specifiers, &field.declarator)?;
        if ty.size_locals().next().is_some() {
            return Err(host_only("a member whose size varies", span).into());
        }
        if !is_flexible(&ty) {
            self.require_complete(&ty, span)?;
        }
        let width = field.bit_width.as_ref().map(|it| self.bit_width(it, &ty, name.is_some()));
        let (alignment, is_packed) = (attributes.alignment, attributes.is_packed);
        Ok(Member { name, ty, width: width.transpose()?, alignment, is_packed })
    }

    fn bit_width(&mut self, written: &ast::Expr, ty: &Type, is_named: bool) -> Checked<u8> {
        let width = self.integer_constant(written)?;
        let allowed = |kind: crate::types::IntegerKind| i128::from(is_named)..=kind.width().into();
        if !ty.as_integer().is_some_and(|kind| allowed(kind).contains(&width)) {
            let message = format!("a bit-field of type '{ty}' cannot have {width} bits");
            return Err(codes::INVALID_TYPE.at(written.span, message).into());
        }
        Ok(width as u8)
    }

    /// `ty`, with the definition of every record in it that has one by now.
    pub fn complete(&self, ty: &Type) -> Type {
        let definition = |record: &Record| {
            let known = record.layout.is_none().then(|| &self.record_state(record.id).record)?;
            known.layout.is_some().then(|| known.clone())
        };
        replace_records(ty, &definition).unwrap_or_else(|| ty.clone())
    }

    /// Checks that an object can have this type.
    pub fn require_complete(&self, ty: &Type, span: Span) -> Checked<()> {
        if ty.size().is_some() && !ty.is_void() && !ty.is_function() {
            return Ok(());
        }
        let record = ty.innermost_element().as_record().filter(|record| record.layout.is_none());
        let cause = record.and_then(|record| self.record_state(record.id).fault.clone());
        let message = format!("the size of '{ty}' is not known here");
        Err(cause.unwrap_or_else(|| codes::INCOMPLETE_TYPE.at(span, message).into()))
    }
}

pub(super) fn wrong_kind_of_tag(tag: ast::Name) -> Fault {
    let message = format!("'{}' is the tag of another kind of type", tag.symbol);
    codes::CONFLICTING_DECLARATION.at(tag.span, message).into()
}

fn is_flexible(ty: &Type) -> bool {
    ty.as_array().is_some_and(|array| array.length == Length::Unknown)
}

fn check_members(members: &[Member], span: Span) -> Checked<()> {
    if members.iter().rev().skip(1).any(|member| is_flexible(&member.ty)) {
        let message = "only the last member can be an array of unknown length";
        return Err(codes::INVALID_TYPE.at(span, message).into());
    }
    let mut seen = FxHashSet::default();
    match members.iter().filter_map(|member| member.name).find(|name| !seen.insert(*name)) {
        Some(name) => Err(codes::CONFLICTING_DECLARATION
            .at(span, format!("two members are named '{name}'"))
            .into()),
        None => Ok(()),
    }
}

/// Drops the definitions behind pointers, which would make comparing two scopes exponential.
fn forget_pointees(ty: &mut Type) {
    let mention = |record: &Record| {
        let Record { id, is_union, tag, ref layout } = *record;
        let is_builtin = id == RecordId(u32::MAX);
        (layout.is_some() && !is_builtin)
            .then(|| Arc::new(Record { id, is_union, tag, layout: None }))
    };
    if ty.innermost_element().is_pointer()
        && let Some(lighter) = replace_records(ty, &mention)
    {
        *ty = lighter;
    }
}

/// `None` if `replace` changes nothing, which spares the usual case any allocation.
fn replace_records(ty: &Type, replace: &dyn Fn(&Record) -> Option<Arc<Record>>) -> Option<Type> {
    let inner = |ty: &Type| replace_records(ty, replace);
    Some(ty.with_kind(match &ty.kind {
        TypeKind::Record(record) => TypeKind::Record(replace(record)?),
        TypeKind::Pointer(pointee) => TypeKind::Pointer(Arc::new(inner(pointee)?)),
        TypeKind::Array(array) => TypeKind::Array(Arc::new(Array {
            element: inner(&array.element)?,
            length: array.length,
        })),
        TypeKind::Function(signature) => {
            // Only what is passed by value needs a layout.
            let by_value = |ty: &Type| if ty.is_record() { inner(ty) } else { None };
            signature.parameters.iter().chain([&signature.result]).find_map(by_value)?;
            let replaced = |ty: &Type| by_value(ty).unwrap_or_else(|| ty.clone());
            TypeKind::Function(Arc::new(Signature {
                result: replaced(&signature.result),
                parameters: signature.parameters.iter().map(replaced).collect(),
                ..**signature
            }))
        }
        _ => return None,
    }))
}
