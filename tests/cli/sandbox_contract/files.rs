//! What every sandbox promises about files.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};
use hunt::base::Error;
use hunt::sandbox::Kind;

use super::{Subject, entry, file};

pub fn what_is_written_can_be_surveyed_and_read_under_any_name(subject: &mut Subject) {
    let long = "long".repeat(60);
    let names: [&[u8]; 10] = [
        b"-rf",
        b"..dots",
        b"*",
        b"back\\tslash",
        b"it's $(here) \"%s\"",
        b"line\nbreak\n",
        b"pipe|and space ",
        b"\x81\x88\xff not UTF-8",
        "caf\u{e9}".as_bytes(),
        long.as_bytes(),
    ];
    let inside = |name: &[u8]| BString::from([name, b"/", name].concat());
    let files: BTreeMap<_, _> = names.iter().map(|name| (inside(name), BString::from(*name))).collect();
    subject.write(files.iter().map(|(path, content)| file(path, content)));

    let survey = subject.sandbox.survey().unwrap();
    assert_eq!(survey.len(), 2 * names.len(), "{survey:?}");
    for name in names {
        assert!(survey[name.as_bstr()].is_folder && !survey[&inside(name)].is_folder);
    }
    assert_eq!(subject.read(&names), files);
    assert_eq!(subject.read(&Vec::from_iter(files.keys())), files);
    subject.sandbox.stamp().unwrap();
    assert_eq!(subject.read(&names), files);

    subject.remove(&["*", "missing", "missing/too"]);
    assert_eq!(subject.listing().len(), 2 * names.len() - 2);
    subject.sandbox.remove(&names.map(ByteSlice::as_bstr)).unwrap();
    assert!(subject.listing().is_empty());
}

pub fn writing_replaces_files_and_links_in_order(subject: &mut Subject) {
    let far = format!("..//{}/.", "far/".repeat(40));
    subject.write([file("kept", "kept"), entry(Kind::Link, "a", "kept"), file("b", ""), file("c", "")]);
    subject.write([
        file("a", "a"),
        entry(Kind::Link, "b", &far),
        entry(Kind::Folder, "c", ""),
        entry(Kind::Link, "d", "/nowhere"),
        entry(Kind::Executable, "d", "#!/bin/sh\necho ran"),
        entry(Kind::Link, "e", "c"),
        file("e/through", "through"),
    ]);
    assert_eq!(subject.output("cat kept a c/through; ./d; test ! -x a"), "keptathroughran\n");
    assert!(subject.output("ls -l b").ends_with_str(format!("-> {far}\n")));
    assert_eq!(subject.listing(), ["a", "b", "c", "c/through", "d", "e", "kept"]);
    subject.output("for path in a c c/through; do test -O $path || exit; done");
}

pub fn large_files_and_many_files_arrive_whole(subject: &mut Subject) {
    let large: Vec<u8> = (0..=250).cycle().take(20 << 20).collect();
    let names: Vec<_> = (0..450).map(|number| format!("many/{number}/file")).collect();
    subject.write([file("large", &large)].into_iter().chain(names.iter().map(|name| file(name, name))));
    assert!(subject.read(&["large"])[b"large".as_bstr()] == large);
    assert_eq!(subject.read(&["many"]).len(), names.len());
    subject.remove(&Vec::from_iter(names.iter().map(String::as_str)));
    assert!(subject.read(&["many"]).is_empty());
}

pub fn a_failed_transfer_leaves_the_sandbox_usable(subject: &mut Subject) {
    let commands = "echo >/hunt/work/obeyed\n".repeat(50_000);
    let entries = [file("x".repeat(300), ""), file("after", &commands)];
    assert!(subject.sandbox.write(&mut entries.into_iter().map(Ok)).is_err());

    subject.write([file("large", &commands)]);
    let refused = subject.sandbox.read(&[b"large".as_bstr()], &mut |_, _| Err(Error::input("refused")));
    assert_eq!(refused.unwrap_err().to_string(), "refused");
    subject.output("test ! -e obeyed");
}

pub fn reading_gives_each_regular_file_under_each_of_its_names(subject: &mut Subject) {
    subject
        .output("mkdir out; echo 1 >out/a; ln out/a out/b; ln -s a out/link; mkfifo out/pipe; echo >other");
    let files = subject.read(&["out", "missing", "out/link"]);
    assert_eq!(Vec::from_iter(files), [("out/a".into(), "1\n".into()), ("out/b".into(), "1\n".into())]);
}

pub fn no_link_leads_a_write_or_a_removal_out_of_the_workspace(subject: &mut Subject) {
    let tools = subject.sandbox.folders().tools.clone();
    subject.output(&format!("echo safe >'{tools}/outside'; ln -s '{tools}' link"));
    assert_eq!(subject.listing(), ["link"]);
    assert!(subject.read(&["link", "link/outside"]).is_empty());
    assert!(subject.sandbox.write(&mut [Ok(file("link/outside", "changed"))].into_iter()).is_err());
    subject.remove(&["link/outside", "link"]);
    assert_eq!(subject.output(&format!("cat '{tools}/outside'")), "safe\n");
}

pub fn locked_folders_can_be_surveyed_and_removed(subject: &mut Subject) {
    subject.output("mkdir -p a/b/c; echo >a/b/c/file; chmod 0 a/b/c/file a/b/c; chmod 555 a/b a");
    assert!(subject.listing().contains(&"a/b/c".into()));
    subject.remove(&["a"]);
    assert!(subject.listing().is_empty());
}

pub fn a_workspace_that_a_step_deleted_comes_back_empty(subject: &mut Subject) {
    let workspace = subject.sandbox.folders().workspace.clone();
    for replacement in [":", "echo >", "ln -s /tmp"] {
        subject.write([file("a", "")]);
        subject.output(&format!("cd /; rm -rf '{workspace}'; {replacement} '{workspace}'"));
        assert!(subject.listing().is_empty());
    }
    subject.output(&format!("rm -rf '{workspace}'"));
    subject.output("echo >a");
    assert_eq!(subject.listing(), ["a"]);
}

pub fn a_fingerprint_changes_with_any_touch_and_only_then(subject: &mut Subject) {
    let touched = ["edited", "locked", "replaced", "private"];
    subject.write(["edited", "locked", "replaced", "private/a", "folder/same"].map(|path| file(path, "1")));
    subject.sandbox.stamp().unwrap();
    let before = subject.sandbox.survey().unwrap();
    subject.output(
        "printf 2 >edited; touch -r locked edited; chmod 600 locked; cp -p replaced new; mv new replaced
         chmod 700 private; echo >folder/added; cat folder/same",
    );
    let after = subject.sandbox.survey().unwrap();
    let is_vouched_for = |path: &str| {
        let [before, after] = [&before, &after].map(|survey| survey[path.as_bytes().as_bstr()].fingerprint);
        before.is_some() && before == after
    };
    assert_eq!(touched.map(is_vouched_for), [false; 4]);
    assert_eq!(["folder", "folder/same"].map(is_vouched_for), [subject.gives_fingerprints; 2]);
}

pub fn written_files_are_fresh_and_stamping_gives_all_one_time(subject: &mut Subject) {
    let times = |subject: &mut Subject| {
        Vec::from_iter(subject.output("TZ=UTC0 stat -c %y old built deep/new").lines().map(BString::from))
    };
    subject.output("touch -t 200001010000 old; chmod 755 old; echo >built");
    subject.write([file("deep/new", "")]);
    let before = times(subject);
    assert!(before.is_sorted(), "{before:?}");

    subject.sandbox.stamp().unwrap();
    let after = times(subject);
    assert!(after.iter().all(|time| *time == after[0] && *time >= before[1]), "{before:?} {after:?}");
    subject.output("test -x old");
}
