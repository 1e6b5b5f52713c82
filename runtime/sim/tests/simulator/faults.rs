//! What a GPU may refuse, the simulator must refuse.

use std::assert_matches;

use ompcc_sim::{Config, Device, Error, FaultKind, Launch, Location};

use crate::support::{WORDS, device, fault, module, run, run_on};

#[track_caller]
fn assert_faults(declarations: &str, body: &str, kind: FaultKind, text: &str) {
    let fault = fault(&module(declarations, body), 64);
    assert!(fault.kind == kind && fault.message.contains(text), "{fault:?}");
}

#[test]
fn bad_global_accesses_fault() {
    use FaultKind::{HostPointer, Misaligned, OutOfRange};
    assert_faults("", "ld.b32 %r0, [0];", OutOfRange, "null pointer");
    assert_faults(
        "",
        "mov.b64 %rd0, 0x7f0000001000; st.b32 [%rd0], 1;",
        HostPointer,
        "host pointer",
    );
    assert_faults("", "ld.global.b32 %r0, [%word+2];", Misaligned, "4-byte read");
    assert_faults("", "st.v4.b32 [%word], {1, 2, 3, 4};", Misaligned, "16-byte write");
    assert_faults("", "ld.b32 %r0, [%word+-4];", OutOfRange, "offset -4");
    assert_faults(
        ".global .b8 odd[6];",
        "ld.b32 %r0, [odd+4];",
        OutOfRange,
        "'odd', which has 6 bytes",
    );
    assert_faults(".const .b32 fixed;", "st.b32 [fixed], 1;", OutOfRange, "constant");
}

#[test]
fn the_first_thread_past_the_end_is_blamed_at_the_users_line() {
    let files = ".file 1 \"user.c\"\n.file 2 \"<ompcc>/runtime.c\"";
    let fault = fault(&module(files, ".loc 1 7 1\n.loc 2 99 1\nst.b32 [%word+1000], 1;"), 32);
    assert_eq!(
        (fault.thread, fault.location),
        (6, Some(Location { file: "user.c".into(), line: 7 }))
    );
}

#[test]
fn a_widened_atomic_may_reach_the_end_of_its_word() {
    let body = "ld.b32 %r0, [byte]; atom.cas.b32 %r1, [byte], %r0, 5; ld.u8 %r2, [byte]; st.b32 [%word], %r2;";
    assert_eq!(run(&module(".global .align 4 .b8 byte;", body), 1).words[0], 5);
}

#[test]
fn shared_and_local_memory_have_owners_and_bounds() {
    let (kind, shared) = (FaultKind::OutOfRange, ".shared .b64 slot;");
    assert_faults(
        shared,
        "ld.shared.b32 %r0, [slot+8];",
        kind,
        "outside the block's shared memory",
    );
    assert_faults(
        shared,
        "cvta.shared.u64 %rd0, slot; ld.global.b32 %r0, [%rd0];",
        kind,
        "no memory of this kind",
    );
    assert_faults(
        "",
        ".local .b64 own; ld.local.b32 %r0, [own+8];",
        kind,
        "outside the thread's stack",
    );
    let publish = ".local .b32 own; cvta.local.u64 %rd0, own; st.shared.b64 [slot], %rd0;";
    let body = format!("{publish} bar.sync 0; ld.shared.b64 %rd1, [slot]; ld.b32 %r0, [%rd1];");
    assert_faults(shared, &body, kind, "another thread's local memory");
}

#[test]
fn bad_calls_fault() {
    let endless = ".func deeper() { call deeper; ret; }";
    assert_faults(endless, "call deeper;", FaultKind::StackOverflow, "overflows");
    assert_faults(endless, "call deeper, (%r0);", FaultKind::InvalidCall, "'deeper'");
    assert_faults("", "call %buffer, (), prototype;", FaultKind::InvalidCall, "no function");
    assert_faults(
        ".extern .func free(.param .b64 p);",
        "call free, (%buffer);",
        FaultKind::InvalidCall,
        "malloc",
    );
    assert_faults("", "trap;", FaultKind::Trap, "trapped");
}

#[test]
fn barrier_and_shuffle_rules_are_enforced() {
    use FaultKind::{Deadlock, Divergence};
    let split = |at: u32, low: &str, high: &str| {
        format!("setp.lt.u32 %p0, %thread, {at}; @%p0 {low}; @!%p0 {high};")
    };
    let apart = |at, low, high| {
        format!("setp.lt.u32 %p0, %thread, {at}; @%p0 bra low; {high}; ret; low: {low};")
    };
    assert_faults("", &apart(5, "bar.sync 0", "bar.sync 0"), Divergence, "only some threads");
    assert_faults("", &apart(32, "bar.sync 0", "bar.sync 0"), Divergence, "only some threads");
    assert_faults(
        "",
        &split(32, "barrier.sync 0", "barrier.sync 1"),
        Deadlock,
        "wait at barrier 1",
    );
    assert_faults(
        "",
        &split(5, "barrier.sync 0", "barrier.sync 1"),
        Deadlock,
        "different barriers",
    );
    assert_faults("", "barrier.sync 1, 37;", Divergence, "whole number of warps");
    assert_faults("", "shfl.sync.idx.b32 %r0, %thread, 0, 31, 0xffff;", Divergence, "member mask");
    assert_faults("", &split(5, "bar.warp.sync -1", "barrier.sync 0"), Deadlock, "mask");
}

#[test]
fn waiting_for_a_flag_that_no_one_sets_is_a_deadlock() {
    let body = "wait: ld.volatile.b32 %r0, [%buffer]; setp.eq.b32 %p0, %r0, 0; @%p0 bra wait;";
    assert_faults("", body, FaultKind::Deadlock, "keep waiting");
    let on_two_threads = Device::new(Config { workers: Some(2), ..Config::default() });
    on_two_threads.set_limit(ompcc_sim::Limit::Patience, 10_000);
    let outcome = run_on(&on_two_threads, &module("", body), 8, 32);
    assert_matches!(outcome, Err(Error::Fault(fault)) if fault.kind == FaultKind::Deadlock);
}

#[test]
fn fresh_memory_and_absent_lanes_give_junk() {
    let body = ".shared .b32 fresh; .local .b32 own;
        ld.shared.b32 %r0, [fresh]; ld.local.b32 %r1, [own]; shfl.sync.idx.b32 %r2, %thread, 9, 31, 1;
        st.v4.b32 [%word], {%r0, %r1, %r2, %r2};";
    let (device, mut global) = (device(0), [0; 4]);
    device.read(device.allocate(4).unwrap(), &mut global).unwrap();
    let junk = u32::from_le_bytes(global);
    assert!(f32::from_bits(junk).abs() > 1e30);
    assert_eq!(run(&module("", body), 1).words[..3], [junk; 3]);
}

#[test]
fn memory_belongs_to_one_device_until_it_is_freed() {
    let devices = [0, 1].map(|ordinal| {
        Device::new(Config { ordinal, memory_bytes: Some(100), ..Config::default() })
    });
    let [first, second] = devices.each_ref().map(|device| device.allocate(60).unwrap());
    assert_eq!(devices[0].allocate(60), Err(Error::OutOfMemory { bytes: 60 }));
    assert!(
        devices[0].write(second, &[1]).is_err() && devices[0].write(first + 59, &[1, 2]).is_err()
    );
    devices[0].free(first).unwrap();
    assert!(devices[0].allocate(60).is_ok_and(|next| next != first));
    assert!(devices[0].write(first, &[1]).is_err() && devices[0].free(first).is_err());
}

#[test]
fn kernels_reach_pinned_memory_and_pageable_memory_only_if_allowed() {
    let device = device(0);
    let kernel =
        device.load_module(&module("", "st.b32 [%word], 7;")).unwrap().kernel("test").unwrap();
    let launch = |address: u64| {
        device.launch(&kernel, &Launch::linear(1, 1, &address.to_le_bytes()), &|_| {})
    };
    let (pinned, mut word) = (device.allocate_pinned(4).unwrap(), 0u32);
    let pageable = (&raw mut word).expose_provenance() as u64;
    assert!(launch(pinned).is_ok() && launch(pinned + 4).is_err() && launch(pageable).is_err());
    #[allow(unsafe_code)]
    // SAFETY: the one launch that follows writes a live local.
    unsafe {
        device.allow_pageable_access();
    }
    launch(pageable).unwrap();
    assert_eq!(word, 7);
}

#[test]
fn launches_past_a_limit_are_refused() {
    let limited = module("", "").replace("buffer) {", "buffer) .maxntid 128 {");
    let huge = module(".shared .b8 huge[300000];", "ld.shared.b8 %r0, [huge];");
    for (ptx, blocks, threads) in [(&limited, 1, WORDS as u32), (&limited, 0, 1), (&huge, 1, 1)] {
        assert_matches!(run_on(&device(0), ptx, blocks, threads), Err(Error::InvalidLaunch(_)));
    }
}
