//! Functions that a module calls but does not define.
//!
//! These are the CUDA driver's system calls, the checker's markers and, in code retargeted from
//! AMDGCN, the `llvm.amdgcn` intrinsics, each under its own name with `__` for `llvm.` and `_` for
//! every other dot.

use super::float::{self, through_double};
use super::function::Decoder;
use super::instruction::{Decoding, Problem};
use super::integer::dot_product_of_bytes;
use super::moves::space_test;
use super::names::axis;
use crate::formula::Formula;
use crate::machine::arguments::{DISPATCH_PACKET, IMPLICIT_ARGUMENTS};
use crate::program::{Barrier, Exchange, Marker, Operation, Row, Service, Shuffle, Special};
use crate::ptx::{Kind, Space, Type};

/// AMD's constant-rate counter runs at 100 MHz.
const NANOSECONDS_PER_TICK: u64 = 10;

impl Decoder<'_, '_> {
    pub fn external(&mut self, name: &str, results: &[Row], arguments: &[Row]) -> Decoding {
        if let Some(marker) =
            name.strip_prefix("__ompcc_check_").and_then(|it| marker(it, arguments.len()))
        {
            self.emit(Operation::Marker(marker), results, arguments);
            return Ok(());
        }
        let service = match (name, results.len(), arguments.len()) {
            ("vprintf", 0 | 1, 2) => Service::Print,
            ("malloc", 0 | 1, 1) => Service::Malloc,
            ("free", 0, 1) => Service::Free,
            ("__assertfail", 0, 5) => Service::AssertionFailed,
            ("__ompcc_check_trace", 0, 2) => Service::Trace,
            _ => {
                let intrinsic =
                    name.strip_prefix("__amdgcn_").filter(|_| self.linker.program.is_lock_step);
                let known = intrinsic.and_then(|name| self.intrinsic(name, results, arguments));
                return known.ok_or_else(|| Problem::invalid(name, "is declared but not defined"));
            }
        };
        self.emit(Operation::Service(service), results, arguments);
        Ok(())
    }

    fn intrinsic(&mut self, name: &str, results: &[Row], arguments: &[Row]) -> Option<()> {
        let Some(&result) = results.first() else { return self.action(name) };
        let value = match arguments {
            [] => self.query(name)?,
            _ => self.lane_operation(name, arguments).or_else(|| self.pure(name, arguments))?,
        };
        self.copy(result, value);
        Some(())
    }

    fn action(&mut self, name: &str) -> Option<()> {
        let zero = self.constant(0);
        match name {
            "s_barrier" => {
                let barrier = Barrier { is_aligned: false, waits: true, reduction: None };
                self.emit(Operation::Barrier(barrier), &[], &[zero; 3]);
            }
            "wave_barrier" => _ = self.among_active(Exchange::Synchronise, &[]),
            "s_sleep" => self.emit(Operation::Sleep, &[], &[]),
            "endpgm" => self.emit(Operation::Exit, &[], &[]),
            _ => return None,
        }
        Some(())
    }

    fn query(&mut self, name: &str) -> Option<Row> {
        Some(match name.rsplit_once('_').unwrap_or(("", name)) {
            ("workitem_id", name) => self.read(Special::Thread(axis(name)?)),
            ("workgroup_id", name) => self.read(Special::Block(axis(name)?)),
            ("dispatch", "ptr") => self.constant(DISPATCH_PACKET),
            ("implicitarg", "ptr") => self.constant(IMPLICIT_ARGUMENTS),
            ("", "wavefrontsize") => self.constant(self.linker.program.warp_size as u64),
            ("s", "memtime") => self.read(Special::Clock),
            ("s", "memrealtime") => self.real_time(),
            _ => return None,
        })
    }

    fn real_time(&mut self) -> Row {
        let time = self.read(Special::Clock);
        self.derive(Formula::rare(Type::U64, |a, _, _| a / NANOSECONDS_PER_TICK), &[time])
    }

    fn lane_operation(&mut self, name: &str, arguments: &[Row]) -> Option<Row> {
        let (value, lane) = match (name, arguments) {
            ("s_sendmsg_rtn_i64", _) => return Some(self.real_time()),
            ("ballot_i32" | "ballot_i64", [_]) => {
                return Some(self.among_active(Exchange::Ballot, arguments));
            }
            ("mbcnt_lo", &[mask, start]) => return Some(self.count_lower_lanes(mask, start, 0)),
            ("mbcnt_hi", &[mask, start]) => return Some(self.count_lower_lanes(mask, start, 32)),
            ("ds_bpermute", &[byte, value]) => {
                (value, self.derive(Formula::extract(Type::U32, 2), &[byte]))
            }
            ("readlane_i32" | "readlane_i64", &[value, lane]) => (value, lane),
            ("readfirstlane_i32" | "readfirstlane_i64", &[value]) => {
                let active = self.read(Special::ActiveMask);
                (
                    value,
                    self.derive(
                        Formula::rare(Type::U64, |a, _, _| a.trailing_zeros().into()),
                        &[active],
                    ),
                )
            }
            _ => return None,
        };
        Some(self.among_active(Exchange::Shuffle(Shuffle::Permute), &[value, lane]))
    }

    fn among_active(&mut self, exchange: Exchange, sources: &[Row]) -> Row {
        let (members, result) = (self.read(Special::ActiveMask), self.temporary());
        self.emit_exchange(exchange, &[result], members, sources);
        result
    }

    /// Adds to `start` the set bits of `mask`, which stands for 32 lanes from `first`, below this lane.
    fn count_lower_lanes(&mut self, mask: Row, start: Row, first: u32) -> Row {
        let lane = self.read(Special::Lane);
        let count = Formula::common(Type::U32, move |mask, start, lane| {
            let lower = !(u64::MAX << (lane % 64)) >> first;
            start.wrapping_add(((mask & lower) as u32).count_ones().into())
        });
        self.derive(count, &[mask, start, lane])
    }

    fn pure(&mut self, name: &str, arguments: &[Row]) -> Option<Row> {
        let formula = match name {
            "udot4" => dot_product_of_bytes(Kind::Unsigned, Kind::Unsigned),
            "sdot4" => dot_product_of_bytes(Kind::Signed, Kind::Signed),
            "is_shared" => space_test(Space::Shared)?,
            "is_private" => space_test(Space::Local)?,
            _ => return self.hardware_function(name, *arguments.first()?),
        };
        Some(self.derive(formula, &arguments[..arguments.len().min(3)]))
    }

    /// The single-precision ones treat subnormal inputs and results as zero.
    fn hardware_function(&mut self, name: &str, argument: Row) -> Option<Row> {
        let (name, ty) = name.rsplit_once('_')?;
        let ty = Type::from_name(ty).filter(|ty| matches!(*ty, Type::F32 | Type::F64))?;
        let formula = match name {
            "rcp" => through_double(ty, |a, _, _| a.recip()),
            "sqrt" => through_double(ty, |a, _, _| a.sqrt()),
            "rsq" => float::function("rsqrt", 1, ty)?,
            "exp2" => float::function("ex2", 1, ty)?,
            "log" => float::function("lg2", 1, ty)?,
            "sin" => {
                through_double(ty, |turns, _, _| (turns.fract() * std::f64::consts::TAU).sin())
            }
            "cos" => {
                through_double(ty, |turns, _, _| (turns.fract() * std::f64::consts::TAU).cos())
            }
            _ => return None,
        };
        let argument = self.flush_if(ty == Type::F32, ty, argument);
        let value = self.derive(formula, &[argument]);
        Some(self.flush_if(ty == Type::F32, ty, value))
    }
}

fn marker(name: &str, arguments: usize) -> Option<Marker> {
    Some(match (name, arguments) {
        ("read", 4) => Marker::Read,
        ("copy", 4) => Marker::Copy,
        ("write", 4) => Marker::Write,
        ("member", 4) => Marker::Member,
        ("object", 4) => Marker::Object,
        ("block", 3) => Marker::Block,
        ("release", 1) => Marker::Release,
        ("keep", 1) => Marker::Keep,
        ("undefined", 1) => Marker::Undefined,
        ("identity", 2) => Marker::Identity,
        ("arrive", 2) => Marker::Arrive,
        ("depart", 1) => Marker::Depart,
        _ => return None,
    })
}
