//! The page of `ompcc explain -o page.html`: one file that needs no network.
//!
//! All that varies is one JSON document inside the page. The scripts in `page/` draw it with text
//! nodes alone, so nothing that the user wrote is ever read as markup.

mod listing;
mod picture;
mod stages;
mod value;

use crate::text::heading;
use crate::{Compiled, Section};
use listing::{Files, Line};
use ompcc_abi::trace::Note;
use ompcc_abi::{Arch, Vendor};
use ompcc_offload::{Offloaded, Remark, Topic};
use ompcc_source::Span;
use serde_json::{Value, json};

const TEMPLATE: &str = include_str!("../../page/page.html");
const STYLE: &str = include_str!("../../page/page.css");
const OPCODES: &str = include_str!("../../page/opcodes.json");
const SCRIPTS: [&str; 4] = [
    include_str!("../../page/dom.js"),
    include_str!("../../page/code.js"),
    include_str!("../../page/reduction.js"),
    include_str!("../../page/main.js"),
];

/// The program for one GPU. Its LLVM IR and assembly must carry source lines.
pub struct Target<'a> {
    pub compiled: Compiled<'a>,
    pub assembly: &'a str,
    pub recording: &'a Recording,
}

/// What a run on the simulator left.
#[derive(Clone, Default)]
pub struct Recording {
    /// Lines of JSON, each a [`Note`].
    pub notes: String,
    /// A sentence on why the program did not run to a good end.
    pub mishap: Option<String>,
}

pub fn page(sources: &[String], targets: &[Target], texts: &dyn ompcc_syntax::Files) -> String {
    let mut files = Files::starting_with(sources);
    let targets: Vec<_> = targets.iter().map(|target| describe(target, &mut files)).collect();
    let file = |name: &str| {
        let bytes = texts.read(name).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
        json!({ "name": name, "isRuntime": name.starts_with(Span::EMBEDDED_PREFIX), "lines": lines })
    };
    let files: Vec<_> = files.names().map(file).collect();
    let data = json!({ "files": files, "targets": targets });
    // The data goes in last, so that no text of the user's is taken for a placeholder.
    TEMPLATE
        .replacen("/* style */", STYLE, 1)
        .replacen("/* scripts */", &SCRIPTS.concat(), 1)
        .replacen("/* opcodes */", OPCODES, 1)
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1)
}

/// Whether a run of the program could give the page a picture.
pub fn has_reduction(offloaded: &Offloaded) -> bool {
    offloaded
        .reports
        .iter()
        .flat_map(|it| &it.remarks)
        .any(|remark| remark.topic == Topic::Reduction)
}

fn describe(target: &Target, files: &mut Files) -> Value {
    let compiled = &target.compiled;
    let (arch, module) = (compiled.offloaded.manifest.arch, &compiled.offloaded.module);
    let sections = crate::sections(compiled);
    let assembly = if arch.vendor() == Vendor::Nvidia { "PTX" } else { "AMDGCN" };
    let listings: [(_, Vec<Line>); 4] = [
        ("regions", listing::of_ir(compiled.lowered, files)),
        ("ir", listing::of_ir(module, files)),
        ("llvm", listing::of_llvm(compiled.llvm_ir.unwrap_or_default(), files)),
        ("assembly", listing::of_assembly(target.assembly, module, files)),
    ];
    json!({
        "arch": arch.name(),
        "lanes": arch.grid().warp_size,
        "assembly": assembly,
        "isOptimized": compiled.is_optimized,
        "sections": sections.iter().map(|it| section(it, files)).collect::<Value>(),
        "listings": listings.map(|(name, lines)| (name, json!(lines))).into_iter().collect::<Value>(),
        "hasReduction": has_reduction(compiled.offloaded),
        "pictures": pictures(target, arch, files),
        "mishap": target.recording.mishap,
    })
}

fn section(section: &Section, files: &mut Files) -> Value {
    json!({
        "place": files.place(section.span),
        "directive": section.directive,
        "function": section.function,
        "isKernel": section.kernel.is_some(),
        "remarks": section.remarks.iter().map(|it| remark(it, files)).collect::<Value>(),
    })
}

fn remark(Remark { topic, missed, diagnostic }: &Remark, files: &mut Files) -> Value {
    let place = files.place(diagnostic.span);
    let labels = diagnostic.labels.iter();
    let causes = labels.map(|it| json!({ "place": files.place(it.span), "text": it.message }));
    json!({
        "place": place,
        "heading": heading(*topic),
        "isMissed": missed,
        "code": diagnostic.code.to_string(),
        "text": diagnostic.message,
        "causes": causes.collect::<Value>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
    })
}

fn pictures(target: &Target, arch: Arch, files: &mut Files) -> Vec<Value> {
    // A program that was stopped may have left half a line.
    let lines = target.recording.notes.lines();
    let notes: Vec<Note> = lines.filter_map(|line| serde_json::from_str(line).ok()).collect();
    let mut pictures = indexmap::IndexMap::new();
    for (directive, item) in &target.compiled.outline.reductions {
        let variable = ompcc_offload::traced_variable(*directive, item.base.name);
        let own: Vec<_> = notes.iter().filter(|note| note.variable == variable).collect();
        if own.is_empty() || pictures.contains_key(&variable) {
            continue;
        }
        let flow = picture::Flow::of(&own, arch.grid().warp_size);
        let picture = json!({
            "place": files.place(*directive),
            "variable": item.base.name,
            "operator": item.reducer.identifier,
            "cells": flow.cells(|bytes| value::read(item, bytes)),
            "stages": stages::of(&flow),
        });
        pictures.insert(variable, picture);
    }
    pictures.into_values().collect()
}
