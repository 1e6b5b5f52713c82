//! `ompcc manual`: the manual page, made from the same definition as `--help`.

use crate::cli;
use crate::failure::Result;
use crate::system::print;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io;

pub fn write() -> Result<()> {
    print(&page().expect("a vector takes any write"))
}

fn page() -> io::Result<Vec<u8>> {
    let mut definition = cli::definition();
    let (man, mut page) = (Man::new(definition.clone()), vec![]);
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;

    let usage = definition.render_usage().to_string();
    let forms = usage.trim_prefix("Usage:").lines().map(|form| (form.trim(), ""));
    section("Synopsis", forms).to_writer(&mut page)?;
    let about = |command: &clap::Command| command.get_about().unwrap_or_default().to_string();
    let commands: Vec<_> =
        definition.get_subcommands().map(|it| (it.get_name(), about(it))).collect();
    section("Commands", commands.iter().map(|(name, about)| (*name, &**about)))
        .to_writer(&mut page)?;
    man.render_options_section(&mut page)?;

    // Each table that follows the options in `--help` has a heading, then two columns.
    for table in definition.get_after_help().unwrap_or_default().to_string().split("\n\n") {
        let (heading, rows) = table.split_once(":\n").unwrap_or_default();
        section(heading, rows.lines().filter_map(|row| row.trim().split_once("  ")))
            .to_writer(&mut page)?;
    }
    Ok(page)
}

fn section<'a>(heading: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", [&*heading.to_uppercase()]);
    for (term, meaning) in rows {
        roff.control("TP", []).text([bold(term)]).text([roman(meaning.trim())]);
    }
    roff
}
