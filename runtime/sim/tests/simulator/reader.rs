//! Loading PTX: errors name their cause, and no text makes the reader panic.

use fastrand::Rng;
use ompcc_sim::{Config, Device, Error};

use crate::support::{device, module, run};

#[test]
fn an_instruction_that_is_lacking_is_named() {
    for instruction in
        ["wgmma.fence.sync.aligned", "add.new.s32 %r0, %r1, %r2", "tex.1d.v4.f32.s32 {%r0}, [%rd0]"]
    {
        let error = device(0).load_module(&module("", &format!("{instruction};"))).err();
        let instruction = instruction.split(' ').next().unwrap().into();
        assert_eq!(error, Some(Error::Unsupported { line: 10, instruction }));
    }
}

#[test]
fn invalid_text_is_explained() {
    let cases = [
        (module("", "bra nowhere;"), "'nowhere' is not a label"),
        (module("", "mov.b32 %r8, 1;"), "'%r8' is not a register"),
        (module(".extern .func missing();", ""), "'missing' is declared but not defined"),
        (module("", &"{".repeat(100_000)), "nest deeper"),
        ("\x7fELF".into(), "expected '.version'"),
    ];
    for (ptx, expected) in cases {
        let message = device(0).load_module(&ptx).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn initialisers_hold_addresses_in_any_order_and_packing() {
    let byte = |index: u32| format!("{:#x}(generic(later)+4)", 0xffu64 << (8 * index));
    let declarations = format!(
        ".extern .global .u32 later[2];
        .global .align 8 .u8 packed[8] = {{{}}};
        .global .u32 later[2] = {{1, 0x2a}};",
        (0..8).map(byte).collect::<Vec<_>>().join(", ")
    );
    let body = "ld.global.b64 %rd0, [packed];  ld.b32 %r0, [%rd0];  st.b32 [%word], %r0;";
    assert_eq!(run(&module(&declarations, body), 1).words[0], 42);
}

#[test]
fn mutated_text_never_panics_or_leaks() {
    let seeds = ompcc_tests::seeds(5_000);
    let original = include_str!("../kernels/forms.ptx");
    let pieces: Vec<_> = original
        .split_inclusive([' ', '.', ',', ';', '[', ']', '(', ')', '{', '}', '\n'])
        .collect();
    let device = Device::new(Config { memory_bytes: Some(1 << 20), ..Config::default() });
    device.load_module(original).unwrap();
    let loads = |seed: &u64| device.load_module(&mutate(&pieces, Rng::with_seed(*seed))).is_ok();
    let loaded = seeds.clone().filter(loads).count();
    assert!(loaded > 0 && loaded < seeds.count());
    assert_eq!(device.free_bytes(), 1 << 20);
}

fn mutate(original: &[&str], mut random: Rng) -> String {
    const ODD: [&str; 12] = [
        "18446744073709551615",
        "-",
        "0",
        "é",
        "\"",
        "/*",
        "_",
        "b128 ",
        "pred ",
        "f16x2 ",
        "v8.",
        "|",
    ];
    let mut pieces = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let (place, other) =
            (random.usize(..pieces.len()), original[random.usize(..original.len())]);
        match random.u8(..4) {
            0 => pieces[place] = "",
            1 => pieces[place] = other,
            2 => pieces.insert(place, other),
            _ => pieces[place] = ODD[random.usize(..ODD.len())],
        }
    }
    pieces.concat()
}
