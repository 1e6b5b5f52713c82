//! Names a region's kernel to the runtime, with its arguments and launch clauses.

use super::Site;
use crate::rewriter::Rewriter;
use ompcc_abi::entry::capture;
use ompcc_sema::openmp::{Capture, HostValue, Kernel, LaunchClause, Passing};
use ompcc_syntax::quote;

impl Rewriter<'_> {
    pub(super) fn kernel(&mut self, site: Site, kernel: &Kernel) {
        // What is evaluated from here on is out of scope in the host version.
        let evaluated = self.evaluated.len();
        kernel.captures.iter().for_each(|capture| self.capture(site, capture));
        let mut value = |clause: &LaunchClause| match clause.constant {
            Some(constant) => constant.to_string(),
            None => self.evaluate_once(site, clause.tokens, ""),
        };
        let mut teams = kernel.num_teams.as_ref().map_or("0".into(), &mut value);
        let least = |a: String, b: String| format!("({a} < {b} ? {a} : {b})");
        let threads = kernel.thread_limits.iter().map(value).reduce(least).unwrap_or("0".into());
        if let Some(condition) = kernel.teams_condition {
            teams = format!("{} ? {teams} : 1", self.evaluate_once(site, condition, "!!"));
        }
        let trips = kernel.trip_count.as_deref().unwrap_or("-1");
        let reduced = kernel.reduced_bytes.as_deref().unwrap_or("0");
        let (handle, name) = (site.handle, quote(kernel.name.as_str()));
        let call =
            format!("__ompcc_kernel({handle}, {name}, {teams}, {threads}, {trips}, {reduced});");
        self.emit(site.directive.span, &call);
        self.evaluated.truncate(evaluated);
    }

    fn capture(&mut self, site: Site, Capture { item, passing, .. }: &Capture) {
        let variable = self.variable(item.name, site.directive.tokens);
        let size = item.ty.size().map_or("0".into(), |_| format!("sizeof({variable})"));
        let in_place = |kind: u32| format!("{kind}, &{variable}, {size}");
        let arguments = match passing {
            Passing::Pointer => in_place(capture::POINTER),
            Passing::PointerCopy => in_place(capture::POINTER_COPY),
            Passing::Mapped => in_place(capture::MAPPED),
            Passing::PrivateCopy => in_place(capture::PRIVATE_COPY),
            Passing::Value => by_value(&format!("__typeof__({variable})"), &variable),
            // `use_device_ptr` may have put a pointer in the place of an array.
            Passing::DeviceAddress if item.ty.is_array() => by_value("const void *", &variable),
            Passing::DeviceAddress => by_value("const void *", &format!("&{variable}")),
            Passing::Computed(value) => by_value("long", &self.host_value(site, value)),
        };
        self.emit(site.directive.span, &format!("__ompcc_capture({}, {arguments});", site.handle));
    }

    fn host_value(&mut self, site: Site, value: &HostValue) -> String {
        match value {
            HostValue::Size(size) => size.clone(),
            HostValue::Integer(tokens) => self.evaluate_once(site, *tokens, ""),
            HostValue::Condition(tokens) => self.evaluate_once(site, *tokens, "!!"),
        }
    }
}

/// Passes a copy, so that the host compiler may still keep the variable in a register.
fn by_value(ty: &str, value: &str) -> String {
    format!("{}, ({ty}[1]){{{value}}}, sizeof({ty})", capture::VALUE)
}
