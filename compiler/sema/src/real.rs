//! Floating constants of every format, computed exactly as the host would at run time.

use crate::hir::BinaryOperator;
use crate::types::{FloatKind, IntegerKind};
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};
use std::cmp::Ordering;

/// A floating constant. It is kept as a `_Float128`, which holds every other format exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Real(u128);

/// Evaluates `$body` with `$F` naming the software float of format `$kind`.
macro_rules! in_format {
    ($kind:expr, $F:ident => $body:expr) => {
        match $kind {
            FloatKind::Float16 => in_format!(@ Half, $F, $body),
            FloatKind::Float => in_format!(@ Single, $F, $body),
            FloatKind::Double => in_format!(@ Double, $F, $body),
            FloatKind::LongDouble => in_format!(@ X87DoubleExtended, $F, $body),
            FloatKind::Float128 => in_format!(@ Quad, $F, $body),
        }
    };
    (@ $format:ty, $F:ident, $body:expr) => {{
        type $F = $format;
        $body
    }};
}

impl Real {
    pub const ZERO: Real = Real(0);

    pub fn from_f64(value: f64) -> Real {
        Real::widen(Double::from_bits(value.to_bits().into()))
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.bits(FloatKind::Double) as u64)
    }

    /// The encoding in format `kind`.
    pub fn bits(self, kind: FloatKind) -> u128 {
        in_format!(kind, F => self.narrow::<F>().to_bits())
    }

    /// Reads a decimal or hexadecimal literal that has no suffix.
    pub(crate) fn parse(text: &str, kind: FloatKind) -> Option<Real> {
        in_format!(kind, F => text.parse::<F>().ok().map(Real::widen))
    }

    pub(crate) fn from_integer(value: i128, from: IntegerKind, kind: FloatKind) -> Real {
        in_format!(kind, F => Real::widen(
            if from.is_signed() { F::from_i128(value) } else { F::from_u128(value as u128) }.value
        ))
    }

    /// Rounds toward zero, and saturates as gcc's folding does.
    pub(crate) fn to_integer(self, kind: IntegerKind) -> i128 {
        let width = kind.width() as usize;
        if kind.is_signed() {
            self.quad().to_i128_r(width, Round::TowardZero, &mut false).value
        } else {
            self.quad().to_u128_r(width, Round::TowardZero, &mut false).value as i128
        }
    }

    pub(crate) fn rounded(self, kind: FloatKind) -> Real {
        in_format!(kind, F => Real::widen(self.narrow::<F>()))
    }

    pub(crate) fn apply(
        self,
        operator: BinaryOperator,
        right: Real,
        kind: FloatKind,
    ) -> Option<Real> {
        in_format!(kind, F => {
            let (left, right) = (self.narrow::<F>(), right.narrow::<F>());
            let result = match operator {
                BinaryOperator::Add => left + right,
                BinaryOperator::Subtract => left - right,
                BinaryOperator::Multiply => left * right,
                BinaryOperator::Divide => left / right,
                _ => return None,
            };
            Some(Real::widen(result.value))
        })
    }

    pub(crate) fn negated(self) -> Real {
        Real((-self.quad()).to_bits())
    }

    pub(crate) fn abs(self) -> Real {
        Real(self.quad().abs().to_bits())
    }

    pub(crate) fn is_finite(self) -> bool {
        self.quad().is_finite()
    }

    pub(crate) fn is_zero(self) -> bool {
        self.quad().is_zero()
    }

    pub(crate) fn compare(self, other: Real) -> Option<Ordering> {
        self.quad().partial_cmp(&other.quad())
    }

    pub(crate) fn smallest_normal(kind: FloatKind) -> Real {
        in_format!(kind, F => Real::widen(F::smallest_normalized()))
    }

    fn quad(self) -> Quad {
        Quad::from_bits(self.0)
    }

    fn narrow<F: Float>(self) -> F
    where
        Quad: FloatConvert<F>,
    {
        self.quad().convert(&mut false).value
    }

    fn widen<F: FloatConvert<Quad>>(value: F) -> Real {
        Real(value.convert(&mut false).value.to_bits())
    }
}
