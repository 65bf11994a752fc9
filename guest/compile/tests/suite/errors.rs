use fuelbox_compile::{CompileError, Mode};

use crate::{compile, sources_in};

/// Each case is some source, then a line with what CPython 3.13 says of it.
#[test]
fn mistakes_get_the_words_and_position_that_cpython_gives() {
    for case in include_str!("mistakes.txt").split("\n\n\n") {
        let (source, expected) = case.split_once("#> ").unwrap();
        let Err(CompileError::Syntax { kind, message, start, .. }) = compile(source, Mode::Module) else {
            panic!("no syntax error in {source}");
        };
        let before: Vec<_> = source[..start as usize].split('\n').collect();
        let (line, column) = (before.len(), before[before.len() - 1].chars().count() + 1);
        assert_eq!(format!("{kind:?}Error at {line}:{column}: {message}"), expected.trim_end(), "{source}");
    }
}

#[test]
fn damaged_programs_compile_or_fail_cleanly() {
    const INSERTS: &[&str] = &[
        "(", ")", "]", "{", "}", "'", "f'{", "\\", "\n", "\t", "\r", ":", ",", "*", "é", "€", "0", "=", " yield ",
        " await ", "",
    ];
    let rounds = std::env::var("ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let sources = sources_in("../../tests/python/language");
    let pieces: Vec<_> = sources.iter().flat_map(|source| source.split("\n\n\n")).collect();
    for _ in 0..rounds {
        let mut source = pieces[below(pieces.len())].to_owned();
        for _ in 0..=below(3) {
            let start = source.floor_char_boundary(below(source.len() + 1));
            source.replace_range(start..source.floor_char_boundary(start + below(4)), INSERTS[below(INSERTS.len())]);
        }
        let outcome =
            std::panic::catch_unwind(|| compile(&source, Mode::Program)).unwrap_or_else(|_| panic!("{source:?}"));
        if let Err(CompileError::Syntax { start, end, .. }) = outcome {
            assert!(source.get(start as usize..end as usize).is_some(), "{source:?}");
        }
    }
}
