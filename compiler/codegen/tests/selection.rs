//! Every operation, at every type, must come out as instructions on every kind of GPU: no error,
//! and no call of a library that is not there.

use ompcc_codegen::{Options, Output, generate};
use ompcc_ir::*;
use ompcc_source::{Position, Span};

const INTEGERS: [Type; 5] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::I128];
const FLOATS: [Type; 3] = [Type::F16, Type::F32, Type::F64];

/// A kernel whose operands come from memory and whose results go there.
struct Probe {
    builder: Builder,
    data: Operand,
}

impl Probe {
    fn module(fill: impl FnOnce(&mut Probe)) -> Module {
        let at = Position { line: 7, column: 1 };
        let span = Span { file: "probe.c".into(), start: at, end: at };
        let mut function = Function::new("probe".into(), Linkage::External, span);
        function.kernel = Some(Kernel {
            function: "main".into(),
            directive: "target".into(),
            num_teams: Clause::Absent,
            thread_limit: Clause::Absent,
            max_threads: Some(128),
        });
        let mut builder = Builder::new(function);
        let data = builder.parameter("data", Type::Pointer);
        let mut probe = Probe { builder, data };
        fill(&mut probe);
        probe.builder.exit(Exit::Return(None));
        let mut module = Module::default();
        module.add_function(probe.builder.finish());
        module
    }

    fn input(&mut self, ty: Type) -> Operand {
        self.builder
            .value(ty, OpKind::Load { address: self.data, align: 16, access: Access::Volatile })
    }

    fn keep(&mut self, ty: Type, kind: OpKind) {
        let value = self.builder.value(ty, kind);
        self.builder.effect(OpKind::Store {
            address: self.data,
            value,
            align: 16,
            access: Access::Volatile,
        });
    }

    fn cast(&mut self, cast: Cast, from: Type, to: Type) {
        let value = self.input(from);
        self.keep(to, OpKind::Cast(cast, value));
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Type]) {
        let operands = operands.iter().map(|ty| self.input(*ty)).collect();
        self.keep(ty, OpKind::Intrinsic(intrinsic, operands));
    }
}

fn text(module: &Module, arch: &str, optimize: bool, output: Output) -> String {
    let options = Options { arch: arch.parse().unwrap(), optimize, lines: true };
    let outputs = generate(&verify(module.clone()).unwrap(), &options, &[output]);
    String::from_utf8_lossy(&outputs.unwrap()[0]).into_owned()
}

fn assert_self_contained(module: &Module) {
    for optimize in [false, true] {
        assert!(!text(module, "sm_75", optimize, Output::Assembly).contains(".extern .func"));
        for arch in ["gfx90a", "gfx1100"] {
            // Linking fails on an undefined symbol.
            assert!(text(module, arch, optimize, Output::CodeObject).contains("probe.kd"));
            let ptx = text(module, arch, optimize, Output::SimulatorPtx);
            let mut external = ptx.lines().filter(|line| line.starts_with(".extern .func"));
            assert!(external.all(|line| line.contains("__amdgcn_")));
        }
    }
}

#[test]
fn arithmetic_needs_no_library() {
    use BinaryOp::*;
    assert_self_contained(&Probe::module(|probe| {
        let integer =
            [Multiply, Divide, DivideUnsigned, Remainder, RemainderUnsigned, ShiftLeft, ShiftRight];
        let integers = integer.into_iter().flat_map(|op| INTEGERS.map(|ty| (op, ty)));
        for (op, ty) in
            integers.chain([Add, Divide].into_iter().flat_map(|op| FLOATS.map(|ty| (op, ty))))
        {
            let (a, b) = (probe.input(ty), probe.input(ty));
            probe.keep(ty, OpKind::Binary(op, a, b));
        }
    }));
}

#[test]
fn conversions_need_no_library() {
    assert_self_contained(&Probe::module(|probe| {
        for float in FLOATS {
            for integer in INTEGERS {
                probe.cast(Cast::SignedToFloat, integer, float);
                probe.cast(Cast::UnsignedToFloat, integer, float);
                probe.cast(Cast::FloatToSigned, float, integer);
                probe.cast(Cast::FloatToUnsigned, float, integer);
            }
            FLOATS
                .into_iter()
                .filter(|it| *it != float)
                .for_each(|to| probe.cast(Cast::Float, float, to));
        }
    }));
}

#[test]
fn intrinsics_need_no_library() {
    use {Intrinsic::*, Type::*};
    assert_self_contained(&Probe::module(|probe| {
        let mut each = |intrinsics: &[Intrinsic], ty, operands: &[Type]| {
            intrinsics.iter().for_each(|intrinsic| probe.intrinsic(*intrinsic, ty, operands))
        };
        each(&[ThreadId, LaneId, BlockId, BlockSize, GridSize], I32, &[]);
        each(&[ActiveLanes, Nanoseconds], I64, &[]);
        each(&[Shuffle, ShuffleDown], I32, &[I64, I32, I32]);
        each(&[JoinWords], I64, &[I32; 2]);
        each(&[DotBytes, DotSignedBytes], I32, &[I32; 3]);
        each(&[Exp2, RoughExp2, RoughLog2, RoughSin, RoughCos], F32, &[F32]);
        for ty in [I16, I32, I64, I128] {
            each(&[CountOnes, LeadingZeros, TrailingZeros, SwapBytes, ReverseBits], ty, &[ty]);
        }
        for ty in [F32, F64] {
            each(&[Sqrt, Fabs, Floor, Ceil, Trunc, Rint, RoughReciprocal, RoughRsqrt], ty, &[ty]);
            each(&[Fmin, Fmax, Copysign], ty, &[ty; 2]);
            each(&[Fma], ty, &[ty; 3]);
        }
        probe.builder.effect(OpKind::Intrinsic(SyncWarp, vec![Operand::size(3)]));
        for intrinsic in [Barrier, BarrierAligned, Pause, Trap] {
            probe.builder.effect(OpKind::Intrinsic(intrinsic, vec![]));
        }
    }));
}

#[test]
fn copies_of_any_size_need_no_library() {
    assert_self_contained(&Probe::module(|probe| {
        let (to, from) = (probe.builder.slot(None, 4096, 8), probe.input(Type::Pointer));
        for size in [probe.input(Type::I64), Operand::size(4096), Operand::size(24)] {
            probe.builder.effect(OpKind::Copy { to, from, size, align: 8 });
            probe.builder.effect(OpKind::Copy { to: probe.data, from: to, size, align: 1 });
            probe.builder.effect(OpKind::Fill {
                to: from,
                byte: Operand::int(Type::I8, 1),
                size,
                align: 4,
            });
        }
    }));
}

fn update(probe: &mut Probe, op: AtomicOp, ty: Type, atomic: Atomic) {
    let value = probe.input(ty);
    probe.keep(ty, OpKind::AtomicUpdate { op, address: probe.data, value, atomic });
}

#[test]
fn atomics_need_no_library() {
    use {AtomicOp::*, Type::*};
    assert_self_contained(&Probe::module(|probe| {
        for scope in [Scope::Warp, Scope::Device, Scope::System] {
            let atomic = Atomic { order: Order::Sequential, scope };
            for ty in [I8, I16, I32, I64] {
                [Exchange, Subtract, And, Min, MaxUnsigned]
                    .into_iter()
                    .for_each(|op| update(probe, op, ty, atomic));
                let (address, expected, new) =
                    (probe.input(Pointer), probe.input(ty), probe.input(ty));
                probe.keep(ty, OpKind::CompareExchange { address, expected, new, atomic });
                probe.keep(ty, OpKind::Load { address, align: 8, access: Access::Atomic(atomic) });
            }
            for (op, ty) in [(Add, F32), (Subtract, F64), (Exchange, F32), (Exchange, Pointer)] {
                update(probe, op, ty, atomic);
            }
        }
    }));
}

#[test]
fn an_update_keeps_its_order_and_scope() {
    let ptx = |order, scope| {
        let module =
            Probe::module(|probe| update(probe, AtomicOp::Add, Type::I32, Atomic { order, scope }));
        text(&module, "sm_75", true, Output::Assembly)
    };
    let relaxed = ptx(Order::Relaxed, Scope::Device);
    assert!(relaxed.contains("atom.global.add.u32") && !relaxed.contains("fence"));
    assert!(!relaxed.contains("isspacep"), "a kernel's parameter never points into the stack");
    assert_eq!(ptx(Order::AcquireRelease, Scope::Device).matches("fence.acq_rel.gpu").count(), 2);
    assert!(ptx(Order::Relaxed, Scope::System).contains("atom.sys.add.u32"));
}

#[test]
fn wide_values_move_in_one_instruction() {
    let module = Probe::module(|probe| {
        let wide = probe.builder.load(Type::Wide(Element::F64), probe.data);
        let parts =
            [1, 0].map(|index| probe.builder.value(Type::F64, OpKind::Extract(wide, index)));
        let swapped = probe.builder.value(Type::Wide(Element::F64), OpKind::Pack(parts.into()));
        probe.builder.store(probe.data, swapped);
    });
    let ptx = text(&module, "sm_90", true, Output::Assembly);
    assert!(ptx.contains("ld.global.v2.b64") && ptx.contains("st.global.v2.b64"));
    assert!(
        ptx.contains(".loc\t1 7 1") && !ptx.contains("debug\n"),
        "lines must not slow ptxas's code"
    );
    assert!(text(&module, "gfx942", true, Output::Assembly).contains("_dwordx4"));
}

#[test]
fn globals_may_hold_each_others_addresses() {
    let mut module =
        Probe::module(|probe| probe.builder.store(probe.data, Operand::symbol("main.ring")));
    for (name, targets) in [("main.ring", ["next", "main.ring"]), ("next", ["main.ring", "next"])] {
        let addresses = (0..).zip(targets).map(|(at, name)| Address {
            offset: 8 * at,
            symbol: name.into(),
            addend: 4,
        });
        module.add_global(Global {
            name: name.into(),
            linkage: Linkage::Internal,
            host_visible: name == "next",
            space: Space::Global,
            size: 20,
            align: 8,
            initializer: Initializer::Bytes { bytes: vec![1; 18], addresses: addresses.collect() },
            span: module.functions[0].span,
        });
    }
    assert_self_contained(&module);
    for output in [Output::Assembly, Output::LlvmIr] {
        assert!(!text(&module, "sm_75", true, output).contains("$forward"));
    }
}

#[test]
fn an_error_in_llvm_is_a_failure_and_not_an_abort() {
    let mut module = Probe::module(|_| {});
    module.rename(|_| "not a name in PTX".into());
    let options = Options { arch: "sm_75".parse().unwrap(), optimize: true, lines: false };
    let failure = generate(&verify(module).unwrap(), &options, &[Output::Assembly]).unwrap_err();
    assert!(failure.message.contains("unsupported characters"), "{}", failure.message);
}
