//! The host runtime as a user meets it: its variables, its messages, and what it asks of a driver.

use libtest_mimic::Trial;
use ompcc_tests::{Case, Folder, Run, test, test_needing};
use serde_json::Value;

pub fn tests() -> Vec<Trial> {
    let mut tests = vec![
        test("runtime/scenarios", scenarios),
        test_needing(&["clang-22"], "runtime/host versions under clang", host_versions_under_clang),
        test_needing(&["clang-22"], "runtime/C as clang has it", c_as_clang_has_it),
    ];
    for name in ["device_memory", "host_threads", "structures"] {
        tests.push(test(format!("runtime/{name} through CUDA"), move || through_cuda(name)));
    }
    tests
}

/// One test, since these share a build.
fn scenarios() {
    let folder = Folder::copy_of("tests/projects/runtime");
    folder.ompcc("scenarios.c --offload-arch=sm_80,gfx942 -o scenarios").succeeds();
    a_device_is_never_chosen_silently(&folder);
    settings_are_read_and_checked(&folder);
    mistakes_name_their_construct(&folder);
    the_profile_lists_transfers_and_launches(&folder);
    a_region_with_mapped_arrays_is_one_launch_and_one_wait(&folder);
    freed_memory_is_reused(&folder);
    large_copies_are_staged(&folder);
    hip_moves_data_and_explains_failures(&folder);
    on_simulator(&folder, "huge").prints_ok();
    on_simulator(&folder, "leaks 100000").env("OMPCC_SIM_MEMORY", "64K").prints_ok();
}

/// Unlike the simulator, the stand-in finishes no work until something waits for it.
fn through_cuda(name: &str) {
    let case = Case::read(&format!("programs/mapping/{name}.c"));
    let folder = case.build("", "program");
    case.prepare(folder.on_stand_in("program")).prints_ok();
}

fn host_versions_under_clang() {
    let case = Case::read("programs/mapping/host_versions.c");
    case.build("--host-cc=clang-22", "program").on_host("program").prints_ok();
}

fn c_as_clang_has_it() {
    for name in ["header_macros", "host_types", "wide_bit_fields"] {
        let case = Case::read(&format!("programs/c/{name}.c"));
        case.build("--host-cc=clang-22 -lm", "program").simulate("program").prints_ok();
    }
}

fn on_simulator(folder: &Folder, arguments: &str) -> Run {
    folder.simulate("scenarios").words(arguments)
}

fn a_device_is_never_chosen_silently(folder: &Folder) {
    let without_gpu = || {
        let run = Run::new(folder.path("scenarios"), folder.root()).words("repeats 3");
        run.env("CUDA_VISIBLE_DEVICES", "").env("HIP_VISIBLE_DEVICES", "-1")
    };
    let fallback = without_gpu().prints_ok().says("target regions run on the host");
    assert_eq!(fallback.stderr.lines().count(), 1, "{fallback}");
    assert_eq!(without_gpu().env("OMP_TARGET_OFFLOAD", "DISABLED").prints_ok().stderr, "");
    let mandatory = without_gpu().env("OMP_TARGET_OFFLOAD", "mandatory").exits_with(1);
    mandatory.says("scenarios.c:20: error: OMP_TARGET_OFFLOAD is mandatory");
    without_gpu().env("OMPCC_DEVICE", "hip").exits_with(1).says("is not usable: hip: ");
}

fn settings_are_read_and_checked(folder: &Folder) {
    let teams = |count| on_simulator(folder, count).env("OMP_NUM_TEAMS_ALL", "3");
    teams("teams 3").prints_ok();
    teams("teams 5").env("OMP_NUM_TEAMS_DEV_0", "5").prints_ok();
    let second = teams("teams 2").env("OMPCC_SIM_DEVICES", "2").env("OMP_DEFAULT_DEVICE", "1");
    second.env("OMP_NUM_TEAMS_DEV_1", "2").prints_ok();
    for (name, value, message) in [
        ("OMPCC_DEVICE", "gpu", "OMPCC_DEVICE is 'gpu', but must be cuda, hip or sim"),
        ("OMP_NUM_TEAMS_DEV", "-2", "must be a positive number"),
        ("OMPCC_SIM_ARCH", "gfx90a", "build it with --offload-arch=gfx90a"),
        ("OMPCC_PROFILE", "missing/t.json", "cannot write the profile 'missing/t.json'"),
    ] {
        teams("teams 3").env(name, value).exits_with(1).says(message);
    }
}

fn mistakes_name_their_construct(folder: &Folder) {
    let source = folder.text("scenarios.c");
    for (arguments, on_its_line, message) in [
        ("extends", "\"extends\"", "only 8 of the 16 bytes of 'a[2 : 4]' are mapped"),
        ("absent", "\"absent\"", "'a[6]' has the 'present' modifier, but is not mapped"),
        ("length -1", "\"length\"", "'a[0 : number]' has a negative length"),
        ("null", "\"null\"", "'null[0 : 1]' is a section of a null pointer"),
        ("device 7", "\"device\"", "there is no device 7"),
        ("maps 2000000", "target map(values", "cannot map 'values[0 : count]': out of device"),
    ] {
        let line = 1 + source.lines().position(|line| line.contains(on_its_line)).unwrap();
        let run = on_simulator(folder, arguments).env("OMPCC_SIM_MEMORY", "1M");
        run.exits_with(1).says(&format!("scenarios.c:{line}: error: {message}"));
    }
}

fn the_profile_lists_transfers_and_launches(folder: &Folder) {
    on_simulator(folder, "repeats 2").env("OMPCC_PROFILE", "trace.json").prints_ok();
    let trace: Value = serde_json::from_str(&folder.text("trace.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let of = |category| events.iter().filter(|it| it["cat"] == category).collect::<Vec<_>>();
    assert!(of("transfer").iter().any(|it| it["name"] == "values" && it["args"]["bytes"] == 400));
    let [launch, _] = of("kernel")[..] else { panic!("expected two launches in {trace}") };
    assert_eq!(launch["args"]["warp_size"], 32);
    for count in ["blocks", "threads_per_block", "warp_instructions", "global_loads", "shuffles"] {
        assert!(launch["args"][count].as_u64() > Some(0), "{count} in {launch}");
    }
}

fn a_region_with_mapped_arrays_is_one_launch_and_one_wait(folder: &Folder) {
    let (once, twice) = (driver_calls(folder, "repeats 1"), driver_calls(folder, "repeats 2"));
    assert_eq!(twice[..once.len()], once);
    assert_eq!(twice[once.len()..].len(), 3, "{twice:?}");
    let launches = twice.iter().rposition(|call| call == "cuLaunchKernel").unwrap();
    assert_eq!(
        twice[launches - 1..][..3],
        ["cuCtxSetCurrent", "cuLaunchKernel", "cuStreamSynchronize"]
    );
}

fn freed_memory_is_reused(folder: &Folder) {
    let allocations = |launches| {
        let calls = driver_calls(folder, launches);
        calls.iter().filter(|call| call.contains("Alloc") || call.contains("Free")).count()
    };
    assert_eq!(allocations("leaks 1"), allocations("leaks 50"));
}

fn hip_moves_data_and_explains_failures(folder: &Folder) {
    let on_hip =
        |arguments| folder.on_stand_in("scenarios").env("OMPCC_DEVICE", "hip").words(arguments);
    let (trip, launch) = (on_hip("trip"), on_hip("teams 1"));
    folder.shell("cc -shared -fPIC hip.c ./libcuda.so.1 -o libamdhip64.so").succeeds();
    trip.prints_ok();
    let message = "cannot load the code for gfx942: hipModuleLoadDataEx failed: operation not";
    launch.exits_with(1).says(message);
}

fn large_copies_are_staged(folder: &Folder) {
    let calls = driver_calls(folder, "maps 9000004");
    let count = |name: &str| calls.iter().filter(|call| call.starts_with(name)).count();
    assert!(count("cuMemcpyHtoDAsync") >= 5 && count("cuMemcpyDtoHAsync") == 5, "{calls:?}");
}

/// Runs a scenario through the CUDA provider.
fn driver_calls(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.on_stand_in("scenarios").words(arguments);
    run.env("OMPCC_STAND_IN_LOG", "calls.json").prints_ok();
    let log = folder.text("calls.json");
    let entries = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    entries.filter_map(|entry| entry["call"].as_str().map(String::from)).collect()
}
