//! A reduced variable's bytes go in; its value comes out as a C programmer would write it.

use ompcc_sema::openmp::ReductionItem;
use ompcc_sema::types::{FloatKind, Length, Type, TypeKind};

/// Stands for what was not recorded or cannot be shown.
const ELLIPSIS: &str = "…";

pub fn read(item: &ReductionItem, bytes: &[u8]) -> String {
    match item.length.as_integer() {
        Some(length) if length != 1 => elements(&item.element, length as u64, bytes),
        _ => object(&item.element, bytes),
    }
}

fn object(ty: &Type, bytes: &[u8]) -> String {
    let own = ty.fixed_size().and_then(|size| bytes.get(..size as usize));
    let text = match &ty.kind {
        TypeKind::Integer(kind) => own.map(|bytes| kind.wrap(integer(bytes)).to_string()),
        TypeKind::Pointer(_) => own.map(|bytes| format!("{:#x}", integer(bytes))),
        TypeKind::Float(kind) => own.and_then(|bytes| float(*kind, bytes)),
        TypeKind::Complex(kind) => own.and_then(|bytes| complex(*kind, bytes)),
        TypeKind::Array(array) => match array.length {
            Length::Fixed(length) => Some(elements(&array.element, length, bytes)),
            Length::Unknown | Length::Variable(_) => None,
        },
        TypeKind::Record(_) => Some(members(ty, bytes)),
        TypeKind::Void | TypeKind::Vector(_) | TypeKind::Function(_) => None,
    };
    text.unwrap_or(ELLIPSIS.into())
}

fn elements(element: &Type, length: u64, bytes: &[u8]) -> String {
    let size = element.fixed_size().unwrap_or(0).max(1) as usize;
    let mut parts: Vec<_> =
        bytes.chunks(size).take(length as usize).map(|bytes| object(element, bytes)).collect();
    parts.extend(((parts.len() as u64) < length).then(|| ELLIPSIS.into()));
    format!("{{{}}}", parts.join(", "))
}

fn members(record: &Type, bytes: &[u8]) -> String {
    let values = record.fields().iter().map(|field| {
        let own = bytes.get(field.offset as usize..).filter(|_| field.bits.is_none());
        object(&field.ty, own.unwrap_or_default())
    });
    format!("{{{}}}", values.collect::<Vec<_>>().join(", "))
}

fn integer(bytes: &[u8]) -> i128 {
    bytes.iter().rev().fold(0, |value, byte| value << 8 | i128::from(*byte))
}

fn float(kind: FloatKind, bytes: &[u8]) -> Option<String> {
    let text = match kind {
        FloatKind::Float => format!("{:?}", f32::from_le_bytes(bytes.try_into().ok()?)),
        FloatKind::Double => format!("{:?}", f64::from_le_bytes(bytes.try_into().ok()?)),
        FloatKind::Float16 | FloatKind::LongDouble | FloatKind::Float128 => return None,
    };
    Some(text.trim_suffix(".0").into())
}

fn complex(kind: FloatKind, bytes: &[u8]) -> Option<String> {
    let (real, imaginary) = bytes.split_at(bytes.len() / 2);
    let (real, imaginary) = (float(kind, real)?, float(kind, imaginary)?);
    Some(format!("{real}{}{imaginary}i", if imaginary.starts_with('-') { "" } else { "+" }))
}
