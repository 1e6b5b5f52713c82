//! `ompcc devices`: what each provider found, or why it found nothing.

use crate::failure::Result;
use crate::system::print;

pub fn list() -> Result<()> {
    let findings: String = ompcc_provider::survey().iter().map(ToString::to_string).collect();
    print(format!("{findings}sim: built in; 'ompcc run' uses it where there is no GPU, and OMPCC_DEVICE=sim chooses it\n").as_bytes())
}
