//! The objects that a link line reaches, directly or inside archives, and which of them the
//! linker will take. Only those may contribute device code.

use super::section::{self, Unit, corrupt};
use crate::cli::Input;
use crate::codes;
use crate::failure::{Failure, Result};
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol, ReadCache, ReadRef};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

/// Where `cmake --install` and `make install` put libraries; searched after `-L`.
const LIBRARY_FOLDERS: [&str; 4] = ["/usr/local/lib", "/usr/local/lib64", "/usr/lib", "/usr/lib64"];

#[derive(Default)]
pub struct Members {
    members: Vec<Member>,
}

#[derive(Default)]
struct Member {
    /// Linked only if something needs a symbol of it.
    is_optional: bool,
    defined: Vec<Box<[u8]>>,
    undefined: Vec<Box<[u8]>>,
    units: Vec<Unit>,
}

/// What the flags so far say about the next library.
#[derive(Clone, Copy, Default)]
struct Mode {
    whole_archive: bool,
    static_only: bool,
}

impl Members {
    /// Reads the objects and libraries among `inputs`. With `whole_archives`, every member counts.
    pub fn read(inputs: &[Input], whole_archives: bool) -> Result<Members> {
        let flags = || {
            inputs.iter().filter_map(|input| {
                if let Input::LinkFlag(flag) = input { Some(flag) } else { None }
            })
        };
        let folders = library_folders(flags());
        let mut mode =
            Mode { static_only: flags().any(|flag| flag == "-static"), whole_archive: false };
        let mut members = Members::default();
        members.require("main");
        for input in inputs {
            let path = match input {
                Input::Binary(path) => Some(PathBuf::from(path)),
                Input::LinkFlag(flag) => members.follow_flag(flag, &mut mode, &folders),
                Input::Source(_) | Input::Assembly { .. } => None,
            };
            if let Some(path) = path {
                members.add_file(&path, !mode.whole_archive && !whole_archives)?;
            }
        }
        Ok(members)
    }

    /// Adds the symbols of an object just compiled, whose unit the caller has already.
    pub fn add_symbols_of(&mut self, path: &Path) -> Result<()> {
        let first = self.members.len();
        self.add_file(path, false)?;
        self.members[first..].iter_mut().for_each(|member| member.units.clear());
        Ok(())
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

    /// Gives the library that `flag` names, if it names one that can be found.
    fn follow_flag(&mut self, flag: &str, mode: &mut Mode, folders: &[PathBuf]) -> Option<PathBuf> {
        for word in flag.split(',') {
            match word {
                "--whole-archive" | "--no-whole-archive" => {
                    mode.whole_archive = word == "--whole-archive"
                }
                "-Bstatic" | "-Bdynamic" => mode.static_only = word == "-Bstatic",
                _ => word
                    .strip_prefix("--undefined=")
                    .or(word.strip_prefix("-u"))
                    .into_iter()
                    .for_each(|name| self.require(name)),
            }
        }
        let name = flag.strip_prefix("-l")?;
        let files = match name.strip_prefix(':') {
            Some(exact) => vec![exact.into()],
            None if mode.static_only => vec![format!("lib{name}.a")],
            None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
        };
        folders
            .iter()
            .flat_map(|folder| files.iter().map(|file| folder.join(file)))
            .find(|path| path.is_file())
    }

    fn require(&mut self, name: &str) {
        self.members.push(Member { undefined: vec![name.as_bytes().into()], ..Member::default() });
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
            member.units = section::read(section.data().map_err(|_| corrupt(name))?, name)?;
        }
        Ok(member)
    }
}

fn open(path: &Path) -> Result<ReadCache<File>> {
    let unreadable = |error| {
        Failure::new(codes::UNREADABLE_INPUT, format!("cannot read '{}': {error}", path.display()))
    };
    File::open(path).map(ReadCache::new).map_err(unreadable)
}

fn library_folders<'a>(flags: impl Iterator<Item = &'a String>) -> Vec<PathBuf> {
    let stated = flags.filter_map(|flag| flag.strip_prefix("-L")).map(PathBuf::from);
    let variable = std::env::var_os("LIBRARY_PATH");
    let from_environment = variable.iter().flat_map(std::env::split_paths);
    stated.chain(from_environment).chain(LIBRARY_FOLDERS.map(PathBuf::from)).collect()
}
