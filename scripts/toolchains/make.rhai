export const description = "make: the default target, then `test` or `check`";
// Many projects keep a Makefile in front of their real build tool.
export const priority = 10;
export const programs = ["make", "gmake"];
export const version = "make --version; cc --version";
export const caches = [];

export const examples = [
    #{ files: #{ "Makefile": "all: cart\ncheck: all\n" }, steps: #{ build: "make", test: "make check" } },
    #{ files: #{ "Makefile": "CC := cc\n.PHONY: test\ntest:\n" }, steps: #{ build: "null", test: "make test" } },
    #{ files: #{ "Makefile": "all: cart\n" }, steps: () },
];

fn makefile(tree) {
    tree.read("GNUmakefile") ?? tree.read("makefile") ?? tree.read("Makefile")
}

fn detect(tree) {
    makefile(tree) != ()
}

// A Makefile can run tests in any language, and has no usual way to choose among them.
fn steps(tree, tests) {
    let rules = makefile(tree).captures(#"^([\w$][^:=\n]*)::?(?:[^=:]|$)"#).map(|targets| targets.split());
    let target = ["test", "check", "tests"].find(|name| rules.some(|targets| name in targets));
    if target == () {
        return;
    }
    // If the default target ran the tests, the bug would look like a broken build.
    let default_rule = makefile(tree).capture(#"^[\w$][^:=\n]*::?(?:[^=:\n].*|$)"#);
    let runs_tests = target in default_rule.captures(#"[^\s:]+"#);
    #{ build: if !runs_tests { "make" }, test: "make " + target }
}
