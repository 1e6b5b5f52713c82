//! Copies code, with fresh values for all that it defines.

use ompcc_ir::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Copier {
    replacements: FxHashMap<Value, Operand>,
}

impl Copier {
    /// Uses of `value` become `replacement`.
    pub fn bind(&mut self, value: Value, replacement: Operand) {
        self.replacements.insert(value, replacement);
    }

    pub fn get(&self, operand: Operand) -> Option<Operand> {
        self.replacements.get(&operand.as_value()?).copied()
    }

    /// Copies `region` of the function whose values have `types`, or of `into` itself if there are none.
    pub fn region(
        &mut self,
        region: &Region,
        types: Option<&[Type]>,
        into: &mut Function,
    ) -> Region {
        let mut copy = region.clone();
        self.adopt(&mut copy, types, into);
        copy
    }

    /// Like [`Copier::region`], in place.
    pub fn adopt(&mut self, region: &mut Region, types: Option<&[Type]>, into: &mut Function) {
        region.each_definition_mut(&mut |value| {
            let fresh = into.new_value(types.unwrap_or(&into.types)[value.index()]);
            self.bind(std::mem::replace(value, fresh), fresh.into());
        });
        region.each_operand_mut(&mut |operand| *operand = self.get(*operand).unwrap_or(*operand));
    }
}
