//! Reads what a Go test program printed.

use bstr::ByteSlice;

pub fn failed_tests(log: &[u8]) -> Vec<String> {
    let after_marks = log.split_str("--- FAIL: ").skip(1);
    let names = after_marks.filter_map(|rest| rest.split(|byte| b" /\n".contains(byte)).next());
    let mut names: Vec<String> = names.map(|name| name.to_str_lossy().into_owned()).collect();
    names.dedup();
    names
}

/// Whether a dump of goroutines shows only ones that wait for a lock or for a test. Go sees that by
/// itself only in programs without cgo, which `net` brings in. A wait on a channel may be for a timer.
pub fn is_deadlock(dump: &str) -> bool {
    let goroutines =
        dump.split("\ngoroutine ").skip(1).filter_map(|text| text.split_once('[')?.1.split_once([']', ',']));
    let is_users = |(state, stack): &(&str, &str)| {
        *state != "idle" && !stack.contains("created by runtime.") && !stack.contains("created by unique.")
    };
    let is_locked = |state: &str| state.starts_with("sync.") || state.starts_with("semacquire");
    let waits_for_test = |stack: &str| {
        let caller =
            stack.lines().skip(1).find(|line| !line.starts_with(['\t']) && !line.starts_with("runtime."));
        caller.is_some_and(|caller| caller.starts_with("testing."))
    };
    let users: Vec<_> = goroutines.filter(is_users).collect();
    users.iter().any(|(state, _)| is_locked(state))
        && users
            .iter()
            .all(|(state, stack)| is_locked(state) || (*state == "chan receive" && waits_for_test(stack)))
}
