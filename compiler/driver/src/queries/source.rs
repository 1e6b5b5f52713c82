//! A C file with all that decides its meaning: the key of every query.

use super::database::Db;
use super::embedded_path::{INCLUDE_FOLDER, OPENMP_MACROS};
use crate::cli::{Build, CcFlags};
use crate::failure::{Failure, Result};
use crate::system::HostCompiler;
use ompcc_ir::Latitude;
use ompcc_sema::Dialect;
use ompcc_syntax::{Options, PREDEFINED_MACROS};
use std::path::Path;

const FAST_MATH_MACROS: &str = "#define __FAST_MATH__ 1\n";

#[salsa::interned]
pub struct Source<'db> {
    #[returns(deref)]
    pub path: String,
    pub preprocessing: Options,
    #[returns(copy)]
    pub dialect: Dialect,
    #[returns(copy)]
    pub lowering: ompcc_lower::Options,
}

impl<'db> Source<'db> {
    /// A file of the user's. Without a `host`, no other program is asked about anything.
    pub fn user(
        db: &'db dyn Db,
        path: &str,
        build: &Build,
        host: Option<&HostCompiler>,
    ) -> Result<Self> {
        db.contents(path).map_err(|kind| Failure::unreadable(path, kind))?;
        let (macros, standard_folders) = match host {
            Some(host) => (host.macros.clone(), host.include_folders.clone()),
            None => (
                built_in_macros(build.device.fast_math) + standard_macros(&build.cc),
                conventional_folders(),
            ),
        };
        let floats = match (build.device.fast_math, build.cc.no_contraction) {
            (true, _) => Latitude::Fast,
            (false, true) => Latitude::Exact,
            (false, false) => Latitude::Contract,
        };
        let lowering = ompcc_lower::Options {
            wrapping_overflow: build.cc.wrapping,
            floats,
            keeps_races: build.device.check,
        };
        let dialect = Dialect {
            is_clang: host.is_some_and(|host| !host.is_gcc()),
            has_char8: macros.contains("#define __CHAR8_TYPE__ "),
        };
        Ok(Source::new(
            db,
            path.to_owned(),
            preprocessing(&build.cc, &macros, standard_folders),
            dialect,
            lowering,
        ))
    }

    /// A file of the device runtime or library. It writes out each multiply-add that it wants.
    pub(super) fn embedded(db: &'db dyn Db, path: &str, fast_math: bool) -> Self {
        let preprocessing = preprocessing(&CcFlags::default(), &built_in_macros(fast_math), vec![]);
        let lowering = ompcc_lower::Options { floats: Latitude::Exact, ..Default::default() };
        Source::new(db, path.to_owned(), preprocessing, Dialect::default(), lowering)
    }
}

fn preprocessing(cc: &CcFlags, macros: &str, standard_folders: Vec<String>) -> Options {
    let standard_folders = [INCLUDE_FOLDER.into()].into_iter().chain(standard_folders);
    let system_folders: Vec<_> = (cc.system_folders.iter().cloned())
        .chain(standard_folders.filter(|_| !cc.no_standard_folders))
        .chain(cc.last_folders.iter().cloned())
        .collect();
    // As in `cc`, `-I/usr/include` neither moves that folder nor makes its headers the user's.
    let is_users = |folder: &&String| {
        !system_folders.iter().any(|system| Path::new(system) == Path::new(folder))
    };
    let forced_includes: String =
        cc.forced_includes.iter().map(|path| format!("#include \"{path}\"\n")).collect();
    Options {
        quote_folders: cc.quote_folders.clone(),
        include_folders: cc.include_folders.iter().filter(is_users).cloned().collect(),
        prelude: [macros, OPENMP_MACROS, &cc.macros, &forced_includes].concat(),
        system_folders,
    }
}

fn built_in_macros(fast_math: bool) -> String {
    [PREDEFINED_MACROS, if fast_math { FAST_MATH_MACROS } else { "" }].concat()
}

/// What `-std=` would make a host compiler define.
fn standard_macros(cc: &CcFlags) -> &'static str {
    let standard =
        cc.host.iter().rev().find_map(|flag| flag.strip_prefix("-std=")).unwrap_or_default();
    match standard.trim_start_matches(char::is_alphabetic) {
        "99" | "9x" => "#undef __STDC_VERSION__\n#define __STDC_VERSION__ 199901L\n",
        "11" | "1x" => "#undef __STDC_VERSION__\n#define __STDC_VERSION__ 201112L\n",
        "23" | "2x" => {
            "#undef __STDC_VERSION__\n#define __STDC_VERSION__ 202311L\n\
             #define __CHAR8_TYPE__ unsigned char\n"
        }
        _ => "",
    }
}

/// gcc's own folder comes last, for headers such as `immintrin.h`.
fn conventional_folders() -> Vec<String> {
    let triple = format!("{}-linux-gnu", std::env::consts::ARCH);
    let versions =
        std::fs::read_dir(format!("/usr/lib/gcc/{triple}")).into_iter().flatten().flatten();
    let gcc_folder =
        versions.map(|version| version.path().join("include")).filter(|path| path.is_dir()).max();
    let from_environment =
        ["CPATH", "C_INCLUDE_PATH"].map(|name| std::env::var(name).unwrap_or_default());
    (from_environment
        .iter()
        .flat_map(|list| list.split(':'))
        .filter(|it| !it.is_empty())
        .map(String::from))
    .chain(["/usr/local/include".into(), format!("/usr/include/{triple}"), "/usr/include".into()])
    .chain(gcc_folder.map(|path| path.display().to_string()))
    .collect()
}
