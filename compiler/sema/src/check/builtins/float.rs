//! The builtins behind the macros of `math.h`, `complex.h` and `tgmath.h`.

use super::Invocation;
use crate::check::conversion::require;
use crate::check::{Checked, Checker};
use crate::codes;
use crate::hir::{
    BinaryOperator, Builtin, Comparison, Expr, ExprKind, LogicalOperator, Real, UnaryOperator,
};
use crate::types::{FloatKind, IntegerKind, Signature, Type, TypeKind};
use ompcc_syntax::ast;

const SUFFIXES: [(&str, FloatKind); 10] = [
    ("", FloatKind::Double),
    ("f", FloatKind::Float),
    ("l", FloatKind::LongDouble),
    ("q", FloatKind::Float128),
    ("f16", FloatKind::Float16),
    ("f32", FloatKind::Float),
    ("f32x", FloatKind::Double),
    ("f64", FloatKind::Double),
    ("f64x", FloatKind::LongDouble),
    ("f128", FloatKind::Float128),
];

/// Each way to read `name` as a stem and the suffix of a format, as in `erf` and `erff`.
pub(super) fn stems(name: &str) -> impl Iterator<Item = (&str, FloatKind)> {
    SUFFIXES.into_iter().filter_map(|(suffix, format)| Some((name.strip_suffix(suffix)?, format)))
}

impl Checker<'_> {
    pub(super) fn float_builtin(&mut self, name: &str, call: Invocation) -> Option<Checked<Expr>> {
        Some(match name {
            "fpclassify" => self.classify(call),
            "complex" => {
                self.float_pair(call).map(|(real, imaginary)| Expr::complex(real, imaginary))
            }
            "tgmath" => self.type_generic_call(call),
            "isgreater" | "isgreaterequal" | "isless" | "islessequal" | "islessgreater"
            | "isunordered" | "iseqsig" => {
                self.quiet_comparison(name, call).map(|it| it.converted(&Type::INT))
            }
            _ => {
                return stems(name)
                    .find_map(|(stem, format)| self.suffixed_builtin(stem, format, call));
            }
        })
    }

    fn suffixed_builtin(
        &mut self,
        stem: &str,
        format: FloatKind,
        call: Invocation,
    ) -> Option<Checked<Expr>> {
        let (real, complex) = (Type::float(format), Type::new(TypeKind::Complex(format)));
        let constant =
            |value| Ok(Expr::float(Real::from_f64(value), Type::float(format), call.span));
        let mut operand = |ty| self.argument(&call.exactly::<1>()?[0], ty);
        Some(match stem {
            "inf" | "huge_val" => constant(f64::INFINITY),
            "nan" | "nans" => constant(f64::NAN),
            "fabs" => operand(&real).map(magnitude),
            "conj" => operand(&complex).map(|value| Expr::unary(UnaryOperator::Conjugate, value)),
            "creal" | "cimag" => operand(&complex)
                .and_then(|value| self.complex_part(value, stem == "cimag"))
                .and_then(|part| self.load(part)),
            "isnan" | "isinf" | "isinf_sign" | "isfinite" | "finite" | "isnormal" | "signbit" => {
                self.test_class(stem, call).map(|it| it.converted(&Type::INT))
            }
            _ => return None,
        })
    }

    /// An argument that may be evaluated many times.
    fn float_argument(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let value = require(self.value(written)?, Type::is_real, "a real number")?;
        let value = if value.ty.is_integer() { value.converted(&Type::DOUBLE) } else { value };
        Ok(self.once(value))
    }

    fn float_pair(&mut self, call: Invocation) -> Checked<(Expr, Expr)> {
        let [left, right] = call.exactly()?;
        let (left, right) = (self.float_argument(left)?, self.float_argument(right)?);
        let ty = left.ty.common_arithmetic(&right.ty).unwrap_or(Type::DOUBLE);
        Ok((left.converted(&ty), right.converted(&ty)))
    }

    fn test_class(&mut self, name: &str, call: Invocation) -> Checked<Expr> {
        let value = self.float_argument(&call.exactly::<1>()?[0])?;
        Ok(match name {
            "isnan" => is_nan(&value),
            "isinf" => is_infinite(&value),
            "isinf_sign" => {
                let sign = Expr::conditional(has_sign(&value), call.int(-1), call.int(1));
                Expr::conditional(is_infinite(&value), sign, call.int(0))
            }
            "isnormal" => {
                Expr::logical(LogicalOperator::And, is_finite(&value), is_not_tiny(&value))
            }
            "signbit" => has_sign(&value),
            _ => is_finite(&value),
        })
    }

    fn classify(&mut self, call: Invocation) -> Checked<Expr> {
        let [nan, infinite, normal, subnormal, zero, value] = call.exactly()?;
        let value = self.float_argument(value)?;
        let classes = [
            (is_nan(&value), nan),
            (is_infinite(&value), infinite),
            (is_not_tiny(&value), normal),
            (value.converted(&Type::BOOL), subnormal),
        ];
        classes.into_iter().try_rfold(
            self.argument(zero, &Type::INT)?,
            |otherwise, (test, class)| {
                Ok(Expr::conditional(test, self.argument(class, &Type::INT)?, otherwise))
            },
        )
    }

    /// The device raises no exceptions, so every comparison is quiet.
    fn quiet_comparison(&mut self, name: &str, call: Invocation) -> Checked<Expr> {
        let (left, right) = self.float_pair(call)?;
        let compare = |comparison| Expr::compare(comparison, left.clone(), right.clone());
        let either = |a, b| Expr::logical(LogicalOperator::Or, a, b);
        Ok(match name {
            "isgreater" => compare(Comparison::Greater),
            "isgreaterequal" => compare(Comparison::GreaterEqual),
            "isless" => compare(Comparison::Less),
            "islessequal" => compare(Comparison::LessEqual),
            "islessgreater" => either(compare(Comparison::Less), compare(Comparison::Greater)),
            "isunordered" => either(is_nan(&left), is_nan(&right)),
            _ => compare(Comparison::Equal),
        })
    }

    /// `__builtin_tgmath(functions..., arguments...)` calls the function that suits the arguments
    /// in those positions where the functions' parameters differ (C17 7.25).
    fn type_generic_call(&mut self, call: Invocation) -> Checked<Expr> {
        let mut functions = self.values(call.arguments)?;
        let count = functions.first().and_then(signature_of).map_or(0, |it| it.parameters.len());
        let arguments = functions.split_off(functions.len().saturating_sub(count));
        let signatures: Vec<_> = functions.iter().map_while(signature_of).collect();
        let varies = |index: &usize| {
            signatures
                .windows(2)
                .any(|pair| pair[0].parameters.get(*index) != pair[1].parameters.get(*index))
        };
        let generic: Vec<usize> = (0..arguments.len()).filter(varies).collect();
        let types = generic.iter().map(|index| &arguments[*index].ty);
        let rank = |ty: &Type| (ty.float_format().unwrap_or(FloatKind::Double), ty.family);
        let (format, family) = types.clone().map(rank).max().unzip();
        let is_complex = types.clone().any(Type::is_complex);
        let fitness = |signature: &Signature| {
            let parameter = signature.parameters.get(*generic.first()?)?;
            let fits =
                parameter.float_format() >= format && (parameter.is_complex() || !is_complex);
            fits.then(|| (parameter.float_format(), parameter.is_complex()))
        };
        let best = signatures
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((fitness(it)?, index)))
            .min();
        let no_match = || {
            codes::WRONG_ARGUMENTS
                .at(call.span, "no variant of this function takes these arguments")
        };
        let (_, index) = best.ok_or_else(no_match)?;
        let mut result = self.call_pointer(functions.swap_remove(index), arguments, call.span)?;
        // The device has `sqrtf` and no `sqrtf32`, so one variant serves every type of its format.
        if let Some(family) = family.filter(|_| result.ty.float_format() == format) {
            result.ty.family = family;
        }
        Ok(result)
    }
}

fn signature_of(pointer: &Expr) -> Option<&Signature> {
    Some(pointer.ty.pointee()?.as_signature()?)
}

fn magnitude(value: Expr) -> Expr {
    let (ty, span) = (value.ty.clone(), value.span);
    match value.as_float() {
        Some(constant) => Expr::float(constant.abs(), ty, span),
        None => Expr::new(ExprKind::Builtin(Builtin::FloatAbs, vec![value]), ty, span),
    }
}

/// The same bits as an unsigned integer.
pub(super) fn float_bits(value: Expr) -> Expr {
    let (format, span) = (value.ty.as_float().unwrap_or(FloatKind::Double), value.span);
    let ty = IntegerKind::with_size(format.size(), false).map_or(Type::SIZE, Type::integer);
    match value.as_float() {
        Some(constant) => Expr::integer(constant.bits(format) as i128, ty, span),
        None => Expr::new(ExprKind::Builtin(Builtin::FloatBits, vec![value]), ty, span),
    }
}

fn has_sign(value: &Expr) -> Expr {
    let sign = float_bits(Expr::float(Real::ZERO.negated(), value.ty.clone(), value.span));
    Expr::binary(BinaryOperator::And, float_bits(value.clone()), sign).converted(&Type::BOOL)
}

fn compare_magnitude(value: &Expr, comparison: Comparison, bound: Real) -> Expr {
    Expr::compare(
        comparison,
        magnitude(value.clone()),
        Expr::float(bound, value.ty.clone(), value.span),
    )
}

fn is_nan(value: &Expr) -> Expr {
    Expr::compare(Comparison::NotEqual, value.clone(), value.clone())
}

fn is_infinite(value: &Expr) -> Expr {
    compare_magnitude(value, Comparison::Equal, Real::from_f64(f64::INFINITY))
}

fn is_finite(value: &Expr) -> Expr {
    compare_magnitude(value, Comparison::Less, Real::from_f64(f64::INFINITY))
}

fn is_not_tiny(value: &Expr) -> Expr {
    let least = Real::smallest_normal(value.ty.as_float().unwrap_or(FloatKind::Double));
    compare_magnitude(value, Comparison::GreaterEqual, least)
}
