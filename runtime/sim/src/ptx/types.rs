//! PTX's fundamental types, and how a value of each sits in a 64-bit register cell.
//!
//! A value lives in the low bits of its cell. The bits above it mean nothing, so one addition
//! serves every width, and only operations that look at magnitudes need [`Type::extend`].

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    /// Of one element.
    pub bits: u32,
    /// Two elements in one register, as in `f16x2`.
    pub is_pair: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
    BrainFloat,
}

impl Type {
    pub const PREDICATE: Self = Self::new(Kind::Unsigned, 1);
    pub const U32: Self = Self::new(Kind::Unsigned, 32);
    pub const U64: Self = Self::new(Kind::Unsigned, 64);
    pub const U128: Self = Self::new(Kind::Unsigned, 128);
    pub const BF16: Self = Self::new(Kind::BrainFloat, 16);
    pub const F32: Self = Self::new(Kind::Float, 32);
    pub const F64: Self = Self::new(Kind::Float, 64);

    pub const fn new(kind: Kind, bits: u32) -> Self {
        Self { kind, bits, is_pair: false }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let element = name.trim_suffix("x2");
        let (kind, bits) = match element.split_at_checked(1)? {
            ("p", "red") => return Some(Self::PREDICATE),
            ("b", "128") => return Some(Self::U128),
            ("b", "f16") => (Kind::BrainFloat, "16"),
            ("b" | "u", bits @ ("8" | "16" | "32" | "64")) => (Kind::Unsigned, bits),
            ("s", bits @ ("8" | "16" | "32" | "64")) => (Kind::Signed, bits),
            ("f", bits @ ("16" | "32" | "64")) => (Kind::Float, bits),
            _ => return None,
        };
        let ty = Self { kind, bits: bits.parse().ok()?, is_pair: element != name };
        (!ty.is_pair || ty.bits <= 32).then_some(ty)
    }

    pub fn bytes(self) -> u64 {
        u64::from(self.bits.div_ceil(8)) << u32::from(self.is_pair)
    }

    pub fn element(self) -> Self {
        Self::new(self.kind, self.bits)
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::BrainFloat)
    }

    pub fn is_signed(self) -> bool {
        self.kind == Kind::Signed
    }

    /// The bits of a cell that hold one element.
    #[inline(always)]
    pub fn mask(self) -> u64 {
        u64::MAX >> 64u32.saturating_sub(self.bits)
    }

    #[inline(always)]
    pub fn top_bit(self) -> u64 {
        self.mask() ^ (self.mask() >> 1)
    }

    /// Fills the whole cell: with the sign for a signed type, and with zeros otherwise.
    #[inline(always)]
    pub fn extend(self, cell: u64) -> u64 {
        let sign = if self.is_signed() { self.top_bit() } else { 0 };
        ((cell & self.mask()) ^ sign).wrapping_sub(sign)
    }

    /// A number that sorts as the integer in `cell` does.
    #[inline(always)]
    pub fn rank(self, cell: u64) -> i64 {
        let sign = if self.is_signed() { self.top_bit() } else { 0 };
        ((cell & self.mask()) ^ sign ^ (1 << 63)) as i64
    }

    /// The exact value of an integer.
    pub fn integer(self, cell: u64) -> i128 {
        if self.is_signed() { (self.extend(cell) as i64).into() } else { self.extend(cell).into() }
    }

    /// The nearest integer of this type.
    pub fn saturate(self, value: i128) -> u64 {
        let least = if self.is_signed() { -i128::from(self.top_bit()) } else { 0 };
        value.clamp(least, least + i128::from(self.mask())) as u64
    }
}
