//! Cuts a reduction's steps into the stages that the page draws one at a time, and gives them words.

use super::picture::{Act, Flow, Kind, Step};
use crate::wording::counted;
use ompcc_abi::trace::Note;
use serde_json::{Value, json};

const OWN_SHARE: &str =
    "Each thread has run its share of the work, and holds the outcome in its private copy.";
const SHUFFLE: &str = "Each lane reads the register of the lane {offset} to its right, and combines \
    it with its own. No memory is touched.";
const SEND: &str = "Warps cannot read each other's registers, so each one's first lane stores its \
    value in shared memory.";
const RECEIVE: &str = "After a barrier, the first warp loads those values, one into each lane.";
const WRITE_RECORD: &str = "With {blocks} at work, each stores its result in its own record in \
    global memory, and adds one to a counter. None waits for another.";
const LOAD_RECORD: &str = "Block {block} learns from the counter that it finished last, and loads \
    a record into each thread.";
const FOLD_RECORDS: &str = "There are more records than threads, so threads fold in the rest.";

pub fn of(flow: &Flow) -> Vec<Value> {
    let has_teams = flow.steps.iter().any(|step| step.act == Act::Records);
    let stages = flow.steps.chunk_by(|step, next| step.act == next.act && next.kind != Kind::Send);
    let has_work = |steps: &&[Step]| steps.iter().any(|step| step.kind != Kind::Start);
    let describe = |steps: &[Step]| {
        json!({
            "title": title(&steps[0]),
            "block": steps[0].notes[0].block,
            "isRecords": steps[0].act == Act::Records,
            "steps": steps.iter().map(|it| step(it, flow.warp_size, has_teams)).collect::<Value>(),
        })
    };
    stages.filter(has_work).map(describe).collect()
}

fn title(first: &Step) -> &'static str {
    match (first.act, first.kind == Kind::Send) {
        (Act::AmongThreads, false) => "Lanes",
        (Act::AmongThreads, true) => "Warps",
        (Act::AmongTeamsOfBlock, false) => "Teams of a warp",
        (Act::AmongTeamsOfBlock, true) => "Teams of a block",
        (Act::Records, _) => "Team records",
        (Act::LastBlock, false) => "Last team",
        (Act::LastBlock, true) => "Its warps",
    }
}

/// A warp that is not full has offsets of its own, so each warp gets its own words.
fn step(step: &Step, warp_size: u32, has_teams: bool) -> Value {
    let warp_of = |note: &Note| note.thread / warp_size;
    let describe = |notes: &[&Note]| {
        let (label, helper, text) = words(step, notes[0], has_teams);
        let helper = helper.map(|name| format!("_omp_reduction_{name}_func"));
        (warp_of(notes[0]).to_string(), json!({ "label": label, "helper": helper, "text": text }))
    };
    let warps = step.notes.chunk_by(|one, other| warp_of(one) == warp_of(other));
    json!({ "words": warps.map(describe).collect::<Value>(), "cells": step.cells })
}

/// A label for the row, the helper that does it, and a sentence.
fn words(step: &Step, note: &Note, has_teams: bool) -> (String, Option<&'static str>, String) {
    let (label, helper, text) = match step.kind {
        Kind::Start if step.act == Act::AmongThreads => ("private", None, OWN_SHARE),
        Kind::Start => ("private", None, "Each team is one lane, and holds its own outcome."),
        Kind::Shuffle => ("offset {offset}", Some("shuffle_and_reduce"), SHUFFLE),
        Kind::Send => ("shared", Some("inter_warp_copy"), SEND),
        Kind::Receive => ("barrier", Some("inter_warp_copy"), RECEIVE),
        Kind::WriteRecord => ("records", Some("list_to_global_copy"), WRITE_RECORD),
        Kind::LoadRecord => ("load", Some("global_to_list_copy"), LOAD_RECORD),
        Kind::FoldRecords => ("more", Some("global_to_list_reduce"), FOLD_RECORDS),
        Kind::FoldIntoOriginal if has_teams && step.act == Act::AmongThreads => {
            ("team", None, "One thread folds the result into its team's copy.")
        }
        Kind::FoldIntoOriginal => {
            ("result", None, "One thread folds the result into the original variable.")
        }
    };
    let fill = |text: &str| {
        text.replace("{offset}", &note.arguments[0].to_string())
            .replace("{block}", &note.block.to_string())
            .replace("{blocks}", &counted(step.cells.len() as u64, "block"))
    };
    (fill(label), helper, fill(text))
}
