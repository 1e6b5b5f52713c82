//! A bundle goes in; the ELF object that holds it comes out.

use object::write::{Object, StandardSection, Symbol, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, SectionKind, SymbolFlags, SymbolKind, SymbolScope,
};
use ompcc_abi::bundle::{self, Bundle};

const HOST: Architecture =
    if cfg!(target_arch = "aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };

/// `unit_ids` are those of the bundle's units, in order.
pub fn bundle_object(bundle: &Bundle, unit_ids: &[u64]) -> Vec<u8> {
    let mut object = Object::new(BinaryFormat::Elf, HOST, Endianness::Little);
    let section = object.section_id(StandardSection::ReadOnlyData);
    object.set_section_data(section, bundle.encode(), bundle::WORD as u64);
    for (index, id) in unit_ids.iter().enumerate() {
        object.add_symbol(Symbol {
            name: bundle::unit_symbol(*id).into_bytes(),
            value: bundle::record_offset(index) as u64,
            size: bundle::WORD as u64,
            kind: SymbolKind::Data,
            scope: SymbolScope::Linkage,
            weak: false,
            section: SymbolSection::Section(section),
            flags: SymbolFlags::None,
        });
    }
    // Without this note, the linker makes the stack executable.
    object.add_section(vec![], b".note.GNU-stack".to_vec(), SectionKind::Other);
    object.write().expect("the object is well formed")
}
