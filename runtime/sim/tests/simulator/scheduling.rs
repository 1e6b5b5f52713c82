//! Reconvergence, the order of blocks and warps, and the counters.

use std::collections::HashSet;

use ompcc_sim::Counters;

use crate::support::{device, module, run, run_on};

/// The instructions that `support::module` puts before a body.
const PROLOGUE: u64 = 3;

#[test]
fn lanes_meet_again_after_a_branch_a_loop_and_a_call() {
    let body = "
        mov.b32 %r0, %thread;
      loop:
        and.b32 %r1, %r0, 1;  setp.eq.b32 %p0, %r1, 0;  @%p0 call rest;
        shr.u32 %r0, %r0, 1;  setp.ne.b32 %p1, %r0, 0;  @%p1 bra loop;
        activemask.b32 %r2;  st.b32 [%word], %r2;";
    let run = run(&module(".func rest() { ret; }", body), 32);
    assert_eq!(run.words[..32], [u32::MAX; 32]);
    // In the fifth trip, all the lanes that are left skip the call.
    assert_eq!(run.counters.warp_instructions, PROLOGUE + 1 + 5 * 6 + 4 + 2);
}

#[test]
fn each_counter_counts_warps_not_lanes() {
    let body = ".shared .b32 slot; .local .b32 own;
        ld.global.b32 %r0, [%word];
        ld.b32 %r0, [%buffer];
        xor.b32 %r1, %thread, 9;  mad.wide.u32 %rd0, %r1, 16, %buffer;  st.b32 [%rd0], %r0;
        setp.eq.b32 %p0, %thread, 99;  @%p0 st.global.b32 [%word], 0;
        cvta.shared.u64 %rd1, slot;  st.b32 [%rd1], 0;
        st.local.b32 [own], 0;
        shfl.sync.bfly.b32 %r0, %r0, 1, 31, -1;
        bar.sync 0;
        red.global.add.u32 [%buffer], 1;";
    let expected = Counters {
        warp_instructions: 2 * (PROLOGUE + 13),
        global_loads: 4,
        global_stores: 2,
        shared_accesses: 2,
        local_accesses: 2,
        shuffles: 2,
        atomics: 2,
        global_sectors: 2 * (4 + 1 + 16 + 1),
        barriers: 1,
    };
    assert_eq!(run(&module("", body), 64).counters, expected);
}

#[test]
fn the_seed_sets_the_order_of_blocks_and_warps() {
    let body = "mov.u32 %r0, %ctaid.x;  mad.lo.s32 %r1, %r0, 128, %thread;
        mov.u32 %r2, %laneid;  setp.ne.b32 %p0, %r2, 0;  @%p0 exit;
        atom.add.u32 %r3, [%buffer], 4;  cvt.u64.u32 %rd0, %r3;  add.s64 %rd1, %buffer, %rd0;
        st.b32 [%rd1+4], %r1;";
    let order =
        |seed| run_on(&device(seed), &module("", body), 7, 128).unwrap().words[1..29].to_vec();
    assert_eq!(order(1), order(1));
    let orders: Vec<_> = (0..12).map(order).collect();
    assert!(orders.iter().all(|order| order.iter().collect::<HashSet<_>>().len() == 28));
    let distinct = |key: fn(u32) -> u32| {
        orders.iter().map(|order| key(order[0])).collect::<HashSet<_>>().len()
    };
    assert!(distinct(|thread| thread / 128) > 2 && distinct(|thread| thread % 128) > 2);
}

#[test]
fn a_main_thread_and_workers_in_one_warp_share_barriers() {
    let barrier = ".shared .b32 work; .func meet() { barrier.sync 0; ret; }";
    let body = "setp.eq.b32 %p0, %thread, 0;  @%p0 bra main;
      worker:
        call meet;  ld.shared.b32 %r0, [work];  setp.eq.b32 %p1, %r0, 0;  @%p1 ret;
        red.add.u32 [%word], %r0;  call meet;  bra worker;
      main:
        st.shared.b32 [work], 2;  call meet;  call meet;
        st.shared.b32 [work], 3;  call meet;  call meet;
        st.shared.b32 [work], 0;  call meet;";
    let run = run(&module(barrier, body), 40);
    assert_eq!(
        (&run.words[1..40], run.counters.barriers, run.counters.atomics),
        (&[5; 39][..], 5, 4)
    );
}

#[test]
fn exited_threads_are_not_waited_for() {
    let body = "setp.ge.u32 %p0, %thread, 5;  @%p0 exit;
        bar.sync 0;  vote.sync.ballot.b32 %r0, !%p0, -1;  st.b32 [%word], %r0;";
    assert_eq!(run(&module("", body), 96).words[4], 31);
}

#[test]
fn wide_atomics_move_both_halves_together() {
    let body = ".reg .b128 old, new;
      retry:
        ld.b128 old, [%buffer];  mov.b128 {%rd0, %rd1}, old;
        add.s64 %rd2, %rd0, 1;  add.s64 %rd3, %rd1, 2;  mov.b128 new, {%rd2, %rd3};
        atom.cas.b128 old, [%buffer], old, new;  mov.b128 {%rd4, %rd5}, old;
        setp.ne.b64 %p0, %rd4, %rd0;  @%p0 bra retry;";
    assert_eq!(run(&module("", body), 70).words[..4], [70, 0, 140, 0]);
}
