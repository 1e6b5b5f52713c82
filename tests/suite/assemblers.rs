//! Checks our output with tools that are not ours, since the compiler and the simulator could
//! share a mistake.

use crate::programs::all_programs;
use libtest_mimic::Trial;
use object::{Object, ObjectSymbol};
use ompcc_tests::{Case, Run, test, test_needing, tool};

const PTX_OF_KERNELS: &[(&str, &str)] = &[("sm_75", "-O0"), ("sm_90", "-O2"), ("sm_120", "-O2")];
const CODE_OBJECTS_OF_KERNELS: &[(&str, &str)] =
    &[("gfx90a", "-O0"), ("gfx942", "-O2"), ("gfx1100", "-O2")];

pub fn tests() -> Vec<Trial> {
    let mut tests = vec![];
    for case in all_programs() {
        let is_kernel = case.name.starts_with("programs/kernels/");
        for &(arch, level) in if is_kernel { PTX_OF_KERNELS } else { &PTX_OF_KERNELS[1..2] } {
            let (name, case) = (format!("ptxas/{} {arch} {level}", case.name), case.clone());
            tests.push(test_needing(&["ptxas"], name, move || ptxas_accepts(&case, arch, level)));
        }
        for &(arch, level) in CODE_OBJECTS_OF_KERNELS.iter().filter(|_| is_kernel) {
            let (name, case) = (format!("code_object/{} {arch} {level}", case.name), case.clone());
            tests.push(test(name, move || code_object_is_complete(&case, arch, level)));
        }
    }
    tests
}

/// Without `-c`, ptxas also refuses any unresolved symbol.
fn ptxas_accepts(case: &Case, arch: &str, level: &str) {
    let folder = case.build(&format!("{level} --offload-arch={arch}"), "k.ptx");
    Run::new(tool("ptxas"), folder.root())
        .words(&format!("-O1 -arch={arch} k.ptx -o k.cubin"))
        .succeeds();
}

fn code_object_is_complete(case: &Case, arch: &str, level: &str) {
    let folder = case.build(&format!("{level} --offload-arch={arch}"), "k.hsaco");
    let bytes = folder.read("k.hsaco");
    let file = object::File::parse(&*bytes).unwrap();
    assert_eq!(file.kind(), object::ObjectKind::Dynamic);

    let symbols = || file.dynamic_symbols().chain(file.symbols());
    let undefined: Vec<_> =
        symbols().filter(|it| it.is_undefined()).map(|it| it.name().unwrap()).collect();
    assert!(undefined.is_empty(), "undefined: {undefined:?}");
    assert!(
        symbols().any(|symbol| symbol.name().unwrap().ends_with(".kd")),
        "no kernel descriptor"
    );
}
