//! Gives enumerators their values, and an enumeration the integer type that gcc gives it.

use super::local::redeclared;
use super::record::wrong_kind_of_tag;
use super::scope::{Binding, Tag};
use super::{Checked, Checker};
use crate::types::{IntegerKind, Type};
use ompcc_syntax::ast;

impl Checker<'_> {
    pub(super) fn enum_specifier(&mut self, written: &ast::Enum) -> Checked<Type> {
        if let Some(tag) = written.tag.filter(|_| written.enumerators.is_none()) {
            match self.scopes().find_map(|scope| scope.tags.get(&tag.symbol)) {
                Some(Tag::Enum(ty)) => return ty.clone(),
                Some(Tag::Record(_)) => return Err(wrong_kind_of_tag(tag)),
                None => {}
            }
        }
        let ty = self.define_enum(written).map(|kind| {
            let mut ty = Type::integer(kind);
            ty.enumeration = written.enumerators.iter().flatten().next().map(|it| it.name.symbol);
            ty
        });
        if let Some(tag) = written.tag {
            self.innermost_scope().tags.insert(tag.symbol, Tag::Enum(ty.clone()));
        }
        ty
    }

    fn define_enum(&mut self, written: &ast::Enum) -> Checked<IntegerKind> {
        let enumerators = written.enumerators.as_deref().unwrap_or_default();
        let fixed = written.underlying.as_ref().map(|it| self.specifiers(it)).transpose()?;
        let fixed = fixed.and_then(|ty| ty.as_integer());
        let values = self.enumerators(enumerators, fixed)?;
        let mut stated = Type::integer(smallest_holding(&values, 4));
        let is_packed = self.attributes(&written.attributes, &mut stated)?.is_packed;
        let packed = is_packed.then(|| smallest_holding(&values, 1));
        let kind = fixed.or(packed).or(stated.as_integer()).unwrap_or(IntegerKind::Int);
        for (enumerator, value) in enumerators.iter().zip(values) {
            if !IntegerKind::Int.holds(value) {
                self.bind(enumerator.name.symbol, Binding::Enumerator(value, kind));
            }
        }
        Ok(kind)
    }

    /// Binds every name, even after a fault.
    fn enumerators(
        &mut self,
        list: &[ast::Enumerator],
        fixed: Option<IntegerKind>,
    ) -> Checked<Vec<i128>> {
        let mut values: Vec<Checked<i128>> = Vec::with_capacity(list.len());
        for ast::Enumerator { name, value } in list {
            let value = match (value, values.last()) {
                _ if self.innermost_scope().names.contains_key(&name.symbol) => {
                    Err(redeclared(*name))
                }
                (Some(value), _) => self.integer_constant(value),
                (None, Some(previous)) => previous.clone().map(|value| value.wrapping_add(1)),
                (None, None) => Ok(0),
            };
            let binding = value.clone().map_or_else(Binding::Faulty, |value| {
                let usual = IntegerKind::Int.holds(value).then_some(IntegerKind::Int);
                Binding::Enumerator(
                    value,
                    fixed.or(usual).unwrap_or_else(|| smallest_holding(&[value], 4)),
                )
            });
            self.bind(name.symbol, binding);
            values.push(value);
        }
        values.into_iter().collect()
    }
}

/// Unsigned, unless a value is negative.
fn smallest_holding(values: &[i128], least_size: u64) -> IntegerKind {
    let is_signed = values.iter().any(|value| *value < 0);
    [1, 2, 4, 8]
        .into_iter()
        .filter_map(|size| IntegerKind::with_size(size, is_signed).filter(|_| size >= least_size))
        .find(|kind| values.iter().all(|value| kind.holds(*value)))
        .unwrap_or(IntegerKind::Long)
}
