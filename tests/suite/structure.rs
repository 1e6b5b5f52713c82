//! The shape of optimised kernels: barriers, stack, calls and execution modes.

use libtest_mimic::Trial;
use ompcc_tests::{Case, test};
use serde_json::Value;

pub fn tests() -> Vec<Trial> {
    let each = |names: &[&str], property: &str, check: fn(&Case)| -> Vec<Trial> {
        let trial = |name| {
            let case = Case::read(&format!("programs/kernels/{name}.c"));
            test(format!("structure/{name} {property}"), move || check(&case))
        };
        names.iter().map(trial).collect()
    };
    let reductions = ["dot", "argmax", "stats", "complex_dot", "count_bytes"];
    let groups = [
        each(&reductions, "reduces with four barriers at most", |case| is_lean(case, 4)),
        each(&["triad"], "is one loop without a barrier", |case| is_lean(case, 0)),
        each(&["matvec", "spmv", "softmax"], "runs in SPMD mode", runs_in_spmd_mode),
        each(&["dot"], "shows the runtime at -O0", shows_the_runtime),
        vec![test("structure/streams load 512 bytes at a time", streams_are_wide)],
    ];
    groups.into_iter().flatten().collect()
}

fn is_lean(case: &Case, most_barriers: usize) {
    let ptx = case.compile("--emit=ptx --offload-arch=sm_90").succeeds().stdout;
    assert!(!ptx.contains(".local"), "it uses the stack");
    assert!(!ptx.contains(".callprototype"), "it calls through a pointer");
    let kernels: Vec<_> = ptx.split(".entry ").skip(1).collect();
    assert!(!kernels.is_empty());
    for kernel in kernels {
        let is_barrier = |word: &&str| {
            (word.starts_with("bar.") || word.starts_with("barrier.")) && !word.contains("warp")
        };
        let barriers = kernel.split_whitespace().filter(is_barrier).count();
        assert!(
            barriers <= most_barriers,
            "{barriers} barriers in {}",
            kernel.lines().next().unwrap()
        );
    }
}

fn streams_are_wide() {
    const WARP_LOADS: u64 = (1 << 17) / 512;
    let folder = Case::read("programs/offload/misaligned_streams.c").build("", "program");
    folder.simulate("program").env("OMPCC_PROFILE", "trace.json").prints_ok();
    let trace: Value = serde_json::from_str(&folder.text("trace.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let launches: Vec<_> = events.iter().filter(|event| event["cat"] == "kernel").collect();
    assert_eq!(launches.len(), 12);
    for launch in launches {
        let count = |name: &str| launch["args"][name].as_u64().unwrap();
        assert!(count("global_loads") <= WARP_LOADS * 5 / 4, "{launch}");
        assert!(
            count("local_accesses") == 0 && count("barriers") <= 4 * count("blocks"),
            "{launch}"
        );
    }
}

fn runs_in_spmd_mode(case: &Case) {
    for arch in ["sm_90", "gfx942"] {
        let modes = |flags: &str| -> Vec<Value> {
            let text = case
                .compile(&format!("--emit=manifest --offload-arch={arch} {flags}"))
                .succeeds()
                .stdout;
            let manifest: Value = serde_json::from_str(&text).unwrap();
            manifest["kernels"]
                .as_array()
                .unwrap()
                .iter()
                .map(|kernel| kernel["exec_mode"].clone())
                .collect()
        };
        assert!(
            modes("").iter().all(|mode| mode == "spmd" || mode == "generic_turned_spmd"),
            "{:?}",
            modes("")
        );
        assert!(modes("--exec-mode=generic").contains(&"generic".into()));
    }
}

fn shows_the_runtime(case: &Case) {
    let names = [
        "__omp_offloading_dot_dot_l6_kernel_environment",
        "__kmpc_target_init",
        "__kmpc_target_deinit",
        "__kmpc_nvptx_teams_reduce_nowait_v2",
        "_omp_reduction_shuffle_and_reduce_func",
        "_omp_reduction_inter_warp_copy_func",
        "_openmp_teams_reductions_buffer",
    ];
    names.into_iter().fold(case.compile("-O0 --emit=ptx").succeeds(), |ptx, name| ptx.says(name));
}
