// Chooses the files to carry into every commit, for a recipe that has no `transplant`.
//
// `facts` has these lists of paths, from the root of the repository:
//   committed    the files of the fix, or of the bad commit
//   newer        files of the working tree that are not among those
//   touched      what the fix changes
//   uncommitted  what differs from HEAD in the working tree
//   ignored      files that the command names, but git ignores
// and also `is_fix`, `workdir`, the test `command`, and its output as `failure` once that is known.

import "hunt/paths" as paths;

// The files that `text` names by their paths.
fn named_outright(text, workdir, files) {
    let named = as_set(text.words().map(|word| paths::resolve(workdir, word)));
    files.filter(|path| path in named)
}

// The tests that `text` names as a class, a module or a test target.
fn named_by_stem(text, files) {
    let words = as_set(text.captures(#"[\w-]+"#));
    let is_generic = |name| name.matches("^(?i:tests?|main|mod|index|lib|spec|run|check|__init__)$");
    files.filter(|path| path.stem() in words && path.matches(#"\.(java|kt|groovy|scala|py|rs|rb)$"#))
        .filter(|path| paths::is_test(path) && !is_generic.call(path.stem()))
}

// The tests at which the failure points: by a file and a line, or on a line that says "fail".
fn named_by_failure(failure, files) {
    let names = as_set(failure.captures(#"([\w.-]+\.\w+)(?::\d|", line|::)"#));
    let failing_lines = failure.captures(#"^.*(?:FAIL|not ok).*$"#).join("\n");
    files.filter(|path| path.file_name() in names && paths::is_test(path)) + named_by_stem(failing_lines, files)
}

fn choose(facts) {
    let is_test = |path| paths::is_test(path) || paths::is_test_script(path);
    let all = facts.committed + facts.newer;
    let named = named_outright(facts.command, facts.workdir, all + facts.ignored).filter(is_test);
    // A file that no commit has can only be part of the test.
    let uncommitted = as_set(facts.uncommitted);
    let untracked = facts.newer.filter(|path| path in uncommitted);
    let chosen = named + named_by_stem(facts.command, all)
        + named_outright(`${facts.command} ${facts.failure}`, facts.workdir, untracked);
    if facts.is_fix {
        return chosen + facts.touched.filter(|path| paths::is_test(path));
    }
    // An edited script that is the whole command is the test, whatever its name.
    let script = facts.command.capture(#"\A(?:(?:ba)?sh +(\S+)|(\./\S+))\s*\z"#) ?? "";
    chosen + named_by_failure(facts.failure, all) + facts.uncommitted.filter(|path| paths::is_test(path))
        + named_outright(script, facts.workdir, facts.uncommitted)
}

// What watch mode follows besides the chosen files: the tests, and the folders where new ones go.
fn may_change_choice(facts) {
    let tests = if facts.is_fix { [] } else { (facts.committed + facts.newer).filter(|path| paths::is_test(path)) };
    tests.map(|path| if path.contains("/") { path.folder() } else { path })
}

fn are_only_tests(changed) {
    changed.some(|path| paths::is_test(path)) && !changed.some(|path| paths::is_source(path))
}
