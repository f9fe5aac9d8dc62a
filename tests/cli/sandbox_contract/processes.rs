//! What every sandbox promises about processes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::time::Duration;

use bstr::ByteSlice;
use hunt::base::{Cancel, Fault};
use hunt::sandbox::{Command, Exit, Folders};

use super::{AMPLE_TIME, Subject, file, script};

/// Fails if a process whose id is in the file `ids` is still running.
const ALL_ARE_GONE: &str =
    r#"for id in $(cat ids); do ! grep -q "^State:.[RSD]" /proc/$id/status || exit; done"#;

pub fn a_step_has_its_folder_its_environment_and_no_input(subject: &mut Subject) {
    subject.write([file("it's here/name", "found ")]);
    let value = "a 'b' \"$c\" \\\n*";
    let env = [("A", "first"), ("A", value)].map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    let text = r#"cat name -; printf %s "$A" >&2; read -r line; exit 42"#;
    let mut command = Command { folder: "it's here".to_owned(), env, ..script(text) };
    assert_eq!(
        subject.try_run(&command, AMPLE_TIME).unwrap(),
        (Exit::Code(42), format!("found {value}").into())
    );
    assert_eq!(subject.output(r#"echo "${A-unset}""#), "unset\n");

    command.folder = "missing".to_owned();
    assert_eq!(subject.try_run(&command, AMPLE_TIME).unwrap().0, Exit::Code(127));
    assert_eq!(subject.run("if ' (").0, Exit::Code(2));
    assert!(subject.sandbox.free_space().unwrap().is_some_and(|bytes| bytes > 0));
}

pub fn a_script_and_its_output_may_be_long_and_hold_any_bytes(subject: &mut Subject) {
    let padding = "# it's a comment\n".repeat(20_000);
    assert_eq!(subject.output(&format!("{padding}echo end")), "end\n");

    let bytes: Vec<u8> = (0..=255).cycle().take(3 << 20).chain([0x1e]).collect();
    subject.write([file("bytes", &bytes)]);
    assert!(subject.output("cat bytes") == bytes);
}

pub fn a_step_handles_signals_as_it_would_in_a_terminal(subject: &mut Subject) {
    assert_eq!(
        subject.output("trap 'echo caught' INT QUIT; kill -INT $$; kill -QUIT $$"),
        "caught\ncaught\n"
    );
    assert_eq!(subject.run("kill -TERM $$"), (Exit::Code(143), "".into()));
    assert_eq!(subject.run("kill -KILL $$"), (Exit::Code(137), "".into()));
}

pub fn nothing_that_a_step_started_outlives_it(subject: &mut Subject) {
    let stray = "(trap '' TERM HUP; sleep 1000 & echo $! >>ids); sleep 1000 & echo $! >>ids";
    subject.output(stray);
    subject.output(ALL_ARE_GONE);

    let ended = subject.try_run(&script(&format!("{stray}; wait")), Duration::from_millis(300));
    assert_eq!(ended.unwrap().0, Exit::TimedOut);
    subject.output(ALL_ARE_GONE);
}

pub fn a_step_that_never_stops_printing_times_out(subject: &mut Subject) {
    let exit =
        subject.sandbox.run(&script("yes"), Duration::from_millis(300), &mut io::sink(), &Cancel::default());
    assert_eq!(exit.unwrap(), Exit::TimedOut);
    assert_eq!(subject.output("echo next"), "next\n");
}

pub fn cancelling_interrupts_a_step_and_spares_the_sandbox(subject: &mut Subject) {
    struct CancelOnOutput(Cancel);

    impl Write for CancelOnOutput {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.cancel();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let cancel = Cancel::default();
    let command = script("sleep 1000 & echo $! >ids; echo started; wait");
    let ended = subject.sandbox.run(&command, AMPLE_TIME, &mut CancelOnOutput(cancel.clone()), &cancel);
    assert_eq!(ended.unwrap_err().fault(), Fault::Interrupted);
    subject.output(ALL_ARE_GONE);
}

pub fn a_conversation_lives_through_steps_until_it_is_dropped(subject: &mut Subject) {
    let echo = r#"sleep 1000 & echo $$ $! >server; while read -r line; do echo "heard $line" >&2; done"#;
    let mut conversation = BufReader::new(subject.sandbox.spawn(&script(echo)).unwrap());
    let mut say = |text: &str| {
        writeln!(conversation.get_mut(), "{text}").unwrap();
        let mut answer = String::new();
        conversation.read_line(&mut answer).unwrap();
        answer
    };
    assert_eq!(say("one"), "heard one\n");
    subject.output("sleep 1000 & echo $! >ids");
    subject.output(ALL_ARE_GONE);
    subject.output("kill -0 $(cat server); mv server ids");
    assert_eq!(say("two"), "heard two\n");
    drop(conversation);
    subject.output(ALL_ARE_GONE);

    let mut all = Vec::new();
    subject.sandbox.spawn(&script("echo bye")).unwrap().read_to_end(&mut all).unwrap();
    assert_eq!(all.as_bstr(), "bye\n");
}

pub fn tools_last_as_long_as_the_sandbox_and_the_cache_longer(subject: &mut Subject) {
    let Folders { tools, cache, .. } = subject.sandbox.folders().clone();
    subject.output(&format!("echo >a; echo >'{tools}/tool'; echo kept >'{cache}/kept'"));
    subject.output(&format!("test -e '{tools}/tool'"));
    subject.reopen();
    let Folders { tools, cache, .. } = subject.sandbox.folders().clone();
    assert_eq!(subject.output(&format!("ls . | cat; ls '{tools}'; cat '{cache}/kept'")), "kept\n");
}
