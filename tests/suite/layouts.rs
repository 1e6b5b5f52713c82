//! Compares our layouts of random structs and unions with the host compiler's.
//!
//! One function describes every record: its size, its alignment and the bytes that each member
//! covers. The program runs it on the host and on the device, and compares the two descriptions.

use fastrand::Rng;
use libtest_mimic::Trial;
use ompcc_tests::{Folder, seeds, test};

const RECORDS: usize = 120;
const INTEGERS: [(&str, u32); 7] = [
    ("_Bool", 1),
    ("char", 8),
    ("unsigned short", 16),
    ("int", 32),
    ("enum small", 8),
    ("long", 64),
    ("unsigned __int128", 128),
];
const OTHERS: [&str; 7] = [
    "float",
    "double",
    "long double",
    "float _Complex",
    "loose_long",
    "strict_short",
    "_Atomic int",
];

const PRELUDE: &str = "#include <stdio.h>
enum __attribute__((packed)) small { SMALL };
typedef long loose_long __attribute__((aligned(2)));
typedef short strict_short __attribute__((aligned(8)));
static unsigned long digest(const void *object, unsigned long size) {
  unsigned long sum = 0;
  while (size--) sum = sum * 31 + ((const unsigned char *)object)[size];
  return sum;
}
";

const MAIN: &str = r#"int main(void) {
  unsigned long host[RECORDS], device[RECORDS];
  describe(host);
#pragma omp target map(from : device)
  describe(device);
  for (int i = 0; i < RECORDS; i++)
    if (host[i] != device[i]) return printf("record%d differs\n", i);
  puts("ok");
}
"#;

pub fn tests() -> Vec<Trial> {
    let compare = |seed| {
        let source = program(&mut Rng::with_seed(seed));
        let folder = Folder::with("layouts.c", &source);
        folder.ompcc("layouts.c -O0 -w -o program").succeeds();
        let finished = folder.simulate("program").finish();
        assert_eq!(finished.stdout, "ok\n", "{source}\n{finished}");
    };
    seeds(2).map(|seed| test(format!("layouts/seed {seed}"), move || compare(seed))).collect()
}

fn program(rng: &mut Rng) -> String {
    let (mut types, mut body) = (String::new(), String::new());
    for index in 0..RECORDS {
        let name = format!("record{index}");
        let members: Vec<_> = (0..rng.usize(1..7)).map(|place| member(rng, index, place)).collect();
        types += &record(rng, &name, &members);
        let terms: String = members.iter().filter_map(|member| member.describe(&name)).collect();
        body += &format!("  out[{index}] = sizeof({name}) * 257 + _Alignof({name}){terms};\n");
    }
    format!(
        "#define RECORDS {RECORDS}\n{PRELUDE}{types}static void describe(unsigned long *out) {{\n{body}}}\n{MAIN}"
    )
}

fn record(rng: &mut Rng, name: &str, members: &[Member]) -> String {
    let keyword = if rng.u8(..5) == 0 { "union" } else { "struct" };
    let pack = if rng.u8(..4) == 0 { (1 << rng.u8(..4)).to_string() } else { String::new() };
    let members: String =
        members.iter().map(|member| format!("{}; ", member.declaration)).collect();
    format!(
        "#pragma pack({pack})\ntypedef {keyword} {{ {members}}}{} {name};\n",
        attributes(rng, 5)
    )
}

struct Member {
    declaration: String,
    name: Option<String>,
    is_bit_field: bool,
}

impl Member {
    fn describe(&self, record: &str) -> Option<String> {
        let name = self.name.as_ref()?;
        Some(if self.is_bit_field {
            format!(
                " + ({{ static const {record} it = {{.{name} = -1}}; digest(&it, sizeof it); }})"
            )
        } else {
            format!(" + __builtin_offsetof({record}, {name}) * 65537")
        })
    }
}

fn member(rng: &mut Rng, earlier_records: usize, place: usize) -> Member {
    let (integer, bits) = INTEGERS[rng.usize(..INTEGERS.len())];
    let name = format!("m{place}");
    let kind = rng.u8(..10);
    let declaration = match kind {
        0 => format!("{integer} : {}", rng.u32(..=bits) * rng.u32(..2)),
        1..5 => format!("{integer} {name} : {}", rng.u32(1..=bits)),
        5 => format!("{integer} {name}[{}]", rng.u8(..4)),
        6 if earlier_records > 0 => format!("record{} {name}", rng.usize(..earlier_records)),
        7 => format!("{} {name}", OTHERS[rng.usize(..OTHERS.len())]),
        _ => format!("{integer} {name}"),
    };
    let declaration = declaration + &attributes(rng, 10);
    Member { declaration, name: (kind > 0).then_some(name), is_bit_field: kind < 5 }
}

/// Each attribute is present once in `rarity` times.
fn attributes(rng: &mut Rng, rarity: u8) -> String {
    let choices = ["packed".to_owned(), format!("aligned({})", 1 << rng.u8(..6))];
    let chosen = choices.into_iter().filter(|_| rng.u8(..rarity) == 0);
    chosen.map(|attribute| format!(" __attribute__(({attribute}))")).collect()
}
