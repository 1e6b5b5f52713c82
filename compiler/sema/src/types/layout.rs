//! Places the members of a struct or union as gcc does under the x86-64 System V ABI.

use super::{BitField, Field, Layout, Type};
use ompcc_source::Symbol;

/// A member as it was declared.
pub(crate) struct Member {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub width: Option<u8>,
    /// From `_Alignas` or the `aligned` attribute.
    pub alignment: Option<u64>,
    pub is_packed: bool,
}

/// What the record as a whole asks of its layout.
pub(crate) struct Rules {
    pub is_union: bool,
    pub is_packed: bool,
    pub alignment: Option<u64>,
    /// The limit that `#pragma pack` puts on every member's alignment.
    pub pack: Option<u64>,
}

pub(crate) fn lay_out(members: Vec<Member>, rules: &Rules) -> Layout {
    let mut fields = Vec::with_capacity(members.len());
    let mut alignment = rules.alignment.unwrap_or(1);
    let mut end_bit = 0;
    for member in members {
        let member_alignment = member.alignment_under(rules);
        let free_bit = if rules.is_union { 0 } else { end_bit };
        let (start, length) = match member.width {
            Some(width) => (member.first_bit(free_bit, width, rules), u128::from(width)),
            None => (round_up(free_bit, member_alignment), member.size_in_bits()),
        };
        end_bit = end_bit.max(start + length);
        if member.name.is_some() || member.width.is_none() {
            alignment = alignment.max(member_alignment);
            let bits = member.width.map(|width| BitField { first: (start % 8) as u8, width });
            fields.push(Field {
                name: member.name,
                ty: member.ty,
                offset: (start / 8) as u64,
                bits,
            });
        }
    }
    let size = u64::try_from(round_up(end_bit, alignment) / 8).unwrap_or(u64::MAX);
    Layout { size, alignment, fields }
}

impl Member {
    fn alignment_under(&self, rules: &Rules) -> u64 {
        // For a bit-field, gcc lets `#pragma pack` overrule the `packed` attribute.
        let is_overruled = self.width.is_some() && rules.pack.is_some();
        let is_packed = (self.is_packed || rules.is_packed) && !is_overruled;
        let natural = if is_packed { 1 } else { self.ty.alignment() };
        rules.limit(natural.max(self.alignment.unwrap_or(1)))
    }

    /// A flexible array member takes no room.
    fn size_in_bits(&self) -> u128 {
        u128::from(self.ty.fixed_size().unwrap_or(0)) * 8
    }

    /// A bit-field follows the one before, unless it would then straddle a unit of its type.
    fn first_bit(&self, free_bit: u128, width: u8, rules: &Rules) -> u128 {
        let unit = self.ty.alignment();
        if width == 0 {
            return round_up(free_bit, unit.max(self.alignment.unwrap_or(1)));
        }
        let start = self.alignment.map_or(free_bit, |it| round_up(free_bit, rules.limit(it)));
        let may_straddle = self.is_packed || rules.is_packed || rules.pack.is_some();
        let straddles = start % (u128::from(unit) * 8) + u128::from(width) > self.size_in_bits();
        if straddles && !may_straddle { round_up(start, unit) } else { start }
    }
}

impl Rules {
    fn limit(&self, alignment: u64) -> u64 {
        self.pack.map_or(alignment, |pack| pack.min(alignment))
    }
}

fn round_up(bit: u128, alignment: u64) -> u128 {
    bit.next_multiple_of(u128::from(alignment) * 8)
}
