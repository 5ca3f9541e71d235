//! The header and its Rust twin must lay everything out alike.

use std::mem::offset_of;
use std::process::Command;

use oncoprop_plugin::boundary::abi;

use crate::support::cc;

/// Pairs each C expression with the value that Rust has for it. The pattern makes sure that no member is left out.
macro_rules! layouts {
    ($($name:ident { $($member:ident),+ })+) => {
        [$({
            let _ = |abi::$name { $($member: _),+ }: abi::$name| ();
            let name = concat!("Oncoprop", stringify!($name));
            vec![
                (format!("sizeof({name})"), size_of::<abi::$name>()),
                $((format!("offsetof({name}, {})", stringify!($member)), offset_of!(abi::$name, $member))),+
            ]
        }),+].concat()
    };
}

macro_rules! constants {
    ($($name:ident),+) => { [$((format!("ONCOPROP_{}", stringify!($name)), abi::$name as usize)),+] };
}

#[test]
fn sizes_offsets_and_constants_agree() {
    let mut facts = layouts! {
        Table { schema, array }
        Sink { context, write }
        TableSink { context, add }
        Setting { name, json, number }
        Settings { items, count }
        Host { size, context, log, cancelled, parallel_for, find_classifier, resolve_genes }
        Call { host, error }
        Plugin {
            size, describe, prepare, release_prepared, fit, search, predict, save, load, release_model,
            open, extract, release_extractor
        }
    };
    facts.extend(constants!(OK, FAILED, BAD_INPUT, CANCELLED, NOT_FOUND, WRONG_VERSION, NOT_APPLICABLE));
    facts.extend(constants!(LOG_WARNING, LOG_DEBUG));
    facts.push(("ONCOPROP_ABI_VERSION".into(), abi::VERSION as usize));

    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("layout.c"), folder.path().join("layout"));
    let lines: Vec<_> = facts.iter().map(|(c, _)| format!("printf(\"{c} = %zu\\n\", (size_t){c});")).collect();
    let text = format!("#include <stdio.h>\n#include <oncoprop_plugin.h>\nint main(void) {{ {} }}\n", lines.join("\n"));
    std::fs::write(&source, text).unwrap();
    cc(&source, &[], &program);
    let printed = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    let expected: Vec<_> = facts.iter().map(|(c, value)| format!("{c} = {value}")).collect();
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}
