//! List items such as `s.rows[i][0:n]`: an expression with array sections goes in, and the path to
//! its storage comes out.

use super::codes::{BAD_LIST_ITEM, BAD_SECTION};
use super::{Locator, Root, Selector};
use crate::check::{Checked, Checker};
use crate::hir::{Expr, ExprKind};
use crate::types::{Length, Type};
use ompcc_syntax::ast::{self, Clause, ClauseKind, UnaryOp};

pub struct Located {
    pub locator: Locator,
    /// Of the item, or of one element if it is a section.
    pub ty: Type,
    /// Whether a section so far is known to have several elements.
    is_plural: bool,
}

impl Checker<'_> {
    pub(super) fn locate(&mut self, written: &ast::Expr, clause: &Clause) -> Checked<Located> {
        let mut located = self.follow(written, clause)?;
        (located.locator.tokens, located.locator.span) = (Some(written.tokens), written.span);
        if located.ty.size().is_none()
            || matches!(located.locator, Locator { root: Root::Pointer(_), ref steps, .. } if steps.is_empty())
        {
            let message = format!("'{}' needs an object whose size is known", clause.kind);
            return Err(BAD_LIST_ITEM.at(written.span, message).into());
        }
        Ok(located)
    }

    fn follow(&mut self, written: &ast::Expr, clause: &Clause) -> Checked<Located> {
        let start = |root, ty| {
            let locator = Locator { root, steps: vec![], tokens: None, span: written.span };
            Ok(Located { locator, ty, is_plural: false })
        };
        match &written.kind {
            ast::ExprKind::Name(name) => {
                start(Root::Variable(*name), self.named_variable(written, clause)?.ty)
            }
            ast::ExprKind::Unary(UnaryOp::Dereference, base) => self.follow_pointer(base, clause),
            ast::ExprKind::Member { base, member, through_pointer } => {
                let outer = if *through_pointer {
                    self.follow_pointer(base, clause)
                } else {
                    self.follow(base, clause)
                };
                self.follow_member(outer?, *member)
            }
            ast::ExprKind::Index { base, index } => {
                let outer = self.follow(base, clause)?;
                self.subscript(index, clause)?;
                let step =
                    Selector::Index { index: index.tokens, through_pointer: outer.ty.is_pointer() };
                self.step_into(outer, step, base)
            }
            ast::ExprKind::Section(section) => self.follow_section(section, clause),
            _ => start(Root::Pointer(written.tokens), self.value(written)?.ty),
        }
    }

    fn follow_pointer(&mut self, base: &ast::Expr, clause: &Clause) -> Checked<Located> {
        let outer = self.follow(base, clause)?;
        if outer.ty.is_array() {
            let message = "write '[0]' for the first element of an array here";
            return Err(BAD_LIST_ITEM.at(base.span, message).into());
        }
        self.step_into(outer, Selector::Dereference, base)
    }

    fn follow_member(&mut self, mut outer: Located, member: ast::Name) -> Checked<Located> {
        let pointer = Expr::integer(0, outer.ty.clone().pointer_to(), member.span);
        let record = Expr::new(ExprKind::Dereference(Box::new(pointer)), outer.ty, member.span);
        let place = self.member(record, member.symbol, member.span)?;
        if place.bit_field().is_some() || outer.is_plural {
            let message = format!(
                "'{}' is not a run of whole bytes, so it cannot be named alone",
                member.symbol
            );
            return Err(BAD_LIST_ITEM.at(member.span, message).into());
        }
        outer.locator.steps.push(Selector::Member(member.symbol));
        Ok(Located { ty: place.ty, ..outer })
    }

    fn follow_section(&mut self, section: &ast::Section, clause: &Clause) -> Checked<Located> {
        let outer = self.follow(&section.base, clause)?;
        self.subscripted(&outer.ty, &section.base)?;
        let length = self.section_length(section, &outer.ty, clause)?.map(|it| it.as_integer());
        let extent = fixed_length(&outer.ty);
        let is_partial =
            matches!((length, extent), (Some(Some(length)), Some(extent)) if length < extent);
        if outer.is_plural && is_partial && clause.kind == ClauseKind::Map {
            return Err(BAD_SECTION
                .at(section.base.span, "a mapped section has to be contiguous")
                .into());
        }
        let tokens = |part: &Option<ast::Expr>| part.as_ref().map(|it| it.tokens);
        let step = Selector::Section {
            lower: tokens(&section.lower),
            length: tokens(&section.length),
            stride: tokens(&section.stride),
            through_pointer: outer.ty.is_pointer(),
        };
        let is_plural =
            outer.is_plural || length.unwrap_or(extent).is_some_and(|length| length > 1);
        Ok(Located { is_plural, ..self.step_into(outer, step, &section.base)? })
    }

    fn step_into(
        &mut self,
        mut outer: Located,
        step: Selector,
        base: &ast::Expr,
    ) -> Checked<Located> {
        let follows_section =
            outer.locator.steps.iter().any(|it| matches!(it, Selector::Section { .. }));
        if follows_section && step.is_through_pointer() {
            let error =
                BAD_SECTION.at(base.span, "a section cannot reach through the pointers of another");
            return Err(error
                .help("name each row with an iterator, as in 'iterator(i = 0:n), to: a[i][0:m]'")
                .into());
        }
        outer.locator.steps.push(step);
        Ok(Located { ty: self.subscripted(&outer.ty, base)?, ..outer })
    }

    /// The type of an element of `base`.
    pub(super) fn subscripted(&mut self, ty: &Type, base: &ast::Expr) -> Checked<Type> {
        let message = || format!("{} is neither an array nor a pointer", described(base));
        Ok(self.complete(ty.element().ok_or_else(|| BAD_SECTION.at(base.span, message()))?))
    }

    pub(super) fn subscript(&mut self, value: &ast::Expr, clause: &Clause) -> Checked<Expr> {
        Ok(self.integer_value(value, clause)?.converted(&Type::LONG))
    }

    /// Checks a section of something of type `base`, and gives the length if one is written.
    pub(super) fn section_length(
        &mut self,
        section: &ast::Section,
        base: &Type,
        clause: &Clause,
    ) -> Checked<Option<Expr>> {
        let mut part = |part: &Option<ast::Expr>| {
            part.as_ref().map(|it| self.subscript(it, clause)).transpose()
        };
        let (lower, length, stride) =
            (part(&section.lower)?, part(&section.length)?, part(&section.stride)?);
        let constant = |part: &Option<Expr>| part.as_ref().and_then(Expr::as_integer);
        let name = described(&section.base);
        let end = constant(&lower).unwrap_or(0) + constant(&length).unwrap_or(0);
        let is_update = matches!(clause.kind, ClauseKind::To | ClauseKind::From);
        let problem = match fixed_length(base) {
            _ if length.is_none() && base.is_pointer() => {
                format!("{name} is a pointer, and a section of a pointer needs a length")
            }
            _ if length.is_none() && base.size().is_none() => {
                format!("the size of {name} is unknown, so its section needs a length")
            }
            _ if constant(&length).is_some_and(|it| it < 0) => {
                format!("this section of {name} has a negative length")
            }
            _ if stride.is_some() && !is_update && constant(&stride) != Some(1) => {
                "only 'target update' takes a section with a stride".to_owned()
            }
            // A member at the end of a struct may be declared shorter than it is.
            Some(extent @ 2..) if end > extent => {
                format!("this section reaches past the {extent} elements of {name}")
            }
            _ => return Ok(length),
        };
        Err(BAD_SECTION.at(section.base.span, problem).into())
    }
}

/// What a list item starts from: the `s` of `s.rows[i][0:n]`.
pub fn root_of(written: &ast::Expr) -> &ast::Expr {
    match &written.kind {
        ast::ExprKind::Section(section) => root_of(&section.base),
        ast::ExprKind::Index { base, .. }
        | ast::ExprKind::Member { base, .. }
        | ast::ExprKind::Unary(UnaryOp::Dereference, base) => root_of(base),
        _ => written,
    }
}

/// The size of the elements under all of a type's dimensions, which is safe to divide by.
pub fn element_size(ty: &Type) -> u64 {
    ty.innermost_element().fixed_size().unwrap_or(1).max(1)
}

fn fixed_length(ty: &Type) -> Option<i128> {
    if let Length::Fixed(length) = ty.as_array()?.length { Some(length.into()) } else { None }
}

fn described(base: &ast::Expr) -> String {
    match &base.kind {
        ast::ExprKind::Name(name) => format!("'{name}'"),
        ast::ExprKind::Member { member, .. } => format!("'{}'", member.symbol),
        _ => "this".to_owned(),
    }
}
