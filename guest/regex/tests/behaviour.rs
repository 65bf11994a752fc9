//! Behaviour recorded from CPython 3.13.

use fuelbox_regex::{Encoding, Error, Matcher, Mode, Piece, Regex, flags, parse_template};

/// Pattern, subject, and for each match of `finditer` its groups and `#lastindex`.
const MATCHES: &[(&str, &str, &str)] = &[
    (r"(\w+)=(\S+)", "a=1 é_2=x y", "<a=1>,<a>,<1>#2 <é_2=x>,<é_2>,<x>#2"),
    (r"(?<=/)\d+\b", "/12/3a/٣", "<12> <٣>"),
    (r"\d{3,}(?=ms)", "12ms 3456ms", "<3456>"),
    ("a*", "baa", "<> <aa> <>"),
    ("|a", "aa", "<> <a> <> <a> <>"),
    ("a*?", "aa", "<> <a> <> <a> <>"),
    ("a$", "a\na\n", "<a>"),
    ("(?m)^.|.$", "abc\nde", "<a> <c> <d> <e>"),
    (r"\Aa|a\Z", "aaa\n", "<a>"),
    ("(?s)a.", "a\n", "<a\n>"),
    ("(?:(a)|b)*", "ab", "<ab>,<a>#1 <>,-"),
    ("(a*)*", "aab", "<aa>,<>#1 <>,<>#1 <>,<>#1"),
    ("(a*)+?b", "aab", "<aab>,<aa>#1"),
    ("(a|){2,}", "a", "<a>,<>#1 <>,<>#1"),
    ("((a)(b))", "ab", "<ab>,<ab>,<a>,<b>#1"),
    ("(a)|(b)", "ba", "<b>,-,<b>#2 <a>,<a>,-#1"),
    ("(ab){2,3}", "abababab", "<ababab>,<ab>#1"),
    ("(a|ab)+?c", "aabc", "<aabc>,<ab>#1"),
    ("(?>a|ab)c", "abc ac", "<ac>"),
    ("a*+a", "aa", ""),
    ("(?:a|ab){2}+", "abaa", "<aa>"),
    (r"(a|b)\1", "abba", "<bb>,<b>#1"),
    ("(?i)(?P<x>é)(?P=x)", "éÉ", "<éÉ>,<é>#1"),
    (r"(a)?\1b", "b aab", "<aab>,<a>#1"),
    ("(<)?a(?(1)>|!)", "<a> <a!", "<<a>>,<<>#1 <a!>,-"),
    ("(?!(a)b)a", "aba", "<a>,-"),
    ("(?=(a+))a", "aa", "<a>,<aa>#1 <a>,<a>#1"),
    ("(?<!é)a", "aéaa", "<a> <a>"),
    ("<.*>", "<é><ü>ö", "<<é><ü>>"),
    ("<.{1,2}?>", "<éé><üüü>", "<<éé>>"),
    (".*..", "é😀ü", "<é😀ü>"),
    ("(?i)[k-s]+", "KKſt", "<KKſ>"),
    ("(?i)σ+", "Σσς", "<Σσς>"),
    ("(?ai)k+", "kKK", "<kK>"),
    ("(?i)a(?-i:b)", "AB Ab", "<Ab>"),
    (r"(?a)\w+", "aéb", "<a> <b>"),
    (r"\s", "\u{1c}\u{a0}_", "<\u{1c}> <\u{a0}>"),
    (r"[^\W\d]+", "a1é", "<a> <é>"),
    ("[]a-]+", "]-a", "<]-a>"),
    (r"\B", "", ""),
    (r"\B.", "ab  ", "<b> < >"),
    ("(?x) a \\  [ ] # note\n b", "a  b", "<a  b>"),
    ("a{,2}{|b{}", "aa{b{}", "<aa{> <b{}>"),
    (r"\101\x42\u00e9\N{EM DASH}", "ABé—", "<ABé—>"),
];

/// Pattern and its error.
const ERRORS: &[(&str, &str)] = &[
    ("a(", "Pattern: missing ), unterminated subpattern at position 1"),
    ("a)", "Pattern: unbalanced parenthesis at position 1"),
    ("(?P", "Pattern: unexpected end of pattern at position 3"),
    ("(?Px", "Pattern: unknown extension ?Px at position 1"),
    ("(?P<a", "Pattern: missing >, unterminated name at position 4"),
    ("(?P<1>", "Pattern: bad character in group name '1' at position 4"),
    ("(?P=a)", "Pattern: unknown group name 'a' at position 4"),
    ("(?P<a>)(?P<a>)", "Pattern: redefinition of group name 'a' as group 2; was group 1 at position 11"),
    ("(?#a", "Pattern: missing ), unterminated comment at position 0"),
    ("(?i", "Pattern: missing -, : or ) at position 3"),
    ("(?iz", "Pattern: unknown flag at position 3"),
    ("(?-i)", "Pattern: missing : at position 4"),
    ("(?i-i:)", "Pattern: bad inline flags: flag turned on and off at position 5"),
    ("(?-a:)", "Pattern: bad inline flags: cannot turn off flags 'a', 'u' and 'L' at position 4"),
    ("(?au)", "Pattern: bad inline flags: flags 'a', 'u' and 'L' are incompatible at position 4"),
    ("(?L)", "Pattern: bad inline flags: cannot use 'L' flag with a str pattern at position 3"),
    ("a(?i)", "Pattern: global flags not at the start of the expression at position 1"),
    ("(?(1))", "Pattern: invalid group reference 1 at position 3"),
    ("(?(0))", "Pattern: bad group number at position 3"),
    ("()(?(1)a|b|c)", "Pattern: conditional backref with more than two branches at position 10"),
    ("(?<=a+)", "Pattern: look-behind requires fixed-width pattern"),
    (r"(?<=()\1)", "Pattern: cannot refer to group defined in the same lookbehind subpattern at position 8"),
    (r"\1", "Pattern: invalid group reference 1 at position 1"),
    (r"(\1)", "Pattern: cannot refer to an open group at position 1"),
    (r"\400", r"Pattern: octal escape value \400 outside of range 0-0o377 at position 0"),
    (r"é\q", r"Pattern: bad escape \q at position 1"),
    (r"\x1", r"Pattern: incomplete escape \x1 at position 0"),
    (r"\U00110000", r"Pattern: bad escape \U00110000 at position 0"),
    (r"\N{zz}", "Pattern: undefined character name 'zz' at position 0"),
    (r"\N{-a}", "Pattern: undefined character name '-a' at position 0"),
    (r"\N{EMDASH}", "Pattern: undefined character name 'EMDASH' at position 0"),
    ("[a", "Pattern: unterminated character set at position 0"),
    ("[b-a]", "Pattern: bad character range b-a at position 1"),
    (r"[\d-a]", r"Pattern: bad character range \d-a at position 1"),
    ("^*", "Pattern: nothing to repeat at position 1"),
    ("a**", "Pattern: multiple repeat at position 2"),
    ("a{2,1}", "Pattern: min repeat greater than max repeat at position 2"),
    ("a{4294967295}", "Overflow: the repetition number is too large"),
    (r"a\", "Pattern: bad escape (end of pattern) at position 1"),
    ("(?a)(?u)", "Value: ASCII and UNICODE flags are incompatible"),
];

/// Template, and its expansion for `(?P<a>x)(y)` or its error.
const TEMPLATES: &[(&str, &str)] = &[
    (r"\2\g<a>\g<0>", "yxxy"),
    (r"é\n\\\-\101\08", "é\n\\\\-A\u{0}8"),
    (r"\g", "Pattern: missing < at position 2"),
    (r"\g<b>", "Index: unknown group name 'b'"),
    (r"\g<-1>", "Pattern: bad character in group name '-1' at position 3"),
    (r"\3", "Pattern: invalid group reference 3 at position 1"),
    (r"\x41", r"Pattern: bad escape \x at position 0"),
    (r"a\", "Pattern: bad escape (end of pattern) at position 1"),
];

fn compile(pattern: &str) -> Result<Regex, Error> {
    Regex::compile(pattern.as_bytes(), Encoding::Utf8, 0)
}

fn describe(error: Error) -> String {
    format!("{:?}: {error}", error.kind)
}

fn all_matches(regex: &Regex, subject: &str) -> String {
    let (mut matcher, mut shown, mut whole) = (Matcher::default(), Vec::new(), 0..0);
    while matcher.find(
        regex,
        subject.as_bytes(),
        whole.end..subject.len(),
        Mode::Search,
        whole.is_empty() && !shown.is_empty(),
    ) {
        let show = |group| matcher.group(group).map_or("-".into(), |span| format!("<{}>", &subject[span]));
        let groups: Vec<String> = (0..=regex.groups()).map(show).collect();
        shown.push(groups.join(",") + &matcher.last_group().map(|group| format!("#{group}")).unwrap_or_default());
        whole = matcher.group(0).unwrap();
    }
    shown.join(" ")
}

#[test]
fn matches() {
    for &(pattern, subject, expected) in MATCHES {
        assert_eq!(all_matches(&compile(pattern).unwrap(), subject), expected, "{pattern}");
    }
}

#[test]
fn errors() {
    for &(pattern, expected) in ERRORS {
        assert_eq!(compile(pattern).err().map(describe).as_deref(), Some(expected), "{pattern}");
    }
}

#[test]
fn templates() {
    let regex = compile("(?P<a>x)(y)").unwrap();
    let expand = |piece| match piece {
        Piece::Literal(text) => String::from_utf8(text).unwrap(),
        Piece::Group(group) => ["xy", "x", "y"][group].to_owned(),
    };
    for &(template, expected) in TEMPLATES {
        let pieces = parse_template(template.as_bytes(), &regex);
        assert_eq!(pieces.map_or_else(describe, |pieces| pieces.into_iter().map(expand).collect()), expected);
    }
}

#[test]
fn a_range_cuts_off_only_the_end() {
    let found = |pattern, mode| Matcher::default().find(&compile(pattern).unwrap(), b"abcd", 1..3, mode, false);
    assert!(found("(?<=a)bc$", Mode::Match));
    assert!(found("b|bc", Mode::FullMatch));
    assert!(!found("b", Mode::FullMatch));
    assert!(!found("c", Mode::Match));
    assert!(!found(r"^b|\bb|c(?=d)", Mode::Search));
}

#[test]
fn bytes_are_not_decoded() {
    let regex = Regex::compile(br"\xa9\W.", Encoding::Bytes, flags::IGNORECASE).unwrap();
    let mut matcher = Matcher::default();
    assert!(matcher.find(&regex, "éé".as_bytes(), 0..4, Mode::Search, false));
    assert_eq!((matcher.group(0), regex.flags()), (Some(1..4), flags::IGNORECASE));
}

#[test]
fn surrogate_escapes_match_their_stand_ins() {
    assert_eq!(all_matches(&compile(r"\ud800[\udc00-\udfff]").unwrap(), "\u{dd800}\u{ddc01}"), "<\u{dd800}\u{ddc01}>");
}

#[test]
fn names_and_flags_are_reported() {
    let regex = compile("(?m)(a)(?P<é>b)").unwrap();
    assert_eq!(regex.names(), [("é".to_owned(), 2)]);
    assert_eq!(regex.flags(), flags::MULTILINE | flags::UNICODE);
}

#[test]
fn a_long_subject_needs_no_native_stack() {
    let (regex, subject) = (compile("(a|b)*").unwrap(), b"ab".repeat(100_000));
    assert!(Matcher::default().find(&regex, &subject, 0..subject.len(), Mode::FullMatch, false));
}

#[test]
fn nesting_is_limited() {
    let nested =
        |depth| compile(&("(".repeat(depth) + &")".repeat(depth))).map(|regex| regex.groups()).map_err(describe);
    assert_eq!(nested(200), Ok(200));
    assert_eq!(nested(100_000), Err("Recursion: pattern has groups nested more than 200 deep".into()));
}
