//! The objects that a link line reaches, directly or inside archives, and which of them the
//! linker will take. Only those may contribute device code.

use super::line::LinkLine;
use super::section::{self, Unit, corrupt};
use super::units::definitions;
use crate::cli::Input;
use crate::failure::{Failure, Result};
use crate::queries::missing_from;
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol, ReadCache, ReadRef};
use ompcc_ir::Linkage;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fs::File;
use std::io;
use std::path::Path;

#[derive(Default)]
pub struct Members {
    /// The sources come first.
    members: Vec<Member>,
    source_count: usize,
}

#[derive(Default)]
struct Member {
    /// Linked only if something needs a symbol of it.
    is_optional: bool,
    defined: Vec<Box<[u8]>>,
    undefined: Vec<Box<[u8]>>,
    units: Vec<Unit>,
}

impl Members {
    /// Reads the objects and libraries among `inputs`. With `whole_archives`, every member counts.
    pub fn read(inputs: &[Input], whole_archives: bool) -> Result<Members> {
        let line = LinkLine::read(inputs);
        let required = line.required.iter().map(String::as_str).chain(["main"]);
        let undefined = required.map(|name| name.as_bytes().into()).collect();
        let mut members = Members::default();
        members.members.push(Member { undefined, ..Member::default() });
        for file in &line.files {
            members.add_file(&file.path, !file.is_whole && !whole_archives)?;
        }
        Ok(members)
    }

    /// Adds the device code of a source that is compiled in this run.
    pub fn add_unit(&mut self, unit: Unit) {
        let mut member = Member::default();
        member.add_unit(unit);
        self.members.insert(self.source_count, member);
        self.source_count += 1;
    }

    /// Adds an object that the host compiler has made in this run.
    pub fn add_object(&mut self, path: &Path) -> Result<()> {
        self.add_file(path, false)
    }

    /// Whether [`Members::units`] depends on which symbols the other objects need.
    pub fn has_optional_units(&self) -> bool {
        self.members.iter().any(|member| member.is_optional && !member.units.is_empty())
    }

    /// The units that will be linked, but for those that a device link has dealt with.
    pub fn units(&self) -> Vec<Unit> {
        let taken = self.taken();
        let defined: FxHashSet<&[u8]> =
            taken.iter().flat_map(|member| &member.defined).map(|name| &**name).collect();
        let is_pending =
            |unit: &&Unit| !defined.contains(ompcc_abi::bundle::unit_symbol(unit.id).as_bytes());
        taken.iter().flat_map(|member| &member.units).filter(is_pending).cloned().collect()
    }

    /// Whether `object` defines anything that these need and lack.
    pub fn need(&self, object: &[u8]) -> bool {
        let taken = self.taken();
        let has = |name, list: fn(&Member) -> &Vec<Box<[u8]>>| {
            taken.iter().any(|member| list(member).contains(name))
        };
        let offered = Member::parse(object, "the runtime", true).unwrap_or_default().defined;
        offered.iter().any(|name| {
            has(name, |member| &member.undefined) && !has(name, |member| &member.defined)
        })
    }

    /// Archives are searched as one group, which takes at least what the linker takes.
    fn taken(&self) -> Vec<&Member> {
        let mut provider = FxHashMap::default();
        let (optional, certain): (Vec<_>, Vec<_>) =
            (0..self.members.len()).partition(|index| self.members[*index].is_optional);
        for index in certain.iter().chain(&optional) {
            for name in &self.members[*index].defined {
                provider.entry(name).or_insert(*index);
            }
        }
        let mut is_taken = vec![false; self.members.len()];
        let mut pending = certain;
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_taken[index], true) {
                pending.extend(
                    self.members[index].undefined.iter().filter_map(|name| provider.get(name)),
                );
            }
        }
        self.members
            .iter()
            .zip(is_taken)
            .filter_map(|(member, is_taken)| is_taken.then_some(member))
            .collect()
    }

    fn add_file(&mut self, path: &Path, archives_are_optional: bool) -> Result<()> {
        let name = path.display().to_string();
        let data = open(path)?;
        if FileKind::parse(&data) != Ok(FileKind::Archive) {
            self.members.push(Member::parse(&data, &name, false)?);
            return Ok(());
        }
        for entry in ArchiveFile::parse(&data).map_err(|_| corrupt(&name))?.members() {
            let entry = entry.map_err(|_| corrupt(&name))?;
            let entry_name = String::from_utf8_lossy(entry.name());
            let full_name = format!("{name}({entry_name})");
            self.members.push(if entry.is_thin() {
                Member::parse(
                    &open(&path.with_file_name(&*entry_name))?,
                    &full_name,
                    archives_are_optional,
                )?
            } else {
                let (offset, size) = entry.file_range();
                Member::parse(data.range(offset, size), &full_name, archives_are_optional)?
            });
        }
        Ok(())
    }
}

impl Member {
    /// Anything but ELF, such as a linker script, is the linker's to judge.
    fn parse<'data>(data: impl ReadRef<'data>, name: &str, is_optional: bool) -> Result<Member> {
        let mut member = Member { is_optional, ..Member::default() };
        if data.read_bytes_at(0, 4) != Ok(&object::elf::ELFMAG) {
            return Ok(member);
        }
        let file = object::File::parse(data).map_err(|_| corrupt(name))?;
        let is_shared = file.kind() == ObjectKind::Dynamic;
        for symbol in if is_shared { file.dynamic_symbols() } else { file.symbols() } {
            let symbol_name = || symbol.name_bytes().map(Box::from).map_err(|_| corrupt(name));
            if symbol.is_undefined() && !symbol.is_weak() {
                member.undefined.push(symbol_name()?);
            } else if !symbol.is_undefined() && symbol.is_global() && !is_shared {
                member.defined.push(symbol_name()?);
            }
        }
        if let Some(section) = file.section_by_name(section::NAME).filter(|_| !is_shared) {
            let units = section::read(section.data().map_err(|_| corrupt(name))?, name)?;
            units.into_iter().for_each(|unit| member.add_unit(unit));
        }
        Ok(member)
    }

    /// Device code may need a member that host code does not. The prefix keeps their names apart.
    fn add_unit(&mut self, unit: Unit) {
        let on_device = |name| Box::from(format!("device {name}").as_bytes());
        let exported = definitions(&unit.module).filter(|it| it.linkage != Linkage::Internal);
        self.defined.extend(exported.map(|it| on_device(it.name)));
        self.undefined.extend(missing_from(&unit.module).into_iter().map(on_device));
        self.units.push(unit);
    }
}

fn open(path: &Path) -> Result<ReadCache<File>> {
    let unreadable = |error: io::Error| Failure::unreadable(&path.to_string_lossy(), error.kind());
    File::open(path).map(ReadCache::new).map_err(unreadable)
}
