//! The command line: outputs, exit statuses, other compilers' flags and the form of diagnostics.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, PROGRAM, files_in, group, ompcc_path, repository};
use serde_json::Value;

const MISSPELT: &str = "void f(int n) {\n#pragma omp target mapp(n)\n  n++;\n}\n";

pub fn tests() -> Vec<Trial> {
    group(
        "command_line",
        &[
            ("the extension picks the output", extensions),
            ("each stage can be emitted", stages),
            ("device output needs no other program", needs_no_other_program),
            ("device output does not depend on the folder", same_in_any_folder),
            ("a missing tool is named with its package", missing_tools),
            ("a build with -g repeats exactly", repeatable_debug_build),
            ("run passes arguments and status", run),
            ("the first sample", first_sample),
            ("a program without a GPU says so", host_fallback),
            ("wrong usage exits with 2", wrong_usage),
            ("other compilers' flags pick the architecture", architecture_flags),
            ("other compilers' flags that change nothing", harmless_flags),
            ("strict warnings blame nothing of ours", strict_warnings),
            ("floating-point flags", floating_point_flags),
            ("preprocessing flags", preprocessing),
            ("macros can be listed", macro_listing),
            ("assembly gets the preprocessing flags", assembly),
            ("dependencies for make", dependencies),
            ("standard input", standard_input),
            ("other languages are named", other_languages),
            ("diagnostics as text", text_diagnostics),
            ("diagnostics as JSON", json_diagnostics),
            ("warnings can be hidden or denied", warnings),
            ("help, manual, completions and devices", information),
        ],
    )
}

fn with_program() -> Folder {
    Folder::with("a.c", PROGRAM)
}

fn extensions() {
    let folder = with_program();
    let outputs: [(&str, &str, &[u8]); 6] = [
        ("k.ptx", "", b".target sm_75"),
        ("k.ll", "", b"define ptx_kernel"),
        ("k.bc", "", b"BC\xC0\xDE"),
        ("k.s", "--offload-arch=gfx942", b"s_endpgm"),
        ("k.hsaco", "--offload-arch=gfx90a:xnack+", b"\x7FELF"),
        ("host.s", "-S", b".ompcc.ir"),
    ];
    for (name, flags, mark) in outputs {
        folder.ompcc(&format!("a.c -o {name} {flags}")).succeeds();
        assert!(folder.read(name).windows(mark.len()).any(|window| window == mark), "{name}");
    }
}

fn stages() {
    let folder = with_program();
    let kernel = "__omp_offloading_a_main_l4";
    for (stage, mark) in [
        ("ast", "\"sum\""),
        ("regions", "teams"),
        ("ir", kernel),
        ("llvm", kernel),
        ("host", "__ompcc_"),
    ] {
        folder.ompcc(&format!("a.c --emit={stage}")).succeeds().says(mark);
    }
    let manifest: Value =
        serde_json::from_str(&folder.ompcc("a.c --emit=manifest").succeeds().stdout).unwrap();
    assert_eq!(manifest["kernels"][0]["name"], kernel);
    assert_eq!(manifest["kernels"][0]["parameters"][3]["name"], "sum");
}

fn needs_no_other_program() {
    let folder = with_program();
    folder.shell("PATH=/nowhere \"$0\" a.c -o k.ptx").arg(ompcc_path()).succeeds();
}

fn missing_tools() {
    let folder = with_program();
    folder.ompcc("a.c --host-cc=missing").exits_with(1).says("E0803").says("apt install gcc");
    folder.ompcc("a.c --host-cc=ompcc").exits_with(1).says("is ompcc itself");
    let without_linker = "ln -s $(which cc as) . && PATH=$PWD \"$0\" a.c";
    folder.shell(without_linker).arg(ompcc_path()).exits_with(1).says("its linker (binutils)");
}

fn repeatable_debug_build() {
    with_program()
        .shell("ompcc -g a.c && mv a.out first && ompcc -g a.c && cmp a.out first")
        .succeeds();
}

fn same_in_any_folder() {
    let [first, second] = [with_program(), with_program()];
    let ptx =
        |folder: &Folder| folder.ompcc("--emit=ptx").arg(folder.path("a.c")).succeeds().stdout;
    assert_eq!(ptx(&first), ptx(&second));
    first.ompcc("a.c --emit=ptx -g").succeeds().says(".loc");
}

fn run() {
    let text = "#include <math.h>\n#include <stdio.h>\nint main(int n, char **v) { puts(v[1]); return cbrt(9.0 * n) + 0.5; }";
    let folder = Folder::with("a.c", text);
    let finished = folder
        .ompcc("run a.c -- -O3 x")
        .env("OMPCC_DEVICE", "sim")
        .exits_with(3)
        .says("running on the simulator");
    assert_eq!(finished.stdout, "-O3\n");
    assert_eq!(folder.listing(), ["a.c"]);
}

fn first_sample() {
    let sample = repository("samples/01_first_kernel.c");
    Folder::default()
        .ompcc("run")
        .arg(sample)
        .succeeds()
        .says("pi is about 3.141592654, computed on the device");
}

fn host_fallback() {
    let folder = with_program();
    let finished = folder.shell("ompcc a.c -foffload=disable && ./a.out").succeeds().says("host");
    assert_eq!((&*finished.stdout, finished.stderr.lines().count()), ("wrong\n", 1));
}

fn wrong_usage() {
    let folder = with_program();
    let mistakes = [
        ("", "no input files"),
        ("a.c --frobnicate", "--frobnicate"),
        ("a.c -kittens", "-kittens"),
        ("a.c -I", "needs a value"),
        ("a.c --offload-arch=sm_1", "sm_90"),
        ("a.c -o k.ptx --offload-arch=gfx942", "NVIDIA"),
        ("a.c -o k.hsaco", "gfx942"),
        ("a.c -o k.ptx --offload-arch=sm_80,sm_90", "one architecture"),
        ("a.c -fopenmp-cuda-teams-reduction-recs-num=0", "'0'"),
        ("a.c -fopenmp-targets=spir64", "spir64"),
        ("a.c -target riscv64-linux-gnu", "this machine"),
        ("a.c -fshort-enums", "-fshort-enums"),
        ("a.c a.c -c -o a.o", "-o"),
        ("a.c --emit=ptx -o ./a.c", "also an input"),
        ("explain E9999", "E9999"),
    ];
    for (arguments, message) in mistakes {
        folder.ompcc(arguments).exits_with(2).says(message);
    }
    folder.ompcc("b.c").exits_with(1).says("cannot read 'b.c'");
    folder.ompcc("-O2 run a.c").exits_with(1).says("'run' goes before any option");
    folder.ompcc("explian a.c").exits_with(1).says("did you mean 'ompcc explain'?");
    assert_eq!((folder.listing(), folder.text("a.c")), (vec!["a.c".into()], PROGRAM.into()));
}

fn architecture_flags() {
    let folder = with_program();
    folder.write("flags", "-mp=gpu '-gpu=cc86,fastmath'");
    let spellings = [
        (
            "-fopenmp -fopenmp-targets=nvptx64-nvidia-cuda -Xopenmp-target -march=sm_80 -march=native",
            "sm_80",
        ),
        (
            "-fopenmp-targets=amdgcn-amd-amdhsa -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx90a",
            "gfx90a",
        ),
        ("-fopenmp=libomp -fopenmp-targets=nvptx64 --offload-arch sm_90a -foffload-lto", "sm_90"),
        ("-foffload=nvptx-none -foffload=-lm", "sm_75"),
        ("-foffload-options=amdgcn-amdhsa=-march=gfx1100", "gfx1100"),
        ("@flags -fast", "sm_86"),
        ("-fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_70", "sm_75"),
    ];
    for (flags, arch) in spellings {
        folder
            .ompcc(&format!("a.c --emit=manifest {flags}"))
            .succeeds()
            .says(&format!("\"arch\": \"{arch}\""));
    }
}

fn harmless_flags() {
    let folder = with_program();
    let triple = format!("-target {}-pc-linux-gnu", std::env::consts::ARCH);
    let flags =
        "-Xarch_host -Wall -munsafe-fp-atomics -fno-color-diagnostics -qsmp=omp -lomptarget";
    assert_eq!(folder.ompcc(&format!("a.c {triple} {flags}")).succeeds().stderr, "");
    folder.ompcc("a.c -o k.ptx -Xcuda-ptxas -v").succeeds().says("ignoring '-Xcuda-ptxas -v'");
}

fn strict_warnings() {
    let headers = files_in("stdlib/include").into_iter().filter(|path| path.is_file());
    let includes: String = headers
        .map(|path| format!("#include <{}>\n", path.file_name().unwrap().display()))
        .collect();
    let source =
        includes + PROGRAM.trim_prefix("int puts(const char *), omp_is_initial_device(void);");
    let folder = Folder::with("a.c", format!("#include <stdio.h>\n{source}"));
    for standard in ["c99", "c17"] {
        let flags = "-Wall -Wextra -pedantic -Wconversion -Wshadow -Wcast-qual -Werror";
        folder.ompcc(&format!("-c a.c -std={standard} {flags}")).succeeds();
    }
}

fn floating_point_flags() {
    let folder = Folder::with(
        "a.c",
        "void f(float *p) {\n#pragma omp target is_device_ptr(p)\n  p[0] = p[1] * p[2] + p[3], p[4] /= p[5];\n}",
    );
    folder.ompcc("a.c --emit=ptx").succeeds().says("fma.").says("div.rn");
    folder.ompcc("a.c --emit=ptx -ffp-contract=off").succeeds().never_says("fma.");
    folder.ompcc("a.c --emit=ptx -Ofast").succeeds().never_says("div.rn");
}

fn preprocessing() {
    let folder = Folder::with("a.c", "#include <own.h>\nA B C _OPENMP OWN FORCED\n");
    folder.write("folder/own.h", "#define OWN own\n");
    folder.write("forced.h", "#define FORCED forced\n");
    let output =
        folder.ompcc("-E -P a.c -DA -D B=2 -DC -UC -Ifolder -include forced.h").succeeds().stdout;
    assert_eq!(output.trim(), "1 2 C 202111 own forced");
}

fn macro_listing() {
    let definition = "#define LOG(a,...) #a a ## 1, ## __VA_ARGS__\n";
    let folder = Folder::with("a.c", format!("{definition}#undef GONE\n"));
    let listing = folder.ompcc("-dM -E a.c -DGONE").succeeds();
    listing.says(definition).says("#define _OPENMP 202111\n").never_says("GONE");
}

fn assembly() {
    let folder = Folder::with("a.S", "#include <name.h>\n.globl NAME\nNAME = VALUE\n");
    folder.write("folder/name.h", "#define NAME answer\n");
    let build = folder.shell("ompcc -c a.S -Ifolder -DVALUE=0x42 -MMD && nm a.o && cat a.d");
    build.succeeds().says("42 A answer").says("a.o: a.S folder/name.h");
}

fn dependencies() {
    let folder = Folder::with("a.c", "#include <stdio.h>\n#include \"a b.h\"\n");
    folder.write("a b.h", "int x;\n");
    assert_eq!(folder.ompcc("-MM -MP a.c").succeeds().stdout, "a.o: a.c \\\n a\\ b.h\na\\ b.h:\n");
    folder
        .shell("ompcc -c a.c -MD -MT target -MF rules && cat rules")
        .succeeds()
        .says("target: a.c")
        .says("/stdio.h");
}

fn standard_input() {
    let folder = with_program();
    folder.shell("ompcc - --emit=ptx <a.c").succeeds().says(".entry");
    folder.shell("ompcc run -x c - <a.c").prints_ok();
    folder.write("b.c", MISSPELT);
    folder
        .shell("ompcc - --emit=ptx <b.c")
        .exits_with(1)
        .says("<stdin>:2:20")
        .says("#pragma omp target mapp");
}

fn other_languages() {
    let folder = with_program();
    for (arguments, language) in [("a.cpp", "C++"), ("-c a.F90", "Fortran"), ("-x c++ a.c", "C++")]
    {
        folder.ompcc(arguments).exits_with(1).says("E0802").says(language);
    }
}

fn text_diagnostics() {
    let folder = Folder::with("a.c", MISSPELT);
    folder
        .ompcc("a.c -o k.ptx")
        .exits_with(1)
        .says("a.c:2:20")
        .says("^^^^")
        .says("did you mean 'map'?")
        .never_says("\x1b");
    folder.ompcc("a.c -o k.ptx -fdiagnostics-color=always").exits_with(1).says("\x1b[");

    let comment = format!("/* \x1b[2J é {} */", "x".repeat(5000));
    folder.write("long.c", MISSPELT.replace("mapp(n)", &format!("{comment} mapp(n) {comment}")));
    let finished = folder
        .ompcc("long.c -o k.ptx")
        .exits_with(1)
        .says(&format!("long.c:2:{}", 21 + comment.len()));
    assert!(finished.says("mapp(n)").never_says("\x1b").stderr.len() < 1000);
}

fn json_diagnostics() {
    let name = "a \"quoted\" é.c";
    let folder = Folder::with(name, MISSPELT);
    let text = folder.ompcc("-o k.ptx -fdiagnostics-format=json").arg(name).exits_with(1).stderr;
    let error: Value = serde_json::from_str(&text).unwrap();
    let span = serde_json::json!({ "file": name, "line": 2, "column": 20, "end_line": 2, "end_column": 24 });
    assert_eq!((&error["level"], &error["span"]), (&"error".into(), &span));
}

fn warnings() {
    let folder = Folder::with("a.c", "#warning look here\n");
    folder.ompcc("a.c -o k.ptx -Werror").exits_with(1).says("look here");
    assert_eq!(folder.listing(), ["a.c"]);
    folder.ompcc("a.c -o k.ptx").succeeds().says("look here");
    folder.ompcc("a.c -o k.ptx -w").succeeds().never_says("look here");
}

fn information() {
    let folder = Folder::default();
    folder.ompcc("--help").succeeds().says("Examples:").says("--offload-arch");
    folder.ompcc("help explain").succeeds().says("--run-seconds");
    folder
        .ompcc("manual")
        .succeeds()
        .says(".TH ompcc 1")
        .says("offload\\-arch")
        .says(".SH EXAMPLES");
    let version = folder.ompcc("--version --host-cc=missing").succeeds().stdout;
    assert_eq!(version, concat!("ompcc ", env!("CARGO_PKG_VERSION"), "\n"));
    folder
        .shell("ompcc completions bash >script && bash -n script && cat script")
        .succeeds()
        .says("--offload-arch");
    folder.ompcc("devices").succeeds().says("cuda").says("hip").says("sim");
    folder.ompcc("-dumpmachine").succeeds().says("linux");
}
