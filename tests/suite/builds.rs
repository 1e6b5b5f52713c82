//! Fitting existing builds, with the real tools: Make, CMake, libraries, Python, clang and MPI.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, PROGRAM, group, repository, test_needing};

pub fn tests() -> Vec<Trial> {
    let mut tests = group(
        "builds",
        &[
            ("make with a static library", make),
            ("a shared library shares the program's mapped data", shared_library),
            ("another compiler links after a device link", device_link),
            ("archives named in the linker's own words", archives_behind_linker_flags),
            ("an archive member that only device code needs", device_only_member),
            ("a partial link keeps device code", partial_link),
            ("assembly from -S keeps device code", through_assembly),
            ("a static program", static_program),
            ("kernels and weak symbols with one name", repeated_names),
            ("two strong definitions", defined_twice),
            ("plain C gets no runtime", plain_c),
        ],
    );
    tests.extend([
        test_needing(&["cmake"], "builds/cmake", cmake),
        test_needing(&["python3"], "builds/python loads a shared library", python),
        test_needing(&["clang-22"], "builds/clang as the host compiler", clang_as_host),
        test_needing(&["mpicc", "mpirun"], "builds/mpi ranks take a device each", mpi),
        test_needing(&["dpkg-deb", "python3"], "builds/packages", packages),
        test_needing(&["xz"], "builds/gpu bundle", gpu_bundle),
    ]);
    tests
}

fn library_project() -> Folder {
    Folder::copy_of("tests/projects/library")
}

fn make() {
    let project = library_project();
    project.shell("make CC=ompcc").succeeds();
    project.simulate("program").prints_ok();
    project.ompcc("main.o scale.o vector.o --emit=ptx").succeeds().says(".target sm_80");

    project.shell("make --question CC=ompcc").succeeds();
    project.shell("make --question --what-if=vector.h CC=ompcc scale.o").exits_with(1);
}

fn cmake() {
    let project = library_project();
    project
        .shell("cmake -B build -DCMAKE_C_COMPILER=ompcc && cmake --build build")
        .succeeds()
        .says("Found OpenMP: TRUE");
    project.simulate("build/program").prints_ok();
}

fn shared_library() {
    let project = library_project();
    project.ompcc("-shared -fPIC vector.c scale.c -o libvector.so").succeeds();
    project.ompcc("main.c -L. -lvector -Wl,-rpath,$ORIGIN -o program").succeeds();
    project.simulate("program").prints_ok();
}

fn python() {
    let project = library_project();
    project.ompcc("-shared -fPIC vector.c scale.c -o libvector.so").succeeds();
    let script = "import ctypes; f = ctypes.CDLL('./libvector.so').sum_of_scaled; f.restype = ctypes.c_double; print(f(100))";
    project.shell(&format!("OMPCC_DEVICE=sim python3 -c \"{script}\"")).succeeds().says("14850.0");
}

fn device_link() {
    let project = library_project();
    project
        .shell("ompcc -c main.c vector.c scale.c && ar rcs libvector.a vector.o scale.o")
        .succeeds();
    project
        .shell("cc main.o libvector.a -fopenmp -lm")
        .exits_with(1)
        .says("__ompcc_device_link_is_needed");

    project.ompcc("--device-link main.o libvector.a -o device.o").succeeds();
    for linker in ["cc -fopenmp", "ompcc"] {
        project.shell(&format!("{linker} main.o libvector.a device.o -lm -o program")).succeeds();
        project.simulate("program").prints_ok();
    }
}

fn archives_behind_linker_flags() {
    let project = library_project();
    project.shell("ompcc -c main.c vector.c scale.c && ar rcs libv.a vector.o scale.o").succeeds();
    for flags in ["-Wl,--whole-archive,libv.a,--no-whole-archive", "-Wl,-L,. -Xlinker -lv"] {
        project.ompcc(&format!("main.o {flags}")).succeeds();
        project.simulate("a.out").prints_ok();
    }
}

fn device_only_member() {
    let main = "int on_gpu(void);
#pragma omp declare variant(on_gpu) match(device = {kind(gpu)})
int answer(void) { return 1; }
int main(void) {
  int x;
#pragma omp target map(from : x)
  x = answer();
  return x;
}";
    let folder = Folder::with("main.c", main);
    folder.write("gpu.c", "int on_gpu(void) { return 42; }\n#pragma omp declare target(on_gpu)\n");
    folder.shell("ompcc -c gpu.c && ar rcs libgpu.a gpu.o && ompcc main.c -L. -lgpu").succeeds();
    folder.simulate("a.out").exits_with(42);
}

fn partial_link() {
    let project = library_project();
    project
        .shell("ompcc -c vector.c && ompcc -r vector.o scale.c -o both.o && ompcc main.c both.o")
        .succeeds();
    project.simulate("a.out").prints_ok();
}

fn through_assembly() {
    let folder = Folder::with("a.c", PROGRAM);
    folder.shell("ompcc -S a.c && ompcc a.s").succeeds();
    folder.simulate("a.out").prints_ok();
}

fn static_program() {
    let folder = Folder::with("a.c", PROGRAM);
    folder.ompcc("a.c -static").succeeds();
    folder.simulate("a.out").prints_ok();
}

fn clang_as_host() {
    let project = library_project();
    let build =
        project.ompcc("main.c vector.c scale.c -Wall -Werror").env("OMPCC_HOST_CC", "clang-22");
    build.succeeds();
    project.simulate("a.out").prints_ok();
    project.shell("readelf -p .comment a.out").succeeds().says("clang version");
}

fn mpi() {
    let sample = Folder::copy_of("samples/mpi");
    sample.shell("OMPI_CC=ompcc mpicc pi.c -o pi").succeeds();
    let on_loopback = "--mca btl self,vader --mca oob_tcp_if_include lo";
    let run = sample
        .shell(&format!("mpirun --allow-run-as-root --oversubscribe {on_loopback} -n 3 ./pi"));
    let finished = run
        .env("OMPCC_DEVICE", "sim")
        .env("OMPCC_SIM_DEVICES", "3")
        .succeeds()
        .says("pi is about 3.141592654");
    (0..3)
        .fold(finished, |finished, rank| finished.says(&format!("rank {rank} used device {rank}")));
}

fn repeated_names() {
    let part = |linkage: &str, value: i32, caller: &str| {
        format!(
            "{linkage} int chosen(void) {{ return {value}; }}\nstatic int own = {value};\n#pragma omp declare target(own)\n\
             static int run(void) {{ int x;\n#pragma omp target map(from : x)\nx = 10 * own + chosen();\nreturn x; }}\n\
             int {caller}(void) {{ return run(); }}\n"
        )
    };
    let folder = Folder::with("a/part.c", part("__attribute__((weak))", 1, "first"));
    folder.write("b/part.c", part("", 2, "second"));
    folder.write("main.c", "int first(void), second(void);\nint main(void) { return first() != 12 || second() != 22; }");
    folder.ompcc("main.c a/part.c b/part.c").succeeds();
    folder.simulate("a.out").succeeds();
}

fn defined_twice() {
    let text = "int twice(int x) { return 2 * x; }\n#pragma omp declare target(twice)\n";
    let folder = Folder::with("a.c", text);
    folder.write("b.c", text);
    folder.ompcc("a.c b.c -o k.ptx").exits_with(1).says("E0806").says("a.c:1:").says("b.c:1:");
}

fn plain_c() {
    let folder = Folder::with("a.c", "int main(void) { return 7; }");
    folder.shell("ompcc a.c && nm a.out").succeeds().never_says("__ompcc");
    folder.shell("./a.out").exits_with(7);
}

fn script(folder: &Folder, name: &str, arguments: &str) {
    let run = ompcc_tests::Run::new(repository("scripts").join(name), folder.root());
    run.words(arguments).env("OMPCC", ompcc_tests::ompcc_path()).succeeds();
}

fn packages() {
    const EVERYWHERE: [&str; 4] = ["libc.so", "libm.so", "libgcc_s.so", "ld-linux"];
    let folder = Folder::with("a.c", PROGRAM);
    script(&folder, "package", "dist");
    let installs = [
        ("mkdir tarball && tar -xf dist/*.tar.gz -C tarball --strip-components=1", "tarball"),
        ("dpkg-deb --extract dist/*.deb deb", "deb/usr"),
        ("python3 -m pip install --no-index --target wheel dist/*.whl", "wheel"),
    ];
    for (install, prefix) in installs {
        folder.shell(install).succeeds();
        let needed = folder.shell(&format!("objdump -p {prefix}/bin/ompcc | grep NEEDED"));
        let is_everywhere = |line: &str| EVERYWHERE.iter().any(|name| line.contains(name));
        let needed = needed.succeeds();
        assert!(needed.stdout.lines().all(is_everywhere), "{needed}");
        folder.shell(&format!("{prefix}/bin/ompcc a.c --emit=ptx")).succeeds().says(".entry");
        folder.shell(&format!("{prefix}/bin/ompcc run a.c")).prints_ok();
        folder
            .shell(&format!("zcat {prefix}/share/man/man1/ompcc.1.gz"))
            .succeeds()
            .says(".TH ompcc 1");
        let licences = folder.shell(&format!("grep ==== {prefix}/share/doc/ompcc/THIRD-PARTY*"));
        licences.succeeds().says("llvm-22").says("libmimalloc").says("libzstd").says("clap");
    }
}

fn gpu_bundle() {
    let folder = Folder::default();
    script(&folder, "gpu-bundle", "bundle kernels/triad");
    folder.shell("OMPCC_DEVICE=sim bundle/run").succeeds().says("2 passed, 0 failed");
    folder.shell("OMPCC_DEVICE=none-such bundle/run").exits_with(1).says("0 passed, 2 failed");
}
