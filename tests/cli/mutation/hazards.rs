//! Tests and mutants that would mislead a tool that takes shortcuts.

use super::{ADD, CHECKS_ADD, agreed, module, mutate, result, statuses, tests};

const BASE: &str = "arithmetic/base";
/// Three mutants that no test notices.
const UNCHECKED: &str = "package shop\n\nfunc Mix(a int) int { return a + a*a - a }\n";

#[test]
fn a_flaky_test_decides_nothing() {
    // It passes the first runs, and then fails two of every three.
    let flaky = r#"func TestFlaky(t *testing.T) {
        Mix(1)
        f, _ := os.OpenFile(os.Getenv("NOTES"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
        f.WriteString(".")
        if found, _ := f.Stat(); found.Size() > 3 && found.Size()%3 != 0 { t.Fail() }
    }
    func TestSteady(t *testing.T) { Mix(1) }"#;
    let Some(project) = module(&[("a.go", UNCHECKED), ("a_test.go", &tests("os", flaky))]) else { return };
    for (notes, way) in [("fast", &[][..]), ("plain", &["--plain"])] {
        let notes = format!("env.NOTES={}", project.beside(notes));
        let run = mutate(&project, BASE, &[way, &["--set", &notes, "--jobs=1"]].concat());
        assert_eq!(statuses(&run), ["survived"; 3]);
        assert!(result(&run)["flaky"][0].as_str().unwrap().contains("TestFlaky"), "{run}");
    }
}

#[test]
fn a_mutant_that_wrecks_its_tree_harms_neither_the_user_nor_the_next_mutant() {
    let code = "package shop\n\nimport \"os\"\n\nfunc Tidy(n int) {\n\tif n+1 == 0 {\n\t\tos.RemoveAll(os.Getenv(\"HUNT_TREE\"))\n\t\tos.RemoveAll(os.Getenv(\"HUNT_TOOLS\") + \"/go\")\n\t}\n}\n";
    let body = r#"func TestTidy(t *testing.T) { Tidy(1); Mix(1); if _, err := os.Stat("data"); err != nil { t.Fail() } }"#;
    let Some(project) =
        module(&[("a.go", code), ("b.go", UNCHECKED), ("data", ""), ("a_test.go", &tests("os", body))])
    else {
        return;
    };
    let found = statuses(&mutate(&project, BASE, &["--jobs=1"]));
    assert_eq!(
        (found[0].as_str(), &found[found.len() - 3..]),
        ("killed", &vec!["survived".to_owned(); 3][..])
    );
    assert!(project.root().join("data").exists());
}

#[test]
fn what_one_test_leaves_behind_for_another_counts() {
    let code = "package shop\n\nvar total int\n\nfunc Store(a int) { total = a + a }\n";
    for check in ["total != 4", "total != 4 && total != 0 || seen && total == 0"] {
        let body = format!(
            "var seen bool\nfunc TestStore(t *testing.T) {{ seen = true; Store(2) }}\nfunc TestTotal(t *testing.T) {{ if {check} {{ t.Fail() }} }}"
        );
        let Some(project) = module(&[("a.go", code), ("a_test.go", &tests("", &body))]) else { return };
        assert_eq!(agreed(&project, BASE, &[]), ["killed"]);
    }
}

#[test]
fn a_test_that_runs_itself_or_builds_a_program_sees_the_mutant() {
    let body = r#"func TestSelf(t *testing.T) {
        if os.Getenv("CHILD") != "" { os.Exit(Add(2, 3) - 5 + 7) }
        child := exec.Command(os.Args[0], "-test.run=TestSelf")
        child.Env = []string{"CHILD=1"}
        if child.Run(); child.ProcessState.ExitCode() != 7 { t.Fail() }
    }
    func TestTool(t *testing.T) {
        if out, _ := exec.Command("go", "run", "./tool").CombinedOutput(); string(out) != "6\n" { t.Error(string(out)) }
    }"#;
    let tool = "package main\n\nfunc main() { n := 2; println(n * 3) }\n";
    let Some(project) =
        module(&[("a.go", ADD), ("tool/main.go", tool), ("a_test.go", &tests("os os/exec", body))])
    else {
        return;
    };
    assert_eq!(statuses(&mutate(&project, BASE, &[])), ["killed", "killed"]);
}

#[test]
fn a_test_that_can_tell_the_switches_still_judges() {
    let body = r#"func TestAdd(t *testing.T) {
        if source, _ := os.ReadFile("a.go"); len(source) > 100 || Add(2, 3) != 5 { t.Fail() }
    }"#;
    let Some(project) = module(&[("a.go", ADD), ("a_test.go", &tests("os", body))]) else { return };
    assert_eq!(statuses(&mutate(&project, BASE, &[])), ["killed"]);
}

#[test]
fn a_mutant_that_only_loops_longer_is_no_endless_loop() {
    let code = "package shop\n\nfunc Spin(n int) (sum int) {\n\tfor i := n / 1000; i > 0; i-- {\n\t\tsum ^= i\n\t}\n\treturn\n}\n";
    let Some(project) =
        module(&[("a.go", code), ("a_test.go", &tests("", "func TestSpin(t *testing.T) { Spin(1000) }"))])
    else {
        return;
    };
    assert_eq!(statuses(&mutate(&project, BASE, &[])), ["survived"]);
}

#[test]
fn a_mutant_that_sleeps_or_hogs_memory_is_stopped() {
    let code = "package shop\n\nimport \"time\"\n\nfunc Wait(n time.Duration) { time.Sleep(n / time.Minute) }\n\
        func Fill(n int) int {\n\tall := make([]byte, n/(1<<16))\n\tclear(all)\n\treturn copy(all, all[1:])\n}\n";
    let body = "func TestWait(t *testing.T) { Wait(100) }\nfunc TestFill(t *testing.T) { Fill(1 << 16) }";
    let Some(project) = module(&[("a.go", code), ("a_test.go", &tests("", body))]) else { return };
    let found =
        statuses(&mutate(&project, BASE, &["--set", "mutate.timeout=3s", "--set", "limits.memory=1g"]));
    assert!(found[0] == "timeout" && ["killed", "timeout"].contains(&found[1].as_str()), "{found:?}");
}

#[test]
fn the_users_build_cache_gets_no_mutant() {
    let Some(project) = module(&[
        ("a.go", &ADD.replace("Add", "AddUncached")),
        ("a_test.go", &tests("", &CHECKS_ADD.replace("Add(2", "AddUncached(2"))),
    ]) else {
        return;
    };
    let before = std::time::SystemTime::now();
    assert_eq!(agreed(&project, BASE, &[]), ["killed"]);
    let cache = crate::support::Run::of(std::process::Command::new("go").args(["env", "GOCACHE"])).stdout;
    let files = ignore::WalkBuilder::new(cache.trim()).standard_filters(false).build().flatten();
    let recent = files.filter(|file| {
        file.metadata().is_ok_and(|found| found.is_file() && found.modified().unwrap() >= before)
    });
    let holds_module = |file: &ignore::DirEntry| {
        std::fs::read(file.path()).is_ok_and(|bytes| bstr::ByteSlice::contains_str(&bytes[..], "AddUncached"))
    };
    assert_eq!(recent.filter(holds_module).count(), 0);
}

#[test]
fn a_deadlock_is_told_from_a_wait() {
    // A pending timer keeps Go from seeing the deadlock itself.
    let code = "package shop\n\nimport \"sync\"\n\nvar lock sync.Mutex\n\nfunc Twice() {\n\tfor i := 0; i < 2; i++ {\n\t\tlock.Lock()\n\t\tif i+1 > 0 {\n\t\t\tlock.Unlock()\n\t\t}\n\t}\n}\n";
    let body = "func TestTwice(t *testing.T) { time.AfterFunc(time.Hour, func() {}); Twice() }";
    let Some(project) = module(&[("a.go", code), ("a_test.go", &tests("time", body))]) else { return };
    assert_eq!(result(&mutate(&project, BASE, &[]))["mutants"][0]["reason"], "a deadlock");
}
