// What a step's command is for, as far as its words tell.

const ONLY_BUILDS = [
    #"(cd|mkdir|rm|export|set|cmake|configure|javac|tsc|cc|c\+\+|gcc|g\+\+|clang|clang\+\+)( .*)?"#,
    #"go (build|vet|install|generate)\b.*|go test\b.* -c\b.*"#,
    #"cargo( \+\S+)? (build|check|clippy|doc|test\b.* --no-run)\b.*"#,
    #"npm (ci|install|run build)\b.*"#,
    #"(g?make|ninja|ant)( (-[Cf] \S+|-\S+|\d+|\S+=\S*|clean|all|build|compile|jar))*"#,
    #"mvnw?( (-(pl|f|s|P|T) \S+|-\S+|clean|validate|compile|test-compile))+"#,
    #"mvnw?( (-(pl|f|s|P|T) \S+|-\S+|clean|package|install))* -D(skipTests|maven\.test\.skip)\S*( (-\S+|package|install))*"#,
    #"gradlew?( (-p \S+|-\S+|(\S*:)?(clean|assemble|jar|classes|testClasses|compile\w*)))+|gradlew? .*-x test\b.*"#,
];

// The commands of a line of shell, each from its program's name on.
fn parts(command) {
    let parts = command.replaced(#"\s*\d?>[>&]?\s*\S+"#, "").captures(#"[^\s;&(][^;&\n)]*"#);
    parts.map(|part| part.replaced(#"^(\w+=\S* +|(env|exec|time|sh|bash) +)*(\S*/)?|\s+$"#, ""))
}

// Then a broken build is the very failure that the user is hunting.
fn is_only_build(command) {
    let pattern = `^(${ONLY_BUILDS.join("|")})$`;
    let parts = parts(command);
    !parts.is_empty && parts.all(|part| part.matches(pattern))
}

// Whether the last command matches `pattern`. In `mvn package && ./repro.sh`, Maven need run no test.
fn ends_in(command, pattern) {
    (parts(command).pop() ?? "").matches(`^(?:${pattern})`)
}
