//! Links one relocatable AMD object into the shared object that the driver loads.
//!
//! The object is the whole program, so there is little to do: lay its sections out, apply their
//! relocations, and list the kernels and variables as dynamic symbols. Every address in the result
//! equals its offset in the file.

use crate::{Failure, Result};
use object::{
    Endianness, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags, RelocationTarget,
    elf::{self, ProgramFlags, ProgramType, Rela64, RelocationType, SectionType, Sym64},
    read::elf::{ElfFile64, ElfSection64, ElfSymbol64, FileHeader as _, SectionHeader as _},
    write::{
        StringId,
        elf::{FileHeader, ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer},
    },
};
use std::ops::Range;

const ENDIAN: Endianness = Endianness::Little;
const PAGE: u64 = 0x1000;
const SEGMENT_COUNT: u32 = 5;
const DYNAMIC_ENTRY_COUNT: usize = 9;

const R_AMDGPU_ABS64: RelocationType = RelocationType(3);
const R_AMDGPU_REL64: RelocationType = RelocationType(5);
const R_AMDGPU_REL32_LO: RelocationType = RelocationType(10);
const R_AMDGPU_REL32_HI: RelocationType = RelocationType(11);
const R_AMDGPU_RELATIVE64: RelocationType = RelocationType(13);

pub fn link(object: &[u8]) -> Result<Vec<u8>> {
    let input = ElfFile64::parse(object)?;
    let mut output = vec![];
    let mut writer = Writer::new(ENDIAN, true, &mut output);
    let mut linker = Linker::number(&input, &mut writer);
    linker.reserve(&mut writer)?;
    linker.write(&mut writer)?;
    Ok(output)
}

/// The kinds of section that are loaded, in the order of the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Note,
    ReadOnly,
    Code,
    Data,
    Zeros,
}

struct Section<'a> {
    input: ElfSection64<'a, 'a>,
    kind: Kind,
    name: StringId,
    index: SectionIndex,
    address: u64,
}

struct Export<'a> {
    input: ElfSymbol64<'a, 'a>,
    name: StringId,
    dynamic_name: StringId,
}

/// The addresses of the tables that the loader reads.
#[derive(Default)]
struct Tables {
    symbols: u64,
    hash: u64,
    strings: u64,
    relocations: Range<u64>,
    dynamic: Range<u64>,
}

struct Linker<'a> {
    input: &'a ElfFile64<'a>,
    sections: Vec<Section<'a>>,
    exports: Vec<Export<'a>>,
    relocations_name: StringId,
    tables: Tables,
    /// The end of what is loaded from the file, and of the zeros after it.
    ends: (u64, u64),
}

impl<'a> Linker<'a> {
    /// Gives every section and symbol its index and name.
    fn number(input: &'a ElfFile64<'a>, writer: &mut Writer<'a>) -> Self {
        writer.reserve_null_section_index();
        writer.reserve_dynsym_section_index();
        writer.reserve_hash_section_index();
        writer.reserve_dynstr_section_index();
        writer.reserve_section_index();
        writer.reserve_dynamic_section_index();
        let mut loaded: Vec<_> = input.sections().filter_map(|it| Some((kind(&it)?, it))).collect();
        loaded.sort_by_key(|(kind, _)| *kind);
        let sections = loaded.into_iter().map(|(kind, input)| {
            let name = writer.add_section_name(input.name_bytes().unwrap_or_default());
            Section { input, kind, name, index: writer.reserve_section_index(), address: 0 }
        });
        let sections = sections.collect();
        writer.reserve_symtab_section_index();
        writer.reserve_strtab_section_index();
        writer.reserve_shstrtab_section_index();
        writer.reserve_null_symbol_index();
        writer.reserve_null_dynamic_symbol_index();
        let exported = input.symbols().filter(|it| it.is_global() && it.section_index().is_some());
        let exports = exported.map(|input| {
            let name = input.name_bytes().unwrap_or_default();
            writer.reserve_symbol_index(None);
            writer.reserve_dynamic_symbol_index();
            Export {
                input,
                name: writer.add_string(name),
                dynamic_name: writer.add_dynamic_string(name),
            }
        });
        let exports = exports.collect();
        let relocations_name = writer.add_section_name(b".rela.dyn");
        Linker {
            input,
            sections,
            exports,
            relocations_name,
            tables: Tables::default(),
            ends: (0, 0),
        }
    }

    /// Gives everything its address.
    fn reserve(&mut self, writer: &mut Writer) -> Result<()> {
        writer.reserve_file_header();
        writer.reserve_program_headers(SEGMENT_COUNT);
        self.tables.symbols = writer.reserve_dynsym();
        self.tables.hash = writer.reserve_hash(self.symbol_count(), self.symbol_count());
        self.tables.strings = writer.reserve_dynstr()?;
        let relocations = self.sections.iter().flat_map(|section| section.input.relocations());
        let count = relocations.filter(|(_, it)| type_of(it) == R_AMDGPU_ABS64).count();
        let start = writer.reserve_relocations(count, true);
        self.tables.relocations = start..writer.reserved_len();
        self.reserve_sections(writer, &[Kind::Note, Kind::ReadOnly]);
        writer.reserve(0, PAGE);
        self.reserve_sections(writer, &[Kind::Code]);
        let start = writer.reserve(0, PAGE);
        writer.reserve_dynamic(DYNAMIC_ENTRY_COUNT);
        self.tables.dynamic = start..writer.reserved_len();
        self.reserve_sections(writer, &[Kind::Data]);
        self.ends = (writer.reserved_len(), writer.reserved_len());
        for section in self.sections.iter_mut().filter(|section| section.kind == Kind::Zeros) {
            section.address = self.ends.1.next_multiple_of(section.input.align().max(1));
            self.ends.1 = section.address + section.input.size();
        }
        writer.reserve_symtab();
        writer.reserve_strtab()?;
        writer.reserve_shstrtab()?;
        writer.reserve_section_headers();
        Ok(())
    }

    fn reserve_sections(&mut self, writer: &mut Writer, kinds: &[Kind]) {
        for section in self.sections.iter_mut().filter(|section| kinds.contains(&section.kind)) {
            section.address = writer.reserve(section.input.size(), section.input.align());
        }
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        let mut dynamic_relocations = vec![];
        let stored = self.sections.iter().filter(|section| section.kind != Kind::Zeros);
        let contents =
            stored.map(|it| Ok((it.address, self.relocated(it, &mut dynamic_relocations)?)));
        let contents = contents.collect::<Result<Vec<_>>>()?;
        self.write_headers(writer)?;
        self.write_loader_tables(writer, &dynamic_relocations)?;
        let split = contents.partition_point(|(address, _)| *address < self.tables.dynamic.end);
        write_contents(writer, &contents[..split]);
        self.write_dynamic_table(writer)?;
        write_contents(writer, &contents[split..]);
        writer.write_null_symbol();
        for export in &self.exports {
            writer.write_symbol(&self.symbol(export, writer.string_offset(Some(export.name)))?);
        }
        writer.write_strtab();
        writer.write_shstrtab();
        self.write_section_headers(writer);
        Ok(())
    }

    /// The bytes of `section`. An absolute address is left to the loader, in `dynamic`.
    fn relocated(&self, section: &Section, dynamic: &mut Vec<Rel>) -> Result<Vec<u8>> {
        let mut bytes = section.input.data()?.to_vec();
        for (offset, relocation) in section.input.relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
            let (_, target) = self.place_of(&self.input.symbol_by_index(symbol)?)?;
            let (target, place) = (target as i64 + relocation.addend(), section.address + offset);
            let distance = (target - place as i64).to_le_bytes();
            let patch = match type_of(&relocation) {
                R_AMDGPU_REL64 => &distance[..],
                R_AMDGPU_REL32_LO => &distance[..4],
                R_AMDGPU_REL32_HI => &distance[4..],
                R_AMDGPU_ABS64 => {
                    let r_type = R_AMDGPU_RELATIVE64;
                    dynamic.push(Rel { r_offset: place, r_sym: 0, r_type, r_addend: target });
                    continue;
                }
                other => {
                    return Err(Failure::new(format!("relocation type {other} is not supported")));
                }
            };
            bytes[offset as usize..][..patch.len()].copy_from_slice(patch);
        }
        Ok(bytes)
    }

    fn write_headers(&self, writer: &mut Writer) -> Result<()> {
        let header = self.input.elf_header();
        writer.write_file_header(&FileHeader {
            os_abi: header.e_ident.os_abi,
            abi_version: header.e_ident.abi_version,
            e_type: elf::ET_DYN,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: header.e_flags(ENDIAN),
        })?;
        writer.write_align_program_headers();
        let (notes, dynamic) = (self.extent(Kind::Note), self.tables.dynamic.clone());
        let read_only_end = notes.end.max(self.extent(Kind::ReadOnly).end);
        let data = segment(elf::PT_LOAD, elf::PF_W, dynamic.start..self.ends.0, PAGE);
        let segments: [_; SEGMENT_COUNT as usize] = [
            segment(elf::PT_LOAD, elf::PF_R, 0..read_only_end, PAGE),
            segment(elf::PT_LOAD, elf::PF_X, self.extent(Kind::Code), PAGE),
            ProgramHeader { p_memsz: self.ends.1 - dynamic.start, ..data },
            segment(elf::PT_DYNAMIC, elf::PF_W, dynamic, 8),
            segment(elf::PT_NOTE, elf::PF_R, notes, 4),
        ];
        segments.iter().for_each(|segment| writer.write_program_header(segment));
        Ok(())
    }

    fn write_loader_tables(&self, writer: &mut Writer, relocations: &[Rel]) -> Result<()> {
        writer.write_null_dynamic_symbol();
        for export in &self.exports {
            let name = writer.dynamic_string_offset(Some(export.dynamic_name));
            writer.write_dynamic_symbol(&self.symbol(export, name)?);
        }
        writer.write_hash(self.symbol_count(), self.symbol_count(), |index| {
            Some(elf::hash(self.exports[(index as usize).checked_sub(1)?].input.name_bytes().ok()?))
        });
        writer.write_dynstr();
        writer.write_align_relocation();
        relocations.iter().for_each(|relocation| writer.write_relocation(true, relocation));
        Ok(())
    }

    fn write_dynamic_table(&self, writer: &mut Writer) -> Result<()> {
        let Tables { symbols, hash, strings, relocations, dynamic } = &self.tables;
        let entries: [_; DYNAMIC_ENTRY_COUNT] = [
            (elf::DT_RELA, relocations.start),
            (elf::DT_RELASZ, relocations.end - relocations.start),
            (elf::DT_RELAENT, size_of::<Rela64<Endianness>>() as u64),
            (elf::DT_SYMTAB, *symbols),
            (elf::DT_SYMENT, size_of::<Sym64<Endianness>>() as u64),
            (elf::DT_STRTAB, *strings),
            (elf::DT_STRSZ, writer.dynstr_len() as u64),
            (elf::DT_HASH, *hash),
            (elf::DT_NULL, 0),
        ];
        writer.pad_until(dynamic.start);
        Ok(entries.into_iter().try_for_each(|(tag, value)| writer.write_dynamic(tag, value))?)
    }

    /// In the order of their indices.
    fn write_section_headers(&self, writer: &mut Writer) {
        let Tables { symbols, hash, strings, relocations, dynamic } = &self.tables;
        writer.write_null_section_header();
        writer.write_dynsym_section_header(*symbols, 1);
        writer.write_hash_section_header(*hash);
        writer.write_dynstr_section_header(*strings);
        let (dynamic_symbols, name) = (1, writer.section_name_offset(Some(self.relocations_name)));
        writer.write_section_header(&SectionHeader {
            sh_link: dynamic_symbols,
            sh_entsize: size_of::<Rela64<Endianness>>() as u64,
            ..section_header(name, elf::SHT_RELA, relocations.clone(), 8)
        });
        writer.write_dynamic_section_header(dynamic.start);
        for Section { input, name, address, .. } in &self.sections {
            let (header, extent) = (input.elf_section_header(), *address..address + input.size());
            writer.write_section_header(&SectionHeader {
                sh_flags: header.sh_flags(ENDIAN),
                sh_entsize: header.sh_entsize(ENDIAN),
                ..section_header(
                    writer.section_name_offset(Some(*name)),
                    header.sh_type(ENDIAN),
                    extent,
                    input.align(),
                )
            });
        }
        writer.write_symtab_section_header(1);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
    }

    fn symbol(&self, export: &Export, st_name: u32) -> Result<Sym> {
        let (section, st_value) = self.place_of(&export.input)?;
        let Sym64 { st_info, st_other, .. } = *export.input.elf_symbol();
        let (section, st_size) = (Some(section.0), export.input.size());
        Ok(Sym { st_name, section, st_info, st_other, st_shndx: elf::SHN_UNDEF, st_value, st_size })
    }

    /// The section and address of `symbol` in the output.
    fn place_of(&self, symbol: &ElfSymbol64) -> Result<(SectionIndex, u64)> {
        let holds = |section: &&Section| Some(section.input.index()) == symbol.section_index();
        match self.sections.iter().find(holds) {
            Some(section) => Ok((section.index, section.address + symbol.address())),
            None => {
                Err(Failure::new(format!("'{}' is not defined for the device", symbol.name()?)))
            }
        }
    }

    fn extent(&self, kind: Kind) -> Range<u64> {
        let sections = self.sections.iter().filter(|section| section.kind == kind);
        let extents =
            sections.map(|section| section.address..section.address + section.input.size());
        extents.reduce(|first, last| first.start..last.end).unwrap_or_default()
    }

    /// With the null symbol.
    fn symbol_count(&self) -> u32 {
        self.exports.len() as u32 + 1
    }
}

fn kind(section: &ElfSection64) -> Option<Kind> {
    let header = section.elf_section_header();
    let has = |flag| header.sh_flags(ENDIAN).contains(flag);
    has(elf::SHF_ALLOC).then(|| match header.sh_type(ENDIAN) {
        elf::SHT_NOTE => Kind::Note,
        elf::SHT_NOBITS => Kind::Zeros,
        _ if has(elf::SHF_EXECINSTR) => Kind::Code,
        _ if has(elf::SHF_WRITE) => Kind::Data,
        _ => Kind::ReadOnly,
    })
}

fn type_of(relocation: &Relocation) -> RelocationType {
    if let RelocationFlags::Elf { r_type } = relocation.flags() {
        r_type
    } else {
        RelocationType(0)
    }
}

fn write_contents(writer: &mut Writer, contents: &[(u64, Vec<u8>)]) {
    for (address, bytes) in contents {
        writer.pad_until(*address);
        writer.write(bytes);
    }
}

fn segment(
    p_type: ProgramType,
    flags: ProgramFlags,
    extent: Range<u64>,
    align: u64,
) -> ProgramHeader {
    let (start, size) = (extent.start, extent.end - extent.start);
    ProgramHeader {
        p_type,
        p_flags: elf::PF_R | flags,
        p_offset: start,
        p_vaddr: start,
        p_paddr: start,
        p_filesz: size,
        p_memsz: size,
        p_align: align,
    }
}

fn section_header(
    sh_name: u32,
    sh_type: SectionType,
    extent: Range<u64>,
    align: u64,
) -> SectionHeader {
    SectionHeader {
        sh_name,
        sh_type,
        sh_flags: elf::SHF_ALLOC,
        sh_addr: extent.start,
        sh_offset: extent.start,
        sh_size: extent.end - extent.start,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: align,
        sh_entsize: 0,
    }
}
