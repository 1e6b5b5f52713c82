//! ompcc links AMD code objects itself. LLVM's linker, told to use the same addresses, must agree.

use libtest_mimic::Trial;
use object::{File, Object, ObjectSection, ObjectSymbol};
use ompcc_tests::{Case, Folder, Run, test_needing, tool};
use std::collections::BTreeSet;

const TOOLS: &[&str] = &["llvm-mc-22", "ld.lld-22", "llvm-readelf-22"];
const SECTIONS: [&str; 6] = [".note", ".rodata", ".text", ".data", ".data.rel.ro", ".bss"];

pub fn tests() -> Vec<Trial> {
    let test = |(arch, level)| {
        test_needing(TOOLS, format!("code_objects/{arch} {level}"), move || {
            agrees_with_lld(arch, level)
        })
    };
    [("gfx942", "-O2"), ("gfx1100", "-O0")].map(test).into()
}

fn agrees_with_lld(arch: &str, level: &str) {
    let (case, folder) = (Case::read("programs/codegen/addresses.c"), Folder::default());
    for name in ["ours.hsaco", "k.s"] {
        case.compile(&format!("{level} --offload-arch={arch}"))
            .arg("-o")
            .arg(folder.path(name))
            .succeeds();
    }
    let run =
        |name, arguments: &str| Run::new(tool(name), folder.root()).words(arguments).succeeds();
    run("llvm-readelf-22", "--all ours.hsaco").says("amdhsa.kernels").never_says("warning");

    let bytes = folder.read("ours.hsaco");
    let ours = File::parse(&*bytes).unwrap();
    let sections = || SECTIONS.iter().filter_map(|name| Some((name, ours.section_by_name(name)?)));
    let starts =
        sections().map(|(name, it)| format!("--section-start={name}={:#x} ", it.address()));
    run("llvm-mc-22", &format!("-triple=amdgcn-amd-amdhsa -mcpu={arch} -filetype=obj k.s -o k.o"));
    let free = "-z norelro --no-check-sections --image-base=0 -O0";
    run("ld.lld-22", &format!("-shared {free} {} k.o -o lld.hsaco", starts.collect::<String>()));
    let bytes = folder.read("lld.hsaco");
    let theirs = File::parse(&*bytes).unwrap();

    for (name, section) in sections() {
        assert!(section.data() == theirs.section_by_name(name).unwrap().data(), "{name} differs");
    }
    assert_eq!(ours.flags(), theirs.flags());
    assert_eq!(symbols(&ours), symbols(&theirs));
    assert_eq!(relocations(&ours), relocations(&theirs));
    assert!(!relocations(&ours).is_empty());
}

fn symbols(file: &File) -> BTreeSet<(String, u64, u64)> {
    file.dynamic_symbols().map(|it| (it.name().unwrap().into(), it.address(), it.size())).collect()
}

fn relocations(file: &File) -> BTreeSet<(u64, i64, String)> {
    let all = file.dynamic_relocations().unwrap();
    all.map(|(place, it)| (place, it.addend(), format!("{:?}", it.flags()))).collect()
}
