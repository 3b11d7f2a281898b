//! A release's subcommands, flags and environment variables still work, with the same defaults.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::{Output, Stdio};

use serde::Deserialize;

use crate::release::Release;
use crate::server::springroom;

/// Its default is the widest set that the processor has.
const MACHINE_DEPENDENT: &str = "--instructions";

/// What the help says of a flag, or of a positional argument.
#[derive(Debug, Default)]
struct Argument {
    short: Option<String>,
    takes_value: bool,
    variable: Option<String>,
    default: Option<String>,
    choices: BTreeSet<String>,
    /// If the usage line asks for it: itself, and the flags that may be given instead.
    one_of: Option<BTreeSet<String>>,
}

/// The flags in the term of `usage` that has `flag`, such as `<--steps <N>|--time <T>>`.
fn one_of(usage: &str, flag: &str) -> Option<BTreeSet<String>> {
    let mut depth = 0;
    let is_between_terms = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ' ' && depth == 0
    };
    let flags_in = |term: &str| -> BTreeSet<_> {
        term.split([' ', '<', '|', '>']).filter(|word| word.starts_with("--")).map(String::from).collect()
    };
    usage.split(is_between_terms).map(flags_in).find(|flags| flags.contains(flag))
}

/// The arguments in the output of `--help`, by their long names. A positional one goes by its place.
fn parse_help(help: &str) -> BTreeMap<String, Argument> {
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap_or_default();
    // An argument starts near the margin. Its description is indented further, and a heading not at all.
    let mut entries: Vec<String> = Vec::new();
    let mut in_entry = false;
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        let (indent, words) = (line.len() - line.trim_start().len(), line.split_whitespace().collect::<Vec<_>>());
        if indent <= 6 {
            in_entry = indent > 0 && line.trim_start().starts_with(['-', '<', '[']);
            entries.extend(in_entry.then(String::new));
        }
        if let Some(entry) = entries.last_mut().filter(|_| in_entry) {
            *entry += &(words.join(" ") + " ");
        }
    }

    let mut arguments = BTreeMap::new();
    let mut places = 1..;
    for entry in &entries {
        let note = |label: &str| Some(entry.split_once(&format!("[{label}: "))?.1.split_once(']')?.0.to_owned());
        let mut words = entry.split(' ').peekable();
        let short = words.next_if(|word| word.ends_with(',')).map(|word| word.trim_end_matches(',').to_owned());
        let name = words.next().unwrap();
        // The choices are in one note, or in a list if each has a description.
        let list = entry.split_once("Possible values:").map_or("", |(_, list)| list).split(" - ").skip(1);
        let mut choices: BTreeSet<_> = list.map(|item| item.split([':', ' ']).next().unwrap().to_owned()).collect();
        choices.extend(note("possible values").iter().flat_map(|all| all.split(", ")).map(String::from));
        let is_flag = name.starts_with('-');
        let key = if is_flag { name.to_owned() } else { format!("argument {}", places.next().unwrap()) };
        let one_of = if is_flag { one_of(usage, name) } else { name.starts_with('<').then(|| [key.clone()].into()) };
        let argument = Argument {
            short,
            takes_value: is_flag && words.next().is_some_and(|word| word.starts_with('<')),
            variable: note("env").map(|variable| variable.trim_end_matches('=').to_owned()),
            default: note("default").filter(|_| name != MACHINE_DEPENDENT),
            choices,
            one_of,
        };
        arguments.insert(key, argument);
    }
    arguments
}

/// The changes between two helps that would break a script.
fn breaks(released: &str, current: &str) -> Vec<String> {
    let (released, current) = (parse_help(released), parse_help(current));
    assert!(released.contains_key("--help"), "the help was not understood: {released:?}");
    let mut breaks = Vec::new();
    for (name, old) in &released {
        let Some(new) = current.get(name) else {
            breaks.push(format!("{name} is gone"));
            continue;
        };
        for (what, is_kept) in [
            ("short form", old.short.is_none() || old.short == new.short),
            ("number of values", old.takes_value == new.takes_value),
            ("variable", old.variable.is_none() || old.variable == new.variable),
            ("default", old.default.is_none() || old.default == new.default),
            ("choices", old.choices.is_subset(&new.choices)),
        ] {
            breaks.extend((!is_kept).then(|| format!("{name} changed its {what}")));
        }
    }
    // A further choice among flags of which one is needed asks nothing new.
    let was_needed = |new| released.values().flat_map(|old| &old.one_of).any(|old| old.is_subset(new));
    let required = current.iter().filter(|(_, new)| new.one_of.as_ref().is_some_and(|new| !was_needed(new)));
    breaks.extend(required.map(|(name, _)| format!("{name} has become required")));
    breaks
}

fn run(args: &[impl AsRef<str>], input: &str) -> Output {
    let mut command = springroom();
    command.args(args.iter().map(AsRef::as_ref)).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    // A command that is refused exits without reading.
    _ = process.stdin.take().unwrap().write_all(input.as_bytes());
    process.wait_with_output().unwrap()
}

#[test]
fn the_help_lists_every_flag_as_it_was() {
    for release in Release::all() {
        for file in release.list("help") {
            let subcommand = file.strip_suffix(".txt").filter(|name| *name != "springroom");
            let current = run(&[subcommand.as_slice(), &["--help"]].concat(), "").stdout;
            let found = breaks(&release.text(&format!("help/{file}")), &String::from_utf8(current).unwrap());
            assert!(found.is_empty(), "{file} of release {}: {found:#?}", release.version());
        }
    }
}

/// A line of `commands.jsonl`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Invocation {
    args: Vec<String>,
    #[serde(default)]
    stdin: String,
    status: i32,
    stdout: Option<String>,
}

#[test]
fn every_recorded_command_line_gives_the_same_result() {
    for release in Release::all() {
        for line in release.text("commands.jsonl").lines() {
            let Invocation { args, stdin, status, stdout } = serde_json::from_str(line).unwrap();
            let output = run(&args, &stdin);
            assert_eq!(output.status.code(), Some(status), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
            if let Some(stdout) = stdout {
                assert_eq!(String::from_utf8_lossy(&output.stdout), stdout, "{args:?}");
            }
        }
    }
}

/// A recording cannot hold these, since a set is accepted only on a processor that has it.
#[test]
fn this_processors_instruction_sets_keep_their_names() {
    #[cfg(target_arch = "x86_64")]
    let sets = [("sse2", true), ("avx2", is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"))];
    #[cfg(not(target_arch = "x86_64"))]
    let sets = [("neon", cfg!(target_arch = "aarch64"))];
    for (set, _) in sets.into_iter().filter(|&(_, is_present)| is_present) {
        assert!(run(&["run", MACHINE_DEPENDENT, set, "--help"], "").status.success(), "{set}");
    }
}

#[test]
fn each_kind_of_break_is_found() {
    for (file, old, new, expected) in [
        ("serve", "--lease <", "--term <", &["--lease is gone"][..]),
        ("serve", "SPRINGROOM_LEASE", "SPRINGROOM_TERM", &["--lease changed its variable"]),
        ("serve", "[default: 127.0.0.1:8080]", "[default: 0.0.0.0:8080]", &["--listen changed its default"]),
        ("serve", "- json:", "- lines:", &["--log-format changed its choices"]),
        ("serve", "  [FILE]\n", "  <FILE>\n", &["argument 1 has become required"]),
        ("serve", "[OPTIONS]", "[OPTIONS] --data <DIR>", &["--data has become required"]),
        ("run", "-o, --output", "    --output", &["--output changed its short form"]),
        ("run", "--csv\n", "--csv <YES>\n", &["--csv changed its number of values"]),
        ("backup", "SPRINGROOM_DATA=", "SPRINGROOM_FOLDER=", &["--data changed its variable"]),
        ("run", "      --csv\n", "      --gif\n          Write a clip\n\n      --csv\n", &[]),
        ("run", "<--steps <N>|--time <T>>", "--steps <N>", &["--steps has become required"]),
        ("run", "--time <T>>", "--time <T>|--csv>", &[]),
        ("run", "Solver steps to take", "Steps", &[]),
    ] {
        let released = Release::first().text(&format!("help/{file}.txt"));
        assert!(released.contains(old), "{old}");
        assert_eq!(breaks(&released, &released.replace(old, new)), expected);
    }
}
