// A toolchain supplies the steps for each commit. Use it with `toolchain: PATH`, or list several.

export const description = "CMake and CTest";

// Stored verdicts are not reused once this prints something else.
export const version = "cmake --version";

export const examples = [
    #{ files: #{ "CMakeLists.txt": "" }, tests: ["tests/cart_test.c"], steps: #{ test: "-R cart_test" } },
    #{ files: #{ "Makefile": "" }, steps: () },
];

// `tree` has exists, read, contains and glob.
fn detect(tree) {
    tree.exists("CMakeLists.txt")
}

// `tests` are the transplanted files. Return `()` to leave the tree to the next toolchain.
fn steps(tree, tests) {
    let only = if tests.is_empty { "" } else { " -R " + quote(tests.map(|test| test.stem()).join("|")) };
    #{
        build: "cmake -S . -B build && cmake --build build",
        test: "ctest --test-dir build --output-on-failure --output-junit report.xml" + only,
        test_report: ["build/report.xml"],
    }
}
