//! The integer and floating types: their sizes, ranks and ranges.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerKind {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
}

/// The formats, in order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatKind {
    Float16,
    Float,
    Double,
    LongDouble,
    Float128,
}

/// Tells apart the types of one format. Arithmetic on two of them gives the later (C23 H.4.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum FloatFamily {
    /// `_Float32x` and `_Float64x`.
    Extended,
    /// Also for every type that has its format to itself, or is not floating.
    Standard,
    /// `_Float32` and `_Float64`.
    Interchange,
}

use IntegerKind::*;

impl IntegerKind {
    /// The type that gcc picks for an enumeration or a machine mode of that size.
    pub fn with_size(size: u64, is_signed: bool) -> Option<IntegerKind> {
        let signed =
            [SignedChar, Short, Int, Long, Int128].into_iter().find(|it| it.size() == size);
        signed.map(|kind| if is_signed { kind } else { kind.to_unsigned() })
    }

    pub fn size(self) -> u64 {
        match self {
            Bool | Char | SignedChar | UnsignedChar => 1,
            Short | UnsignedShort => 2,
            Int | UnsignedInt => 4,
            Long | UnsignedLong | LongLong | UnsignedLongLong => 8,
            Int128 | UnsignedInt128 => 16,
        }
    }

    /// The number of value bits, with the sign.
    pub fn width(self) -> u32 {
        if self == Bool { 1 } else { self.size() as u32 * 8 }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Char | SignedChar | Short | Int | Long | LongLong | Int128)
    }

    pub fn to_unsigned(self) -> IntegerKind {
        match self {
            Bool => Bool,
            Char | SignedChar | UnsignedChar => UnsignedChar,
            Short | UnsignedShort => UnsignedShort,
            Int | UnsignedInt => UnsignedInt,
            Long | UnsignedLong => UnsignedLong,
            LongLong | UnsignedLongLong => UnsignedLongLong,
            Int128 | UnsignedInt128 => UnsignedInt128,
        }
    }

    /// The integer promotions (C17 6.3.1.1).
    pub fn promoted(self) -> IntegerKind {
        if self.size() < Int.size() { Int } else { self }
    }

    /// The usual arithmetic conversions (C17 6.3.1.8).
    pub fn common(self, other: IntegerKind) -> IntegerKind {
        let rank = |kind: IntegerKind| (kind.size(), kind.to_unsigned() == UnsignedLongLong);
        let (a, b) = (self.promoted(), other.promoted());
        let (low, high) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        if low.is_signed() || low.size() < high.size() { high } else { high.to_unsigned() }
    }

    /// The value of this type with the same low bits, sign-extended if the type is signed.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.width();
        if self.is_signed() {
            (value << unused) >> unused
        } else {
            (((value as u128) << unused) >> unused) as i128
        }
    }

    pub fn holds(self, value: i128) -> bool {
        self.wrap(value) == value
    }

    pub fn name(self) -> &'static str {
        match self {
            Bool => "_Bool",
            Char => "char",
            SignedChar => "signed char",
            UnsignedChar => "unsigned char",
            Short => "short",
            UnsignedShort => "unsigned short",
            Int => "int",
            UnsignedInt => "unsigned int",
            Long => "long",
            UnsignedLong => "unsigned long",
            LongLong => "long long",
            UnsignedLongLong => "unsigned long long",
            Int128 => "__int128",
            UnsignedInt128 => "unsigned __int128",
        }
    }
}

impl FloatKind {
    pub fn size(self) -> u64 {
        match self {
            FloatKind::Float16 => 2,
            FloatKind::Float => 4,
            FloatKind::Double => 8,
            FloatKind::LongDouble | FloatKind::Float128 => 16,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            FloatKind::Float16 => "_Float16",
            FloatKind::Float => "float",
            FloatKind::Double => "double",
            FloatKind::LongDouble => "long double",
            FloatKind::Float128 => "_Float128",
        }
    }
}
