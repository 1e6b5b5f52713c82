//! What the launcher would like to know before it picks a grid, as C for the host to evaluate.

use super::sharing::may_change;
use super::{Capture, Construct, HostValue, Passing, build};
use crate::hir::{BinaryOperator, Comparison, Expr, ExprKind, Node, Stmt, UnaryOperator, Uses};
use indexmap::IndexMap;

/// The iterations of the first loop nest that teams or threads share.
pub fn trip_count(body: &Stmt, captures: &[Capture], uses: &Uses) -> Option<String> {
    let nest = build::find(body, |node| match Construct::of(node)? {
        Construct::Loop(nest) if nest.teams.is_some() || nest.threads.is_some() => Some(nest),
        _ => None,
    })?;
    let host = Host { captures, uses };
    let counts = nest
        .dimensions
        .iter()
        .map(|it| Some(format!("(unsigned long){}", host.spell(&it.trip_count)?)));
    Some(counts.collect::<Option<Vec<_>>>()?.join(" * "))
}

pub fn reduced_bytes(body: &Stmt, captures: &[Capture], uses: &Uses) -> Option<String> {
    let host = Host { captures, uses };
    let mut sizes = IndexMap::new();
    Node::Stmt(body).walk(&mut |node| {
        let Some(Construct::Reduction { items, .. }) = Construct::of(node) else { return };
        for item in items.iter().filter(|item| item.length.as_integer() != Some(1)) {
            let size = item.element.fixed_size().unwrap_or(0);
            sizes.insert(
                item.base.variable,
                host.spell(&item.length).map(|length| format!("{size}UL * {length}")),
            );
        }
    });
    let known: Vec<_> = sizes.into_values().flatten().collect();
    (!known.is_empty()).then(|| known.join(" + "))
}

struct Host<'a> {
    captures: &'a [Capture],
    uses: &'a Uses,
}

impl Host<'_> {
    /// `None` if the host's value could differ from the device's, or be unsafe to compute.
    fn spell(&self, expr: &Expr) -> Option<String> {
        let cast = || Some(format!("({})", expr.ty.as_integer()?.name()));
        Some(match &expr.kind {
            ExprKind::Integer(value) => format!("({}{}UL)", cast()?, *value as u64),
            ExprKind::Load(place) if !place.ty.qualifiers.is_volatile => self.spell_place(place)?,
            ExprKind::Convert(operand)
                if expr.ty.is_pointer() && operand.ty.pointee() == expr.ty.pointee() =>
            {
                self.spell(operand)?
            }
            ExprKind::Convert(operand) => format!("({}{})", cast()?, self.spell(operand)?),
            ExprKind::Unary(UnaryOperator::Negate, operand) => {
                format!("(-{})", self.spell(operand)?)
            }
            ExprKind::Binary(operator, left, right) => self.spell_binary(*operator, left, right)?,
            ExprKind::Compare(comparison, left, right) => {
                self.infix(left, comparison_sign(*comparison), right)?
            }
            ExprKind::Offset { pointer, index } => self.infix(pointer, "+", index)?,
            ExprKind::Difference(left, right) => self.infix(left, "-", right)?,
            ExprKind::Conditional { condition, then, otherwise } => {
                format!(
                    "({} ? {} : {})",
                    self.spell(condition)?,
                    self.spell(then)?,
                    self.spell(otherwise)?
                )
            }
            _ => return None,
        })
    }

    fn spell_binary(&self, operator: BinaryOperator, left: &Expr, right: &Expr) -> Option<String> {
        let sign = match operator {
            BinaryOperator::Add => "+",
            BinaryOperator::Subtract => "-",
            BinaryOperator::Multiply => "*",
            BinaryOperator::ShiftLeft => "<<",
            BinaryOperator::ShiftRight => ">>",
            BinaryOperator::And => "&",
            BinaryOperator::Or => "|",
            BinaryOperator::Xor => "^",
            BinaryOperator::Divide | BinaryOperator::Remainder => {
                let sign = if operator == BinaryOperator::Divide { "/" } else { "%" };
                // The loop may stand under a test that keeps the divisor from being zero.
                return Some(format!(
                    "({} {sign} (__extension__({} ?: 1)))",
                    self.spell(left)?,
                    self.spell(right)?
                ));
            }
        };
        self.infix(left, sign, right)
    }

    fn infix(&self, left: &Expr, sign: &str, right: &Expr) -> Option<String> {
        Some(format!("({} {sign} {})", self.spell(left)?, self.spell(right)?))
    }

    /// A mapped scalar is often one that the device computes, but a struct mostly holds settings.
    fn spell_place(&self, place: &Expr) -> Option<String> {
        match &place.kind {
            ExprKind::Member { base, name, .. } => {
                Some(format!("{}.{}", self.spell_place(base)?, (*name)?))
            }
            ExprKind::Variable(variable) => {
                let capture = self.captures.iter().find(|it| it.item.variable == *variable)?;
                let is_steady = !self.uses.variables.get(variable).is_some_and(may_change);
                match &capture.passing {
                    Passing::Computed(HostValue::Size(size)) => Some(format!("({size})")),
                    Passing::Value | Passing::Pointer if is_steady => {
                        Some(capture.item.name.to_string())
                    }
                    Passing::Mapped | Passing::PrivateCopy if place.ty.is_record() => {
                        Some(capture.item.name.to_string())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn comparison_sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterEqual => ">=",
    }
}
