//! Constant folding of integer operations, the target's grid values and the kernel environment.

use super::Facts;
use ompcc_abi::Vendor;
use ompcc_ir::*;
use ompcc_source::Symbol;

/// The operand that `kind`, whose result has type `ty`, is equal to.
pub fn fold(kind: &OpKind, ty: Type, facts: &Facts) -> Option<Operand> {
    match *kind {
        OpKind::Binary(op, left, right) => op.fold(left, right),
        OpKind::Compare(comparison, left, right) => comparison.fold(left, right).map(Operand::bool),
        OpKind::Cast(Cast::Truncate | Cast::SignExtend, Operand::Int(from, value))
            if from != Type::Bool =>
        {
            Some(Operand::int(ty, value))
        }
        OpKind::Cast(Cast::ZeroExtend, Operand::Int(from, value)) if ty != Type::I128 => {
            Some(Operand::int(ty, from.unsigned(value) as i64))
        }
        OpKind::Select { condition: Operand::Int(_, holds), then, otherwise } => {
            Some(if holds != 0 { then } else { otherwise })
        }
        OpKind::Offset { base, index: Operand::Int(_, 0), .. } if facts.options.optimize => {
            Some(base)
        }
        OpKind::Intrinsic(intrinsic, ref arguments) => grid_value(intrinsic, arguments, ty, facts),
        _ => None,
    }
}

fn grid_value(
    intrinsic: Intrinsic,
    arguments: &[Operand],
    ty: Type,
    facts: &Facts,
) -> Option<Operand> {
    let arch = facts.options.arch;
    let value = match intrinsic {
        Intrinsic::WarpSize => arch.grid().warp_size,
        Intrinsic::DefaultBlockSize => arch.grid().default_block_size,
        Intrinsic::IsAmd => (arch.vendor() == Vendor::Amd).into(),
        Intrinsic::IsLockStep => arch.grid().lock_step.into(),
        Intrinsic::IsArch => {
            let name = arguments.first().and_then(|it| facts.module.globals.get(&it.as_symbol()?));
            let spells_arch = |bytes: &[u8]| {
                bytes.split(|byte| *byte == 0).next() == Some(arch.name().as_bytes())
            };
            matches!(name, Some(Global { initializer: Initializer::Bytes { bytes, .. }, .. }) if spells_arch(bytes)).into()
        }
        Intrinsic::Environment => return facts.environment.map(Operand::Symbol),
        _ => return None,
    };
    Some(Operand::int(ty, value.into()))
}

/// The field of type `ty` at `offset` in the kernel environment's leading struct.
pub fn environment_field(global: Symbol, offset: u64, ty: Type, facts: &Facts) -> Option<Operand> {
    let Initializer::Fields(fields) = &facts.module.globals.get(&global)?.initializer else {
        return None;
    };
    let Field::Struct(configuration) = fields.first()? else { return None };
    let mut end = 0u64;
    configuration.iter().find_map(|field| {
        let Field::Scalar(value @ Operand::Int(field_type, _)) = field else { return None };
        let start = end.next_multiple_of(field_type.size());
        end = start + field_type.size();
        (start == offset && *field_type == ty).then_some(*value)
    })
}
