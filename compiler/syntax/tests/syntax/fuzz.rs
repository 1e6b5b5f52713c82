//! Seeded mutations of valid programs. Whatever the input, nothing may panic, and the printed
//! tokens must read back as the same tokens. `TEST_ROUNDS` makes the run longer.

use crate::preprocess_with;
use ompcc_syntax::{Printer, Token, TokenKind, parse};

const SEEDS: [&str; 4] = [
    "#define f( a , ... ) # a a ## __VA_OPT__( x ) , ## __VA_ARGS__ \n #if defined f && 1 / 1 << 'a' ? \
     __has_include( <a.h> ) : 0x1 \n #elif 1 \n f( 1 , _Pragma( \"omp task\" ) ) \n #endif \n #line 5 \"b\" \n",
    "typedef struct __attribute__(( aligned( 8 ) , mode( QI ) )) s { int a : 3 ; _Alignas( int ) char b [ 2 ] ; } T ; \
     enum e : int { A = 1 } ; [[ gnu::x ]] int f( a ) T * a ; { l : for ( T i = { .a = 0x1.8p1f } ; ; ) \
     if ( sizeof ( T ) ) asm( \"\" ) ; else return _Generic( L'\\x1' , default : u8\"a\" ) ; }",
    "void f( ) { \n #pragma omp target map( always , iterator( int i = 0 : 2 ) , to : a [ 0 : n ] ) if( target : c ) \
     \n #pragma omp for schedule( simd : static , 1 ) linear( val( i ) : 2 ) reduction( + : s ) depend( source ) \n ; \
     \n #pragma omp begin metadirective when( user = { condition( score( 1 ) : c ) } , device = { arch( \"a\" ) } : \
     teams ) otherwise( ) \n ; \n #pragma omp end metadirective \n }",
    "#pragma omp declare reduction( m : int , long : omp_out += omp_in ) initializer( omp_priv = { 0 } ) \n \
     #pragma omp declare mapper( m : struct s v ) map( v ) \n #pragma pack( push , 2 ) \n #pragma omp critical( a ) \n",
];
const ODD_PIECES: [&[u8]; 10] =
    [b"\\\n", b"\r", b"/*", b"//", b"\"", b"'", b"\xff", b"\0", b"R\"(", b"#"];

fn mutant(random: &mut fastrand::Rng) -> Vec<u8> {
    let words = |seed: &'static str| seed.split(' ').map(str::as_bytes).collect::<Vec<_>>();
    let mut pieces = words(SEEDS[random.usize(..SEEDS.len())]);
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..=pieces.len());
        let donor = words(SEEDS[random.usize(..SEEDS.len())]);
        let from = random.usize(..donor.len());
        match random.u8(..8) {
            0..3 => drop(pieces.drain(at..pieces.len().min(at + random.usize(1..4)))),
            3..6 => {
                drop(pieces.splice(at..at, donor.into_iter().skip(from).take(random.usize(1..4))))
            }
            6 => pieces.insert(at, ODD_PIECES[random.usize(..ODD_PIECES.len())]),
            _ => pieces.truncate(at),
        }
    }
    pieces.join(&b' ')
}

fn kinds(tokens: &[Token]) -> Vec<TokenKind> {
    tokens.iter().map(|token| token.kind).collect()
}

#[test]
#[expect(clippy::disallowed_methods, reason = "the test is no stage")]
fn mutants_never_panic_and_valid_ones_survive_printing() {
    let rounds = std::env::var("TEST_ROUNDS").map_or(4000, |it| it.parse().unwrap());
    let mut valid = 0;
    for seed in 0..rounds {
        let text = mutant(&mut fastrand::Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(|| {
            let first = preprocess_with(&[("user/a.h", "")], &text);
            let is_valid =
                parse(&first.tokens).diagnostics.is_empty() && first.diagnostics.is_empty();
            let is_plain = |token: &Token| !matches!(token.kind, TokenKind::Other(_));
            if is_valid && first.tokens.iter().all(is_plain) {
                let mut printer = Printer::default();
                printer.tokens(&first.tokens);
                assert_eq!(
                    kinds(&preprocess_with(&[], printer.finish()).tokens),
                    kinds(&first.tokens)
                );
            }
            is_valid
        });
        valid +=
            u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {}", text.escape_ascii())));
    }
    assert!(valid > rounds / 100, "only {valid} mutants were valid");
}
