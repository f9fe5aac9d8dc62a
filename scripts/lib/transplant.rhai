// Chooses the files to carry into every commit, for a recipe that has no `transplant`.
//
// `facts` has these lists of paths, from the root of the repository:
//   committed    the files of the fix, or of the bad commit
//   newer        files of the working tree that are not among those
//   touched      what the fix changes
//   uncommitted  what differs from HEAD in the working tree
// and also `is_fix`, `workdir`, the test `command`, and its output as `failure` when a first choice
// found nothing.

import "hunt/paths" as paths;

// `path` from the root, without its `.` and `..` parts.
fn resolve(workdir, path) {
    let parts = [];
    for part in `${workdir}/${path}`.split("/") {
        if part == ".." { parts.pop(); } else if part != "" && part != "." { parts.push(part); }
    }
    parts.join("/")
}

// The files that the command names by their paths.
fn named_outright(facts, files) {
    let workdir = facts.workdir;
    let words = as_set(facts.command.captures(#"[^\s'"`;&|()<>=:]+"#).map(|word| resolve(workdir, word)));
    files.filter(|path| path in words)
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
    let named = named_outright(facts, all).filter(is_test);
    // A file that no commit has can only be part of the test.
    let uncommitted = as_set(facts.uncommitted);
    let chosen = named_outright(facts, facts.newer.filter(|path| path in uncommitted));

    if facts.is_fix {
        let touched = facts.touched.filter(|path| paths::is_test(path) || path in named);
        return chosen + if touched.is_empty { named + named_by_stem(facts.command, all) } else { touched };
    }
    chosen + named + named_by_stem(facts.command, all) + named_by_failure(facts.failure, all)
        + facts.uncommitted.filter(|path| paths::is_test(path))
}
