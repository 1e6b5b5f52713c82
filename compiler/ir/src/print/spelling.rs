//! The words of the printed IR.

use crate::*;
use std::fmt;

/// A variant's name in snake case: `ShiftLeft` gives `shift_left`.
pub(super) fn word(variant: impl fmt::Debug) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Pointer => f.write_str("ptr"),
            Type::Wide(element) => {
                write!(f, "{}x{}", element.ty(), self.size() / element.ty().size())
            }
            scalar => f.write_str(&word(scalar)),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Operand::Value(value) => write!(f, "%{}", value.0),
            Operand::Int(Type::Bool, value) => write!(f, "{}", value != 0),
            Operand::Int(Type::Pointer, 0) => f.write_str("null"),
            Operand::Int(_, value) => write!(f, "{value}"),
            Operand::Float(Type::F32, bits) => write!(f, "{:?}", f64::from_bits(bits) as f32),
            Operand::Float(_, bits) => write!(f, "{:?}", f64::from_bits(bits)),
            Operand::Symbol(name) => write!(f, "@{name}"),
        }
    }
}

impl fmt::Display for Atomic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", word(self.order), word(self.scope))
    }
}

impl OpKind {
    pub(crate) fn mnemonic(&self) -> String {
        let fixed = match self {
            OpKind::Binary(op, ..) => return word(op),
            OpKind::Compare(comparison, ..) => return word(comparison),
            OpKind::Cast(Cast::Float, _) => "convert_float",
            OpKind::Cast(Cast::Bits, _) => "reinterpret",
            OpKind::Cast(cast, _) => return word(cast),
            OpKind::AtomicUpdate { op, .. } => return format!("atomic_{}", word(op)),
            OpKind::Intrinsic(intrinsic, _) => return format!("gpu.{}", word(intrinsic)),
            OpKind::Negate(_) => "negate",
            OpKind::Select { .. } => "select",
            OpKind::Offset { .. } => "offset",
            OpKind::Member { .. } => "member",
            OpKind::Load { .. } => "load",
            OpKind::Store { .. } => "store",
            OpKind::Copy { .. } => "copy",
            OpKind::Fill { .. } => "fill",
            OpKind::CompareExchange { .. } => "compare_exchange",
            OpKind::Fence(_) => "fence",
            OpKind::Call { .. } => "call",
            OpKind::Extract(..) => "extract",
            OpKind::Pack(_) => "pack",
            OpKind::Refused(_) => "refused",
            OpKind::Construct(construct, _) => construct.mnemonic(),
        };
        fixed.into()
    }
}

impl Construct {
    fn mnemonic(&self) -> &'static str {
        match self {
            Construct::Teams => "omp.teams",
            Construct::Parallel { .. } => "omp.parallel",
            Construct::Loop(_) => "omp.loop",
            Construct::Reduction { .. } => "omp.reduction",
            Construct::Exclusive => "omp.exclusive",
            Construct::Guard => "omp.guard",
            Construct::Combine { .. } => "omp.combine",
        }
    }
}
