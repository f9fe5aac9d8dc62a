// An operator makes mutants. Use it with `hunt mutate --operators default,PATH`, and add
// `--list --watch` to see its mutants whenever you save.

export const name = "strings/untrim";
export const description = "leaves a string untrimmed";
export const language = "go";

// `$S` stands for any one node. To be shown every node of a kind, set `kinds` instead.
export const pattern = "strings.TrimSpace($S)";

// `hunt script test PATH` checks that each piece of code has just these mutants.
export const examples = [#{ code: "x := strings.TrimSpace(s)", mutants: ["x := s"] }];

// Returns the texts that the node may become. `node` has kind, text, parent, children, field,
// enclosing, inside, with_part, orphans and more.
fn mutate(node) { [node.capture("S").text] }
