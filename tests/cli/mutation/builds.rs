//! The shapes that Go projects come in.

use super::{ADD, CHECKS_ADD, agreed, module, mutants, mutate, statuses, tests};
use crate::support::Run;
use crate::support::engine::{Image, require_engine};

const BASE: &str = "arithmetic/base";

#[test]
fn external_tests_and_those_of_other_packages_kill() {
    let external = "package shop_test\n\nimport (\n\t\"shop\"\n\t\"testing\"\n)\n\nfunc TestAdd(t *testing.T) { if shop.Add(2, 3) != 5 { t.Fail() } }\n";
    let Some(project) = module(&[
        ("a.go", ADD),
        ("a_test.go", external),
        (
            "tax/tax.go",
            "package tax\n\nfunc Of(n int) int { return n * 2 }\nfunc Name(s string) int { return len(s) * len(s) }\n",
        ),
        (
            "cart/cart_test.go",
            "package cart\n\nimport (\n\t\"shop/tax\"\n\t\"testing\"\n)\n\nfunc TestTax(t *testing.T) { if tax.Of(4) != 8 { t.Fail() } }\n",
        ),
        ("cmd/tool/main.go", "package main\n\nfunc main() { println(2 * 1) }\n"),
    ]) else {
        return;
    };
    assert_eq!(agreed(&project, BASE, &[]), ["killed", "not-covered", "killed", "not-covered"]);
    assert_eq!(statuses(&mutate(&project, BASE, &["shop/tax"])), ["killed", "not-covered"]);
    mutate(&project, BASE, &["./nowhere"]).exits(2).says("has no Go source");
}

#[test]
fn ignored_sources_embedded_files_and_test_main_are_there_without_git() {
    let body = "var ready bool\nfunc TestMain(m *testing.M) { ready = true; os.Exit(m.Run()) }\n\
        func TestSize(t *testing.T) { if ready && Size() != 5 { t.Fail() } }";
    let Some(project) = module(&[
        (".gitignore", "*_gen.go\ndist/\n"),
        (
            "a.go",
            "\u{feff}package shop\r\n\r\nimport _ \"embed\"\r\n\r\n//go:embed dist/page\r\nvar page string\r\n\r\nfunc Size() int {\r\n\treturn len(page) + extra\r\n}\r\n",
        ),
        ("a_gen.go", "package shop\n\nconst extra = 2\n"),
        ("dist/page", "abc"),
        ("a_test.go", &tests("os", body)),
    ]) else {
        return;
    };
    assert_eq!(agreed(&project, BASE, &[]), ["killed"]);
    std::fs::remove_dir_all(project.root().join(".git")).unwrap();
    assert_eq!(statuses(&mutate(&project, BASE, &[])), ["killed"]);
}

#[test]
fn build_tags_and_test_flags_are_honoured() {
    let tagged = format!("//go:build extra\n\n{ADD}");
    let body = "func TestAdd(t *testing.T) { if Add(2, 3) != 5 && !testing.Short() { t.Fail() } }";
    let test = format!("//go:build extra\n\n{}", tests("", body));
    let Some(project) = module(&[("doc.go", "package shop\n"), ("a.go", &tagged), ("a_test.go", &test)])
    else {
        return;
    };
    assert!(mutants(&mutate(&project, BASE, &[])).is_empty());
    assert_eq!(agreed(&project, BASE, &["--set", "mutate.flags=[-tags, extra]"]), ["killed"]);
    let mut hunt = project.hunt_command(&["mutate", "--json", "--operators", BASE]);
    assert_eq!(statuses(&Run::of(hunt.env("GOFLAGS", "-tags=extra -short"))), ["survived"]);
}

#[test]
fn cgo_is_built() {
    let code = "package shop\n\n// static int one() { return 1; }\nimport \"C\"\n\nfunc Add(a, b int) int { return a + b*int(C.one()) }\nfunc Join(a string) string { return a + a }\n";
    let Some(project) = module(&[("a.go", code), ("a_test.go", &tests("", CHECKS_ADD))]) else { return };
    project.write("../minus.rhai", "export const language = \"go\"; export const pattern = \"$A + $B\"; export const replacement = \"$A - $B\";");
    assert_eq!(statuses(&mutate(&project, "../minus.rhai", &[])), ["killed", "unviable"]);
}

#[test]
fn a_replaced_module_outside_the_repository_is_copied_and_so_is_a_vendored_one() {
    let Some(project) = module(&[
        ("go.mod", "module shop\n\ngo 1.21\n\nrequire lib v0.0.0\n\nreplace lib => ../lib\n"),
        ("../lib/go.mod", "module lib\n\ngo 1.21\n"),
        ("../lib/lib.go", "package lib\n\nfunc Same(n int) int { return n + 0 }\n"),
        ("a.go", "package shop\n\nimport \"lib\"\n\nfunc Add(a, b int) int { return lib.Same(a) + b }\n"),
        ("a_test.go", &tests("", CHECKS_ADD)),
    ]) else {
        return;
    };
    let run = mutate(&project, BASE, &[]);
    assert_eq!((statuses(&run), &mutants(&run)[0]["file"]), (vec!["killed".to_owned()], &"a.go".into()));
    Run::of(std::process::Command::new("go").args(["mod", "vendor"]).current_dir(project.root())).exits(0);
    assert_eq!(statuses(&mutate(&project, BASE, &[])), ["killed"]);
}

#[test]
fn a_test_in_another_module_of_the_workspace_kills() {
    let Some(project) = module(&[
        ("go.work", "go 1.21\n\nuse (\n\t.\n\t./app\n)\n"),
        ("a.go", ADD),
        ("app/go.mod", "module app\n\ngo 1.21\n"),
        (
            "app/app.go",
            "package app\n\nimport \"shop\"\n\nfunc Total(n int) int { return shop.Add(n, 3) * 2 }\n",
        ),
        (
            "app/app_test.go",
            "package app\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) { if Total(2) != 10 { t.Fail() } }\n",
        ),
    ]) else {
        return;
    };
    assert_eq!(agreed(&project, BASE, &[]), ["killed", "killed"]);
}

#[test]
fn mutants_are_tested_in_containers() {
    let Some(project) =
        module(&[("a.go", ADD), ("a_test.go", &tests("", CHECKS_ADD))]).filter(|_| require_engine())
    else {
        return;
    };
    let image = Image::busybox().with("ENV PATH=/go/bin:/bin CGO_ENABLED=0 HOME=/home").without_root();
    let root = Run::of(std::process::Command::new("go").args(["env", "GOROOT"])).stdout;
    Run::of(std::process::Command::new("cp").arg("-RL").arg(root.trim()).arg(image.path("go"))).exits(0);
    let image = format!("image={}", image.import());
    assert_eq!(agreed(&project, BASE, &["--set", &image, "--set", "limits.network=none"]), ["killed"]);
}
